/* Holds launches for as long as they follow a join. Once it is whole, its kernel runs if the arguments are
 * what the compiler took them for: equal where they share a place, and otherwise leading to different bytes.
 */
#include "runtime/data/data.h"
#include "runtime/join/joins.h"
#include "runtime/join/prospects.h"
#include "runtime/launches/extent.h"
#include "runtime/observe/observe.h"
#include "runtime/pending/formulas.h"
#include "runtime/queue/pool.h"
#include "runtime/regions/regions.h"
#include "runtime/regions/spare.h"
#include "runtime/replay/run.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    acc2cuda_launcher *alone;
    Site site;
    int first, count; /* of the arguments */
} Offered;

typedef struct {
    const acc2cuda_joins *joins;
    uint64_t key;
    uint64_t followed; /* a bit for each join that the launches so far agree with */
    int launch_count, argument_count;
    size_t word_count;
    SpareLaunch spare; /* the first launch, once a joint kernel has done without it */
    Offered launches[ACC2CUDA_JOIN_MEMBERS];
    acc2cuda_argument arguments[ACC2CUDA_JOIN_ARGUMENTS];
    Range touched[ACC2CUDA_JOIN_ARGUMENTS];
    acc2cuda_word words[ACC2CUDA_JOIN_WORDS];
} Gathering;

/* ---- The launches that are held */

/* Empty unless the variable is present, and so within the reach of other members. */
static Range place_of_result(Device *device, Range host)
{
    lock_device(device);
    const Mapping *mapping = a2c_containing(device, host);
    Range place = mapping ? range_at(device_address(mapping, host.start), range_bytes(host)) : (Range){0};
    unlock_device(device);
    return place;
}

static bool find_touched(Region *region, const acc2cuda_argument *argument, Range *touched)
{
    char *pointer = *(char *const *)argument->value;
    *touched = argument->count >= 0 ? range_at(pointer + argument->first, (size_t)argument->count)
                                    : a2c_data_around(region, pointer);
    if (argument->use == ACC2CUDA_USE_REDUCES)
        *touched = place_of_result(region->device, *touched);
    return argument->count >= 0 || touched->start;
}

/* Returns whether all that the launch touches is known. If not, a pointer may lie outside its own data, as
 * that of a[1000:n] does, and in a later region the launcher's tests would take it for part of other data. */
static bool keep(Region *region, Gathering *gathering, acc2cuda_launcher *alone,
                 const acc2cuda_argument *arguments, int count)
{
    bool is_known = true;
    gathering->launches[gathering->launch_count++] =
        (Offered){alone, region->site, gathering->argument_count, count};
    for (int i = 0; i < count; i++) {
        const acc2cuda_argument *given = &arguments[i];
        if (given->use != ACC2CUDA_USE_VALUE)
            is_known &= find_touched(region, given, &gathering->touched[gathering->argument_count]);
        if (given->pending)
            acc2cuda_share_pending(given->pending);
        acc2cuda_argument *own = &gathering->arguments[gathering->argument_count++];
        *own = *given;
        own->value = memcpy(gathering->words + gathering->word_count, given->value, given->size);
        gathering->word_count += (given->size + sizeof(acc2cuda_word) - 1) / sizeof(acc2cuda_word);
    }
    return is_known;
}

static void launch_alone(Region *region, acc2cuda_launcher *alone, const acc2cuda_argument *arguments,
                         int count)
{
    const acc2cuda_argument *each[ACC2CUDA_JOIN_ARGUMENTS];
    for (int i = 0; i < count; i++)
        each[i] = &arguments[i];
    alone(region, each);
}

static void end_gathering(Gathering *gathering, bool was_joined)
{
    for (int i = 0; i < gathering->argument_count; i++)
        if (gathering->arguments[i].pending)
            acc2cuda_drop_pending(gathering->arguments[i].pending);
    a2c_note_join(gathering->key, was_joined);
    free(gathering);
}

static void launch_singly(Region *region, const Gathering *gathering)
{
    for (const Offered *launch = gathering->launches; launch < gathering->launches + gathering->launch_count;
         launch++) {
        region->site = launch->site;
        launch_alone(region, launch->alone, gathering->arguments + launch->first, launch->count);
        acc2cuda_finish(region);
    }
}

static void release(Region *region, void *gathering)
{
    launch_singly(region, gathering);
    end_gathering(gathering, false);
}

/* ---- A first launch whose values were computed again */

static bool describe_spare(Region *region, Gathering *gathering)
{
    SpareLaunch *spare = &gathering->spare;
    *spare = (SpareLaunch){0};
    bool is_known = true;
    lock_device(region->device);
    for (int i = 0; i < gathering->launches[0].count; i++) {
        if (gathering->arguments[i].use == ACC2CUDA_USE_READS)
            *vector_add(&spare->inputs) = gathering->touched[i];
        else if (gathering->arguments[i].use == ACC2CUDA_USE_WRITES)
            is_known &= a2c_add_spare_output(region->device, spare, gathering->touched[i]);
    }
    unlock_device(region->device);
    return is_known;
}

static void end_spare(Region *region, Gathering *gathering)
{
    lock_device(region->device);
    a2c_end_spare(region, &gathering->spare);
    unlock_device(region->device);
}

static void release_spare(Region *region, void *held)
{
    Gathering *gathering = held;
    lock_device(region->device);
    bool is_needless = a2c_spare_is_needless(&gathering->spare);
    unlock_device(region->device);
    gathering->launch_count = !is_needless;
    launch_singly(region, gathering);
    if (a2c_observing && is_needless)
        a2c_observe_remark(&gathering->launches[0].site, "was left out", "its arrays were freed unread");
    end_spare(region, gathering);
    end_gathering(gathering, is_needless);
}

static void hold_as_spare(Region *region, Gathering *gathering)
{
    acc2cuda_hold(region, release_spare, gathering);
    region->thread->held.spare = &gathering->spare;
}

/* ---- What the compiler took for granted */

/* Fills in the joint launcher's arguments, as far as they have come. */
static bool places_agree(const Gathering *gathering, const Join *join, const acc2cuda_argument **placed,
                         int *places)
{
    memset(placed, 0, sizeof(const acc2cuda_argument *[ACC2CUDA_JOIN_ARGUMENTS]));
    for (int member = 0, at = 0; member < gathering->launch_count; member++)
        for (int i = 0; i < gathering->launches[member].count; i++, at++) {
            const acc2cuda_argument *argument = &gathering->arguments[at];
            const acc2cuda_argument **place = &placed[places[at] = join->members.items[member].places[i]];
            if (*place && memcmp((*place)->value, argument->value, argument->size) != 0)
                return false;
            *place = argument;
        }
    return true;
}

static bool arrays_are_apart(const Gathering *gathering, const int *places)
{
    int pointers[ACC2CUDA_JOIN_ARGUMENTS], count = 0;
    for (int i = 0; i < gathering->argument_count; i++)
        if (gathering->arguments[i].use != ACC2CUDA_USE_VALUE)
            pointers[count++] = i;
    for (const int *written = pointers; written < pointers + count; written++) {
        if (gathering->arguments[*written].use != ACC2CUDA_USE_WRITES)
            continue;
        for (const int *other = pointers; other < pointers + count; other++)
            if (places[*other] != places[*written] &&
                range_overlaps(gathering->touched[*other], gathering->touched[*written]))
                return false;
    }
    return true;
}

/* A fault, and the time, go under the last launch's line. */
static bool launch_joint(Region *region, const Gathering *gathering, const Join *join,
                         const acc2cuda_argument *const *placed)
{
    const char *directive = region->site.directive;
    region->site.directive = "the joined kernels that end here";
    bool is_made = join->joint(region, placed);
    region->site.directive = directive;
    if (a2c_observing && is_made)
        a2c_observe_remark(&gathering->launches[0].site, "was joined with the kernels after it", NULL);
    return is_made;
}

/* Then no kernel can reach it through a pointer, and the host will not wait for the whole queue. */
static bool result_may_stay(const Region *region, const Gathering *gathering)
{
    int last = gathering->argument_count - 1;
    return last >= 0 && a2c_result_may_stay(region, *(void *const *)gathering->arguments[last].value);
}

static void launch_first(Region *region, const Gathering *gathering)
{
    Site own = region->site;
    region->site = gathering->launches[0].site;
    launch_alone(region, gathering->launches[0].alone, gathering->arguments, gathering->launches[0].count);
    if (a2c_observing)
        a2c_observe_remark(&region->site, "ran after the kernels that follow it",
                           "it shares no data with them");
    region->site = own;
}

/* A joint kernel needs all its members' data at once, so none of that can be sent home to make room. */
static bool lacks_room(Device *device)
{
    lock_device(device);
    bool is_nearly_full = a2c_pool_is_nearly_full(device);
    unlock_device(device);
    return is_nearly_full;
}

/* Returns false to decline. Otherwise it has ended the gathering, or holds what is left of it. */
static bool make_join(Region *region, Gathering *gathering, const Join *join,
                      const acc2cuda_argument *const *placed)
{
    if (lacks_room(region->device) ||
        (join->first == ACC2CUDA_FIRST_FOLLOWS && !result_may_stay(region, gathering)))
        return false;
    bool recomputes = join->first == ACC2CUDA_FIRST_IS_RECOMPUTED;
    bool is_made =
        (!recomputes || describe_spare(region, gathering)) && launch_joint(region, gathering, join, placed);
    if (is_made && join->first == ACC2CUDA_FIRST_FOLLOWS)
        launch_first(region, gathering);
    if (is_made && recomputes)
        hold_as_spare(region, gathering);
    else if (is_made)
        end_gathering(gathering, true);
    else if (recomputes)
        end_spare(region, gathering);
    return is_made;
}

/* Gives up the joins that the latest launch's arguments do not fit. Returns whether it was the last of one,
 * which is made. */
static bool follow_joins(Region *region, Gathering *gathering)
{
    for (uint64_t rest = gathering->followed; rest; rest &= rest - 1) {
        const Join *join = &gathering->joins->all.items[__builtin_ctzll(rest)];
        const acc2cuda_argument *placed[ACC2CUDA_JOIN_ARGUMENTS];
        int places[ACC2CUDA_JOIN_ARGUMENTS] = {0};
        bool fits = places_agree(gathering, join, placed, places);
        bool is_whole = gathering->launch_count == (int)join->members.count;
        if (fits && is_whole && arrays_are_apart(gathering, places) &&
            make_join(region, gathering, join, placed))
            return true;
        if (!fits || is_whole)
            gathering->followed &= ~(rest & -rest);
    }
    return false;
}

/* ---- Offers */

static void hold(Region *region, Gathering *gathering)
{
    acc2cuda_hold(region, release, gathering);
}

/* Returns whether it has taken the launch. If not, the earlier ones are made. */
static bool go_on(Region *region, Gathering *gathering, acc2cuda_launcher *alone,
                  const acc2cuda_argument *arguments, int count)
{
    vector_each (join, &gathering->joins->all)
        if (gathering->launch_count >= (int)join->members.count ||
            join->members.items[gathering->launch_count].alone != alone)
            gathering->followed &= ~(UINT64_C(1) << (join - gathering->joins->all.items));
    if (gathering->followed) {
        if (!keep(region, gathering, alone, arguments, count))
            gathering->followed = 0;
        if (follow_joins(region, gathering))
            return true;
        if (gathering->followed) {
            hold(region, gathering);
            return true;
        }
        /* Its results and its pointers need its own region. */
        gathering->launch_count--;
    }
    hold(region, gathering);
    a2c_release_held(region->thread);
    region->makes_held_launches = false;
    return false;
}

static Gathering *gathering_new(const acc2cuda_joins *joins, const acc2cuda_argument *arguments, int count)
{
    uint64_t key = (uintptr_t)joins;
    for (const acc2cuda_argument *argument = arguments; argument < arguments + count; argument++)
        if (argument->use != ACC2CUDA_USE_VALUE)
            key = mixed(key, *(const uintptr_t *)argument->value);
    Gathering *gathering = a2c_may_be_joined(key) ? malloc(sizeof *gathering) : NULL;
    if (!gathering)
        return NULL;
    gathering->joins = joins;
    gathering->key = key;
    gathering->followed = (UINT64_C(1) << joins->all.count) - 1;
    gathering->launch_count = gathering->argument_count = 0;
    gathering->word_count = 0;
    return gathering;
}

void acc2cuda_offer_member(Region *region, acc2cuda_launcher *alone, const acc2cuda_joins *joins,
                           const acc2cuda_argument *arguments, int count)
{
    Gathering *gathering = acc2cuda_reclaim(region, release);
    if (gathering && go_on(region, gathering, alone, arguments, count))
        return;
    gathering = joins && !lacks_room(region->device) ? gathering_new(joins, arguments, count) : NULL;
    if (!gathering || !go_on(region, gathering, alone, arguments, count))
        launch_alone(region, alone, arguments, count);
}
