/* Temporary files and child processes, which must not outlive a run however it ends. */
#ifndef DRIVER_SYSTEM_CLEANUP_H
#define DRIVER_SYSTEM_CLEANUP_H

#include <sys/types.h>

/* Call first. Installs the exit and signal handlers. */
void cleanup_start(void);
/* Removes the file or empty folder when this process ends; the latest goes first. */
void remove_at_exit(const char *path);
/* Names the child that a fatal signal is passed on to; 0 for none. */
void cleanup_watch_child(pid_t child);

/* A fresh path in a private folder. Its last part is `name`, made harmless: nvcc hands paths to a shell. */
const char *temporary_path(const char *name);

#endif
