/* The files that matter are those with a region that is waited for, those that lead to it by calls, since one
 * of them may hold the time loop, and those that any of these calls, since the loop may do so at every step.
 */
#include "driver/relink/choice.h"

#include "driver/system/command.h"

typedef struct {
    Objects candidates;
    const Object *seed; /* whose settings the others must have */
    SET(Objects) chosen, refused;
} Choice;

static bool has_waits(const Object *object)
{
    return object->carried && object->carried->waits.kept.count;
}

bool may_gain(Objects objects)
{
    list_each (object, objects)
        if (has_waits(object))
            return objects.count > 1;
    return false;
}

static bool same_words(StringList a, StringList b)
{
    return string_equal(joined(a, "\n"), joined(b, "\n"));
}

static const char *reason_to_refuse(const Choice *choice, const Object *object)
{
    if (object->unfit)
        return object->unfit;
    const Carried *own = object->carried, *wanted = choice->seed->carried;
    if (same_words(own->settings, wanted->settings) &&
        (!own->target.count || same_words(own->target, wanted->target)))
        return NULL;
    return string_format("it was compiled with other options than %s", wanted->name);
}

static void invite(Choice *choice, Object *object)
{
    if (!list_has(choice->candidates, object) || set_has(choice->chosen, object))
        return;
    if (reason_to_refuse(choice, object))
        set_add(&choice->refused, object);
    else
        set_add(&choice->chosen, object);
}

static bool meets_chosen(const Choice *choice, Objects neighbours)
{
    list_each (neighbour, neighbours)
        if (set_has(choice->chosen, neighbour))
            return true;
    return false;
}

static Objects choose_around_seed(Choice *choice)
{
    list_each (object, choice->candidates)
        if (has_waits(object))
            invite(choice, object);
    list_each (object, choice->chosen.list)
        list_each (caller, object->callers.list)
            invite(choice, caller);
    Objects leading = choice->chosen.list, connected = {0};
    list_each (object, leading)
        list_each (callee, object->callees.list)
            invite(choice, callee);
    list_each (object, choice->candidates)
        if (set_has(choice->chosen, object) &&
            (meets_chosen(choice, object->callers.list) || meets_chosen(choice, object->callees.list)))
            list_add(&connected, object);
    return connected;
}

Objects choose_objects(Objects taken, StringList *account)
{
    Choice choice = {0};
    Objects chosen = {0};
    StringList tried = {0};
    list_each (seed, taken) {
        const char *settings = has_waits(seed) ? joined(seed->carried->settings, "\n") : NULL;
        if (chosen.count || !settings || has_word(tried, settings))
            continue;
        if (!seed->unfit)
            list_add(&tried, settings);
        choice = (Choice){.candidates = taken, .seed = seed};
        chosen = choose_around_seed(&choice);
    }
    list_each (object, choice.refused.list)
        list_add(account,
                 string_format("%s stays apart: %s", object_name(object), reason_to_refuse(&choice, object)));
    return chosen;
}
