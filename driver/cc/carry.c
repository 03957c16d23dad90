#include "driver/cc/carry.h"

#include "driver/objects/carried.h"
#include "driver/options/arguments.h"
#include "driver/system/command.h"
#include "driver/system/files.h"
#include "driver/toolchain/toolchain.h"
#include "parser/parser.h"

#include <string.h>

typedef struct {
    const Job *job;
    const char *path;
    Text preprocessed;
    const Translation *translation;
} Load;

static bool is_worth_carrying(const Request *request)
{
    /* These leave files beside the object, put no code in it, or make text that the lexer cannot place. */
    static const char tied_to_the_object[] = "-flto* --coverage -coverage -ftest-coverage -fprofile-* "
                                             "-fauto-profile* -gsplit-dwarf -fplugin* -P";
    list_each (flag, request->c_flags)
        if (matches_any(flag, tied_to_the_object))
            return false;
    return request->stage <= STAGE_OBJECT && !request->untranslatable_flag &&
           !request->options.disabled[OPTIMISATION_SEVERAL_FILES] &&
           !request->options.disabled[OPTIMISATION_DEFER_WAIT];
}

static void load_object(const void *context)
{
    const Load *load = context;
    const Request *request = load->job->request;
    Options options = options_for(request, load->path);
    Carried carried = {.name = load->job->source.text,
                       .source = self_contained_text(&options, load->preprocessed),
                       .settings = code_settings(request)};
    if (load->translation)
        carried.waits = load->translation->waits;
    if (load->translation && !request->emulate)
        carried.target = target_architectures(request);
    if (carried.source)
        attach_carried(load->job->object, carried);
}

void carry_source(const Job *job, const char *path, Text preprocessed, const Translation *translation)
{
    bool is_text = preprocessed.length && strlen(preprocessed.bytes) == preprocessed.length;
    if (is_text && is_worth_carrying(job->request) && is_regular_file(job->object))
        (void)try_apart(load_object, &(Load){job, path, preprocessed, translation}, "/dev/null");
}
