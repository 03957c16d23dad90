/* The update directive (OpenACC 3.3, 2.14.4). Clauses act in the order that they are written. */
#include "runtime/data/data.h"

typedef struct {
    Mover *mover;
    const Span *span;
} Update;

static void update_run(void *context, Range run)
{
    const Update *update = context;
    Region *region = update->mover->region;
    const Clause *clause = update->span->clause;
    if (!a2c_is_covered(region->device, run)) {
        if (clause->flags & ACC2CUDA_IF_PRESENT && !a2c_ranges_find(&region->device->mappings, run))
            return;
        a2c_whole_or_absent(region->device, clause->name, run);
        a2c_not_present(clause->name, run);
    }
    while (run.start < run.end) {
        Mapping *mapping = a2c_containing(region->device, range_at(run.start, 1));
        Range part = range_common(run, mapping->host);
        if ((clause->flags & ACC2CUDA_IMPLICIT) && mapping->host.start == part.start &&
            mapping->host.end > part.end)
            a2c_warn(region, clause->name,
                     "only %s is updated, as it is declared, and not all of %s: give its bounds",
                     clause->name, mapping->name);
        if (!update->span->pointers)
            a2c_move(update->mover, mapping, part);
        if (update->mover->to_device)
            a2c_refresh_attachments(region, mapping, part);
        run.start = part.end;
    }
}

static void update_clause(Region *region, Clause *clause)
{
    char *base = clause->section.base;
    region->spans.count = region->links.count = 0;
    if (!a2c_expand_to_find(region, clause) && base && !(clause->flags & ACC2CUDA_IF_PRESENT))
        a2c_not_present(clause->name, range_at(base, 0));
    Mover mover = {
        .region = region, .name = clause->name, .to_device = clause->action == ACC2CUDA_UPDATE_DEVICE};
    vector_each (span, &region->spans) {
        /* The rows may be present without their table. */
        if (!span->pointers || a2c_is_covered(region->device, span->range))
            a2c_span_runs(&clause->section, span, update_run, &(Update){&mover, span});
    }
    a2c_mover_turn(&mover, NULL);
    a2c_flush_patches(region);
}

void a2c_update_data(Region *region)
{
    vector_each (clause, &region->clauses)
        if (clause->action == ACC2CUDA_UPDATE_HOST || clause->action == ACC2CUDA_UPDATE_DEVICE)
            update_clause(region, clause);
}
