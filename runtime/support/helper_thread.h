/* Starts the library's own threads. */
#ifndef RUNTIME_SUPPORT_HELPER_THREAD_H
#define RUNTIME_SUPPORT_HELPER_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread takes none of the program's signals. Returns false if it cannot be started. */
bool a2c_start_helper(pthread_t *thread, void *(*body)(void *), void *argument);

#endif
