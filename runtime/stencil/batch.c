/* Decides which steps and copies may join those that are held, and leaves out copies back. */
#include "batch.h"

#include "runtime/observe/observe.h"

#include <stdlib.h>
#include <string.h>

static AddressSpan reach_in(const acc2cuda_step *step, const void *array)
{
    return acc2cuda_span(&step->grid, &step->grid.reach, step->element_size, array);
}

static bool is_mapped(acc2cuda_region *region, AddressSpan span)
{
    return acc2cuda_span_of_data(region, span.first).end >= span.end;
}

/* ---- Alternation: with the rims exchanged, the array that a step wrote can stand in for the copy of it. */

static void move(acc2cuda_region *region, const Batch *batch, enum acc2cuda_move kind, void *first,
                 void *second)
{
    batch->step.move(region, kind, &batch->step.grid, first, second);
}

static void stop_alternating(acc2cuda_region *region, Batch *batch)
{
    void *source = batch->step.source;
    void *target = batch->step.target;
    if (batch->is_exchanged) {
        move(region, batch, ACC2CUDA_EXCHANGE_RIMS, source, target);
        move(region, batch, batch->owes_copy ? ACC2CUDA_COPY_INTERIOR : ACC2CUDA_EXCHANGE_INTERIORS, target,
             source);
    } else if (batch->owes_copy) {
        move(region, batch, ACC2CUDA_COPY_INTERIOR, source, target);
    }
    batch->is_exchanged = batch->owes_copy = false;
}

/* ---- A batch's life. */

static void settle(acc2cuda_region *region, Batch *batch)
{
    if (batch->alternates)
        stop_alternating(region, batch);
    else
        acc2cuda_launch_all(region, batch);
}

static void release(acc2cuda_region *region, void *batch)
{
    settle(region, batch);
    free(batch);
}

static Batch *batch_new(const acc2cuda_step *step, bool alternates)
{
    Batch *batch = malloc(sizeof(Batch));
    if (batch) {
        memset(batch, 0, offsetof(Batch, operations));
        batch->step = *step;
        batch->alternates = alternates;
    }
    return batch;
}

/* ---- Whether a step is fit to be held. */

/* Of an input that is laid out like the grid. */
static AddressSpan span_of_input(const acc2cuda_step *step, acc2cuda_input input)
{
    AddressSpan read = acc2cuda_span(&step->grid, &step->grid.interior, step->element_size, input.address);
    size_t margin = (size_t)(input.radius * (step->grid.plane + step->grid.pitch + 1)) * step->element_size;
    return (AddressSpan){read.first - margin, read.end + margin};
}

static bool has_whole_inputs(acc2cuda_region *region, const acc2cuda_step *step)
{
    for (int i = 0; i < step->input_count; i++) {
        acc2cuda_input input = step->inputs[i];
        if (input.must_be_whole && (input.radius < 0 || !is_mapped(region, span_of_input(step, input))))
            return false;
    }
    return true;
}

static bool input_is_apart(acc2cuda_region *region, const acc2cuda_step *step, acc2cuda_input input,
                           AddressSpan span)
{
    if (!input.address)
        return true;
    if (input.radius < 0) {
        AddressSpan data = acc2cuda_span_of_data(region, (uintptr_t)input.address);
        return data.first != data.end && !spans_overlap(data, span);
    }
    return !spans_overlap(span_of_input(step, input), span);
}

/* Makes `array` one of the batch's, unless it overlaps another or something that the steps only read. */
static bool admit_array(acc2cuda_region *region, Batch *batch, void *array)
{
    const acc2cuda_step *step = &batch->step;
    AddressSpan span = reach_in(step, array);
    for (int i = 0; i < batch->array_count; i++) {
        if (batch->arrays[i] == array)
            return true;
        if (spans_overlap(span, reach_in(step, batch->arrays[i])))
            return false;
    }
    if (batch->array_count == BATCH_ARRAYS || (uintptr_t)array % step->element_size != 0 ||
        !is_mapped(region, span))
        return false;
    for (int i = 0; i < step->input_count; i++)
        if (!input_is_apart(region, step, step->inputs[i], span))
            return false;
    batch->arrays[batch->array_count++] = array;
    return true;
}

static bool admit(acc2cuda_region *region, Batch *batch, const acc2cuda_step *step)
{
    return step->target != step->source && step->previous != step->source &&
           admit_array(region, batch, step->target) && admit_array(region, batch, step->source) &&
           (!step->previous || admit_array(region, batch, step->previous));
}

static bool grids_are_equal(const acc2cuda_grid *a, const acc2cuda_grid *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static bool has_same_setting(const acc2cuda_step *a, const acc2cuda_step *b)
{
    if (!grids_are_equal(&a->grid, &b->grid) || a->element_size != b->element_size ||
        a->input_count != b->input_count)
        return false;
    for (int i = 0; i < a->input_count; i++)
        if (a->inputs[i].address != b->inputs[i].address || a->inputs[i].radius != b->inputs[i].radius)
            return false;
    return true;
}

/* ---- Fusion. */

/* A pass has the rims of two arrays in turn or, when steps read two levels, of three. */
static bool rims_repeat(const Batch *batch, const acc2cuda_step *step)
{
    const void *sources[BATCH_SWEEPS + 1];
    int count = 0;
    for (int i = 0; i < batch->count; i++)
        if (batch->operations[i].is_sweep)
            sources[count++] = batch->operations[i].source;
    sources[count] = step->source;
    if (count < 2)
        return true;
    if (sources[2] == sources[0])
        return step->source == sources[count - 2];
    if (!step->previous || sources[0] == sources[1] || sources[1] == sources[2])
        return false;
    return count < 3 || step->source == sources[count - 3];
}

static bool continues(const Batch *batch, const acc2cuda_step *step, const acc2cuda_step_call *call)
{
    if (batch->count == 0)
        return true;
    int level = acc2cuda_sweeps_in(batch, batch->count);
    return batch->count < BATCH_OPERATIONS &&
           batch->kernel.agree(&batch->operations[0].call.fused, &call->fused) &&
           acc2cuda_level_in(batch, batch->count, step->source) == level &&
           (!step->previous || acc2cuda_level_in(batch, batch->count, step->previous) == level - 1) &&
           rims_repeat(batch, step);
}

/* A loop that cannot be fused asks again at every step. */
static Layout layout_for(acc2cuda_region *region, const acc2cuda_step *step, const acc2cuda_fused *kernel)
{
    static _Thread_local struct {
        const void *function;
        const acc2cuda_device_facts *device;
        acc2cuda_grid grid;
        Layout layout;
    } last;
    const acc2cuda_device_facts *device = acc2cuda_facts(region);
    if (last.function != kernel->function || last.device != device ||
        !grids_are_equal(&last.grid, &step->grid)) {
        last.function = kernel->function;
        last.device = device;
        last.grid = step->grid;
        last.layout = acc2cuda_layout(region, step, kernel);
    }
    return last.layout;
}

static Batch *decline(acc2cuda_region *region, const char *why)
{
    if (a2c_observing)
        a2c_observe_remark(&region->site, "ran as single sweeps", why);
    return NULL;
}

static Batch *start_fusing(acc2cuda_region *region, const acc2cuda_step *step, const acc2cuda_fused *kernel)
{
    if (!acc2cuda_grid_is_regular(&step->grid))
        return decline(region, "its grid is too large, or its rows overlap or run backwards");
    if (!has_whole_inputs(region, step))
        return decline(region, "an array that it reads under a condition is not all on the device");
    Layout layout = layout_for(region, step, kernel);
    if (!layout.pays)
        return decline(region, "a pass would not be faster on this card, or ACC2CUDA_FUSION says never");
    Batch *batch = batch_new(step, false);
    if (!batch || !admit(region, batch, step)) {
        free(batch);
        return decline(region, "its arrays overlap, or are not all on the device");
    }
    batch->kernel = *kernel;
    batch->layout = layout;
    return batch;
}

int acc2cuda_hold_step(acc2cuda_region *region, const acc2cuda_step *step, const acc2cuda_fused *kernel,
                       const acc2cuda_step_call *call)
{
    Batch *held = acc2cuda_reclaim(region, release);
    Batch *batch = held;
    if (!held || held->alternates || held->kernel.function != kernel->function ||
        !has_same_setting(&held->step, step) || !admit(region, held, step))
        batch = start_fusing(region, step, kernel);
    if (!batch) {
        if (held)
            acc2cuda_hold(region, release, held);
        return 0;
    }
    if (held && batch != held)
        release(region, held);
    if (!continues(batch, step, call))
        acc2cuda_launch_all(region, batch);
    batch->step = *step;
    batch->operations[batch->count++] = (Operation){true, step->target, step->source, step->previous, *call};
    acc2cuda_launch_surplus(region, batch);
    acc2cuda_hold(region, release, batch);
    return 1;
}

/* ---- Steps that are launched at once. */

int acc2cuda_before_step(acc2cuda_region *region, const acc2cuda_step *step, void **state)
{
    Batch *batch = acc2cuda_reclaim(region, release);
    if (batch && !(batch->alternates && has_same_setting(&batch->step, step) &&
                   batch->step.source == step->source && batch->step.target == step->target)) {
        release(region, batch);
        batch = NULL;
    }
    if (!batch) {
        batch = acc2cuda_grid_is_regular(&step->grid) ? batch_new(step, true) : NULL;
        if (!batch || !admit(region, batch, step)) {
            free(batch);
            return 0;
        }
    }
    if (batch->owes_copy) {
        move(region, batch, ACC2CUDA_EXCHANGE_RIMS, step->source, step->target);
        batch->is_exchanged = !batch->is_exchanged;
        batch->owes_copy = false;
    }
    *state = batch;
    return batch->is_exchanged;
}

void acc2cuda_after_step(acc2cuda_region *region, void *state)
{
    if (!state)
        return;
    /* Fetching the step's results would release the batch. */
    acc2cuda_finish(region);
    acc2cuda_hold(region, release, state);
}

/* ---- Copies. */

/* A copy as the batch sees it. */
typedef struct {
    WideCopy whole;
    void *target, *source; /* two of its arrays */
    bool is_wide;
} Copy;

static AddressSpan span_of_copy(const Batch *batch, const WideCopy *copy, const void *origin)
{
    return acc2cuda_span(&copy->grid, &copy->grid.interior, batch->step.element_size, origin);
}

/* The one array of the batch that this side of a copy touches, if it covers its interior. */
static void *array_under(const Batch *batch, const WideCopy *copy, const void *origin, bool *is_wide)
{
    const acc2cuda_step *step = &batch->step;
    void *found = NULL;
    for (int i = 0; i < batch->array_count; i++) {
        if (!spans_overlap(span_of_copy(batch, copy, origin), reach_in(step, batch->arrays[i])))
            continue;
        Coverage coverage =
            acc2cuda_coverage(&copy->grid, origin, &step->grid, batch->arrays[i], step->element_size);
        if (found || coverage == COVERS_NOT)
            return NULL;
        found = batch->arrays[i];
        *is_wide = coverage == COVERS_MORE;
    }
    return found;
}

static bool recognise_copy(const Batch *batch, Copy *copy)
{
    const WideCopy *whole = &copy->whole;
    copy->target = array_under(batch, whole, whole->target, &copy->is_wide);
    copy->source = array_under(batch, whole, whole->source, &copy->is_wide);
    if (batch->alternates && (copy->target != batch->step.source || copy->source != batch->step.target))
        return false;
    return copy->target && copy->source &&
           (uintptr_t)copy->target - (uintptr_t)copy->source ==
               (uintptr_t)whole->target - (uintptr_t)whole->source &&
           !spans_overlap(span_of_copy(batch, whole, whole->target),
                          span_of_copy(batch, whole, whole->source));
}

static bool is_settled(const Batch *batch, const WideCopy *copy)
{
    for (int i = 0; i < batch->settled_count; i++) {
        const WideCopy *settled = &batch->settled[i];
        if (settled->target == copy->target && settled->source == copy->source &&
            grids_are_equal(&settled->grid, &copy->grid))
            return true;
    }
    return false;
}

/* Steps write only interiors, so the next such copy need only copy the interior too. */
static void launch_wide_copy(acc2cuda_region *region, Batch *batch, const WideCopy *copy)
{
    settle(region, batch);
    batch->step.move(region, ACC2CUDA_COPY_INTERIOR, &copy->grid, copy->target, copy->source);
    AddressSpan changed = span_of_copy(batch, copy, copy->target);
    WideCopy last = batch->settled[0];
    bool keeps_last = batch->settled_count > 0 &&
                      !spans_overlap(changed, span_of_copy(batch, &last, last.target)) &&
                      !spans_overlap(changed, span_of_copy(batch, &last, last.source));
    batch->settled[0] = *copy;
    batch->settled[1] = last;
    batch->settled_count = keeps_last ? 2 : 1;
}

static void take_copy(acc2cuda_region *region, Batch *batch, const Copy *copy)
{
    if (copy->is_wide && !is_settled(batch, &copy->whole)) {
        launch_wide_copy(region, batch, &copy->whole);
    } else if (batch->alternates) {
        batch->owes_copy = true;
    } else if (batch->count > 0 && batch->count < BATCH_OPERATIONS) {
        Operation *operation = &batch->operations[batch->count++];
        *operation = (Operation){.target = copy->target, .source = copy->source};
    } else {
        settle(region, batch);
        move(region, batch, ACC2CUDA_COPY_INTERIOR, copy->target, copy->source);
    }
}

/* Making the copies one after the other is the same as making them point by point. */
static bool recognise_copies(const Batch *batch, Copy *copies, int count)
{
    for (int i = 0; i < count; i++)
        if (!recognise_copy(batch, &copies[i]))
            return false;
    return count == 1 || (uintptr_t)copies[0].whole.target - (uintptr_t)copies[0].target ==
                             (uintptr_t)copies[1].whole.target - (uintptr_t)copies[1].target;
}

int acc2cuda_hold_copies(acc2cuda_region *region, const acc2cuda_grid *grid, size_t element_size,
                         void *const *origins, int count)
{
    Copy copies[ACC2CUDA_STENCIL_COPIES];
    Batch *batch = count == 1 || count == 2 ? acc2cuda_reclaim(region, release) : NULL;
    if (!batch)
        return 0;
    for (int i = 0; i < count; i++, origins += 2)
        copies[i] = (Copy){.whole = {*grid, origins[0], origins[1]}};
    bool fits = element_size == batch->step.element_size && acc2cuda_grid_is_regular(grid) &&
                recognise_copies(batch, copies, count);
    for (int i = 0; fits && i < count; i++)
        take_copy(region, batch, &copies[i]);
    acc2cuda_hold(region, release, batch);
    return fits;
}
