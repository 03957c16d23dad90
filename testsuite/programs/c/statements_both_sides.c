/* Initializers, compound literals, jumps and case ranges. */
/* test: tolerance 0 */
#include "parts/both_sides.h"

struct point {
    int x, y;
};
struct shape {
    char name[3];
    struct point corners[3];
    union {
        int whole;
        double real;
    } size;
    unsigned : 4;
    unsigned char level;
};

#pragma acc routine seq
static int sum(const int *values, int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total = total * 3 + values[i];
    return total;
}

#pragma acc routine seq
static void initializers(Record *record, int one)
{
    int indexed[8] = {[5] = 2, [1] = one, 7, [6 ... 7] = 4};
    SEE(sum(indexed, 8));
    struct shape shape = {.level = 200 + one, .size.real = 2.5, .corners[2].y = one * 2.9, .name = "abc"};
    SEE(shape.level + shape.size.real + shape.corners[2].y + shape.corners[1].x + shape.name[2]);
    struct shape elided[] = {"a", 1, 2, 3, 4, 5, 6, 7, 8, {"b"}};
    SEE(sizeof elided + elided[0].corners[2].x + elided[0].size.whole + elided[0].level);
    float narrowed[] = {one, 0.1, 16777217, one / 3.0};
    unsigned char bytes[] = {-1, one + 256, '\xff'};
    SEE(narrowed[0] + narrowed[1] + narrowed[2] + narrowed[3] + bytes[0] + bytes[1] + bytes[2]);
    union {
        signed bits : 2;
    } small = {one ? 1 : 0}, wrapped = {0x7F};
    SEE(small.bits + 10 * wrapped.bits);
    __typeof__(small) zeros[2] = {[1] = {}};
    SEE(zeros[0].bits + zeros[one].bits);
    int wide[] = L"ab";
    SEE(sum(wide, 3));
    int calls = 0;
    int once[3] = {[0 ... 2] = ++calls};
    SEE(sum(once, 3) + calls);
    char sparse[3000] = {[2999] = 5, [10 ... 20] = 2};
    SEE(sparse[2998 + one] + sparse[15] + sparse[one]);
    static const short table[] = {[2] = 9};
    SEE(table[one + 1]);
}

#pragma acc routine seq
static void literals(Record *record, int one)
{
    int *row = (int[]){one, 2, 3};
    struct point *point = &(struct point){.y = one};
    int *scalar = &(int){5};
    row[1] += point->y + *scalar;
    SEE(sum(row, 3) + point->x);
    SEE(sum((const int[20]){[18] = one}, 20));
    SEE((struct point){1, 2}.y + ((int[2][2]){{1, 2}, {3, 4}})[one][one]);
    for (int i = 0; i < 3; i++)
        SEE(++*(int[]){i});
    union number {
        int whole;
        double real;
    } number = (union number)2.5;
    SEE(number.real);
}

#pragma acc routine seq
static int classify(int value)
{
    int steps = 0;
    switch (value + steps++) {
        int skipped = 1;
    case 1 ... 3:
        skipped = 10;
        return skipped;
    case 11 ... 44:
        return 20 + steps;
    case -100000 ... - 1:;
        const int constant = 30;
        return constant;
    case (int)(2.5 * 2):
        return 40;
    default:
        return 0;
    }
}

#pragma acc routine seq
static void jumps(Record *record, int one)
{
    for (int value = -1; value < 47; value += value < 12 ? 1 : 8)
        SEE(classify(value));
    switch (one - 2U) {
    case -1:
        SEE(1);
    }
    int rounds = 0;
    if (one)
        goto inside;
again:;
    struct point point = {.y = 2};
    int array[3] = {[1] = 4};
    char text[4] = "hi";
    SEE(point.x + point.y + sum(array, 3) + text[1] + text[3]);
inside:
    point.x = array[0] = 9;
    text[3] = 9;
    if (rounds++ == 0)
        goto again;
    for (int i = 0, *p = &rounds, pair[2] = {1, 2}; i < 1; i++) {
        int i = *p + pair[1];
        SEE(i);
    }
    SEE(({
        int inner = one + 1;
        inner *inner;
    }));
}

static void probe(Record *record, int one)
{
    initializers(record, one);
    literals(record, one);
    jumps(record, one);
}

int main(int argc, char **argv)
{
    (void)argv;
    run_on_both_sides(argc);
}
