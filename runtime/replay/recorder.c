/* What is foreseen decides only when a launch is sent. A graph is made to agree with the launches that really
 * came before it goes, and launches that do not complete one go singly. */
#include "runtime/replay/recorder.h"

#include "runtime/replay/cache.h"

#include <stdlib.h>
#include <time.h>

enum { SHORTEST_CUT = 32, CUT_ODDS = 64, LONGEST_EXACT_PERIOD = 512, SEEN_SLOTS = 4096 };
/* A host that works for longer between launches keeps up with them, and may count on their running meanwhile.
 */
static const double LONGEST_PAUSE = 50e-6;

typedef struct {
    uint64_t key, number;
} Seen;

typedef struct Recorder {
    Cache cache;
    Recorded launches[LONGEST_RUN], newest;
    Site sites[LONGEST_RUN];
    size_t count;
    Hashes context, keys, hashes; /* of the last launches; what foretells this run; and of this run so far */
    Graph *foreseen;              /* while there is one, none of the run is sent */
    double last_time;
    uint64_t total; /* of launches so far */
    Seen seen[SEEN_SLOTS];
    bool start_has_come; /* the run's key had come lately */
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

/* Notes it too. */
static bool has_come_lately(Recorder *recorder, uint64_t key)
{
    Seen *slot = &recorder->seen[key / CUT_ODDS % SEEN_SLOTS];
    bool has_come = slot->key == key && recorder->total - slot->number <= LONGEST_EXACT_PERIOD;
    *slot = (Seen){key, recorder->total++};
    return has_come;
}

/* Each launch pushes the oldest of eight out of the context. */
static Hashes keys_after(Recorder *recorder, Hashes launch)
{
    Hashes *context = &recorder->context;
    *context = (Hashes){(context->form << 8) + launch.form, (context->whole << 8) + launch.whole};
    return (Hashes){mixed(1, context->form), mixed(2, context->whole)};
}

/* A long run is cut where it starts again, so that few different runs make up a period. Launches that come
 * again exactly are also cut where their keys say, which is at the same places in every period, however long.
 */
static bool is_time_to_cut(const Recorder *recorder, Hashes keys, bool has_come)
{
    if (recorder->count < SHORTEST_CUT || recorder->count == LONGEST_RUN)
        return recorder->count == LONGEST_RUN;
    if (!recorder->start_has_come)
        return keys.form == recorder->keys.form;
    return keys.whole == recorder->keys.whole || (has_come && keys.whole % CUT_ODDS == 0);
}

static Recorder *recorder_of(Queue *queue)
{
    if (!queue->recorder) {
        queue->recorder = a2c_allocate(sizeof(Recorder));
        queue->recorder->cache.device = queue->stream.device;
        queue->recorder->cache.resident_threads =
            a2c_device(queue->stream.device)->description.resident_threads;
    }
    return queue->recorder;
}

static Graph *graph_from(Recorder *recorder, Hashes keys, const acc2cuda_kernel *kernel)
{
    Graph *graph = a2c_foreseen_graph(&recorder->cache, keys);
    return graph && forms_agree(kernel, &graph->run.launches[0].kernel) ? graph : NULL;
}

size_t a2c_launch_or_hold(Queue *queue, const acc2cuda_kernel *kernel, const Site *site)
{
    Recorder *recorder = recorder_of(queue);
    a2c_record(&recorder->newest, kernel);
    Hashes keys = keys_after(recorder, recorder->newest.hashes);
    bool has_come = has_come_lately(recorder, keys.whole);
    if (recorder->foreseen && !forms_agree(kernel, &recorder->foreseen->run.launches[recorder->count].kernel))
        send_singly(queue);
    if (recorder->count && ((a2c_backend_runs_beside_host() && now() - recorder->last_time > LONGEST_PAUSE) ||
                            (!recorder->foreseen && (is_time_to_cut(recorder, keys, has_come) ||
                                                     graph_from(recorder, keys, kernel)))))
        a2c_end_run(queue);
    /* After a wait the device has nothing to do while a run is gathered. A capture begins only between runs,
     * since the program's call to CUDA ends one. */
    bool is_idle = queue->has_run_dry;
    queue->has_run_dry = false;
    if (!recorder->count && (is_idle || a2c_backend_is_captured(&queue->stream))) {
        a2c_backend_launch(&queue->stream, kernel, site);
        return 0;
    }

    Recorded *recorded = &recorder->launches[recorder->count], spare = *recorded;
    *recorded = recorder->newest;
    recorder->newest = spare;
    recorder->sites[recorder->count] = *site;
    recorder->hashes = hashes_joined(recorder->count ? recorder->hashes : (Hashes){0}, recorded->hashes);
    if (recorder->count++ == 0) {
        recorder->keys = keys;
        recorder->start_has_come = has_come;
        recorder->foreseen = graph_from(recorder, keys, kernel);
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
    free(recorder->newest.storage);
    free(recorder);
    queue->recorder = NULL;
}
