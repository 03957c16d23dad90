/* Reading 64-bit relocatable objects. Anything else, or a damaged one, has no sections and no symbols. */
#ifndef DRIVER_OBJECTS_ELF_H
#define DRIVER_OBJECTS_ELF_H

#include "support/list.h"
#include "support/text.h"

#include <stdint.h>

typedef struct {
    const char *name;
    bool is_defined, is_function, is_weak, is_common;
    int visibility;
} GlobalSymbol;
typedef LIST(GlobalSymbol) GlobalSymbols;

bool elf_is_object(Text file);
/* The bytes within the object; none if it has no such section. */
Text elf_section(Text object, const char *name);
GlobalSymbols elf_symbols(Text object);
/* Of its code, its data and its global symbols: what `strip -g` keeps, and `ld -r` or a renaming changes. */
uint64_t elf_digest(Text object);

#endif
