#include "runtime/chain/description.h"

#include <pthread.h>
#include <stdatomic.h>

/* Describing a chain describes its stages. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

Stage *a2c_stage(Stage **known, acc2cuda_stage_describer *describe)
{
    Stage *stage = __atomic_load_n(known, __ATOMIC_ACQUIRE);
    if (stage)
        return stage;
    pthread_mutex_lock(&lock);
    stage = *known;
    if (!stage) {
        stage = a2c_allocate(sizeof *stage);
        describe(stage);
        __atomic_store_n(known, stage, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&lock);
    return stage;
}

Chain *a2c_chain_started_by(Stage *stage)
{
    if (!stage->describe_chain || atomic_load(&stage->chain))
        return atomic_load(&stage->chain);
    pthread_mutex_lock(&lock);
    if (!atomic_load(&stage->chain)) {
        Chain *chain = a2c_allocate(sizeof *chain);
        stage->describe_chain(chain);
        atomic_store(&stage->chain, chain);
    }
    pthread_mutex_unlock(&lock);
    return atomic_load(&stage->chain);
}

/* ---- Stages */

void acc2cuda_stage_code(Stage *stage, acc2cuda_stage_launcher *alone, int loops,
                         acc2cuda_stage_bounds *bounds, acc2cuda_stage_look *look)
{
    stage->alone = alone;
    stage->loops = loops;
    stage->bounds = bounds;
    stage->look = look;
}

void acc2cuda_stage_sweeps(Stage *stage, acc2cuda_entry rim, int is_linear)
{
    stage->sweeps = true;
    stage->rim = rim;
    stage->is_linear = is_linear;
}

void acc2cuda_stage_key(Stage *stage, int word, int count)
{
    for (int i = 0; i < count; i++)
        *vector_add(&stage->key) = word + i;
}

void acc2cuda_stage_touch(Stage *stage, int flags, int pointer, size_t size)
{
    *vector_add(&stage->touches) = (Use){flags, pointer, size};
}

void acc2cuda_stage_test(Stage *stage, int truth)
{
    *vector_add(&stage->truths) = truth;
}

void acc2cuda_stage_loose(Stage *stage, int flags, int pointer)
{
    *vector_add(&stage->loose) = (Use){flags, pointer, 0};
    acc2cuda_stage_key(stage, pointer, 1);
}

void acc2cuda_stage_result(Stage *stage, int word, size_t size)
{
    *vector_add(&stage->results) = (Use){ACC2CUDA_TOUCH_WRITES, word, size};
    acc2cuda_stage_key(stage, word, 1);
}

void acc2cuda_stage_starts(Stage *stage, acc2cuda_chain_describer *chain)
{
    stage->describe_chain = chain;
}

/* ---- Chains */

void acc2cuda_chain_code(Chain *chain, acc2cuda_entry pass, acc2cuda_entry full, acc2cuda_entry copy,
                         const acc2cuda_tiles *tiles, int recurs)
{
    chain->pass = pass;
    chain->full = full;
    chain->copy = copy;
    chain->tiles = *tiles;
    chain->recurs = recurs;
}

void acc2cuda_chain_costs(Chain *chain, int bytes, int single_work, int double_work, int overhead)
{
    chain->bytes = bytes;
    chain->single_work = single_work;
    chain->double_work = double_work;
    chain->overhead = overhead;
}

void acc2cuda_chain_field(Chain *chain, int use, size_t size, int components)
{
    *vector_add(&chain->fields) =
        (ChainField){use & ACC2CUDA_FIELD_LOADED, use & ACC2CUDA_FIELD_STORED, size, components};
}

void acc2cuda_chain_stage(Chain *chain, Stage **known, acc2cuda_stage_describer *describe)
{
    *vector_add(&chain->links) = (ChainLink){.stage = a2c_stage(known, describe)};
}

void acc2cuda_chain_tap(Chain *chain, int field, int component, int dz, int dy, int dx)
{
    ChainLink *link = &chain->links.items[chain->links.count - 1];
    *vector_add(&link->taps) = (Tap){field, component, {dz, dy, dx}};
}
