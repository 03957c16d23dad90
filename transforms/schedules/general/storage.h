/* Which local variables are too large for a thread's stack. */
#ifndef GENERAL_STORAGE_H
#define GENERAL_STORAGE_H

#include "ast/tree.h"

enum { LARGEST_FRAME = 64 * 1024 }; /* past it, only small variables stay */

bool type_is_larger_than(const Type *type, int64_t bytes);

/* The length of an array type. An extent that is none of the parameters gives way to what it was set to. */
Expr *array_length(const Type *type, SymbolList parameters);

/* Too large for a thread's stack, whatever else is on it. */
bool variable_is_large(const Symbol *variable);
/* `frame_room` is what the declarations so far have left. */
bool is_large_declaration(Stmt *stmt, void *frame_room);

#define LARGE_STORAGE "it has a local array of large or unknown size"
bool stmt_declares_large_storage(Stmt *stmt);

#endif
