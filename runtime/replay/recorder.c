/* What is foreseen decides only when a launch is sent. A graph is made to agree with the launches that really
 * came before it goes, and launches that do not complete one go singly. */
#include "runtime/replay/recorder.h"

#include "runtime/replay/cache.h"

#include <stdlib.h>
#include <time.h>

enum { SHORTEST_CUT = 32 };
/* A host that works for longer between launches keeps up with them, and may count on their running meanwhile.
 */
static const double LONGEST_PAUSE = 50e-6;

typedef struct Recorder {
    Cache cache;
    Recorded launches[LONGEST_RUN];
    Site sites[LONGEST_RUN];
    size_t count;
    Hashes before, keys, hashes; /* of the last run; what foretells this one; and of this one so far */
    Graph *foreseen;             /* while there is one, none of the run is sent */
    double last_time;
} Recorder;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void send_singly(Queue *queue)
{
    Recorder *recorder = queue->recorder;
    size_t held = recorder->foreseen ? recorder->count : 0;
    recorder->foreseen = NULL;
    for (size_t i = 0; i < held; i++)
        a2c_backend_launch(&queue->stream, &recorder->launches[i].kernel, &recorder->sites[i]);
}

static void close_run(Recorder *recorder, bool is_new)
{
    Run run = {recorder->launches, recorder->count};
    recorder->count = 0;
    recorder->before = recorder->hashes;
    a2c_learn_run(&recorder->cache, recorder->keys, &run, recorder->hashes, is_new);
}

void a2c_end_run(Queue *queue)
{
    if (!queue->recorder || !queue->recorder->count)
        return;
    send_singly(queue);
    close_run(queue->recorder, true);
}

static void send_graph(Queue *queue)
{
    Recorder *recorder = queue->recorder;
    Graph *graph = recorder->foreseen;
    bool has_changed = false;
    recorder->foreseen = NULL;
    for (size_t i = 0; i < recorder->count; i++) {
        if (a2c_launches_agree(&graph->run.launches[i], &recorder->launches[i]))
            continue;
        a2c_record(&graph->run.launches[i], &recorder->launches[i].kernel);
        a2c_backend_change_graph(graph->handle, i, &recorder->launches[i].kernel);
        has_changed = true;
    }
    a2c_backend_launch_graph(&queue->stream, graph->handle, recorder->sites);
    close_run(recorder, has_changed);
}

/* A long run is cut where it seems to start again, so that few different runs make up a long period. */
static bool starts_another_run(const Recorder *recorder, const acc2cuda_kernel *kernel)
{
    if (a2c_backend_runs_beside_host() && now() - recorder->last_time > LONGEST_PAUSE)
        return true;
    return !recorder->foreseen &&
           (recorder->count == LONGEST_RUN ||
            (recorder->count >= SHORTEST_CUT && forms_agree(kernel, &recorder->launches[0].kernel)));
}

size_t a2c_launch_or_hold(Queue *queue, const acc2cuda_kernel *kernel, const Site *site)
{
    if (!queue->recorder) {
        queue->recorder = a2c_allocate(sizeof(Recorder));
        queue->recorder->cache.device = queue->stream.device;
    }
    Recorder *recorder = queue->recorder;
    if (recorder->foreseen && !forms_agree(kernel, &recorder->foreseen->run.launches[recorder->count].kernel))
        send_singly(queue);
    if (recorder->count && starts_another_run(recorder, kernel))
        a2c_end_run(queue);
    /* A capture begins only between runs, since the program's call to CUDA ends one. */
    if (!recorder->count && a2c_backend_is_captured(&queue->stream)) {
        a2c_backend_launch(&queue->stream, kernel, site);
        return 0;
    }

    Recorded *recorded = &recorder->launches[recorder->count];
    a2c_record(recorded, kernel);
    recorder->sites[recorder->count] = *site;
    recorder->hashes = hashes_joined(recorder->count ? recorder->hashes : (Hashes){0}, recorded->hashes);
    if (recorder->count++ == 0) {
        recorder->keys = hashes_joined(recorder->before, recorded->hashes);
        Graph *graph = a2c_foreseen_graph(&recorder->cache, recorder->keys);
        recorder->foreseen = graph && forms_agree(kernel, &graph->run.launches[0].kernel) ? graph : NULL;
    }
    size_t replayed =
        recorder->foreseen && recorder->count == recorder->foreseen->run.count ? recorder->count : 0;
    if (replayed)
        send_graph(queue);
    else if (!recorder->foreseen)
        a2c_backend_launch(&queue->stream, kernel, site);
    recorder->last_time = now();
    return replayed;
}

void a2c_drop_recorder(Queue *queue)
{
    Recorder *recorder = queue->recorder;
    if (!recorder)
        return;
    a2c_clear_cache(&recorder->cache);
    for (size_t i = 0; i < LONGEST_RUN; i++)
        free(recorder->launches[i].storage);
    free(recorder);
    queue->recorder = NULL;
}
