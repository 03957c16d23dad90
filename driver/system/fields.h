/* Several strings of bytes as one, for the records that acc2cuda-cc leaves in objects and in its cache. */
#ifndef DRIVER_SYSTEM_FIELDS_H
#define DRIVER_SYSTEM_FIELDS_H

#include "support/list.h"
#include "support/text.h"

#include <stdint.h>

typedef LIST(Text) Fields;

Text packed(const Text *fields, int count);
/* None if the record is cut short or damaged. */
Fields unpacked(Text record);
Text packed_strings(StringList strings);
StringList unpacked_strings(Text record);

Text text_of(const char *string);
bool text_equal(Text a, Text b);
uint64_t text_hash(Text text);

#endif
