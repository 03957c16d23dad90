/* A libFuzzer target for the lexer, parser and checker. Whatever they accept must be a sound tree. */
#include "ast/inspect/verify.h"
#include "lexer/preprocess.h"
#include "lexer/spelling.h"
#include "parser/parser.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* In place of the real arena: each block is an allocation of its own, so that ASan sees every overrun. */
static void **blocks;
static size_t block_count, block_capacity;

void *arena_allocate(size_t bytes)
{
    if (block_count == block_capacity) {
        block_capacity = (2 * block_capacity) + 1;
        void **grown = realloc(blocks, block_capacity * sizeof *blocks);
        if (!grown)
            abort();
        blocks = grown;
    }
    void *block = calloc(bytes ? bytes : 1, 1);
    if (!block)
        abort();
    return blocks[block_count++] = block;
}

void *arena_copy(const void *source, size_t bytes)
{
    return memcpy(arena_allocate(bytes), source, bytes);
}

void arena_release(void)
{
    while (block_count > 0)
        free(blocks[--block_count]);
}

/* Finds the word around a random place, which may be none. Returns its length. */
static size_t random_word(const uint8_t *data, size_t size, unsigned *seed, size_t *start)
{
    size_t end = *start = (size_t)rand_r(seed) % size;
    while (*start > 0 && is_word_byte((char)data[*start - 1]))
        --*start;
    while (end < size && is_word_byte((char)data[end]))
        end++;
    return end - *start;
}

/* Changed bytes seldom get past the grammar. One word in place of another does, and so reaches the checker.
 */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    uint8_t word[64];
    size_t from = 0;
    size_t to = 0;
    size_t length = size > 0 && rand_r(&seed) % 3 > 0 ? random_word(data, size, &seed, &from) : 0;
    if (length == 0 || length > sizeof word || size + length > most)
        return LLVMFuzzerMutate(data, size, most);
    size_t replaced = random_word(data, size, &seed, &to);
    memcpy(word, data + from, length);
    memmove(data + to + length, data + to + replaced, size - to - replaced);
    memcpy(data + to, word, length);
    return size + length - replaced;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The text is its own source file too, so that columns are matched and carets drawn. */
    static FILE *messages;
    static int source;
    if (!messages) {
        messages = fopen("/dev/null", "w");
        source = memfd_create("source", 0);
    }
    if (!messages || ftruncate(source, 0) != 0 || pwrite(source, data, size, 0) != (ssize_t)size)
        abort();

    Options options = {.input = string_format("/proc/self/fd/%d", source),
                       .sections = (SectionReading)(size % 3)};
    Unit *unit = unit_new(&options, messages);
    Text text = {0};
    text_append_bytes(&text, (const char *)data, size);
    parse_text(unit, text_string(&text), size);
    if (diagnostics_error_count(unit->diagnostics) == 0) {
        verify_unit(unit);
        if (unit->has_directives && !text_has_directives(&text))
            abort();
    }
    arena_release();
    return 0;
}
