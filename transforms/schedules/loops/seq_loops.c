#include "transforms/schedules/loops/seq_loops.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/directives/routine.h"
#include "transforms/program/program.h"
#include "transforms/schedules/band/estimate.h"
#include "transforms/schedules/band/typical.h"
#include "transforms/schedules/chain/stage/inlining.h"
#include "transforms/schedules/general/storage.h"

enum { MOST_INLINED_NODES = 2000 };

static bool is_long_loop(Stmt *stmt, void *unused)
{
    (void)unused;
    LoopShape shape;
    return stmt->plan && !loop_recognise(stmt, &shape) && !shape_is_short(&shape);
}

static bool is_marked_seq(const Stmt *loop)
{
    return loop->plan->mode == LOOP_SERIAL && loop->plan->directive &&
           directive_clause(loop->plan->directive, CLAUSE_SEQ);
}

static bool is_long_seq_loop(Stmt *stmt, void *unused)
{
    return stmt->plan && is_marked_seq(stmt) && is_long_loop(stmt, unused);
}

/* ---- Routines */

typedef struct {
    const Program *program;
    Map choices; /* a routine's twin -> the function to write out, which has no body if there is none */
} Routines;

static InlineChoice routine_with_long_loop;

static bool calls_long_loop(Expr *expr, void *routines)
{
    return expr_callee(expr) && routine_with_long_loop(expr_callee(expr), routines);
}

static bool is_tied_to_its_function(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_TAG || stmt->kind == STMT_DIRECTIVE ||
           (stmt->kind == STMT_DECLARATION &&
            (stmt->symbol->kind != SYMBOL_VARIABLE || stmt->symbol->storage != STORAGE_AUTOMATIC));
}

/* A kernel has its own way to the variables at file scope, and no room for large arrays. */
static bool can_stand_in_a_kernel(const Routine *routine)
{
    SymbolList variables = stmt_free_variables(routine->body);
    list_each (variable, variables)
        if (!list_has(routine->twin->parameters, variable))
            return false;
    return !stmt_any(routine->body, is_tied_to_its_function, NULL) &&
           !stmt_declares_large_storage(routine->body) && !stmt_calls_team_routine(routine->body);
}

/* Its settled body is wanted, in which indices are declared by their loops and all loops are serial. */
static Symbol *routine_with_long_loop(Symbol *callee, void *context)
{
    Routines *routines = context;
    const Routine *routine = callee->twin ? map_get(&routines->program->routine_of_twin, callee->twin) : NULL;
    if (!routine || !routine->body || routine_level(routine->twin))
        return NULL;
    Symbol *choice = map_get(&routines->choices, routine->twin);
    if (!choice) {
        choice = arena_copy(routine->twin, sizeof *choice);
        choice->body = NULL;
        map_put(&routines->choices, routine->twin, choice);
        if ((stmt_any(routine->body, is_long_loop, NULL) ||
             stmt_any_expr(routine->body, calls_long_loop, routines)) &&
            can_stand_in_a_kernel(routine))
            choice->body = routine->body;
    }
    return choice->body ? choice : NULL;
}

/* ---- The loops */

typedef struct {
    Map decided; /* the kernel's own loops that were not marked `seq` */
    Surroundings surroundings;
    StmtList found;
} Search;

static bool note_decided(Stmt *stmt, void *decided)
{
    if (stmt->plan && !is_marked_seq(stmt))
        map_put(decided, stmt, stmt);
    return false;
}

static bool note_if_long(Stmt *stmt, void *context)
{
    Search *search = context;
    LoopShape shape;
    if (!stmt->plan || stmt->plan->mode != LOOP_SERIAL || map_get(&search->decided, stmt) ||
        loop_recognise(stmt, &shape) || shape_is_short(&shape))
        return false;
    const Expr *typical = typical_count(&search->surroundings, &shape);
    int64_t count = 0;
    if (!typical || !constant_integer(typical, &count) || count > SHORT_LOOP)
        list_add(&search->found, stmt);
    return false;
}

StmtList long_seq_loops(const Kernel *kernel, Stmt **body)
{
    Routines routines = {.program = kernel->program};
    /* An atomic's statement must keep its form. */
    bool inlines =
        stmt_any_expr(kernel->body, calls_long_loop, &routines) && !effects_of_stmt(kernel->body).has_atomics;
    if (!inlines && !stmt_any(kernel->body, is_long_seq_loop, NULL))
        return NO_STMTS;
    *body = clone_stmt(kernel->body, NULL);
    Search search = {0};
    stmt_any(*body, note_decided, &search.decided);
    if (inlines)
        inline_chosen_routines(*body, MOST_INLINED_NODES, routine_with_long_loop, &routines);
    if (stmt_declares_large_storage(*body))
        return NO_STMTS;
    search.surroundings = (Surroundings){kernel, .temporaries = temporaries_in(*body)};
    stmt_any(*body, note_if_long, &search);
    return search.found;
}
