#include "transforms/schedules/items/routine_work.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/directives/routine.h"
#include "transforms/schedules/band/estimate.h"
#include "transforms/schedules/band/typical.h"
#include "transforms/schedules/general/storage.h"

/* Each call is followed by itself, since its arguments may be the bounds. */
enum { MOST_CALLS = 64, MOST_COUNTS = 16 };

typedef struct {
    RoutineWork work;
    const Surroundings *surroundings;
    LIST(const Routine *) stack;
    int calls;
    ExprList counts; /* those that only the launcher knows */
} Survey;

Routine *routine_called(const Program *program, const Expr *call)
{
    const Symbol *callee = expr_callee(call);
    Routine *routine =
        map_get(&program->routine_of_twin, callee->space == SPACE_DEVICE ? callee : callee->twin);
    return routine && routine->body ? routine : NULL;
}

void routine_work_add(RoutineWork *work, Expr *count)
{
    int64_t known = 0, added = 0;
    bool is_known = constant_integer(work->longest, &known);
    if (is_known && constant_integer(count, &added))
        work->longest = added > known ? count : work->longest;
    else if (is_known && known == 0)
        work->longest = count;
    else
        work->longest =
            expr_intrinsic_call(INTRINSIC_GREATEST, type_basic(TYPE_LONG), EXPRS(work->longest, count));
}

static bool note_loop(Stmt *stmt, void *context)
{
    Survey *survey = context;
    LoopShape shape;
    if (!stmt->plan || stmt->plan->mode == LOOP_SERIAL)
        return false;
    Expr *count = loop_recognise(stmt, &shape) ? NULL : typical_count(survey->surroundings, &shape);
    int64_t constant = 0;
    if (count && constant_integer(count, &constant)) {
        routine_work_add(&survey->work, count);
        return false;
    }
    list_each (known, survey->counts)
        if (count && expr_equal(known, count))
            return false;
    if (count && survey->counts.count < MOST_COUNTS)
        list_add(&survey->counts, count);
    else
        survey->work.has_unknown_loop = true;
    return false;
}

static SymbolList unchanged_parameters(const Routine *routine)
{
    Effects effects = effects_of_stmt(routine->body);
    SymbolList unchanged = {0};
    list_each (parameter, routine->twin->parameters)
        list_add(&unchanged, list_has(effects.written, parameter) || list_has(effects.escaping, parameter)
                                 ? NULL
                                 : parameter);
    return unchanged;
}

static bool follow_call(Expr *call, void *context)
{
    Survey *survey = context;
    if (!expr_calls_team_routine(call))
        return false;
    const Surroundings *caller = survey->surroundings;
    const Routine *routine = routine_called(caller->kernel->program, call);
    if (!routine || routine_level(routine->twin) == LEVEL_GANG || list_has(survey->stack, routine) ||
        routine->twin->parameters.count != call->arguments.count || ++survey->calls > MOST_CALLS) {
        survey->work.has_unseen_call = true;
        return false;
    }
    survey->work.has_large_storage |= stmt_declares_large_storage(routine->body);
    Surroundings callee = {caller->kernel, temporaries_in(routine->body), unchanged_parameters(routine),
                           call->arguments, caller};
    survey->surroundings = &callee;
    list_add(&survey->stack, routine);
    stmt_any(routine->body, note_loop, survey);
    stmt_any_expr(routine->body, follow_call, survey);
    survey->stack.count--;
    survey->surroundings = caller;
    return false;
}

RoutineWork routine_work_of(const Kernel *kernel)
{
    Survey survey = {.work = {.longest = expr_integer(0, type_basic(TYPE_LONG))},
                     .surroundings = &(Surroundings){kernel, .temporaries = temporaries_in(kernel->body)}};
    stmt_any_expr(kernel->body, follow_call, &survey);
    list_each (count, survey.counts)
        routine_work_add(&survey.work, count);
    return survey.work;
}

void require_many_items(Variant *variant, const Band *band, const NestLoop *loop)
{
    enum { FEW_LANES = 8 };
    Expr *threads = expr_folded(OP_MULTIPLY, loop_guess_total(band, loop), expr_int(FEW_LANES));
    variant_require(variant, expr_unary(OP_NOT, threads_are_few(variant->kernel, threads)),
                    "it has many iterations");
}
