/* An address does not always say which data it belongs to, so a launch tells the runtime what it does with
 * each pointer that no clause accounts for:
 *
 *     b[order[i]] = i;        follow(region, forward, "b", b, sizeof(double));
 *     p = begin; p < end      device_pointer_beside(region, end, "begin", begin)
 */
#include "transforms/offload/data/device_pointers.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/directives/sections.h"
#include "transforms/offload/data/actions.h"
#include "transforms/offload/data/allocations.h"
#include "transforms/offload/data/variables.h"

/* A pointer that goes back may leave the data that it points to, which only its bounds can show. */
enum { MOST_NODES_IN_A_BOUND = 24, MOST_NODES_IF_IT_GOES_BACK = 64 };

/* A pointer or array from outside the piece. */
typedef struct {
    Symbol *variable;
    PointerUse use;
    Symbol *anchor;
} Root;

typedef struct {
    DevicePointers *result;
    ComputeRegion *region;
    Stmt *piece;
    SymbolSet outer, changed;
    Nest *nest; /* on demand */
    LIST(Root *) roots;
    Map sources; /* an operand of a comparison -> the SymbolList of the roots that it may stem from */
} Describer;

static bool is_device_address(const ComputeRegion *region, const Symbol *variable)
{
    const Clause *clause = region_clause_for(region, variable);
    return list_has(region->device_pointers, variable) || (clause && clause->kind == CLAUSE_DEVICEPTR) ||
           (variable->type->kind == TYPE_POINTER && variable->type->base->kind == TYPE_FUNCTION);
}

static const char *name_for_runtime(const ComputeRegion *region, const Symbol *variable)
{
    const Expr *in_clauses = map_get(&region->member_pointers, variable);
    in_clauses = in_clauses ? in_clauses : map_get(&region->mapped_addresses, variable);
    return in_clauses ? expr_spelling(in_clauses) : variable->name;
}

static Expr *host_value(const ComputeRegion *region, Symbol *variable)
{
    return variable->type->kind == TYPE_POINTER ? region_value_of(region, variable)
                                                : expr_decayed(expr_name(variable));
}

static Expr *beside(const ComputeRegion *region, Expr *host, Symbol *anchor)
{
    return expr_intrinsic_call(INTRINSIC_DEVICE_POINTER_BESIDE, type_unqualified(host->type),
                               EXPRS(expr_name(region->handle), host,
                                     expr_string(name_for_runtime(region, anchor)),
                                     host_value(region, anchor)));
}

Expr *device_pointer_for(const DevicePointers *pointers, Symbol *variable, Expr *host, bool must_be_present)
{
    const ComputeRegion *region = pointers->region;
    if (is_device_address(region, variable))
        return host;
    Symbol *anchor = map_get(&pointers->anchors, variable);
    if (anchor)
        return beside(region, host, anchor);
    Type *type = type_unqualified(host->type);
    Expr *handle = expr_name(region->handle);
    if (!set_has(pointers->followed, variable) &&
        (!must_be_present || map_get(&region->member_pointers, variable)))
        return expr_intrinsic_call(INTRINSIC_DEVICE_POINTER_IF_PRESENT, type, EXPRS(handle, host));
    return expr_intrinsic_call(INTRINSIC_DEVICE_POINTER, type,
                               EXPRS(handle, expr_string(name_for_runtime(region, variable)), host));
}

typedef struct {
    const Symbol *pointer;
    int count;
} Inspections;

static bool count_inspection(Expr *expr, void *context)
{
    Inspections *inspections = context;
    bool only_looks = (expr->kind == EXPR_BINARY &&
                       (operator_is_comparison(expr->op) || expr->op == OP_AND || expr->op == OP_OR)) ||
                      (expr->kind == EXPR_UNARY && expr->op == OP_NOT) || expr->kind == EXPR_SIZEOF ||
                      (expr->kind == EXPR_CAST && !expr->is_implicit && type_is_integer(expr->type));
    if (only_looks)
        inspections->count += (expr_variable(expr->left) == inspections->pointer) +
                              (expr_variable(expr->right) == inspections->pointer);
    return false;
}

static bool follows(Expr *expr, void *pointer)
{
    return expr_is_indirection(expr) && expr_variable(expr->left) == pointer;
}

/* To the piece's own variables and to routines, which at most test it for null. */
static bool is_only_handed_on(Stmt *piece, Symbol *pointer)
{
    if (stmt_any_expr(piece, follows, pointer))
        return false;
    PointerUse use = pointer_use(piece, expr_name(pointer));
    if (!is_only_compared(&use) || use.compared.count)
        return false;
    SymbolList outer = stmt_free_variables(piece);
    list_each (holder, use.holders)
        if (list_has(outer, holder))
            return false;
    return true;
}

bool pointer_may_be_followed(Stmt *piece, Symbol *pointer)
{
    Inspections inspections = {pointer, 0};
    stmt_any_expr(piece, count_inspection, &inspections);
    return inspections.count < stmt_mention_count(piece, pointer) && !is_only_handed_on(piece, pointer);
}

/* ---- Pointers that are compared */

static Symbol *sole_source(const Describer *describer, const Expr *operand)
{
    const SymbolList *sources = map_get(&describer->sources, operand);
    return sources && sources->count == 1 ? sources->items[0] : NULL;
}

/* The one root, besides itself, that all of its comparisons are with. */
static Symbol *sole_partner(const Describer *describer, const Root *root)
{
    Symbol *partner = NULL;
    list_each (other, root->use.others) {
        const SymbolList *sources = map_get(&describer->sources, other);
        if (!sources)
            return NULL;
        list_each (source, *sources) {
            if (source != root->variable && partner && source != partner)
                return NULL;
            partner = source == root->variable ? partner : source;
        }
    }
    return partner;
}

/* An anchor has none itself. */
static void choose_anchors(Describer *describer, const Effects *effects)
{
    SymbolSet anchors = {0};
    for (int i = describer->roots.count - 1; i >= 0; i--) {
        Root *root = describer->roots.items[i];
        Symbol *variable = root->variable;
        if (variable->type->kind != TYPE_POINTER || !is_only_compared(&root->use) ||
            set_has(anchors, variable) || list_has(effects->written, variable))
            continue;
        Symbol *partner = sole_partner(describer, root);
        if (!partner || map_get(&describer->result->anchors, partner))
            continue;
        root->anchor = partner;
        set_add(&anchors, partner);
        map_put(&describer->result->anchors, variable, partner);
    }
}

static bool is_this(Expr *expr, void *sought)
{
    return expr == sought;
}

/* A pointer that is followed too gets a second value for its comparisons, since its data and the other's may
 * lie apart on the device. One side of a comparison is enough. */
static void compare_through_twins(Describer *describer, const Root *root, StmtList *before)
{
    ComputeRegion *region = describer->region;
    Symbol *variable = root->variable;
    Map twins = {0};
    list_each (operand, root->use.compared) {
        Symbol *partner = sole_source(describer, root->use.others.items[operand_index]);
        Expr *name = pointer_start(operand);
        if (!partner || partner == variable || map_get(&describer->result->anchors, partner) ||
            name->kind != EXPR_NAME || name->symbol != variable ||
            !stmt_any_expr(describer->piece, is_this, operand))
            continue;
        Symbol *twin = map_get(&twins, partner);
        if (!twin) {
            twin = symbol_variable(string_format("%s_beside_%s", variable->name, partner->name),
                                   type_unqualified(variable->type));
            map_put(&twins, partner, twin);
            list_add(&region->device_pointers, twin);
            list_add(before, stmt_define(twin, beside(region, host_value(region, variable), partner)));
        }
        name->symbol = twin;
        name->text = NULL;
        name->type = twin->type;
        map_put(&describer->sources, operand, NULL);
    }
}

/* ---- Pointers that are followed */

static bool steps(Expr *expr, void *variable)
{
    const Expr *target = expr_modified(expr);
    if (!target || expr_variable(target) != variable)
        return false;
    if (expr->kind != EXPR_ASSIGN || expr->op != OP_NONE)
        return true;
    const Expr *value = expr->right;
    while (value->kind == EXPR_CAST)
        value = value->left;
    list_each (argument, value->arguments)
        if (argument->type->kind == TYPE_POINTER)
            return true;
    return value->kind == EXPR_BINARY || (value->kind == EXPR_UNARY && value->op == OP_ADDRESS);
}

static bool is_stepped(const ComputeRegion *region, void *variable)
{
    return stmt_any_expr(region->function->symbol->body, steps, variable);
}

/* p[0:0] only asks for the data that p points into. */
static bool gives_bounds(Expr *argument, const Symbol *pointer)
{
    if (argument->kind != EXPR_SECTION || expr_variable(section_array(argument)) != pointer)
        return false;
    const Expr *length = section_ranges(argument).items[0]->length;
    int64_t count = 0;
    return !length || !constant_integer(length, &count) || count > 0;
}

/* A clause gives its bounds, and it has the value that it had there, or one that it swapped that for. */
static bool is_accounted_for(const ComputeRegion *region, Symbol *pointer)
{
    if (map_get(&region->mapped_addresses, pointer) || set_has(region->bounded_pointers, pointer))
        return true;
    const Clause *clause = region_clause_for(region, pointer);
    if (clause && !region_may_skip(region, clause))
        list_each (argument, clause->arguments)
            if (gives_bounds(argument, pointer))
                return !region_recall(region, &region->function->facts->is_stepped, pointer, is_stepped,
                                      pointer);
    return false;
}

static bool runs_out(Expr *expr, void *nodes_left)
{
    return expr->kind != EXPR_CAST && --*(int *)nodes_left < 0;
}

/* The host can compute it from variables. Bounds only spare the runtime some care, so long ones are
 * not worth their place in the output. */
static bool is_plain_value(const Describer *describer, Expr *bound, int nodes_left)
{
    if (expr_any(bound, runs_out, &nodes_left) || effects_of_expr(bound).reads_memory || expr_may_trap(bound))
        return false;
    SymbolList variables = expr_free_variables(bound);
    list_each (variable, variables)
        if (!type_is_integer(variable->type) || !set_has(describer->outer, variable))
            return false;
    return true;
}

static void read_current_value(Expr **slot, void *region)
{
    if ((*slot)->kind == EXPR_NAME && (*slot)->symbol->kind == SYMBOL_VARIABLE)
        *slot = region_value_of(region, (*slot)->symbol);
}

static Expr *with_current_values(const Describer *describer, const Expr *plain)
{
    Expr *copy = expr_copy(plain);
    walk_expr(&copy, &(Visitor){.after_expr = read_current_value, .context = describer->region});
    return copy;
}

/* They count elements of `*pointer`, which becomes a pointer to bytes where they end within an element. */
static bool find_bounds(Describer *describer, const Root *root, Bounds *bounds, Expr **pointer)
{
    if (root->use.escapes || !type_is_complete(root->variable->type->base))
        return false;
    describer->nest = describer->nest ? describer->nest : nest_analyse(describer->piece);
    Expr *condition;
    if (bounds_assuming(describer->nest, root->variable, bounds, &condition))
        return false;
    bool is_in_bytes = bounds->bytes;
    if (is_in_bytes)
        *bounds = *bounds->bytes;
    /* The runtime takes a negative count for an unknown one. */
    if (condition)
        bounds->count = expr_conditional(condition, bounds->count, expr_int(-1));
    int nodes = root->use.goes_back ? MOST_NODES_IF_IT_GOES_BACK : MOST_NODES_IN_A_BOUND;
    if (!is_plain_value(describer, bounds->first, nodes) || !is_plain_value(describer, bounds->count, nodes))
        return false;
    bounds->first = with_current_values(describer, bounds->first);
    bounds->count = with_current_values(describer, bounds->count);
    if (is_in_bytes)
        *pointer = expr_cast(*pointer, type_pointer_to(type_basic(TYPE_CHAR)));
    return true;
}

typedef struct {
    const Describer *describer;
    const Symbol *pointer;
    SymbolList offsets;
    Symbol *addend; /* one of them that is a whole term of a subscript */
} Offsets;

static bool is_term_of(const Symbol *variable, const Expr *sum)
{
    sum = expr_unconverted(sum);
    if (sum->kind != EXPR_BINARY || sum->op != OP_ADD)
        return expr_variable(sum) == variable;
    return is_term_of(variable, sum->left) || is_term_of(variable, sum->right);
}

static bool collect_offsets(Expr *expr, void *context)
{
    Offsets *found = context;
    if (expr->kind != EXPR_INDEX || expr_variable(pointer_start(expr->left)) != found->pointer)
        return false;
    SymbolList variables = expr_free_variables(expr);
    list_each (variable, variables)
        if (!type_is_unsigned(variable->type) && !set_has(found->describer->changed, variable) &&
            is_plain_value(found->describer, expr_name(variable), MOST_NODES_IN_A_BOUND)) {
            list_add_once(&found->offsets, variable);
            found->addend = is_term_of(variable, expr->right) ? variable : found->addend;
        }
    return false;
}

/* The condition may be NULL, for never. */
static void add_flag_if(Expr *condition, unsigned flag, Expr **flags)
{
    if (condition)
        *flags =
            expr_binary(OP_BIT_OR, *flags, expr_conditional(condition, data_flags_expr(flag), expr_int(0)));
}

/* p[order[i] + shift] subtracts nothing, and yet may go back. */
static void allow_for_negative_offsets(const Describer *describer, SymbolList offsets, Expr **flags)
{
    Expr *is_negative = NULL;
    list_each (offset, offsets)
        is_negative =
            expr_folded(OP_OR, is_negative,
                        expr_binary(OP_LESS, region_value_of(describer->region, offset), expr_int(0)));
    add_flag_if(is_negative, DATA_BACKWARD, flags);
}

/* The -n of end[order[i] - n], which shows an end pointer if it leads into its data. NULL if there is none.
 */
static Expr *where_subscripts_start(const Describer *describer, const PointerUse *use, Symbol *addend)
{
    if (addend)
        return region_value_of(describer->region, addend);
    if (!use->goes_back || !(use->goes_forward || use->turns))
        return NULL;
    Expr *distance = NULL;
    bool has_varying_step = false;
    list_each (step, use->steps_back) {
        SymbolList variables = expr_free_variables(step);
        bool is_changed = false;
        list_each (variable, variables)
            is_changed |= set_has(describer->changed, variable);
        if (is_changed || !is_plain_value(describer, step, MOST_NODES_IN_A_BOUND))
            has_varying_step = true;
        else if (!distance || constant_integer(distance, &(int64_t){0}))
            distance = step;
    }
    /* The 2 of p[n - 2 - order[i]] only shortens the way forward. */
    if (!distance || (has_varying_step && constant_integer(distance, &(int64_t){0})))
        return NULL;
    return expr_unary(OP_NEGATE, expr_cast(with_current_values(describer, distance), type_basic(TYPE_LONG)));
}

static void follow(Describer *describer, const Root *root, bool is_changed, StmtList *before)
{
    const ComputeRegion *region = describer->region;
    Symbol *pointer = root->variable;
    const Clause *clause = region_clause_for(region, pointer);
    bool may_be_absent = is_changed || map_get(&region->member_pointers, pointer) ||
                         (clause && clause->kind == CLAUSE_NO_CREATE) ||
                         !pointer_may_be_followed(describer->piece, pointer);
    Bounds bounds;
    Offsets found = {.describer = describer, .pointer = pointer};
    Expr *is_end = NULL, *value = host_value(region, pointer);
    if (!find_bounds(describer, root, &bounds, &value)) {
        if (!root->use.goes_back)
            stmt_any_expr(describer->piece, collect_offsets, &found);
        bounds.first = where_subscripts_start(describer, &root->use, found.addend);
        bounds.count = bounds.first ? expr_labelled("unknown", -1) : NULL;
        if ((root->use.goes_back || found.offsets.count) && (root->use.goes_forward || root->use.turns))
            is_end = test_for_end_of_allocation(region, pointer);
    }
    set_add(&describer->result->followed, pointer);
    list_add(before,
             region_follow(region->handle, reach_flags(&root->use) | (may_be_absent ? DATA_IF_PRESENT : 0),
                           name_for_runtime(region, pointer), value, bounds.first, bounds.count));
    Expr **flags = &list_last(*before)->value->arguments.items[1];
    allow_for_negative_offsets(describer, found.offsets, flags);
    add_flag_if(is_end, DATA_UNSEEN, flags);
}

static bool uses_tail_of(Expr *expr, void *pointer)
{
    const Expr *object = expr->kind == EXPR_MEMBER && member_is_flexible(expr->member) ? expr->left : NULL;
    return object && object->kind == EXPR_UNARY && object->op == OP_DEREFERENCE &&
           expr_variable(object->left) == pointer;
}

static void require_flexible_member(const Describer *describer, Symbol *pointer, StmtList *before)
{
    const ComputeRegion *region = describer->region;
    const Type *record = pointer->type->base;
    if (record->kind != TYPE_STRUCT || !record->tag->members.count)
        return;
    const Member *last = list_last(record->tag->members);
    const Clause *clause = region_clause_for(region, pointer);
    if (member_is_flexible(last) && !(clause && clause->kind == CLAUSE_NO_CREATE) &&
        stmt_any_expr(describer->piece, uses_tail_of, pointer))
        list_add(before,
                 stmt_intrinsic_call(INTRINSIC_REQUIRE_MEMBER,
                                     EXPRS(expr_name(region->handle),
                                           expr_string(string_format(
                                               "%s->%s", name_for_runtime(region, pointer), last->name)),
                                           host_value(region, pointer), expr_int(last->offset))));
}

/* ---- The piece */

static bool may_compare_pointers(Expr *expr, void *context)
{
    (void)context;
    if (expr->kind == EXPR_CALL)
        return expr_callee(expr) && expr_callee(expr)->body;
    if (expr->kind != EXPR_BINARY || (expr->op != OP_SUBTRACT && !operator_is_comparison(expr->op)))
        return false;
    const Expr *right = expr->right;
    while (right->kind == EXPR_CAST && right->type->kind != TYPE_POINTER)
        right = right->left;
    return right->type->kind == TYPE_POINTER;
}

static void find_roots(Describer *describer, SymbolList variables)
{
    const ComputeRegion *region = describer->region;
    bool compares = stmt_any_expr(describer->piece, may_compare_pointers, NULL);
    list_each (variable, variables) {
        bool is_pointer = variable->type->kind == TYPE_POINTER;
        if ((!is_pointer && variable->type->kind != TYPE_ARRAY) || is_device_address(region, variable) ||
            !(compares || (is_pointer && !is_accounted_for(region, variable))))
            continue;
        Root *root = NEW(Root);
        *root = (Root){variable, pointer_use(describer->piece, expr_name(variable)), NULL};
        list_add(&describer->roots, root);
        list_each (operand, root->use.compared) {
            if (!map_get(&describer->sources, operand))
                map_put(&describer->sources, operand, NEW(SymbolList));
            list_add((SymbolList *)map_get(&describer->sources, operand), variable);
        }
    }
}

/* `*--p` goes back, which `*(p + --offset)` does not show. */
static void take_directions_from(const Describer *describer, Stmt *code)
{
    list_each (root, describer->roots) {
        PointerUse use = pointer_use(code, expr_name(root->variable));
        if (use.goes_back) {
            root->use.goes_back = true;
            root->use.goes_forward = use.goes_forward;
            root->use.turns = use.turns;
        }
    }
}

DevicePointers describe_pointers(ComputeRegion *region, Stmt *piece, Stmt *as_written, StmtList *before)
{
    DevicePointers result = {.region = region};
    Describer describer = {.result = &result, .region = region, .piece = piece};
    SymbolList variables = stmt_free_variables(piece);
    Effects effects = effects_of_stmt(piece);
    set_add_all(&describer.outer, variables);
    find_roots(&describer, variables);
    if (as_written)
        take_directions_from(&describer, as_written);
    choose_anchors(&describer, &effects);
    list_each (variable, variables)
        if (variable->type->kind == TYPE_POINTER && !is_device_address(region, variable))
            require_flexible_member(&describer, variable, before);
    set_add_all(&describer.changed, effects.written);
    set_add_all(&describer.changed, effects.escaping);
    list_each (root, describer.roots) {
        Symbol *variable = root->variable;
        bool is_only_tested = is_only_compared(&root->use) && !root->use.compared.count;
        if (variable->type->kind == TYPE_POINTER && !root->anchor && !is_only_tested &&
            !region_maps_pointer_itself(region, variable) && !is_accounted_for(region, variable))
            follow(&describer, root, set_has(describer.changed, variable), before);
    }
    for (int i = describer.roots.count - 1; i >= 0; i--) {
        const Root *root = describer.roots.items[i];
        if (root->variable->type->kind == TYPE_POINTER && !root->anchor &&
            !set_has(describer.changed, root->variable))
            compare_through_twins(&describer, root, before);
    }
    return result;
}
