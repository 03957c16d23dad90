/* See settings.h. */
#include "runtime/core/settings.h"

#include "runtime/core/fault.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

Settings a2c_settings;

long a2c_setting(const char *name, long otherwise)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return otherwise;
    char *end = NULL;
    errno = 0;
    long value = strtol(text, &end, 10);
    while (isspace((unsigned char)*end))
        end++;
    if (*end || errno || value < 0 || value > INT32_MAX)
        a2c_fault_at(NULL, acc_error_invalid_argument, "%s is \"%s\": it should be a number", name, text);
    return value;
}
