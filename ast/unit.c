#include "ast/unit.h"

Unit *unit_new(const Options *options, FILE *diagnostic_stream)
{
    Unit *unit = NEW(Unit);
    unit->options = *options;
    unit->diagnostics = diagnostics_new(diagnostic_stream);
    unit->root = NEW(Stmt);
    unit->root->kind = STMT_SEQUENCE;
    return unit;
}

bool unit_allows(const Unit *unit, Optimisation optimisation)
{
    return !unit->options.disabled[optimisation];
}

void unit_include(Unit *unit, const char *header)
{
    list_each (included, unit->includes)
        if (string_equal(included, header))
            return;
    list_add(&unit->includes, header);
}

void unit_report(Unit *unit, Location location, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    list_add(&unit->report, (ReportLine){location, text_string(&text)});
}
