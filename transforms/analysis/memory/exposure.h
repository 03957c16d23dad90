/* Where the addresses of variables and members go, and so whether a pointer can be another name for one. */
#ifndef MEMORY_EXPOSURE_H
#define MEMORY_EXPOSURE_H

#include "ast/tree.h"

/* A set of these says what becomes of an address. An array that is indexed at once gives none away. */
enum {
    EXPOSURE_TAKEN = 1,   /* always there, and alone if the address is gone when its statement ends */
    EXPOSURE_LENT = 2,    /* by host code to a function of the unit, until that returns */
    EXPOSURE_FOREIGN = 4, /* given to host code in another file, which may keep it */
    EXPOSURE_KEPT = 8,    /* stored, returned, made an integer, or used in a way that is not understood */
};

typedef struct Exposures Exposures;

/* What `scope` does with addresses, and the functions that it passes them to. */
Exposures *exposures_in(Stmt *scope);

unsigned variable_exposure(const Exposures *exposures, const Symbol *variable);
/* Code in the scope may reach the variable through a pointer that it did not just make. */
bool variable_has_alias(const Exposures *exposures, const Symbol *variable);
/* Other files may have such a pointer. */
bool variable_may_have_foreign_alias(const Exposures *exposures, const Symbol *variable);
/* Code in the scope may reach this member, s.a.b, through a pointer to something other than its structs. */
bool member_has_alias(const Exposures *exposures, const Expr *member);

#endif
