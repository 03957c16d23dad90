/* Writes random OpenACC and Mint programs whose results are those of their serial builds. `hunt` drives it.
 */
#include "testsuite/generator/choices.h"
#include "testsuite/generator/files.h"

#include <stdio.h>
#include <stdlib.h>

static int usage(void)
{
    fputs("Usage: generate-programs [OPTION...] show SEED           one program\n"
          "       generate-programs [OPTION...] batch SEED...       many, to be run by their seeds\n"
          "       generate-programs [OPTION...] shrink SEED JUDGE   a small one that fails as this one does\n"
          "  --large    sizes for a GPU\n"
          "  --chains   only time loops of several kernels on one grid\n",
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
    Wishes wishes = {0};
    char **words = argv + 1;
    int count = argc - 1;
    for (; count > 0 && string_starts_with(*words, "--"); words++, count--) {
        if (string_equal(*words, "--large"))
            wishes.is_large = true;
        else if (string_equal(*words, "--chains"))
            wishes.is_chain = true;
        else
            return usage();
    }
    uint64_t seed;
    if (count < 2 || !read_seed(words[1], &seed))
        return usage();

    const char *file;
    if (string_equal(words[0], "show") && count == 2) {
        choices_from_seed(seed);
        file = single_file(wishes);
    } else if (string_equal(words[0], "shrink") && count == 3) {
        file = shrunk_file(seed, wishes, words[2]);
    } else if (string_equal(words[0], "batch")) {
        Batch batch = {0};
        for (int i = 1; i < count; i++) {
            if (!read_seed(words[i], &seed))
                return usage();
            choices_from_seed(seed);
            batch_add(&batch, seed, wishes);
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
