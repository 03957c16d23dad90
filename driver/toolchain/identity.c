/* Files are known by their size and time, as ccache knows a compiler. */
#include "driver/toolchain/identity.h"

#include "driver/system/fields.h"
#include "driver/system/files.h"
#include "driver/toolchain/toolchain.h"
#include "lexer/preprocess.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

static void describe(Text *identity, const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode)) {
        text_printf(identity, "%s %ld %ld.%ld\n", path_resolved(path), (long)status.st_size,
                    (long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
        return;
    }
    struct dirent **items = NULL;
    int count = scandir(path, &items, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (items[i]->d_name[0] != '.')
            describe(identity, string_format("%s/%s", path, items[i]->d_name));
        free(items[i]);
    }
    free(items);
}

const char *toolchain_identity(void)
{
    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH",
                                            "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX"};
    Text identity = {0};
    describe(&identity, "/proc/self/exe");
    describe(&identity, installed("include/acc2cuda"));
    describe(&identity, find_program(host_cxx()));
    describe(&identity, find_program("gcc")); /* nvcc's own choice */
    describe(&identity, find_nvcc());
    for (int i = 0; i < COUNT_OF(variables); i++)
        text_printf(&identity, "%s\n", getenv(variables[i]) ? getenv(variables[i]) : "");
    return text_string(&identity);
}

const char *native_processor(StringList options)
{
    Options probe = {.input = "/dev/null"};
    list_add(&probe.preprocessor, host_cxx());
    list_each (option, options)
        if (string_starts_with(option, "-m") && string_ends_with(option, "=native"))
            list_add(&probe.preprocessor, option);
    if (probe.preprocessor.count == 1)
        return "";
    Text macros = {0};
    preprocess_cxx(&probe, &macros);
    return string_format("%" PRIx64, text_hash(macros));
}
