/* An address is a sum of terms in one index each, so a look along each loop through the middle iteration
 * tells of all the others. */
#include "runtime/chain/survey.h"

#include <stdlib.h>

enum {
    LONGEST_LOOK = 1 << 17,
    THICKEST_RIM = 16, /* what a small stage touches further in makes a hole */
};

/* ---- Addresses as cells */

static void coordinates_of(const Survey *survey, const PlacedField *field, long address, long *cell)
{
    long rest = address - (long)cell_address(field, survey->corner, 0);
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        long distance = field->steps[axis] ? floor_quotient(rest, field->steps[axis]) : 0;
        rest -= distance * field->steps[axis];
        cell[axis] = survey->corner[axis] + distance;
    }
}

/* After how many cells along this axis the next row or plane starts; 0 for the slowest. */
static long period_of(const PlacedField *field, int axis)
{
    for (int slower = axis - 1; field->steps[axis] && slower >= 0; slower--)
        if (field->steps[slower])
            return field->steps[slower] / field->steps[axis];
    return 0;
}

/* The one whose core is nearest to the touch. */
static int field_near(const Survey *survey, const Touch *touch)
{
    int nearest = NO_FIELD;
    long shortest = 0;
    for (size_t f = 0; f < survey->chain->fields.count; f++) {
        const PlacedField *field = &survey->layout->fields[f];
        Range span = span_of_box(field, &survey->layout->core);
        long distance = greatest((long)span.start - touch->middle, touch->middle - (long)span.end + 1);
        if (field->allocation == touch->allocation && (nearest == NO_FIELD || distance < shortest)) {
            nearest = (int)f;
            shortest = distance;
        }
    }
    return nearest;
}

/* Takes a slice out of the core, with all between it and the nearer side. */
static void exclude(Box *core, int axis, long coordinate)
{
    if (coordinate < core->low[axis] || coordinate >= core->high[axis])
        return;
    if (coordinate - core->low[axis] < core->high[axis] - coordinate)
        core->low[axis] = (int)coordinate + 1;
    else
        core->high[axis] = (int)coordinate;
}

/* ---- Sweeps */

/* One touch, at one index of one loop. */
typedef struct {
    Touch *touch;
    int axis;
    long own;       /* the iteration's coordinate */
    long moved;     /* in bytes, from the middle iteration's address */
    long at_middle; /* the coordinate of that address */
} Sighting;

/* What an iteration touches must be near its own cell, or else outside the core. */
static bool note_target(Survey *survey, Surveyed *link, const Sighting *sighting)
{
    const Touch *touch = sighting->touch;
    const PlacedField *field = &survey->layout->fields[touch->field];
    int axis = sighting->axis;
    if (sighting->moved % field->steps[axis] != 0)
        return false;
    long target = sighting->at_middle + sighting->moved / field->steps[axis];
    long offset = target - sighting->own;
    if (touch->tap && offset != touch->tap->offset[axis])
        exclude(&survey->layout->core, axis, sighting->own);
    bool writes = touch->use->flags & ACC2CUDA_TOUCH_WRITES;
    if (touch->slopes[axis] && labs(offset) <= (writes ? 0 : ACC2CUDA_CHAIN_REACH)) {
        Reach *reach = &link->reach[touch->field];
        reach->low[axis] = (int)greatest(reach->low[axis], -offset);
        reach->high[axis] = (int)greatest(reach->high[axis], offset);
        return true;
    }
    long period = period_of(field, axis);
    exclude(&survey->layout->core, axis,
            period ? target - period * floor_quotient(target - survey->corner[axis], period) : target);
    return true;
}

/* The coordinate of a touch in the middle iteration, read as near to that iteration's own cell as it can be.
 */
static long coordinate_at_middle(const Survey *survey, const Touch *touch, int axis, long own)
{
    long cell[ACC2CUDA_AXES];
    if (touch->tap)
        return own + touch->tap->offset[axis];
    coordinates_of(survey, &survey->layout->fields[touch->field], touch->middle, cell);
    return cell[axis];
}

/* What the looks along one loop have seen of one touch. */
typedef struct {
    long at_middle;
    long least[ACC2CUDA_AXES], most[ACC2CUDA_AXES]; /* by which its cell differs from the middle one */
    long back, forth;                               /* likewise, in bytes */
    long slack; /* cells: loops that each move within one may add up to the next */
} Spread;

static void note_move(Spread *spread, long moved)
{
    spread->back = least(spread->back, moved);
    spread->forth = greatest(spread->forth, moved);
}

static bool is_outside(const Survey *survey, const Touch *touch, long address)
{
    Range whole = survey->layout->allocations[touch->allocation].whole;
    return address < (long)whole.start || address + (long)touch->use->size > (long)whole.end;
}

static bool survey_index(Survey *survey, Surveyed *link, int loop, long index, Spread *spreads)
{
    const Stage *stage = link->stage;
    Box *core = &survey->layout->core;
    int axis = axis_of_loop(stage, loop);
    long own = index + survey->layout->links[link - survey->links].placement.shift[axis];
    look_along(link, loop, index);
    for (size_t test = 0; test < stage->truths.count; test++)
        if (link->seen[stage->touches.count + test] != stage->truths.items[test])
            exclude(core, axis, own);
    for (size_t t = 0; t < stage->touches.count; t++) {
        Touch *touch = &link->touches[t];
        long moved = link->seen[t] - touch->middle;
        /* The ends of a linear loop do not tell where a read leaves its array. */
        if ((touch->use->flags & ACC2CUDA_TOUCH_GUARDED) && !stage->is_linear &&
            is_outside(survey, touch, link->seen[t])) {
            exclude(core, axis, own);
            continue;
        }
        note_move(&spreads[t], moved);
        if (touch->tap && moved == (index - link->middles[loop]) * touch->slopes[axis])
            continue;
        if (touch->tap && stage->is_linear)
            return false;
        if (touch->field != NO_FIELD &&
            !note_target(survey, link, &(Sighting){touch, axis, own, moved, spreads[t].at_middle}))
            return false;
    }
    return true;
}

static const char *survey_sweep_along(Survey *survey, Surveyed *link, int loop, Spread *spreads)
{
    int axis = axis_of_loop(link->stage, loop);
    long own = link->middles[loop] + survey->layout->links[link - survey->links].placement.shift[axis];
    long count = link->counts[loop], stride = link->stage->is_linear ? count - 1 : 1;
    for (size_t t = 0; t < link->stage->touches.count; t++) {
        const Touch *touch = &link->touches[t];
        spreads[t] = (Spread){
            .at_middle = touch->field == NO_FIELD ? 0 : coordinate_at_middle(survey, touch, axis, own)};
        if (touch->tap) {
            Reach *reach = &link->reach[touch->field];
            for (int along = 0; along < ACC2CUDA_AXES; along++) {
                reach->low[along] = (int)greatest(reach->low[along], -touch->tap->offset[along]);
                reach->high[along] = (int)greatest(reach->high[along], touch->tap->offset[along]);
            }
        }
    }
    for (long i = 0; i < count; i += stride)
        if (!survey_index(survey, link, loop, link->lows[loop] + i, spreads))
            return NOT_AS_GUESSED;
    return NULL;
}

/* ---- Small stages */

static void survey_small_along(const Survey *survey, const Surveyed *link, int loop, Spread *spreads)
{
    size_t touches = link->stage->touches.count;
    for (size_t t = 0; t < touches; t++)
        spreads[t] = (Spread){0};
    for (long i = 0; i < link->counts[loop]; i++) {
        look_along(link, loop, link->lows[loop] + i);
        for (size_t t = 0; t < touches; t++) {
            const Touch *touch = &link->touches[t];
            long cell[ACC2CUDA_AXES], middle[ACC2CUDA_AXES];
            note_move(&spreads[t], link->seen[t] - touch->middle);
            if (touch->field == NO_FIELD)
                continue;
            coordinates_of(survey, &survey->layout->fields[touch->field], link->seen[t], cell);
            coordinates_of(survey, &survey->layout->fields[touch->field], touch->middle, middle);
            for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
                spreads[t].least[axis] = least(spreads[t].least[axis], cell[axis] - middle[axis]);
                spreads[t].most[axis] = greatest(spreads[t].most[axis], cell[axis] - middle[axis]);
            }
        }
    }
}

/* The part of the core that a touch may reach, given how far all the loops together move it. */
static Box footprint(const Survey *survey, const Touch *touch, const Spread *total)
{
    const PlacedField *field = &survey->layout->fields[touch->field];
    Box box = survey->layout->core;
    long cell[ACC2CUDA_AXES];
    coordinates_of(survey, field, touch->middle, cell);

    long carry = total->slack;
    for (int axis = ACC2CUDA_X; axis >= ACC2CUDA_Z; axis--) {
        if (!field->steps[axis])
            continue;
        long low = cell[axis] + total->least[axis] - carry, high = cell[axis] + total->most[axis] + carry + 1;
        long period = period_of(field, axis), start = survey->corner[axis];
        carry = period
                    ? greatest(-floor_quotient(low - start, period), floor_quotient(high - 1 - start, period))
                    : 0;
        if (carry == 0) {
            box.low[axis] = (int)least(greatest(low, box.low[axis]), box.high[axis]);
            box.high[axis] = (int)greatest(least(high, box.high[axis]), box.low[axis]);
        }
    }
    return box;
}

static const char *give_up_cells(Survey *survey, Box cells)
{
    Box *core = &survey->layout->core;
    long thinnest = THICKEST_RIM + 1;
    int *side = NULL, moved = 0;
    if (box_cells(&cells) == 0)
        return NULL;
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        long from_low = cells.high[axis] - core->low[axis], from_high = core->high[axis] - cells.low[axis];
        if (box_extent(&cells, axis) == box_extent(core, axis) || least(from_low, from_high) >= thinnest)
            continue;
        thinnest = least(from_low, from_high);
        side = from_low < from_high ? &core->low[axis] : &core->high[axis];
        moved = from_low < from_high ? cells.high[axis] : cells.low[axis];
    }
    if (side)
        *side = moved;
    else if (survey->site_count < MOST_SITES)
        survey->sites[survey->site_count++] = cells;
    else
        return "its small kernels touch too many places inside the grid";
    return NULL;
}

/* ---- Both */

static bool find_touched_fields(const Survey *survey, Surveyed *link)
{
    for (size_t t = 0; t < link->stage->touches.count; t++) {
        Touch *touch = &link->touches[t];
        if (!touch->tap && !(touch->use->flags & ACC2CUDA_TOUCH_GUARDED))
            touch->field = field_near(survey, touch);
        if (touch->field == NO_FIELD)
            continue;
        uint64_t *fields = touch->use->flags & ACC2CUDA_TOUCH_WRITES ? &link->writes : &link->reads;
        *fields |= UINT64_C(1) << touch->field;
        if (touch->use->size > survey->chain->fields.items[touch->field].size)
            return false;
    }
    return true;
}

static const char *survey_link(Survey *survey, Surveyed *link, Spread *spreads, Spread *totals)
{
    const Stage *stage = link->stage;
    if (!find_touched_fields(survey, link))
        return NOT_AS_GUESSED;
    for (int loop = 0; loop < stage->loops; loop++) {
        if (!stage->is_linear && link->counts[loop] > LONGEST_LOOK)
            return "a loop is too long to test its subscripts";
        const char *why_not = stage->sweeps ? survey_sweep_along(survey, link, loop, spreads) : NULL;
        if (why_not)
            return why_not;
        if (!stage->sweeps)
            survey_small_along(survey, link, loop, spreads);
        for (size_t t = 0; t < stage->touches.count; t++) {
            Touch *touch = &link->touches[t];
            touch->lowest += spreads[t].back;
            touch->highest += spreads[t].forth;
            for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
                totals[t].least[axis] += spreads[t].least[axis];
                totals[t].most[axis] += spreads[t].most[axis];
            }
            if (touch->field != NO_FIELD && survey->chain->fields.items[touch->field].components > 1)
                totals[t].slack = loop;
        }
    }
    for (size_t t = 0; t < stage->touches.count; t++) {
        const Touch *touch = &link->touches[t];
        if ((touch->use->flags & ACC2CUDA_TOUCH_GUARDED) &&
            (is_outside(survey, touch, touch->lowest) || is_outside(survey, touch, touch->highest)))
            return "a read under a condition may leave its array";
        const char *why_not = !stage->sweeps && touch->field != NO_FIELD
                                  ? give_up_cells(survey, footprint(survey, touch, &totals[t]))
                                  : NULL;
        if (why_not)
            return why_not;
    }
    return NULL;
}

const char *a2c_survey(Survey *survey)
{
    const char *why_not = NULL;
    for (size_t i = 0; !why_not && i < survey->chain->links.count; i++) {
        Surveyed *link = &survey->links[i];
        size_t touches = link->stage->touches.count;
        Spread *spreads = a2c_allocate((2 * touches + 1) * sizeof *spreads);
        why_not = link->is_empty ? NULL : survey_link(survey, link, spreads, spreads + touches);
        free(spreads);
        if (!why_not && box_cells(&survey->layout->core) == 0)
            why_not = "no part of the grid is free of special cases";
    }
    return why_not;
}
