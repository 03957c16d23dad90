/* Rewrites Mint as OpenACC constructs. Device data is found by host address, so swapping two pointers on the
 * host swaps the device's buffers too.
 *
 *     mint copy(u, toDevice, nx, ny)           data copyin(u[0:ny][0:nx])
 *     mint parallel                            {
 *     {                                            {
 *         mint for nest(2)                             parallel loop collapse(force:2) default(present)
 *     }                                            }
 *     mint copy(u, fromDevice, nx, ny)             update host(u[0:ny][0:nx])
 *                                              }
 */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/directives/openacc/normalise.h"
#include "transforms/directives/sections.h"
#include "transforms/passes.h"

typedef struct {
    Unit *unit;
    Stmt *body;
    Directive *data;
    SymbolList outer_variables, changed_variables; /* declared outside the region; assigned in it */
    SymbolList copied, warned;
    ExprList copied_arrays; /* those variables, or members of them */
    bool may_have_launched; /* at the statement that is being checked */
} MintRegion;

/* ---- copy */

static Clause *copy_clause(const Stmt *stmt, ClauseKind direction)
{
    return stmt_is_directive(stmt, DIRECTIVE_MINT_COPY) ? directive_clause(stmt->directive, direction) : NULL;
}

static ExprList copy_arguments(const Stmt *copy)
{
    return copy->directive->clauses.items[0]->arguments;
}

static Symbol *copied_variable(const Stmt *copy)
{
    return clause_variable_root(copy_arguments(copy).items[0]);
}

static bool is_indexed(const Type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
}

static Expr *extent_product(ExprList arguments, int from)
{
    Expr *product = expr_copy(arguments.items[from]);
    for (int i = from + 1; i < arguments.count; i++)
        product = expr_binary(OP_MULTIPLY, expr_cast(product, type_basic(TYPE_LONG)),
                              expr_copy(arguments.items[i]));
    return product;
}

/* Rows of a true array have the length of their type, whatever the extents say. */
static Expr *rows_covering(Expr *elements, Type *row)
{
    Expr *row_length = expr_folded(OP_DIVIDE, expr_sizeof(row), expr_sizeof(type_element(row)));
    Expr *rounded =
        expr_binary(OP_ADD, elements, expr_folded(OP_SUBTRACT, expr_copy(row_length), expr_int(1)));
    return expr_binary(OP_DIVIDE, rounded, row_length);
}

/* The extents run from the fastest dimension to the slowest, which takes the product of any surplus. */
static Expr *copied_section(Unit *unit, const Stmt *copy)
{
    ExprList arguments = copy_arguments(copy);
    Expr *section = expr_copy(arguments.items[0]);
    int rank = 0, extents = arguments.count - 1;
    for (const Type *type = section->type; is_indexed(type); type = type->base)
        rank++;
    if (extents == 0 && section->type->kind == TYPE_ARRAY)
        return section;
    if (extents > 0 && extents < rank && !is_indexed(type_element(section->type->base))) {
        Expr *rows = rows_covering(extent_product(arguments, 1), section->type->base);
        return expr_section(section, expr_int(0), rows);
    }
    if (extents < rank) {
        error_at(unit->diagnostics, copy->location,
                 "'%s' has %d dimensions, so 'copy' needs an extent for each", expr_spelling(section), rank);
        return section;
    }
    section = expr_section(section, expr_int(0), extent_product(arguments, rank));
    for (int level = rank - 1; level >= 1 && is_indexed(type_element(section->type)); level--)
        section = expr_section(section, expr_int(0), expr_copy(arguments.items[level]));
    return section;
}

static Stmt *copy_as_update(Unit *unit, const Stmt *copy)
{
    Directive *update = directive_derived(copy->directive, DIRECTIVE_UPDATE);
    directive_add_clause(update, copy_clause(copy, CLAUSE_TO_DEVICE) ? CLAUSE_DEVICE : CLAUSE_HOST,
                         EXPRS(copied_section(unit, copy)));
    Stmt *stmt = stmt_directive(update, NULL);
    stmt->comments = copy->comments;
    return stmt;
}

static bool has_buffer(const MintRegion *region, const Stmt *copy)
{
    list_each (array, region->copied_arrays)
        if (expr_equal(array, copy_arguments(copy).items[0]))
            return true;
    return false;
}

static Clause *add_buffer(MintRegion *region, Directive *data, const Stmt *copy)
{
    list_add_once(&region->copied, copied_variable(copy));
    list_add(&region->copied_arrays, copy_arguments(copy).items[0]);
    return directive_add_clause(data, CLAUSE_COPYIN, EXPRS(copied_section(region->unit, copy)));
}

/* Whether it has its value when the region starts, and not only from an assignment inside. */
static bool is_set_at_entry(const MintRegion *region, Symbol *variable)
{
    if (!stmt_mentions(region->body, variable))
        return true;
    return list_has(region->outer_variables, variable) &&
           (!list_has(region->changed_variables, variable) || !type_is_scalar(variable->type) ||
            scalar_is_read_first(region->body, variable));
}

/* An array whose first copy comes later is uploaded all the same, so that the elements which no loop writes
 * come back as the serial program leaves them. */
static void ensure_buffer(MintRegion *region, const Stmt *copy)
{
    if (has_buffer(region, copy))
        return;
    ExprList arguments = copy_arguments(copy);
    list_each (argument, arguments) {
        SymbolList variables = expr_free_variables(argument);
        list_each (variable, variables)
            if (!is_set_at_entry(region, variable))
                return;
    }
    add_buffer(region, region->data, copy);
}

static bool ensure_inner_buffer(Stmt **slot, void *region)
{
    if (stmt_is_directive(*slot, DIRECTIVE_MINT_COPY))
        ensure_buffer(region, *slot);
    return true;
}

/* ---- for */

static int nest_depth(const Stmt *stmt)
{
    const Clause *nest = directive_clause(stmt->directive, CLAUSE_NEST);
    int64_t depth = 0;
    if (!nest)
        return 1;
    if (nest->arguments.count)
        return constant_integer(nest->arguments.items[0], &depth) && depth > 0 && depth < 64 ? (int)depth : 1;
    for (Stmt *loop = associated_loop(stmt->body); loop; loop = associated_loop(loop->body))
        depth++;
    return depth ? (int)depth : 1;
}

/* A size for each parallel loop, with 0 for none. They are only hints, so a surplus does no harm. */
static void add_sizes(Unit *unit, const Directive *origin, ClauseKind kind, int depth, Directive *loop)
{
    const Clause *clause = directive_clause(origin, kind);
    if (!clause)
        return;
    ExprList sizes = {0};
    list_each (size, clause->arguments) {
        int64_t value = 0;
        if (!constant_integer(size, &value) || value <= 0)
            error_at(unit->diagnostics, clause->location, "'%s' takes positive constants", clause_name(kind));
        else if (size_index < depth)
            list_add(&sizes, size);
        else if (value != 1)
            warning_at(unit->diagnostics, clause->location,
                       "'%s' has more entries than there are parallel loops (%d); see 'nest'",
                       clause_name(kind), depth);
    }
    while (sizes.count < depth)
        list_add(&sizes, expr_int(0));
    directive_add_clause(loop, kind, sizes);
}

static bool may_change(Stmt *loop, Symbol *object)
{
    Effects effects = effects_of_stmt(loop);
    return !type_is_const(object->type) &&
           (list_has(effects.written, object) ||
            (list_has(effects.escaping, object) && stmt_may_write_through(loop, object)));
}

/* Structs and constant tables travel with each loop. Any other array needs a copy, or must be a pointer that
 * the region aims at one that has. */
static void check_arrays(const MintRegion *region, const Stmt *stmt, Directive *parallel)
{
    SymbolList variables = stmt_free_variables(stmt->body);
    list_each (variable, variables) {
        const Type *type = variable->type;
        if (list_has(region->copied, variable) || directive_names_variable(parallel, variable))
            continue;
        bool is_alias = type->kind == TYPE_POINTER && (!list_has(region->outer_variables, variable) ||
                                                       list_has(region->changed_variables, variable));
        if (type_is_record(type) || (type->kind == TYPE_ARRAY && type_is_const(type)))
            directive_add_clause(parallel, may_change(stmt->body, variable) ? CLAUSE_COPY : CLAUSE_COPYIN,
                                 EXPRS(expr_name(variable)));
        else if (is_indexed(type) && !is_alias)
            error_at(
                region->unit->diagnostics, stmt->location,
                "this loop uses '%s', which is not on the device; write '#pragma mint copy(%s, toDevice, "
                "...)' just before the region",
                variable->name, variable->name);
    }
}

static void rewrite_for(const MintRegion *region, Stmt *stmt)
{
    const Directive *origin = stmt->directive;
    Directive *parallel = directive_derived(origin, DIRECTIVE_PARALLEL_LOOP);
    int depth = nest_depth(stmt);
    directive_add_clause(parallel, CLAUSE_COLLAPSE, EXPRS(expr_int(depth)))->modifiers = MODIFIER_FORCE;
    add_sizes(region->unit, origin, CLAUSE_TILE, depth, parallel);
    add_sizes(region->unit, origin, CLAUSE_CHUNKSIZE, depth, parallel);
    list_each (clause, origin->clauses)
        if (clause->kind == CLAUSE_REDUCTION || clause->kind == CLAUSE_PRIVATE ||
            clause->kind == CLAUSE_FIRSTPRIVATE)
            list_add(&parallel->clauses, clause);
    Clause *attribute = directive_add_clause(parallel, CLAUSE_DEFAULT, NO_EXPRS);
    list_add(&attribute->words, "present");
    check_arrays(region, stmt, parallel);
    stmt->directive = parallel;
}

/* ---- parallel */

/* What is left of a directive that has no effect of its own. */
static Stmt *without_directive(const Stmt *stmt)
{
    Stmt *rest = stmt->body ? stmt->body : stmt_new(STMT_EMPTY, stmt->location);
    list_each (comment, stmt->comments)
        list_insert(&rest->comments, comment_index, comment);
    return rest;
}

/* An array that exists only inside the region stays on the device from its upload to the end of its block. */
static void enclose_late_uploads(MintRegion *region, StmtList *statements)
{
    list_each (stmt, *statements) {
        if (!copy_clause(stmt, CLAUSE_TO_DEVICE) || has_buffer(region, stmt))
            continue;
        Directive *data = directive_derived(stmt->directive, DIRECTIVE_DATA);
        add_buffer(region, data, stmt)->modifiers = MODIFIER_ALWAYS_IN;
        int next = stmt_index + 1;
        statements->items[stmt_index] =
            stmt_directive(data, stmt_block(stmt_list(statements->items + next, statements->count - next)));
        statements->count = next;
    }
}

static bool rewrite_inside(Stmt **slot, void *context)
{
    MintRegion *region = context;
    if (stmt_is_directive(*slot, DIRECTIVE_MINT_SINGLE) || stmt_is_directive(*slot, DIRECTIVE_MINT_BARRIER)) {
        *slot = without_directive(*slot);
        return rewrite_inside(slot, context);
    }
    if (stmt_is_directive(*slot, DIRECTIVE_MINT_COPY))
        *slot = copy_as_update(region->unit, *slot);
    else if (stmt_is_directive(*slot, DIRECTIVE_MINT_FOR))
        rewrite_for(region, *slot);
    else if ((*slot)->kind == STMT_BLOCK)
        enclose_late_uploads(region, &(*slot)->statements);
    return true;
}

static bool is_copy(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt_is_directive(stmt, DIRECTIVE_MINT_COPY);
}

static bool kernel_writes(Stmt *stmt, void *array)
{
    return stmt_is_directive(stmt, DIRECTIVE_MINT_FOR) && stmt_mentions(stmt->body, array) &&
           stmt_may_write_through(stmt->body, array);
}

static bool kernel_uses(Stmt *stmt, void *array)
{
    return stmt_is_directive(stmt, DIRECTIVE_MINT_FOR) && stmt_mentions(stmt->body, array);
}

static bool is_on_host(Stmt **slot, void *context)
{
    MintRegion *region = context;
    region->may_have_launched |=
        stmt_is_loop(*slot) || (*slot)->kind == STMT_LABEL || stmt_is_directive(*slot, DIRECTIVE_MINT_FOR);
    return !stmt_is_directive(*slot, DIRECTIVE_MINT_FOR);
}

/* In a region with no copy inside, the host and the kernels never see each other's writes. */
static bool check_host_access(Expr **slot, void *context)
{
    MintRegion *region = context;
    const Expr *written = expr_modified(*slot);
    const Expr *element = written ? written : *slot;
    if (element->kind != EXPR_INDEX || !type_is_arithmetic(element->type))
        return (*slot)->kind != EXPR_SIZEOF && !((*slot)->kind == EXPR_UNARY && (*slot)->op == OP_ADDRESS);
    const Expr *whole = element;
    while (whole->kind == EXPR_INDEX)
        whole = expr_unconverted(whole->left);
    Symbol *array = expr_variable(whole);
    if (array && list_has(region->copied, array) && !list_has(region->warned, array) &&
        (written || region->may_have_launched) &&
        stmt_any(region->body, written ? kernel_uses : kernel_writes, array)) {
        list_add(&region->warned, array);
        warning_at(region->unit->diagnostics, element->location,
                   "this uses the host's '%s', and the region's loops use the device's; put a '#pragma mint "
                   "copy' between them",
                   array->name);
    }
    return true;
}

/* Returns the arrays whose new values end with the region. */
static SymbolList check_lost_values(MintRegion *region, StmtList uploads, StmtList downloads,
                                    SymbolList lost_before)
{
    SymbolList lost = {0};
    if (stmt_any(region->body, is_copy, NULL))
        return lost;
    walk_stmt(&region->body, &(Visitor){.stmt = is_on_host, .expr = check_host_access, .context = region});
    SymbolList uploaded = {0};
    SymbolList downloaded = {0};
    list_each (copy, uploads)
        list_add(&uploaded, copied_variable(copy));
    list_each (copy, downloads)
        list_add(&downloaded, copied_variable(copy));
    list_each (array, region->copied) {
        if (list_has(lost_before, array) && !list_has(uploaded, array))
            warning_at(
                region->unit->diagnostics, region->data->location,
                "what the region before wrote to '%s' is lost; copy it from the device after that region",
                array->name);
        if (!list_has(downloaded, array) && stmt_any(region->body, kernel_writes, array))
            list_add(&lost, array);
    }
    return lost;
}

static void rewrite_region(Unit *unit, Stmt *stmt, StmtList uploads, StmtList downloads, SymbolList *lost)
{
    MintRegion region = {.unit = unit,
                         .body = stmt->body,
                         .data = directive_derived(stmt->directive, DIRECTIVE_DATA),
                         .outer_variables = stmt_free_variables(stmt->body),
                         .changed_variables = effects_of_stmt(stmt->body).written};
    StringList comments = {0};
    list_each (copy, uploads) {
        /* A caller's region may have it on the device already. */
        add_buffer(&region, region.data, copy)->modifiers = MODIFIER_ALWAYS_IN;
        list_each (comment, copy->comments)
            list_add(&comments, comment);
    }
    list_each (comment, comments)
        list_insert(&stmt->comments, comment_index, comment);
    walk_stmt(&stmt->body, &(Visitor){.stmt = ensure_inner_buffer, .context = &region});
    list_each (copy, downloads)
        ensure_buffer(&region, copy);
    *lost = check_lost_values(&region, uploads, downloads, *lost);
    walk_stmt(&stmt->body, &(Visitor){.stmt = rewrite_inside, .context = &region});

    StmtList statements = STMTS(stmt->body);
    list_each (copy, downloads)
        list_add(&statements, copy_as_update(unit, copy));
    stmt->body = stmt_sequence(statements);
    stmt->directive = region.data;
}

/* Takes the copies in that direction out of the unbroken run of copies on one side of a statement. */
static StmtList take_copies(StmtList statements, int index, int step, ClauseKind direction)
{
    StmtList copies = {0};
    for (int i = index + step; i >= 0 && i < statements.count; i += step) {
        Stmt *stmt = statements.items[i];
        if (stmt && !stmt_is_directive(stmt, DIRECTIVE_MINT_COPY))
            break;
        if (stmt && copy_clause(stmt, direction)) {
            list_insert(&copies, step < 0 ? 0 : copies.count, stmt);
            statements.items[i] = NULL;
        }
    }
    return copies;
}

static void rewrite_regions_of_block(Unit *unit, Stmt *block)
{
    bool has_region = false;
    SymbolList lost = {0};
    list_each (stmt, block->statements) {
        if (!stmt || !stmt_is_directive(stmt, DIRECTIVE_MINT_PARALLEL))
            continue;
        StmtList uploads = take_copies(block->statements, stmt_index, -1, CLAUSE_TO_DEVICE);
        rewrite_region(unit, stmt, uploads, take_copies(block->statements, stmt_index, 1, CLAUSE_FROM_DEVICE),
                       &lost);
        has_region = true;
    }
    if (has_region)
        block->statements = stmt_list(block->statements.items, block->statements.count);
}

static bool rewrite_outside(Stmt **slot, void *context)
{
    Unit *unit = context;
    Stmt *stmt = *slot;
    rewrite_regions_of_block(unit, stmt);
    if (stmt_is_directive(stmt, DIRECTIVE_MINT_PARALLEL))
        rewrite_region(unit, stmt, NO_STMTS, NO_STMTS, &(SymbolList){0});
    if (stmt->kind != STMT_DIRECTIVE || stmt->directive->kind < DIRECTIVE_MINT_PARALLEL)
        return true;
    if (stmt_is_directive(stmt, DIRECTIVE_MINT_FOR))
        warning_at(unit->diagnostics, stmt->location,
                   "this loop runs on the host, since it is not inside '#pragma mint parallel'");
    else if (stmt_is_directive(stmt, DIRECTIVE_MINT_COPY))
        warning_at(unit->diagnostics, stmt->location,
                   "this copy has no effect; it belongs just %s a region or inside one",
                   copy_clause(stmt, CLAUSE_TO_DEVICE) ? "before" : "after");
    *slot = without_directive(stmt);
    return rewrite_outside(slot, context);
}

void rewrite_mint(Unit *unit)
{
    walk_stmt(&unit->root, &(Visitor){.stmt = rewrite_outside, .context = unit});
}
