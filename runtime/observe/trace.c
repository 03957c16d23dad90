/* Writes ACC_TRACE's timeline in the Trace Event format, which Perfetto reads. The host is one process with
 * its threads, and each device is another with its queues. */
#include "runtime/observe/observe.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int process, thread;
} Track;

enum { HOST_PROCESS = 1, FIRST_DEVICE_PROCESS = 2 };

static FILE *trace;
static VECTOR(Track) tracks;

static void write_string(const char *text)
{
    fputc('"', trace);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '"' || *c == '\\' || *c < ' ')
            fprintf(trace, "\\u%04x", *c);
        else
            fputc(*c, trace);
    }
    fputc('"', trace);
}

static void write_name(const char *kind, Track track, const char *name)
{
    fprintf(trace, "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":\"%s\"}}", kind,
            track.process, track.thread, name);
}

void a2c_trace_open(const char *path)
{
    /* %p keeps the files of several processes apart. */
    char name[4096];
    const char *marker = strstr(path, "%p");
    if (marker)
        snprintf(name, sizeof name, "%.*s%d%s", (int)(marker - path), path, getpid(), marker + 2);
    trace = fopen(marker ? name : path, "we");
    if (!trace)
        a2c_fault_at(NULL, acc_error_system, "ACC_TRACE: cannot write %s: %s", path, strerror(errno));
    fputs("{\"traceEvents\":[\n", trace);
    write_name("process_name", (Track){HOST_PROCESS, 0}, "host");
}

static Track device_track(const Activity *activity)
{
    Track track = {FIRST_DEVICE_PROCESS + activity->device,
                   activity->queue < 0 ? 1 : activity->queue % (INT32_MAX - 2) + 2};
    vector_each (known, &tracks)
        if (known->process == track.process && known->thread == track.thread)
            return track;
    *vector_add(&tracks) = track;
    char name[32];
    snprintf(name, sizeof name, "device %d", activity->device);
    fputs(",\n", trace);
    write_name("process_name", track, name);
    snprintf(name, sizeof name, "queue %d", activity->queue);
    fputs(",\n", trace);
    write_name("thread_name", track, activity->queue < 0 ? "synchronous" : name);
    return track;
}

void a2c_trace_add(const Activity *activity)
{
    static const char *const categories[] = {[ACTIVITY_REGION] = "region",
                                             [ACTIVITY_KERNEL] = "kernel",
                                             [ACTIVITY_UPLOAD] = "upload",
                                             [ACTIVITY_DOWNLOAD] = "download"};
    if (!trace)
        return;
    Track track =
        activity->kind == ACTIVITY_REGION ? (Track){HOST_PROCESS, activity->thread} : device_track(activity);
    SiteName site = a2c_site_name(&activity->site);
    char transfer[256];
    if (activity->name)
        snprintf(transfer, sizeof transfer, "%s %s", categories[activity->kind], activity->name);
    fprintf(trace,
            ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"pid\":%d,\"tid\":%d,\"name\":", categories[activity->kind],
            track.process, track.thread);
    write_string(activity->name ? transfer : site.text);
    /* Whole nanoseconds, so that no locale can put a comma in a number. */
    long long start = activity->start > 0 ? (long long)(1e9 * activity->start) : 0;
    long long duration = activity->duration > 0 ? (long long)(1e9 * activity->duration) : 0;
    fprintf(trace, ",\"ts\":%lld.%03lld,\"dur\":%lld.%03lld", start / 1000, start % 1000, duration / 1000,
            duration % 1000);
    if (activity->name) {
        fprintf(trace, ",\"args\":{\"bytes\":%zu,\"region\":", activity->bytes);
        write_string(site.text);
        fputc('}', trace);
    }
    fputc('}', trace);
}

void a2c_trace_close(void)
{
    fputs("\n]}\n", trace);
    if (fclose(trace) != 0)
        fprintf(stderr, "acc2cuda: warning: ACC_TRACE: the file is incomplete: %s\n", strerror(errno));
    trace = NULL;
}
