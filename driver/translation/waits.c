#include "driver/translation/waits.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "driver/system/command.h"
#include "transforms/directives/defer.h"

static bool note_region(Stmt **slot, void *context)
{
    Waits *waits = context;
    if (!stmt_is_compute_region(*slot))
        return true;
    /* The directive's own place may be a continuation line, which only the source on disk shows. */
    Location at = (*slot)->location.file ? (*slot)->location : (*slot)->directive->location;
    const char *place = string_format("%s:%d", at.file ? at.file->name : "", at.line);
    const char *reason = region_not_deferred(*slot);
    list_add(reason ? &waits->kept : &waits->put_off, place);
    if (reason)
        list_add(&waits->reasons, reason);
    return false;
}

Waits waits_of(Unit *unit)
{
    Waits waits = {0};
    walk_stmt(&unit->root, &(Visitor){.stmt = note_region, .context = &waits});
    return waits;
}

bool gains_across_files(Waits apart, Waits together)
{
    list_each (place, together.kept)
        if (!has_word(apart.kept, place))
            return false;
    return together.put_off.count > apart.put_off.count;
}
