/* The steps of a time loop, as launchers hand them to the runtime, which may hold them back to fuse them or
 * to leave out copies. Whenever anything else uses the device, every array is as the plain steps leave it.
 * steps.cuh has the typed forms. */
#ifndef ACC2CUDA_STENCIL_STEPS_H
#define ACC2CUDA_STENCIL_STEPS_H

#include <acc2cuda/abi.h>
#include <acc2cuda/stencil/pass.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ACC2CUDA_STENCIL_ARGUMENT_BYTES = 256 };

enum acc2cuda_move {
    ACC2CUDA_COPY_INTERIOR, /* from the second array to the first */
    ACC2CUDA_EXCHANGE_INTERIORS,
    ACC2CUDA_EXCHANGE_RIMS,
};
typedef void acc2cuda_mover(acc2cuda_region *region, enum acc2cuda_move move, const acc2cuda_grid *grid,
                            void *first, void *second);

/* Memory that a step reads and that no step may write. */
typedef struct {
    const void *address;
    /* Of an array laid out like the grid, whose origin that is. When negative, the step may read any of the
     * data that `address` points into. */
    int radius;
    int must_be_whole; /* a pass may read it around any point of the interior, though the steps do not */
} acc2cuda_input;

/* A sweep that computes the interior of `target` from the neighbours in `source`. */
typedef struct {
    acc2cuda_grid grid;
    size_t element_size;
    void *target, *source;
    void *previous; /* read at the point itself, and expected to be the step before's source; or null */
    acc2cuda_input inputs[ACC2CUDA_STENCIL_INPUTS];
    int input_count;
    acc2cuda_mover *move;
} acc2cuda_step;

typedef struct {
    unsigned char bytes[ACC2CUDA_STENCIL_ARGUMENT_BYTES];
} acc2cuda_arguments;

/* The work for one point of one step. */
typedef struct {
    int operations; /* in multiply-adds, or the time that they take */
    int exchanges;  /* what a pass spends on moving values, in the same unit */
    int loads;      /* that a single sweep makes */
} acc2cuda_costs;

/* A fused kernel; see shape.cuh. */
typedef struct acc2cuda_fused {
    const void *function;
    int rank, depth, warps;
    int tile[ACC2CUDA_AXES], halo[ACC2CUDA_AXES];
    size_t shared_bytes;
    acc2cuda_costs costs;
    int is_emulated;
    /* Whether two steps agree in the arguments that a pass has only one of. */
    int (*agree)(const acc2cuda_arguments *a, const acc2cuda_arguments *b);
    /* `steps` has the arguments of `depth` steps. */
    void (*launch)(acc2cuda_region *region, const void *function, const acc2cuda_pass *pass,
                   const unsigned blocks[3], const acc2cuda_arguments *const *steps);
    int has_integers;
} acc2cuda_fused;

/* What a held step needs later, to be part of a pass or to be launched alone. */
typedef struct {
    acc2cuda_arguments fused, plain;
    const void *plain_function;
    void (*launch_plain)(acc2cuda_region *region, const void *function, const acc2cuda_arguments *arguments);
} acc2cuda_step_call;

/* Returns whether the step is held. If not, the caller launches it. */
int acc2cuda_hold_step(acc2cuda_region *region, const acc2cuda_step *step, const acc2cuda_fused *kernel,
                       const acc2cuda_step_call *call);

/* These two go around the launch of a step that is not held. When the first returns 1, the source and the
 * target have changed places, and the launch must use each for the other. */
int acc2cuda_before_step(acc2cuda_region *region, const acc2cuda_step *step, void **state);
void acc2cuda_after_step(acc2cuda_region *region, void *state);

/* Offers copies over the interior of `grid`, each a target's origin and then a source's, in their order.
 * Returns whether they are taken care of. */
int acc2cuda_hold_copies(acc2cuda_region *region, const acc2cuda_grid *grid, size_t element_size,
                         void *const *origins, int count);

#ifdef __cplusplus
}
#endif

#endif
