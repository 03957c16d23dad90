/* The text is a title with the version, a line of tab-separated fields for each record, and a checksum. */
#include "runtime/tuning/records.h"

#include "runtime/core/fault.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TITLE "acc2cuda tuning "
static const char HEADING[] = TITLE "1\n";
static const char UNDECIDED[] = "undecided";
typedef struct {
    char text[sizeof "checksum 0123456789abcdef\n"];
} Ending;

/* ---- Records */

/* As it can stand in a field. */
static char *plain_copy(const char *text)
{
    char *copy = a2c_duplicate(text, strlen(text) + 1);
    for (char *c = copy; *c; c++)
        if (*c == '\t' || *c == '\n')
            *c = ' ';
    return copy;
}

static bool is_copy_of(const char *copy, const char *text)
{
    for (; *copy && (*copy == *text || (*copy == ' ' && (*text == '\t' || *text == '\n'))); copy++)
        text++;
    return !*copy && !*text;
}

static bool is_record_for(const Record *record, const RecordName *name, const Contest *contest)
{
    const RecordName *own = &record->name;
    bool agrees = record->contest.count == contest->count && is_copy_of(own->size, name->size) &&
                  is_copy_of(own->kernel, name->kernel) && is_copy_of(own->card, name->card) &&
                  is_copy_of(own->build, name->build) && is_copy_of(own->program, name->program);
    for (int i = 0; agrees && i < contest->count; i++)
        agrees = acc2cuda_shapes_agree(record->contest.entrants[i].shape, contest->entrants[i].shape);
    return agrees;
}

static Record *add_record(Records *records, const RecordName *name, const Contest *contest)
{
    Record record = {.name = {plain_copy(name->program), plain_copy(name->build), plain_copy(name->card),
                              plain_copy(name->kernel), plain_copy(name->size)},
                     .contest = *contest};
    return *vector_add(records) = a2c_duplicate(&record, sizeof record);
}

Record *a2c_record_for(Records *records, const RecordName *name, const Contest *contest)
{
    vector_each (record, records)
        if (is_record_for(*record, name, contest))
            return *record;
    return add_record(records, name, contest);
}

static void free_record(Record *record)
{
    free(record->name.program);
    free(record->name.build);
    free(record->name.card);
    free(record->name.kernel);
    free(record->name.size);
    free(record);
}

bool a2c_drop_other_builds(Records *records, const RecordName *name)
{
    size_t count = records->count;
    records->count = 0;
    for (size_t i = 0; i < count; i++) {
        Record *record = records->items[i];
        if (is_copy_of(record->name.program, name->program) && !is_copy_of(record->name.build, name->build))
            free_record(record);
        else
            records->items[records->count++] = record;
    }
    return records->count < count;
}

void a2c_free_records(Records *records)
{
    vector_each (record, records)
        free_record(*record);
    free(records->items);
    *records = (Records){0};
}

/* ---- Writing */

static Ending ending_after(const char *text, size_t bytes)
{
    Ending ending;
    snprintf(ending.text, sizeof ending.text, "checksum %016" PRIx64 "\n", hash_of_bytes(0, text, bytes));
    return ending;
}

static void write_shape(FILE *output, acc2cuda_shape shape)
{
    fprintf(output, "%dx%dx%d*%d", shape.x, shape.y, shape.z, shape.turns);
}

static void write_record(FILE *output, const Record *record)
{
    const RecordName *name = &record->name;
    const Contest *contest = &record->contest;
    fprintf(output, "%s\t%s\t%s\t%s\t%s\t", name->program, name->build, name->card, name->kernel, name->size);
    if (contest->is_decided)
        write_shape(output, contest->entrants[contest->winner].shape);
    else
        fputs(UNDECIDED, output);
    for (const Entrant *entrant = contest->entrants; entrant < contest->entrants + contest->count;
         entrant++) {
        fputc('\t', output);
        write_shape(output, entrant->shape);
        for (int i = 0; i < entrant->count; i++)
            fprintf(output, " %ld", entrant->times[i]);
    }
    fputc('\n', output);
}

char *a2c_records_as_text(const Records *records)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *output = open_memstream(&text, &bytes);
    if (!output)
        a2c_fault(acc_error_out_of_memory, "the host is out of memory");
    fputs(HEADING, output);
    vector_each (record, records)
        write_record(output, *record);
    fflush(output);
    fputs(ending_after(text, bytes).text, output);
    fclose(output);
    return text;
}

/* ---- Reading */

/* Of digits that follow `lead`, if that is not 0. Negative if there are none, or far too many. */
static long take_number(char **text, char lead)
{
    if (lead && **text != lead)
        return -1;
    char *start = *text + (lead != 0);
    if (!isdigit((unsigned char)*start))
        return -1;
    long number = strtol(start, text, 10);
    return *text - start < 18 ? number : -1;
}

static bool read_shape(char **text, acc2cuda_shape *shape)
{
    int *parts[] = {&shape->x, &shape->y, &shape->z, &shape->turns};
    for (int i = 0; i < 4; i++) {
        long number = take_number(text, "\0xx*"[i]);
        if (number < 1 || number > INT32_MAX)
            return false;
        *parts[i] = (int)number;
    }
    return true;
}

/* The winner follows from the times again. */
static bool read_record(Records *records, char *line)
{
    RecordName name;
    char *winner = NULL;
    char **fields[] = {&name.program, &name.build, &name.card, &name.kernel, &name.size, &winner};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        *fields[i] = strsep(&line, "\t");
    Contest contest = {0};
    for (char *field; (field = strsep(&line, "\t"));) {
        acc2cuda_shape shape;
        if (contest.count == ACC2CUDA_MOST_SHAPES || !read_shape(&field, &shape))
            return false;
        for (int entrant = a2c_enter_shape(&contest, shape); *field;) {
            long time = take_number(&field, ' ');
            if (time < 0)
                return false;
            a2c_add_time(&contest, entrant, time);
        }
    }
    return contest.count > 0 && add_record(records, &name, &contest);
}

static bool read_records(Records *records, char *text, size_t bytes)
{
    size_t ending_bytes = sizeof(Ending) - 1;
    if (strlen(text) != bytes || bytes < strlen(HEADING) + ending_bytes)
        return false;
    char *ending = text + bytes - ending_bytes;
    if (ending[-1] != '\n' || strcmp(ending, ending_after(text, bytes - ending_bytes).text) != 0)
        return false;
    for (char *rest = text + strlen(HEADING); rest < ending;)
        if (!read_record(records, strsep(&rest, "\n")))
            return false;
    return true;
}

/* Or with as much of it as there is room for. */
static bool starts_like(const char *text, size_t bytes, const char *start)
{
    return memcmp(text, start, bytes < strlen(start) ? bytes : strlen(start)) == 0;
}

TextState a2c_records_from_text(Records *records, char *text, size_t bytes)
{
    if (!starts_like(text, bytes, TITLE))
        return TEXT_IS_FOREIGN;
    if (!starts_like(text, bytes, HEADING))
        return TEXT_IS_STALE;
    if (bytes == 0 || read_records(records, text, bytes))
        return TEXT_IS_SOUND;
    a2c_free_records(records);
    return TEXT_IS_DAMAGED;
}
