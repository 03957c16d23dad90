/* __device__ variables. Each is an ordinary global, which holds the contents of one device at a time. */
#include "runtime/backends/emulator/emulator.h"

#include <string.h>

typedef struct {
    Range range;
    char *initial; /* NULL if that is all zero */
    char **saved;  /* by device, once it has had the variable */
} Variable;

static RangeSet by_address;
static VECTOR(Variable *) variables;
static int shown = -1;

void a2c_add_variable(Range variable)
{
    if (a2c_ranges_find(&by_address, variable))
        return;
    Variable *added = *vector_add(&variables) = a2c_allocate(sizeof *added);
    added->range = variable;
    if (variable.start[0] || memcmp(variable.start, variable.start + 1, range_bytes(variable) - 1) != 0)
        added->initial = a2c_duplicate(variable.start, range_bytes(variable));
    added->saved = a2c_allocate((size_t)a2c_emulated_devices() * sizeof(char *));
    a2c_ranges_add(&by_address, added);
}

const Range *a2c_find_variable(const void *address)
{
    return a2c_ranges_find(&by_address, range_at(address, 1));
}

static void exchange(Variable *variable, int device)
{
    size_t bytes = range_bytes(variable->range);
    if (!variable->saved[shown])
        variable->saved[shown] = a2c_allocate(bytes);
    memcpy(variable->saved[shown], variable->range.start, bytes);
    const char *contents = variable->saved[device] ? variable->saved[device] : variable->initial;
    if (contents)
        memcpy(variable->range.start, contents, bytes);
    else
        memset(variable->range.start, 0, bytes);
}

void a2c_show_variables_of(int device)
{
    if (shown >= 0 && shown != device)
        vector_each (variable, &variables)
            exchange(*variable, device);
    shown = device;
}

int a2c_shown_device(void)
{
    return shown;
}
