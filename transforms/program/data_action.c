#include "transforms/program/data_action.h"

const char *data_verb_name(DataVerb verb)
{
    static const char *const names[] = {"copy",      "copyin",      "copyout",      "create",
                                        "no_create", "present",     "attach",       "detach",
                                        "delete",    "update_host", "update_device"};
    _Static_assert(COUNT_OF(names) == DATA_UPDATE_DEVICE + 1, "a name for each verb");
    return names[verb];
}

StringList data_flag_names(unsigned flags)
{
    static const char *const names[] = {"zero",       "always_in", "always_out", "finalize",
                                        "if_present", "unbounded", "implicit",   "all_used",
                                        "if_missing", "if_shared", "forward",    "backward",
                                        "keep",       "at_most",   "turns",      "unseen"};
    _Static_assert(1 << (COUNT_OF(names) - 1) == DATA_UNSEEN, "a name for each flag");
    StringList set = {0};
    for (int bit = 0; bit < COUNT_OF(names); bit++)
        if (flags & (1U << bit))
            list_add(&set, names[bit]);
    return set;
}
