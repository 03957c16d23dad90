/* Stages and chains, as generated code has described them. They last for the whole run. */
#ifndef RUNTIME_CHAIN_DESCRIPTION_H
#define RUNTIME_CHAIN_DESCRIPTION_H

#include "runtime/core/containers.h"

#include <acc2cuda/chain/chain.h>
#include <acc2cuda/chain/pass.h>

typedef struct acc2cuda_stage Stage;
typedef struct acc2cuda_chain Chain;

/* An argument that is a pointer or a result's address, and what is done through it. */
typedef struct {
    int flags, word;
    size_t size;
} Use;
typedef VECTOR(Use) Uses;

struct acc2cuda_stage {
    acc2cuda_stage_launcher *alone;
    acc2cuda_stage_bounds *bounds;
    acc2cuda_stage_look *look;
    int loops;
    bool sweeps, is_linear;
    acc2cuda_entry rim;
    VECTOR(int) key, truths;
    Uses touches, loose, results;
    acc2cuda_chain_describer *describe_chain;
    Chain *_Atomic chain; /* that it starts */
};

typedef struct {
    int field, component;
    int offset[ACC2CUDA_AXES];
} Tap;

/* A stage's place in a chain. */
typedef struct {
    const Stage *stage;
    VECTOR(Tap) taps;
} ChainLink;

typedef struct {
    bool is_loaded, is_stored;
    size_t size;
    int components;
} ChainField;

struct acc2cuda_chain {
    acc2cuda_entry pass, full, copy;
    acc2cuda_tiles tiles;
    bool recurs;
    int bytes, single_work, double_work, overhead;
    VECTOR(ChainField) fields;
    VECTOR(ChainLink) links;
    struct Memory *memory; /* of what has been worked out for it */
};

/* The arguments of one round: those of all the stages, side by side. */
typedef struct {
    acc2cuda_word words[ACC2CUDA_CHAIN_WORDS];
    int starts[ACC2CUDA_CHAIN_STAGES + 1];
    bool has_stray_pointer; /* outside its own data, as that of p[1000:n]; known only for a first round */
} Round;

Stage *a2c_stage(Stage **known, acc2cuda_stage_describer *describe);
/* NULL if it starts none. */
Chain *a2c_chain_started_by(Stage *stage);

static inline const acc2cuda_word *round_arguments(const Round *round, size_t link)
{
    return round->words + round->starts[link];
}

/* A value that the chain carries from one round to the next. Any other that it stores is a temporary. */
static inline bool field_is_state(const ChainField *field)
{
    return field->is_loaded && field->is_stored;
}

static inline bool chain_reduces(const Chain *chain)
{
    return chain->links.items[chain->links.count - 1].stage->results.count > 0;
}

/* The axis that a stage's loop runs along. One loop over a whole grid is taken to run along x. */
static inline int axis_of_loop(const Stage *stage, int loop)
{
    return loop == stage->loops - 1 ? ACC2CUDA_X : loop;
}

#endif
