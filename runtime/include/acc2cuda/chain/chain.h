/* Launches that the runtime may hold back, to make several with one pass over memory; see docs/chains.md.
 *
 * A stage is a kernel that can be held, and a chain is a sequence of stages with a kernel that does them all.
 * Generated code describes each once, on demand. All that it says of addresses is a guess, which the runtime
 * tests before it fuses anything. */
#ifndef ACC2CUDA_CHAIN_CHAIN_H
#define ACC2CUDA_CHAIN_CHAIN_H

#include <acc2cuda/abi.h>
#include <acc2cuda/words.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct acc2cuda_stage acc2cuda_stage;
typedef struct acc2cuda_chain acc2cuda_chain;
typedef void acc2cuda_stage_describer(acc2cuda_stage *stage);
typedef void acc2cuda_chain_describer(acc2cuda_chain *chain);

/* ---- Stages */

/* Launches the stage by itself. */
typedef void acc2cuda_stage_launcher(acc2cuda_region *region, const acc2cuda_word *arguments);
/* Gives the lowest index and the number of iterations of each loop, the slowest in memory first. */
typedef void acc2cuda_stage_bounds(const acc2cuda_word *arguments, long *lows, long *counts);
/* Gives the address of each touch in one iteration, and then the truth of each test. Each address is a sum of
 * terms that depend on one index at most, and so does each test. */
typedef void acc2cuda_stage_look(const acc2cuda_word *arguments, const long *indices, long *seen);

enum acc2cuda_touch {
    ACC2CUDA_TOUCH_WRITES = 1,
    /* An iteration of the core makes it, at a fixed offset from its own cell of a field. */
    ACC2CUDA_TOUCH_TAP = 2,
    /* A read of no field, which a pass may make where the program does not. */
    ACC2CUDA_TOUCH_GUARDED = 4,
};

void acc2cuda_stage_code(acc2cuda_stage *stage, acc2cuda_stage_launcher *alone, int loops,
                         acc2cuda_stage_bounds *bounds, acc2cuda_stage_look *look);
/* It covers the grid, and `rim` runs its iterations in an acc2cuda_zone. If it is linear, the ends of a loop
 * tell all about it. Any other stage is small, and always runs by itself. */
void acc2cuda_stage_sweeps(acc2cuda_stage *stage, acc2cuda_entry rim, int is_linear);
/* The bounds or the look depend on these words. */
void acc2cuda_stage_key(acc2cuda_stage *stage, int word, int count);
/* The look's next touch, through the pointer in that word. */
void acc2cuda_stage_touch(acc2cuda_stage *stage, int flags, int pointer, size_t size);
/* The look's next test, with what it gives in the core. */
void acc2cuda_stage_test(acc2cuda_stage *stage, int truth);
/* It may touch any of the data that this pointer leads to. */
void acc2cuda_stage_loose(acc2cuda_stage *stage, int flags, int pointer);
/* This word has the host's address of a reduction's result; kernels get the device's. */
void acc2cuda_stage_result(acc2cuda_stage *stage, int word, size_t size);
void acc2cuda_stage_starts(acc2cuda_stage *stage, acc2cuda_chain_describer *chain);

/* ---- Chains */

enum acc2cuda_field_use { ACC2CUDA_FIELD_LOADED = 1, ACC2CUDA_FIELD_STORED = 2 };

/* What the fused kernel's tiles are like. */
typedef struct {
    int rank, depth, warps, holes;
    int tile[3], halo_low[3], halo_high[3];
    int lag; /* the planes by which the last store of a pass trails its first load */
    size_t shared_bytes;
    int is_emulated;
} acc2cuda_tiles;

/* A chain that recurs is expected to start again as soon as it ends. `pass` can make any pass, and `full`
 * one with all its rounds that stores no temporaries. */
void acc2cuda_chain_code(acc2cuda_chain *chain, acc2cuda_entry pass, acc2cuda_entry full, acc2cuda_entry copy,
                         const acc2cuda_tiles *tiles, int recurs);
/* For one cell and round: the bytes that the stages move by themselves, and their arithmetic in float and in
 * double multiply-adds; then the instructions that a pass adds. */
void acc2cuda_chain_costs(acc2cuda_chain *chain, int bytes, int single_work, int double_work, int overhead);
void acc2cuda_chain_field(acc2cuda_chain *chain, int use, size_t size, int components);
/* `known` is the stage's own variable, which starts as null. */
void acc2cuda_chain_stage(acc2cuda_chain *chain, acc2cuda_stage **known, acc2cuda_stage_describer *describe);
/* For each ACC2CUDA_TOUCH_TAP of the last stage, in order. */
void acc2cuda_chain_tap(acc2cuda_chain *chain, int field, int component, int dz, int dy, int dx);

/* Returns whether the launch is taken care of. If not, the caller makes it. */
int acc2cuda_offer_stage(acc2cuda_region *region, acc2cuda_stage **known, acc2cuda_stage_describer *describe,
                         const acc2cuda_word *arguments, int words);

#ifdef __cplusplus
}
#endif

#endif
