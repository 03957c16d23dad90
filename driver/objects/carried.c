#include "driver/objects/carried.h"

#include "driver/objects/elf.h"
#include "driver/system/cleanup.h"
#include "driver/system/command.h"
#include "driver/system/fields.h"
#include "driver/system/files.h"

#include <inttypes.h>
#include <stdlib.h>

#define SECTION ".acc2cuda.source"
#define FORMAT "acc2cuda source 2"

enum {
    AT_FORMAT,
    AT_NAME,
    AT_SOURCE,
    AT_SETTINGS,
    AT_TARGET,
    AT_PROCESSOR,
    AT_PUT_OFF,
    AT_KEPT,
    AT_DIGEST,
    FIELD_COUNT
};

Text packed_carried(const Carried *carried)
{
    Text fields[FIELD_COUNT] = {[AT_FORMAT] = text_of(FORMAT),
                                [AT_NAME] = text_of(carried->name),
                                [AT_SOURCE] = text_of(carried->source),
                                [AT_SETTINGS] = packed_strings(carried->settings),
                                [AT_TARGET] = packed_strings(carried->target),
                                [AT_PROCESSOR] = text_of(carried->processor),
                                [AT_PUT_OFF] = packed_strings(carried->waits.put_off),
                                [AT_KEPT] = packed_strings(carried->waits.kept),
                                [AT_DIGEST] = text_of(string_format("%" PRIu64, carried->digest))};
    return packed(fields, FIELD_COUNT);
}

Carried *read_carried(Text object)
{
    Fields fields = unpacked(elf_section(object, SECTION));
    if (fields.count != FIELD_COUNT || !string_equal(fields.items[AT_FORMAT].bytes, FORMAT))
        return NULL;
    Carried *carried = NEW(Carried);
    *carried = (Carried){.name = fields.items[AT_NAME].bytes,
                         .source = fields.items[AT_SOURCE].bytes,
                         .settings = unpacked_strings(fields.items[AT_SETTINGS]),
                         .target = unpacked_strings(fields.items[AT_TARGET]),
                         .processor = text_string(&fields.items[AT_PROCESSOR]),
                         .waits = {.put_off = unpacked_strings(fields.items[AT_PUT_OFF]),
                                   .kept = unpacked_strings(fields.items[AT_KEPT])},
                         .digest = strtoull(fields.items[AT_DIGEST].bytes, NULL, 10)};
    return carried;
}

void attach_carried(const char *object_path, Carried carried)
{
    carried.digest = elf_digest(mapped_file(object_path));
    const char *record_path = temporary_path("source"), *draft = temporary_path("carrier.o");
    Text record = packed_carried(&carried);
    write_file(record_path, &record);
    StringList command = {0};
    add_words(&command, "objcopy", "--add-section", string_format(SECTION "=%s", record_path),
              "--set-section-flags", SECTION "=readonly,exclude", path_resolved(object_path), draft, NULL);
    run_command(command);
    copy_file(draft, object_path);
}
