#include <stdio.h>

int steps, place, row, column;
void print_counters(void);

void print_counters(void)
{
    printf("%d steps, place %d, row %d, column %d\n", steps, place, row, column);
}
