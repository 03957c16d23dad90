/* Follows kernels' results from array to array. They are used if they reach the host, by any path: a
 * transfer, a scalar, or output. Those that go out of the device's memory without that were computed for
 * nothing. */
#include "runtime/audit/account.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    Site writer;
} Origin;

typedef VECTOR(Results *) ResultsList;

struct Results {
    int mappings;
    bool used;
    /* Empty until a kernel writes them. After the first come those of the same loop that are gone already. */
    VECTOR(Origin) origins;
    ResultsList sources, targets;
};

static bool has(const ResultsList *list, const Results *results)
{
    vector_each (item, list)
        if (*item == results)
            return true;
    return false;
}

static void drop(ResultsList *list, const Results *results)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == results)
            list->items[i] = list->items[--list->count];
}

Results *a2c_results_hold(Results *shared)
{
    Results *results = shared ? shared : a2c_allocate(sizeof *results);
    results->mappings++;
    return results;
}

void a2c_results_written(Results *results, const char *name, const Site *writer)
{
    if (results->origins.count == 0)
        *vector_add(&results->origins) = (Origin){name, *writer};
}

void a2c_results_used(Results *results)
{
    if (results->used)
        return;
    results->used = true;
    vector_each (source, &results->sources)
        a2c_results_used(*source);
}

void a2c_results_flow(Results *source, Results *target)
{
    if (target->used) {
        a2c_results_used(source);
    } else if (source != target && !has(&source->targets, target)) {
        *vector_add(&source->targets) = target;
        *vector_add(&target->sources) = source;
    }
}

void a2c_results_report(const Results *results, const char *when)
{
    vector_each (origin, &results->origins)
        if (!results->used)
            a2c_report(
                &origin->writer, DISCARDED, origin->name,
                "the results that this region wrote to %s were discarded %s, and nothing computed from them "
                "was ever copied back: use copy or copyout, or an update",
                origin->name, when);
}

static void inherit_origins(Results *heir, const Results *results)
{
    vector_each (origin, &results->origins) {
        bool is_known = false;
        vector_each (known, &heir->origins)
            is_known |= known->name == origin->name && same_site(&known->writer, &origin->writer);
        if (!is_known)
            *vector_add(&heir->origins) = *origin;
    }
}

/* Results that have flowed on into data that is still present leave the verdict to that. */
void a2c_results_release(Results *results, const Site *site)
{
    if (--results->mappings > 0)
        return;
    if (results->targets.count == 0) {
        char when[sizeof(SiteName) + 8];
        snprintf(when, sizeof when, "at %s", a2c_site_name(site).text);
        a2c_results_report(results, when);
    }
    vector_each (source, &results->sources)
        drop(&(*source)->targets, results);
    vector_each (target, &results->targets) {
        drop(&(*target)->sources, results);
        if (!results->used && has(&results->sources, *target))
            inherit_origins(*target, results);
        vector_each (source, &results->sources)
            a2c_results_flow(*source, *target);
    }
    free(results->origins.items);
    free(results->sources.items);
    free(results->targets.items);
    free(results);
}
