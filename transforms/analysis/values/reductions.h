/* Whether code does nothing with a place but update it, in a way that gives the same in any order. */
#ifndef VALUES_REDUCTIONS_H
#define VALUES_REDUCTIONS_H

#include "ast/directive.h"
#include "transforms/analysis/values/updates.h"

/* An update, and where it stands: in a slot of the statement whose value is not used, or else as all of it.
 */
typedef struct {
    Update update;
    Stmt *stmt;
    Expr **slot;
} PlacedUpdate;

typedef struct {
    LIST(PlacedUpdate) updates;
    bool has_other_use;
    ReductionOperator op; /* of the updates, if there are any */
    unsigned nans;        /* what a floating maximum or minimum does with them */
    /* Each of these is NULL, or a phrase that follows the place's name. */
    const char *obstacle;   /* why no other order gives the serial result */
    const char *conversion; /* the same, if conversions at each step are all that is in the way */
    const char *risk;       /* why another order needs the user's word, in a clause */
    /* The operands that && or || may skip, and that would be safe to evaluate if their loads were. */
    ExprList skipped_loads;
} Reducing;

/* `place` is an lvalue or a section. Its elements and members count as it. */
Reducing reducing_of(Stmt *stmt, const Expr *place);
/* Whether there are updates and no other use, and no obstacle. */
bool reducing_is_possible(const Reducing *reducing);
/* Whether it needs neither a clause nor a test of its loads. */
bool reducing_is_safe(const Reducing *reducing);
/* The operator of an `atomic` construct that gives the same in any order with others of that operator; for
 * one that reads, overwrites or captures, ORDER_SHOWS. */
enum { ORDER_SHOWS = -1 };
int atomic_reduction_operator(Stmt *construct);
/* Whether it can only be 0 or 1. */
bool expr_is_truth_value(const Expr *expr);

#endif
