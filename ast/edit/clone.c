#include "ast/edit/clone.h"

#include "ast/walk.h"

#define DUPLICATE(node) ((__typeof__(((void)0, *(node))) *)arena_copy((node), sizeof *(node)))
/* Gives a list items of its own. */
#define UNSHARE(list)                                                                                        \
    ((list).capacity = (list).count,                                                                         \
     (list).items = (list).count                                                                             \
                        ? arena_copy((list).items, (size_t)(list).count * sizeof(__typeof__(*(list).items))) \
                        : NULL)

static Stmt *copy_stmt(const Stmt *stmt, Substitution *substitution);
static Expr *copy_expr(const Expr *expr, Substitution *substitution);

static Symbol *counterpart(Symbol *symbol, const Substitution *substitution)
{
    Symbol *replacement = symbol ? map_get(&substitution->symbols, symbol) : NULL;
    return replacement ? replacement : symbol;
}

static ExprList copy_exprs(ExprList list, Substitution *substitution)
{
    ExprList copy = {0};
    list_each (expr, list)
        list_add(&copy, copy_expr(expr, substitution));
    return copy;
}

Type *clone_type(Type *type, Substitution *substitution)
{
    if (!type || !substitution)
        return type;
    Type *base = clone_type(type->base, substitution);
    Symbol *extent = counterpart(type->extent, substitution);
    /* A generated type that has a name stands at file scope, so its arguments are constants. */
    if (base == type->base && extent == type->extent &&
        (!type->template_arguments.count || type->typedef_name))
        return type;
    Type *copy = DUPLICATE(type);
    copy->base = base;
    copy->extent = extent;
    copy->typedef_name = NULL;
    copy->template_arguments = copy_exprs(type->template_arguments, substitution);
    return copy;
}

static Initializer *copy_initializer(const Initializer *initializer, Substitution *substitution)
{
    if (!initializer)
        return NULL;
    Initializer *copy = DUPLICATE(initializer);
    copy->type = clone_type(initializer->type, substitution);
    copy->value = copy_expr(initializer->value, substitution);
    UNSHARE(copy->entries);
    list_each (entry, initializer->entries)
        copy->entries.items[entry_index].value = copy_initializer(entry.value, substitution);
    return copy;
}

Symbol *clone_variable(const Symbol *variable, Substitution *substitution)
{
    Symbol *copy = DUPLICATE(variable);
    copy->type = clone_type(variable->type, substitution);
    copy->declared_array = clone_type(variable->declared_array, substitution);
    copy->initializer = NULL;
    if (substitution)
        map_put(&substitution->symbols, variable, copy);
    return copy;
}

/* A label can be used before it stands, so labels are cloned first. */
static bool clone_label(Stmt **slot, void *substitution)
{
    if ((*slot)->kind == STMT_LABEL)
        clone_variable((*slot)->symbol, substitution);
    return true;
}

static Symbol *copy_function(const Symbol *function, Substitution *substitution)
{
    Symbol *copy = DUPLICATE(function);
    copy->parameters = (SymbolList){0};
    list_each (parameter, function->parameters)
        list_add(&copy->parameters, clone_variable(parameter, substitution));
    copy->launch_bounds = copy_exprs(function->launch_bounds, substitution);
    copy->body = copy_stmt(function->body, substitution);
    /* The extents in the parameters' types are declared by the body. */
    list_each (parameter, function->parameters) {
        Symbol *cloned = copy->parameters.items[parameter_index];
        cloned->type = clone_type(parameter->type, substitution);
        cloned->declared_array = clone_type(parameter->declared_array, substitution);
    }
    return copy;
}

static Expr *copy_expr(const Expr *expr, Substitution *substitution)
{
    if (!expr)
        return NULL;
    arena_read_ahead(expr);
    const Expr *value = expr->kind == EXPR_NAME ? map_get(&substitution->values, expr->symbol) : NULL;
    if (value) {
        Expr *replacement = expr_copy(value);
        replacement->location = expr->location;
        return replacement;
    }
    Expr *copy = DUPLICATE(expr);
    copy->condition = copy_expr(expr->condition, substitution);
    copy->left = copy_expr(expr->left, substitution);
    copy->right = copy_expr(expr->right, substitution);
    copy->length = copy_expr(expr->length, substitution);
    copy->arguments = copy_exprs(expr->arguments, substitution);
    copy->template_arguments = copy_exprs(expr->template_arguments, substitution);
    copy->initializer = copy_initializer(expr->initializer, substitution);
    copy->body = copy_stmt(expr->body, substitution);
    copy->symbol = expr->kind == EXPR_LAMBDA ? copy_function(expr->symbol, substitution)
                                             : counterpart(expr->symbol, substitution);
    bool is_renamed = expr->kind == EXPR_NAME && copy->symbol != expr->symbol;
    copy->type = is_renamed ? copy->symbol->type : clone_type(expr->type, substitution);
    copy->operand_type = clone_type(expr->operand_type, substitution);
    return copy;
}

static Directive *copy_directive(const Directive *directive, Substitution *substitution)
{
    Directive *copy = DUPLICATE(directive);
    UNSHARE(copy->clauses);
    list_each (clause, directive->clauses) {
        Clause *cloned = copy->clauses.items[clause_index] = DUPLICATE(clause);
        cloned->arguments = copy_exprs(clause->arguments, substitution);
        cloned->device_number = copy_expr(clause->device_number, substitution);
        cloned->chunk = copy_expr(clause->chunk, substitution);
    }
    return copy;
}

static LoopPlan *copy_plan(const LoopPlan *plan, Substitution *substitution)
{
    LoopPlan *copy = DUPLICATE(plan);
    copy->gang_chunk = copy_expr(plan->gang_chunk, substitution);
    copy->privates = copy_exprs(plan->privates, substitution);
    UNSHARE(copy->reductions);
    list_each (reduction, plan->reductions)
        copy->reductions.items[reduction_index].variable = copy_expr(reduction.variable, substitution);
    return copy;
}

static Assembly *copy_assembly(const Assembly *assembly, Substitution *substitution)
{
    Assembly *copy = DUPLICATE(assembly);
    UNSHARE(copy->outputs);
    UNSHARE(copy->inputs);
    UNSHARE(copy->labels);
    list_each (operand, assembly->outputs)
        copy->outputs.items[operand_index].value = copy_expr(operand.value, substitution);
    list_each (operand, assembly->inputs)
        copy->inputs.items[operand_index].value = copy_expr(operand.value, substitution);
    list_each (label, assembly->labels)
        copy->labels.items[label_index] = counterpart(label, substitution);
    return copy;
}

/* A static variable that can change must stay one object. */
static bool is_copied_with_its_declaration(const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_TYPEDEF)
        return type_is_variably_modified(symbol->type);
    return symbol->kind == SYMBOL_VARIABLE && symbol->linkage == LINKAGE_NONE &&
           (symbol->storage == STORAGE_AUTOMATIC || symbol->storage == STORAGE_SHARED ||
            type_is_const(symbol->type));
}

static Stmt *copy_stmt(const Stmt *stmt, Substitution *substitution)
{
    if (!stmt)
        return NULL;
    Stmt *copy = DUPLICATE(stmt);
    if (stmt->kind == STMT_DECLARATION && is_copied_with_its_declaration(stmt->symbol)) {
        copy->symbol = clone_variable(stmt->symbol, substitution);
        copy->symbol->initializer = copy_initializer(stmt->symbol->initializer, substitution);
    } else if (stmt->kind != STMT_DECLARATION) {
        copy->symbol = counterpart(stmt->symbol, substitution);
    }
    copy->init = copy_stmt(stmt->init, substitution);
    copy->directive = stmt->directive ? copy_directive(stmt->directive, substitution) : NULL;
    copy->plan = stmt->plan ? copy_plan(stmt->plan, substitution) : NULL;
    copy->assembly = stmt->assembly ? copy_assembly(stmt->assembly, substitution) : NULL;
    copy->mentions = copy_exprs(stmt->mentions, substitution);
    copy->value = copy_expr(stmt->value, substitution);
    copy->last = copy_expr(stmt->last, substitution);
    copy->step = copy_expr(stmt->step, substitution);
    copy->body = copy_stmt(stmt->body, substitution);
    copy->otherwise = copy_stmt(stmt->otherwise, substitution);
    UNSHARE(copy->comments);
    copy->statements = (StmtList){0};
    list_each (inner, stmt->statements)
        list_add(&copy->statements, copy_stmt(inner, substitution));
    return copy;
}

static Substitution *with_new_labels(const Stmt *stmt, const Expr *expr, Substitution *substitution)
{
    Visitor visitor = {.stmt = clone_label, .context = substitution};
    walk_stmt(&(Stmt *){(Stmt *)stmt}, &visitor);
    walk_expr(&(Expr *){(Expr *)expr}, &visitor);
    return substitution;
}

Stmt *clone_stmt(const Stmt *stmt, Substitution *substitution)
{
    Substitution none = {0};
    return copy_stmt(stmt, with_new_labels(stmt, NULL, substitution ? substitution : &none));
}

Expr *clone_expr(const Expr *expr, Substitution *substitution)
{
    Substitution none = {0};
    return copy_expr(expr, with_new_labels(NULL, expr, substitution ? substitution : &none));
}

Symbol *clone_function(const Symbol *function, Substitution *substitution)
{
    Substitution none = {0};
    return copy_function(function,
                         with_new_labels(function->body, NULL, substitution ? substitution : &none));
}

Expr *expr_copy(const Expr *expr)
{
    return clone_expr(expr, NULL);
}
