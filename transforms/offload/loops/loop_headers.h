/* Loops whose headers step more than their index. */
#ifndef LOOPS_LOOP_HEADERS_H
#define LOOPS_LOOP_HEADERS_H

#include "ast/tree.h"

/* for (i = 0, k = 0; i < n; i++, k += 2) f(k);  ->  { k = 0; for (i = 0; i < n; i++) { f(k); k += 2; } } */
void move_counters_out_of_headers(Stmt *code);

#endif
