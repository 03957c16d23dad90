/* The text of a program: statements as whole lines, and the names that they may use.
 * A declaration reaches the output only if something mentions its name, so an unused one costs nothing. */
#ifndef TESTSUITE_GENERATOR_SOURCE_H
#define TESTSUITE_GENERATOR_SOURCE_H

#include "support/list.h"
#include "support/text.h"

typedef struct {
    const char *name;
    const char *text;      /* NULL for a variable that a statement declares */
    const char *parameter; /* how a function takes it; NULL if none can */
    bool is_global;
    bool is_on_device; /* a routine can use it without taking it */
} Declaration;

/* Forgets all names. `tag` ends those at file scope, which keeps the programs of one file apart. */
void source_begin(const char *tag);
const char *new_name(const char *stem, bool is_global);
Declaration *declare(Declaration declaration);
/* Declares a function, and returns its name. `rest` follows that name. */
const char *declare_function(const char *stem, const char *start, const char *rest);
/* The definitions that `body` needs, and a function of that name around it. */
const char *source_finish(const char *name, const char *body);

int declaration_count(void);
/* Moves statements into a function, and returns the call; or the statements, if they use what cannot be
 * passed. `mark` is the count of declarations from before they were made. A `directive` makes the function a
 * routine. */
const char *outlined(const char *statements, int mark, const char *directive);

bool mentions(const char *text, const char *name);
const char *joined(const char *first, const char *second);
bool is_one_statement(const char *statements);
/* `header` and its body, in braces if it needs them. */
const char *headed(const char *header, const char *statements);
const char *braced(const char *header, const char *statements);

#endif
