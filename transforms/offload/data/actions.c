#include "transforms/offload/data/actions.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/values/loop.h"
#include "transforms/directives/sections.h"

/* Whether it lies within a named variable, and not behind a pointer. */
static bool is_part_of_variable(const Expr *variable)
{
    while (variable->kind == EXPR_MEMBER || variable->kind == EXPR_SECTION || variable->kind == EXPR_INDEX) {
        variable = expr_unconverted(variable->left);
        if (variable->type->kind == TYPE_POINTER)
            return false;
    }
    return variable->kind == EXPR_NAME;
}

static bool is_behind_one_pointer(const Expr *variable)
{
    return variable->kind == EXPR_SECTION && variable->left->kind != EXPR_SECTION &&
           !is_part_of_variable(variable);
}

/* Whether a variable without bounds stands for the present data that it leads to. */
static bool is_unbounded(const Directive *directive, ClauseKind kind, const Expr *variable)
{
    bool finds_data = kind == CLAUSE_PRESENT || kind == CLAUSE_NO_CREATE || kind == CLAUSE_HOST ||
                      kind == CLAUSE_DEVICE || kind == CLAUSE_DELETE ||
                      (kind == CLAUSE_COPYOUT && directive->kind == DIRECTIVE_EXIT_DATA);
    if (!finds_data || variable->kind == EXPR_SECTION)
        return false;
    if (variable->type->kind == TYPE_ARRAY)
        return !declared_length(variable);
    return variable->type->kind == TYPE_POINTER &&
           !(variable->kind == EXPR_NAME && variable->symbol->offload);
}

/* Constants may lie in read-only memory. What a pointer to const leads to may still change under another
 * name, so a clause that asks for the way back is obeyed. */
DataAction *data_action_new(DataVerb verb, unsigned flags, const Expr *variable)
{
    bool is_constant = type_is_const(flags & DATA_UNBOUNDED ? variable->type->base : variable->type);
    if (is_constant && verb == DATA_UPDATE_HOST && !(flags & DATA_UNBOUNDED) && is_part_of_variable(variable))
        return NULL;
    if (is_constant && verb == DATA_COPY && !(flags & ~DATA_KEEP) && is_behind_one_pointer(variable))
        flags |= DATA_IF_SHARED;
    else if (is_constant && verb == DATA_COPY)
        verb = DATA_COPYIN;
    DataAction action = {.verb = verb, .flags = flags, .variable = expr_copy(variable)};
    return arena_copy(&action, sizeof action);
}

DataAction *add_implicit_action(ComputeRegion *region, DataVerb verb, unsigned flags, const Expr *variable)
{
    list_add(&region->implicit_actions, data_action_new(verb, flags | DATA_IMPLICIT, variable));
    return list_last(region->implicit_actions);
}

/* ---- Clauses */

static bool verb_of(ClauseKind kind, DataVerb *verb)
{
    static const struct {
        ClauseKind kind;
        DataVerb verb;
    } verbs[] = {{CLAUSE_COPY, DATA_COPY},           {CLAUSE_COPYIN, DATA_COPYIN},
                 {CLAUSE_COPYOUT, DATA_COPYOUT},     {CLAUSE_CREATE, DATA_CREATE},
                 {CLAUSE_NO_CREATE, DATA_NO_CREATE}, {CLAUSE_PRESENT, DATA_PRESENT},
                 {CLAUSE_ATTACH, DATA_ATTACH},       {CLAUSE_DETACH, DATA_DETACH},
                 {CLAUSE_DELETE, DATA_DELETE},       {CLAUSE_DEVICE_RESIDENT, DATA_CREATE},
                 {CLAUSE_HOST, DATA_UPDATE_HOST},    {CLAUSE_DEVICE, DATA_UPDATE_DEVICE}};
    for (int i = 0; i < COUNT_OF(verbs); i++) {
        *verb = verbs[i].verb;
        if (verbs[i].kind == kind)
            return true;
    }
    return false;
}

static unsigned flags_of(const Directive *directive, const Clause *clause)
{
    return (clause->modifiers & MODIFIER_ZERO ? DATA_ZERO : 0) |
           (clause->modifiers & MODIFIER_ALWAYS_IN ? DATA_ALWAYS_IN : 0) |
           (clause->modifiers & MODIFIER_ALWAYS_OUT ? DATA_ALWAYS_OUT : 0) |
           (clause->modifiers & MODIFIER_KEEP ? DATA_KEEP : 0) |
           (directive_clause(directive, CLAUSE_FINALIZE) ? DATA_FINALIZE : 0) |
           (directive_clause(directive, CLAUSE_IF_PRESENT) ? DATA_IF_PRESENT : 0);
}

static DataAction *action_for(const Directive *directive, const Clause *clause, const Expr *variable)
{
    ClauseKind kind = clause->kind;
    if (kind == CLAUSE_COPYOUT && type_is_const(variable->type) && is_part_of_variable(variable))
        kind = directive->kind == DIRECTIVE_EXIT_DATA ? CLAUSE_DELETE : CLAUSE_COPYIN;
    DataVerb verb;
    if (!verb_of(kind, &verb))
        return NULL;
    unsigned reach = is_unbounded(directive, kind, variable) ? DATA_UNBOUNDED : 0;
    if (directive->kind == DIRECTIVE_UPDATE && variable->kind == EXPR_SECTION && variable->is_implicit &&
        is_declared_with_one_element(expr_variable(variable->left)))
        reach = DATA_IMPLICIT;
    return data_action_new(verb, flags_of(directive, clause) | reach, variable);
}

DataActionList data_actions_of(const Directive *directive)
{
    DataActionList actions = {0};
    list_each (clause, directive->clauses) {
        list_each (variable, clause->arguments) {
            DataAction *action = action_for(directive, clause, variable);
            if (action)
                list_add(&actions, action);
        }
    }
    return actions;
}

/* ---- Pointers that are followed */

unsigned reach_flags(const PointerUse *use)
{
    return (use->goes_forward ? DATA_FORWARD : 0) | (use->goes_back ? DATA_BACKWARD : 0) |
           (use->turns && !use->goes_forward ? DATA_TURNS : 0) |
           (use->escapes && !use->goes_forward && !use->turns && !use->compared.count ? DATA_UNSEEN : 0);
}

typedef struct {
    const Expr *pointer;
    const Symbol *index; /* of a loop that does not start below zero, or NULL */
} Forward;

static bool is_natural_constant(const Expr *expr)
{
    int64_t value = 0;
    return constant_integer(expr, &value) && value >= 0;
}

static bool is_element_ahead(Expr *expr, void *context)
{
    const Forward *forward = context;
    return expr->kind == EXPR_INDEX && expr_equal(expr_unconverted(expr->left), forward->pointer) &&
           (forward->index ? expr_variable(expr->right) == forward->index : is_natural_constant(expr->right));
}

static bool is_loop_ahead(Stmt *stmt, void *pointer)
{
    LoopShape shape;
    return stmt->kind == STMT_FOR && !loop_recognise_limits(stmt, &shape) &&
           is_natural_constant(shape.first) &&
           stmt_any_expr(stmt->body, is_element_ahead, &(Forward){pointer, shape.index});
}

/* It has p[c], or p[i] in a loop from c, where the constant c is not negative. */
static bool surely_goes_forward(Stmt *code, const Expr *pointer)
{
    return stmt_any_expr(code, is_element_ahead, &(Forward){.pointer = pointer}) ||
           stmt_any(code, is_loop_ahead, (void *)pointer);
}

void data_action_note_direction(DataAction *action, Stmt *function_body)
{
    if ((action->flags & DATA_UNBOUNDED) && (action->flags & DATA_IF_PRESENT) &&
        surely_goes_forward(function_body, action->variable) &&
        !pointer_use(function_body, action->variable).goes_back)
        action->flags |= DATA_FORWARD;
}

Expr *data_flags_expr(unsigned flags)
{
    Expr *expr = expr_intrinsic(INTRINSIC_DATA_FLAGS, type_basic(TYPE_INT));
    expr->integer = flags;
    return expr;
}

Stmt *region_follow(Symbol *region, unsigned flags, const char *name, Expr *pointer, Expr *first, Expr *count)
{
    Type *element = pointer->type->base;
    Expr *size = element->kind != TYPE_VOID && type_is_complete(element)
                     ? expr_sizeof(type_unqualified(element))
                     : expr_int(1);
    return stmt_intrinsic_call(
        count ? INTRINSIC_FOLLOW_SECTION : INTRINSIC_FOLLOW,
        EXPRS(expr_name(region), data_flags_expr(flags), expr_string(name), pointer, first, count, size));
}
