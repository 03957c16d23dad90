/* Gives launches their shapes, and times some. A trial is the program's own launch, and is never waited for.
 * The lock here is taken after a device's, never before. */
#include "runtime/tuning/tuning.h"

#include "runtime/tuning/build.h"
#include "runtime/tuning/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of one kernel in a run. One whose size keeps changing would fill the file with contests that never end. */
enum { MOST_SIZES = 64 };

/* A launch that this process has made before. */
typedef struct {
    const Device *device;
    long size[ACC2CUDA_SIZE_PARTS];
    acc2cuda_shape usual;
    Record *record;
    Entry entry;
} Known;

typedef struct Running {
    Trial trial;
    void *before, *after;
    struct Running *next;
} Running;

int acc2cuda_tunes;
static bool has_poor_defaults;
static char *path; /* NULL if nothing is timed */
static pid_t process;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Records stored, records; /* as the file had them; those that this process uses */
static Index known_launches;
static Running *oldest, **newest = &oldest;

/* ---- The file */

/* The program may change its directory before it ends. */
static char *absolute(const char *name)
{
    char *folder = *name == '/' ? NULL : getcwd(NULL, 0);
    size_t bytes = (folder ? strlen(folder) : 0) + strlen(name) + 2;
    char *whole = a2c_allocate(bytes);
    snprintf(whole, bytes, "%s%s%s", folder ? folder : "", folder ? "/" : "", name);
    free(folder);
    return whole;
}

void a2c_start_tuning(void)
{
    const char *shapes = getenv("ACC2CUDA_SHAPES"), *name = getenv("ACC_TUNE");
    has_poor_defaults = shapes && strcmp(shapes, "poor") == 0;
    if (shapes && *shapes && !has_poor_defaults && strcmp(shapes, "usual") != 0)
        a2c_fault_at(NULL, acc_error_invalid_argument,
                     "ACC2CUDA_SHAPES is \"%s\": it should be usual or poor", shapes);
    if (name && *name && a2c_load_records(&stored, name))
        path = absolute(name);
    process = getpid();
    acc2cuda_tunes = path || has_poor_defaults;
}

/* A late destructor, so that it has the times of what the program's own, and its atexit functions, do. */
__attribute__((destructor(102))) static void save_at_exit(void)
{
    if (!path || getpid() != process || a2c_is_failing())
        return;
    pthread_mutex_lock(&lock);
    bool has_news = false;
    vector_each (record, &records)
        has_news |= (*record)->is_changed;
    if (has_news)
        a2c_save_records(&records, path);
    pthread_mutex_unlock(&lock);
}

/* ---- Trials */

static void collect(bool looks_at_all)
{
    Running **link = &oldest;
    while (*link) {
        Running *running = *link;
        if (!a2c_backend_has_passed(running->after)) {
            if (!looks_at_all)
                return;
            link = &running->next;
            continue;
        }
        Record *record = running->trial.record;
        double seconds = a2c_backend_seconds_between(running->before, running->after);
        record->contest.entrants[running->trial.entrant].running--;
        a2c_add_time(&record->contest, running->trial.entrant, seconds > 0 ? (long)(1e9 * seconds) : 0);
        record->is_changed = true;
        a2c_backend_drop_mark(running->before);
        a2c_backend_drop_mark(running->after);
        *link = running->next;
        free(running);
    }
    newest = link;
}

void a2c_collect_trials(void)
{
    pthread_mutex_lock(&lock);
    collect(true);
    pthread_mutex_unlock(&lock);
}

void a2c_launch_trial(const Region *region, const Stream *stream, const acc2cuda_kernel *kernel)
{
    Running *running = a2c_allocate(sizeof *running);
    running->trial = region->trial;
    /* An idle device would pass the first mark at once, and so time the host's calls too. */
    a2c_backend_stall(stream);
    running->before = a2c_backend_mark(stream);
    a2c_backend_launch(stream, kernel, &region->site);
    running->after = a2c_backend_mark(stream);
    pthread_mutex_lock(&lock);
    running->trial.record->contest.entrants[running->trial.entrant].running++;
    *newest = running;
    newest = &running->next;
    pthread_mutex_unlock(&lock);
}

/* ---- Choosing */

static acc2cuda_shape default_shape(const acc2cuda_choice *choice)
{
    acc2cuda_shape shapes[ACC2CUDA_MOST_SHAPES];
    return has_poor_defaults && choice->list(choice, shapes) ? shapes[0] : choice->usual;
}

static Contest contest_for(const acc2cuda_choice *choice)
{
    Contest contest = {0};
    acc2cuda_shape shapes[ACC2CUDA_MOST_SHAPES];
    a2c_enter_shape(&contest, default_shape(choice));
    a2c_enter_shape(&contest, choice->usual);
    for (int i = 1, count = choice->list(choice, shapes); i < count; i++)
        a2c_enter_shape(&contest, shapes[i]);
    return contest;
}

/* A stored contest counts only if it has the very shapes that the launcher lists, so no file can make a
 * launch wrong. */
static Record *record_for(const Region *region, const acc2cuda_choice *choice)
{
    const DeviceDescription *description = &region->device->description;
    Build build = a2c_build_around(choice->line ? region->site.file : choice->kernel);
    char card[sizeof description->name + 32], kernel[sizeof(SiteName)], size[ACC2CUDA_SIZE_PARTS * 24];
    snprintf(card, sizeof card, "%s, %d multiprocessors", description->name,
             description->facts.multiprocessors);
    if (choice->line)
        snprintf(kernel, sizeof kernel, "%s at %s:%d", choice->kernel, basename(region->site.file),
                 choice->line);
    else
        snprintf(kernel, sizeof kernel, "%s", choice->kernel);
    for (int i = 0, length = 0; i < ACC2CUDA_SIZE_PARTS && (i == 0 || choice->size[i]); i++)
        length += sprintf(size + length, "%s%ld", i ? "x" : "", choice->size[i]);
    RecordName name = {build.program, build.stamp, card, kernel, size};
    if (a2c_drop_other_builds(&stored, &name))
        fprintf(stderr,
                "acc2cuda: note: ACC_TUNE: what %s has for %s is of another build, so it is ignored\n", path,
                build.program);
    Contest fresh = contest_for(choice);
    return a2c_record_for(&records, &name, &a2c_record_for(&stored, &name, &fresh)->contest);
}

/* NULL for a launch that is not tuned. */
static Record *look_up(const Region *region, const acc2cuda_choice *choice, bool *is_first)
{
    const void *line = (const void *)(intptr_t)choice->line; // NOLINT(performance-no-int-to-ptr)
    int sizes = 0;
    for (const Entry *entry = a2c_index_find(&known_launches, choice->kernel, line); entry;
         entry = entry->next) {
        const Known *known = entry->item;
        if (known->device != region->device)
            continue;
        if (memcmp(known->size, choice->size, sizeof known->size) == 0 &&
            acc2cuda_shapes_agree(known->usual, choice->usual))
            return known->record;
        sizes++;
    }
    if (sizes == MOST_SIZES)
        return NULL;
    Known *known = a2c_allocate(sizeof *known);
    *known = (Known){region->device, .usual = choice->usual, .record = record_for(region, choice)};
    memcpy(known->size, choice->size, sizeof known->size);
    a2c_index_add(&known_launches, choice->kernel, line, &known->entry, known);
    *is_first = true;
    return known->record;
}

acc2cuda_shape acc2cuda_choose_shape(Region *region, const acc2cuda_choice *choice)
{
    /* In a graph, a small kernel has no shape of its own. */
    if (region->small.count)
        return choice->usual;
    if (!path)
        return default_shape(choice);
    pthread_mutex_lock(&lock);
    bool is_first = false;
    Record *record = look_up(region, choice, &is_first);
    int entrant = NO_ENTRANT;
    /* A first launch may have to load its kernel. The program's own graph would keep the trial's shape. */
    if (record && !record->contest.is_decided && !is_first &&
        !a2c_backend_is_captured(&region->queue->stream)) {
        collect(false);
        entrant = a2c_next_entrant(&record->contest);
    }
    if (entrant != NO_ENTRANT)
        region->trial = (Trial){record, entrant};
    acc2cuda_shape shape =
        record ? record->contest.entrants[entrant == NO_ENTRANT ? record->contest.winner : entrant].shape
               : default_shape(choice);
    pthread_mutex_unlock(&lock);
    return shape;
}
