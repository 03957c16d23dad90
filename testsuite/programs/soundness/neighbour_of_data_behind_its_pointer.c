/* With stack[-4:4] present, the next array starts at that pointer's value. A clause without bounds on it must
 * leave the stack alone, and one on the same pointer renamed must still find the stack. */
/* test: needs device */
/* test: stderr next points beside stack[-4:4], and is taken not to stand for that */
/* test: stderr top points beside stack[-4:4], and is taken to stand for that */
/* test: stderr end points beside stack[-4:4], and is taken to stand for that */
/* test: no-stderr stack points beside */
/* test: no-stderr surely points beside */
#include <stdio.h>

static int pool[8];

static void fetch_if_present(int *top)
{
    (void)top;
#pragma acc update self(top) if_present
}

static void fetch(int *surely)
{
    (void)surely;
#pragma acc update self(surely)
}

static void finish(int *end)
{
    (void)end;
#pragma acc exit data copyout(end)
}

static void add(int *stack, int amount)
{
#pragma acc parallel loop present(stack[-4:4])
    for (int i = 0; i < 4; i++)
        stack[i - 4] += amount;
}

static void show(const int *stack)
{
    printf("%d %d %d %d\n", stack[-4], stack[-3], stack[-2], stack[-1]);
}

static void update_absent_neighbour(int *stack, int *next)
{
    next[0]++;
    stack[-2] += 100;
#pragma acc update self(next) if_present
#pragma acc update device(stack) if_present
    show(stack);
}

static void update_present_neighbour(int *stack, int *next)
{
#pragma acc parallel loop present(next[0:4])
    for (int i = 0; i < 4; i++)
        next[i] += i;
    stack[-1] += 1000;
#pragma acc update self(next) if_present
#pragma acc update device(stack[-4:4])
    show(stack);
    show(next + 4);
}

int main(void)
{
    int *stack = pool + 4, *after = pool + 4;
#pragma acc data copy(stack[-4:4])
    {
        update_absent_neighbour(stack, after);
#pragma acc enter data copyin(after[0:4])
        update_present_neighbour(stack, after);
#pragma acc exit data delete(after[0:4])
        add(stack, 1);
        fetch_if_present(stack);
        show(stack);
    }
#pragma acc enter data copyin(stack[-4:4])
    update_absent_neighbour(stack, after);
    add(stack, 10);
    fetch(stack);
    show(stack);
    add(stack, 20);
    finish(stack);
    show(stack);
}
