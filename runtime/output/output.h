/* What kernels print: the host's side of the rings of acc2cuda/services.h. */
#ifndef RUNTIME_OUTPUT_OUTPUT_H
#define RUNTIME_OUTPUT_OUTPUT_H

#include "runtime/core/containers.h"

#include <acc2cuda/services.h>

/* ---- output.c */

/* Returns the device's ring. */
unsigned long long *a2c_open_output(int device, acc2cuda_mailbox *mailbox);
/* Before a launch: sees to it that the rings are read while kernels run. */
void a2c_start_serving_output(void);
/* Reads and formats what has arrived, and answers it. Returns whether there was anything. */
bool a2c_serve_output(void);
/* Writes to stdout what finished kernels have printed. */
void a2c_flush_output(void);
/* The same for kernels that will never finish. */
void a2c_salvage_output(void);

/* ---- format.c */

typedef VECTOR(char) Bytes;
void a2c_add_bytes(Bytes *bytes, const void *more, size_t count);
/* Adds a message's text, and returns what printf would. */
int a2c_format_message(Bytes *text, Range message);

#endif
