/* Faults: each prints where and why, calls the error callbacks, and ends the program with status 1. */
#ifndef RUNTIME_CORE_FAULT_H
#define RUNTIME_CORE_FAULT_H

#include <acc_callback.h>

#include <stdbool.h>
#include <stdio.h>

/* A directive, or with no file, the library routine named by `directive`. */
typedef struct {
    const char *file, *function, *directive;
    int line;
} Site;

static inline bool same_site(const Site *a, const Site *b)
{
    return a->line == b->line && a->file == b->file && a->directive == b->directive;
}

typedef struct {
    char text[320];
} SiteName;
/* "heat.c:12: parallel loop in main" */
SiteName a2c_site_name(const Site *site);

/* At the calling thread's innermost region. */
_Noreturn void a2c_fault(acc_error_t code, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void a2c_fault_at(const Site *site, acc_error_t code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* A kernel failed, and the device cannot say which: names the regions launched since the last wait. */
_Noreturn void a2c_kernel_fault(int device_number, const char *cause);
bool a2c_is_failing(void);

/* Calls acc_register_library in the program and in each library of ACC_PROFLIB. */
void a2c_load_tools(void);

#endif
