/* The first iteration is left out, since it often differs from the others. */
#include "transforms/schedules/chain/rounds.h"

#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/schedules/flat_tables.h"

/* ---- The period */

static bool comes_back(const RehearsedLoop *loop, const Cue *cue, int argument)
{
    for (int i = loop->starts.items[2]; i < loop->cues.count; i++)
        if (loop->cues.items[i].kernel == cue->kernel &&
            loop->cues.items[i].arguments.items[argument].number == cue->arguments.items[argument].number)
            return true;
    return false;
}

static void find_drifting(const RehearsedLoop *loop, Round *round)
{
    for (int i = loop->starts.items[1]; i < loop->starts.items[2]; i++) {
        const Cue *cue = &loop->cues.items[i];
        for (int argument = 0; argument < cue->arguments.count; argument++)
            if (!type_is_record(cue->kernel->parameters.items[argument]->type) &&
                !comes_back(loop, cue, argument))
                set_add(&round->drifting, cue->kernel->parameters.items[argument]);
    }
}

static bool cues_agree(const Round *round, const Cue *a, const Cue *b)
{
    if (a->kernel != b->kernel)
        return false;
    for (int i = 0; i < a->arguments.count; i++) {
        const Symbol *parameter = a->kernel->parameters.items[i];
        if (a->arguments.items[i].number != b->arguments.items[i].number &&
            !type_is_record(parameter->type) && !set_has(round->drifting, parameter))
            return false;
    }
    return true;
}

/* In cues; 0 if they do not repeat. */
static int period_of(const RehearsedLoop *loop, const Round *round)
{
    const Cue *cues = loop->cues.items + loop->starts.items[1];
    int count = loop->cues.count - loop->starts.items[1];
    for (int period = 1; 2 * period <= count; period++) {
        int agreeing = 0;
        while (agreeing + period < count && cues_agree(round, &cues[agreeing], &cues[agreeing + period]))
            agreeing++;
        if (agreeing + period == count)
            return period;
    }
    return 0;
}

/* ---- From kernels to stages */

typedef struct {
    Guesses *guesses;
    Map *stages;
    LinkList links;
} Casting;

static GuessList arguments_for_tables(const Variant *variant, GuessList given)
{
    enum { MADE_UP_EXTENT = 4099 };
    const FlatTableList *tables = variant->parameters;
    GuessList arguments = {0};
    list_each (parameter, variant->parts.items[0]->parameters) {
        const Symbol *original = parameter;
        list_each (flat, *tables)
            original = flat.array == parameter ? flat.table : original;
        int index = list_index(variant->kernel->parameters, original);
        list_add(&arguments, index < 0 ? (Guess){.number = MADE_UP_EXTENT} : given.items[index]);
    }
    return arguments;
}

/* It follows the variants that are expected to run. */
static void add_links(Casting *casting, Kernel *kernel, GuessList arguments)
{
    const Variant *variant = kernel->variants.items[0];
    if (variant->schedule == SCHEDULE_FLAT_TABLES)
        arguments = arguments_for_tables(variant, arguments);
    if (variant->schedule == SCHEDULE_FLAT_TABLES || variant->schedule == SCHEDULE_CHECKED ||
        variant->schedule == SCHEDULE_UNFLATTEN || variant->schedule == SCHEDULE_DISTRIBUTE) {
        list_each (part, variant->parts)
            add_links(casting, part, arguments);
        return;
    }
    Stage *stage = map_get(casting->stages, kernel);
    if (!stage)
        map_put(casting->stages, kernel, stage = stage_new(kernel));
    Link link = {.stage = stage,
                 .location = kernel->location,
                 .scene = {casting->guesses, stage->form, &stage->peeled, arguments}};
    scene_enter(&link.scene);
    list_add(&casting->links, arena_copy(&link, sizeof link));
}

/* Coarser grids of the same rank are grids all the same. */
static bool is_small(const Link *link, const Link *largest)
{
    enum { THIN = 16 };
    int loops = link->stage->peeled.count;
    bool is_thin = loops < largest->stage->peeled.count;
    for (int loop = 0; loop < loops; loop++)
        is_thin |= link->scene.counts[loop] <= THIN;
    return loops == 0 || (is_thin && 4 * scene_cells(&link->scene) < scene_cells(&largest->scene));
}

static void note_uses(const Link *link, bool sweeps, ArrayUses *uses)
{
    const Kernel *form = link->stage->form;
    list_each (parameter, form->parameters) {
        if (parameter->type->kind != TYPE_POINTER || !stmt_mentions(form->body, parameter))
            continue;
        if (sweeps)
            map_put(&uses->swept, scene_array(&link->scene, parameter), uses);
        if (stmt_may_write_through(form->body, parameter))
            map_put(&uses->written, scene_array(&link->scene, parameter), uses);
    }
}

static void read_stages(LinkList links)
{
    const Link *largest = NULL;
    ArrayUses uses = {0};
    list_each (link, links)
        if (link->stage && (!largest || scene_cells(&link->scene) > scene_cells(&largest->scene)))
            largest = link;
    list_each (link, links)
        if (link->stage && !link->stage->why_not)
            note_uses(link, !is_small(link, largest), &uses);
    list_each (link, links) {
        Stage *stage = link->stage;
        if (stage && !stage->why_not && !stage->is_read)
            stage_read(stage, link->scene, &uses, !is_small(link, largest));
        if (stage && !stage->why_not && stage->sweeps)
            link_find_ports(link);
    }
}

Round round_of(const RehearsedLoop *loop, Guesses *guesses, Map *stages)
{
    Round round = {0};
    Casting casting = {.guesses = guesses, .stages = stages};
    if (loop->starts.count < 3)
        return round;
    if (loop->starts.count > 3)
        find_drifting(loop, &round);
    int period = period_of(loop, &round), first = loop->starts.items[1];
    round.recurs = period > 0;
    for (int i = first; i < (period ? first + period : loop->starts.items[2]); i++) {
        const Cue *cue = &loop->cues.items[i];
        if (cue->kernel)
            add_links(&casting, cue->kernel, cue->arguments);
        else
            list_add(&casting.links, arena_copy(&(Link){.location = cue->location}, sizeof(Link)));
    }
    read_stages(casting.links);
    int start = 0;
    list_each (link, casting.links)
        if (!link->stage || link->stage->why_not || link_reduces(link))
            start = link_index + 1;
    for (int i = 0; i < casting.links.count; i++)
        list_add(&round.links, casting.links.items[(start + i) % casting.links.count]);
    return round;
}
