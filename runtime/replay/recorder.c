/* What is foreseen decides only when a launch is sent. A graph is made to agree with the launches that really
 * came before it goes, and launches that do not complete one go singly. */
#include "runtime/replay/recorder.h"

#include "runtime/replay/cache.h"
#include "runtime/replay/nodes.h"

#include <stdlib.h>
#include <time.h>

enum { SHORTEST_CUT = 32, CUT_ODDS = 64, LONGEST_EXACT_PERIOD = 512, SEEN_SLOTS = 4096 };
/* A host that works for longer between launches keeps up with them, and may count on their running meanwhile.
 */
static const double LONGEST_PAUSE = 50e-6;

typedef struct {
    uint64_t key, number;
} Seen;

typedef enum { IS_NEW, HAS_COME_IN_FORM, HAS_COME } Novelty;

typedef struct Recorder {
    Cache cache;
    Recorded launches[LONGEST_RUN], newest;
    Site sites[LONGEST_RUN];
    Node node;
    size_t count;
    Hashes context, keys, hashes; /* of the last launches; what foretells this run; and of this run so far */
    Graph *foreseen;              /* while there is one, none of the run is sent */
    double last_time;
    uint64_t total; /* of launches so far */
    Seen seen[SEEN_SLOTS];
    Novelty start; /* of the run's keys */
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

/* Returns whether any differed. */
static bool bring_up_to_date(Recorded *kept, const Recorded *launches, size_t count)
{
    bool has_changed = false;
    for (size_t i = 0; i < count; i++) {
        if (a2c_launches_agree(&kept[i], &launches[i]))
            continue;
        a2c_record(&kept[i], &launches[i].kernel, &launches[i].small);
        has_changed = true;
    }
    return has_changed;
}

static Replay send_graph(Queue *queue)
{
    Recorder *recorder = queue->recorder;
    Graph *graph = recorder->foreseen;
    bool has_changed = false;
    recorder->foreseen = NULL;
    Replay replay = {recorder->count, 0};
    Node *node = &recorder->node;
    for (node->first = 0; node->first < recorder->count; node->first += node->count) {
        node->count = a2c_node_length(&graph->run, node->first);
        if (bring_up_to_date(graph->run.launches + node->first, recorder->launches + node->first,
                             node->count)) {
            a2c_describe_node(node, &graph->run);
            a2c_backend_change_graph(graph->handle, replay.nodes, &node->kernel);
            has_changed = true;
        }
        Site *site = &recorder->sites[replay.nodes++];
        *site = recorder->sites[node->first];
        if (node->count > 1)
            site->directive = "one of the small kernels that start here";
    }
    a2c_backend_launch_graph(&queue->stream, graph->handle, recorder->sites);
    close_run(recorder, has_changed);
    return replay;
}

/* Notes it too. */
static bool has_come_lately(Recorder *recorder, uint64_t key)
{
    Seen *slot = &recorder->seen[key / CUT_ODDS % SEEN_SLOTS];
    bool has_come = slot->key == key && recorder->total - slot->number <= LONGEST_EXACT_PERIOD;
    *slot = (Seen){key, recorder->total};
    return has_come;
}

/* Each launch pushes the oldest of eight out of the context. */
static Hashes keys_after(Recorder *recorder, Hashes launch)
{
    Hashes *context = &recorder->context;
    *context = (Hashes){(context->form << 8) + launch.form, (context->whole << 8) + launch.whole};
    return (Hashes){mixed(1, context->form), mixed(2, context->whole)};
}

/* A run is cut where launches begin to repeat, and a long one where it starts again, so that few different
 * runs make up a period. Launches that come again exactly are also cut where their keys say, which is at the
 * same places in every period, however long.
 */
static bool is_time_to_cut(const Recorder *recorder, Hashes keys, Novelty novelty)
{
    if (recorder->count == LONGEST_RUN || (recorder->start == IS_NEW && novelty != IS_NEW))
        return true;
    if (recorder->count < SHORTEST_CUT)
        return false;
    if (recorder->start != HAS_COME)
        return keys.form == recorder->keys.form;
    uint64_t odds = recorder->count < LONGEST_RUN / 2 ? CUT_ODDS : CUT_ODDS / 4;
    return keys.whole == recorder->keys.whole || (novelty == HAS_COME && keys.whole % odds == 0);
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

static Graph *graph_from(Recorder *recorder, Hashes keys)
{
    Graph *graph = a2c_foreseen_graph(&recorder->cache, keys);
    return graph && forms_agree(&recorder->newest, &graph->run.launches[0]) ? graph : NULL;
}

Replay a2c_launch_or_hold(Queue *queue, const acc2cuda_kernel *kernel, const Small *small, const Site *site)
{
    Recorder *recorder = recorder_of(queue);
    a2c_record(&recorder->newest, kernel, small);
    Hashes keys = keys_after(recorder, recorder->newest.hashes);
    recorder->total++;
    bool has_form_come = has_come_lately(recorder, keys.form);
    Novelty novelty = has_come_lately(recorder, keys.whole) ? HAS_COME
                      : has_form_come                       ? HAS_COME_IN_FORM
                                                            : IS_NEW;
    if (recorder->foreseen &&
        !forms_agree(&recorder->newest, &recorder->foreseen->run.launches[recorder->count]))
        send_singly(queue);
    if (recorder->count &&
        ((a2c_backend_runs_beside_host() && now() - recorder->last_time > LONGEST_PAUSE) ||
         (!recorder->foreseen && (is_time_to_cut(recorder, keys, novelty) || graph_from(recorder, keys)))))
        a2c_end_run(queue);
    /* After a wait the device has nothing to do while a run is gathered. A capture begins only between runs,
     * since the program's call to CUDA ends one. */
    bool is_idle = queue->has_run_dry;
    queue->has_run_dry = false;
    if (!recorder->count && (is_idle || a2c_backend_is_captured(&queue->stream))) {
        a2c_backend_launch(&queue->stream, kernel, site);
        return (Replay){0};
    }

    if (!recorder->count) {
        recorder->keys = keys;
        recorder->start = novelty;
        recorder->hashes = (Hashes){0};
        recorder->foreseen = graph_from(recorder, keys);
    }
    Recorded *recorded = &recorder->launches[recorder->count], spare = *recorded;
    *recorded = recorder->newest;
    recorder->newest = spare;
    recorder->sites[recorder->count++] = *site;
    recorder->hashes = hashes_joined(recorder->hashes, recorded->hashes);
    Replay replayed = {0};
    if (!recorder->foreseen)
        a2c_backend_launch(&queue->stream, kernel, site);
    else if (recorder->count == recorder->foreseen->run.count)
        replayed = send_graph(queue);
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
