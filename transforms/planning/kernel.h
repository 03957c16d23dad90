/* A piece of a region, cut loose from the function around it, and the schedules that turn it into CUDA.
 *
 *     static __global__ void f_12(int n, float *y) { ... }                      one or more variants
 *     static void launch_f_12(acc2cuda_region *region, int n, float *y) { ... } the launcher, on the host
 *
 * A schedule defines the variants and returns the launcher's body. The launcher has the kernel's parameters,
 * so any expression in them that follows no pointer means the same on both sides. */
#ifndef PLANNING_KERNEL_H
#define PLANNING_KERNEL_H

#include "transforms/analysis/trace/nest.h"
#include "transforms/planning/shares.h"

/* A scalar that the whole kernel reduces. */
typedef struct {
    Combiner op;
    Symbol *variable; /* updated by the body; a schedule declares it, starting from the identity */
    /* A parameter of the launcher alone: the host address of the variable that the total is combined with.
     * acc2cuda_result and acc2cuda_scalar turn it into one that a kernel can use. */
    Symbol *address;
} KernelResult;

typedef struct {
    Symbol *one, *other;
} VariablePair;
typedef LIST(VariablePair) VariablePairList;

/* The gangs of a region that is one kernel, since they have state of their own or can be counted. */
typedef struct {
    ExprList extents;       /* how many there are in each dimension; none when the mapping may choose */
    bool are_counted;       /* the result depends on how many there are */
    VariablePairList apart; /* pointers and arrays; if a pair overlaps at launch, there must be one gang */
} KernelGangs;

/* The body mentions nothing but the parameters, the results and what it declares: every private variable
 * and loop index is declared where it is private. Every `for` has a plan, parallel or serial, with no
 * privates left, and each parallel one is counted and lists what it reduces. Atomics are still directives. */
typedef struct Kernel {
    Unit *unit;
    const char *name;
    Location location;
    Stmt *body;
    Nest *nest; /* of the body */
    /* For nest_analyse_assuming: the launcher tests them before any schedule's code. NULL in a fallback. */
    struct Assumptions *assumptions;
    SymbolList parameters; /* values and device pointers; the body assigns none of them */
    LIST(KernelResult) results;
    Symbol *region; /* the launcher's acc2cuda_region * */
    /* The kernel lies in a host loop in which nothing can tell whether its kernels have run. */
    const char *not_deferred; /* why not; else NULL */

    const Directive *directive; /* of the region */

    /* For the planner and the general mapping. */
    KernelGangs *gangs;    /* NULL for a piece of a split region */
    StmtList *definitions; /* where the variants go */
    int next_schedule;
    struct Band *band; /* left by a schedule that declined, for the next */
} Kernel;

/* Returns the launcher's body, or NULL to decline. It leaves `kernel` as it was (so it clones what it
 * rewrites) and reports what it did. It is only offered a body that is a parallel loop and that calls no
 * gang, worker or vector routine, and whose local arrays are small and of constant size. */
typedef Stmt *Schedule(Kernel *kernel);

/* The launcher's body by the schedules after the current one: for when a check at launch fails. */
Stmt *kernel_fallback(Kernel *kernel);
/* The launcher's body by any schedule, for a kernel that a schedule has made out of a part of its own. */
Stmt *kernel_schedule_part(const Kernel *part);

/* Defines a __global__ function named after the kernel and `suffix` (which may be NULL). It gets copies of
 * `parameters` and `body`, with atomics lowered, so both can be used again. */
Symbol *kernel_define(Kernel *kernel, const char *suffix, SymbolList parameters, Stmt *body);
/* Puts any other definition before the launcher. */
void kernel_add_definition(Kernel *kernel, Stmt *definition);
/* acc2cuda::launch(region, variant, grid, block, shared_bytes, arguments...); `shared_bytes` may be NULL. */
Stmt *kernel_launch(Kernel *kernel, Expr *variant, Expr *grid, Expr *block, Expr *shared_bytes,
                    ExprList arguments);
/* A name for each symbol, as arguments. */
ExprList kernel_arguments(SymbolList symbols);
/* Whether the launcher can evaluate it: it is pure, and reads only the parameters' own values. */
bool kernel_host_can_evaluate(const Kernel *kernel, Expr *expr);

#endif
