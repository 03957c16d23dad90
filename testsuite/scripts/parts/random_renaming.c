/* Usage: random_renaming SEED apart|together TABLE <PROGRAM >RENAMED
 * Renames what a preprocessed program declares, and keeps its meaning. `apart` gives each thing a name of its
 * own; `together` shares a few names wherever C allows. TABLE gets a line "OLD NEW" for each. */
#include "c_bindings.h"

#include <stdint.h>

/* Names that look as if they meant something to a compiler, though none is the library's. */
static const char *const WORDS[] = {
    "u",       "v",         "grid",    "grid_u",      "grid_v",  "next",    "old",      "tmp",     "i",
    "n",       "x",         "i_count", "n_extent",    "i_first", "fmx",     "fabs_of",  "sqrt2",   "powers",
    "acc_sum", "acc_wait_", "region",  "launch_main", "launch",  "kernel",  "main_",    "team",    "stream",
    "step",    "source",    "target",  "tile",        "count",   "first",   "cuda_u",   "omp_n",   "mpi_rank",
    "memcpy2", "printf_",   "malloc2", "u_device",    "u_2",     "gang",    "vector",   "seq",     "max",
    "new",     "class",     "this",    "threadIdx",   "dim3",    "unnamed", "atomic_n", "cublas_", "U",
};
static const char *const LIBRARY_PREFIXES[] = {"fm",  "fabs_",   "acc_",  "sqrt_",
                                               "mem", "setjmp_", "exit_", "nan_"};
enum { PREFIX_COUNT = sizeof LIBRARY_PREFIXES / sizeof *LIBRARY_PREFIXES };
enum { WORD_COUNT = sizeof WORDS / sizeof *WORDS, FEW = 3 };

static uint64_t state;

static int choose(int count)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % count);
}

/* Members whose uses cannot be told apart must go on sharing a name. */
static bool goes_with(const Entity *entity, const Entity *other)
{
    return other == entity ||
           (entity->space == MEMBER && other->space == MEMBER && entity->spelling->ties_members);
}

static bool may_rename(const Entity *entity)
{
    for (const Entity *other = entity->spelling->entities; other; other = other->namesake)
        if (goes_with(entity, other) && other->is_system)
            return false;
    return !entity->spelling->is_kept && (entity->space != ORDINARY || entity->is_defined);
}

static bool would_clash(const Entity *a, const Entity *b)
{
    if (a->space != b->space)
        return false;
    if (a->space == MEMBER)
        return a->owner == b->owner;
    if (a->scope->depth < b->scope->depth)
        return would_clash(b, a);
    for (int i = a->scope->first; i < a->scope->last; i++)
        if (tokens[i].entity == b)
            return true;
    return false;
}

static bool may_take(const Entity *entity, const Spelling *wanted, bool is_apart)
{
    if (wanted->is_kept || wanted->is_in_system || (is_apart && wanted->takers))
        return false;
    for (const Entity *other = wanted->entities; other; other = other->namesake)
        if (!may_rename(other))
            return false;
    for (const Entity *other = entity->spelling->entities; other; other = other->namesake)
        for (const Entity *taker = wanted->takers; taker; taker = taker->next_taker)
            if (goes_with(entity, other) && would_clash(other, taker))
                return false;
    return true;
}

/* A word, or two joined as the compiler would join a variable and its member. */
static Spelling *random_name(void)
{
    char text[64];
    const char *first = WORDS[choose(WORD_COUNT)];
    const char *second = WORDS[choose(WORD_COUNT)];
    if (choose(2))
        snprintf(text, sizeof text, "%s", first);
    else if (choose(8))
        snprintf(text, sizeof text, "%s_%s", first, second);
    else
        snprintf(text, sizeof text, "%s_%d", first, choose(1000));
    return spell(text, strlen(text));
}

static Spelling *name_like_library(void)
{
    char text[80];
    const char *prefix = LIBRARY_PREFIXES[choose(PREFIX_COUNT)];
    snprintf(text, sizeof text, "%s%s_of", prefix, random_name()->text);
    return spell(text, strlen(text));
}

/* Tries the names in use, starting among the first few, so that the same ones meet again and again. */
static Spelling *shared_name(const Entity *entity)
{
    static Spelling **names;
    static int count;
    if (!names)
        names = allocate((token_count + FEW) * sizeof *names);
    for (int i = choose(FEW);; i++) {
        while (i >= count)
            names[count++] = random_name();
        if (may_take(entity, names[i], false))
            return names[i];
    }
}

static void rename_entity(Entity *entity, bool is_apart, FILE *table)
{
    Spelling *wanted = is_apart ? random_name() : shared_name(entity);
    if (is_apart && entity->is_function && choose(4))
        wanted = name_like_library();
    while (!may_take(entity, wanted, is_apart))
        wanted = random_name();
    for (Entity *other = entity->spelling->entities; other; other = other->namesake)
        if (goes_with(entity, other)) {
            other->renamed = wanted;
            other->next_taker = wanted->takers;
            wanted->takers = other;
        }
    fprintf(table, "%s %s\n", entity->spelling->text, wanted->text);
}

int main(int argc, char **argv)
{
    char *text = NULL;
    size_t size = 0;
    FILE *table = argc == 4 ? fopen(argv[3], "w") : NULL;
    if (!table || getdelim(&text, &size, '\0', stdin) < 0) {
        fputs("usage: random_renaming SEED apart|together TABLE <PROGRAM >RENAMED\n", stderr);
        return 2;
    }
    bool is_apart = !strcmp(argv[2], "apart");
    bind_program(text);
    spell("main", 4)->is_kept = true;
    state = strtoull(argv[1], NULL, 10) * 2 + is_apart;
    for (int i = 0; i < token_count; i++) /* so that each program meets other names */
        state += tokens[i].entity && !tokens[i].is_system ? 1000 : 0;

    const char *written = text;
    for (const Token *token = tokens; token < tokens + token_count; token++) {
        if (!token->entity || !may_rename(token->entity))
            continue;
        if (!token->entity->renamed)
            rename_entity(token->entity, is_apart, table);
        fwrite(written, 1, token->at - written, stdout);
        fputs(token->entity->renamed->text, stdout);
        written = token->at + strlen(token->spelling->text);
    }
    fputs(written, stdout);
    return fclose(table) != 0;
}
