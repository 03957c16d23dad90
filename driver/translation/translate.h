/* C files through the compiler: what both programs do. */
#ifndef DRIVER_TRANSLATION_TRANSLATE_H
#define DRIVER_TRANSLATION_TRANSLATE_H

#include "driver/options/request.h"
#include "driver/translation/waits.h"

typedef struct {
    Text cuda;
    bool needs_device_link;
    Waits waits;
} Translation;

Options options_for(const Request *request, const char *input);
/* Several inputs become one unit. Prints the diagnostics and the report. Ends the program after an error. */
Translation translate(const Request *request, StringList inputs);
/* Does nothing without -MD or -MMD. `product` gives the default target and file name. */
void write_dependencies(const Request *request, StringList inputs, const char *product);
/* The same request as flags for cc. */
StringList dependency_flags(const Request *request, const char *product);

#endif
