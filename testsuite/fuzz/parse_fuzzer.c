/* A libFuzzer target for the lexer, parser and checker. Whatever they accept must be a sound tree. */
#include "ast/verify.h"
#include "lexer/preprocess.h"
#include "parser/parser.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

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
