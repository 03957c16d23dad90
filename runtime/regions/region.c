/* Begins and describes a region. Also the state of its thread, and the waits and launches that it puts off.
 */
#include "runtime/core/settings.h"
#include "runtime/regions/environment.h"
#include "runtime/regions/regions.h"
#include "runtime/replay/recorder.h"

#include <stdarg.h>

/* The state of a thread that has ended goes to the next one, with its regions and workspaces. */
static pthread_mutex_t retired_lock = PTHREAD_MUTEX_INITIALIZER;
static Thread *retired_threads;
static pthread_key_t thread_key;
static atomic_int live_threads;

static void retire_thread(void *state)
{
    Thread *thread = state;
    a2c_this_thread = NULL;
    atomic_fetch_sub(&live_threads, 1);
    pthread_mutex_lock(&retired_lock);
    thread->next = retired_threads;
    retired_threads = thread;
    pthread_mutex_unlock(&retired_lock);
}

static void create_thread_key(void)
{
    pthread_key_create(&thread_key, retire_thread);
}

static Range stack_of_this_thread(void)
{
    pthread_attr_t attributes;
    void *start = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return (Range){0};
    pthread_attr_getstack(&attributes, &start, &bytes);
    pthread_attr_destroy(&attributes);
    return range_at(start, bytes);
}

static Thread *start_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_thread_key);
    pthread_mutex_lock(&retired_lock);
    Thread *thread = retired_threads;
    if (thread)
        retired_threads = thread->next;
    pthread_mutex_unlock(&retired_lock);
    if (!thread)
        thread = a2c_allocate(sizeof *thread);
    *thread = (Thread){.spare = thread->spare, .stack = stack_of_this_thread()};
    pthread_setspecific(thread_key, thread);
    a2c_this_thread = thread;
    atomic_fetch_add(&live_threads, 1);
    a2c_configure();
    return thread;
}

Thread *a2c_thread(void)
{
    return a2c_this_thread ? a2c_this_thread : start_thread();
}

bool a2c_has_several_threads(void)
{
    return atomic_load(&live_threads) > 1;
}

void a2c_warn(const Region *region, const char *name, const char *format, ...)
{
    Index *said = &region->device->warnings;
    const char *place = region->site.file ? region->site.file : region->site.directive;
    for (const Entry *entry = a2c_index_find(said, place, name); entry; entry = entry->next)
        if (same_site(entry->item, &region->site))
            return;
    a2c_index_add(said, place, name, a2c_allocate(sizeof(Entry)),
                  a2c_duplicate(&region->site, sizeof region->site));
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "acc2cuda: %s: warning: %s\n", a2c_site_name(&region->site).text, text);
}

/* ---- Describing */

Region *acc2cuda_begin(enum acc2cuda_construct construct, const char *file, int line, const char *function,
                       const char *directive)
{
    Thread *thread = a2c_thread();
    Region *region = thread->spare;
    if (region)
        thread->spare = region->outer;
    else
        region = a2c_allocate(sizeof *region);
    region->thread = thread;
    region->outer = thread->innermost;
    region->arriving = !region->outer || region->outer->arrival ? region->outer : region->outer->arriving;
    region->site = (Site){.file = file, .function = function, .directive = directive, .line = line};
    region->construct = construct;
    region->enabled = true;
    region->has_wait_device = region->stores_pointers = region->has_translated = false;
    region->makes_held_launches = false;
    region->took_host_bound = region->takes_device_bounds = region->expects_sharing = false;
    region->async = acc_async_sync;
    region->device = NULL;
    region->queue = NULL;
    region->arrival = 0;
    region->observation = NULL;
    region->waits.count = region->clauses.count = region->followed.count = 0;
    thread->innermost = region;
    return region;
}

Region *a2c_begin_call(enum acc2cuda_construct construct, const char *routine, int async)
{
    Region *region = acc2cuda_begin(construct, NULL, 0, NULL, routine);
    a2c_settle(region->thread);
    acc2cuda_async(region, a2c_queue_number(region->thread, async));
    return region;
}

Region *a2c_begin_on(const Site *site, Device *device, Queue *queue)
{
    Region *region = acc2cuda_begin(ACC2CUDA_WAIT, site->file, site->line, site->function, site->directive);
    region->device = device;
    region->queue = queue;
    return region;
}

void acc2cuda_expect_sharing(Region *region)
{
    region->expects_sharing = true;
}

void acc2cuda_if(Region *region, int condition)
{
    region->enabled = region->enabled && condition;
}

void acc2cuda_async(Region *region, int queue)
{
    region->async = queue;
}

void acc2cuda_wait_device(Region *region, int device_number)
{
    region->has_wait_device = true;
    region->wait_device = device_number;
}

void acc2cuda_wait_queue(Region *region, int queue)
{
    *vector_add(&region->waits) = (Wait){region->wait_device, queue, region->has_wait_device, false};
}

void acc2cuda_wait_all(Region *region)
{
    *vector_add(&region->waits) = (Wait){region->wait_device, 0, region->has_wait_device, true};
}

static Clause *last_clause(Region *region)
{
    return &region->clauses.items[region->clauses.count - 1];
}

static void add_dimension(Region *region, Dimension dimension)
{
    Clause *clause = last_clause(region);
    if (clause->section.rank == MOST_DIMENSIONS)
        a2c_fault(acc_error_invalid_data_section, "%s has more than %d dimensions", clause->name,
                  MOST_DIMENSIONS);
    clause->section.dimensions[clause->section.rank++] = dimension;
    clause->section.is_table |= dimension.through_pointer;
}

void acc2cuda_map(Region *region, int action, const char *name, const volatile void *base, ptrdiff_t first,
                  ptrdiff_t count, size_t size)
{
    Clause *clause = vector_add(&region->clauses);
    clause->action = action & ACC2CUDA_ACTION_MASK;
    clause->flags = action & ~ACC2CUDA_ACTION_MASK;
    clause->name = name;
    clause->object = clause->beside = clause->uploaded = NULL;
    clause->mapping = clause->target = NULL;
    clause->table = NULL;
    clause->attached = clause->is_partly_present = clause->has_alias = false;
    bool only_pointer = clause->action == ACC2CUDA_ATTACH || clause->action == ACC2CUDA_DETACH;
    clause->pointer = only_pointer ? (char *)base : NULL;
    clause->section.base = only_pointer ? NULL : (char *)base;
    clause->section.rank = 1;
    clause->section.is_table = false;
    clause->section.dimensions[0] = only_pointer || (action & ACC2CUDA_UNBOUNDED)
                                        ? (Dimension){0}
                                        : (Dimension){first, count, size, false};
}

void acc2cuda_map_inner(Region *region, ptrdiff_t first, ptrdiff_t count, size_t size)
{
    add_dimension(region, (Dimension){first, count, size, false});
}

void acc2cuda_map_rows(Region *region, ptrdiff_t first, ptrdiff_t count, size_t size)
{
    add_dimension(region, (Dimension){first, count, size, true});
}

void acc2cuda_map_pointer(Region *region, const volatile void *pointer_address)
{
    last_clause(region)->pointer = (char *)pointer_address;
}

void acc2cuda_map_beside(Region *region, const volatile void *pointer_address)
{
    last_clause(region)->beside = (char *)pointer_address;
}

void acc2cuda_map_within(Region *region, const volatile void *object)
{
    last_clause(region)->object = (char *)object;
}

/* ---- Work that is put off */

static void wait_unfinished(Thread *thread)
{
    Device *device = thread->unfinished;
    thread->unfinished = NULL;
    if (device)
        a2c_wait_queue(device, device->queues);
}

/* A launch that is let go may offer itself again, for another kind of fusion. */
void a2c_release_held(Thread *thread)
{
    while (thread->held.release) {
        Held held = thread->held;
        thread->held.release = NULL;
        Region *region = a2c_begin_on(&held.site, held.device, held.queue);
        region->makes_held_launches = true;
        held.release(region, held.batch);
        close_region(region);
    }
}

static void end_run(Device *device, Queue *queue)
{
    lock_device(device);
    a2c_end_run(queue);
    unlock_device(device);
}

static void end_recording(Thread *thread)
{
    if (thread->recording_queue)
        end_run(thread->recording_device, thread->recording_queue);
    thread->recording_queue = NULL;
}

void a2c_settle(Thread *thread)
{
    a2c_release_held(thread);
    end_recording(thread);
    wait_unfinished(thread);
}

static void turn_to_queue(Region *region)
{
    Thread *thread = region->thread;
    a2c_release_held(thread);
    if (thread->recording_queue != region->queue)
        end_recording(thread);
    if (thread->unfinished && thread->unfinished->queues != region->queue)
        wait_unfinished(thread);
}

/* What the queue holds may be another thread's. */
const Stream *a2c_begin_work(Region *region)
{
    turn_to_queue(region);
    end_run(region->device, region->queue);
    return &region->queue->stream;
}

void a2c_begin_recording(Region *region)
{
    turn_to_queue(region);
    region->thread->recording_device = region->device;
    region->thread->recording_queue = region->queue;
}

void a2c_end_work(Region *region)
{
    a2c_issue(region->device, region->queue);
    if (!region->queue->stream.async)
        region->thread->unfinished = region->device;
    if (a2c_settings.synchronous)
        a2c_wait_queue(region->device, region->queue);
}

void a2c_owe_wait(Region *region)
{
    if (region->thread->unfinished != region->device)
        wait_unfinished(region->thread);
    region->thread->unfinished = region->device;
}

void acc2cuda_defer_begin(void)
{
    a2c_thread()->deferrals++;
}

static void let_host_see(Thread *thread)
{
    thread->shared_table_count = 0;
    a2c_settle(thread);
}

void acc2cuda_defer_end(void)
{
    Thread *thread = a2c_thread();
    if (thread->deferrals == 1)
        let_host_see(thread);
    thread->deferrals--;
}

int acc2cuda_defer_suspend(void)
{
    Thread *thread = a2c_thread();
    int depth = thread->deferrals;
    thread->deferrals = 0;
    let_host_see(thread);
    return depth;
}

void acc2cuda_defer_resume(int depth)
{
    a2c_thread()->deferrals = depth;
}

void acc2cuda_hold(Region *region, acc2cuda_release *release, void *batch)
{
    a2c_release_held(region->thread);
    region->thread->held = (Held){release, batch, region->site, region->device, region->queue, NULL};
}

void *acc2cuda_reclaim(Region *region, acc2cuda_release *release)
{
    Held *held = &region->thread->held;
    if (held->release != release || held->queue != region->queue)
        return NULL;
    held->release = NULL;
    region->makes_held_launches = true;
    return held->batch;
}
