/* One thing that a directive does with one variable, whether a clause asks for it or it is implicit. */
#ifndef PROGRAM_DATA_ACTION_H
#define PROGRAM_DATA_ACTION_H

#include "ast/tree.h"

typedef enum {
    DATA_COPY,
    DATA_COPYIN,
    DATA_COPYOUT,
    DATA_CREATE,
    DATA_NO_CREATE,
    DATA_PRESENT,
    DATA_ATTACH,
    DATA_DETACH,
    DATA_DELETE,
    DATA_UPDATE_HOST,
    DATA_UPDATE_DEVICE,
} DataVerb;

/* The runtime's interface says what each means. */
enum {
    DATA_ZERO = 1 << 0,
    DATA_ALWAYS_IN = 1 << 1,
    DATA_ALWAYS_OUT = 1 << 2,
    DATA_FINALIZE = 1 << 3,
    DATA_IF_PRESENT = 1 << 4,
    DATA_UNBOUNDED = 1 << 5,
    DATA_IMPLICIT = 1 << 6,
    DATA_ALL_USED = 1 << 7,
    DATA_IF_MISSING = 1 << 8,
    DATA_IF_SHARED = 1 << 9,
    DATA_FORWARD = 1 << 10,
    DATA_BACKWARD = 1 << 11,
    DATA_KEEP = 1 << 12,
    DATA_AT_MOST = 1 << 13,
    DATA_TURNS = 1 << 14,
    DATA_UNSEEN = 1 << 15,
};

typedef struct DataAction {
    DataVerb verb;
    unsigned flags;
    /* As in a clause. A bare pointer stands for itself, or with DATA_UNBOUNDED for the present data that it
     * leads to. */
    Expr *variable;
    Expr *beside;    /* for a pointer that is attached and only compared: the one that it is compared with */
    Expr *condition; /* under which it is done, or NULL */
    const struct DataAction *otherwise; /* what is done if that fails, or NULL */
} DataAction;
typedef LIST(DataAction *) DataActionList;

const char *data_verb_name(DataVerb verb);
StringList data_flag_names(unsigned flags);

#endif
