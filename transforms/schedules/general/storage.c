#include "transforms/schedules/general/storage.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"

enum {
    LARGEST_ON_STACK = 16 * 1024, /* reserved for every thread that the device can hold */
    LARGEST_SMALL = 256,
};

bool type_is_larger_than(const Type *type, int64_t bytes)
{
    return type_has_variable_size(type) || type_size(type) > bytes;
}

Expr *array_length(const Type *type, SymbolList parameters)
{
    if (type->extent && type->extent->initializer && !list_has(parameters, type->extent))
        return expr_copy(type->extent->initializer->value);
    return type->extent ? expr_name(type->extent) : expr_int(type->length);
}

bool variable_is_large(const Symbol *variable)
{
    return variable->type->kind != TYPE_FOREIGN && type_is_larger_than(variable->type, LARGEST_ON_STACK);
}

bool is_large_declaration(Stmt *stmt, void *frame_room)
{
    int64_t *room = frame_room;
    const Symbol *variable = stmt->kind == STMT_DECLARATION ? stmt->symbol : NULL;
    if (!variable || variable->kind != SYMBOL_VARIABLE || variable->storage != STORAGE_AUTOMATIC ||
        variable->type->kind == TYPE_FOREIGN || !type_is_larger_than(variable->type, LARGEST_SMALL))
        return false;
    if (type_is_larger_than(variable->type, *room < LARGEST_ON_STACK ? *room : LARGEST_ON_STACK))
        return true;
    *room -= type_size(variable->type);
    return false;
}

bool stmt_declares_large_storage(Stmt *stmt)
{
    return stmt_any(stmt, is_large_declaration, &(int64_t){LARGEST_FRAME});
}
