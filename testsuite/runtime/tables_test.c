/* Pointer tables: their placement, their views, and their references. */
#include "testsuite/runtime/helpers.h"

enum { PLANES = 3, ROWS = 4, WIDTH = 5 };

typedef enum { ONE_BLOCK, BY_PLANE, BY_ROW } Layout;

typedef struct {
    int **planes[PLANES];
    int *rows[PLANES][ROWS + 1];
    /* Room to leave gaps between planes or rows, and to put them in descending order. */
    int cells[2 * PLANES * ROWS * WIDTH];
} Cube;

static void build(Cube *cube, Layout layout)
{
    for (int i = 0; i < PLANES; i++) {
        cube->planes[i] = cube->rows[i];
        for (int j = 0; j < ROWS; j++) {
            int row = layout == ONE_BLOCK  ? i * ROWS + j
                      : layout == BY_PLANE ? 2 * (PLANES - 1 - i) * ROWS + j
                                           : 2 * (PLANES * ROWS - 1 - (i * ROWS + j));
            cube->rows[i][j] = &cube->cells[row * WIDTH];
            for (int k = 0; k < WIDTH; k++)
                cube->rows[i][j][k] = 100 * i + 10 * j + k;
        }
    }
}

static acc2cuda_region *with_cube(acc2cuda_region *region, int action, Cube *cube, int margin)
{
    MAP(region, action, cube->planes, margin, PLANES - margin);
    acc2cuda_map_rows(region, margin, ROWS - margin, sizeof(int *));
    acc2cuda_map_rows(region, margin, WIDTH - margin, sizeof(int));
    return region;
}

static acc2cuda_region *with_plane(acc2cuda_region *region, int action, int **rows)
{
    MAP(region, action, rows, 0, ROWS);
    acc2cuda_map_rows(region, 0, WIDTH, sizeof(int));
    return region;
}

static int *device_row(int **device_rows, int j)
{
    return device_pointer_at(device_rows + j);
}

static void check_cube(Layout layout, int margin)
{
    Cube cube = {0};
    build(&cube, layout);
    Cube before = cube;
    acc2cuda_region *data = with_cube(BEGIN(DATA), ACC2CUDA_COPY, &cube, margin);
    acc2cuda_enter(data);
    acc2cuda_region *compute = with_cube(BEGIN(COMPUTE), ACC2CUDA_PRESENT, &cube, 1);
    acc2cuda_enter(compute);
    int ***device = acc2cuda_device_pointer(compute, "planes", cube.planes);
    acc2cuda_table_view view;
    assert_true(acc2cuda_view_table(compute, device, 3, sizeof(int), &view));
    acc2cuda_end(compute);
    for (int i = margin; i < PLANES; i++) {
        for (int j = margin; j < ROWS; j++) {
            int *row = device_row(device_pointer_at(device + i), j);
            assert_ptr_equal(row, (int *)view.origin + (i * view.extent[0] + j) * view.extent[1]);
            assert_int_equal(device_int(row + 2), 100 * i + 10 * j + 2);
            add_on_device(cube.planes[i][j] + margin, (unsigned)(WIDTH - margin), 1000, acc_async_sync);
            for (int k = margin; k < WIDTH; k++)
                before.cells[&cube.planes[i][j][k] - cube.cells] += 1000;
        }
    }
    acc2cuda_end(data);
    assert_memory_equal(&cube, &before, sizeof cube);
    assert_false(acc_is_present(&cube.planes[1][1][1], 0) || acc_is_present(&cube.planes[1], 0));
}

TEST(every_layout_gets_a_view_and_keeps_its_host_pointers)
{
    for (int margin = 0; margin < 2; margin++) {
        check_cube(ONE_BLOCK, margin);
        check_cube(BY_PLANE, margin);
        check_cube(BY_ROW, margin);
    }
}

static bool has_view(int **rows)
{
    acc2cuda_region *compute = with_plane(BEGIN(COMPUTE), ACC2CUDA_COPYIN, rows);
    acc2cuda_enter(compute);
    acc2cuda_table_view view;
    bool found =
        acc2cuda_view_table(compute, acc2cuda_device_pointer(compute, "rows", rows), 2, sizeof(int), &view);
    acc2cuda_end(compute);
    return found;
}

TEST(shared_null_and_distrusted_rows_get_no_view)
{
    Cube cube;
    build(&cube, BY_ROW);
    int **rows = cube.planes[0];
    run(with_plane(BEGIN(ENTER_DATA), ACC2CUDA_COPYIN, rows));
    assert_true(has_view(rows));
    acc2cuda_region *compute = BEGIN(COMPUTE);
    acc2cuda_enter(compute);
    acc2cuda_distrust_tables(compute);
    acc2cuda_end(compute);
    assert_false(has_view(rows));
    run(with_plane(BEGIN(EXIT_DATA), ACC2CUDA_DELETE, rows));
    assert_true(has_view(rows));
    rows[2] = rows[0];
    assert_false(has_view(rows));
    rows[2] = NULL;
    assert_false(has_view(rows));
}

TEST(rows_exchanged_on_the_host_are_attached_again)
{
    Cube cube;
    build(&cube, ONE_BLOCK);
    int **rows = cube.planes[0];
    acc2cuda_region *data = with_plane(BEGIN(DATA), ACC2CUDA_COPY, rows);
    acc2cuda_enter(data);
    for (int step = 0; step < 3; step++) {
        int *first = rows[0];
        rows[0] = rows[1];
        rows[1] = first;
        assert_int_equal(has_view(rows), step % 2);
        assert_ptr_equal(device_row(acc_deviceptr(rows), 1), acc_deviceptr(first));
    }
    add_on_device(rows[0], 1, 1, acc_async_sync);
    acc2cuda_end(data);
    assert_int_equal(rows[0][0], 11);
    assert_false(acc_is_present(rows, 0) || acc_is_present(rows[0], 0));
}

TEST(a_region_keeps_its_table_through_exit_data)
{
    Cube cube;
    build(&cube, BY_ROW);
    int **rows = cube.planes[1];
    run(with_plane(BEGIN(ENTER_DATA), ACC2CUDA_COPYIN, rows));
    acc2cuda_region *data = with_plane(BEGIN(DATA), ACC2CUDA_COPYOUT, rows);
    acc2cuda_enter(data);
    run(with_plane(BEGIN(EXIT_DATA), ACC2CUDA_DELETE, rows));
    assert_ptr_equal(device_row(acc_deviceptr(rows), 3), acc_deviceptr(rows[3]));
    add_on_device(rows[3], 1, 1, acc_async_sync);
    acc2cuda_end(data);
    assert_int_equal(rows[3][0], 131);
    assert_false(acc_is_present(rows, 0) || acc_is_present(rows[3], 0));
}

static void check_row_by_row(Layout layout)
{
    Cube cube;
    build(&cube, layout);
    int **rows = cube.planes[0];
    run(with_plane(BEGIN(ENTER_DATA), ACC2CUDA_COPYIN, rows));
    add_on_device(rows[3], 1, 1, acc_async_sync);
    for (int j = 0; j < ROWS; j++) {
        acc2cuda_region *leave = BEGIN(EXIT_DATA);
        MAP(leave, ACC2CUDA_COPYOUT, rows[j], 0, WIDTH);
        acc2cuda_map_pointer(leave, &rows[j]);
        run(leave);
    }
    acc_copyout(rows, ROWS * sizeof *rows);
    assert_int_equal(rows[3][0], 31);
    assert_false(acc_is_present(rows, 0) || acc_is_present(rows[3], 0));
}

TEST(a_table_can_leave_row_by_row)
{
    check_row_by_row(ONE_BLOCK);
    check_row_by_row(BY_ROW);
}

TEST(a_pointer_without_bounds_stands_for_its_whole_table)
{
    Cube cube;
    build(&cube, BY_PLANE);
    run(with_cube(BEGIN(ENTER_DATA), ACC2CUDA_COPYIN, &cube, 0));
    add_on_device(cube.planes[2][1], 1, 1, acc_async_sync);
    acc2cuda_region *leave = BEGIN(EXIT_DATA);
    MAP(leave, ACC2CUDA_COPYOUT | ACC2CUDA_UNBOUNDED, cube.planes, 0, 0);
    run(leave);
    assert_int_equal(cube.planes[2][1][0], 211);
    assert_false(acc_is_present(cube.planes[0][0], 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_gets_a_view_and_keeps_its_host_pointers),
        cmocka_unit_test(shared_null_and_distrusted_rows_get_no_view),
        cmocka_unit_test(rows_exchanged_on_the_host_are_attached_again),
        cmocka_unit_test(a_region_keeps_its_table_through_exit_data),
        cmocka_unit_test(a_table_can_leave_row_by_row),
        cmocka_unit_test(a_pointer_without_bounds_stands_for_its_whole_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
