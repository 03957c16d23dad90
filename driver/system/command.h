/* Running other programs. A command is a list of words, and no shell sees it. */
#ifndef DRIVER_SYSTEM_COMMAND_H
#define DRIVER_SYSTEM_COMMAND_H

#include "support/list.h"

/* Adds words, up to a NULL. */
void add_words(StringList *command, ...) __attribute__((sentinel));
void add_list(StringList *command, StringList words);
/* The non-empty parts of `text` between any of the separators. */
StringList split(const char *text, const char *separators);
const char *joined(StringList words, const char *separator);

/* From now on, prints each command before it runs. */
void show_commands(void);
/* Ends this program too if the command fails; the command has said why. */
void run_command(StringList command);
/* Runs `job` in a process of its own, so that it starts from a clean state. Returns its exit status. */
int run_apart(void (*job)(const void *context), const void *context);

#endif
