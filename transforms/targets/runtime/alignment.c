#include "transforms/targets/runtime/alignment.h"

#include "ast/edit/build.h"

enum { ALIGNMENT_OF_ALLOCATORS = 16 };

int variable_alignment(const Symbol *variable)
{
    int of_type = type_alignment(variable->type);
    return variable->alignment > of_type ? variable->alignment : of_type;
}

Expr *room_to_align(const Symbol *variable, Expr *bytes)
{
    int alignment = variable_alignment(variable);
    return alignment > ALIGNMENT_OF_ALLOCATORS ? expr_binary(OP_ADD, bytes, expr_int(alignment)) : bytes;
}

Expr *aligned_start(const Symbol *variable, Expr *memory)
{
    int alignment = variable_alignment(variable);
    if (alignment <= ALIGNMENT_OF_ALLOCATORS)
        return memory;
    Type *bits = type_basic(TYPE_UNSIGNED_LONG);
    Expr *beyond = expr_binary(OP_ADD, expr_cast(memory, bits), expr_int(alignment - 1));
    return expr_cast(expr_binary(OP_BIT_AND, beyond, expr_unary(OP_NEGATE, expr_integer(alignment, bits))),
                     memory->type);
}
