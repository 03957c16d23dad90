/* Headers are copied out, because an archive does not align its members. */
#include "driver/objects/elf.h"

#include "driver/system/fields.h"
#include "support/map.h"

#include <elf.h>
#include <string.h>

typedef struct {
    LIST(Elf64_Shdr) headers;
    Text names;
} Sections;

static Text contents_of(Text object, Elf64_Shdr section)
{
    if (section.sh_type == SHT_NOBITS || section.sh_offset > object.length ||
        section.sh_size > object.length - section.sh_offset)
        return (Text){0};
    return (Text){.bytes = object.bytes + section.sh_offset, .length = section.sh_size};
}

static const char *string_at(Text table, size_t offset)
{
    return offset < table.length && !table.bytes[table.length - 1] ? table.bytes + offset : "";
}

static Sections sections_of(Text object)
{
    Sections sections = {0};
    Elf64_Ehdr header;
    if (object.length < sizeof header)
        return sections;
    memcpy(&header, object.bytes, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_type != ET_REL || header.e_shstrndx >= header.e_shnum || header.e_shoff > object.length ||
        header.e_shnum > (object.length - header.e_shoff) / sizeof(Elf64_Shdr))
        return sections;
    sections.headers.items = arena_copy(object.bytes + header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    sections.headers.count = header.e_shnum;
    sections.names = contents_of(object, sections.headers.items[header.e_shstrndx]);
    return sections;
}

bool elf_is_object(Text file)
{
    return sections_of(file).headers.count > 0;
}

Text elf_section(Text object, const char *name)
{
    Sections sections = sections_of(object);
    list_each (section, sections.headers)
        if (string_equal(string_at(sections.names, section.sh_name), name))
            return contents_of(object, section);
    return (Text){0};
}

GlobalSymbols elf_symbols(Text object)
{
    GlobalSymbols symbols = {0};
    Text table = elf_section(object, ".symtab"), names = elf_section(object, ".strtab");
    Elf64_Sym entry;
    for (size_t at = 0; table.length - at >= sizeof entry; at += sizeof entry) {
        memcpy(&entry, table.bytes + at, sizeof entry);
        if (ELF64_ST_BIND(entry.st_info) != STB_LOCAL)
            list_add(&symbols, (GlobalSymbol){.name = string_at(names, entry.st_name),
                                              .is_defined = entry.st_shndx != SHN_UNDEF,
                                              .is_function = ELF64_ST_TYPE(entry.st_info) == STT_FUNC,
                                              .is_weak = ELF64_ST_BIND(entry.st_info) != STB_GLOBAL,
                                              .is_common = entry.st_shndx == SHN_COMMON,
                                              .visibility = ELF64_ST_VISIBILITY(entry.st_other)});
    }
    return symbols;
}

/* A sum, since tools reorder both lists. */
uint64_t elf_digest(Text object)
{
    uint64_t digest = 0;
    Sections sections = sections_of(object);
    list_each (section, sections.headers)
        if ((section.sh_flags & SHF_ALLOC) && section.sh_type != SHT_NOTE && section.sh_size)
            digest += hash_with(text_hash(contents_of(object, section)), section.sh_size);
    GlobalSymbols symbols = elf_symbols(object);
    list_each (symbol, symbols)
        digest += text_hash(text_of(
            string_format("%s %d %d %d", symbol.name, symbol.is_defined, symbol.is_weak, symbol.visibility)));
    return digest;
}
