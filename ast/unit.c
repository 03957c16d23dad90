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

static void add_line(Report *report, Location location, const char *format, va_list arguments)
{
    Text text = {0};
    text_vprintf(&text, format, arguments);
    list_add(report, (ReportLine){location, text_string(&text)});
}

void unit_report(Unit *unit, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(&unit->report, location, format, arguments);
    va_end(arguments);
}

void report_add(Report *report, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(report, location, format, arguments);
    va_end(arguments);
}
