/* References in families, so that a large kernel's need not be compared pair by pair. */
#ifndef DEPENDENCE_FAMILIES_H
#define DEPENDENCE_FAMILIES_H

#include "transforms/analysis/trace/summary.h"

typedef struct {
    ReferenceList members; /* all alike in whether they write, are atomic or are reduced */
    /* In each iteration of the loop, it may touch whatever a member does. NULL if there is no such one. */
    Reference *widest;
} Family;
typedef LIST(Family *) FamilyList;

/* The references have one base, and lie in the loop. */
FamilyList reference_families(Summary *summary, const NestLoop *loop, ReferenceList references);

#endif
