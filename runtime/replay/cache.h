/* What a queue remembers of its runs, and the graphs of those that recur. A run is foreseen from its first
 * launch and the few before that: by all of those, or failing that by their forms alone. */
#ifndef RUNTIME_REPLAY_CACHE_H
#define RUNTIME_REPLAY_CACHE_H

#include "runtime/replay/run.h"

enum { CACHE_SLOTS = 4096, MOST_CACHED_LAUNCHES = 16384 };

typedef struct {
    void *handle;
    Run run; /* as the handle has it now */
} Graph;

typedef struct {
    uint64_t key, run; /* hashes: of what foretells it, and of the run that mostly follows */
    int sightings;     /* of that run, less those of others since */
    Graph *graph;
} Sighting;

typedef struct {
    int device;
    size_t resident_threads;
    Sighting slots[CACHE_SLOTS];
    size_t launches; /* in all its graphs */
    long credit;     /* launches seen, less what the making of graphs has used up */
    unsigned long long unloads;
} Cache;

/* NULL if there is none. */
Graph *a2c_foreseen_graph(Cache *cache, Hashes keys);
/* A run that had those keys has ended, and has been launched. `is_new` unless a graph had it just so. */
void a2c_learn_run(Cache *cache, Hashes keys, const Run *run, Hashes hashes, bool is_new);
void a2c_clear_cache(Cache *cache);

#endif
