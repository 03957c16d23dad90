/* What the translator decides depends on the key alone, so its refusals are cached too. A tool's failure may
 * pass, and is not. */
#include "driver/relink/joint_object.h"

#include "driver/cc/compile.h"
#include "driver/relink/boundaries.h"
#include "driver/relink/bystanders.h"
#include "driver/relink/cache.h"
#include "driver/relink/choice.h"
#include "driver/relink/differences.h"
#include "driver/relink/ties.h"
#include "driver/system/cleanup.h"
#include "driver/system/command.h"
#include "driver/system/fields.h"
#include "driver/system/files.h"
#include "driver/toolchain/identity.h"
#include "driver/translation/report.h"
#include "parser/merge/merge.h"
#include "parser/parser.h"
#include "support/names.h"

#include <stdlib.h>
#include <string.h>

/* Collects what is printed to `stream`. */
typedef struct {
    FILE *stream;
    char *bytes;
    size_t length;
} Capture;

static Capture *start_capture(void)
{
    Capture *capture = NEW(Capture);
    capture->stream = open_memstream(&capture->bytes, &capture->length);
    if (!capture->stream)
        internal_error("out of memory for messages");
    return capture;
}

static const char *finish_capture(Capture *capture)
{
    (void)fclose(capture->stream);
    const char *text = string_copy(capture->bytes, capture->length);
    free(capture->bytes);
    return text;
}

/* ---- Translating */

typedef struct {
    Waits apart, together;
    bool gains;
    Bystanders *bystanders;
    UnitList unchanged;
    SymbolList initialised; /* by cc, in the files that have changed */
} Comparison;

static bool gains_by_merging(const Program *program, void *context)
{
    Comparison *comparison = context;
    comparison->together = waits_of(program);
    return comparison->gains = gains_across_files(comparison->apart, comparison->together);
}

static void watch_files(Unit *unit, void *context)
{
    ((Comparison *)context)->bystanders = watch_plain_files(unit);
}

static void withdraw_files(Unit *unit, void *context)
{
    Comparison *comparison = context;
    comparison->unchanged = withdraw_unchanged(comparison->bystanders, unit);
    keep_boundaries(unit);
    comparison->initialised = initialised_by_cc(unit->files);
}

/* The options that the files were compiled with, and not those of the link. */
static Request *compiling_request(Objects objects)
{
    StringList words = {0};
    add_list(&words, objects.items[0]->carried->settings);
    list_each (object, objects)
        if (object->carried->target.count) {
            list_add(&words, string_format("--arch=sm_%s", joined(object->carried->target, ",sm_")));
            break;
        }
    return request_from_words(words);
}

/* Marks the object as unfit if its file cannot be merged. Its warnings were given when it was compiled. */
static Unit *parse_carried(const Request *request, Object *object)
{
    Capture *messages = start_capture();
    Options options = options_for(request, object->carried->name);
    Unit *file = unit_new(&options, messages->stream);
    file->preprocessed = object->carried->source;
    parse_unit(file);
    const char *printed = finish_capture(messages);
    object->unfit = diagnostics_error_count(file->diagnostics) ? first_error(printed)
                                                               : tie_to_its_object(file, object->symbols);
    return file;
}

static void explain_no_gain(Joint *joint, const char *names, Waits together)
{
    list_add(&joint->account, string_format("%s stay apart, since they gain nothing together", names));
    list_each (place, together.kept)
        list_add(&joint->account, string_format("the region at %s would still be waited for: %s", place,
                                                together.reasons.items[place_index]));
}

static Text compiled(Request *request, const Translation *translation)
{
    /* A pun on types across files was safe from the host's compiler until now. */
    list_add(&request->host_flags, "-fno-strict-aliasing");
    /* g++ takes a loop without effects to end, and gcc does not. */
    list_insert(&request->host_flags, 0, "-fno-finite-loops");
    Job job = {.request = request, .object = temporary_path("merged.o")};
    compile_translation(&job, "merged", translation);
    return read_file(job.object);
}

/* A pragma that the translator drops can decide how a symbol is exported. Reserved names are the tools'. */
static const char *symbol_lost(Objects objects, Text merged)
{
    GlobalSymbols symbols = elf_symbols(merged);
    NameMap defined = {0};
    list_each (symbol, symbols)
        if (symbol.is_defined)
            names_put(&defined, symbol.name, &symbols.items[symbol_index]);
    list_each (object, objects)
        list_each (symbol, object->symbols) {
            const GlobalSymbol *kept = names_get(&defined, symbol.name, strlen(symbol.name));
            if (symbol.is_defined && !symbol.is_weak && symbol.name[0] != '_' &&
                (!kept || kept->visibility != symbol.visibility))
                return symbol.name;
        }
    return NULL;
}

/* The lowering turns a sparse initializer into a constructor, which another file's may precede. */
static const char *late_initialisation(SymbolList initialised)
{
    list_each (variable, initialised)
        if (!variable->initializer)
            return string_format("'%s' would get its value only when the program starts", variable->name);
    return NULL;
}

/* Ask before the merge, which mixes the files' trees. Unit -> why it must not be compiled again. */
static Map differences_of(UnitList files, StringList settings)
{
    Map differences = {0};
    list_each (file, files)
        if (!file->has_directives)
            map_put(&differences, file, (void *)difference_as_cxx(file, settings));
    return differences;
}

static const char *fault_of_recompiling(UnitList files, const Comparison *comparison, const Map *differences)
{
    list_each (file, files)
        if (comparison->gains && map_get(differences, file) && !list_has(comparison->unchanged, file))
            return string_format("%s would have to become C++, and %s", file->options.input,
                                 (const char *)map_get(differences, file));
    return late_initialisation(comparison->initialised);
}

static Joint translate_together(const Request *link, Objects chosen)
{
    Joint joint = {0};
    Request *request = compiling_request(chosen);
    Map parsed = {0};
    list_each (object, chosen)
        map_put(&parsed, object, parse_carried(request, object));
    Objects objects = choose_objects(chosen, &joint.account);
    if (!objects.count)
        return joint;

    UnitList files = {0};
    Comparison comparison = {0};
    list_each (object, objects) {
        list_add(&files, map_get(&parsed, object));
        add_list(&comparison.apart.put_off, object->carried->waits.put_off);
        add_list(&comparison.apart.kept, object->carried->waits.kept);
    }
    Map differences = differences_of(files, objects.items[0]->carried->settings);
    keep_levels(files, objects.items[0]->carried->settings);
    Capture *messages = start_capture();
    Unit *unit = unit_of_files(files, messages->stream);
    const char *names = unit->options.input;
    Inspection inspection = {.verify = link->inspection.verify,
                             .checkpoint = gains_by_merging,
                             .after_merging = watch_files,
                             .before_lowering = withdraw_files,
                             .context = &comparison};
    bool is_sound = run_passes(unit, &inspection, &joint.cuda);
    const char *printed = finish_capture(messages);
    const char *fault =
        is_sound ? fault_of_recompiling(files, &comparison, &differences) : first_error(printed);
    if (fault)
        list_add(&joint.account, string_format("%s stay apart: %s", names, fault));
    else if (!comparison.gains)
        explain_no_gain(&joint, names, comparison.together);
    if (fault || !comparison.gains)
        return joint;

    Text object =
        compiled(request, &(Translation){.cuda = joint.cuda, .needs_device_link = unit->needs_device_link});
    Objects replaced = {0};
    list_each (planned, objects)
        if (!list_has(comparison.unchanged, map_get(&parsed, planned)))
            list_add(&replaced, planned);
    const char *lost = symbol_lost(replaced, object);
    if (lost) {
        list_add(&joint.account,
                 string_format("%s stay apart: '%s' would be exported differently", names, lost));
        return joint;
    }
    joint.merged = replaced;
    joint.object = object;
    list_add(&joint.account,
             string_format("%s are planned together; what follows replaces their reports", names));
    list_each (file, comparison.unchanged)
        list_add(&joint.account,
                 string_format("%s needs no change, and keeps its object", file->options.input));
    Capture *report = start_capture();
    print_report(unit, report->stream);
    joint.report = text_of(finish_capture(report));
    return joint;
}

/* ---- Remembering */

enum { AT_MERGED, AT_OBJECT, AT_CUDA, AT_ACCOUNT, AT_REPORT, FIELD_COUNT };

/* An object's digest is left out: nvcc makes another object of the same source each time. */
static Text key_for(Objects chosen)
{
    Fields fields = {0};
    list_add(&fields, text_of(toolchain_identity()));
    list_each (word, chosen.items[0]->carried->settings)
        if (string_starts_with(word, "-g") && path_resolved(".")) /* debug information names the folder */
            list_add(&fields, text_of(path_resolved(".")));
    list_each (object, chosen) {
        Carried carried = *object->carried;
        carried.digest = 0;
        list_add(&fields, packed_carried(&carried));
    }
    return packed(fields.items, fields.count);
}

static Text packed_joint(const Joint *joint, Objects chosen)
{
    Text fields[FIELD_COUNT] = {[AT_OBJECT] = joint->object,
                                [AT_CUDA] = joint->cuda,
                                [AT_ACCOUNT] = packed_strings(joint->account),
                                [AT_REPORT] = joint->report};
    list_each (object, chosen)
        text_append(&fields[AT_MERGED], list_has(joint->merged, object) ? "+" : "-");
    return packed(fields, FIELD_COUNT);
}

Joint joint_object(const Request *link, Objects chosen)
{
    Text key = key_for(chosen);
    Fields fields = unpacked(cache_get(key));
    if (fields.count != FIELD_COUNT) {
        Joint joint = translate_together(link, chosen);
        cache_put(key, packed_joint(&joint, chosen));
        return joint;
    }
    Joint joint = {.object = fields.items[AT_OBJECT],
                   .cuda = fields.items[AT_CUDA],
                   .account = unpacked_strings(fields.items[AT_ACCOUNT]),
                   .report = fields.items[AT_REPORT]};
    list_each (object, chosen)
        if (fields.items[AT_MERGED].bytes[object_index] == '+')
            list_add(&joint.merged, object);
    list_insert(&joint.account, 0, "nothing has changed, so the cache answers");
    return joint;
}
