/* Tries each shape of tile at each depth, and takes the one that a model of a card finds fastest. Times are
 * for one cell and round, in the instructions that a card issues meanwhile. */

#include "transforms/schedules/chain/chain.h"

enum {
    DEEPEST = 8,
    MOST_WASTE = 6, /* of a plain kernel on records */
    WARPS_ABREAST = 4,
    INSTRUCTIONS_PER_BYTE = 6,
    PARAMETER_BYTES = 4096,
    PASS_BYTES = 168,
    FIELD_BYTES = 24,
    PLACEMENT_BYTES = 32, /* of the structs in chain/pass.h */
    REGISTER_FILE = 2048, /* for each lane of a multiprocessor */
    MOST_REGISTERS = 232,
    WORKING_REGISTERS = 40,
};
static const double REQUIRED_GAIN = 1.25, GAIN_OF_A_ROUND_MORE = 1.06, RIM_SLOW_DOWN = 1.4;
static const double USUAL_EXTENTS[] = {1e7, 6000, 500}; /* by rank */

static const ChainTiling STRIPS[] = {
    {.width = 4, .rows = 1}, {.width = 2, .rows = 1}, {.width = 1, .rows = 1}};
static const ChainTiling VOLUMES[] = {
    {.width = 2, .rows = 2, .warps = 16}, {.width = 2, .rows = 4, .warps = 8},
    {.width = 1, .rows = 4, .warps = 8},  {.width = 1, .rows = 2, .warps = 16},
    {.width = 1, .rows = 2, .warps = 8},  {.width = 1, .rows = 1, .warps = 16},
    {.width = 1, .rows = 1, .warps = 8}};

static int registers_of(const Type *type)
{
    return ACC2CUDA_REGISTER_BYTES((int)type_size(type)) / 4;
}

static int cell_bytes(const ChainField *field)
{
    return field->components * (int)type_size(field->type);
}

/* ---- What does not depend on the tile */

/* Threads that each take a long record use a part of every sector. */
static int plain_bytes_of(const Chain *chain, const Link *link, int most_waste)
{
    enum { SHORT_RECORD = 14 };
    int bytes = 0;
    list_each (field, chain->fields) {
        bool reads = false, writes = false;
        list_each (port, link->ports) {
            reads |= port->field == field && port->is_read;
            writes |= port->field == field && port->is_written;
        }
        int waste = cell_bytes(field) / SHORT_RECORD;
        bytes += (reads + writes) * cell_bytes(field) *
                 (waste < 1            ? 1
                  : waste > most_waste ? most_waste
                                       : waste);
    }
    return bytes;
}

static void count_work(Chain *chain)
{
    list_each (link, chain->links) {
        bool has_doubles = false;
        list_each (port, link->ports)
            has_doubles |= port->variable->type->kind == TYPE_DOUBLE;
        *(has_doubles ? &chain->double_work : &chain->single_work) += link->operations;
        chain->plain_bytes += plain_bytes_of(chain, link, MOST_WASTE);
        chain->words += stage_word(link->stage, NULL);
    }
}

static int moved_bytes(const Chain *chain, bool has_halo)
{
    int bytes = 0;
    bool keeps_temporaries = chain->recurs && (has_halo || !link_reduces(list_last(chain->links)));
    list_each (field, chain->fields) {
        bool is_state = field->is_loaded && field->is_stored;
        bytes +=
            (field->is_loaded + (is_state || (field->is_stored && !keeps_temporaries))) * cell_bytes(field);
        /* It must be copied back from its mirror. */
        bytes += is_state && has_halo && !chain->recurs ? 2 * cell_bytes(field) : 0;
    }
    return bytes;
}

/* ---- One tiling */

static bool is_first_across(const Link *link, const Port *port)
{
    for (int i = 0; link->ports.items[i] != port; i++)
        if (ports_share_rows(link->ports.items[i], port))
            return false;
    return true;
}

/* Sets the shared memory and the overhead, and returns the registers of a thread. */
static int measure(const Chain *chain, ChainTiling *tiling)
{
    enum { SHUFFLE = 2, EXCHANGE = 2 };
    int cells = tiling->width * tiling->rows, loaded = 0, kept = 0, made = 0, traffic = 0, staged = 0;
    list_each (field, chain->fields) {
        int registers = field->components * registers_of(field->type);
        int row = (32 * tiling->width + tiling->width) * field->components * (int)type_size(field->type);
        loaded += field->is_loaded * registers;
        staged += (field->is_loaded + field->is_stored) * registers * (field->components > 1 ? 6 : 3);
        if ((field->components > 1 || tiling->width > 1) && row > tiling->staging)
            tiling->staging = (row + 15) / 16 * 16;
    }
    list_each (version, chain->versions)
        kept += version->planes > 1 ? (version->planes - 1) * registers_of(version->field->type) : 0;
    list_each (link, chain->links) {
        int written = 0, exchange = 0;
        list_each (port, link->ports) {
            int registers = registers_of(port->variable->type);
            written += port->is_written * registers;
            traffic += port->offset[ACC2CUDA_X] ? SHUFFLE * registers * tiling->rows : 0;
            traffic += port->offset[ACC2CUDA_Y] ? EXCHANGE * registers * tiling->width : 0;
            if (port->offset[ACC2CUDA_Y] && is_first_across(link, port))
                exchange += exchanged_bytes(tiling, port->variable->type);
        }
        made = written > made ? written : made;
        tiling->exchange = exchange > tiling->exchange ? exchange : tiling->exchange;
    }
    tiling->overhead = kept + traffic / cells + staged / tiling->depth;
    return WORKING_REGISTERS + cells * (2 * loaded + made + tiling->depth * kept);
}

int exchanged_bytes(const ChainTiling *tiling, const Type *type)
{
    return 32 * tiling->warps * tiling->rows * tiling->width * (int)type_size(type);
}

/* Returns its time, or 0 if it does not fit. */
static double time_of(const Chain *chain, ChainTiling *tiling)
{
    const Unit *unit = chain->links.items[0]->stage->form->unit;
    int tile[ACC2CUDA_AXES] = {0, chain->rank == 3 ? tiling->warps * tiling->rows : 1, 32 * tiling->width};
    int registers = measure(chain, tiling);
    double spread = 1, rims = 0;
    bool has_halo = tiling->halo_low[ACC2CUDA_Z] + tiling->halo_high[ACC2CUDA_Z] > 0;
    for (int axis = ACC2CUDA_Y; axis < ACC2CUDA_AXES; axis++) {
        int halo = tiling->halo_low[axis] + tiling->halo_high[axis];
        if (2 * halo > tile[axis] || tile[axis] + halo > chain->extents[axis])
            return 0;
        spread *= (double)tile[axis] / (tile[axis] - halo);
        has_halo |= halo > 0;
    }
    /* The stages' own code covers both halos at each end of an axis. Real grids may be smaller than the
     * guessed. */
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++)
        rims += 2 * RIM_SLOW_DOWN * (tiling->halo_low[axis] + tiling->halo_high[axis]) /
                USUAL_EXTENTS[chain->rank - 1];
    list_each (field, chain->fields)
        if (field->components * tiling->width * tiling->rows > MOST_COMPONENTS)
            return 0;
    /* Warps come in fours, one for each scheduler. */
    int warps = REGISTER_FILE / registers / 4 * 4;
    tiling->blocks = (warps > 16 ? 16 : warps) / tiling->warps;
    while (tiling->blocks * (tiling->warps * tiling->staging + 2 * tiling->exchange) >
           unit->options.shared_bytes_per_block)
        tiling->blocks--;
    bool allows_halo = unit_allows(unit, OPTIMISATION_STENCIL) && unit_allows(unit, OPTIMISATION_TIME_FUSION);
    if (registers > MOST_REGISTERS || tiling->blocks == 0 || (has_halo && !allows_halo))
        return 0;
    double memory = INSTRUCTIONS_PER_BYTE * moved_bytes(chain, has_halo) * (1 + spread) / 2 / tiling->depth;
    double work = spread * (chain->single_work + chain->double_work + tiling->overhead);
    /* Neither hides the other wholly, least of all with few warps. */
    double overlap = tiling->blocks * tiling->warps < 12 ? 0.5 : 0.25;
    return (memory > work ? memory + overlap * work : work + overlap * memory) +
           rims * INSTRUCTIONS_PER_BYTE * chain->plain_bytes;
}

static int deepest_pass(const Chain *chain)
{
    int room = (PARAMETER_BYTES - PASS_BYTES - FIELD_BYTES * chain->fields.count -
                PLACEMENT_BYTES * chain->links.count) /
               8;
    room = room < ACC2CUDA_CHAIN_WORDS ? room : ACC2CUDA_CHAIN_WORDS;
    int wanted = chain->recurs && !link_reduces(list_last(chain->links)) ? DEEPEST : 1;
    return chain->words * wanted <= room ? wanted : room / chain->words;
}

const char *chain_choose_tiling(Chain *chain)
{
    const ChainTiling *shapes = chain->rank == 3 ? VOLUMES : STRIPS;
    int shape_count = chain->rank == 3 ? COUNT_OF(VOLUMES) : COUNT_OF(STRIPS);
    ChainTiling halos = {0};
    double best = 0;
    count_work(chain);
    if (deepest_pass(chain) == 0)
        return "their arguments are too large";
    for (int depth = 1; depth <= deepest_pass(chain); depth++) {
        chain_grow_halos(chain, &halos);
        for (int shape = 0; shape < shape_count; shape++) {
            ChainTiling tiling = halos;
            tiling.depth = depth;
            tiling.width = shapes[shape].width;
            tiling.rows = shapes[shape].rows;
            tiling.warps = chain->rank == 3 ? shapes[shape].warps : chain->rank == 2 ? WARPS_ABREAST : 1;
            double time = time_of(chain, &tiling);

            if (time > 0 &&
                (best == 0 || time * (depth > chain->tiling.depth ? GAIN_OF_A_ROUND_MORE : 1) < best)) {
                best = time;
                chain->tiling = tiling;
            }
        }
    }
    if (best == 0)
        return "no tile fits both the grid and the registers";
    /* Several links must also beat a pass for each, which wastes little. */
    int memory = 0, work = chain->single_work + chain->double_work;
    list_each (link, chain->links)
        memory +=
            INSTRUCTIONS_PER_BYTE * plain_bytes_of(chain, link, chain->links.count > 1 ? 2 : MOST_WASTE);
    return best * REQUIRED_GAIN < (memory > work ? memory + work / 4.0 : work + memory / 4.0)
               ? NULL
               : "a pass would save too little of their time";
}
