/* How the two programs give up. */
#include "driver/system/failure.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_error(const char *format, va_list arguments)
{
    fprintf(stderr, "%s: error: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    exit(STATUS_FAULT);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    exit(STATUS_WRONG_CALL);
}

void succeed(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write to the standard output: %s", strerror(errno));
    exit(EXIT_SUCCESS);
}
