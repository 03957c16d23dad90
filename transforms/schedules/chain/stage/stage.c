#include "transforms/schedules/chain/stage/stage.h"

#include <string.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "runtime/include/acc2cuda/constants.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/analysis/values/unused.h"
#include "transforms/schedules/chain/stage/separable.h"

/* ---- Arguments */

SymbolList stage_arguments(const Stage *stage)
{
    SymbolList arguments = {0};
    list_each (parameter, stage->form->parameters)
        list_add(&arguments, parameter);
    list_each (result, stage->form->results)
        list_add(&arguments, result.address);
    return arguments;
}

int stage_word(const Stage *stage, const Symbol *argument)
{
    SymbolList arguments = stage_arguments(stage);
    int word = 0;
    for (int i = 0; i < arguments.count && arguments.items[i] != argument; i++)
        word += words_of_type(arguments.items[i]->type);
    return word;
}

static bool name_phase(Expr **slot, void *context)
{
    enum { LONGEST_PERIOD = 3 };
    Stage *stage = context;
    Expr *expr = *slot;
    int64_t right = 0, constant = 0;
    if (expr->kind != EXPR_BINARY || (expr->op != OP_REMAINDER && expr->op != OP_BIT_AND) ||
        !constant_integer(expr->right, &right) || right < 1 || right > LONGEST_PERIOD ||
        constant_integer(expr, &constant) || !kernel_host_can_evaluate(stage->holder, expr) ||
        expr_may_trap(expr))
        return true;
    int phase = 0;
    while (phase < stage->phases.count && !expr_equal(stage->phases.items[phase], expr))
        phase++;
    if (phase == stage->phases.count) {
        list_add(&stage->phases, expr);
        list_add(&stage->form->parameters, symbol_parameter("phase", expr->type));
    }
    *slot = expr_name(stage->form->parameters.items[stage->holder->parameters.count + phase]);
    return false;
}

Stage *stage_new(Kernel *holder)
{
    Stage *stage = NEW(Stage);
    Kernel *form = arena_copy(list_last(holder->variants)->kernel, sizeof *form);
    form->name = holder->name;
    *stage = (Stage){.holder = holder, .form = form};
    form->parameters = (SymbolList){0};
    list_each (parameter, holder->parameters)
        list_add(&form->parameters, parameter);
    form->body = clone_stmt(form->body, NULL);
    walk_stmt(&form->body, &(Visitor){.expr = name_phase, .context = stage});
    bool has_empty_argument = false;
    list_each (parameter, form->parameters)
        has_empty_argument |= type_size(parameter->type) == 0;
    if (has_empty_argument || form->parameters.count > ACC2CUDA_CHAIN_WORDS ||
        stage_word(stage, NULL) > ACC2CUDA_CHAIN_WORDS)
        stage->why_not = "its arguments are too large, or empty";
    if (!stage->why_not)
        stage->why_not = peel_loops(form, &stage->peeled);
    return stage;
}

/* ---- Touches */

typedef struct {
    Stage *stage;
    const Scene *scene;
    const ArrayUses *uses;
    Reading reading;
    int order[MOST_STAGE_LOOPS]; /* the loops, the slowest in memory first */
    bool has_order;
    Map spots; /* by their spelling: their numbers, from 1 */
} Sorting;

static void add_loose(Stage *stage, const Touch *touch)
{
    for (int i = 0; i < stage->loose.count; i++) {
        if (stage->loose.items[i].pointer == touch->pointer) {
            stage->loose.items[i].is_written |= touch->is_written;
            return;
        }
    }
    list_add(&stage->loose, (LoosePointer){touch->pointer, touch->is_written});
}

static Spot *add_spot(Sorting *sorting, const Touch *touch, bool is_tap, bool is_guarded)
{
    Stage *stage = sorting->stage;
    uint64_t hash = expr_hash(touch->spelled);
    for (const Filed *filed = map_filed_under(&sorting->spots, hash); filed; filed = filed->next) {
        Spot *spot = &stage->spots.items[*(int *)filed->item];
        if ((spot->tap != NULL) == is_tap && spot->is_guarded == is_guarded &&
            expr_equal(spot->spelled, touch->spelled)) {
            spot->is_written |= touch->is_written;
            return spot;
        }
    }
    map_file(&sorting->spots, hash, arena_copy(&stage->spots.count, sizeof(int)));
    Symbol *tap =
        is_tap ? symbol_variable(touch->pointer->name, type_unqualified(touch->spelled->type)) : NULL;
    list_add(&stage->spots, (Spot){touch->spelled, touch->pointer, touch->is_written, is_guarded, tap});
    stage->is_linear &= separation_of(&stage->peeled, touch->spelled).is_linear;
    return &list_last(stage->spots);
}

/* Whether every loop moves it forwards, the last from one cell to the next. The first such touch tells which
 * loop is the last. */
static bool is_on_grid(Sorting *sorting, const Touch *touch)
{
    int count = sorting->stage->peeled.count, order[MOST_STAGE_LOOPS] = {0};
    int64_t slopes[MOST_STAGE_LOOPS] = {0}, size = type_size(touch->spelled->type);
    scene_address(sorting->scene, touch->spelled, slopes);
    for (int loop = 0; loop < count; loop++) {
        int slower = 0;
        for (int other = 0; other < count; other++) {
            if (other != loop && slopes[other] == slopes[loop])
                return false;
            slower += slopes[other] > slopes[loop];
        }
        order[slower] = loop;
    }
    int64_t cell = slopes[order[count - 1]];
    if (cell <= 0 || cell % size != 0 || cell / size > MOST_COMPONENTS ||
        (sorting->has_order && memcmp(order, sorting->order, sizeof order) != 0))
        return false;
    memcpy(sorting->order, order, sizeof order);
    return sorting->has_order = true;
}

static bool stage_writes(const Sorting *sorting, const void *array)
{
    list_each (touch, sorting->reading.touches)
        if (touch->is_written && scene_array(sorting->scene, touch->pointer) == array)
            return true;
    return false;
}

static const char *sort_touch(Sorting *sorting, const Touch *touch)
{
    Stage *stage = sorting->stage;
    const void *array = scene_array(sorting->scene, touch->pointer);
    const char *name = touch->pointer->name;
    bool changes = touch->is_written || map_get(&sorting->uses->written, array);
    if (!stage->sweeps || !touch->is_in_core) {
        if (stage->peeled.repeats_loads && changes && !touch->is_written && stage_writes(sorting, array))
            return string_format("it may load '%s' between its loops, and store there within them", name);
        if (!changes || !map_get(&sorting->uses->swept, array))
            add_loose(stage, touch);
        else if (!touch->spelled || (stage->sweeps && stage->peeled.is_ordered))
            return string_format("its subscripts of '%s' cannot be foreseen", name);
        else
            add_spot(sorting, touch, false, false);
        return NULL;
    }
    if (touch->spelled && (changes || !sorting->reading.needs_true_inputs) && expr_is_pure(*touch->slot) &&
        is_on_grid(sorting, touch)) {
        *touch->slot = expr_name(add_spot(sorting, touch, true, false)->tap);
        return NULL;
    }
    if (changes)
        return string_format("it touches '%s', which the steps write, other than next to its own cell", name);
    if (touch->is_guarded && touch->spelled)
        add_spot(sorting, touch, false, true);
    add_loose(stage, touch);
    return NULL;
}

/* ---- The whole */

static void drop_dead_branch(Stmt **slot, void *unused)
{
    (void)unused;
    int64_t truth = 0;
    if ((*slot)->kind != STMT_IF || !constant_integer((*slot)->value, &truth))
        return;
    Stmt *taken = truth ? (*slot)->body : (*slot)->otherwise;
    *slot = taken ? taken : stmt_sequence(NO_STMTS);
}

static void add_to_key(Stage *stage, Expr *expr)
{
    SymbolList variables = expr_free_variables(expr);
    list_each (variable, variables)
        if (list_has(stage->form->parameters, variable))
            list_add_once(&stage->key, variable);
}

static void find_key(Stage *stage)
{
    for (int loop = 0; loop < stage->peeled.count; loop++) {
        add_to_key(stage, shape_lowest_index(&stage->peeled.shapes[loop]));
        add_to_key(stage, loop_trip_count(&stage->peeled.shapes[loop]));
    }
    list_each (spot, stage->spots)
        add_to_key(stage, spot.spelled);
    list_each (test, stage->tests)
        add_to_key(stage, test.spelled);
}

static const char *finish_sweep(Stage *stage, const Sorting *sorting)
{
    Peeled *peeled = &stage->peeled, unsorted = *peeled;
    if (!sorting->has_order)
        return "it touches no array cell by cell";
    if (peeled->is_ordered && (!stage->is_linear || stage->form->results.count))
        return "a loop of it is serial";
    if (peeled->count == 1 && !stage->is_linear)
        return "it is one loop, whose subscripts are not linear";
    for (int loop = 0; loop < peeled->count; loop++)
        peeled->shapes[loop] = unsorted.shapes[sorting->order[loop]];
    stage->core = peeled->iteration;
    walk_stmt(&stage->core, &(Visitor){.after_stmt = drop_dead_branch});
    remove_unused_variables(&stage->core);
    return NULL;
}

void stage_read(Stage *stage, Scene scene, const ArrayUses *uses, bool sweeps)
{
    Sorting sorting = {.stage = stage, .scene = &scene, .uses = uses};
    stage->is_read = true;
    stage->sweeps = sweeps;
    stage->is_linear = true;
    stage->whole = clone_stmt(stage->peeled.iteration, NULL);
    scene_enter(&scene);
    const char *why_not = !sweeps && stage->form->results.count
                              ? "it is small, and the host waits for its result"
                              : read_iteration(&scene, &uses->written, sweeps, &sorting.reading);
    for (int takes_writes = 1; takes_writes >= 0; takes_writes--)
        list_each (touch, sorting.reading.touches)
            if (!why_not && touch->is_written == takes_writes)
                why_not = sort_touch(&sorting, touch);
    stage->tests = sorting.reading.tests;
    stage->is_linear &= sweeps;
    list_each (test, stage->tests)
        stage->is_linear &= separation_of(&stage->peeled, test.spelled).loops == 0;
    stage->why_not = why_not || !sweeps ? why_not : finish_sweep(stage, &sorting);
    find_key(stage);
}
