/* Which local variables are too large for a thread's stack. */
#ifndef GENERAL_STORAGE_H
#define GENERAL_STORAGE_H

#include "ast/tree.h"

enum { LARGEST_FRAME = 64 * 1024 }; /* past it, only small variables stay */

bool type_is_larger_than(const Type *type, int64_t bytes);

/* `frame_room` is what the declarations so far have left. */
bool is_large_declaration(Stmt *stmt, void *frame_room);

bool stmt_declares_large_storage(Stmt *stmt);

#endif
