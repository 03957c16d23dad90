#!/usr/bin/env bash
# A program and its shared libraries use one runtime, however they are loaded, or are told that they do not.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

skip_if_sanitized
cat >first.c <<'END'
#include <acc_callback.h>
#include <stdio.h>
void upload(int n, int *x) { acc_copyin(x, n * sizeof *x); }
void acc_register_library(acc_prof_reg add, acc_prof_reg remove, acc_prof_lookup_func look_up) { puts("registered"); }
END
cat >second.c <<'END'
void twice(int n, int *x)
{
#pragma acc parallel loop present(x[0:n])
    for (int i = 0; i < n; i++)
        x[i] *= 2;
#pragma acc update self(x[0:n])
}
END
cat >opens.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
static void call(const char *path, const char *name, int *x)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        puts(dlerror());
    ((void (*)(int, int *))dlsym(library, name))(3, x);
    dlclose(library);
}
int main(void)
{
    int x[3] = {1, 2, 3};
    call("./libfirst.so", "upload", x);
    call("./libsecond.so", "twice", x);
    call("./libsecond.so", "twice", x);
    printf("result %d\n", x[2]);
}
END
cat >links.c <<'END'
#include <stdio.h>
void upload(int n, int *x), twice(int n, int *x);
int main(void)
{
    int x[3] = {1, 2, 3};
    upload(3, x);
#pragma acc parallel loop present(x)
    for (int i = 0; i < 3; i++)
        x[i] *= 2;
    twice(3, x);
    printf("result %d\n", x[2]);
}
END
cc opens.c -ldl -o opens
export LD_LIBRARY_PATH=$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

link_libraries() { for name in first second; do acc2cuda-cc "$@" -shared $name.o -o lib$name.so; done; }
has_one_runtime() { expect 0 "result 12" "$1" && contains output registered && lacks output warning; }

check_with() {
    acc2cuda-cc "$@" -fPIC -c first.c second.c links.c
    for linker in lld gold bfd; do
        command -v ld.$linker >/dev/null || continue
        link_libraries "$@" -fuse-ld=$linker -Wl,--no-undefined
        has_one_runtime ./opens
        acc2cuda-cc "$@" -fuse-ld=$linker links.o -L. -lfirst libsecond.so -o links
        has_one_runtime ./links
    done
    # libgomp comes before the runtime here, and has an acc_copyin too.
    cc links.c -L. -Wl,--no-as-needed -lgomp -lfirst -lsecond -o plain
    expect 0 registered ./plain
}

check_with --emulate
expect 0 "result 6" ./plain
expect 1 "was linked with --emulate" acc2cuda-cc -L. -lfirst
acc2cuda-cc --emulate -shared -fPIC -x c - -o libplain.so <<<'int plain(void) { return 1; }'
readelf -d libplain.so >needed
lacks needed libacc2cuda
lacks needed NODELETE
acc2cuda-cc --emulate --runtime=static -shared second.o -o libown.so
readelf -d libown.so >needed
contains needed NODELETE

# A program that opens libraries cannot be seen to need the shared runtime.
echo '#include <openacc.h>
int count(void) { return acc_get_num_devices(acc_device_nvidia); }' >calls.c
acc2cuda-cc --emulate opens.c calls.c -o both
expect 0 "each hold a runtime" ./both
acc2cuda-cc --emulate --runtime=shared opens.c calls.c -o both
expect 0 "result 12" ./both
lacks output warning

link_libraries --emulate --runtime=static
readelf -d libsecond.so >needed
lacks needed libacc2cuda
expect 1 "not present" ./opens

has_nvcc || skip "the rest needs the CUDA back end"
check_with
