/* Temporary files and child processes. A forked child inherits the list, so each entry names its owner. */
#include "driver/system/cleanup.h"

#include "driver/system/failure.h"
#include "support/arena.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_NAME = 100 };

typedef struct Leftover {
    const char *path;
    pid_t owner;
    struct Leftover *next;
} Leftover;

static Leftover *volatile leftovers;
static volatile pid_t watched_child;

static void remove_leftovers(void)
{
    for (Leftover *leftover = leftovers; leftover; leftover = leftover->next)
        if (leftover->owner == getpid() && unlink(leftover->path) != 0)
            rmdir(leftover->path);
}

static void end_by_signal(int number)
{
    if (watched_child) {
        kill(watched_child, number);
        waitpid(watched_child, NULL, 0);
    }
    remove_leftovers();
    signal(number, SIG_DFL);
    raise(number);
}

void cleanup_start(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (int i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction action;
        sigaction(fatal[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(fatal[i], &(struct sigaction){.sa_handler = end_by_signal}, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a file-size limit is a write error like any other */
    atexit(remove_leftovers);
}

void remove_at_exit(const char *path)
{
    Leftover *leftover = NEW(Leftover);
    *leftover = (Leftover){path, getpid(), leftovers};
    leftovers = leftover;
}

void cleanup_watch_child(pid_t child)
{
    watched_child = child;
}

static const char *temporary_folder(void)
{
    static const char *folder;
    static pid_t owner;
    if (owner != getpid()) {
        const char *root = getenv("TMPDIR");
        root = root && *root ? root : "/tmp";
        folder = mkdtemp((char *)string_format("%s/acc2cuda-XXXXXX", root));
        if (!folder)
            fail("cannot make a folder in '%s': %s", root, strerror(errno));
        owner = getpid();
        remove_at_exit(folder);
    }
    return folder;
}

const char *temporary_path(const char *name)
{
    static int count;
    size_t length = strlen(name);
    char *plain = (char *)string_format("%s", length > LONGEST_NAME ? name + length - LONGEST_NAME : name);
    for (char *c = plain; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '.')
            *c = '_';
    const char *path = string_format("%s/%d-%s", temporary_folder(), count++, plain);
    remove_at_exit(path);
    return path;
}
