/* A directive's clauses as the calls that describe it to the runtime.
 *
 *     data copyin(s.rows[0:n][0:m])
 *
 *     acc2cuda_region *region = acc2cuda_begin(ACC2CUDA_DATA, "a.c", 12, "main", "data");
 *     acc2cuda_map(region, ACC2CUDA_COPYIN, "s.rows[0:n][0:m]", s.rows, 0, n, sizeof(double *));
 *     acc2cuda_map_pointer(region, &s.rows);
 *     acc2cuda_map_rows(region, 0, m, sizeof(double));
 */
#include "transforms/targets/runtime/data_calls.h"

#include <ctype.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/directives/sections.h"

static void call(const char *function, Symbol *region, ExprList arguments, StmtList *out)
{
    list_insert(&arguments, 0, expr_name(region));
    list_add(out, stmt_foreign_call(function, arguments));
}

static Expr *constant_named(const char *name)
{
    return expr_foreign(name, type_basic(TYPE_INT));
}

/* An expression that can be copied freely: `value` itself, or a variable that holds it. */
static Expr *evaluated_once(Expr *value, const char *name, StmtList *out)
{
    if (!value || expr_is_pure(value))
        return value;
    Symbol *temporary = symbol_variable(name, type_unqualified(value->type));
    list_add(out, stmt_define(temporary, value));
    return expr_name(temporary);
}

/* ---- One variable */

static bool is_addressable(const Expr *expr)
{
    if (expr->kind == EXPR_MEMBER)
        return is_addressable(expr->left);
    return expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX ||
           (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
}

/* Kernels get their own copy of a local pointer, so only other pointers are worth attaching. */
static bool may_be_present_itself(const Expr *pointer)
{
    if (pointer->type->kind != TYPE_POINTER || !is_addressable(pointer))
        return false;
    return pointer->kind != EXPR_NAME || pointer->symbol->storage != STORAGE_AUTOMATIC;
}

static bool is_whole_array(const Expr *range)
{
    int64_t first = 0, count = 0;
    const Type *array = range->left->type;
    return array->kind == TYPE_ARRAY && constant_integer(range_first(range), &first) && first == 0 &&
           (!range->length ||
            (!array->extent && constant_integer(range->length, &count) && count == array->length));
}

/* first, count, size */
static ExprList range_arguments(Unit *unit, Expr *range, StmtList *out)
{
    if (!range->length)
        range->right = evaluated_once(range->right, "first", out);
    Expr *count = range_count(range);
    if (!count) {
        error_at(unit->diagnostics, range->location,
                 "the length of '%s' is not known; write '[start:length]'", expr_spelling(range->left));
        count = expr_int(0);
    }
    bool is_in_bytes = range->is_in_bytes || range->type->kind == TYPE_VOID;
    return EXPRS(range_first(range), count, is_in_bytes ? expr_int(1) : expr_sizeof(range->type));
}

/* The address of the struct that the array is the flexible member of; else NULL. */
static Expr *struct_around(const Expr *array)
{
    if (array->kind != EXPR_MEMBER || !member_is_flexible(array->member) || !expr_is_pure((Expr *)array))
        return NULL;
    while (array->kind == EXPR_MEMBER)
        array = array->left;
    return is_addressable(array) ? expr_unary(OP_ADDRESS, expr_copy(array)) : NULL;
}

static void map_section(Unit *unit, Symbol *region, ExprList arguments, Expr *section, StmtList *out)
{
    ExprList ranges = section_ranges(section);
    Expr *array = section_array(section), *pointer = NULL;
    Expr *object = struct_around(array);
    if (may_be_present_itself(array)) {
        pointer = evaluated_once(expr_unary(OP_ADDRESS, array), "pointer", out);
        array = expr_unary(OP_DEREFERENCE, expr_copy(pointer));
    }
    list_add(&arguments, expr_decayed(array));
    ExprList outermost = range_arguments(unit, ranges.items[0], out);
    list_each (argument, outermost)
        list_add(&arguments, argument);
    call("acc2cuda_map", region, arguments, out);
    if (pointer)
        call("acc2cuda_map_pointer", region, EXPRS(pointer), out);
    if (object)
        call("acc2cuda_map_within", region, EXPRS(object), out);

    while (ranges.count > 1 && is_whole_array(list_last(ranges)))
        ranges.count--;
    for (int i = 1; i < ranges.count; i++) {
        bool is_table = ranges.items[i]->left->type->kind == TYPE_POINTER;
        call(is_table ? "acc2cuda_map_rows" : "acc2cuda_map_inner", region,
             range_arguments(unit, ranges.items[i], out), out);
    }
}

static void map_object(Symbol *region, const char *action, const char *name, Expr *address, Expr *size,
                       StmtList *out)
{
    call("acc2cuda_map", region,
         EXPRS(constant_named(action), expr_string(name), address, expr_int(0), expr_int(1), size), out);
}

/* The runtime first tries the host's values, which cost no wait. */
static void map_with_current_bounds(Unit *unit, Symbol *region, ExprList arguments, Expr *section,
                                    StmtList *out)
{
    StmtList calls = {0};
    map_section(unit, region, arguments, section, &calls);
    Stmt *loop = stmt_new(STMT_DO, section->location);
    loop->body = stmt_block(calls);
    loop->value =
        expr_foreign_call("acc2cuda_needs_current_bounds", type_basic(TYPE_INT), EXPRS(expr_name(region)));
    list_add(out, loop);
}

static const char *joined_names(StringList names)
{
    Text text = {0};
    list_each (name, names) {
        text_append(&text, name_index ? " | ACC2CUDA_" : "ACC2CUDA_");
        for (const char *letter = name; *letter; letter++)
            text_printf(&text, "%c", toupper(*letter));
    }
    return names.count ? text_string(&text) : "0";
}

const char *data_flags_name(unsigned flags)
{
    return joined_names(data_flag_names(flags));
}

static void map_variable(Unit *unit, Symbol *region, const DataAction *action, StmtList *out)
{
    StringList names = data_flag_names(action->flags);
    list_insert(&names, 0, data_verb_name(action->verb));
    const char *what = joined_names(names);
    const char *name = expr_spelling(section_as_written(action->variable));
    Expr *variable = expr_copy(action->variable);
    if (action->flags & DATA_UNBOUNDED) {
        map_object(region, what, name, expr_decayed(variable), expr_int(1), out);
        return;
    }
    if (action->verb == DATA_ATTACH || action->verb == DATA_DETACH) {
        Expr *pointer = section_array(variable);
        map_object(region, what, name, expr_unary(OP_ADDRESS, pointer), expr_sizeof(pointer->type), out);
        if (action->beside)
            call("acc2cuda_map_beside", region, EXPRS(expr_unary(OP_ADDRESS, expr_copy(action->beside))),
                 out);
        return;
    }
    variable = element_as_section(variable);
    if (variable->kind != EXPR_SECTION && variable->type->kind == TYPE_ARRAY)
        variable = expr_section(variable, NULL, NULL);
    if (variable->kind == EXPR_SECTION && section_has_current_bounds(variable))
        map_with_current_bounds(unit, region, EXPRS(constant_named(what), expr_string(name)), variable, out);
    else if (variable->kind == EXPR_SECTION)
        map_section(unit, region, EXPRS(constant_named(what), expr_string(name)), variable, out);
    else
        map_object(region, what, name, expr_unary(OP_ADDRESS, variable), expr_sizeof(variable->type), out);
}

void emit_data_actions(Unit *unit, Symbol *region, DataActionList actions, StmtList *out)
{
    list_each (action, actions) {
        StmtList then = {0}, otherwise = {0};
        map_variable(unit, region, action, action->condition ? &then : out);
        if (action->otherwise)
            map_variable(unit, region, action->otherwise, &otherwise);
        if (action->condition)
            list_add(out, stmt_if(action->condition, stmt_block(then),
                                  otherwise.count ? stmt_block(otherwise) : NULL));
    }
}

/* ---- The directive */

static Expr *as_int(const Expr *expr)
{
    return expr_convert(expr_copy(expr), type_basic(TYPE_INT));
}

static void describe_queues(const Directive *directive, Symbol *region, StmtList *out)
{
    const Clause *async = directive_clause(directive, CLAUSE_ASYNC);
    if (async) {
        Expr *queue =
            async->arguments.count ? as_int(async->arguments.items[0]) : constant_named("acc_async_noval");
        call("acc2cuda_async", region, EXPRS(queue), out);
    }
    if (directive->kind == DIRECTIVE_WAIT && !directive_clause(directive, CLAUSE_WAIT))
        call("acc2cuda_wait_all", region, NO_EXPRS, out);
    list_each (clause, directive->clauses) {
        if (clause->kind != CLAUSE_WAIT)
            continue;
        if (clause->device_number)
            call("acc2cuda_wait_device", region, EXPRS(as_int(clause->device_number)), out);
        if (!clause->arguments.count)
            call("acc2cuda_wait_all", region, NO_EXPRS, out);
        list_each (queue, clause->arguments)
            call("acc2cuda_wait_queue", region, EXPRS(as_int(queue)), out);
    }
}

Expr *directive_condition(const Directive *directive)
{
    const Clause *when = directive_clause(directive, CLAUSE_IF);
    const Clause *self = directive_clause(directive, CLAUSE_SELF);
    Expr *condition = when ? expr_decayed(expr_copy(when->arguments.items[0])) : NULL;
    if (self) {
        Expr *elsewhere =
            self->arguments.count ? expr_unary(OP_NOT, expr_copy(self->arguments.items[0])) : expr_int(0);
        return condition ? expr_binary(OP_AND, condition, elsewhere) : elsewhere;
    }
    if (condition && condition->type->kind != TYPE_INT)
        return expr_binary(OP_NOT_EQUAL, condition, expr_int(0));
    return condition;
}

static const char *construct_of(DirectiveKind kind)
{
    static const char *const constructs[] = {
        [DIRECTIVE_DATA] = "ACC2CUDA_DATA",           [DIRECTIVE_ENTER_DATA] = "ACC2CUDA_ENTER_DATA",
        [DIRECTIVE_EXIT_DATA] = "ACC2CUDA_EXIT_DATA", [DIRECTIVE_HOST_DATA] = "ACC2CUDA_HOST_DATA",
        [DIRECTIVE_UPDATE] = "ACC2CUDA_UPDATE",       [DIRECTIVE_WAIT] = "ACC2CUDA_WAIT",
    };
    if (directive_is_compute(kind))
        return "ACC2CUDA_COMPUTE";
    if ((int)kind >= COUNT_OF(constructs) || !constructs[kind])
        internal_error("'%s' is no region", directive_name(kind));
    return constructs[kind];
}

void region_describe(Unit *unit, Symbol *function, const Directive *directive, DataActionList clauses,
                     Symbol *region, StmtList *out)
{
    Location at = directive->location;
    Expr *begin =
        expr_foreign_call("acc2cuda_begin", region->type,
                          EXPRS(constant_named(construct_of(directive->kind)),
                                expr_string(at.file ? at.file->name : unit->options.input), expr_int(at.line),
                                expr_string(function->name), expr_string(directive->name)));
    Stmt *definition = stmt_define(region, begin);
    definition->location = at;
    list_add(out, stmt_commented(definition, string_format("#pragma %s", directive->text)));
    if (unit->options.shares_heap)
        call("acc2cuda_expect_sharing", region, NO_EXPRS, out);

    Expr *condition = evaluated_once(directive_condition(directive), "condition", out);
    if (condition)
        call("acc2cuda_if", region, EXPRS(expr_copy(condition)), out);
    describe_queues(directive, region, out);

    /* The condition may be what makes the clauses safe to evaluate: if(s) copy(s->a[0:s->n]). */
    StmtList guarded = {0};
    emit_data_actions(unit, region, clauses, condition ? &guarded : out);
    if (guarded.count)
        list_add(out, stmt_if(condition, stmt_block(guarded), NULL));
}
