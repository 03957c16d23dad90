/* The iterations of a band are independent, so only a thread's own accesses in the loop can tell that a
 * track's cells are in registers. None may reach them but the track's own, unless all of them only read. */
#include "transforms/schedules/lines/tracks.h"

#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/schedules/band/estimate.h"

/* Tracks are compared in pairs, and the launcher tests what that leaves open. */
enum { MOST_TRACKS = 96, MOST_TESTS = 24 };

typedef struct {
    const Band *band;
    const NestLoop *loop;
    TrackList tracks;
    AccessList others;  /* on no track */
    SymbolSet outer;    /* the variables that the body does not declare */
    SymbolSet changed;  /* those of them that it may change */
    int64_t most_steps; /* before two tracks meet, where that is a constant */
    TrackTests tests;
} Survey;

/* ---- Sorting accesses into tracks */

static bool launcher_knows(const Survey *survey, Expr *value)
{
    return value && launcher_may_evaluate(survey->band->kernel, value);
}

static void add_tap(Track *track, Access *access, int offset)
{
    int place = 0;
    while (place < track->taps.count && track->taps.items[place]->offset < offset)
        place++;
    if (place == track->taps.count || track->taps.items[place]->offset != offset) {
        Tap *tap = NEW(Tap);
        *tap = (Tap){.element = {.type = type_unqualified(access->type), .name = access_array_name(access)},
                     .offset = offset};
        list_insert(&track->taps, place, tap);
    }
    list_add(&track->taps.items[place]->element.accesses, access);
    track->is_stored |= access->is_write;
}

static bool put_on_track(Survey *survey, Access *access)
{
    if (!access_is_plain(access) || expr_is_bit_field(access->expr) || !expr_is_pure(access->expr))
        return false;
    /* One that does not name its local array may lie in a callee. */
    if (!access->base && !lvalue_variable(access->expr))
        return false;
    int64_t value = 0;
    list_each (track, survey->tracks)
        if (access_trails(track->anchor, access, &value) && llabs(value) <= LONGEST_SPAN / 2) {
            add_tap(track, access, (int)value);
            return true;
        }
    Expr *stride = access_stride(access, survey->loop);
    if (survey->tracks.count == MOST_TRACKS || !launcher_knows(survey, stride) ||
        (constant_integer(stride, &value) && value == 0))
        return false;
    Track *track = NEW(Track);
    *track = (Track){.anchor = access, .stride = stride, .is_local = !access->base};
    add_tap(track, access, 0);
    list_add(&survey->tracks, track);
    return true;
}

/* Returns false if an access may be to anything. */
static bool sort_accesses(Survey *survey)
{
    AccessList accesses = loop_accesses(survey->loop), locals = loop_local_accesses(survey->loop);
    list_each (access, accesses)
        if (!access->base || access->is_through_table)
            return false;
    list_each (access, locals)
        list_add(&accesses, access);
    list_each (access, accesses)
        if (!put_on_track(survey, access))
            list_add(&survey->others, access);
    return true;
}

/* ---- One track */

static bool find_extents(Track *track, Stmt *body)
{
    bool has_sure = false, has_stored = false;
    list_each (tap, track->taps) {
        tap->is_sure = element_is_always_touched(&tap->element, body);
        if (!tap->is_sure && tap->element.is_stored)
            return false;
        if (!tap->is_sure)
            continue;
        track->first_sure = has_sure ? track->first_sure : tap->offset;
        track->last_sure = tap->offset;
        track->is_loaded = tap->element.is_loaded || !tap->element.is_stored;
        has_sure = true;
        if (tap->element.is_stored) {
            track->first_stored = has_stored ? track->first_stored : tap->offset;
            track->last_stored = tap->offset;
            has_stored = true;
        }
    }
    return has_sure;
}

static bool is_set_in_a_step(const Symbol *variable, void *survey)
{
    return !set_has(((const Survey *)survey)->outer, variable);
}

static bool can_precede_loop(const Survey *survey, Expr *address, const Symbol *array)
{
    SymbolList variables = expr_free_variables(address);
    list_each (variable, variables)
        if (variable != array && !list_has(survey->band->kernel->parameters, variable) &&
            (!set_has(survey->outer, variable) || set_has(survey->changed, variable)))
            return false;
    return expr_is_pure(address) && !effects_of_expr(address).reads_memory;
}

/* In the program's own words if they can be used there. */
static Expr *starting_address(Survey *survey, const Access *access)
{
    const LoopShape *shape = &survey->loop->shape;
    Substitution first_step = {0};
    map_put(&first_step.values, shape->index, loop_index_at(shape, expr_int(0)));
    Expr *lvalue = without_temporaries(survey->band->temporaries, access->expr, is_set_in_a_step, survey);
    Expr *address = expr_unary(OP_ADDRESS, clone_expr(lvalue, &first_step));
    if (can_precede_loop(survey, address, access->base ? NULL : lvalue_variable(access->expr)))
        return address;
    address = access_starting_address(survey->band->nest, access);
    return address && !effects_of_expr(address).reads_memory ? address : NULL;
}

/* Works out only an address that the program is sure to. */
static bool find_start(Survey *survey, Track *track)
{
    list_each (tap, track->taps)
        list_each (access, tap->element.accesses) {
            if (!tap->is_sure || (access->is_conditional && expr_may_trap_apart_from_loads(access->expr)))
                continue;
            Expr *address = starting_address(survey, access);
            if (!address)
                break;
            Type *type = type_pointer_to(
                track->is_stored ? tap->element.type : type_qualified(tap->element.type, QUALIFIER_CONST));
            address = track->is_stored ? expr_cast(address, type) : expr_convert(address, type);
            track->start = address;
            track->start_offset = tap->offset;
            return true;
        }
    return false;
}

static bool may_turn(const Band *band, const Track *track)
{
    enum { FARTHEST_CELLS = 64 }; /* in bytes */
    const Expr *gap = access_usual_stride(track->anchor, band->axes.items[0]->loop);
    int64_t across = 0, along = 1;
    constant_integer(track->stride, &along);
    return !track->is_local && llabs(along) <= FARTHEST_CELLS / type_size(track->anchor->type) &&
           !(gap && constant_integer(gap, &across) && llabs(across) <= llabs(along));
}

/* ---- Two tracks */

static void require(Survey *survey, Expr *test)
{
    survey->tests.apart = condition_and(survey->tests.apart, test);
}

static Expr *is_not_zero(const Expr *value)
{
    return expr_folded(OP_NOT_EQUAL, expr_copy(value), expr_int(0));
}

/* How far the first cells of one track may lie beyond those of another, if they start together. */
static int lead(const Track *one, const Track *other)
{
    return list_last(one->taps)->offset - other->taps.items[0]->offset;
}

/* Two tracks in one array that move alike are apart if one never comes to a cell of the other, or only after
 * the loop has ended. */
static bool keep_apart(Survey *survey, const Track *one, const Track *other)
{
    int64_t steps = 0, distance = 0, stride = 0;
    if (access_trails(one->anchor, other->anchor, &steps)) {
        int64_t most = steps > 0 ? steps - lead(one, other) : -steps - lead(other, one);
        if (most <= 2 * (int64_t)LONGEST_SPAN)
            return false;
        survey->most_steps = most < survey->most_steps ? most : survey->most_steps;
        return true;
    }
    Expr *between = access_distance(one->anchor, other->anchor);
    if (!launcher_knows(survey, between) || !expr_equal(one->stride, other->stride))
        return false;
    if (constant_integer(between, &distance) && constant_integer(one->stride, &stride))
        return distance % stride != 0;
    if (condition_terms(survey->tests.apart).count >= MOST_TESTS)
        return false;
    Expr *quotient = expr_folded(OP_DIVIDE, expr_copy(between), expr_copy(one->stride));
    Expr *count = loop_trip_count(&survey->loop->shape);
    Expr *is_beyond = expr_binary(OP_GREATER_EQUAL, expr_copy(quotient),
                                  expr_folded(OP_ADD, expr_copy(count), expr_int(lead(one, other))));
    Expr *is_behind =
        expr_binary(OP_LESS_EQUAL, quotient, expr_binary(OP_SUBTRACT, expr_int(-lead(other, one)), count));
    Expr *misses = is_not_zero(expr_folded(OP_REMAINDER, between, expr_copy(one->stride)));
    require(survey, expr_folded(OP_OR, expr_binary(OP_OR, is_beyond, is_behind), misses));
    return true;
}

static bool keep_bases_apart(Survey *survey, const Track *track, const Access *other)
{
    if (track->is_local || !other->base)
        return true;
    survey->tests.needs_disjoint = true;
    return survey->band->disjoint != NULL;
}

static bool keep_others_away(Survey *survey, const Track *track)
{
    list_each (access, survey->others)
        if ((track->is_stored || access->is_write) &&
            (accesses_share_base(track->anchor, access) || !keep_bases_apart(survey, track, access)))
            return false;
    /* With a stride of 0 its cells are one. */
    if (track->is_stored)
        require(survey, is_not_zero(track->stride));
    list_each (other, survey->tracks) {
        if (other == track || !(track->is_stored || other->is_stored))
            continue;
        if (!accesses_share_base(track->anchor, other->anchor)) {
            if (!keep_bases_apart(survey, track, other->anchor))
                return false;
            continue;
        }
        require(survey, is_not_zero(track->stride));
        /* In one order, so that both tracks ask for the same test. */
        bool is_later = other_index < list_index(survey->tracks, track);
        if (!(is_later ? keep_apart(survey, other, track) : keep_apart(survey, track, other)))
            return false;
    }
    return true;
}

/* ---- A loop */

static bool can_be_staged(Survey *survey, Track *track)
{
    /* An array that is passed by value is quicker to read where it is. */
    if (list_has(survey->band->kernel->parameters, lvalue_variable(track->anchor->expr)) ||
        !find_extents(track, survey->loop->stmt->body))
        return false;
    track->may_turn = may_turn(survey->band, track);
    /* A store that nothing reads waits for nothing. */
    if (!track->is_loaded && track_span(track) == 0 && !track->may_turn)
        return false;
    Survey before = *survey;
    before.tests.apart = expr_copy(survey->tests.apart);
    if (find_start(survey, track) && keep_others_away(survey, track))
        return true;
    *survey = before;
    return false;
}

TrackList tracks_to_stage(const Band *band, const NestLoop *loop, TrackTests *tests)
{
    Survey survey = {.band = band, .loop = loop, .most_steps = INT64_MAX};
    TrackList staged = {0};
    if (!sort_accesses(&survey))
        return staged;
    SymbolList outer = stmt_free_variables(loop->stmt->body);
    set_add_all(&survey.outer, outer);
    Effects effects = effects_of_stmt(loop->stmt->body);
    set_add_all(&survey.changed, effects.written);
    set_add_all(&survey.changed, effects.escaping);
    list_each (track, survey.tracks)
        if (can_be_staged(&survey, track))
            list_add(&staged, track);
    if (survey.most_steps < INT64_MAX)
        require(&survey,
                expr_folded(OP_LESS_EQUAL, loop_trip_count(&loop->shape), expr_int(survey.most_steps)));
    *tests = survey.tests;
    return staged;
}
