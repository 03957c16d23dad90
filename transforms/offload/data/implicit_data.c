/* The clauses that a compute region needs and the user did not write (OpenACC 3.3, 2.6.2), with bounds
 * inferred for pointers. */
#include "transforms/offload/data/implicit_data.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/edit/wrapping.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/directives/sections.h"
#include "transforms/offload/data/actions.h"
#include "transforms/offload/data/allocations.h"
#include "transforms/offload/data/current_bounds.h"
#include "transforms/offload/data/device_pointers.h"
#include "transforms/offload/data/member_chains.h"
#include "transforms/offload/data/variables.h"

typedef struct {
    ComputeRegion *region;
    SymbolList free;
    Effects effects;
    Nest *nest; /* on demand */
    bool assumes_present;
    ExprList attached;
    ExprList links; /* the members whose structs the region maps */
} Mapper;

/* `is_all_used` says that the region touches the first element and the last. */
static DataAction *map(Mapper *mapper, Expr *variable, bool is_written, bool is_all_used)
{
    ComputeRegion *region = mapper->region;
    DataVerb verb = mapper->assumes_present ? DATA_PRESENT : is_written ? DATA_COPY : DATA_COPYIN;
    variable->location = region->directive->location;
    unit_report(region->unit, region->directive->location, "implicit %s(%s)", data_verb_name(verb),
                expr_spelling(variable));
    if (variable->is_implicit)
        use_current_bounds(region, clause_variable_root(variable), &variable);
    return add_implicit_action(region, verb, is_all_used ? DATA_ALL_USED : 0, variable);
}

static bool declares(Stmt *stmt, void *variable)
{
    return stmt->kind == STMT_DECLARATION && stmt->symbol == variable;
}

static bool host_can_evaluate(const Mapper *mapper, Expr *bounds)
{
    SymbolList needed = expr_free_variables(bounds);
    list_each (variable, needed) {
        const Clause *clause = region_clause_for(mapper->region, variable);
        if ((clause && clause->kind == CLAUSE_DEVICEPTR) ||
            list_has(mapper->region->device_pointers, variable) ||
            map_get(&mapper->region->mapped_addresses, variable) ||
            (!list_has(mapper->free, variable) && stmt_any(mapper->region->body, declares, variable)))
            return false;
    }
    return true;
}

static Expr *declared_section(Symbol *pointer)
{
    const Type *array = pointer->declared_array;
    if (!array || (!array->extent && array->length == LENGTH_UNKNOWN))
        return NULL;
    return expr_section(expr_name(pointer), expr_int(0),
                        array->extent ? expr_name(array->extent) : expr_int(array->length));
}

typedef struct {
    const Symbol *pointer;
    int count;
} Stars;

/* *p or p[0] */
static bool is_first_element(const Expr *expr, const Symbol *pointer)
{
    int64_t index = 0;
    bool is_first = expr->kind == EXPR_INDEX ? constant_integer(expr->right, &index) && index == 0
                                             : expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE;
    return is_first && expr_variable(expr->left) == pointer;
}

/* Stops at &*p, which may lead anywhere. */
static bool count_star(Expr *expr, void *context)
{
    Stars *stars = context;
    stars->count += is_first_element(expr, stars->pointer);
    return expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && is_first_element(expr->left, stars->pointer);
}

static bool uses_only_first(const ComputeRegion *region, const Symbol *pointer)
{
    Stars stars = {pointer, 0};
    return !stmt_any_expr(region->body, count_star, &stars) &&
           stars.count == stmt_mention_count(region->body, pointer);
}

static bool subscripts(Expr *expr, void *pointer)
{
    return expr->kind == EXPR_INDEX && expr_variable(expr->left) == pointer;
}

/* A number that is passed by its address, as Fortran does, is there whether or not the data leads to it. */
static Expr *number_by_address(const ComputeRegion *region, Symbol *pointer)
{
    if (!pointer->is_parameter || !type_is_arithmetic(pointer->type->base) ||
        !uses_only_first(region, pointer) || stmt_any_expr(region->body, subscripts, pointer) ||
        !pointer_may_be_followed(region->body, pointer))
        return NULL;
    return expr_section(expr_name(pointer), expr_int(0),
                        expr_conditional(expr_name(pointer), expr_int(1), expr_int(0)));
}

/* Where a subscript may wrap around after all, the pointer fares as one whose bounds are not known. */
static void map_unless_wrapping(Mapper *mapper, Symbol *pointer, Expr *target, Expr *condition,
                                bool is_all_used)
{
    bool is_written = stmt_may_write_through(mapper->region->body, pointer);
    DataAction *inferred = map(mapper, target, is_written, is_all_used);
    if (declared_section(pointer)) {
        inferred->otherwise = map(mapper, declared_section(pointer), is_written, false);
        mapper->region->implicit_actions.count--;
    }
    use_current_bounds(mapper->region, pointer, &condition);
    inferred->condition = condition;
}

/* What an access reads under its condition may not be there. The header of the first loop is always read. */
static bool may_be_unsafe(Expr *part, void *nest)
{
    const NestLoopList *loops = &((const Nest *)nest)->loops;
    const Stmt *first = loops->count ? loops->items[0]->stmt : NULL;
    if (first && first == stmt_unbraced(((const Nest *)nest)->stmt) &&
        (expr_holds(first->value, part) || stmt_holds_expr(first->init, part)))
        return false;
    return (expr_is_indirection(part) && part->type->kind != TYPE_ARRAY) ||
           (part->kind == EXPR_BINARY && (part->op == OP_DIVIDE || part->op == OP_REMAINDER) &&
            expr_may_trap(part));
}

static bool has_affine_subscripts(const Nest *nest, const Symbol *pointer)
{
    list_each (access, nest->accesses)
        list_each (dimension, access->dimensions)
            if (access->variable == pointer && (access->is_through_table || !dimension.subscript.is_known))
                return false;
    return true;
}

static Expr *extreme(Intrinsic which, Expr *a, Expr *b)
{
    Type *type = type_basic(TYPE_LONG);
    return expr_intrinsic_call(which, type, EXPRS(expr_cast(a, type), expr_cast(b, type)));
}

/* If all of it lies outside, one element is copied. The region touches none, but needs an address. */
static void keep_within(Expr *target, Expr *elements)
{
    int64_t constant = -1;
    if (!constant_integer(target->right, &constant) || constant != 0) {
        Expr *below = extreme(INTRINSIC_LEAST, expr_copy(target->right), expr_int(0));
        Expr *rest =
            extreme(INTRINSIC_GREATEST, expr_binary(OP_ADD, expr_copy(target->length), below), expr_int(1));
        target->length = extreme(INTRINSIC_LEAST, target->length, rest);
        Expr *last = expr_folded(OP_SUBTRACT, expr_copy(elements), expr_int(1));
        target->right =
            extreme(INTRINSIC_GREATEST, extreme(INTRINSIC_LEAST, target->right, last), expr_int(0));
    }
    Expr *room = expr_folded(OP_SUBTRACT, elements, expr_copy(target->right));
    target->length = extreme(INTRINSIC_LEAST, target->length, extreme(INTRINSIC_GREATEST, room, expr_int(1)));
}

/* For affine accesses that the data may skip. The runtime writes back whatever the region changes. */
static bool map_at_most(Mapper *mapper, Symbol *pointer, const Bounds *bounds)
{
    ComputeRegion *region = mapper->region;
    Expr *target = bounds_section(bounds, pointer);
    if (pointer->type->base->kind == TYPE_POINTER || pointer->offload ||
        !has_affine_subscripts(mapper->nest, pointer) || !host_can_evaluate(mapper, target) ||
        expr_any(target, may_be_unsafe, mapper->nest))
        return false;
    Expr *elements =
        allocated_elements(region, pointer, target->is_in_bytes ? type_basic(TYPE_CHAR) : target->type);
    unit_report(region->unit, region->directive->location,
                "implicit copy of at most %s%s, unless it is present: the elements that the region touches "
                "depend on its data",
                expr_spelling(target), elements ? ", within its allocation" : "");
    /* The bounds allow for accesses that never run, and so may be beyond any number. */
    target = expr_copy(target);
    make_signed_arithmetic_wrap(stmt_expression(target));
    use_current_bounds(region, pointer, &target);
    if (elements)
        keep_within(target, elements);
    add_implicit_action(region, DATA_COPYIN, DATA_AT_MOST, target);
    return true;
}

static void map_target(Mapper *mapper, Symbol *pointer)
{
    ComputeRegion *region = mapper->region;
    if (mapper->assumes_present || pointer->type->base->kind == TYPE_FUNCTION)
        return;
    if (!mapper->nest)
        mapper->nest = nest_analyse(region->body);
    Bounds bounds = {0};
    const char *why_not = NULL;
    Expr *condition = NULL;
    Expr *target =
        pointer->type->base->kind == TYPE_POINTER ? bounds_of_table(mapper->nest, pointer, &condition) : NULL;
    if (!target && !(why_not = bounds_assuming(mapper->nest, pointer, &bounds, &condition)) &&
        bounds.is_exact)
        target = bounds_section(&bounds, pointer);
    bool is_inferred =
        target && host_can_evaluate(mapper, target) && (!condition || host_can_evaluate(mapper, condition));
    if (!is_inferred)
        target = declared_section(pointer);
    Expr *number = target ? NULL : number_by_address(region, pointer);
    if ((target || number) && !(is_inferred && condition) && !list_has(mapper->effects.written, pointer))
        set_add(&region->bounded_pointers, pointer);
    if (is_inferred)
        target->is_implicit = true;
    else if (target && is_declared_with_one_element(pointer) && !uses_only_first(region, pointer))
        warning_at(region->unit->diagnostics, region->directive->location,
                   "only one element of '%s' is copied, as it is declared; give its bounds in a data clause",
                   pointer->name);
    if (is_inferred && condition)
        map_unless_wrapping(mapper, pointer, target, condition, bounds.is_exact);
    else if (target)
        map(mapper, target, stmt_may_write_through(region->body, pointer), is_inferred && bounds.is_exact);
    else if (number)
        map(mapper, number, stmt_may_write_through(region->body, pointer), false);
    else if (pointer_may_be_followed(region->body, pointer) &&
             (why_not || !bounds.count || bounds.is_exact || !map_at_most(mapper, pointer, &bounds)))
        unit_report(region->unit, region->directive->location, "what '%s' points to must be %s: %s",
                    pointer->name, region->unit->options.shares_heap ? "in the heap, or present" : "present",
                    why_not ? why_not : "the elements that the region touches depend on its data");
}

static bool names_whole(const Clause *clause, const Symbol *variable)
{
    list_each (argument, clause->arguments) {
        const Expr *whole = argument;
        while (whole->kind == EXPR_SECTION)
            whole = whole->left;
        if (expr_variable(whole) == variable)
            return true;
    }
    return false;
}

static bool is_surely_mapped(const ComputeRegion *region, const Symbol *variable)
{
    const Clause *clause = region_clause_for(region, variable);
    /* s.a[0:n] maps what a member points to, and not s. */
    return clause && names_whole(clause, variable) && !region_may_skip(region, clause);
}

static bool needs_mapping(const ComputeRegion *region, const Symbol *variable)
{
    return !list_has(region->device_pointers, variable) && !list_has(region->read_by_member, variable) &&
           !list_has(region->read_whole, variable) && !map_get(&region->mapped_addresses, variable) &&
           !is_surely_mapped(region, variable);
}

/* Only for an array of one dimension: a row may be touched and yet not to its end. */
static bool touches_both_ends(Mapper *mapper, const Symbol *array)
{
    const Type *type = array->type;
    if (type->kind != TYPE_ARRAY || !type_is_scalar(type->base))
        return false;
    if (!mapper->nest)
        mapper->nest = nest_analyse(mapper->region->body);
    Bounds bounds;
    int64_t count = 0;
    return !bounds_of(mapper->nest, array, &bounds) && bounds.is_exact &&
           constant_integer(bounds.count, &count) && count == type->length;
}

/* Another clause maps the array, but may leave out elements that the region is proved to touch. */
static void map_missing(Mapper *mapper, Symbol *array, bool is_written)
{
    ComputeRegion *region = mapper->region;
    if (!mapper->nest)
        mapper->nest = nest_analyse(region->body);
    Bounds bounds;
    if (mapper->assumes_present || bounds_of(mapper->nest, array, &bounds) || !bounds.is_exact)
        return;
    Expr *touched = bounds_section(&bounds, array);
    if (!host_can_evaluate(mapper, touched))
        return;
    use_current_bounds(region, array, &touched);
    add_implicit_action(region, is_written ? DATA_COPY : DATA_COPYIN, DATA_IF_MISSING, touched);
}

/* The user named it without bounds, so they are its declared ones, or were inferred when a construct further
 * out began. */
static bool has_assumed_bounds(const ComputeRegion *region, const Symbol *pointer)
{
    const Clause *clause = region_clause_for(region, pointer);
    if (!clause || pointer->type->kind != TYPE_POINTER || pointer->type->base->kind == TYPE_POINTER)
        return false;
    bool is_own = list_has(region->directive->clauses, clause);
    list_each (argument, clause->arguments)
        if (argument->kind == EXPR_SECTION && argument->is_implicit &&
            expr_variable(argument->left) == pointer)
            return !is_own || pointer->declared_array;
    return false;
}

static void map_aggregate(Mapper *mapper, Symbol *variable)
{
    ComputeRegion *region = mapper->region;
    bool is_changed =
        list_has(mapper->effects.written, variable) ||
        (list_has(mapper->effects.escaping, variable) && stmt_may_write_through(region->body, variable));
    if (!type_is_complete(variable->type))
        return;
    bool is_written = is_changed && !type_is_const(variable->type);
    bool is_all_used = touches_both_ends(mapper, variable);
    map(mapper, expr_name(variable), is_written, is_all_used);
    if (region->function->facts->keeps_sections && !is_all_used && variable->type->kind == TYPE_ARRAY &&
        !type_is_const(variable->type))
        map_missing(mapper, variable, is_written);
}

/* s.a and p->a, with s and p from outside the region. */
static bool is_outer_member(const Mapper *mapper, const Expr *expr)
{
    while (expr->kind == EXPR_MEMBER)
        expr = expr->left;
    if (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE)
        expr = expr->left;
    Symbol *variable = expr_variable(expr);
    return variable && list_has(mapper->free, variable) && needs_mapping(mapper->region, variable);
}

/* The one member, itself followed, that a member which is only compared is compared with. */
static Expr *partner_of(const Mapper *mapper, const PointerUse *use)
{
    Expr *partner = NULL;
    list_each (other, use->others) {
        Expr *start = pointer_start(other);
        if (start->kind != EXPR_MEMBER || (partner && !expr_equal(partner, start)))
            return NULL;
        partner = start;
    }
    if (!partner || !is_only_compared(use) || !is_outer_member(mapper, partner))
        return NULL;
    PointerUse partners_use = pointer_use(mapper->region->body, partner);
    return is_only_compared(&partners_use) ? NULL : partner;
}

/* m && m->f, for m->f. */
static Expr *none_is_null(const Expr *pointer)
{
    if (!pointer)
        return NULL;
    Expr *before = none_is_null(pointer->kind == EXPR_MEMBER ? member_holder(pointer) : NULL);
    return before ? expr_binary(OP_AND, before, expr_copy(pointer)) : expr_copy(pointer);
}

/* An attachment has no bounds, which alone would show that s.end[i - n] stays before the pointer. */
static bool steps_back_by_fixed_distance(const Mapper *mapper, const PointerUse *use)
{
    list_each (step, use->steps_back) {
        SymbolList variables = expr_free_variables(step);
        list_each (variable, variables)
            if (!list_has(mapper->free, variable))
                return false;
    }
    return use->steps_back.count > 0;
}

/* A struct that the region maps by itself must lead to the members' targets that are present already. */
static bool attach_member(Expr **slot, void *context)
{
    Mapper *mapper = context;
    Expr *member = *slot;
    if (member->kind != EXPR_MEMBER || member->type->kind != TYPE_POINTER)
        return true;
    bool is_behind_link = false;
    list_each (link, mapper->links)
        is_behind_link |= member_holder(member) && expr_equal(member_holder(member), link);
    if (!is_behind_link && !is_outer_member(mapper, member))
        return true;
    list_each (done, mapper->attached)
        if (expr_equal(done, member))
            return true;
    list_add(&mapper->attached, member);
    PointerUse use = pointer_use(mapper->region->body, member);
    bool may_be_end = (use.goes_forward || use.turns) && steps_back_by_fixed_distance(mapper, &use);
    DataAction *action = add_implicit_action(mapper->region, DATA_ATTACH,
                                             reach_flags(&use) | (may_be_end ? DATA_UNSEEN : 0), member);
    action->beside = expr_copy(partner_of(mapper, &use));
    action->condition = is_behind_link ? none_is_null(member_holder(member)) : NULL;
    return true;
}

/* Where clauses name only m->f->v[0:n], the region needs *m->f too. */
static void map_links(Mapper *mapper)
{
    ComputeRegion *region = mapper->region;
    mapper->links = region_unmapped_links(region);
    Changes changes = mapper->links.count ? changes_of(region->body) : (Changes){0};
    list_each (link, mapper->links) {
        bool is_written =
            pointer_may_store_to(&changes, expr_unary(OP_DEREFERENCE, expr_copy(link)), (SymbolList){0});
        Expr *whole = expr_section(expr_copy(link), expr_int(0), expr_int(1));
        unit_report(region->unit, region->directive->location, "implicit %s(%s)",
                    is_written ? "copy" : "copyin", expr_spelling(whole));
        add_implicit_action(region, is_written ? DATA_COPY : DATA_COPYIN, 0, whole)->condition =
            none_is_null(member_holder(link));
    }
}

void map_implicit_data(ComputeRegion *region)
{
    Mapper mapper = {.region = region,
                     .free = stmt_free_variables(region->body),
                     .effects = effects_of_stmt(region->body)};
    const Clause *by_default = directive_clause(region->directive, CLAUSE_DEFAULT);
    bool is_present_by_default = by_default && string_equal(by_default->words.items[0], "present");
    list_each (variable, mapper.free) {
        /* `default` speaks only of what the construct itself names. */
        mapper.assumes_present =
            is_present_by_default && !list_has(region->directive->routine_globals, variable);
        if (!needs_mapping(region, variable)) {
            if (has_assumed_bounds(region, variable))
                map_missing(&mapper, variable, stmt_may_write_through(region->body, variable));
            continue;
        }
        if (variable->type->kind == TYPE_POINTER && !region_maps_pointer_itself(region, variable))
            map_target(&mapper, variable);
        else if (!type_is_scalar(variable->type))
            map_aggregate(&mapper, variable);
    }
    map_links(&mapper);
    walk_stmt(&region->body, &(Visitor){.expr = attach_member, .context = &mapper});
}
