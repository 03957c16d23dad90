/* A text that is the same for two pieces of code only if they differ in nothing but their variables' names.
 */
#ifndef TARGETS_STENCIL_FINGERPRINT_H
#define TARGETS_STENCIL_FINGERPRINT_H

#include "ast/tree.h"

const char *fingerprint(SymbolList parameters, Stmt *body);

#endif
