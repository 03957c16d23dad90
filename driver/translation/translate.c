/* One C file through the compiler. */
#include "driver/translation/translate.h"

#include "driver/system/command.h"
#include "driver/system/failure.h"
#include "driver/system/files.h"
#include "driver/toolchain/toolchain.h"
#include "driver/translation/report.h"

#include <stdlib.h>

Options options_for(const Request *request, const char *input)
{
    Options options = request->options;
    options.input = input;
    options.preprocessor = c_command(request);
    if (!string_ends_with(input, ".c"))
        add_words(&options.preprocessor, "-x", "c", NULL);
    return options;
}

Translation translate(const Request *request, const char *input)
{
    if (request->untranslatable_flag)
        fail_usage("cannot translate '%s' with '%s': it changes what C means, and device code cannot follow; "
                   "drop it for the files that hold directives",
                   input, request->untranslatable_flag);
    Options options = options_for(request, input);
    Unit *unit = unit_new(&options, stderr);
    Translation translation = {0};
    if (!run_passes(unit, &request->inspection, &translation.cuda))
        exit(STATUS_FAULT);
    if (request->report)
        print_report(unit, stderr);
    translation.needs_device_link = unit->needs_device_link;
    return translation;
}

StringList dependency_flags(const Request *request, const char *product)
{
    const Dependencies *dependencies = &request->dependencies;
    StringList flags = {0};
    if (!dependencies->flag)
        return flags;
    add_words(&flags, string_format("%sD", dependencies->flag), "-MF",
              dependencies->file ? dependencies->file : path_with_suffix(product, ".d"), NULL);
    add_list(&flags, dependencies->targets);
    add_list(&flags, dependencies->extras);
    if (!dependencies->targets.count)
        add_words(&flags, "-MQ", product, NULL);
    return flags;
}

void write_dependencies(const Request *request, const char *input, const char *product)
{
    if (!request->dependencies.flag)
        return;
    StringList command = options_for(request, input).preprocessor;
    add_list(&command, dependency_flags(request, product));
    add_words(&command, "-w", "-E", input, "-o", "/dev/null", NULL);
    run_command(command);
}
