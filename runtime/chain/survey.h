/* Finds out where a round's stages really read and write, by asking them along each of their loops. */
#ifndef RUNTIME_CHAIN_SURVEY_H
#define RUNTIME_CHAIN_SURVEY_H

#include "runtime/chain/layout.h"

enum { NO_FIELD = -1, MOST_SITES = 64 };

/* All that is known of one touch of one link. */
typedef struct {
    const Use *use;
    const Tap *tap; /* or NULL */
    int field, allocation;
    long middle, slopes[ACC2CUDA_AXES]; /* its address in the middle iteration, and how each loop moves it */
    long lowest, highest;               /* of its addresses */
} Touch;

/* How far a stage reads to the low and the high side of its own cell. */
typedef struct {
    int low[ACC2CUDA_AXES], high[ACC2CUDA_AXES];
} Reach;

typedef struct {
    const Stage *stage;
    const acc2cuda_word *arguments;
    int first_word; /* in the round */
    long lows[ACC2CUDA_AXES], counts[ACC2CUDA_AXES], middles[ACC2CUDA_AXES];
    bool is_empty, is_placed;
    Touch *touches;
    long *seen; /* by the latest look */
    Reach reach[ACC2CUDA_CHAIN_FIELDS];
    uint64_t reads, writes; /* a bit for each field */
} Surveyed;

typedef struct {
    Region *region;
    const Chain *chain;
    Layout *layout;
    Surveyed links[ACC2CUDA_CHAIN_STAGES];
    int corner[ACC2CUDA_AXES]; /* of the core at first: rows and planes are cut there */
    Box sites[MOST_SITES];     /* inside the core, that small stages touch */
    int site_count;
} Survey;

/* Both return NULL, or why the chain is not to be fused. */

/* placing.c: gives the links and fields their coordinates, and the layout its allocations and largest core.
 */
const char *a2c_place_links(Survey *survey);
/* survey.c: shrinks the core until the guesses hold in it, and finds the sites and each sweep's reach. */
const char *a2c_survey(Survey *survey);

/* Looks at the middle iteration, but with that index for one loop. */
static inline void look_along(const Surveyed *link, int loop, long index)
{
    long indices[ACC2CUDA_AXES] = {link->middles[0], link->middles[1], link->middles[2]};
    indices[loop] = index;
    link->stage->look(link->arguments, indices, link->seen);
}

static inline bool is_flat(const Survey *survey, const Surveyed *link)
{
    return link->stage->loops < survey->chain->tiles.rank;
}

#define NOT_AS_GUESSED "its arrays do not lie as the compiler guessed"

#endif
