#include "driver/translation/waits.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "driver/system/command.h"

typedef struct {
    const Program *program;
    Waits waits;
} Survey;

static bool note_region(Stmt **slot, void *context)
{
    Survey *survey = context;
    Waits *waits = &survey->waits;
    if (!stmt_is_compute_region(*slot))
        return true;
    /* The directive's own place may be a continuation line, which only the source on disk shows. */
    Location at = (*slot)->location.file ? (*slot)->location : (*slot)->directive->location;
    const char *place = string_format("%s:%d", at.file ? at.file->name : "", at.line);
    const char *reason = map_get(&survey->program->not_deferred, (*slot)->directive);
    list_add(reason ? &waits->kept : &waits->put_off, place);
    if (reason)
        list_add(&waits->reasons, reason);
    return false;
}

Waits waits_of(const Program *program)
{
    Survey survey = {.program = program};
    walk_stmt(&program->unit->root, &(Visitor){.stmt = note_region, .context = &survey});
    return survey.waits;
}

bool gains_across_files(Waits apart, Waits together)
{
    list_each (place, together.kept)
        if (!has_word(apart.kept, place))
            return false;
    return together.put_off.count > apart.put_off.count;
}
