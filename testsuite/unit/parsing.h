/* What the front end's tests share: parsing a string, and a seeded source of choices. */
#ifndef TESTSUITE_UNIT_PARSING_H
#define TESTSUITE_UNIT_PARSING_H

#include "ast/unit.h"

#include <setjmp.h>

#include <cmocka.h>

/* Gives the unit and all the messages about it. */
Unit *parse_with_messages(const char *text, const Options *options, const char **messages);
/* Fails the test if the text draws an error, or its tree is not sound. */
Unit *parse_valid(const char *text);
/* The last declaration of that name at file scope. */
Symbol *global_named(const Unit *unit, const char *name);
/* A CMocka teardown. */
int release_arena(void **state);

void seed_choices(uint64_t seed);
/* From 0 to count - 1. */
int choose(int count);
#define CHOOSE(array) ((array)[choose(COUNT_OF(array))])

#endif
