#include <stdlib.h>

void step(const char *when);

static void handler(void)
{
    step("plain atexit");
}

__attribute__((constructor)) static void start(void)
{
    atexit(handler);
    step("plain constructor");
}

__attribute__((destructor)) static void end(void)
{
    step("plain destructor");
}
