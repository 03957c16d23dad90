#include "transforms/schedules/chain/stage/records.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/schedules/chain/stage/lifting.h"

enum { LARGEST_RECORD = 256 };

static bool has_only_numbers(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length > 0 && has_only_numbers(type->base);
    if (type->kind != TYPE_STRUCT)
        return type_is_integer(type) || type_is_floating(type);
    list_each (member, type->tag->members)
        if (member->is_bit_field || !member->name || type_is_const(member->type) ||
            !has_only_numbers(member->type))
            return false;
    return type_size(type) <= LARGEST_RECORD;
}

static bool is_record_in_memory(Expr *expr)
{
    expr = expr_unconverted(expr);
    return expr->type->kind == TYPE_STRUCT && (expr->kind == EXPR_MEMBER || expr_is_indirection(expr)) &&
           !lvalue_variable(expr) && has_only_numbers(expr->type) && expr_is_pure(expr);
}

static void copy_parts(const Expr *to, const Expr *from, StmtList *out)
{
    const Type *type = to->type;
    if (type->kind == TYPE_STRUCT) {
        list_each (member, type->tag->members)
            copy_parts(expr_member(expr_copy(to), member), expr_member(expr_copy(from), member), out);
    } else if (type->kind == TYPE_ARRAY) {
        for (int i = 0; i < type->length; i++)
            copy_parts(expr_index(expr_copy(to), expr_int(i)), expr_index(expr_copy(from), expr_int(i)), out);
    } else {
        list_add(out, stmt_expression(expr_assign(expr_copy(to), expr_copy(from))));
    }
}

/* ---- Reads: a copy of the struct is made before the statement. */

static bool lift_read(Expr **slot, void *before)
{
    Expr *expr = *slot;
    /* A part of a struct is no copy of it. */
    if (holds_operands_in_place(expr) || expr_modified(expr) || expr->kind == EXPR_MEMBER ||
        (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS))
        return false;
    if (!is_record_in_memory(expr))
        return true;
    Symbol *copy = symbol_variable("copy", type_unqualified(expr->type));
    list_add((StmtList *)before, stmt_define(copy, NULL));
    copy_parts(expr_name(copy), expr_unconverted(expr), before);
    *slot = expr_name(copy);
    return false;
}

static void rewrite(Stmt **slot, void *unused)
{
    (void)unused;
    Stmt *stmt = *slot;
    StmtList code = {0};
    Visitor lifter = {.expr = lift_read, .context = &code};
    Expr *assignment = stmt->kind == STMT_EXPRESSION && stmt->value->kind == EXPR_ASSIGN ? stmt->value : NULL;
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->initializer &&
        stmt->symbol->storage == STORAGE_AUTOMATIC)
        walk_initializer(stmt->symbol->initializer, &lifter);
    else if (assignment)
        walk_expr(&assignment->right, &lifter);

    if (assignment && is_record_in_memory(assignment->left)) {
        Symbol *value = symbol_variable("value", type_unqualified(assignment->left->type));
        list_add(&code, stmt_define(value, assignment->right));
        copy_parts(assignment->left, expr_name(value), &code);
    } else if (code.count) {
        list_add(&code, stmt);
    }
    if (code.count)
        *slot = assignment ? stmt_block(code) : stmt_sequence(code);
}

void copy_records_by_member(Stmt *code)
{
    rewrite_statements(code, rewrite, NULL);
}
