#include "transforms/program/variant.h"

#include <stdarg.h>

#include "ast/edit/clone.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/program/kernel.h"

const char *schedule_name(Schedule schedule)
{
#define SCHEDULE_NAME(id, name, optimisation) #name,
    static const char *const names[] = {SCHEDULES(SCHEDULE_NAME) TESTED_FORMS(SCHEDULE_NAME)};
    return names[schedule];
}

void variant_depends_on(Variant *variant, const char *when)
{
    list_each (known, variant->when)
        if (string_equal(known, when))
            return;
    list_add(&variant->when, when);
}

void variant_require(Variant *variant, const Expr *condition, const char *when)
{
    Expr *untested = condition_beyond(expr_copy(condition), variant->kernel->tested);
    if (condition_is_true(untested))
        return;
    variant->guard = condition_and(variant->guard, untested);
    variant_depends_on(variant, when);
}

void variant_explain(Variant *variant, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    variant->reason = text_string(&text);
    list_each (note, variant->notes)
        if (string_equal(note.text, variant->reason))
            return;
    report_add(&variant->notes, variant->kernel->location, "%s", variant->reason);
}

bool variant_is_fused_in_time(const Variant *variant)
{
    return variant->schedule == SCHEDULE_TIME_STEP || variant->schedule == SCHEDULE_COPY_BACK ||
           variant->recurs;
}

const char *variant_remark(const Variant *variant)
{
    return variant->when.count ? " (behind a check at launch)" : "";
}
