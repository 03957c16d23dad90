/* Kernels that follow each other in a time loop, as one pass over memory; see docs/chains.md.
 *
 * A block streams a tile along z. When it takes in plane z, round r of a link works on plane
 * z - r * chain.lag - link.lag, so that all that it reads has been made. */
#ifndef CHAIN_CHAIN_H
#define CHAIN_CHAIN_H

#include "runtime/include/acc2cuda/constants.h"
#include "transforms/schedules/chain/stage/stage.h"

/* An array that the links touch cell by cell. */
typedef struct {
    const char *name; /* where it is first touched */
    Type *type;
    int components;
    int64_t origin, steps[ACC2CUDA_AXES]; /* guessed, in bytes */
    bool is_loaded, is_stored;
    int load_lag, store_lag;
    struct Link *last_writer;
    struct Version *inputs[MOST_COMPONENTS],
        *outputs[MOST_COMPONENTS]; /* of a round; NULL if never touched */
} ChainField;

/* One component of a field, as a round finds it or as a link leaves it. */
typedef struct Version {
    ChainField *field;
    int component;
    int lag;
    int planes; /* that its readers need at once; 0 if it has none */
    int halo_low[ACC2CUDA_AXES], halo_high[ACC2CUDA_AXES]; /* the cells around a tile in which it is wrong */
} Version;

/* An element that an iteration reads or writes. */
typedef struct {
    Symbol *variable;
    const char *array;                      /* its name in this stage */
    int64_t address, slopes[ACC2CUDA_AXES]; /* guessed: in the middle iteration, and how each axis moves it */
    bool is_read, is_written;               /* it is read only if its earlier value matters */

    ChainField *field;
    int component, offset[ACC2CUDA_AXES];
    Version *source, *result;
} Port;
typedef LIST(Port *) PortList;

/* One launch of a stage. */
typedef struct Link {
    Stage *stage; /* NULL for any other use of the device */
    Location location;
    Scene scene;
    Stmt *body; /* the stage's core, with the ports' variables */
    PortList ports;
    LIST(int) taps; /* the port of each of the stage's taps */
    int operations;

    int64_t centre[ACC2CUDA_AXES]; /* the cell of its middle iteration */
    int lag;
} Link;
typedef LIST(Link *) LinkList;

typedef struct {
    int depth, width, rows, warps, blocks;
    int halo_low[ACC2CUDA_AXES], halo_high[ACC2CUDA_AXES];
    int staging, exchange; /* bytes of shared memory: of a warp, and of one buffer */
    int overhead;          /* instructions for a cell and round */
} ChainTiling;

typedef struct Chain {
    LinkList links;
    bool recurs;
    int rank;
    int64_t extents[ACC2CUDA_AXES]; /* guessed */
    LIST(ChainField *) fields;
    LIST(Version *) versions;
    int lag, trail; /* of a round behind the one before, and of its last store behind its start */
    int words;      /* of the arguments of a round */
    int plain_bytes, single_work, double_work;
    ChainTiling tiling;
} Chain;

/* The steps of planning, in order. Each returns NULL, or why the links are not to be fused. */

/* ports.c: once for a link that sweeps, whatever chains it is tried in. */
void link_find_ports(Link *link);
/* fields.c: gives each port its field, component and offset. */
const char *chain_find_fields(Chain *chain);
/* versions.c: follows the values from link to link, and sets the lags. */
void chain_find_versions(Chain *chain);
/* tiling.c */
const char *chain_choose_tiling(Chain *chain);

/* versions.c: adds one round's growth to the halos. */
void chain_grow_halos(Chain *chain, ChainTiling *tiling);

static inline int port_age(const Link *link, const Port *port)
{
    return link->lag - port->offset[ACC2CUDA_Z] - port->source->lag;
}

static inline bool link_reduces(const Link *link)
{
    return link->stage && link->stage->form->results.count > 0;
}

static inline int axis_of_loop(const Stage *stage, int loop)
{
    return loop == stage->peeled.count - 1 ? ACC2CUDA_X : loop;
}

/* tiling.c: the room in the block's buffer for one plane of such values. */
int exchanged_bytes(const ChainTiling *tiling, const Type *type);

/* Whether both read other rows of one plane. */
static inline bool ports_share_rows(const Port *a, const Port *b)
{
    return a->source == b->source && a->offset[ACC2CUDA_Z] == b->offset[ACC2CUDA_Z] &&
           a->offset[ACC2CUDA_Y] && b->offset[ACC2CUDA_Y];
}

#endif
