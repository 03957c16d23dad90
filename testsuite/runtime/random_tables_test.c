/* Random nests of directives on one pointer table. Whatever their order, kernels must find the right rows,
 * the host must end with the right values and its own pointers, and no device memory may stay in use. */
#include "testsuite/runtime/helpers.h"

enum { ROWS = 6, WIDTH = 5, SEEDS = 400, MOST_DEPTH = 3 };

static int cells[2 * ROWS * WIDTH], expected[2 * ROWS * WIDTH];
static int *rows[ROWS];
static unsigned seed;

typedef struct {
    int first_row, rows, first, count;
} Part;

static const Part WHOLE = {0, ROWS, 0, WIDTH};

static int pick(int limit)
{
    return rand_r(&seed) % limit;
}

static Part pick_part(void)
{
    Part part = {.first_row = pick(ROWS), .first = pick(WIDTH)};
    part.rows = 1 + pick(ROWS - part.first_row);
    part.count = 1 + pick(WIDTH - part.first);
    return pick(3) ? part : WHOLE;
}

static acc2cuda_region *with_part(acc2cuda_region *region, int action, Part part)
{
    MAP(region, action, rows, part.first_row, part.rows);
    acc2cuda_map_rows(region, part.first, part.count, sizeof(int));
    return region;
}

static void add_to_cell(const void *closure)
{
    const Arguments *arguments = closure;
    int *row = arguments->second ? arguments->second : ((int **)arguments->first)[arguments->number / WIDTH];
    row[arguments->number % WIDTH]++;
}

static void compute(void)
{
    Part part = pick_part();
    acc2cuda_region *region = with_part(BEGIN(COMPUTE), pick(2) ? ACC2CUDA_PRESENT : ACC2CUDA_COPY, part);
    acc2cuda_enter(region);
    int i = part.first_row + pick(part.rows);
    int j = part.first + pick(part.count);
    Arguments arguments = {acc2cuda_device_pointer(region, "rows", rows), NULL, i * WIDTH + j};
    acc2cuda_table_view view;
    if (pick(2) && acc2cuda_view_table(region, arguments.first, 2, sizeof(int), &view))
        arguments.second = (int *)view.origin + i * view.extent[0];
    launch(region, add_to_cell, 1, 1, arguments);
    expected[&rows[i][j] - cells]++;
    acc2cuda_end(region);
}

static void exchange_rows(void)
{
    int i = pick(ROWS);
    int j = pick(ROWS);
    int *row = rows[i];
    rows[i] = rows[j];
    rows[j] = row;
}

static void nest(int depth);

static void hold_one_row(int depth)
{
    int i = pick(ROWS);
    int *row = rows[i];
    acc2cuda_region *enter = BEGIN(ENTER_DATA);
    MAP(enter, ACC2CUDA_COPYIN, row, 0, WIDTH);
    acc2cuda_map_pointer(enter, &rows[i]);
    run(enter);
    nest(depth + 1);
    acc2cuda_region *leave = BEGIN(EXIT_DATA);
    MAP(leave, ACC2CUDA_COPYOUT, row, 0, WIDTH);
    acc2cuda_map_pointer(leave, &rows[i]);
    run(leave);
}

static void hold(Part part, int depth)
{
    int way = pick(3);
    if (way > 0)
        run(with_part(BEGIN(ENTER_DATA), ACC2CUDA_COPYIN, WHOLE));
    if (way == 1)
        nest(depth + 1);
    acc2cuda_region *data = with_part(BEGIN(DATA), ACC2CUDA_COPY, part);
    acc2cuda_enter(data);
    if (way == 2)
        run(with_part(BEGIN(EXIT_DATA), ACC2CUDA_COPYOUT, WHOLE));
    nest(depth + 1);
    acc2cuda_end(data);
    if (way == 1)
        run(with_part(BEGIN(EXIT_DATA), ACC2CUDA_COPYOUT, WHOLE));
}

static void nest(int depth)
{
    for (int steps = 1 + pick(4); steps > 0; steps--) {
        int choice = pick(depth < MOST_DEPTH ? 8 : 5);
        if (choice < 3)
            compute();
        else if (choice == 3)
            exchange_rows();
        else if (choice == 4)
            run(with_part(BEGIN(UPDATE), ACC2CUDA_UPDATE_HOST, pick_part()));
        else if (choice == 5)
            hold_one_row(depth);
        else
            hold(pick_part(), depth);
    }
}

TEST(random_nests_end_with_the_right_values)
{
    size_t memory = acc_get_property(0, acc_device_current, acc_property_free_memory);
    for (unsigned number = 1; number <= SEEDS; number++) {
        seed = number;
        for (int i = 0, place = 0; i < ROWS; i++, place += 1 + (number % 3 ? pick(2) : 0))
            rows[i] = &cells[place * WIDTH];
        hold(WHOLE, 0);
        if (memcmp(cells, expected, sizeof cells) != 0)
            fail_msg("seed %u gives wrong values", number);
        for (int i = 0; i < ROWS; i++)
            assert_in_range((uintptr_t)rows[i], (uintptr_t)cells, (uintptr_t)&cells[(2 * ROWS - 1) * WIDTH]);
        if (acc_get_property(0, acc_device_current, acc_property_free_memory) != memory)
            fail_msg("seed %u leaves memory in use", number);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_nests_end_with_the_right_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
