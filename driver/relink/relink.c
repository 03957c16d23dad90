/* All that follows the ordinary link runs in a process of its own, which replaces the output as its last act.
 */
#include "driver/relink/relink.h"

#include "driver/cc/link.h"
#include "driver/relink/choice.h"
#include "driver/relink/joint_object.h"
#include "driver/relink/link_options.h"
#include "driver/relink/substitution.h"
#include "driver/system/cleanup.h"
#include "driver/system/command.h"
#include "driver/system/fields.h"
#include "driver/system/files.h"
#include "driver/toolchain/toolchain.h"

typedef struct {
    const Request *request;
    const char *output;
    Objects objects;
    const char *trace, *account; /* paths */
} Attempt;

static void merge_and_relink(const void *context)
{
    const Attempt *attempt = context;
    const Request *request = attempt->request;
    Objects taken = objects_taken(attempt->objects, attempt->trace);
    StringList account = {0};
    Objects chosen = choose_objects(taken, &account);
    Joint joint = chosen.count ? joint_object(request, chosen) : (Joint){0};
    add_list(&account, joint.account);

    Text text = {0};
    list_each (line, account)
        text_printf(&text, "%s: several-files: %s\n", attempt->output, line);
    text_append(&text, text_string(&joint.report));
    write_file(attempt->account, &text);
    if (!joint.merged.count)
        return;
    if (request->keep)
        write_file(string_format("%s.merged.acc.cu", path_name(attempt->output)), &joint.cuda);
    copy_file(link_with_substitute(request, attempt->trace, joint.merged, joint.object), attempt->output);
}

static void say_kept_apart(const Attempt *attempt, const char *reason)
{
    if (attempt->request->report)
        fprintf(stderr, "%s: several-files: the files stay apart: %s\n", attempt->output, reason);
}

static void try_merging(Attempt *attempt)
{
    const Request *request = attempt->request;
    const char *log_path = temporary_path("log");
    attempt->account = temporary_path("account");
    bool is_done = try_apart(merge_and_relink, attempt, log_path);
    Text log = file_exists(log_path) ? read_file(log_path) : (Text){0};
    if (request->verbose)
        fputs(text_string(&log), stderr);
    if (!is_done) {
        say_kept_apart(attempt, first_error(text_string(&log)));
    } else if (request->report) {
        Text account = read_file(attempt->account);
        fputs(text_string(&account), stderr);
    }
}

static void write_temporary_file(const void *unused)
{
    (void)unused;
    Text text = text_of("trial");
    write_file(temporary_path("trial"), &text);
}

static const char *obstacle_to(const Request *request)
{
    const char *option = option_against_merging(request);
    if (option)
        return string_format("the link has '%s'", option);
    if (host_cxx_is_clang())
        return "clang cannot be kept from inlining across them";
    /* cc finds another folder by itself. */
    return try_apart(write_temporary_file, NULL, "/dev/null") ? NULL : "no temporary file can be written";
}

void link_as_one_program(const Request *request)
{
    Attempt attempt = {.request = request, .output = request->output ? request->output : "a.out"};
    if (!request->options.disabled[OPTIMISATION_SEVERAL_FILES])
        attempt.objects = objects_offered(request);
    if (!may_gain(attempt.objects)) {
        link_program(request, NULL);
        return;
    }
    const char *obstacle = obstacle_to(request);
    if (obstacle) {
        link_program(request, NULL);
        say_kept_apart(&attempt, obstacle);
        return;
    }
    attempt.trace = temporary_path("trace");
    link_program(request, attempt.trace);
    if (is_regular_file(attempt.output))
        try_merging(&attempt);
}
