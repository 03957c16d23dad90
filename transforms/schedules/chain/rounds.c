/* The first iteration is left out, since it often differs from the others. */
#include "transforms/schedules/chain/rounds.h"

#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/schedules/tables/flat_tables.h"

/* ---- The period. Here a link stands for each cue's stages, and the starts are counted in those. */

typedef struct {
    Guesses *guesses;
    Map *stages;
    LinkList links;
    LIST(int) starts;
} Casting;

static bool comes_back(const Casting *casting, const Link *link, int argument)
{
    for (int i = casting->starts.items[1]; i < casting->links.count; i++) {
        const Link *later = casting->links.items[i];
        if (later->stage == link->stage &&
            later->scene.arguments.items[argument].number == link->scene.arguments.items[argument].number)
            return true;
    }
    return false;
}

static void find_drifting(const Casting *casting, Round *round)
{
    for (int i = 0; i < casting->starts.items[1]; i++) {
        const Link *link = casting->links.items[i];
        for (int argument = 0; argument < link->scene.arguments.count; argument++) {
            Symbol *parameter = link->stage->form->parameters.items[argument];
            if (!type_is_record(parameter->type) && !comes_back(casting, link, argument))
                set_add(&round->drifting, parameter);
        }
    }
}

static bool links_agree(const Round *round, const Link *a, const Link *b)
{
    if (a->stage != b->stage)
        return false;
    for (int i = 0; i < a->scene.arguments.count; i++) {
        const Symbol *parameter = a->stage->form->parameters.items[i];
        if (a->scene.arguments.items[i].number != b->scene.arguments.items[i].number &&
            !type_is_record(parameter->type) && !set_has(round->drifting, parameter))
            return false;
    }
    return true;
}

/* 0 if they do not repeat. */
static int period_of(LinkList links, const Round *round)
{
    for (int period = 1; 2 * period <= links.count; period++) {
        int agreeing = 0;
        while (agreeing + period < links.count &&
               links_agree(round, links.items[agreeing], links.items[agreeing + period]))
            agreeing++;
        if (agreeing + period == links.count)
            return period;
    }
    return 0;
}

/* ---- From kernels to stages */

static GuessList with_phases(Guesses *guesses, const Stage *stage, GuessList given)
{
    GuessList arguments = {0};
    list_each (parameter, stage->holder->parameters) {
        list_add(&arguments, given.items[parameter_index]);
        guess_bind(guesses, parameter, list_last(arguments));
    }
    list_each (phase, stage->phases)
        list_add(&arguments, guess_value(guesses, phase));
    return arguments;
}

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

/* The runtime tests addresses exactly, where a launcher must allow for the worst. So a stage stands outside a
 * launcher's test, unless only that test makes its long loops parallel. */
static bool has_stages_within(const Kernel *kernel)
{
    const Variant *variant = kernel->variants.items[0];
    if (variant->schedule != SCHEDULE_CHECKED)
        return variant->schedule == SCHEDULE_FLAT_TABLES || variant->schedule == SCHEDULE_UNFLATTEN ||
               variant->schedule == SCHEDULE_DISTRIBUTE;
    Peeled peeled;
    return has_stages_within(variant->parts.items[0]) ||
           peel_loops(list_last(kernel->variants)->kernel, &peeled) || peeled.is_ordered;
}

/* It follows the variants that are expected to run. */
static void add_links(Casting *casting, Kernel *kernel, GuessList arguments)
{
    const Variant *variant = kernel->variants.items[0];
    if (variant->schedule == SCHEDULE_FLAT_TABLES)
        arguments = arguments_for_tables(variant, arguments);
    Stage *stage = map_get(casting->stages, kernel);
    if (!stage && has_stages_within(kernel)) {
        list_each (part, variant->parts)
            add_links(casting, part, arguments);
        return;
    }
    if (!stage)
        map_put(casting->stages, kernel, stage = stage_new(kernel));
    Link link = {.stage = stage,
                 .location = kernel->location,
                 .scene = {.guesses = casting->guesses,
                           .form = stage->form,
                           .peeled = &stage->peeled,
                           .arguments = stage->phases.count ? with_phases(casting->guesses, stage, arguments)
                                                            : arguments}};
    list_add(&casting->links, arena_copy(&link, sizeof link));
}

/* A nest shows the grid's rank, so it outweighs one loop over a few more cells. */
static int64_t bulk_of(const Link *link)
{
    return scene_cells(&link->scene) * link->stage->peeled.count;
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
    list_each (link, links) {
        if (link->stage)
            scene_enter(&link->scene);
        if (link->stage && (!largest || bulk_of(link) > bulk_of(largest)))
            largest = link;
    }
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
    for (int iteration = 1; iteration + 1 < loop->starts.count; iteration++) {
        list_add(&casting.starts, casting.links.count);
        for (int i = loop->starts.items[iteration]; i < loop->starts.items[iteration + 1]; i++) {
            const Cue *cue = &loop->cues.items[i];
            if (cue->kernel)
                add_links(&casting, cue->kernel, cue->arguments);
            else
                list_add(&casting.links, arena_copy(&(Link){.location = cue->location}, sizeof(Link)));
        }
    }
    list_add(&casting.starts, casting.links.count);
    if (casting.starts.count > 2)
        find_drifting(&casting, &round);
    int period = period_of(casting.links, &round);
    round.recurs = period > 0;
    casting.links.count = period ? period : casting.starts.items[1];
    read_stages(casting.links);
    int start = 0;
    list_each (link, casting.links)
        if (!link->stage || link->stage->why_not || link_reduces(link))
            start = link_index + 1;
    for (int i = 0; i < casting.links.count; i++)
        list_add(&round.links, casting.links.items[(start + i) % casting.links.count]);
    return round;
}
