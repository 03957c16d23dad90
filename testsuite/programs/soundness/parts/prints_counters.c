#include <stdio.h>

int steps, place;
void print_counters(void);

void print_counters(void)
{
    printf("%d steps, place %d\n", steps, place);
}
