/* The program that is being made, and the place in it that the generator has reached. */
#ifndef TESTSUITE_GENERATOR_PROGRAM_H
#define TESTSUITE_GENERATOR_PROGRAM_H

#include "testsuite/generator/choices.h"
#include "testsuite/generator/objects.h"

typedef enum {
    REGION_NONE,
    REGION_KERNELS,
    REGION_GANGS, /* `parallel`, all of whose work is in gang loops */
    REGION_ONE_GANG,
    REGION_SERIAL,
    REGION_REDUNDANT, /* `parallel`, all of whose work each gang repeats */
    REGION_MINT,
} RegionKind;

typedef enum {
    ITERATIONS_FREE,        /* may depend on each other in any way */
    ITERATIONS_NEARLY,      /* made as independent ones are, but with slips */
    ITERATIONS_INDEPENDENT, /* a directive may say so */
} Iterations;

/* The outermost level that is still free. */
typedef enum { LEVEL_GANG, LEVEL_WORKER, LEVEL_VECTOR, LEVEL_NONE } Level;

typedef enum { USE_READ, USE_OWN, USE_ATOMIC, USE_REDUCE } Use;

/* How the iterations of a loop share an object. */
typedef struct {
    Object *object;
    Use use;
    const char *operation; /* of USE_ATOMIC and USE_REDUCE */
    int dimension;         /* of USE_OWN: each iteration has the slice at `subscript` to itself */
    Value subscript;
} Claim;

/* What ends with a block. */
typedef struct {
    int locals, temporaries;
} Scope;

typedef struct Loop {
    Value position; /* differs between iterations, and is below `extent` */
    int extent;
    int first, last; /* positions; -1 if they vary */
    Iterations iterations;
    LIST(Claim) claims;

    const char *before, *header, *start, *finish; /* `start` and `finish` are statements of its body */
    const char *directive;                        /* NULL for none */
    struct Loop *head;                            /* the loop whose directive covers it */
    int joins;                                    /* how many more loops that directive covers */
    bool may_skip;                                /* `continue` is allowed */
    Level outer_level;
    Scope outer_scope;
    long outer_runs;
} Loop;

typedef struct {
    const Type *type;
    Declaration *declaration;
    int size;
} Pool;

/* What the command line asks of all programs. */
typedef struct {
    bool is_large;
    bool is_chain; /* one time loop for `fusion`, and nothing else */
} Wishes;

typedef struct {
    bool is_large; /* sizes for a GPU */
    bool rounds;   /* on purpose, and in the same way everywhere */
    /* Why it may stop and ask for a data clause: the pointers that have none, and "outlying" if a pointer
     * lies outside its own array, where it cannot be told from one into the neighbour. */
    const char *excuses;
    bool is_queued; /* every region is async */
    const Type *usual_type;
    int sizes[3];
    LIST(Object *) objects;
    LIST(Struct *) structs;
    LIST(Pool *) pools;
    const char *route_clauses, *route_setup;

    RegionKind region;
    const char *before_region; /* declarations that it needs */
    int region_mark, gangs, reduction_clauses;
    bool is_in_routine;
    Level level;
    LIST(Loop *) loops;
    LIST(Object *) locals;
    LIST(Value) temporaries;
    long runs; /* at most how often this place is reached */
} Program;

extern Program program;

/* program.c: the definitions, and a function with that header which runs the program and prints its results.
 */
const char *any_program(const char *header, const char *tag, Wishes wishes);
/* Host statements. */
const char *any_step(void);
const char *host_visit(Object *object);
/* Returns the header. The counter is the last temporary, and the caller sets `runs` back to 1. */
const char *open_time_loop(int steps);

/* data.c */
/* The function that adds an element to the digest. */
const char *mixer(const Object *object);
const char *shown(const Object *object);
/* The first values, the data that stays on the device, and the results, around the steps. */
const char *with_data(const char *steps);
/* The data clauses for what the region has touched, each after a blank. */
const char *region_clauses(bool is_outlined);
const char *with_mint_copies(const char *statements);

/* regions.c */
RegionKind any_region_kind(void);
void open_region(RegionKind kind);
/* Between two nests of a region. */
void next_piece(void);
const char *close_region(const char *statements);
const char *any_region(void);
const char *wait_for_queues(void);

/* sharing.c */
bool may_use(const Object *object, Use use, const char *operation);
/* Records the use, and chooses subscripts that keep the loops independent. */
const Value *claim(Object *object, Use use, const char *operation);
/* The outermost independent loop inside the object's scope, or the count of loops. */
int first_independent(const Object *object);
/* An object that may be so used and that `suits`, if that is given; or NULL for the caller to make one. */
Object *old_object(Use use, const char *operation, bool (*suits)(const Object *, const char *operation));
/* A shape with an element for each iteration. */
Object shape_to_own(void);
Object shape_to_read(void);

/* subscripts.c */
Value distinct_subscript(const Loop *loop, int extent);
Value any_subscript(const Object *object, int dimension);

/* expressions.c */
Value any_expression(int depth);
Value any_condition(void);
/* As `spelled`, or read from memory: for device code. */
Value any_number(int number);

/* loops.c, headers.c */
typedef struct {
    int low, high; /* the positions: from `low` to below `high` */
    Iterations iterations;
    int tight;          /* how many independent loops follow with nothing between */
    bool is_exact;      /* it must visit every position */
    bool is_plain;      /* and in rising order, with the index as the position */
    bool is_triangular; /* if it can be: it starts or ends at the position of the loop around it */
} LoopRequest;

bool may_load_bounds(void);
int any_extent(void);
Iterations any_iterations(void);
Loop *open_loop(LoopRequest request);
const char *close_loop(const char *body);
/* Opens a few tightly nested loops; `close_loops` closes them, down to `depth`. */
void open_nest(void);
const char *close_loops(int depth, const char *body);
/* As a loop without a position, since that is what the serial program makes of gangs that repeat their work.
 */
void open_gangs(void);
void add_clause(Loop *loop, const char *clause);
/* Sets the header and the positions. Returns whether OpenACC can count the iterations. */
bool choose_header(Loop *loop, LoopRequest request);

/* statements.c */
Scope open_scope(void);
void close_scope(Scope scope);
/* Declares a variable that later expressions may read. */
const char *temporary(Value value);
const char *any_block(void);
const char *any_nest(void);
/* The same, as a part. */
const char *hoistable_nest(void);
const char *any_statement(void);
const char *any_store(void);
const char *store_somewhere(Value value);
Value storable(const Object *object, Value value);

/* shapes.c: outside any loop. */
const char *shaped_nest(void);

/* scans.c: the same, in a `kernels` region. */
const char *carrying_nest(void);
/* As close_loops, with a search for the position at which the key is best. */
const char *close_choosing_loops(int around, const char *body, Value key, Value position);

/* wavefronts.c, lines.c, reuse.c: host statements. */
const char *wavefront_region(void);
const char *rows_region(void);
const char *line_region(void);

/* inner_work.c: outside any loop. */
const char *inner_work(void);

/* reuse.c: the same. */
const char *uneven_rows(void);
const char *shared_table(void);

/* reductions.c */
const char *any_accumulation(void);
const char *any_reduction(void);
const char *add_somewhere(Value value);
const char *local_reduction(void);
const char *extreme_reduction(void);

/* stencils.c, chains/steps.c, products.c, solvers.c, joins.c: host statements. */
const char *stencil_steps(void);
const char *chain_steps(void);
const char *matrix_product(void);
const char *solver_steps(void);
const char *joined_steps(void);

#endif
