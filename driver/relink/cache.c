/* A file for each entry, named by the key's hash and holding the key itself. Its time is that of its last
 * use. */
#include "driver/relink/cache.h"

#include "driver/system/command.h"
#include "driver/system/fields.h"
#include "driver/system/files.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#define SUFFIX ".acc2cuda-link"

enum { MOST_BYTES = 256 << 20 };

/* NULL if there is none. */
static const char *cache_folder(void)
{
    const char *chosen = getenv("ACC2CUDA_CACHE"), *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (chosen && *chosen)
        return chosen;
    if (caches && *caches == '/')
        return string_format("%s/acc2cuda", caches);
    return home && *home ? string_format("%s/.cache/acc2cuda", home) : NULL;
}

static const char *entry_path(Text key)
{
    return string_format("%s/%016" PRIx64 SUFFIX, cache_folder(), text_hash(key));
}

Text cache_get(Text key)
{
    Fields entry = cache_folder() ? unpacked(mapped_file(entry_path(key))) : (Fields){0};
    if (entry.count != 2 || !text_equal(entry.items[0], key))
        return (Text){0};
    (void)utimes(entry_path(key), NULL);
    return entry.items[1];
}

typedef struct {
    const char *path;
    struct stat status;
} Entry;

static int newest_first(const void *a, const void *b)
{
    time_t first = ((const Entry *)a)->status.st_mtime, second = ((const Entry *)b)->status.st_mtime;
    return (first < second) - (first > second);
}

/* The folder may be one that the user chose, so it only ever loses files with our suffix. */
static void evict_least_used(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    LIST(Entry) entries = {0};
    for (const struct dirent *item; (item = readdir(listing));) {
        Entry entry = {.path = string_format("%s/%s", folder, item->d_name)};
        if (string_ends_with(entry.path, SUFFIX) && stat(entry.path, &entry.status) == 0)
            list_add(&entries, entry);
    }
    closedir(listing);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, newest_first);
    off_t bytes = 0;
    list_each (entry, entries)
        if ((bytes += entry.status.st_size) > MOST_BYTES)
            unlink(entry.path);
}

static void make_folders(const char *path)
{
    if (!file_exists(path_folder(path)) && strlen(path_folder(path)) < strlen(path))
        make_folders(path_folder(path));
    (void)mkdir(path, S_IRWXU); /* entries hold the user's source */
}

static void store(const void *key_and_value)
{
    const Text *fields = key_and_value;
    Text entry = packed(fields, 2);
    make_folders(cache_folder());
    write_file(entry_path(fields[0]), &entry);
    evict_least_used(cache_folder());
}

void cache_put(Text key, Text value)
{
    if (cache_folder() && key.length + value.length < MOST_BYTES)
        (void)try_apart(store, (Text[]){key, value}, "/dev/null");
}
