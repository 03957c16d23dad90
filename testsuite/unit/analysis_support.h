/* For the tests of the analyses: parsing a fragment, and running it to see what it really touches. */
#ifndef TESTSUITE_ANALYSIS_SUPPORT_H
#define TESTSUITE_ANALYSIS_SUPPORT_H

#include "ast/unit.h"
#include "support/map.h"

typedef struct {
    Unit *unit;
    Symbol *function;
    Stmt *code; /* the last statement of the function */
} Fragment;

/* The source ends with the definition of a function. Ends the program if it does not parse. */
Fragment fragment_parse(const char *source);
/* A parameter, or a variable that the function uses or declares. */
Symbol *fragment_variable(const Fragment *fragment, const char *name);

enum { MAX_RUN_DEPTH = 4 };

typedef struct {
    const Stmt *loop;
    int64_t run;       /* counts every start of any loop */
    int64_t iteration; /* the index's value */
} RunningLoop;

typedef struct {
    const Expr *lvalue;
    int64_t address, size;
    bool is_write, is_read;
    int64_t stored;
    int depth;
    RunningLoop loops[MAX_RUN_DEPTH];
} Touch;

/* Integers and pointers are numbers. Memory is never changed: each address holds a small number of its own.
 */
typedef struct {
    Map values; /* Symbol -> int64_t */
    LIST(Touch) touches;
    Touch position;
    int64_t runs;
    LIST(int64_t) outer_indices;     /* in the iterations of the outermost loop */
    int iterations, most_iterations; /* 0 for no limit */
    int subscript_depth;
    bool has_overflowed_subscript; /* of an unsigned long, seen as a long */
    bool has_failed;               /* by running too long, or by doing what C leaves undefined */
} Machine;

void machine_set(Machine *machine, const Symbol *variable, int64_t value);
int64_t machine_evaluate(Machine *machine, const Expr *expr);
void machine_run(Machine *machine, const Stmt *stmt);

#endif
