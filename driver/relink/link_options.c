#include "driver/relink/link_options.h"

#include "driver/options/arguments.h"
#include "driver/system/command.h"

#include <string.h>

/* Without their dashes, since the linker takes one or two. */
static const char redirecting[] = "wrap wrap=* defsym* r i Ur relocatable allow-multiple-definition zmuldefs "
                                  "T* script* dT default-script* just-symbols* exclude-libs* start-lib";
/* These write where the trace of the link is read from. */
static const char printing[] = "t trace* y* M Map=- print-* cref verbose* version v V stats help";
static const char interposable[] = "shared Bshareable";

static StringList linker_words(const Request *request)
{
    StringList words = {0};
    add_list(&words, request->link_flags);
    list_each (input, request->inputs)
        if (input.kind == INPUT_LINK_FLAG)
            add_list(&words, split(input.text, ","));
    return words;
}

const char *option_against_merging(const Request *request)
{
    StringList words = linker_words(request);
    bool binds_within = has_word(words, "-Bsymbolic");
    list_each (word, words) {
        const char *name = word + strspn(word, "-");
        if (name == word ? matches_any(word, "muldefs @*")
                         : matches_any(name, redirecting) || matches_any(name, printing) ||
                               (!binds_within && matches_any(name, interposable)))
            return word;
    }
    return NULL;
}

bool asks_for_link_dependencies(const Request *request, int index)
{
    const Input *input = &request->inputs.items[index];
    if (string_equal(input->text, "-Xlinker") && index + 1 < request->inputs.count)
        input++;
    return input->kind == INPUT_LINK_FLAG &&
           matches_any(input->text, "--dependency-file=* -Wl,--dependency-file[=,]*") &&
           split(input->text, ",=").count <= 3;
}
