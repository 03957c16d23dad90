/* Async queues, deferred waits, held launches, the pool, and several devices. */
#include "testsuite/runtime/helpers.h"

TEST(async_work_waits_until_it_is_awaited)
{
    int a = 1;
    acc_copyin_async(&a, sizeof a, 1);
    add_on_device(&a, 1, 1, 1);
    acc_wait_async(1, 2);
    acc_copyout_async(&a, sizeof a, 2);
    acc_wait(3);
    acc_wait(1);
    assert_int_equal(a, 1);
    assert_false(acc_async_test(2));
    acc_wait(2);
    assert_int_equal(a, 2);
    assert_true(acc_async_test_all());
}

TEST(a_synchronous_region_finds_the_data_of_an_async_one_around_it)
{
    int a = 1;
    for (int round = 0; round < 2; round++) {
        acc2cuda_region *data = BEGIN(DATA);
        acc2cuda_async(data, 1);
        MAP(data, ACC2CUDA_COPY, &a, 0, 1);
        acc2cuda_enter(data);
        add_on_device(&a, 1, 10, acc_async_sync);
        acc2cuda_end(data);
    }
    acc_wait(1);
    assert_int_equal(a, 21);
}

TEST(bare_async_means_the_default_queue)
{
    int a = 1;
    acc_copyin(&a, sizeof a);
    acc_set_default_async(7);
    add_on_device(&a, 1, 1, acc_async_noval);
    acc_set_default_async(acc_async_default);
    assert_int_equal(acc_get_default_async(), 0);
    assert_int_equal(present_int(&a), 1);
    assert_int_equal(acc_wait_any(2, (int[]){acc_async_sync, 7}), 1);
    assert_int_equal(present_int(&a), 2);
    assert_int_equal(acc_wait_any(1, (int[]){acc_async_sync}), -1);
    acc_delete(&a, sizeof a);
}

TEST(memory_is_not_reused_under_queued_work)
{
    int a = 1;
    int b = 50;
    acc_copyin_async(&a, sizeof a, 1);
    add_on_device(&a, 1, 1, 1);
    acc_copyout_async(&a, sizeof a, 1);
    acc_copyin(&b, sizeof b);
    acc_wait(1);
    add_on_device(&b, 1, 1, 2);
    acc_copyout(&b, sizeof b);
    assert_int_equal(a, 2);
    assert_int_equal(b, 51);
}

static int kernels_run, releases;

static void count_kernel(const void *closure)
{
    (void)closure;
    kernels_run++;
}

static void release(acc2cuda_region *region, void *batch)
{
    assert_ptr_equal(batch, &releases);
    releases++;
    launch(region, count_kernel, 1, 1, (Arguments){acc2cuda_scratch(region, 100), NULL, 0});
}

static void hold_step(int *present)
{
    acc2cuda_region *compute = BEGIN(COMPUTE);
    MAP(compute, ACC2CUDA_COPY, present, 0, 1);
    acc2cuda_enter(compute);
    acc2cuda_reclaim(compute, release);
    acc2cuda_hold(compute, release, &releases);
    acc2cuda_end(compute);
}

TEST(held_launches_are_released_once_and_waits_are_put_off)
{
    int a = 0;
    acc_copyin(&a, sizeof a);
    acc2cuda_defer_begin();
    hold_step(&a);
    hold_step(&a);
    assert_int_equal(releases, 0);
    add_on_device(&a, 1, 1, acc_async_sync);
    assert_int_equal(releases, 1);
    assert_int_equal(kernels_run, 0);
    add_on_device(&a, 1, 1, 1);
    assert_int_equal(kernels_run, 1);
    hold_step(&a);
    int depth = acc2cuda_defer_suspend();
    assert_int_equal(kernels_run, 2);
    acc2cuda_defer_resume(depth);
    hold_step(&a);
    assert_int_equal(kernels_run, 2);
    acc2cuda_defer_end();
    assert_int_equal(kernels_run, 3);
    hold_step(&a);
    assert_int_equal(kernels_run, 4);
    acc_delete(&a, sizeof a);
}

static size_t free_memory(void)
{
    return acc_get_property(0, acc_device_current, acc_property_free_memory);
}

TEST(a_million_regions_leak_no_device_memory)
{
    static int a[300];
    acc_shutdown(acc_device_nvidia);
    size_t before = free_memory();
    for (int i = 0; i < 1000000; i++) {
        acc2cuda_region *compute = BEGIN(COMPUTE);
        acc2cuda_async(compute, i % 3 ? acc_async_sync : i % 2);
        MAP(compute, ACC2CUDA_CREATE, a, i % 7, 1 + i % 290);
        acc2cuda_enter(compute);
        acc2cuda_scratch(compute, 64);
        acc2cuda_end(compute);
    }
    acc_wait_all();
    assert_int_equal(free_memory(), before);
}

static int global = 5, global_twin;

TEST(each_device_has_its_own_data)
{
    int a = 1;
    acc2cuda_declare(ACC2CUDA_DECLARE_COPYIN, "global", &global, &global_twin, sizeof global, "user.c", 1);
    assert_int_equal(acc_get_num_devices(acc_device_nvidia), 2);
    acc_copyin(&a, sizeof a);
    add_on_device(&global, 1, 1, acc_async_sync);
    acc_set_device_num(1, acc_device_nvidia);
    assert_false(acc_is_present(&a, sizeof a));
    assert_int_equal(present_int(&global), 5);
    acc_memcpy_d2d(&global, &global, sizeof global, 1, 0);
    add_on_device(&global, 1, 1, acc_async_sync);
    assert_int_equal(present_int(&global), 7);
    acc2cuda_set_device("user.c", 2, "host", ACC2CUDA_NO_DEVICE_NUM);
    assert_ptr_equal(acc_deviceptr(&a), &a);
    acc_set_device_type(acc_device_default);
    assert_int_equal(acc_get_device_num(acc_device_nvidia), 1);
    acc_set_device_num(-1, acc_device_nvidia);
    assert_int_equal(present_int(&global), 6);
    acc_shutdown_device(0, acc_device_nvidia);
    assert_false(acc_is_present(&a, sizeof a));
    assert_int_equal(present_int(&global), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(async_work_waits_until_it_is_awaited),
        cmocka_unit_test(a_synchronous_region_finds_the_data_of_an_async_one_around_it),
        cmocka_unit_test(bare_async_means_the_default_queue),
        cmocka_unit_test(memory_is_not_reused_under_queued_work),
        cmocka_unit_test(held_launches_are_released_once_and_waits_are_put_off),
        cmocka_unit_test(a_million_regions_leak_no_device_memory),
        cmocka_unit_test(each_device_has_its_own_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
