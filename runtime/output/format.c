/* Turns a kernel's message into text, each conversion by the C library's own printf. */
#include "runtime/output/output.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static void make_room(Bytes *bytes, size_t count)
{
    while (!bytes->items || bytes->capacity - bytes->count < count)
        bytes->items = a2c_grow(bytes->items, &bytes->capacity, 1);
}

void a2c_add_bytes(Bytes *bytes, const void *more, size_t count)
{
    make_room(bytes, count);
    memcpy(bytes->items + bytes->count, more, count);
    bytes->count += count;
}

static bool add_formatted(Bytes *text, const char *format, ...)
{
    for (size_t room = 64;;) {
        make_room(text, room);
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(text->items + text->count, room, format, arguments);
        va_end(arguments);
        if (length < 0)
            return false;
        if ((size_t)length < room) {
            text->count += (size_t)length;
            return true;
        }
        room = (size_t)length + 1;
    }
}

typedef struct {
    char text[sizeof "%" ACC2CUDA_FORMAT_FLAGS "*.*hhd"];
} Specification;

/* It takes the width and the precision as arguments. */
static Specification specification_of(const acc2cuda_conversion *conversion, const char *length)
{
    Specification specification = {"%"};
    char *end = specification.text + 1;
    for (int i = 0; ACC2CUDA_FORMAT_FLAGS[i]; i++)
        if (conversion->flags >> i & 1)
            *end++ = ACC2CUDA_FORMAT_FLAGS[i];
    *stpcpy(stpcpy(end, "*.*"), length) = conversion->letter;
    return specification;
}

#define ADD(length, value)                                                                                   \
    add_formatted(text, specification_of(conversion, length).text, conversion->width, conversion->precision, \
                  value)

static bool add_string(Bytes *text, const acc2cuda_conversion *conversion, Range *rest)
{
    const char *length = conversion->size == sizeof(long) ? "l" : "";
    if (conversion->value == ULLONG_MAX)
        return ADD(length, NULL);
    size_t bytes = conversion->value < range_bytes(*rest) ? conversion->value : range_bytes(*rest);
    void *string = memcpy(a2c_allocate(bytes + 2 * sizeof(wchar_t)), rest->start, bytes);
    rest->start += bytes;
    bool is_added = ADD(length, string);
    free(string);
    return is_added;
}

static bool add_conversion(Bytes *text, const acc2cuda_conversion *conversion, Range *rest)
{
    union {
        unsigned long long integer;
        double real;
        void *pointer;
    } value = {conversion->value};
    bool is_long = conversion->size == sizeof(long);
    if (conversion->letter == 's')
        return add_string(text, conversion, rest);
    if (conversion->letter == 'p')
        return ADD("", value.pointer);
    if (conversion->letter == 'c')
        return ADD(is_long ? "l" : "", (int)value.integer);
    if (strchr("fFeEgGaA", conversion->letter))
        return ADD("", value.real);
    if (!strchr("diouxXbB", conversion->letter))
        return false;
    if (is_long)
        return ADD("ll", value.integer);
    return ADD(conversion->size == 1 ? "hh" : conversion->size == 2 ? "h" : "", (int)value.integer);
}

int a2c_format_message(Bytes *text, Range message)
{
    size_t before = text->count;
    while (message.start < message.end) {
        size_t plain = strnlen(message.start, range_bytes(message));
        a2c_add_bytes(text, message.start, plain);
        acc2cuda_conversion conversion;
        if (range_bytes(message) - plain <= sizeof conversion)
            break;
        memcpy(&conversion, message.start + plain + 1, sizeof conversion);
        message.start += plain + 1 + sizeof conversion;
        if (!add_conversion(text, &conversion, &message))
            return -1;
    }
    return text->count - before > INT_MAX ? -1 : (int)(text->count - before);
}
