/* The host's side of acc2cuda/services.h. */
#ifndef RUNTIME_CORE_SERVICES_H
#define RUNTIME_CORE_SERVICES_H

#include "runtime/core/device.h"

#include <acc2cuda/services.h>

/* ---- services.c. Except for the last, the caller holds the device's lock. */

/* What the files that are loaded have asked for, as bits. */
extern atomic_uint a2c_needs;

/* Before a launch, if there are any needs. */
void a2c_provide_services(Device *device, const Site *site);
/* Reserves are the memory for work arrays and deep stacks. They give way to the program's data, and the next
 * launch takes a share of what is left. Returns false if there were none. */
bool a2c_give_back_reserves(Device *device);
size_t a2c_reserved_bytes(const Device *device);
/* Why a kernel stopped, if it has said so; else `otherwise`. */
const char *a2c_stated_cause(int device, const char *otherwise);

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
