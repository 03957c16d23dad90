/* A ring of 16-bit sequence numbers is drained with != after the counter has wrapped. */
#include <stdint.h>
#include <stdio.h>
int main(void)
{
    int slot[64] = {0}, n = 0;
    uint16_t head = 65520, tail = 24;
#pragma acc kernels copy(slot)
    for (uint16_t s = head; s != tail; s++)
        slot[s % 64] += 1;
    for (int i = 0; i < 64; i++)
        n += slot[i];
    printf("%d\n", n);
}
