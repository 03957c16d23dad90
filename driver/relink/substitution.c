/* The substitute stands where the first of the replaced objects stood. Archives are copied without their
 * replaced members, which --whole-archive or the device link would otherwise draw in again. */
#include "driver/relink/substitution.h"

#include "driver/cc/link.h"
#include "driver/relink/link_options.h"
#include "driver/system/cleanup.h"
#include "driver/system/command.h"
#include "driver/system/failure.h"
#include "driver/system/files.h"

#include <sys/stat.h>

/* One of the user's objects or archives. */
typedef struct {
    const char *path;
    const char *remainder; /* what is linked in its place; NULL for nothing */
    StringList replaced_members;
} Remains;

static Remains remains_of(const char *path, Objects replaced)
{
    Remains remains = {.path = path, .remainder = path};
    list_each (object, replaced) {
        if (!is_same_file(object->path, path))
            continue;
        remains.remainder = NULL;
        if (object->member)
            list_add(&remains.replaced_members, object->member);
    }
    if (remains.replaced_members.count) {
        remains.remainder = temporary_path(path_name(path));
        copy_file(path, remains.remainder);
        StringList command = {0};
        add_words(&command, "ar", "ds", "--", remains.remainder, NULL);
        add_list(&command, remains.replaced_members);
        run_command(command);
    }
    return remains;
}

/* The substitute asks for its symbols sooner than the objects did, so an earlier library could answer. */
static void require_same_members(Remains remains, const char *first_trace, const char *second_trace)
{
    StringList before = members_taken(first_trace, remains.path);
    StringList after = members_taken(second_trace, remains.remainder);
    add_list(&after, remains.replaced_members);
    bool is_same = before.count == after.count;
    list_each (member, before)
        is_same = is_same && has_word(after, member);
    if (!is_same)
        fail("the link would take other members of '%s'", remains.path);
}

/* The same for the libraries whose members cannot be compared. */
static void require_no_library_between(const Request *request, Objects replaced)
{
    const char *library = NULL;
    bool has_begun = false;
    list_each (input, request->inputs) {
        const char *path = linked_file(request, input);
        bool is_replaced = false;
        list_each (object, replaced)
            is_replaced |= path && is_same_file(path, object->path);
        if (is_replaced && library)
            fail("'%s' stands between them, and could answer other calls", library);
        has_begun |= is_replaced;
        if (has_begun && may_be_unseen_library(request, input))
            library = input.text;
    }
}

/* Under the output's own name, which a shared library records. */
static const char *draft_of(const char *output)
{
    const char *folder = temporary_path("relinked");
    const char *path = string_format("%s/%s", folder, path_name(output ? output : "a.out"));
    (void)mkdir(folder, S_IRWXU);
    remove_at_exit(path);
    return path;
}

const char *link_with_substitute(const Request *request, const char *trace, Objects replaced, Text substitute)
{
    require_no_library_between(request, replaced);
    StringList paths = objects_and_archives(request);
    LIST(Remains) all = {0};
    list_each (path, paths)
        list_add(&all, remains_of(path, replaced));

    Request second = *request;
    second.inputs = (InputList){0};
    second.output = draft_of(request->output);
    const char *object = temporary_path("merged.o");
    write_file(object, &substitute);
    list_each (input, request->inputs) {
        const char *path = linked_file(request, input);
        if (path && object && is_same_file(path, replaced.items[0]->path)) {
            list_add(&second.inputs, (Input){INPUT_LINKED_FILE, object, NULL});
            object = NULL;
        }
        list_each (remains, all)
            if (path && remains.remainder != remains.path && is_same_file(path, remains.path))
                input = (Input){INPUT_LINKED_FILE, remains.remainder, NULL};
        if (input.text && !asks_for_link_dependencies(request, input_index))
            list_add(&second.inputs, input);
    }
    const char *second_trace = temporary_path("trace");
    link_program(&second, second_trace);
    list_each (remains, all)
        if (remains.remainder)
            require_same_members(remains, trace, second_trace);
    return second.output;
}
