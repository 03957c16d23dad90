/* A command line, understood. Both programs take the same options; each uses those that concern it. */
#ifndef DRIVER_OPTIONS_REQUEST_H
#define DRIVER_OPTIONS_REQUEST_H

#include "ast/unit.h"
#include "driver/options/stand_ins.h"
#include "driver/passes.h"

/* Where the work stops. Of several, the last in this list wins. */
typedef enum { STAGE_LINK, STAGE_OBJECT, STAGE_ASSEMBLY, STAGE_SYNTAX, STAGE_PREPROCESS } Stage;

typedef enum {
    INPUT_C,
    INPUT_CUDA,
    INPUT_OTHER_SOURCE, /* C++ or assembly, for cc */
    INPUT_LINKED_FILE,
    INPUT_LINK_FLAG, /* its place among the files matters */
} InputKind;

typedef struct {
    InputKind kind;
    const char *text;
    const char *language; /* from -x, or NULL */
} Input;
typedef LIST(Input) InputList;

typedef enum { RUNTIME_UNSTATED, RUNTIME_STATIC, RUNTIME_SHARED } RuntimeLinkage;

/* Rules for make, written beside the compilation. */
typedef struct {
    const char *flag; /* "-M" for -MD, "-MM" for -MMD, else NULL */
    const char *file;
    StringList targets; /* -MT and -MQ, each with its value */
    StringList extras;
} Dependencies;

typedef struct {
    InputList inputs;
    const char *output;
    Stage stage;
    Dependencies dependencies;

    Options options; /* without the input and the preprocessor */
    Inspection inspection;
    bool report, keep, emulate, always_translate, verbose;
    bool wants_help, wants_version, wants_cflags, wants_libs;
    bool asks_cc; /* a question such as -dumpmachine */

    const char *cc;
    const StandIn *stand_in;  /* NULL: it presents itself as cc does */
    StringList architectures; /* "90" */
    StringList c_flags;       /* for cc on C, whether it preprocesses or compiles */
    StringList search_flags;  /* -I, -D and their kin, each followed by its value; c_flags has them too */
    StringList warning_flags;
    StringList host_flags; /* for the C++ compiler, on host code */
    StringList device_flags;
    StringList link_flags;
    StringList clang_flags;
    StringList unknown_flags;
    bool excuses_unknown_flags;
    bool targets_host, targets_gpu; /* as -acc= and -ta= say */
    bool ignores_directives;
    RuntimeLinkage runtime;
    bool only_device_link; /* -dlink */
    bool no_device_link;   /* of hand-written CUDA */
    /* A flag that gives C a meaning which translated code cannot keep. */
    const char *untranslatable_flag;
    const char *unfollowed_flag; /* one that translated code does without */
} Request;

/* Also reads the ACC2CUDA_ variables of the environment. */
Request *read_request(int argc, char **argv);
bool input_is_cxx(Input input);
/* Of any edition, as against GNU C. */
bool asks_for_iso_c(const Request *request);
/* Whether the program was built for one core of the host, as by -acc=host. */
bool runs_on_host(const Request *request);
/* The options that decide what code a preprocessed file becomes, less its target. */
StringList code_settings(const Request *request);
/* From such options alone. */
Request *request_from_words(StringList words);
/* Answers --help and --version, and ends the program, if one was asked for. */
void answer_questions(const Request *request, const char *program, const char *usage);
void refuse_overwriting_inputs(const Request *request, const char *output);

#endif
