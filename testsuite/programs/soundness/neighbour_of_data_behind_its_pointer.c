/* With stack[-4:4] present, the next array starts at that pointer's value. A clause without bounds on it must
 * leave the stack alone, and one on the same pointer renamed must still find the stack. */
/* test: needs device */
/* test: stderr next points beside stack[-4:4], and is taken not to stand for that */
/* test: stderr top points beside stack[-4:4], and is taken to stand for that */
/* test: stderr end points beside stack[-4:4], and is taken to stand for that */
/* test: stderr later points beside earlier[-2:2][0:3], and is taken not to stand for that */
/* test: stderr the table halves is present in parts */
/* test: no-stderr stack points beside */
/* test: no-stderr surely points beside */
#include <stdio.h>

static int pool[8];

static void fetch_if_present(int *top)
{
#pragma acc update self(top) if_present
    for (int i = -4; i < 0; i++)
        printf("%d ", top[i]);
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

static void tables_are_neighbours(void)
{
    static int cells[4][3];
    int *rows[4] = {cells[0], cells[1], cells[2], cells[3]};
    int **earlier = rows + 2, **later = rows + 2;
#pragma acc enter data copyin(earlier[-2:2][0:3])
    earlier[-1][1] = 100;
    later[0][0]++;
#pragma acc update self(later) if_present
    printf("%d\n", earlier[-1][1]);
#pragma acc enter data copyin(later[0:2][0:3])
#pragma acc serial present(earlier[-2:2][0:3])
    earlier[-1][1] = 6;
#pragma acc update self(earlier)
    printf("%d\n", earlier[-1][1]);
#pragma acc exit data delete(earlier[-2:2][0:3], later[0:2][0:3])

    int **halves = rows;
    (void)halves;
#pragma acc data copyin(halves[0:2][0:3])
#pragma acc data copyin(halves[2:2][0:3])
    {
#pragma acc update device(halves)
    }
}

static void absent_neighbour_holds_nothing(int *stack, int *absent)
{
    (void)absent;
#pragma acc enter data copyin(stack[-4:4])
    add(stack, 3);
#pragma acc data no_create(absent)
    {
#pragma acc exit data copyout(stack[-4:4])
        show(stack);
    }
}

static void fetch_rows(int **rows)
{
    (void)rows;
#pragma acc update self(rows)
}

static void table_lies_in_one_based_data(void)
{
    static int cells[2][3];
    struct {
        int number, *rows[2];
    } levels[3] = {[2] = {2, {cells[0], cells[1]}}}, *level = levels;
    int **table = level[2].rows;
#pragma acc data copyin(level[1:2])
#pragma acc data copyin(table[0:2][0:3])
    {
#pragma acc serial present(table[0:2][0:3])
        table[1][1] = 7;
        fetch_rows(table);
    }
    printf("%d\n", cells[1][1]);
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
    absent_neighbour_holds_nothing(stack, after);
    tables_are_neighbours();
    table_lies_in_one_based_data();
}
