/* Shrinks a failure by lowering its choices. Candidates are judged a batch at a time, since each build costs
 * far more than each program in it; the edits that keep the failure are then tried together. */
#include "testsuite/generator/choices.h"
#include "testsuite/generator/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_SIZE = 8 };

/* Sets choices to 0, halves them, or hoists a part. They are named by key, so an edit outlives other edits.
 */
typedef struct {
    LIST(uint64_t) keys;
    bool halves;
    Hoist hoist;
    int size; /* the choices that it takes away */
} Edit;

typedef struct {
    Record record;
    const char *text;
    Edit edit;
} Candidate;

typedef LIST(Candidate) Candidates;

typedef struct {
    Wishes wishes;
    const char *judge, *verdict;
    Candidate best;
    StringList tried;
} Shrinker;

static Candidate edited(const Shrinker *shrinker, Record record, Edit edit)
{
    Record changed = {0};
    list_each (choice, record.choices) {
        list_each (key, edit.keys)
            choice.value = key != choice.key ? choice.value : edit.halves ? choice.value / 2 : 0;
        list_add(&changed.choices, choice);
    }
    list_each (hoist, record.hoists)
        list_add(&changed.hoists, hoist);
    if (edit.hoist.outer)
        list_add(&changed.hoists, edit.hoist);
    choices_from_record(changed);
    const char *text = single_file(shrinker->wishes);
    return (Candidate){choices_made(), text, edit};
}

static int departures(Record record)
{
    int count = 0;
    list_each (choice, record.choices)
        count += choice.value != 0;
    return count;
}

/* The plainest choice is not always the shortest text: 0 stands for `int` and for `kernels`. */
static bool is_simpler(Candidate a, Candidate b)
{
    return strlen(a.text) + 4 * (size_t)departures(a.record) <
           strlen(b.text) + 4 * (size_t)departures(b.record);
}

static const char **verdicts(const Shrinker *shrinker, Candidates candidates)
{
    Batch batch = {0};
    Text command = {0};
    text_printf(&command, "%s candidates.c", shrinker->judge);
    list_each (candidate, candidates) {
        choices_from_record(candidate.record);
        batch_add(&batch, (uint64_t)candidate_index, shrinker->wishes);
        text_printf(&command, " %d", candidate_index);
    }
    FILE *file = fopen("candidates.c", "w");
    FILE *answers = file && fputs(batch_file(&batch), file) >= 0 && fclose(file) == 0
                        ? popen(text_string(&command), "r")
                        : NULL;
    if (!answers) {
        perror("candidates.c");
        exit(2);
    }
    const char **found = NEW_ARRAY(const char *, candidates.count);
    for (char line[1024]; fgets(line, sizeof line, answers);) {
        char *verdict;
        long number = strtol(line, &verdict, 10);
        if (verdict != line && number >= 0 && number < candidates.count)
            found[number] = string_copy(verdict + 1, strcspn(verdict + 1, "\n"));
    }
    pclose(answers);
    return found;
}

static Candidates still_failing(Shrinker *shrinker, Candidates candidates)
{
    Candidates failing = {0};
    const char **found = candidates.count ? verdicts(shrinker, candidates) : NULL;
    list_each (candidate, candidates)
        if (found[candidate_index] && string_equal(found[candidate_index], shrinker->verdict))
            list_add(&failing, candidate);
    return failing;
}

static void propose(Shrinker *shrinker, Candidates *candidates, Candidate candidate)
{
    if (!is_simpler(candidate, shrinker->best) || string_equal(candidate.text, shrinker->best.text))
        return;
    list_each (text, shrinker->tried)
        if (string_equal(text, candidate.text))
            return;
    list_add(&shrinker->tried, candidate.text);
    list_add(candidates, candidate);
}

static void keep_simplest(Shrinker *shrinker, Candidates failing)
{
    list_each (candidate, failing)
        if (is_simpler(candidate, shrinker->best))
            shrinker->best = candidate;
}

static void try_together(Shrinker *shrinker, Candidates candidates)
{
    Candidates failing = still_failing(shrinker, candidates), unions = {0};
    keep_simplest(shrinker, failing);
    Candidate all = shrinker->best;
    list_each (candidate, failing) {
        all = edited(shrinker, all.record, candidate.edit);
        propose(shrinker, &unions, all);
    }
    keep_simplest(shrinker, still_failing(shrinker, unions));
}

static Edit edit_of(Record record, Span span, bool halves)
{
    Edit edit = {.halves = halves};
    for (int i = span.first; i < span.end; i++)
        if (record.choices.items[i].value > (halves ? 1 : 0))
            list_add(&edit.keys, record.choices.items[i].key);
    edit.size = edit.keys.count;
    return edit;
}

static int by_size(const void *a, const void *b)
{
    return ((const Edit *)b)->size - ((const Edit *)a)->size;
}

static bool may_replace(Span inner, Span outer)
{
    size_t name_length = strcspn(outer.maker, "(") + 1;
    return inner.first > outer.first && inner.end <= outer.end &&
           strncmp(inner.maker, outer.maker, name_length) == 0;
}

static void shrink_once(Shrinker *shrinker)
{
    Record record = shrinker->best.record;
    LIST(Edit) edits = {0};
    list_each (part, record.parts) {
        Edit removal = edit_of(record, part, false);
        list_add(&edits, removal);
        list_each (inner, record.parts)
            if (may_replace(inner, part))
                list_add(&edits, (Edit){.hoist = {part.key, inner.key},
                                        .size = 1 + removal.size - edit_of(record, inner, false).size});
    }
    if (edits.count)
        qsort(edits.items, (size_t)edits.count, sizeof(Edit), by_size);
    for (int i = 0; i < 2 * record.choices.count; i++)
        list_add(&edits,
                 edit_of(record,
                         (Span){.first = i % record.choices.count, .end = i % record.choices.count + 1},
                         i >= record.choices.count));
    Candidates candidates = {0};
    list_each (edit, edits) {
        if (edit.size)
            propose(shrinker, &candidates, edited(shrinker, shrinker->best.record, edit));
        if (candidates.count == BATCH_SIZE || edit_index == edits.count - 1) {
            try_together(shrinker, candidates);
            candidates = (Candidates){0};
        }
    }
}

const char *shrunk_file(uint64_t seed, Wishes wishes, const char *judge)
{
    Shrinker shrinker = {.wishes = wishes, .judge = judge};
    choices_from_seed(seed);
    shrinker.best.text = single_file(wishes);
    shrinker.best.record = choices_made();
    shrinker.verdict = verdicts(&shrinker, (Candidates){&shrinker.best, 1, 1})[0];
    if (!shrinker.verdict || string_equal(shrinker.verdict, "passed"))
        return NULL;
    for (const char *before = NULL; before != shrinker.best.text;) {
        before = shrinker.best.text;
        shrink_once(&shrinker);
    }
    return string_format("/* %s */\n%s", shrinker.verdict, shrinker.best.text);
}
