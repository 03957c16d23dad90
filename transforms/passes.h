/* The passes between the parser and the printer, in their order. Each works on the whole unit. */
#ifndef TRANSFORMS_PASSES_H
#define TRANSFORMS_PASSES_H

#include "ast/unit.h"

/* Refuses directives that are misplaced, badly nested or at odds with the code under them. */
void check_directives(Unit *unit);
/* Rewrites Mint as OpenACC constructs. */
void rewrite_mint(Unit *unit);
/* Brings directives to the one form that later passes know; see transforms/directives/normalise.c. */
void normalise_directives(Unit *unit);
/* Brackets the host loops in which nothing can tell that a region has not finished. */
void defer_waits(Unit *unit);
/* Gives routines and `declare` data their device twins. */
void make_device_twins(Unit *unit);
/* Turns each compute region into kernels, launchers and a host version, and maps the loops of routines. */
void plan_regions(Unit *unit);
/* Turns the directives that remain into calls of the runtime. */
void lower_directives(Unit *unit);
/* Keeps the host's very large local arrays off its stack. */
void move_large_locals(Unit *unit);
/* Points device code at the device twins, and refuses what the device cannot do. */
void bind_device_code(Unit *unit);
/* Gives recursive routines a deep stack, and checks it. */
void guard_recursion(Unit *unit);
/* Rewrites the tree so that it means as C++ what it meant as C. */
void lower_to_cxx(Unit *unit);

#endif
