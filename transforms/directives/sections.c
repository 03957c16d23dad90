/* The variables and sections that clauses name (OpenACC 2.7.1), and constructors for derived directives. */
#include "transforms/directives/sections.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/types.h"

Expr *section_array(Expr *variable)
{
    while (variable->kind == EXPR_SECTION)
        variable = variable->left;
    return variable;
}

ExprList section_ranges(Expr *variable)
{
    ExprList ranges = {0};
    for (; variable->kind == EXPR_SECTION; variable = variable->left)
        list_insert(&ranges, 0, variable);
    return ranges;
}

Expr *declared_length(const Expr *array)
{
    const Type *type = array->type;
    if (array->kind == EXPR_NAME && array->symbol->declared_array)
        type = array->symbol->declared_array;
    if (type->kind != TYPE_ARRAY)
        return NULL;
    if (type->extent)
        return expr_as_long(expr_name(type->extent));
    return type->length == LENGTH_UNKNOWN ? NULL : expr_as_long(expr_int(type->length));
}

bool is_declared_with_one_element(const Symbol *parameter)
{
    const Type *array = parameter ? parameter->declared_array : NULL;
    return array && !array->extent && array->length == 1;
}

bool member_is_flexible(const Member *member)
{
    const Type *type = member->type;
    return type->kind == TYPE_ARRAY && !type->extent && (type->length == LENGTH_UNKNOWN || type->length == 0);
}

Expr *range_first(const Expr *range)
{
    return expr_as_long(range->right ? expr_copy(range->right) : expr_int(0));
}

Expr *range_count(const Expr *range)
{
    if (range->length)
        return expr_as_long(expr_copy(range->length));
    Expr *length = declared_length(range->left);
    return length ? expr_folded(OP_SUBTRACT, length, range_first(range)) : NULL;
}

bool clause_is_data(ClauseKind kind)
{
    return kind >= CLAUSE_COPY && kind <= CLAUSE_DEVICE;
}

bool directive_names_variable(const Directive *directive, const Symbol *variable)
{
    list_each (clause, directive->clauses) {
        if (!clause_is_data(clause->kind) && clause->kind != CLAUSE_PRIVATE &&
            clause->kind != CLAUSE_FIRSTPRIVATE && clause->kind != CLAUSE_REDUCTION)
            continue;
        list_each (argument, clause->arguments)
            if (clause_variable_root(argument) == variable)
                return true;
    }
    return false;
}

Clause *directive_add_clause(Directive *directive, ClauseKind kind, ExprList arguments)
{
    Clause *clause = NEW(Clause);
    *clause = (Clause){.kind = kind, .location = directive->location, .arguments = arguments};
    list_add(&directive->clauses, clause);
    return clause;
}

Directive *directive_derived(const Directive *origin, DirectiveKind kind)
{
    Directive *directive = NEW(Directive);
    directive->kind = kind;
    directive->location = origin->location;
    directive->name = origin->name;
    directive->text = origin->text;
    directive->routine = origin->routine;
    return directive;
}

Stmt *stmt_directive(Directive *directive, Stmt *body)
{
    Stmt *stmt = stmt_new(STMT_DIRECTIVE, directive->location);
    stmt->directive = directive;
    stmt->body = body;
    if (body)
        stmt->end = body->end;
    return stmt;
}

/* ---- Bounds from values that kernels may have changed */

typedef struct {
    Symbol *region, *pointer;
    bool (*may_be_present)(Expr *, void *);
    void *context;
} Reader;

static bool is_evaluated(Expr **slot, void *unused)
{
    (void)unused;
    return (*slot)->kind != EXPR_SIZEOF && !((*slot)->kind == EXPR_UNARY && (*slot)->op == OP_ADDRESS);
}

static void read_current(Expr **slot, void *context)
{
    const Reader *reader = context;
    Expr *expr = *slot;
    bool is_value = expr->kind == EXPR_INDEX || (expr->kind == EXPR_MEMBER && !expr->member->is_bit_field) ||
                    (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE) ||
                    (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE);
    if (is_value && lvalue_is_aligned(expr) &&
        (type_is_integer(expr->type) || type_is_floating(expr->type)) &&
        reader->may_be_present(expr, reader->context))
        *slot = expr_intrinsic_call(INTRINSIC_CURRENT_BOUND, type_unqualified(expr->type),
                                    EXPRS(expr_name(reader->region), expr_name(reader->pointer), expr));
}

void read_current_bounds(Expr **bounds, Symbol *region, Symbol *pointer,
                         bool (*may_be_present)(Expr *, void *), void *context)
{
    Reader reader = {region, pointer, may_be_present, context};
    walk_expr(bounds, &(Visitor){.expr = is_evaluated, .after_expr = read_current, .context = &reader});
}

static bool is_current_bound(Expr *expr, void *unused)
{
    (void)unused;
    return expr_called_intrinsic(expr) == INTRINSIC_CURRENT_BOUND;
}

static void unwrap_bound(Expr **slot, void *unused)
{
    if (is_current_bound(*slot, unused))
        *slot = list_last((*slot)->arguments);
}

Expr *section_as_written(const Expr *variable)
{
    Expr *copy = expr_copy(variable);
    walk_expr(&copy, &(Visitor){.after_expr = unwrap_bound});
    return copy;
}

bool section_has_current_bounds(Expr *section)
{
    return expr_any(section, is_current_bound, NULL);
}

bool clause_allocates(const Directive *directive, ClauseKind kind)
{
    return kind == CLAUSE_COPY || kind == CLAUSE_COPYIN || kind == CLAUSE_CREATE ||
           kind == CLAUSE_DEVICE_RESIDENT ||
           (kind == CLAUSE_COPYOUT && directive->kind != DIRECTIVE_EXIT_DATA);
}

Expr *element_as_section(Expr *variable)
{
    bool is_indexed = variable->kind == EXPR_INDEX;
    if (!is_indexed && !(variable->kind == EXPR_UNARY && variable->op == OP_DEREFERENCE))
        return variable;
    return expr_section(expr_unconverted(variable->left), is_indexed ? variable->right : NULL, expr_int(1));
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
        section = expr_section(section, NULL, NULL);
    for (; section->left->kind == EXPR_SECTION; section = section->left)
        if (section->left->type->kind != TYPE_ARRAY)
            return "its rows are reached through pointers";
    *base = expr_decayed(section->left);
    *first = range_first(section);
    *count = range_count(section);
    return *count ? NULL : "its length is not known";
}
