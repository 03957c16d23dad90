/* A text that is the same for two pieces of code only if they differ in nothing but their variables' names.
 */
#ifndef STENCIL_FINGERPRINT_H
#define STENCIL_FINGERPRINT_H

#include "ast/tree.h"

const char *fingerprint(SymbolList parameters, Stmt *body);

#endif
