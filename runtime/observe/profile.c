/* The table that ACC_TIME prints at exit, and its notes on fusion and on data that goes back and forth. */
#include "runtime/observe/observe.h"

#include <stdlib.h>

enum {
    KINDS = ACTIVITY_DOWNLOAD + 1,
    LEAST_ROUND_TRIPS = 3,
    LEAST_NOTED_BYTES = 256,
    MOST_TRAVELLERS = 4096
};

typedef struct {
    Site site;
    size_t count[KINDS], bytes[KINDS];
    double seconds[KINDS];
} Row;

/* Host data, known by its address, that has come back from the device. */
typedef struct {
    Range key;
    const char *name;
    Site download, upload;
    bool on_host;
    size_t round_trips, bytes;
} Traveller;

typedef struct {
    Site site;
    const char *what, *why;
} Remark;

static struct {
    size_t count;
    double seconds;
} chores[HOST_CHORES];
static VECTOR(Row) rows;
static VECTOR(Remark) remarks;
static VECTOR(Traveller *) travellers;
static RangeSet travellers_by_address;

static Row *row_of(const Site *site)
{
    vector_each (row, &rows)
        if (same_site(&row->site, site))
            return row;
    Row *row = vector_add(&rows);
    *row = (Row){.site = *site};
    return row;
}

static void follow(const Activity *transfer)
{
    Traveller *traveller = a2c_ranges_find(&travellers_by_address, range_at(transfer->host, 1));
    if (!traveller && transfer->kind == ACTIVITY_DOWNLOAD && travellers.count < MOST_TRAVELLERS) {
        traveller = *vector_add(&travellers) = a2c_allocate(sizeof *traveller);
        traveller->key = range_at(transfer->host, 1);
        a2c_ranges_add(&travellers_by_address, traveller);
    }
    if (!traveller)
        return;
    traveller->bytes += transfer->bytes;
    if (transfer->kind == ACTIVITY_DOWNLOAD) {
        traveller->download = transfer->site;
    } else if (traveller->on_host) {
        traveller->upload = transfer->site;
        traveller->name = transfer->name;
        traveller->round_trips++;
    }
    traveller->on_host = transfer->kind == ACTIVITY_DOWNLOAD;
}

void a2c_profile_count(const Activity *activity)
{
    Row *row = row_of(&activity->site);
    row->count[activity->kind]++;
    row->bytes[activity->kind] += activity->bytes;
    if (activity->bytes >= LEAST_NOTED_BYTES)
        follow(activity);
}

void a2c_profile_time(const Activity *activity)
{
    row_of(&activity->site)->seconds[activity->kind] += activity->duration;
}

void a2c_profile_host(HostChore chore, double seconds)
{
    chores[chore].count++;
    chores[chore].seconds += seconds;
}

void a2c_profile_remark(const Site *site, const char *what, const char *why)
{
    vector_each (remark, &remarks)
        if (same_site(&remark->site, site) && remark->what == what && remark->why == why)
            return;
    *vector_add(&remarks) = (Remark){*site, what, why};
}

static double transfer_seconds(const Row *row)
{
    return row->seconds[ACTIVITY_UPLOAD] + row->seconds[ACTIVITY_DOWNLOAD];
}

static int costliest_first(const void *left, const void *right)
{
    double a = ((const Row *)left)->seconds[ACTIVITY_KERNEL] + transfer_seconds(left);
    double b = ((const Row *)right)->seconds[ACTIVITY_KERNEL] + transfer_seconds(right);
    return (a < b) - (a > b);
}

static void print_notes(FILE *output)
{
    vector_each (remark, &remarks)
        fprintf(output, "acc2cuda: note: the work that starts with %s %s%s%s\n",
                a2c_site_name(&remark->site).text, remark->what, remark->why ? ", because " : "",
                remark->why ? remark->why : "");
    vector_each (entry, &travellers) {
        const Traveller *traveller = *entry;
        if (traveller->round_trips < LEAST_ROUND_TRIPS)
            continue;
        fprintf(output,
                "acc2cuda: note: %s goes back and forth: it returned to the device %zu times (%zu bytes in "
                "all). A data region around the loop would keep it there.\n  copied out by %s\n  copied in "
                "by %s\n",
                traveller->name, traveller->round_trips, traveller->bytes,
                a2c_site_name(&traveller->download).text, a2c_site_name(&traveller->upload).text);
    }
}

void a2c_profile_print(FILE *output)
{
    if (rows.count == 0) {
        fprintf(output, "acc2cuda: no region used a device\n");
        return;
    }
    qsort(rows.items, rows.count, sizeof *rows.items, costliest_first);
    fprintf(output, "acc2cuda: time by region\n%8s %11s %9s %11s %13s %13s %11s  %s\n", "entries", "host ms",
            "launches", "kernel ms", "bytes in", "bytes out", "copy ms", "region");
    vector_each (row, &rows)
        fprintf(output, "%8zu %11.3f %9zu %11.3f %13zu %13zu %11.3f  %s\n", row->count[ACTIVITY_REGION],
                1e3 * row->seconds[ACTIVITY_REGION], row->count[ACTIVITY_KERNEL],
                1e3 * row->seconds[ACTIVITY_KERNEL], row->bytes[ACTIVITY_UPLOAD],
                row->bytes[ACTIVITY_DOWNLOAD], 1e3 * transfer_seconds(row), a2c_site_name(&row->site).text);
    fprintf(output, "acc2cuda: the host spent %.3f ms on %zu launches, and %.3f ms in %zu waits\n",
            1e3 * chores[HOST_LAUNCHES].seconds, chores[HOST_LAUNCHES].count,
            1e3 * chores[HOST_WAITS].seconds, chores[HOST_WAITS].count);
    print_notes(output);
}
