/* Faults, and the settings that come from the environment. Each runs in a process of its own. */
#include "testsuite/runtime/helpers.h"

#include <acc_callback.h>

#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static int data[100];

static void one_clause(acc2cuda_region *region, int action, ptrdiff_t first, ptrdiff_t count)
{
    MAP(region, action, data, first, count);
    run(region);
}

static void absent(void)
{
    one_clause(acc2cuda_begin(ACC2CUDA_COMPUTE, "heat.c", 12, "step", "kernels"), ACC2CUDA_PRESENT, 0, 100);
}

static void partly_present(void)
{
    one_clause(BEGIN(ENTER_DATA), ACC2CUDA_CREATE, 10, 10);
    one_clause(BEGIN(DATA), ACC2CUDA_COPY, 0, 15);
}

static void absent_update(void)
{
    one_clause(BEGIN(UPDATE), ACC2CUDA_UPDATE_HOST | ACC2CUDA_IF_PRESENT, 0, 1);
    fputs("passed if_present\n", stderr);
    one_clause(BEGIN(UPDATE), ACC2CUDA_UPDATE_HOST, 0, 1);
}

static void absent_pointer(void)
{
    add_on_device(data, 1, 1, acc_async_sync);
}

static void ambiguous_pointer(void)
{
    one_clause(BEGIN(ENTER_DATA), ACC2CUDA_CREATE, 0, 10);
    one_clause(BEGIN(ENTER_DATA), ACC2CUDA_CREATE, 20, 10);
    absent_pointer();
}

static void fixed_piece(void)
{
    acc_create(data, 40);
    acc_create(data + 10, 40);
    one_clause(BEGIN(COMPUTE), ACC2CUDA_COPY | ACC2CUDA_IMPLICIT, 0, 20);
}

static void negative_length(void)
{
    one_clause(BEGIN(DATA), ACC2CUDA_COPY, 0, -3);
}

TEST(wrong_data_is_named_with_its_line)
{
    expect_fault(absent, "heat.c:12: kernels in step: data is not present");
    expect_fault(partly_present, "user.c:", "data is only partly present", "40 from offset 40");
    expect_fault(absent_update, "passed if_present", "data is not present");
    expect_fault(absent_pointer, "host points to data that is not present");
    expect_fault(ambiguous_pointer, "host leads to both", "made present separately");
    expect_fault(fixed_piece, "data is only partly present", "cannot be joined");
    expect_fault(negative_length, "data has a length of -3");
}

/* acc_create gives the device address out, so none of this data can move. */
static void follow(int *pointer, int flags)
{
    acc2cuda_region *region = BEGIN(COMPUTE);
    acc2cuda_enter(region);
    acc2cuda_follow(region, flags, "p", pointer, sizeof *pointer);
    int *device = acc2cuda_device_pointer(region, "p", pointer);
    fprintf(stderr, "p is %s\n",
            device == pointer     ? "the host's"
            : acc_hostptr(device) ? "a start"
                                  : "an end");
    acc2cuda_end(region);
}

static void fixed_neighbours(void)
{
    acc_create(data, 40);
    acc_create(data + 10, 40);
    follow(data + 10, ACC2CUDA_FORWARD);
}

static void fixed_neighbours_backward(void)
{
    acc_create(data, 40);
    acc_create(data + 10, 40);
    follow(data + 10, ACC2CUDA_BACKWARD);
}

static void absent_neighbour(void)
{
    acc_create(data, 40);
    follow(data + 10, ACC2CUDA_FORWARD);
}

static void make_one_based_neighbour(void)
{
    acc_create(data, 44);
    int *vector = data + 10;
    acc2cuda_region *region = BEGIN(ENTER_DATA);
    MAP(region, ACC2CUDA_CREATE, vector, 1, 10);
    run(region);
}

static void fixed_one_based(void)
{
    make_one_based_neighbour();
    follow(data + 10, ACC2CUDA_FORWARD);
}

static void update_one_based(void)
{
    make_one_based_neighbour();
    int *p = data + 10;
    acc2cuda_region *region = BEGIN(UPDATE);
    MAP(region, ACC2CUDA_UPDATE_HOST | ACC2CUDA_UNBOUNDED, p, 0, 1);
    run(region);
}

static void absent_flexible_member(void)
{
    acc2cuda_region *region = BEGIN(COMPUTE);
    MAP(region, ACC2CUDA_COPY, data, 0, 2);
    acc2cuda_enter(region);
    acc2cuda_require_member(region, "v->x", data, 2 * sizeof *data);
}

TEST(an_address_with_two_readings_is_never_settled_in_silence)
{
    expect_exit(0, fixed_neighbours, "warning: p is taken to belong to", "p is a start");
    expect_exit(0, fixed_neighbours_backward, "warning: p is taken to belong to", "p is an end");
    expect_exit(0, absent_neighbour, "warning: p points just past", "p is the host's");
    expect_fault(fixed_one_based, "p leads to both the data and vector");
    expect_fault(update_one_based, "p leads to both the data and vector");
    expect_fault(absent_flexible_member, "v->x points to data that is not present");
}

static void exhaust_memory(void)
{
    setenv("ACC2CUDA_EMULATED_MEMORY", "16", 1);
    for (size_t mebibytes = 5; mebibytes <= 15; mebibytes += 5) {
        void *memory = acc_malloc(mebibytes << 20);
        assert_non_null(memory);
        acc_free(memory);
    }
    assert_null(acc_malloc(17 << 20));
    one_clause(BEGIN(DATA), ACC2CUDA_CREATE, 0, 5 << 20);
}

TEST(idle_memory_is_given_back_before_the_device_is_full)
{
    expect_fault(exhaust_memory, "out of memory: data needs 20971520 bytes, 16777216 are free");
}

static void wrong_number(void)
{
    acc2cuda_set_device("user.c", 7, NULL, 2);
}

static void wrong_queue(void)
{
    acc_wait(-9);
}

static void wrong_free(void)
{
    acc_free(data);
}

static void wrong_setting(void)
{
    setenv("ACC_DEVICE_TYPE", "abacus", 1);
    acc_init(acc_device_default);
}

TEST(wrong_arguments_are_faults)
{
    expect_fault(wrong_number, "user.c:7: set: there is no device 2");
    expect_fault(wrong_queue, "acc_wait: -9 is not a queue");
    expect_fault(wrong_free, "acc_free: ", "is not memory from acc_malloc");
    expect_fault(wrong_setting, "ACC_DEVICE_TYPE is \"abacus\"");
}

static void without_gpu(void)
{
    setenv("ACC2CUDA_EMULATED_DEVICES", "0", 1);
    acc2cuda_region *compute = BEGIN(COMPUTE);
    assert_false(acc2cuda_enter(compute));
    acc2cuda_end(compute);
    assert_int_equal(acc_get_device_type(), acc_device_host);
}

static void without_required_gpu(void)
{
    setenv("ACC_DEVICE_TYPE", "NVIDIA", 1);
    without_gpu();
}

static void second_device(void)
{
    setenv("ACC_DEVICE_NUM", "1", 1);
    fputs(acc_get_property_string(0, acc_device_current, acc_property_name), stderr);
}

TEST(the_environment_chooses_the_device)
{
    expect_exit(0, without_gpu, "no GPU was found");
    expect_fault(without_required_gpu, "GPU is asked for, but none was found");
    expect_exit(0, second_device, "emulated device 1");
}

static void on_error(acc_callback_info *general, acc_event_info *event, acc_api_info *api)
{
    (void)api;
    acc_shutdown(acc_device_nvidia);
    fprintf(stderr, "code %d at line %d of a %d\n", event->error_event.error_code, general->line_no,
            event->error_event.parent_construct);
    exit(3);
}

static void with_callback(void)
{
    acc_callback_register(acc_ev_error, on_error, acc_reg);
    absent();
}

static void with_disabled_callback(void)
{
    acc_callback_register(acc_ev_error, on_error, acc_reg);
    acc_callback_unregister(acc_ev_error, on_error, acc_toggle);
    absent();
}

TEST(the_error_callback_comes_first)
{
    expect_exit(3, with_callback, "code 10 at line 12 of a 1");
    expect_fault(with_disabled_callback, "not present");
}

static void run_kernel(void (*kernel)(const void *), unsigned threads)
{
    acc2cuda_region *compute = acc2cuda_begin(ACC2CUDA_COMPUTE, "user.c", 30, "work", "parallel");
    acc2cuda_enter(compute);
    launch(compute, kernel, 2, threads, (Arguments){0});
    acc2cuda_end(compute);
}

static void divergent_kernel(const void *closure)
{
    (void)closure;
    acc2cuda_emulator_barrier(0, 0, 0, "kernel.cu", 1 + (int)acc2cuda_emulator_thread.x / 32);
}

static void deadlocked_kernel(const void *closure)
{
    (void)closure;
    if (acc2cuda_emulator_lane < 16)
        acc2cuda_emulator_barrier(0, 0, 0, "kernel.cu", 1);
    else
        acc2cuda_emulator_shuffle(~0U, 0, 0);
}

static void diverge(void)
{
    run_kernel(divergent_kernel, 64);
}

static void deadlock(void)
{
    run_kernel(deadlocked_kernel, 64);
}

static void too_many_threads(void)
{
    run_kernel(divergent_kernel, 1025);
}

static void touch_device_memory(void)
{
    *(volatile char *)acc_malloc(1) = 0;
}

static void without_protection_keys(void)
{
    while (syscall(SYS_pkey_alloc, 0, 0) >= 0)
        continue;
    acc_copyin(data, sizeof data);
    add_on_device(data, 1, 7, acc_async_sync);
    fprintf(stderr, "the device has %d\n", present_int(data));
    touch_device_memory();
}

TEST(the_emulator_refuses_what_a_device_would)
{
    expect_fault(diverge, "user.c:30: parallel in work", "different barriers", "kernel.cu:1", "kernel.cu:2");
    expect_fault(deadlock, "user.c:30", "wait for each other");
    expect_fault(too_many_threads, "user.c:30", "no blocks of 1025x1x1 threads");
    expect_fault(touch_device_memory, "the host touches device memory");
    expect_fault(without_protection_keys, "the device has 7", "the host touches device memory");
}

static void back_and_forth(void)
{
    setenv("ACC_NOTIFY", "1", 1);
    setenv("ACC_TIME", "1", 1);
    for (int step = 0; step < 5; step++) {
        acc2cuda_region *region = acc2cuda_begin(ACC2CUDA_DATA, "user.c", 40, "work", "data");
        MAP(region, ACC2CUDA_COPY, data, 0, 100);
        acc2cuda_enter(region);
        add_on_device(data, 100, 1, 3);
        acc2cuda_end(region);
    }
}

static void traced(void)
{
    setenv("ACC_TRACE", "/dev/stderr", 1);
    one_clause(acc2cuda_begin(ACC2CUDA_DATA, "a\"b.c", 5, "f", "data"), ACC2CUDA_COPYIN, 0, 10);
}

TEST(launches_and_transfers_can_be_watched)
{
    expect_exit(0, back_and_forth, "user.c:40: data in work: upload data, 400 bytes, device 0\n",
                "launch 100x1x1 blocks of 1x1x1 threads, device 0, queue 3\n", " 2000          2000 ",
                "data goes back and forth: it returned to the device 4 times");
    expect_exit(0, traced, "{\"traceEvents\":[", "\"name\":\"upload data\"", "a\\u0022b.c:5: data in f",
                "\n]}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_data_is_named_with_its_line),
        cmocka_unit_test(an_address_with_two_readings_is_never_settled_in_silence),
        cmocka_unit_test(idle_memory_is_given_back_before_the_device_is_full),
        cmocka_unit_test(wrong_arguments_are_faults),
        cmocka_unit_test(the_environment_chooses_the_device),
        cmocka_unit_test(the_error_callback_comes_first),
        cmocka_unit_test(the_emulator_refuses_what_a_device_would),
        cmocka_unit_test(launches_and_transfers_can_be_watched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
