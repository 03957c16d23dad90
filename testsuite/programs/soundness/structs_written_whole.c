/* A struct that each iteration assigns whole still reaches the host, and a member's address is the member's.
 */
#include <stdint.h>
#include <stdio.h>

typedef struct {
    int count, cells[4];
} Record;

static void last_value(void)
{
    Record first = {0}, second = {0}, spare = {1, {5, 6, 7, 8}};
#pragma acc parallel num_gangs(1)
    for (int i = 0; i < 4; i++) {
        first = spare;
        first.cells[i] += 10;
    }
#pragma acc serial
    for (int i = 0; i < 4; i++)
        if (spare.cells[i] % 2) {
            second = spare;
            second.cells[i] += 10;
        }
    for (int i = 0; i < 4; i++)
        printf("%d %d\n", first.cells[i], second.cells[i]);
}

static void address_kept_as_integer(void)
{
    Record record = {.count = 3};
    uintptr_t handle[1] = {0};
#pragma acc data copy(record) create(handle)
    {
#pragma acc serial
        handle[0] = (uintptr_t)&record.count;
#pragma acc serial
        *(int *)handle[0] += 4; // NOLINT(performance-no-int-to-ptr)
    }
    printf("%d\n", record.count);
}

int main(void)
{
    last_value();
    address_kept_as_integer();
}
