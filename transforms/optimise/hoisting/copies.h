/* Which data actions may leave their data on the device. */
#ifndef HOISTING_COPIES_H
#define HOISTING_COPIES_H

#include "transforms/program/program.h"

/* A clause or an implicit action of a compute or data construct. */
typedef struct {
    const Expr *variable;
    DataAction *action; /* of a compute construct */
    Clause *clause;     /* of a data construct */
    bool is_implicit;
} Copy;
typedef LIST(Copy) CopyList;
typedef LIST(Type *) ElementTypes;

typedef struct {
    Map of_construct; /* Stmt -> CopyList */
    Map regions;      /* Stmt -> ComputeRegion */
    /* One of each kind of element in all those, and in those that are copied back. */
    ElementTypes elements, owed_elements;
    /* Those that pointers are converted to or from, since their memory may have other uses. */
    ElementTypes recast;
    Map recast_records;   /* by tag */
    bool has_own_streams; /* whose output goes to the program's memory or functions */
    SymbolSet variables;  /* the arrays and structs that they name */
    bool enters_data;     /* the unit has `enter data` */
} Copies;

/* No data that stays on the device lies in an object of this type. */
bool type_is_small_for_keeping(const Type *type);

/* What the variable holds, or points to, has pointers in it. */
bool leads_to_pointers(const Symbol *variable);

Copies *find_copies(const Program *program);
/* Whether the host's access to this place could be to data that stays on the device, and would differ then.
 */
bool copies_may_conflict(const Copies *copies, const Expr *place, bool writes);

#endif
