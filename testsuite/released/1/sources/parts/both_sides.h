/* Runs `probe` on the host and on the device, and prints every value that it records with its line. */
#include <stdio.h>

enum { MOST_VALUES = 400 };

typedef struct {
    int count;
    int lines[MOST_VALUES];
    double values[MOST_VALUES];
} Record;

#pragma acc routine seq
static void record_value(Record *record, int line, double value)
{
    record->lines[record->count] = line;
    record->values[record->count++] = value;
}

#define SEE(...) record_value(record, __LINE__, (__VA_ARGS__))

/* `one` is 1, but the compiler cannot know. */
#pragma acc routine seq
static void probe(Record *record, int one);

static void print_record(const char *side, const Record *record)
{
    for (int i = 0; i < record->count; i++)
        printf("%s, line %d: %.17g\n", side, record->lines[i], record->values[i]);
}

static void run_on_both_sides(int one)
{
    static Record on_host;
    static Record on_device;
    probe(&on_host, one);
#pragma acc serial copy(on_device)
    probe(&on_device, one);
    print_record("host", &on_host);
    print_record("device", &on_device);
}
