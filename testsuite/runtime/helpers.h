/* Short ways for the runtime's tests to run directives and kernels, and to expect a fault. */
#ifndef TESTSUITE_RUNTIME_HELPERS_H
#define TESTSUITE_RUNTIME_HELPERS_H

#include <acc2cuda/abi.h>
#include <acc2cuda/emulator/machine.h>
#include <openacc.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* `state` is CMocka's, and unused. */
#define TEST(name) static void name(void **state __attribute__((unused)))

#define BEGIN(construct) acc2cuda_begin(ACC2CUDA_##construct, "user.c", __LINE__, "work", #construct)
#define MAP(region, action, base, first, count)                                                              \
    acc2cuda_map(region, action, #base, base, first, count, sizeof(__typeof__(*(base))))

/* Enters and ends. */
void run(acc2cuda_region *region);

/* The closure that a kernel gets. */
typedef struct {
    void *first, *second;
    long number;
} Arguments;
void launch(acc2cuda_region *region, void (*kernel)(const void *arguments), unsigned blocks, unsigned threads,
            Arguments arguments);
/* A compute region that adds `amount` to present integers. */
void add_on_device(int *host, unsigned count, int amount, int queue);

/* The device's values at a device address, and behind a present host address. */
int device_int(const void *device);
void *device_pointer_at(const void *device);
int present_int(const void *host);

/* Runs `program` in a child process, which must end with that status and print all the texts on stderr. A
 * child that sets the environment must come before this process has used the runtime. */
#define expect_exit(status, program, ...) check_child(status, program, (const char *[]){__VA_ARGS__, NULL})
#define expect_fault(program, ...) expect_exit(1, program, __VA_ARGS__)
void check_child(int status, void (*program)(void), const char *const *texts);

#endif
