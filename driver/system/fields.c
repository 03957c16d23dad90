/* Each field is its length and its bytes. A hash of them all comes last. */
#include "driver/system/fields.h"

#include "support/map.h"

#include <string.h>

Text text_of(const char *string)
{
    Text text = {0};
    text_append(&text, string);
    return text;
}

bool text_equal(Text a, Text b)
{
    return a.length == b.length && (!a.length || memcmp(a.bytes, b.bytes, a.length) == 0);
}

uint64_t text_hash(Text text)
{
    uint64_t hash = text.length;
    for (size_t at = 0; at < text.length; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, text.bytes + at, text.length - at < sizeof word ? text.length - at : sizeof word);
        hash = hash_with(hash, word);
    }
    return hash_with(hash, 0);
}

static void append_number(Text *record, uint64_t number)
{
    text_append_bytes(record, (const char *)&number, sizeof number);
}

Text packed(const Text *fields, int count)
{
    Text record = {0};
    for (int i = 0; i < count; i++) {
        append_number(&record, fields[i].length);
        text_append_bytes(&record, fields[i].bytes, fields[i].length);
    }
    append_number(&record, text_hash(record));
    return record;
}

Fields unpacked(Text record)
{
    Fields fields = {0};
    uint64_t number;
    if (record.length < sizeof number)
        return fields;
    record.length -= sizeof number;
    memcpy(&number, record.bytes + record.length, sizeof number);
    if (number != text_hash(record))
        return fields;
    for (size_t at = 0; record.length - at >= sizeof number; at += number) {
        memcpy(&number, record.bytes + at, sizeof number);
        at += sizeof number;
        if (number > record.length - at)
            return (Fields){0};
        Text field = {0};
        text_append_bytes(&field, record.bytes + at, number);
        list_add(&fields, field);
    }
    return fields;
}

Text packed_strings(StringList strings)
{
    Fields fields = {0};
    list_each (string, strings)
        list_add(&fields, text_of(string));
    return packed(fields.items, fields.count);
}

StringList unpacked_strings(Text record)
{
    Fields fields = unpacked(record);
    StringList strings = {0};
    list_each (field, fields)
        list_add(&strings, field.bytes);
    return strings;
}
