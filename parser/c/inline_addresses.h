/* The address of a function that a file defines only inline is that of its external definition (C17 6.7.4).
 */
#ifndef PARSER_C_INLINE_ADDRESSES_H
#define PARSER_C_INLINE_ADDRESSES_H

#include "ast/tree.h"

/* Leaves the inline definition to the calls, and gives every other use a declaration of the external one. */
void point_to_external_definitions(Stmt *root);

#endif
