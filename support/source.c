/* Reads a source file once and cuts it into lines, which end as the preprocessor ends them: LF, CRLF or CR.
 */
#include "support/source.h"

#include "support/text.h"

#include <stdio.h>
#include <sys/stat.h>

/* A #line directive can name any file at all. */
enum { LARGEST_FILE = 256 << 20 };

static void split_lines(SourceFile *file, char *text, const char *end)
{
    if (string_starts_with(text, "\xEF\xBB\xBF"))
        text += 3;
    list_add(&file->lines, text);
    for (; text < end; text++) {
        if (*text != '\r' && *text != '\n')
            continue;
        if (text[0] == '\r' && text[1] == '\n')
            *text++ = '\0';
        *text = '\0';
        list_add(&file->lines, text + 1);
    }
}

static void load(SourceFile *file)
{
    struct stat status;
    file->is_loaded = true;
    if (stat(file->name, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE)
        return;
    FILE *stream = fopen(file->name, "rb");
    if (!stream)
        return;
    char *text = arena_allocate((size_t)status.st_size + 1);
    split_lines(file, text, text + fread(text, 1, (size_t)status.st_size, stream));
    (void)fclose(stream);
}

const char *source_line(SourceFile *file, int line)
{
    if (!file->is_loaded)
        load(file);
    return line >= 1 && line <= file->lines.count ? file->lines.items[line - 1] : NULL;
}
