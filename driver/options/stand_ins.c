#include "driver/options/stand_ins.h"

#include "driver/system/failure.h"
#include "support/text.h"

struct StandIn {
    const char *name, *suite;
    int major, minor;
    bool is_nvidias;
};

/* PGI's last release, and one of NVIDIA's from which build systems expect gcc's -MD and -std=. */
static const StandIn stand_ins[] = {
    {"nvc", "NVIDIA Compilers and Tools", 24, 1, true},
    {"pgcc", "PGI Compilers and Tools", 20, 4, false},
};

const StandIn *stand_in_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(stand_ins); i++)
        if (string_equal(name, stand_ins[i].name))
            return &stand_ins[i];
    fail_usage("--as takes 'nvc' or 'pgcc', not '%s'", name);
}

static void add_family(StringList *flags, const char *mark, const char *major, const char *prefix,
                       const StandIn *stand_in)
{
    list_add(flags, string_format("-D%s", mark));
    list_add(flags, string_format("-D%s=%d", major, stand_in->major));
    list_add(flags, string_format("-D%s_MINOR__=%d", prefix, stand_in->minor));
    list_add(flags, string_format("-D%s_PATCHLEVEL__=0", prefix));
}

/* nvc defines PGI's macros too. */
StringList stand_in_macros(const StandIn *stand_in)
{
    StringList flags = {0};
    add_family(&flags, "__PGI", "__PGIC__", "__PGIC", stand_in);
    if (stand_in->is_nvidias)
        add_family(&flags, "__NVCOMPILER", "__NVCOMPILER_MAJOR__", "__NVCOMPILER", stand_in);
    return flags;
}

/* Meson takes the first number for the version. */
const char *stand_in_version(const StandIn *stand_in)
{
    return string_format("%s %d.%d-0 (acc2cuda %s)\nThis is acc2cuda, standing in for the %s.\n",
                         stand_in->name, stand_in->major, stand_in->minor, ACC2CUDA_VERSION, stand_in->suite);
}
