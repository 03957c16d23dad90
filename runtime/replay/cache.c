#include "runtime/replay/cache.h"

#include "runtime/replay/nodes.h"

#include <link.h>
#include <stdlib.h>

enum {
    SHORTEST_GRAPH = 4,
    SHORTEST_GRAPH_OF_LARGE_KERNELS = 16,
    SIGHTINGS_FOR_A_GRAPH = 3,
    /* Making a node takes as long as a few launches, so a program that stops repeating loses little. */
    PRICE_OF_A_NODE = 4,
    PROBES = 4,
};

static void drop_graph(Cache *cache, Sighting *slot)
{
    Graph *graph = slot->graph;
    if (!graph)
        return;
    a2c_backend_drop_graph(graph->handle);
    for (size_t i = 0; i < graph->run.count; i++)
        free(graph->run.launches[i].storage);
    cache->launches -= graph->run.count;
    free(graph->run.launches);
    free(graph);
    slot->graph = NULL;
}

void a2c_clear_cache(Cache *cache)
{
    for (Sighting *slot = cache->slots; slot < cache->slots + CACHE_SLOTS; slot++) {
        drop_graph(cache, slot);
        *slot = (Sighting){0};
    }
}

/* The key's own, or else the one that is least worth keeping. */
static Sighting *slot_for(Cache *cache, uint64_t key)
{
    Sighting *weakest = NULL;
    for (uint64_t probe = 0; probe < PROBES; probe++) {
        Sighting *slot = &cache->slots[(key + probe) % CACHE_SLOTS];
        if (slot->key == key)
            return slot;
        if (!weakest ||
            (weakest->graph ? !slot->graph : !slot->graph && slot->sightings < weakest->sightings))
            weakest = slot;
    }
    return weakest;
}

static int count_unloads(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = info->dlpi_subs;
    return 1;
}

/* A kernel's address may be another's once its library has been closed. */
static bool is_still_valid(Cache *cache)
{
    unsigned long long before = cache->unloads;
    dl_iterate_phdr(count_unloads, &cache->unloads);
    if (cache->unloads != before)
        a2c_clear_cache(cache);
    return cache->unloads == before;
}

static Graph *graph_under(Cache *cache, uint64_t key)
{
    const Sighting *slot = slot_for(cache, key);
    return slot->key == key ? slot->graph : NULL;
}

Graph *a2c_foreseen_graph(Cache *cache, Hashes keys)
{
    Graph *graph = graph_under(cache, keys.whole);
    graph = graph ? graph : graph_under(cache, keys.form);
    return graph && is_still_valid(cache) ? graph : NULL;
}

static Graph *new_graph(Cache *cache, const Run *run)
{
    acc2cuda_kernel kernels[LONGEST_RUN] = {0};
    Node *nodes[LONGEST_RUN];
    size_t count = 0;
    for (size_t first = 0; first < run->count; first += nodes[count++]->count) {
        Node *node = nodes[count] = a2c_allocate(sizeof *node);
        node->first = first;
        node->count = a2c_node_length(run, first);
        a2c_describe_node(node, run);
        kernels[count] = node->kernel;
    }
    cache->credit -= PRICE_OF_A_NODE * (long)count;
    void *handle = a2c_backend_graph(cache->device, kernels, count);
    while (count)
        free(nodes[--count]);
    if (!handle)
        return NULL;
    Graph *graph = a2c_allocate(sizeof *graph);
    *graph = (Graph){handle, {a2c_allocate(run->count * sizeof(Recorded)), run->count}};
    for (size_t i = 0; i < run->count; i++)
        a2c_record(&graph->run.launches[i], &run->launches[i].kernel, &run->launches[i].small);
    cache->launches += run->count;
    return graph;
}

/* The host keeps up with kernels that fill the device, and a few of those would only start later. */
static bool gains_as_graph(const Cache *cache, const Run *run)
{
    double threads = 0;
    for (const Recorded *launch = run->launches; launch < run->launches + run->count; launch++) {
        const unsigned *grid = launch->kernel.grid, *block = launch->kernel.block;
        threads += (double)grid[0] * grid[1] * grid[2] * block[0] * block[1] * block[2];
    }
    bool fills_device = threads >= (double)run->count * (double)cache->resident_threads / 2;
    return run->count >= (fills_device ? SHORTEST_GRAPH_OF_LARGE_KERNELS : SHORTEST_GRAPH);
}

/* Returns whether this very run keeps coming under that key. */
static bool note_sighting(Cache *cache, uint64_t key, uint64_t hash, const Run *run, bool wants_graph)
{
    Sighting *slot = slot_for(cache, key);
    if (slot->key != key)
        drop_graph(cache, slot);
    /* One odd run, as at the end of a loop, does not undo what the others have shown. */
    if (slot->key == key && slot->run != hash && --slot->sightings > 0)
        return false;
    if (slot->key != key || slot->run != hash)
        *slot = (Sighting){key, hash, 0, slot->graph};
    slot->sightings += slot->sightings < SIGHTINGS_FOR_A_GRAPH;
    bool recurs = slot->sightings > 1;
    if (slot->sightings < SIGHTINGS_FOR_A_GRAPH || !wants_graph ||
        cache->credit < PRICE_OF_A_NODE * (long)run->count)
        return recurs;
    drop_graph(cache, slot);
    if (!gains_as_graph(cache, run))
        return recurs;
    if (cache->launches + run->count > MOST_CACHED_LAUNCHES)
        a2c_clear_cache(cache);
    else if (is_still_valid(cache))
        slot->graph = new_graph(cache, run);
    return recurs;
}

void a2c_learn_run(Cache *cache, Hashes keys, const Run *run, Hashes hashes, bool is_new)
{
    cache->credit += (long)run->count;
    if (!is_new || (run->count < SHORTEST_GRAPH && cache->launches == 0))
        return;
    bool recurs = note_sighting(cache, keys.whole, hashes.whole, run, true);
    const Graph *general = graph_under(cache, keys.form);
    bool fits = general && general->run.count == run->count;
    for (size_t i = 0; fits && i < run->count; i++)
        fits = forms_agree(&general->run.launches[i], &run->launches[i]);
    note_sighting(cache, keys.form, hashes.form, run, !recurs && !fits);
}
