/* Emulated streams. Work waits in its stream until something waits for it, so that a missing wait shows. */
#include "runtime/backends/emulator/emulator.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A stream that holds more than this runs its oldest work, as a full queue on a device would. */
enum { MOST_QUEUED = 4096, MOST_QUEUED_BYTES = 256 << 20 };

typedef enum { LAUNCH, UPLOAD, DOWNLOAD, COPY, ZERO, LEND, AWAIT, MARK, CALL } WorkKind;

typedef struct Line Line;

typedef struct {
    Line *line;
    uint64_t position;
    double time;
    bool is_dropped; /* before it has passed */
} Mark;

typedef struct Work {
    WorkKind kind;
    struct Work *next;
    size_t payload_bytes;
    union {
        struct {
            acc2cuda_kernel kernel;
            Site site;
        };
        Transfer transfer;
        struct {
            Range block, used; /* for ZERO and COPY, `used` is the destination */
            const void *source;
            int to_device;
        };
        Mark awaited;
        Mark *mark;
        struct {
            void (*function)(void *data);
            void *data;
        };
    };
    /* A closure, the bytes to upload, or the host addresses of a download. */
    _Alignas(16) char payload[];
} Work;

/* Lines are never freed, since other lines may still await them. */
struct Line {
    int device;
    bool is_open;
    bool is_listed; /* among those that are downloading */
    Work *first, *last;
    uint64_t queued, done, last_download;
    size_t payload_bytes;
};

static Line default_lines[MOST_DEVICES];
static VECTOR(Line *) made_lines, closed_lines, downloading_lines, blocking_lines;

/* CUDA has two more names for the default stream, which are small numbers. */
static bool is_default(const void *handle)
{
    return (uintptr_t)handle <= 2;
}

static Line *line_of(const Stream *stream)
{
    if (!is_default(stream->handle))
        return stream->handle;
    default_lines[stream->device].device = stream->device;
    return &default_lines[stream->device];
}

static void run_until(Line *line, uint64_t position);

static void reach_rows(const Transfer *transfer)
{
    a2c_arena_reach(range_at(transfer->device, (transfer->rows - 1) * transfer->pitch + transfer->width));
}

static void move_rows(const Transfer *transfer, bool to_device)
{
    reach_rows(transfer);
    for (size_t row = 0; row < transfer->rows; row++) {
        char *device = transfer->device + row * transfer->pitch;
        memcpy(to_device ? device : transfer->hosts[row], to_device ? transfer->hosts[row] : device,
               transfer->width);
    }
}

static void copy_between(const Work *work)
{
    size_t bytes = range_bytes(work->used);
    a2c_arena_reach(work->used);
    a2c_arena_reach(range_at(work->source, bytes));
    if (!a2c_find_variable(work->used.start)) {
        memmove(work->used.start, work->source, bytes);
        return;
    }
    void *contents = a2c_duplicate(work->source, bytes);
    a2c_show_variables_of(work->to_device);
    memcpy(work->used.start, contents, bytes);
    free(contents);
}

static void run(const Line *line, Work *work)
{
    struct timespec now;
    if (work->kind != AWAIT && work->kind != MARK)
        a2c_show_variables_of(line->device);
    switch (work->kind) {
    case LAUNCH:
        a2c_arena_reach(a2c_arena.global);
        a2c_run_grid(&work->kernel, &work->site);
        break;
    case UPLOAD:
        reach_rows(&work->transfer);
        for (size_t row = 0; row < work->transfer.rows; row++)
            memcpy(work->transfer.device + row * work->transfer.pitch,
                   work->payload + row * work->transfer.width, work->transfer.width);
        break;
    case DOWNLOAD:
        move_rows(&work->transfer, false);
        break;
    case COPY:
        copy_between(work);
        break;
    case ZERO:
        a2c_arena_reach(work->used);
        memset(work->used.start, 0, range_bytes(work->used));
        break;
    case LEND:
        a2c_arena_poison(work->block, work->used);
        break;
    case AWAIT:
        run_until(work->awaited.line, work->awaited.position);
        break;
    case MARK:
        clock_gettime(CLOCK_MONOTONIC, &now);
        work->mark->time = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
        if (work->mark->is_dropped)
            free(work->mark);
        break;
    case CALL:
        work->function(work->data);
        break;
    }
}

static void run_until(Line *line, uint64_t position)
{
    if (line->done >= position)
        return;
    a2c_arena_unlock();
    while (line->done < position) {
        Work *work = line->first;
        run(line, work);
        line->first = work->next;
        line->done++;
        line->payload_bytes -= work->payload_bytes;
        free(work);
    }
    a2c_arena_lock();
}

static Work *new_work(WorkKind kind, size_t payload_bytes)
{
    Work *work = a2c_allocate(sizeof *work + payload_bytes);
    work->kind = kind;
    work->payload_bytes = payload_bytes;
    return work;
}

/* Returns the work's position in the line. */
static uint64_t append(Line *line, Work *work)
{
    if (line->queued - line->done >= MOST_QUEUED)
        run_until(line, line->done + MOST_QUEUED / 4);
    while (line->payload_bytes > MOST_QUEUED_BYTES)
        run_until(line, line->done + 1);
    *(line->first ? &line->last->next : &line->first) = work;
    line->last = work;
    line->payload_bytes += work->payload_bytes;
    uint64_t position = ++line->queued;
    if (work->kind == DOWNLOAD)
        line->last_download = position;
    if (work->kind == DOWNLOAD && !line->is_listed)
        *vector_add(&downloading_lines) = line;
    line->is_listed |= work->kind == DOWNLOAD;
    return position;
}

static void await_position(Line *line, Line *awaited, uint64_t position)
{
    if (awaited->done >= position || awaited == line)
        return;
    Work *work = new_work(AWAIT, 0);
    work->awaited = (Mark){.line = awaited, .position = position};
    append(line, work);
}

/* The stream's line, once the default stream and the blocking ones have been put in order. */
static Line *line_for_work(const Stream *stream)
{
    Line *line = line_of(stream);
    Line *default_line = line_of(&(Stream){.device = line->device});
    vector_each (blocking, &blocking_lines) {
        if (line == default_line && (*blocking)->device == line->device)
            await_position(line, *blocking, (*blocking)->queued);
        else if (line == *blocking)
            await_position(line, default_line, default_line->queued);
    }
    return line;
}

static uint64_t enqueue(const Stream *stream, Work *work)
{
    a2c_emulator_lock();
    uint64_t position = append(line_for_work(stream), work);
    a2c_emulator_unlock();
    return position;
}

/* ---- Streams and marks */

void a2c_backend_open(Stream *stream)
{
    a2c_emulator_lock();
    Line *line = closed_lines.count ? closed_lines.items[--closed_lines.count]
                                    : (*vector_add(&made_lines) = a2c_allocate(sizeof *line));
    line->is_open = true;
    line->device = stream->device;
    stream->handle = line;
    a2c_emulator_unlock();
}

void a2c_backend_close(Stream *stream)
{
    a2c_emulator_lock();
    a2c_backend_wait(stream);
    Line *line = *vector_add(&closed_lines) = line_of(stream);
    line->is_open = false;
    for (size_t i = blocking_lines.count; i-- > 0;)
        if (blocking_lines.items[i] == line)
            blocking_lines.items[i] = blocking_lines.items[--blocking_lines.count];
    a2c_emulator_unlock();
}

bool a2c_find_stream(void *handle, Stream *stream)
{
    a2c_emulator_lock();
    vector_each (line, &made_lines)
        if (*line == handle && (*line)->is_open)
            *stream = (Stream){.device = (*line)->device, .async = true, .handle = handle};
    a2c_emulator_unlock();
    return stream->async || is_default(handle);
}

void a2c_make_blocking(const Stream *stream)
{
    a2c_emulator_lock();
    *vector_add(&blocking_lines) = line_of(stream);
    a2c_emulator_unlock();
}

void a2c_finish_streams(int device)
{
    a2c_emulator_lock();
    a2c_backend_wait(&(Stream){.device = device});
    for (size_t i = 0; i < made_lines.count; i++)
        if (made_lines.items[i]->device == device)
            run_until(made_lines.items[i], made_lines.items[i]->queued);
    a2c_emulator_unlock();
}

void a2c_backend_wait(const Stream *stream)
{
    a2c_emulator_lock();
    Line *line = is_default(stream->handle) ? line_for_work(stream) : line_of(stream);
    run_until(line, line->queued);
    a2c_emulator_unlock();
}

/* Asking is what makes time pass: a loop that polls comes to an end, and its first answer is no. */
bool a2c_backend_is_idle(const Stream *stream)
{
    a2c_emulator_lock();
    Line *line = line_of(stream);
    bool idle = line->done == line->queued;
    if (!idle)
        run_until(line, line->done + 1);
    a2c_emulator_unlock();
    return idle;
}

void a2c_backend_order(const Stream *stream, const Stream *awaited)
{
    a2c_emulator_lock();
    Line *line = line_for_work(awaited);
    await_position(line_of(stream), line, line->queued);
    a2c_emulator_unlock();
}

/* Nothing runs here until it is waited for. */
void a2c_backend_stall(const Stream *stream)
{
    (void)stream;
}

void *a2c_backend_mark(const Stream *stream)
{
    Mark *mark = a2c_allocate(sizeof *mark);
    Work *work = new_work(MARK, 0);
    work->mark = mark;
    a2c_emulator_lock();
    mark->line = line_of(stream);
    mark->position = enqueue(stream, work);
    a2c_emulator_unlock();
    return mark;
}

bool a2c_backend_has_passed(void *mark)
{
    const Mark *moment = mark;
    a2c_emulator_lock();
    bool passed = moment->line->done >= moment->position;
    a2c_emulator_unlock();
    return passed;
}

double a2c_backend_seconds_between(void *first, void *second)
{
    const Mark *end = second;
    a2c_emulator_lock();
    run_until(end->line, end->position);
    a2c_emulator_unlock();
    return end->time - ((const Mark *)first)->time;
}

void a2c_backend_drop_mark(void *mark)
{
    a2c_emulator_lock();
    if (a2c_backend_has_passed(mark))
        free(mark);
    else
        ((Mark *)mark)->is_dropped = true;
    a2c_emulator_unlock();
}

void a2c_await_mark(const Stream *stream, void *mark)
{
    const Mark *moment = mark;
    a2c_emulator_lock();
    await_position(line_of(stream), moment->line, moment->position);
    a2c_emulator_unlock();
}

bool a2c_poll_mark(void *mark)
{
    const Mark *moment = mark;
    a2c_emulator_lock();
    a2c_pass_mark_if_next(mark);
    bool passed = a2c_backend_has_passed(mark);
    if (!passed)
        run_until(moment->line, moment->line->done + 1);
    a2c_emulator_unlock();
    return passed;
}

void a2c_pass_mark_if_next(void *mark)
{
    const Mark *moment = mark;
    a2c_emulator_lock();
    if (moment->line->done + 1 == moment->position)
        run_until(moment->line, moment->position);
    a2c_emulator_unlock();
}

/* ---- Work */

static void require_device_memory(const void *address, size_t bytes)
{
    if (!a2c_backend_is_device_memory(address) ||
        !a2c_backend_is_device_memory((const char *)address + bytes - 1))
        a2c_fault(acc_error_invalid_argument, "the %zu bytes at %p are not device memory", bytes, address);
}

static void check_transfer(const Transfer *transfer)
{
    require_device_memory(transfer->device, (transfer->rows - 1) * transfer->pitch + transfer->width);
    if (range_contains(a2c_arena.global, range_at(transfer->hosts[0], 1)))
        a2c_fault(acc_error_invalid_argument, "%p is device memory, where host memory is needed",
                  (void *)transfer->hosts[0]);
}

static void finish_downloads_to(Range host)
{
    size_t kept = 0;
    vector_each (entry, &downloading_lines) {
        Line *line = *entry;
        uint64_t position = line->done;
        uint64_t needed = 0;
        for (const Work *work = line->first; ++position <= line->last_download; work = work->next)
            if (work->kind == DOWNLOAD && range_overlaps(transfer_host_range(&work->transfer), host))
                needed = position;
        run_until(line, needed);
        line->is_listed = line->last_download > line->done;
        if (line->is_listed)
            downloading_lines.items[kept++] = line;
    }
    downloading_lines.count = kept;
}

static void move_now(const Stream *stream, const Transfer *transfer, bool to_device)
{
    a2c_arena_unlock();
    a2c_backend_wait(stream);
    a2c_show_variables_of(stream->device);
    move_rows(transfer, to_device);
    a2c_arena_lock();
}

void a2c_backend_upload(const Stream *stream, const Transfer *transfer)
{
    check_transfer(transfer);
    a2c_emulator_lock();
    finish_downloads_to(transfer_host_range(transfer));
    if (stream->async) {
        Work *work = new_work(UPLOAD, transfer->rows * transfer->width);
        work->transfer = *transfer;
        for (size_t row = 0; row < transfer->rows; row++)
            memcpy(work->payload + row * transfer->width, transfer->hosts[row], transfer->width);
        enqueue(stream, work);
    } else {
        move_now(stream, transfer, true);
    }
    a2c_emulator_unlock();
}

void a2c_backend_download(const Stream *stream, const Transfer *transfer)
{
    check_transfer(transfer);
    a2c_emulator_lock();
    if (stream->async) {
        Work *work = new_work(DOWNLOAD, transfer->rows * sizeof(char *));
        work->transfer = *transfer;
        work->transfer.hosts = memcpy(work->payload, transfer->hosts, work->payload_bytes);
        enqueue(stream, work);
    } else {
        move_now(stream, transfer, false);
    }
    a2c_emulator_unlock();
}

void a2c_backend_copy(const Stream *stream, int to_device, void *to, const void *from, size_t bytes)
{
    require_device_memory(to, bytes);
    require_device_memory(from, bytes);
    Work *work = new_work(COPY, 0);
    work->used = range_at(to, bytes);
    work->source = from;
    work->to_device = to_device;
    enqueue(stream, work);
}

void a2c_backend_zero(const Stream *stream, void *memory, size_t bytes)
{
    Work *work = new_work(ZERO, 0);
    work->used = range_at(memory, bytes);
    enqueue(stream, work);
}

void a2c_enqueue_call(const Stream *stream, void (*function)(void *data), void *data)
{
    Work *work = new_work(CALL, 0);
    work->function = function;
    work->data = data;
    enqueue(stream, work);
}

bool a2c_backend_marks_loans(void)
{
    return true;
}

void a2c_backend_lend(const Stream *stream, Range block, Range used)
{
    if (stream) {
        Work *work = new_work(LEND, 0);
        work->block = block;
        work->used = used;
        enqueue(stream, work);
        return;
    }
    a2c_emulator_lock();
    a2c_arena_unlock();
    a2c_arena_poison(block, used);
    a2c_arena_lock();
    a2c_emulator_unlock();
}

void a2c_backend_launch(const Stream *stream, const acc2cuda_kernel *kernel, const Site *site)
{
    if (!kernel->run)
        a2c_fault(acc_error_wrong_device_type,
                  "this file was compiled for a GPU, but is linked with the emulator");
    if (kernel->closure_bytes > PARAMETER_BYTES)
        a2c_fault(acc_error_execution,
                  "the launch failed: the arguments have %zu bytes, and a kernel takes %d",
                  kernel->closure_bytes, PARAMETER_BYTES);
    Work *work = new_work(LAUNCH, kernel->closure_bytes);
    work->kernel = *kernel;
    work->kernel.arguments = memcpy(work->payload, kernel->arguments, kernel->closure_bytes);
    work->site = *site;
    enqueue(stream, work);
}
