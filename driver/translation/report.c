/* What --report prints. */
#include "driver/translation/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *file, *text;
    int line, order;
} Remark;

static int compare_places(const Remark *a, const Remark *b)
{
    int by_file = strcmp(a->file, b->file);
    return by_file ? by_file : a->line - b->line;
}

static int compare_remarks(const void *a, const void *b)
{
    int by_place = compare_places(a, b);
    return by_place ? by_place : ((const Remark *)a)->order - ((const Remark *)b)->order;
}

void print_report(const Unit *unit, FILE *stream)
{
    int count = unit->report.count;
    Remark *remarks = NEW_ARRAY(Remark, count + 1);
    list_each (entry, unit->report) {
        const char *file = entry.location.file ? entry.location.file->name : unit->options.input;
        remarks[entry_index] = (Remark){file, entry.text, entry.location.line, entry_index};
    }
    qsort(remarks, count, sizeof *remarks, compare_remarks);
    for (int i = 0; i < count; i++)

        fprintf(stream, "%s:%d: %s\n", remarks[i].file, remarks[i].line, remarks[i].text);
}
