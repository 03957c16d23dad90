/* A piece of a region, cut loose from the function around it. The host calls its launcher, which has the
 * kernel's parameters, so any expression in them that follows no pointer means the same on both sides. */
#ifndef PROGRAM_KERNEL_H
#define PROGRAM_KERNEL_H

#include "transforms/analysis/trace/nest.h"
#include "transforms/program/combiner.h"
#include "transforms/program/variant.h"

/* A scalar that the whole kernel reduces. */
typedef struct {
    Combiner op;
    Symbol *variable; /* updated by the body; a schedule declares it, starting from the identity */
    /* A parameter of the launcher alone: the host address of the variable that the total is combined with. */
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

/* The body mentions nothing but the parameters, the results and what it declares: every private variable and
 * loop index is declared where it is private. Every `for` has a plan with no privates left, and each one that
 * is not serial is counted and lists what it reduces. Atomics are still directives. No pass changes the body:
 * loops are decided and rewritten in copies, which are the kernel's forms and parts. */
typedef struct Kernel {
    struct Program *program;
    Unit *unit;
    const char *name;
    Location location;
    const Directive *directive; /* of the region */
    Symbol *launcher;

    Stmt *body;
    Symbol *region;        /* the launcher's handle of the region */
    SymbolList parameters; /* values and device pointers; the body assigns none of them */
    LIST(KernelResult) results;
    KernelGangs *gangs;      /* NULL for a piece of a split region */
    bool has_own_scalars;    /* its body is as offload/scan_pieces.c leaves it: a scan, unless a wavefront */
    bool is_wavefront;       /* its body is a nest that the splitter took for one */
    bool is_for_short_loops; /* a test on the host launches it only for those */
    /* NULL if it lies in a host loop in which nothing can tell whether its kernels have run; else why not. */
    const char *not_deferred;

    /* Of a form whose loops are decided. */
    Nest *nest;                      /* the summary of the body's accesses */
    struct Assumptions *assumptions; /* of its analyses, which the launcher tests; NULL in a fallback */
    Expr *tested;                    /* what the launcher has made sure of before it comes here, or NULL */
    struct Band *band;               /* as a schedule that declined has found it, for the next */
    struct Stencil *stencil;         /* likewise */

    Schedule first_schedule;
    bool shares_seq_loops; /* it is, or comes from, the part of a SCHEDULE_INNER_LOOPS */
    VariantList variants;
} Kernel;

/* A kernel like this one with another body, and no variants yet. `suffix` is for its name, and may be NULL.
 */
Kernel *kernel_with_body(const Kernel *kernel, const char *suffix, Stmt *body);
/* The same, with the summary of a body whose loops are decided. */
Kernel *kernel_part(const Kernel *kernel, const char *suffix, Stmt *body);
/* Whether the launcher can evaluate it: it is pure, and reads only the parameters' own values. */
bool kernel_host_can_evaluate(const Kernel *kernel, Expr *expr);

/* The region, the parameters, and the addresses of the results. */
SymbolList kernel_launcher_parameters(const Kernel *kernel);
/* How many words the runtime takes to hold an argument of that type. */
int words_of_type(const Type *type);
bool kernel_has_result(const Kernel *kernel, const Symbol *variable);
/* Whether all that the loop reduces are results. If not, its iterations share what they update. */
bool kernel_has_results_of(const Kernel *kernel, const Stmt *loop);

/* How many gangs there are in the first `count` dimensions together. */
Expr *gangs_in_dimensions(const KernelGangs *gangs, int count);

#endif
