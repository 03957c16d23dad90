/* No device is chosen or started before the program has had its say. */
#include "testsuite/runtime/helpers.h"

#include "runtime/backends/emulator/emulator.h"

static void ask_and_wait(void)
{
    acc_get_num_devices(acc_device_nvidia);
    acc_set_device_type(acc_device_nvidia);
    acc_get_device_num(acc_device_nvidia);
    acc_get_property(0, acc_device_nvidia, acc_property_memory);
    acc_wait_all();
    acc_wait_device(1, 0);
    acc_wait_async(1, 2);
    acc_async_test_all();
}

static void use_and_tell(void)
{
    static int a;
    acc_copyin(&a, sizeof a);
    acc_wait_all_device(0);
    fprintf(stderr, "device %d, contexts %d %d\n", acc_get_device_num(acc_device_nvidia),
            a2c_emulated_context_exists(0), a2c_emulated_context_exists(1));
}

static void choose_by_openacc(void)
{
    ask_and_wait();
    acc_set_device_num(1, acc_device_nvidia);
    use_and_tell();
}

/* a2c_backend_select stands for cudaSetDevice. */
static void choose_by_cuda(void)
{
    ask_and_wait();
    a2c_backend_select(1);
    use_and_tell();
    a2c_backend_select(0);
    fprintf(stderr, "still %d\n", acc_get_device_num(acc_device_nvidia));
}

TEST(questions_and_waits_leave_the_choice_open)
{
    expect_exit(0, choose_by_openacc, "device 1, contexts 0 1");
    expect_exit(0, choose_by_cuda, "device 1, contexts 0 1", "still 1");
}

TEST(a_queue_waits_for_all_those_of_another_device)
{
    int a[2] = {0, 0};
    acc_set_device_num(1, acc_device_nvidia);
    for (int i = 0; i < 2; i++) {
        acc_copyin_async(&a[i], sizeof a[i], i);
        add_on_device(&a[i], 1, 5, i);
        acc_copyout_async(&a[i], sizeof a[i], i);
    }
    acc_set_device_num(0, acc_device_nvidia);
    acc_wait_all_device_async(1, 1);
    assert_int_equal(a[0] + a[1], 0);
    acc_wait(1);
    assert_int_equal(a[0] + a[1], 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(questions_and_waits_leave_the_choice_open),
        cmocka_unit_test(a_queue_waits_for_all_those_of_another_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
