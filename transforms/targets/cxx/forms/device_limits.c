/* Refuses what nvcc would reject in device code, or would compile to something else. */
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

typedef struct {
    Map records; /* Tag -> what it lacks, or "" */
    const Symbol *reported_in;
    const char *reported;
} Check;

/* The name of a part of the type that the device lacks, or NULL. What it points to is no part of it. */
static const char *lacking_in(Lowering *lowering, const Type *type)
{
    Map *records = &((Check *)lowering->state)->records;
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_COMPLEX)
        return lacking_in(lowering, type->base);
    if (type->qualifiers & QUALIFIER_ATOMIC)
        return "an _Atomic object";
    if (!type_is_record(type))
        return type->kind == TYPE_LONG_DOUBLE ? "'long double'"
               : type->kind == TYPE_FLOAT128  ? "'_Float128'"
               : type->kind == TYPE_FLOAT16   ? "'_Float16'"
               : type->kind == TYPE_VECTOR    ? "a GNU vector type"
                                              : NULL;
    const char *lacking = map_get(records, type->tag);
    if (!lacking) {
        list_each (member, type->tag->members)
            if (!lacking && !(member->type->qualifiers & QUALIFIER_ATOMIC))
                lacking = lacking_in(lowering, member->type);
        /* The operators of a complex number take it to be aligned. */
        bool is_packed = type->tag->pack || has_attribute(type->tag->attributes, "packed");
        if (!lacking && is_packed && holds_complex(lowering, type))
            lacking = "a packed struct with a complex member";
        lacking = lacking ? lacking : "";
        map_put(records, type->tag, (void *)lacking);
    }
    return *lacking ? lacking : NULL;
}

static bool refuse(Lowering *lowering, const char *what)
{
    Check *check = lowering->state;
    if (!what || (check->reported == what && check->reported_in == lowering->function))
        return true;
    check->reported = what;
    check->reported_in = lowering->function;
    error_at(lowering->unit->diagnostics, lowering->location, "%s is not supported in device code", what);
    if (string_equal(what, "'long double'"))
        note_at(lowering->unit->diagnostics, lowering->location,
                "the GPU has no such type, and would lay it out differently; use 'double'");
    return false;
}

static bool refuse_type(Lowering *lowering, const Type *type)
{
    return refuse(lowering, lacking_in(lowering, type));
}

static bool check_expr(Expr **slot, void *context)
{
    Lowering *lowering = context;
    const Expr *expr = *slot;
    if (expr->location.file)
        lowering->location = expr->location;
    if (expr->kind == EXPR_LABEL_ADDRESS)
        return refuse(lowering, "the address of a label");
    if (expr->kind == EXPR_NAME && expr->symbol->storage == STORAGE_THREAD)
        return refuse(lowering, "a thread-local variable");
    bool steps = expr->op == OP_ADD || expr->op == OP_SUBTRACT || operator_is_step(expr->op);
    if (steps && expr->left->type->kind == TYPE_POINTER)
        return refuse_type(lowering, expr->left->type->base);
    return refuse_type(lowering, expr->type);
}

static bool check_stmt(Stmt **slot, void *context)
{
    Lowering *lowering = context;
    const Stmt *stmt = *slot;
    if (!lowering->on_device)
        return false;
    if (stmt->location.file)
        lowering->location = stmt->location;
    if (stmt->kind != STMT_DECLARATION)
        return true;
    if (type_has_variable_size(stmt->symbol->type))
        return refuse(lowering, "a variable-length array in this place");
    if (has_attribute(stmt->symbol->attributes, "cleanup"))
        return refuse(lowering, "the attribute 'cleanup'");
    return refuse_type(lowering, stmt->symbol->type);
}

void check_device_code(Lowering *lowering)
{
    Check check = {0};
    rewrite_unit(lowering, (Visitor){.stmt = check_stmt, .expr = check_expr}, &check);
}
