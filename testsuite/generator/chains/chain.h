/* Time loops of several kernels on one grid, which `fusion` runs as one pass, and near misses of them.
 *
 * Every element holds a small whole number, and every result is a remainder by a prime. So nothing rounds, a
 * wrong cell never fades, and any array may take the part of its twin at any time. */
#ifndef TESTSUITE_GENERATOR_CHAINS_CHAIN_H
#define TESTSUITE_GENERATOR_CHAINS_CHAIN_H

#include "testsuite/generator/program.h"

enum { MOST_STEPS = 23 };

typedef enum { COMPONENTS_APART, COMPONENTS_TOGETHER, COMPONENTS_AS_MEMBERS } Components;

/* How the cells are subscripted. */
typedef enum { SPELLING_FLAT, SPELLING_ROWS, SPELLING_STATIC, SPELLING_TABLE } Spelling;

typedef struct Array {
    const char *name;
    const Type *type;
    const char *element_type;         /* that type's name, or a struct of such members */
    int components, extra[MOST_RANK]; /* the cells that it has beyond the grid's */
    Components order;
    Spelling spelling;
    bool is_pooled;
    const char *level;           /* which of its two time levels is meant; NULL if it has one */
    const struct Array *family;  /* twins share it */
    const char *first, *section; /* a pointer to its first number, and all of them for a data clause */
    int count;                   /* of those numbers */
} Array;
typedef LIST(Array *) Arrays;

typedef struct {
    const Array *array;
    int component;
} Field;
enum { EACH_COMPONENT = -1 }; /* the index `v` of a loop over them */

/* What a sweep does about neighbours beyond the grid. */
typedef enum { RIM_BY_BOUNDS, RIM_BY_CASES, RIM_REMAINDER, RIM_CHOICE, RIM_MASK, RIM_CLAMPED } Rim;

typedef struct {
    int rank, extent[MOST_RANK];
    const char *size[MOST_RANK], *index[MOST_RANK]; /* the slowest axis first */
    bool has_constant_sizes, may_shrink;
    const Type *index_type, *usual_type;
    Rim usual_rim;
    Spelling usual_spelling;
    bool uses_kernels, is_queued, uses_functions;
    bool enters_data;         /* and has no data construct */
    bool copies_in_each_step; /* each part of a step has a data construct, which no jump may leave */
    const char *time, *gain;  /* the step's number, and a scalar that the host may change */

    Arrays arrays, lines;
    Declaration *pool; /* an allocation of the usual type that arrays share */
    int pool_size;
    const char *pool_end;           /* that size as the program would compute it */
    const char *sections, *results; /* what the data clause names, and the statements after it */
} Grid;

extern Grid grid;

typedef struct {
    Arrays targets, sources; /* a source may be read at neighbours */
    Arrays own;              /* these only at the iteration's cell */
    const char *colour;      /* it updates the cells of that parity from the others */
    const char *total;       /* the variable that it reduces into */
    bool is_copy;            /* of each of `own` into its target */
    bool is_called;          /* it must be a call that names its arrays */

    /* Chosen as it is made. */
    Rim rim;
    bool is_flat;     /* one loop over the cells */
    bool is_linear;   /* which has no index for each axis */
    bool is_ordered;  /* no directive may call it independent */
    bool is_unmarked; /* none does */
    bool finds_most;
    int shift[MOST_RANK];                     /* from an iteration's indices to its cell */
    int looped;                               /* the count of the open loop over components, or 0 */
    int before[MOST_RANK], beyond[MOST_RANK]; /* the cells that its subscripts rule out at each end */
} Sweep;

/* arrays.c */
/* A variable of the host, which a function can take. With no first value, a statement declares it. */
const char *new_variable(const char *stem, const char *type, const char *first_value);
/* A variable whose value the compiler cannot know. */
const char *hidden_number(int number);
Array *new_array(int most_components, bool may_have_twins);
Array *twin_of(const Array *array);
/* Two views of one array, chosen by the step's parity. */
void new_levels(int most_components, Array **now, Array **next);
/* An array of one axis, longer than any of the grid's, and with room for four numbers a step. */
Array *any_line(void);
Field any_field(Arrays arrays);
/* The distance between neighbours in a flat array, in cells. */
const char *cell_step(const Array *array, int axis);
const char *cell_at(Field field, const char *const *subscripts);
/* Of a flat array, by the number of its cell. */
const char *cell_numbered(Field field, const char *number);
Value number_in(const Array *array, const char *cell);
const char *assignment(const Array *array, const char *cell, Value value);
/* Once no more arrays are made. */
void close_pool(void);

/* cells.c: the statements of one iteration. */
const char *cell_work(Sweep *sweep);
/* What an iteration does instead where it lacks neighbours; may be nothing. */
const char *rim_work(Sweep *sweep);

/* sweeps.c */
/* The line that opens a compute construct. */
const char *construct(const char *name, const char *clauses);
const char *any_sweep(Sweep *sweep);
/* As `outlined`. */
const char *in_function(const char *kernel, int mark);
/* The same call with another array. */
const char *with_array(const char *call, const Array *old, const Array *replacement);

/* small_kernels.c */
const char *ghost_kernel(void);
const char *source_kernel(void);
const char *probe_kernel(void);

/* schemes.c: the statements of a step, between any two of which other work may come. */
StringList any_scheme(void);
const char *exchange(const Array *a, const Array *b);

/* interruptions.c */
/* The header of an `if` that holds in some steps. */
const char *in_some_steps(void);
const char *any_interruption(void);
/* Makes the sweep reduce, and has the host use the result. */
const char *reducing_sweep(Sweep *sweep);
const char *grid_wait(void);

#endif
