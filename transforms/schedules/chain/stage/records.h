/* Copies of whole structs from and to memory, as copies of their numbers:
 *
 *     Cell c = cells[i];    ->    Cell c; c.h = cells[i].h; c.u = cells[i].u;
 */
#ifndef STAGE_RECORDS_H
#define STAGE_RECORDS_H

#include "ast/tree.h"

/* It leaves alone what it cannot take apart. */
void copy_records_by_member(Stmt *code);

#endif
