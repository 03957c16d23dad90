/* Present data: mappings, the pointers attached in them, tables, and the data actions of OpenACC 3.3, 2.7.
 * The caller of each function here holds the device's lock. */
#ifndef RUNTIME_DATA_DATA_H
#define RUNTIME_DATA_DATA_H

#include "runtime/core/mapping.h"
#include "runtime/regions/regions.h"

/* It stands for `copy` of data that the region does not write by this name. */
static inline bool is_implicit_copyin(const Clause *clause)
{
    return clause->action == ACC2CUDA_COPYIN && (clause->flags & ACC2CUDA_IMPLICIT);
}

/* ---- present.c */

Mapping *a2c_add_mapping(Device *device, const char *name, Range host, char *base, char *address,
                         Block *block);
/* Its memory is free once the queue's work is done. */
void a2c_remove_mapping(Device *device, Mapping *mapping, Queue *queue);
/* Gives it other device memory, which already has its values. */
void a2c_relocate(Device *device, Mapping *mapping, char *address, Block *block);
/* The mapping whose device copy holds that byte, or NULL. */
Mapping *a2c_mapping_on_device(Device *device, const char *address);
/* The mapping that holds all of the range, or NULL. */
Mapping *a2c_containing(Device *device, Range host);
/* The same, but a range that is partly present is a fault. */
Mapping *a2c_whole_or_absent(Device *device, const char *name, Range host);
/* A range may cross mappings that touch, as when an array was made present in parts. */
bool a2c_is_covered(Device *device, Range range);
bool a2c_is_device_memory(Device *device, const volatile void *address);
_Noreturn void a2c_not_present(const char *name, Range host);

/* The device address: for the kernels of a compute region, and otherwise for the program to keep. Needs no
 * lock. */
char *a2c_lend(Region *region, Mapping *mapping, const volatile void *host);
void a2c_end_loans(Region *region);

/* ---- pointers.c */

/* All but null, and such markers as (T *)-1 and (T *)1, around which address arithmetic would wrap. */
static inline bool could_be_address(const volatile void *pointer)
{
    return (uintptr_t)pointer + 1 > 2;
}

/* The data that the pointer stands for. This may move data, warn, or stop the program. */
Target a2c_target_of(Region *region, const Pointer *pointer);
/* A kernel follows this pointer: marks the clauses that took its data to be only read. */
void a2c_note_aliases(Region *region, const char *name, Mapping *target);
/* The first reading of an address, for where a wrong one does no harm. */
Mapping *a2c_likeliest_target(const Region *region, const volatile void *pointer);
/* Adds to the region's spans the data that a clause's pointer, which has no bounds, leads to. False if none.
 */
bool a2c_add_spans_of_pointer(Region *region, Clause *clause);
/* A pointer without bounds gets those of the table that it leads to. False if none. */
bool a2c_adopt_table(Region *region, Clause *clause);
/* Such a pointer is just past the data, which was not mapped under its name. */
bool a2c_only_ends(const Mapping *mapping, const Clause *clause);
_Noreturn void a2c_ambiguous(const char *name, const Mapping *one, const Mapping *other);

/* What the open clauses with some base say. */
typedef struct {
    const Clause
        *clause; /* the innermost that has bounds and data; or, if `is_named`, the one on that name */
    const Clause *unmapped; /* no_create on that name, which found nothing */
    bool is_named, may_be_absent;
    bool is_taken_whole; /* one without bounds found data */
} Opened;
/* These need no lock. `name` may be NULL. */
Opened a2c_opened_at(const Region *region, const char *name, const volatile void *base);
const Clause *a2c_opened_on_device(const Region *region, const volatile void *address);

Base *a2c_base_at(Device *device, const volatile void *pointer);
/* One of the base's mappings that does not lie at its host distance from this one; NULL if all do. */
const Mapping *a2c_dissenter(Base *base, const Mapping *mapping);
Range a2c_around_pieces(const Base *base, Range whole);

/* ---- transfer.c */

/* Gathers pieces into as few transfers as it can. Start one with the first three members. */
typedef struct {
    Region *region;
    const char *name;
    bool to_device;
    Transfer transfer;
    const void *allocation;
    char *first_host;
    VECTOR(char *) hosts;
} Mover;

/* Moves present bytes, but for the attached pointers among them: each side keeps its own. */
void a2c_move(Mover *mover, Mapping *mapping, Range host);
void a2c_move_span(Mover *mover, const Span *span);
/* Turns to another clause, or with NULL, does what is left and frees the mover. */
void a2c_mover_turn(Mover *mover, const char *name);
/* Keeps the shadow true. */
void a2c_note_device_value(Mapping *mapping, Range host, const void *value);
/* Writes a value that is not the host's into present data. */
void a2c_write(Region *region, Mapping *mapping, Range host, const void *value);

/* ---- attach.c. Changes to device pointers gather in the region until they are flushed. */

/* Finds the target of a clause's pointer, if that pointer is present. Attaching fixes data in its place, so
 * all of a region's targets are found first. */
void a2c_find_target(Region *region, Clause *clause);
/* Does nothing, and returns false, unless the pointer is present. */
bool a2c_attach(Region *region, char *slot, Mapping *target);
/* For a clause without a target. If its pointer is present and leads into the shared heap, the device's copy
 * gets its value. Returns whether that took an attachment. */
bool a2c_attach_to_shared(Region *region, const Clause *clause);
/* Those pointers are about to be overwritten on one side. */
void a2c_forget_shared_values(Mapping *mapping, Range host);
void a2c_detach(Region *region, char *slot, bool finalize);
void a2c_attach_links(Region *region, const Link *links, size_t count);
void a2c_detach_links(Region *region, const Link *links, size_t count, bool finalize);
/* Attached pointers in the range follow their host values, if those have changed. */
void a2c_refresh_attachments(Region *region, Mapping *mapping, Range host);
/* The first attached pointer that overlaps the range, or NULL. */
Attachment *a2c_first_attached(const Mapping *mapping, Range host);
/* Whether a pointer is still attached to it, unless it is fixed anyway. */
bool a2c_is_attached_to(Device *device, const Mapping *target);
void a2c_free_attachments(Mapping *mapping);
void a2c_flush_patches(Region *region);

/* ---- table.c */

/* A section of a pointer table that was found present, kept so that a later clause need not visit its rows.
 * It holds one attachment of each row. Its users share one structured reference to each mapping, which is
 * taken (`owning`) only when some mapping would otherwise have none. */
struct Table {
    Section section;
    Spans spans;
    Links links;
    char *first_level; /* a copy, to notice when the host exchanges rows */
    long users;
    bool owning, regular;
    uint64_t epoch, oldest_serial;
    acc2cuda_table_view view;
    TableUse *uses; /* one for each span */
    /* It is found by its base and first mapping, by its base alone, and if regular by its device address. */
    Entry by_mapping, by_base, by_device;
};

/* The tables with that base, the newest first. */
static inline Entry *tables_at(const Device *device, const char *base)
{
    return a2c_index_find(&device->tables, base, NULL);
}
/* A table that contains the section, or with `exact` equals it. */
Table *a2c_find_table(Device *device, const Section *section, bool exact);
/* The spans must have their mappings. */
Table *a2c_add_table(Region *region, const Section *section, const Span *spans, size_t span_count,
                     const Link *links, size_t link_count);
void a2c_own_table_if_needed(Table *table);
/* Returns whether that dropped references to mappings. */
bool a2c_leave_table(Table *table);
/* The mapping has lost its last reference: tables in use take one, and the others are dissolved. */
void a2c_orphan_tables(Device *device, Mapping *mapping);
/* Frees the dissolved tables, and detaches their rows. */
void a2c_sweep_tables(Region *region);
/* Adds the clause's spans and links to the region's. False for a pointer without bounds that leads nowhere.
 */
bool a2c_expand_to_find(Region *region, Clause *clause);

/* ---- enter.c, exit.c, update.c */

void a2c_enter_data(Region *region, bool structured);
void a2c_exit_structured_data(Region *region);
void a2c_exit_dynamic_data(Region *region);
void a2c_update_data(Region *region);
/* Ends a mapping whatever its counts, without a transfer. */
void a2c_force_out(Region *region, Mapping *mapping);
/* Whether an earlier span of the region, with one of these actions, names all that this one does. */
bool a2c_is_repeat(const Region *region, const Span *span, bool (*moves)(const Clause *));

/* Whether the clause's exit, if it frees the data, copies any of it back. */
bool a2c_may_copy_back(const Region *region, const Clause *clause);

/* ---- loose_bounds.c: clauses with ACC2CUDA_AT_MOST. The first two take out those that are not to act. */

/* Before anything else looks at their sections. Needs no lock. */
void a2c_drop_senseless_bounds(Region *region);
void a2c_narrow_loose_bounds(Region *region);
/* Once the changes are back. */
void a2c_forget_uploaded(Region *region, Clause *clause);

/* ---- shared.c: data in the heap of -gpu=managed. */

/* It lies there, and has no device copy. */
bool a2c_is_shared(Device *device, Range host);
/* Acts on a clause without a look at its rows, if it names only such data. */
bool a2c_take_as_shared(Region *region, Clause *clause, bool may_create);
/* Adds the clause's links to the region's, and its spans but for those of such data, on which it acts. */
void a2c_expand_unshared(Region *region, Clause *clause, bool may_create);
void a2c_end_shared_data(Region *region);
/* A kernel is given this pointer, which has no device copy. */
void a2c_note_shared_pointer(Region *region, const Pointer *pointer);
/* Whether the pointer has been seen to lie outside the shared data that it leads to. */
static inline bool is_stray(const Device *device, const volatile void *pointer)
{
    return device->strays.buckets && a2c_index_find(&device->strays, pointer, NULL);
}

/* ---- keeping.c. These take the lock themselves. */

/* Before a region's entry: puts back the kept data that its clauses cannot take as it is. It may add clauses.
 */
void a2c_review_kept(Region *region);
/* Before a pointer is looked up: puts back the kept data that it could be taken to belong to. */
void a2c_review_kept_for_pointer(Region *region, const Pointer *pointer);
/* As a2c_pool_take, but kept data gives way, unless held launches are being made, which may use it.
 * The caller holds the lock. */
Block *a2c_take_before_kept(Region *region, size_t offset, size_t bytes, Queue *only_for);
/* The actions on exit from a structured region, less those that can be put off. */
void a2c_exit_and_keep(Region *region);

/* ---- placement.c */

/* Makes mappings for these spans, none of which is present. Those that overlap share one. */
void a2c_place(Region *region, Span **spans, size_t count);
/* A block for that host range, with one user. `only_for` is as a2c_pool_take has it. */
Block *a2c_take_frame(Region *region, const Clause *clause, Range host, Queue *only_for);
/* The same, with `base` for element 0; NULL if the device is full. */
Block *a2c_try_frame(Region *region, const volatile void *base, Range host);

/* ---- gather.c */

/* Lets a kernel reach all that the region's partly present clauses name. It may add clauses. */
void a2c_join_partly_present(Region *region);
/* The span's data is new: if it is a struct or its flexible array member, and the other is present, joins
 * them. */
void a2c_join_struct(Region *region, const Span *span);
typedef enum {
    JOIN_NEEDED,
    JOIN_IN_CASE, /* the program is very likely right without, so it is done only where it costs little */
} Urgency;
/* Lays out all the data in the range as it is on the host, or returns false. `base` is element 0. */
bool a2c_join(Region *region, const volatile void *base, Range whole, Urgency urgency);

/* ---- declared.c: the device's pointers for `declare link` and `declare deviceptr`. */

struct Declaration {
    enum acc2cuda_declaration kind;
    const char *name;
    Range host;
    const void *twin;
    Site site;
};

/* Points `link` twins at a mapping that was just made, or away from one that is about to go. */
void a2c_update_links(Region *region, Mapping *mapping, bool present);
void a2c_update_device_pointers(Region *region);
/* Before a launch. It takes the lock itself. */
void a2c_update_read_globals(Region *region);
void a2c_forget_declared_pointers(Device *device);

#endif
