/* Matrix products, on register tiles. The parameters of SCHEDULE_CONTRACTION are its Contraction, and its
 * parts are the work that its outer loops do before the product, and after. */
#ifndef CONTRACTION_CONTRACTION_H
#define CONTRACTION_CONTRACTION_H

#include "transforms/schedules/contraction/product.h"

/* Matches a product over a box or a triangle, in a copy of the kernel. Returns NULL, or why it is none. */
const char *contraction_find(Kernel *kernel, Contraction *found);

/* Whether the body of the loop at that depth is one element's work, around the term's loop. */
bool contraction_holds_element(const Contraction *found, int depth);

/* Drops the temporaries that only the terms used. */
StmtList without_unused_temporaries(StmtList statements);

#endif
