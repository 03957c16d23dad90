/* The choices that a program is made from: drawn from a seed, or replayed from a record.
 *
 * Any answers at all make a valid program, and 0 is always the simplest one, so a failure shrinks by lowering
 * them. An answer is filed under the line that asked for it and the parts around it. Leaving a part out
 * therefore does not shift the answers of the others. */
#ifndef TESTSUITE_GENERATOR_CHOICES_H
#define TESTSUITE_GENERATOR_CHOICES_H

#include "support/list.h"

#include <stdint.h>

typedef struct {
    uint64_t key;
    int value;
} Choice;

typedef struct {
    int first, end; /* its choices */
    uint64_t key;
    const char *maker; /* the call that made it */
} Span;

/* A part takes its answers from one that was inside it. */
typedef struct {
    uint64_t outer, inner;
} Hoist;

typedef struct {
    LIST(Choice) choices;
    LIST(Span) parts; /* outer ones first */
    LIST(Hoist) hoists;
} Record;

void choices_from_seed(uint64_t seed);
/* A question that the record does not hold is answered with 0. */
void choices_from_record(Record record);
Record choices_made(void);

/* Use these through the macros. */
int choose_evenly(const char *site, int count);
int choose_by_weight(const char *site, const int *weights, int count);
bool choose_rarely(const char *site, int percent);
void enter_part(const char *site, const char *maker);
void leave_part(void);

#define SITE_AT(line) __FILE__ #line
#define SITE_OF(line) SITE_AT(line)
#define SITE SITE_OF(__LINE__)

#define choose(count) choose_evenly(SITE, count)
#define between(low, high) ((low) + choose((high) - (low) + 1))
/* The position of one of the weights. An alternative of weight 0 is never taken, not even in a replay. */
#define weighted(...) choose_by_weight(SITE, (int[]){__VA_ARGS__}, COUNT_OF(((int[]){__VA_ARGS__})))
#define chance(percent) (weighted(100 - (percent), percent) == 1)
/* As `chance`, but never in some programs and often in others: an oddity must also meet plain surroundings.
 */
#define rarely(percent) choose_rarely(SITE, percent)
/* All the alternatives are evaluated. */
#define one_of(Item, ...) ((Item[]){__VA_ARGS__}[choose(sizeof((Item[]){__VA_ARGS__}) / sizeof(Item))])
#define number_of(...) one_of(int, __VA_ARGS__)
#define text_of(...) one_of(const char *, __VA_ARGS__)

/* Makes a call whose choices shrink together. An inner call of the same function can take its place. */
#define PART(...)                                                                                            \
    ({                                                                                                       \
        enter_part(SITE, #__VA_ARGS__);                                                                      \
        __auto_type made_ = (__VA_ARGS__);                                                                   \
        leave_part();                                                                                        \
        made_;                                                                                               \
    })

#endif
