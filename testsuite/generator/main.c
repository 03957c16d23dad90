/* Writes random OpenACC and Mint programs whose results are those of their serial builds. `hunt` drives it.
 */
#include "testsuite/generator/choices.h"
#include "testsuite/generator/files.h"

#include <stdio.h>
#include <stdlib.h>

static int usage(void)
{
    fputs("Usage: generate-programs [--large] show SEED           one program\n"
          "       generate-programs [--large] batch SEED...       many, to be run by their seeds\n"
          "       generate-programs [--large] shrink SEED JUDGE   a small one that fails as this one does\n",
          stderr);
    return 2;
}

static bool read_seed(const char *text, uint64_t *seed)
{
    char *end;
    *seed = strtoull(text, &end, 10);
    return end != text && !*end;
}

int main(int argc, char **argv)
{
    bool is_large = argc > 1 && string_equal(argv[1], "--large");
    char **words = argv + 1 + is_large;
    int count = argc - 1 - is_large;
    uint64_t seed;
    if (count < 2 || !read_seed(words[1], &seed))
        return usage();

    const char *file;
    if (string_equal(words[0], "show") && count == 2) {
        choices_from_seed(seed);
        file = single_file(is_large);
    } else if (string_equal(words[0], "shrink") && count == 3) {
        file = shrunk_file(seed, is_large, words[2]);
    } else if (string_equal(words[0], "batch")) {
        Batch batch = {0};
        for (int i = 1; i < count; i++) {
            if (!read_seed(words[i], &seed))
                return usage();
            choices_from_seed(seed);
            batch_add(&batch, seed, is_large);
        }
        file = batch_file(&batch);
    } else {
        return usage();
    }
    if (!file)
        fprintf(stderr, "generate-programs: program %s does not fail\n", words[1]);
    bool is_written = file && fputs(file, stdout) >= 0 && fflush(stdout) == 0;
    arena_release();
    return !is_written;
}
