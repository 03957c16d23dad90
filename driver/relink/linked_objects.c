#include "driver/relink/linked_objects.h"

#include "driver/cc/link.h"
#include "driver/objects/archive.h"
#include "driver/relink/ties.h"
#include "driver/system/command.h"
#include "driver/system/files.h"
#include "driver/toolchain/identity.h"
#include "support/names.h"

#include <string.h>

static Object *new_object(const char *path, const char *member, Text bytes)
{
    Object *object = NEW(Object);
    *object = (Object){.path = path, .member = member, .bytes = bytes, .carried = read_carried(bytes)};
    if (!object->carried)
        object->unfit = "it carries no source";
    return object;
}

/* Neither a trace nor `ar` can tell members of one name apart. */
static void add_members(Objects *objects, const char *path, ArchiveMembers members)
{
    NameMap by_name = {0};
    list_each (member, members) {
        Object *object = new_object(path, member.name, member.bytes);
        Object *namesake = names_get(&by_name, member.name, strlen(member.name));
        if (namesake)
            object->unfit = namesake->unfit = "its archive has another member of that name";
        names_put(&by_name, member.name, object);
        list_add(objects, object);
    }
}

Objects objects_offered(const Request *request)
{
    Objects objects = {0};
    StringList paths = objects_and_archives(request);
    list_each (path, paths) {
        Text bytes = mapped_file(path);
        ArchiveMembers members = archive_members(bytes);
        if (members.count)
            add_members(&objects, path, members);
        else
            list_add(&objects, new_object(path, NULL, bytes));
    }
    return objects;
}

const char *object_name(const Object *object)
{
    if (object->carried)
        return object->carried->name;
    return object->member ? string_format("%s(%s)", object->path, object->member) : object->path;
}

/* GNU ld writes (archive)member, and the other linkers archive(member). */
StringList members_taken(const char *trace, const char *archive)
{
    Text text = read_file(trace);
    StringList lines = split(text_string(&text), "\n"), members = {0};
    list_each (line, lines) {
        const char *open = line[0] == '(' ? line : strrchr(line, '('), *close = strrchr(line, ')');
        if (!open || !close || close < open)
            continue;
        const char *within = string_copy(open + 1, close - open - 1);
        if (is_same_file(open == line ? within : string_copy(line, open - line), archive))
            list_add(&members, open == line ? close + 1 : within);
    }
    return members;
}

static void read_symbols(Object *object)
{
    object->symbols = elf_symbols(object->bytes);
    if (object->carried && object->carried->digest != elf_digest(object->bytes))
        object->unfit = "its object was changed after it was compiled";
    list_each (symbol, object->symbols)
        if (symbol.is_common)
            object->unfit = "it has a common symbol";
}

static bool is_translated(const Object *object)
{
    return object->carried && object->carried->waits.kept.count + object->carried->waits.put_off.count;
}

/* Translated code calls the library's function by that name, or computes it in place. */
static void note_library_functions(Objects objects)
{
    NameMap replaced = {0};
    list_each (object, objects)
        list_each (symbol, object->symbols)
            if (symbol.is_defined && symbol.is_function && is_known_to_translator(symbol.name))
                names_put(&replaced, symbol.name, object);
    list_each (object, objects)
        list_each (symbol, object->symbols)
            if (object->carried && (symbol.is_defined || !is_translated(object)) &&
                names_get(&replaced, symbol.name, strlen(symbol.name)))
                object->unfit = string_format("the program has its own '%s'", symbol.name);
}

/* A link on another machine than the compilation would build for that one. */
static void note_other_processors(Objects objects)
{
    const char *settings = NULL, *processor = NULL;
    list_each (object, objects) {
        if (object->unfit)
            continue;
        const char *own = joined(object->carried->settings, "\n");
        if (!string_equal(own, settings))
            processor = native_processor(object->carried->settings);
        settings = own;
        if (!string_equal(processor, object->carried->processor))
            object->unfit = "it was compiled for another machine's processor";
    }
}

static void find_calls(Objects objects)
{
    NameMap definers = {0};
    list_each (object, objects)
        list_each (symbol, object->symbols)
            if (symbol.is_defined && symbol.is_function && !symbol.is_weak)
                names_put(&definers, symbol.name, object);
    list_each (caller, objects)
        list_each (symbol, caller->symbols) {
            Object *callee =
                symbol.is_defined ? NULL : names_get(&definers, symbol.name, strlen(symbol.name));
            if (callee) {
                set_add(&caller->callees, callee);
                set_add(&callee->callers, caller);
            }
        }
}

Objects objects_taken(Objects offered, const char *trace)
{
    Objects taken = {0};
    const char *archive = NULL;
    StringList members = {0};
    list_each (object, offered) {
        if (object->member && object->path != archive)
            members = members_taken(trace, archive = object->path);
        if (object->member && !has_word(members, object->member))
            continue;
        read_symbols(object);
        list_add(&taken, object);
    }
    note_library_functions(taken);
    note_other_processors(taken);
    find_calls(taken);
    return taken;
}
