/* How objects are stored. */
#include "testsuite/generator/program.h"

#include <string.h>

const Type *usual_type(void)
{
    return chance(35) ? any_type() : program.usual_type;
}

int element_count(const Object *object)
{
    int count = 1;
    for (int i = 0; i < object->rank; i++)
        count *= object->extent[i];
    return count;
}

bool is_named(const Object *object)
{
    return !strpbrk(object->base, "*.>") && !object->cell;
}

const char *new_constant(const Type *type, const char *text)
{
    enum { PLAIN, CONSTANT, HIDDEN, GLOBAL } form = weighted(4, 1, 4, 1);
    const char *name = new_name("n", form == GLOBAL), *parameter = string_format("%s %s", type->name, name);
    const char *start = form == CONSTANT ? "const " : form == GLOBAL ? "static " : "";
    declare((Declaration){
        name,
        string_format("%s%s = %s%s;\n", start, parameter, text, form == HIDDEN ? " + unknown_zero" : ""),
        parameter, .is_global = form == GLOBAL});
    return name;
}

Value spelled(int number)
{
    if (!chance(50))
        return literal(number);
    const Type *type = number < 0 ? &int_type : any_index_type(number);
    return (Value){new_constant(type, literal(number).text), type, number, number, false};
}

/* "[4][5]", from dimension `first` on. */
static const char *dimensions(const Object *object, int first, bool is_variable)
{
    const char *text = "";
    for (int i = first; i < object->rank; i++)
        text = string_format("%s[%s]", text,
                             is_variable ? object->size[i].text : literal(object->extent[i]).text);
    return text;
}

static const char *sections(const Object *object)
{
    const char *text = object->base;
    if (object->is_flat && object->rank > 0)
        return string_format("%s[%d:%s]", text, object->origin,
                             object->rank == 1 ? object->size[0].text : literal(element_count(object)).text);
    for (int i = 0; i < object->rank; i++)
        text = string_format("%s[0:%s]", text, object->size[i].text);
    return text;
}

static const char *pointer_to_rows(const Object *object, const char *name, bool is_variable)
{
    if (object->rank <= 1)
        return string_format("%s *%s", object->type->name, name);
    return string_format("%s (*%s)%s", object->type->name, name, dimensions(object, 1, is_variable));
}

static const char *allocation(const Object *object)
{
    return string_format("malloc(%d * sizeof(%s))", element_count(object), object->type->name);
}

static Stay any_stay(void)
{
    if (program.region == REGION_MINT)
        return STAY_FOR_REGION;
    return weighted(program.is_queued ? 0 : 5, 3, 2, 1);
}

static const char *declare_directive(const char *name)
{
    return string_format("#pragma acc declare create(%s)\n", name);
}

static void store_by_name(Object *object, bool is_global)
{
    const char *name = object->base = new_name(object->rank ? "a" : "x", is_global), *after = "";
    bool is_variable = !is_global && rarely(10);
    if (is_global && object->stay != STAY_FOR_REGION && chance(50))
        object->stay = STAY_BY_DECLARE;
    if (!is_global && object->rank == 0 && object->contents != CONTENTS_FIXED && rarely(8)) {
        const char *rest = string_format("(%s *last) { %s(*last), show(\"%s\"); }\n", object->type->name,
                                         mixer(object), name);
        after =
            string_format(" __attribute__((cleanup(%s)))", declare_function("at_end", "static void", rest));
        object->is_shown = true;
    }
    bool is_declared = object->stay == STAY_BY_DECLARE;
    declare((Declaration){
        name,
        string_format("%s%s %s%s%s;\n%s", is_global ? "static " : "", object->type->name, name,
                      dimensions(object, 0, is_variable), after, is_declared ? declare_directive(name) : ""),
        object->rank ? pointer_to_rows(object, name, false) : NULL, is_global, is_declared});
    object->is_whole = true;
    object->is_addressable = object->rank <= 1;
    object->section = sections(object);
}

static void store_behind_pointer(Object *object, const char *qualifier, const char *address)
{
    const char *name = new_name("p", false);
    const char *parameter = string_format("%s *%s%s", object->type->name, qualifier, name);
    declare((Declaration){name, string_format("%s = %s;\n", parameter, address), .parameter = parameter});
    object->base = object->rank ? name : string_format("(*%s)", name);
    object->is_flat = true;
    object->is_addressable = !*qualifier;
    object->section = object->rank ? sections(object) : string_format("%s[0:1]", name);
}

/* The address of the next free element of the pool of that type, plus `offset`. */
static const char *carve(const Object *object, int offset)
{
    Pool *pool = NULL;
    list_each (other, program.pools)
        pool = other->type == object->type ? other : pool;
    if (!pool) {
        pool = NEW(Pool);
        *pool = (Pool){object->type, declare((Declaration){new_name("pool", true), .is_global = true}), 1};
        list_add(&program.pools, pool);
    }
    int start = pool->size + (rarely(15) ? between(1, 3) : 0);
    pool->size = start + element_count(object);
    pool->declaration->text =
        string_format("static %s %s[%d];\n", pool->type->name, pool->declaration->name, pool->size);
    return string_format("%s + %d", pool->declaration->name, start + offset);
}

static void store_in_pool(Object *object)
{
    store_behind_pointer(object, "", carve(object, -object->origin));
}

static void store_in_rows(Object *object)
{
    const char *name = object->base = new_name("p", false);
    declare((Declaration){
        name, string_format("%s = %s;\n", pointer_to_rows(object, name, chance(50)), allocation(object)),
        .parameter = pointer_to_rows(object, name, false)});
    object->is_addressable = true;
    object->section = sections(object);
}

static void store_in_table(Object *object)
{
    const char *name = object->base = new_name("table", false), *type = object->type->name;
    const char *parameter = string_format("%s %s%s", type, object->rank == 3 ? "***" : "**", name);
    int length = object->extent[object->rank - 1], rows = element_count(object) / length;
    Text text = {0};
    text_printf(&text, "%s = malloc(%d * sizeof(void *));\n", parameter, object->extent[0]);
    const char *row = string_format("%s[k]", name),
               *address = string_format("malloc(%d * sizeof(%s))", length, type);
    if (object->rank == 3) {
        text_printf(&text, "for (int k = 0; k < %d; k++) %s = malloc(%d * sizeof(void *));\n",
                    object->extent[0], row, object->extent[1]);
        row = string_format("%s[k / %d][k %% %d]", name, object->extent[1], object->extent[1]);
    }
    if (chance(70)) {
        const char *order =
            rarely(25) ? text_of(string_format("(%d - k)", rows - 1), string_format("(k + 1) %% %d", rows))
                       : "k";
        address = string_format("%s + %s * %d", carve(object, 0), order, length);
    }
    text_printf(&text, "for (int k = 0; k < %d; k++) %s = %s;\n", rows, row, address);
    declare((Declaration){name, text_string(&text), .parameter = parameter});
    object->is_table = true;
    object->section = sections(object);
}

static Struct *new_struct(Stay stay)
{
    enum { LOCAL, GLOBAL, POINTED_TO, HEAP } place = choose(4);
    Struct *made = NEW(Struct);
    *made = (Struct){.tag = new_name("Record", true),
                     .members = rarely(30) ? "char tag; " : "",
                     .stay = stay,
                     .attributes = rarely(10) ? "__attribute__((packed)) " : ""};
    made->definition = declare((Declaration){made->tag, .is_global = true, .is_on_device = true});
    const char *name = new_name("s", place == GLOBAL),
               *variable = string_format("struct %s %s", made->tag, name);
    const char *pointer = string_format("struct %s *%s", made->tag, name);
    made->declaration = declare((Declaration){name, .is_global = place == GLOBAL});
    made->whole = made->section = name;
    if (place == LOCAL) {
        made->declaration->text = string_format("%s = {0};\n", variable);
    } else if (place == GLOBAL) {
        made->declaration->is_on_device = stay != STAY_FOR_REGION && chance(60);
        made->stay = made->declaration->is_on_device ? STAY_BY_DECLARE : stay;
        made->declaration->text = string_format("static %s;\n%s", variable,
                                                made->stay == STAY_BY_DECLARE ? declare_directive(name) : "");
    } else {
        made->declaration->text =
            place == HEAP ? string_format("%s = calloc(1, sizeof *%s);\n", pointer, name)
                          : string_format("%s_target = {0}, *%s = &%s_target;\n", variable, name, name);
        made->declaration->parameter = pointer;
        made->whole = string_format("*%s", name);
        made->section = string_format("%s[0:1]", name);
    }
    made->spare = new_name("spare", false);
    declare((Declaration){made->spare, .text = string_format("struct %s %s;\n", made->tag, made->spare)});
    list_add(&program.structs, made);
    return made;
}

static void store_in_struct(Object *object)
{
    Struct *parent =
        program.structs.count && !rarely(25) ? list_last(program.structs) : new_struct(object->stay);
    const char *prefix = joined(parent->declaration->name, *parent->whole == '*' ? "->" : ".");
    const char *name = new_name("m", false), *type = object->type->name,
               *shape = dimensions(object, 0, false);
    const char *member = string_format("%s %s%s;", type, name, shape);
    bool is_narrow = object->rank == 0 && object->contents == CONTENTS_SMALL && object->type == &int_type;
    object->is_unaligned = *parent->attributes;
    if (is_narrow && rarely(25)) {
        member = string_format("int %s : %d;", name, between(7, 20));
        object->is_unaligned = true;
    } else if (rarely(30)) {
        member = string_format("union { %s struct { %s all%s; } over_%s; };", member, type, shape, name);
        object->overlay = string_format("%sover_%s.all", prefix, name);
    }
    parent->members = string_format("%s%s ", parent->members, member);
    parent->definition->text =
        string_format("struct %s%s { %s};\n", parent->attributes, parent->tag, parent->members);
    object->base = joined(prefix, name);
    object->parent = parent;
    object->stay = parent->stay;
    object->section = parent->section;
    object->is_whole = *parent->whole != '*';
    object->is_addressable = object->rank <= 1 && !object->is_unaligned;
}

static void store_in_own_struct(Object *object, bool is_flexible)
{
    const char *tag = new_name("Vector", true), *name = new_name("v", false), *type = object->type->name;
    const char *pointer = string_format("struct %s *%s", tag, name), *text;
    declare((Declaration){
        tag, string_format("struct %s { int n; %s %s; };\n", tag, type, is_flexible ? "data[]" : "*data"),
        NULL, true, true});
    bool is_pointer = is_flexible || chance(50);
    const char *address = is_flexible ? NULL : chance(50) ? carve(object, 0) : allocation(object);
    if (is_flexible)
        text = string_format("%s = calloc(1, sizeof *%s + %d * sizeof(%s));\n", pointer, name,
                             element_count(object), type);
    else if (is_pointer)
        text = string_format("%s = calloc(1, sizeof *%s);\n%s->data = %s;\n", pointer, name, name, address);
    else
        text = string_format("struct %s %s = {0, %s};\n", tag, name, address);
    declare((Declaration){name, text, .parameter = is_pointer ? pointer : NULL});
    object->base = joined(name, is_pointer ? "->data" : ".data");
    object->holder = joined(name, is_pointer ? "[0:1]" : "");
    object->is_flat = object->is_addressable = true;
    object->section = sections(object);
}

static void store_in_cells(Object *object)
{
    if (!object->cell) {
        const char *members = string_format("%s%s value;%s", text_of("", "char tag; ", "double other; "),
                                            object->type->name, text_of("", " int last;"));
        object->cell = new_name("Cell", true);
        declare((Declaration){object->cell, string_format("struct %s { %s };\n", object->cell, members), NULL,
                              true, true});
    }
    const char *name = object->base = new_name("c", false);
    const char *pointer = string_format("struct %s *%s", object->cell, name);
    declare((Declaration){
        name, string_format("%s = calloc(%d, sizeof *%s);\n", pointer, element_count(object), name),
        .parameter = pointer});
    object->is_flat = true;
    object->section = sections(object);
}

static Storage any_storage(const Object *object)
{
    int is_array = object->rank > 0, is_grid = object->rank > 1, stays_put = !object->is_swappable;
    int is_openacc = program.region != REGION_MINT,
        may_point = is_array || (is_openacc && !object->must_be_named);
    int may_join = stays_put && is_openacc && !object->must_be_named && !object->must_be_aligned;
    int may_be_member = is_array && stays_put && is_openacc && !object->must_be_named;
    int named = is_array ? 3 : 8;
    return weighted(named * stays_put, 3 * stays_put, 3 * may_point, 4 * may_point, 3 * is_grid, 4 * is_grid,
                    (is_array ? 2 : 6) * may_join, 2 * may_be_member, may_be_member,
                    2 * is_array * is_openacc * !object->must_be_named);
}

static void choose_range(Object *object)
{
    const Type *type = object->type;
    if (object->contents == CONTENTS_FIXED)
        return;
    if (type->bits == 1)
        object->contents = CONTENTS_FLAGS;
    if (object->contents == CONTENTS_SUMS && type->is_signed && type->bits < 32)
        object->contents = CONTENTS_SMALL;
    bool is_flags = object->contents == CONTENTS_FLAGS,
         has_negatives = !is_flags && type->is_signed && chance(40);
    object->low = has_negatives ? -64 : 0;
    object->high = is_flags ? 1 : 63;
    if (object->contents == CONTENTS_SUMS) {
        object->low = type->is_signed ? -EXACT : 0;
        object->high = type->is_signed ? EXACT : type_most(type);
        object->sums_left = MOST_SUMS;
    }
    int start = between(3, 60) - (has_negatives ? 30 : 0);
    if (object->rank == 0)
        object->fill = literal(is_flags ? start & 1 : start).text;
    else
        object->fill = string_format("(k * %d + %d) %% 61%s", number_of(7, 1, 37, 24), start + 30,
                                     is_flags        ? " % 2"
                                     : has_negatives ? " - 30"
                                                     : "");
}

static Object *stored(Object *object, Storage storage)
{
    switch (storage) {
    case STORAGE_LOCAL:
    case STORAGE_GLOBAL:
        store_by_name(object, storage == STORAGE_GLOBAL);
        break;
    case STORAGE_HEAP:
        store_behind_pointer(object, !object->is_swappable && rarely(30) ? "restrict " : "",
                             allocation(object));
        break;
    case STORAGE_POOL:
        store_in_pool(object);
        break;
    case STORAGE_ROWS:
        store_in_rows(object);
        break;
    case STORAGE_TABLE:
        store_in_table(object);
        break;
    case STORAGE_CELLS:
        store_in_cells(object);
        break;
    case STORAGE_MEMBER:
        store_in_struct(object);
        break;
    case STORAGE_POINTER_MEMBER:
    case STORAGE_FLEXIBLE_MEMBER:
        store_in_own_struct(object, storage == STORAGE_FLEXIBLE_MEMBER);
        break;
    }
    /* A second pointer would not follow a swap. */
    object->is_addressable &= !object->is_swappable;
    object->storage = storage;
    list_add(&program.objects, object);
    return object;
}

static Object *made_object(Object wanted)
{
    Object *object = arena_copy(&wanted, sizeof wanted);
    choose_range(object);
    for (int i = 0; i < object->rank; i++)
        object->size[i] = spelled(object->extent[i]);
    object->stay = wanted.stay ? wanted.stay : any_stay();
    Storage storage = any_storage(object);
    if (storage == STORAGE_POOL && object->rank > 0 && program.region != REGION_MINT &&
        !object->must_be_named)
        object->origin = (int[]){0, 1, -element_count(object)}[weighted(6, 3, 1)];
    return stored(object, storage);
}

Object *new_object(Object wanted)
{
    return PART(made_object(wanted));
}

Object *new_twin(const Object *object)
{
    Object *twin = arena_copy(object, sizeof *object);
    twin->overlay = NULL;
    twin->stay = object->stay == STAY_BY_DECLARE ? STAY_BY_CONSTRUCT : object->stay;
    choose_range(twin);
    return PART(stored(twin, object->storage));
}

Object *new_fixed(const Type *type, int extent, const char *fill, int low, int high)
{
    return new_object((Object){type, extent > 0, {extent}, CONTENTS_FIXED, low, high, .fill = fill});
}

Object *new_local(Object wanted, const char **declaration)
{
    Object *object = arena_copy(&wanted, sizeof wanted);
    choose_range(object);
    object->base = object->section = new_name("w", false);
    object->size[0] = literal(object->extent[0]);
    object->depth = program.loops.count;
    object->is_addressable = true;
    declare((Declaration){object->base,
                          .parameter = object->rank ? pointer_to_rows(object, object->base, false) : NULL});
    *declaration = string_format("%s %s%s = %s;\n", object->type->name, object->base,
                                 dimensions(object, 0, false), object->rank ? "{1}" : object->fill);
    list_add(&program.locals, object);
    return object;
}
