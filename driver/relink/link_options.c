#include "driver/relink/link_options.h"

#include "driver/cc/link.h"
#include "driver/objects/elf.h"
#include "driver/options/arguments.h"
#include "driver/system/command.h"
#include "driver/system/files.h"

#include <ar.h>
#include <elf.h>
#include <string.h>

/* Without their dashes, since the linker takes one or two. */
static const char redirecting[] = "wr* defs* r i Ur relocatable allow-multiple-definition zmuldefs "
                                  "T* script* dT default-script* just-symbols* exclude-libs* start-lib";
/* These write where the trace of the link is read from, or would describe the second link. */
static const char printing[] = "t trace* y* M Map* print-* cref verbose* version v V stats help why-*";
static const char interposable[] = "shared Bshareable";
static const char unbinding[] = "Bno-symbolic Bsymbolic-* dynamic-list* export-dynamic-symbol*";

static StringList linker_words(const Request *request)
{
    StringList words = {0};
    add_list(&words, request->link_flags);
    list_each (input, request->inputs)
        if (input.kind == INPUT_LINK_FLAG)
            add_list(&words, split(input.text, ","));
    return words;
}

static bool starts_as(const char *path, const char *magic)
{
    Text file = mapped_file(path);
    return file.length >= strlen(magic) && memcmp(file.bytes, magic, strlen(magic)) == 0;
}

static bool is_script(const char *path)
{
    return is_regular_file(path) && !starts_as(path, ELFMAG) && !starts_as(path, "!<");
}

const char *option_against_merging(const Request *request)
{
    StringList words = linker_words(request);
    bool binds_within = has_word(words, "-Bsymbolic");
    list_each (word, words)
        binds_within &= !matches_any(word + strspn(word, "-"), unbinding);
    list_each (word, words) {
        const char *name = word + strspn(word, "-");
        if (name == word ? matches_any(word, "muldefs @* *.ld *.lds")
                         : matches_any(name, redirecting) || matches_any(name, printing) ||
                               (!binds_within && matches_any(name, interposable)))
            return word;
    }
    StringList files = objects_and_archives(request);
    list_each (file, files)
        if (is_script(file))
            return file;
    return NULL;
}

bool may_be_unseen_library(const Request *request, Input input)
{
    const char *path = linked_file(request, input);
    if (path)
        return !starts_as(path, ARMAG) && !elf_is_object(mapped_file(path));
    StringList words = split(input.text, ",");
    list_each (word, words)
        if (matches_any(word, "-l* --library*") || is_regular_file(word))
            return true;
    return false;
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
