/* A directive's clauses as the calls that describe it to the runtime.
 *
 *     data copyin(s.rows[0:n][0:m])
 *
 *     acc2cuda_region *region = acc2cuda_begin(ACC2CUDA_DATA, "a.c", 12, "main", "data");
 *     acc2cuda_map(region, ACC2CUDA_COPYIN, "s.rows[0:n][0:m]", s.rows, 0, n, sizeof(double *));
 *     acc2cuda_map_pointer(region, &s.rows);
 *     acc2cuda_map_rows(region, 0, m, sizeof(double));
 */
#include "transforms/directives/runtime_calls.h"

#include <string.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/directives/sections.h"

static Type *region_type(void)
{
    return type_pointer_to(type_intrinsic(INTRINSIC_REGION, NO_EXPRS));
}

Symbol *region_variable(void)
{
    return symbol_variable("region", region_type());
}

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

/* An element is a section of one, so that the pointer that it is reached through finds it on the device. */
static Expr *element_as_section(Expr *variable)
{
    bool is_indexed = variable->kind == EXPR_INDEX;
    if (!is_indexed && !(variable->kind == EXPR_UNARY && variable->op == OP_DEREFERENCE))
        return variable;
    return section_new(expr_unconverted(variable->left), is_indexed ? variable->right : NULL, expr_int(1));
}

const char *section_span(Expr *variable, Expr **base, Expr **first, Expr **count)
{
    Expr *section = element_as_section(expr_copy(variable));
    if (section->kind != EXPR_SECTION && section->type->kind != TYPE_ARRAY) {
        *base = expr_unary(OP_ADDRESS, section);
        *first = expr_integer(0, type_basic(TYPE_LONG));
        *count = expr_integer(1, type_basic(TYPE_LONG));
        return NULL;
    }
    if (section->kind != EXPR_SECTION)
        section = section_new(section, NULL, NULL);
    for (; section->left->kind == EXPR_SECTION; section = section->left)
        if (section->left->type->kind != TYPE_ARRAY)
            return "its rows are reached through pointers";
    *base = expr_decayed(section->left);
    *first = range_first(section);
    *count = range_count(section);
    return *count ? NULL : "its length is not known";
}

static bool is_addressable(const Expr *expr)
{
    if (expr->kind == EXPR_MEMBER)
        return is_addressable(expr->left);
    return expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX ||
           (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
}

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

/* Constants may lie in read-only memory. What a pointer to const leads to may still change under another
 * name, so a clause that asks for the way back is obeyed. Returns NULL for no action at all. */
static const char *sparing_constants(const char *action, const Expr *variable)
{
    bool is_unbounded = strstr(action, "ACC2CUDA_UNBOUNDED") != NULL;
    if (!type_is_const(is_unbounded ? variable->type->base : variable->type))
        return action;
    size_t length = strcspn(action, " ");
    const char *verb = string_copy(action, length), *flags = action + length;
    if (string_equal(verb, "ACC2CUDA_COPY"))
        return !*flags && is_behind_one_pointer(variable) ? "ACC2CUDA_COPY | ACC2CUDA_IF_SHARED"
                                                          : string_format("ACC2CUDA_COPYIN%s", flags);
    if (is_unbounded || !is_part_of_variable(variable))
        return action;
    return string_equal(verb, "ACC2CUDA_UPDATE_HOST") ? NULL : action;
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
    bool is_void = range->type->kind == TYPE_VOID;
    return EXPRS(range_first(range), count, is_void ? expr_int(1) : expr_sizeof(range->type));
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

void region_map(Unit *unit, Symbol *region, const char *action, Expr *variable, StmtList *out)
{
    action = sparing_constants(action, variable);
    if (!action)
        return;
    const char *name = expr_spelling(section_as_written(variable));
    variable = expr_copy(variable);
    if (strstr(action, "ACC2CUDA_UNBOUNDED")) {
        map_object(region, action, name, expr_decayed(variable), expr_int(1), out);
        return;
    }
    if (string_starts_with(action, "ACC2CUDA_ATTACH") || string_starts_with(action, "ACC2CUDA_DETACH")) {
        Expr *pointer = section_array(variable);
        map_object(region, action, name, expr_unary(OP_ADDRESS, pointer), expr_sizeof(pointer->type), out);
        return;
    }
    variable = element_as_section(variable);
    if (variable->kind != EXPR_SECTION && variable->type->kind == TYPE_ARRAY)
        variable = section_new(variable, NULL, NULL);
    if (variable->kind == EXPR_SECTION && section_has_current_bounds(variable))
        map_with_current_bounds(unit, region, EXPRS(constant_named(action), expr_string(name)), variable,
                                out);
    else if (variable->kind == EXPR_SECTION)
        map_section(unit, region, EXPRS(constant_named(action), expr_string(name)), variable, out);
    else
        map_object(region, action, name, expr_unary(OP_ADDRESS, variable), expr_sizeof(variable->type), out);
}

const char *reach_flags(const PointerUse *use, const char *flags)
{
    const char *all = string_format("%s%s%s%s", flags ? " | " : "", flags ? flags : "",
                                    use->goes_forward ? " | ACC2CUDA_FORWARD" : "",
                                    use->goes_back ? " | ACC2CUDA_BACKWARD" : "");
    return *all ? all + strlen(" | ") : "0";
}

Stmt *region_follow(Symbol *region, const char *flags, const char *name, Expr *pointer, Expr *first,
                    Expr *count)
{
    Type *element = pointer->type->base;
    Expr *size = element->kind != TYPE_VOID && type_is_complete(element)
                     ? expr_sizeof(type_unqualified(element))
                     : expr_int(1);
    return stmt_intrinsic_call(
        count ? INTRINSIC_FOLLOW_SECTION : INTRINSIC_FOLLOW,
        EXPRS(expr_name(region), constant_named(flags), expr_string(name), pointer, first, count, size));
}

/* ---- Clauses */

static const char *action_of(ClauseKind kind)
{
    static const char *const actions[] = {
        [CLAUSE_COPY] = "ACC2CUDA_COPY",           [CLAUSE_COPYIN] = "ACC2CUDA_COPYIN",
        [CLAUSE_COPYOUT] = "ACC2CUDA_COPYOUT",     [CLAUSE_CREATE] = "ACC2CUDA_CREATE",
        [CLAUSE_NO_CREATE] = "ACC2CUDA_NO_CREATE", [CLAUSE_PRESENT] = "ACC2CUDA_PRESENT",
        [CLAUSE_ATTACH] = "ACC2CUDA_ATTACH",       [CLAUSE_DETACH] = "ACC2CUDA_DETACH",
        [CLAUSE_DELETE] = "ACC2CUDA_DELETE",       [CLAUSE_DEVICE_RESIDENT] = "ACC2CUDA_CREATE",
        [CLAUSE_HOST] = "ACC2CUDA_UPDATE_HOST",    [CLAUSE_DEVICE] = "ACC2CUDA_UPDATE_DEVICE",
    };
    return (int)kind < COUNT_OF(actions) ? actions[kind] : NULL;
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

static void describe_data(Unit *unit, const Directive *directive, const Clause *clause, Symbol *region,
                          StmtList *out)
{
    const char *flags =
        string_format("%s%s%s%s%s", clause->modifiers & MODIFIER_ZERO ? " | ACC2CUDA_ZERO" : "",
                      clause->modifiers & MODIFIER_ALWAYS_IN ? " | ACC2CUDA_ALWAYS_IN" : "",
                      clause->modifiers & MODIFIER_ALWAYS_OUT ? " | ACC2CUDA_ALWAYS_OUT" : "",
                      directive_clause(directive, CLAUSE_FINALIZE) ? " | ACC2CUDA_FINALIZE" : "",
                      directive_clause(directive, CLAUSE_IF_PRESENT) ? " | ACC2CUDA_IF_PRESENT" : "");
    list_each (variable, clause->arguments) {
        ClauseKind kind = clause->kind;
        if (kind == CLAUSE_COPYOUT && type_is_const(variable->type) && is_part_of_variable(variable))
            kind = directive->kind == DIRECTIVE_EXIT_DATA ? CLAUSE_DELETE : CLAUSE_COPYIN;
        const char *reach = is_unbounded(directive, kind, variable) ? " | ACC2CUDA_UNBOUNDED" : "";
        if (directive->kind == DIRECTIVE_UPDATE && variable->kind == EXPR_SECTION && variable->is_implicit &&
            is_declared_with_one_element(expr_variable(variable->left)))
            reach = " | ACC2CUDA_IMPLICIT";
        region_map(unit, region, string_format("%s%s%s", action_of(kind), flags, reach), variable, out);
    }
}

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

/* An int that says whether the device is to be used, or NULL for always. */
static Expr *device_condition(const Directive *directive)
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

void region_describe(Unit *unit, Symbol *function, const Directive *directive, Symbol *region, StmtList *out)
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

    Expr *condition = evaluated_once(device_condition(directive), "condition", out);
    if (condition)
        call("acc2cuda_if", region, EXPRS(expr_copy(condition)), out);
    describe_queues(directive, region, out);

    /* The condition may be what makes the clauses safe to evaluate: if(s) copy(s->a[0:s->n]). */
    StmtList guarded = {0};
    list_each (clause, directive->clauses)
        if (action_of(clause->kind))
            describe_data(unit, directive, clause, region, condition ? &guarded : out);
    if (guarded.count)
        list_add(out, stmt_if(condition, stmt_block(guarded), NULL));
}
