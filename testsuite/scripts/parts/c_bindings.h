/* Finds what each identifier of a preprocessed C program stands for, in its pragmas too. The program must be
 * valid. Where the answer is in doubt, the spelling is marked as one to keep. */
#ifndef C_BINDINGS_H
#define C_BINDINGS_H

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { ORDINARY, TAG, MEMBER, LABEL } Space;
typedef struct Entity Entity;

typedef struct Spelling {
    char *text;
    struct Spelling *next;
    Entity *entities;
    bool is_kept;      /* nothing loses this name, and nothing gains it */
    bool is_in_system; /* a system header has the word */
    bool ties_members; /* some use may mean any member of this name */
    Entity *takers;    /* those that have been given the name */
} Spelling;

typedef struct Scope {
    struct Scope *outer;
    int depth, first, last; /* in tokens */
    bool is_open;
} Scope;

struct Entity {
    Space space;
    Spelling *spelling, *renamed;
    Entity *namesake, *next_taker;
    Scope *scope;  /* for a label, its function's */
    Entity *owner; /* a member's struct */
    Entity *base;  /* the struct at the bottom of its type, under any pointers, arrays and functions */
    bool is_typedef, is_function, is_defined, is_system;
};

typedef struct {
    Spelling *spelling;
    const char *at;
    Entity *entity;
    bool is_system;
} Token;

static Token *tokens;
static int token_count, position;
static Scope *scope, *function_scope;
static Entity unknown; /* a base that may be any struct */

static void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

static Spelling *spell(const char *text, size_t length)
{
    static Spelling *table[1 << 14];
    size_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 31 + (unsigned char)text[i];
    Spelling **slot = &table[hash % (sizeof table / sizeof *table)];
    while (*slot && (strncmp((*slot)->text, text, length) != 0 || (*slot)->text[length]))
        slot = &(*slot)->next;
    if (!*slot) {
        *slot = allocate(sizeof **slot);
        (*slot)->text = memcpy(allocate(length + 1), text, length);
    }
    return *slot;
}

/* ---- Tokens. A pragma runs from a "#pragma" to a newline. */

static bool is_letter(char c)
{
    return isalpha((unsigned char)c) || c == '_' || c == '$' || c == '\\' || (unsigned char)c > '~';
}

static size_t token_length(const char *at)
{
    size_t n = 1;
    if (*at == '"' || *at == '\'') {
        while (at[n] && at[n] != *at && at[n] != '\n')
            n += at[n] == '\\' ? 2 : 1;
        return n + (at[n] == *at);
    }
    bool is_number = isdigit((unsigned char)at[*at == '.']);
    if (is_number || is_letter(*at)) {
        while (is_letter(at[n]) || isdigit((unsigned char)at[n]) || (is_number && at[n] == '.'))
            n++;
        return n;
    }
    if (!strncmp(at, "#pragma", 7))
        return 7;
    if (!strncmp(at, "...", 3))
        return 3;
    return (*at == '-' && at[1] == '>') || (strchr("&+-", *at) && at[1] == *at) ? 2 : 1;
}

static void read_tokens(const char *text)
{
    tokens = allocate((strlen(text) + 3) * sizeof *tokens);
    bool is_system = false;
    bool in_pragma = false;
    for (const char *at = text; *at;) {
        size_t length = token_length(at);
        if (*at == '#' && length == 1) {
            length = strcspn(at, "\n");
            /* A system macro in the program's own file is flagged like a header, so go by the file. */
            const char *file = memchr(at, '"', length);
            if (file) {
                Spelling *name = spell(file, token_length(file));
                name->is_in_system |= !strncmp(file + token_length(file), " 1 3", 4);
                is_system = name->is_in_system;
            }
        } else if (!isspace((unsigned char)*at) || (in_pragma && *at == '\n')) {
            in_pragma = *at == '#' || (in_pragma && *at != '\n');
            tokens[token_count] = (Token){spell(at, length), at, NULL, is_system};
            tokens[token_count++].spelling->is_in_system |= is_system;
        }
        at += length;
    }
    for (int i = 0; i < 3; i++)
        tokens[token_count + i].spelling = spell("", 0);
}

static const char *peek(int ahead)
{
    return tokens[position + ahead].spelling->text;
}

/* Whether the token `ahead` is one of the words in a list. */
static bool is_at(int ahead, const char *list)
{
    const char *text = peek(ahead);
    size_t length = strlen(text);
    for (const char *at = list; length && (at = strstr(at, text)); at++)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

static bool is(const char *list)
{
    return is_at(0, list);
}

static Token *take(void)
{
    if (position == token_count) {
        fputs("the program ends too soon\n", stderr);
        exit(1);
    }
    return &tokens[position++];
}

static bool accept(const char *list)
{
    return is(list) && take();
}

static void require(const char *list)
{
    if (!accept(list)) {
        fprintf(stderr, "expected '%s' before: %.80s\n", list,
                tokens[position].at ? tokens[position].at : "");
        exit(1);
    }
}

/* ---- Scopes */

static void open_scope(void)
{
    Scope *inner = allocate(sizeof *inner);
    *inner = (Scope){scope, scope ? scope->depth + 1 : 0, position, token_count, true};
    scope = inner;
}

static void close_scope(void)
{
    scope->is_open = false;
    scope->last = position;
    scope = scope->outer;
}

static Entity *look_up(const Token *token, Space space)
{
    Entity *found = NULL;
    for (Entity *e = token->spelling->entities; e; e = e->namesake)
        if (e->space == space && e->scope->is_open && (!found || e->scope->depth > found->scope->depth))
            found = e;
    return found;
}

static Entity *declare(Token *token, Space space)
{
    Scope *home = space == LABEL ? function_scope : scope;
    Entity *entity = space == MEMBER ? NULL : look_up(token, space);
    if (!entity || entity->scope != home) {
        entity = allocate(sizeof *entity);
        *entity = (Entity){space, token->spelling, .namesake = token->spelling->entities, .scope = home};
        token->spelling->entities = entity;
    }
    entity->is_system |= token->is_system;
    return token->entity = entity;
}

/* ---- Expressions, of which only the base is worked out */

#define ATTRIBUTES "__attribute__ __attribute asm __asm__ __asm _Alignas"
#define QUALIFIERS "const __const volatile __volatile__ restrict __restrict __restrict__ _Atomic"
#define STORAGE                                                                                              \
    "typedef extern static auto register inline __inline __inline__ _Noreturn _Thread_local __thread"
#define TYPEOF "typeof __typeof __typeof__"
#define TYPES                                                                                                \
    "void char short int long float double signed __signed__ unsigned _Bool _Complex __complex__ __int128 "  \
    "__int128_t __uint128_t __float128 _Float16 _Float32 _Float64 _Float128 _Float32x _Float64x __bf16 "     \
    "__builtin_va_list __auto_type"

static Entity *expression(const char *ends);
static Entity *type_name(void);
static void block(void);

static bool starts_type(void)
{
    const Entity *named = look_up(&tokens[position], ORDINARY);
    return named
               ? named->is_typedef
               : is(TYPES " " QUALIFIERS " " STORAGE " " TYPEOF " struct union enum __attribute__ _Alignas");
}

static Entity *either(Entity *a, Entity *b)
{
    return !a || a == b ? b : b ? &unknown : a;
}

static Entity *member(const Entity *owner)
{
    Token *token = take();
    for (Entity *e = token->spelling->entities; e; e = e->namesake)
        if (e->space == MEMBER && e->owner == owner)
            return (token->entity = e)->base;
    token->spelling->ties_members = true;
    for (Entity *e = token->spelling->entities; e; e = e->namesake)
        if (e->space == MEMBER)
            token->entity = e;
    token->spelling->is_kept |= !token->entity;
    return &unknown;
}

static Entity *name(void)
{
    Token *token = take();
    token->entity = look_up(token, ORDINARY);
    token->spelling->is_kept |= !token->entity;
    return token->entity ? token->entity->base : &unknown;
}

/* Keeps every word in a pair of brackets, and what strings there name: alias("f"). */
static void keep_group(void)
{
    int depth = 0;
    do {
        depth += is("(") - is(")");
        Spelling *spelling = take()->spelling;
        if (*spelling->text == '"')
            spelling = spell(spelling->text + 1, strlen(spelling->text) - 2);
        spelling->is_kept = true;
    } while (depth > 0);
}

static void clause_arguments(void)
{
    require("(");
    do {
        while (is_at(1, ":") && (is_letter(*peek(0)) || is("&&")))
            position += 2; /* a modifier or an operator */
        expression(", :");
    } while (accept(", :"));
    require(")");
}

static void pragma(void)
{
    require("#pragma");
    bool has_clauses = is("acc mint omp");
    while (!accept("\n")) {
        bool takes_words =
            is("default device_type dtype") || (is("bind") && is_at(1, "(") && *peek(2) == '"');
        if (!has_clauses)
            keep_group();
        else if (take() && is("("))
            takes_words ? keep_group() : clause_arguments();
    }
}

static Entity *parenthesis(void)
{
    Entity *base = &unknown;
    if (is("{"))
        block();
    else
        base = expression("");
    require(")");
    return base;
}

/* One operand, operator or suffix. `last` is the base of the operand that it may continue. */
static Entity *expression_part(Entity *last, bool follows_operand)
{
    if (accept(". ->"))
        return member(follows_operand ? last : &unknown);
    /* This may be a cast's operand as well as a call's arguments. */
    if (accept("("))
        return either(last, parenthesis());
    if (accept("[ {")) {
        Entity *inside = expression("");
        require("] }");
        return either(last, inside);
    }
    if (accept("__builtin_offsetof")) {
        require("(");
        Entity *owner = type_name();
        require(",");
        member(owner);
        return parenthesis();
    }
    if (!follows_operand && accept("&&")) {
        declare(take(), LABEL);
        return NULL;
    }
    if (is_letter(*peek(0)) && !strchr("\"'", tokens[position].at[strlen(peek(0))]))
        return starts_type() ? type_name() : name();
    return take() && follows_operand && is_at(-1, "++ --") ? last : NULL;
}

/* Reads up to a closing bracket, a semicolon or one of `ends`. */
static Entity *expression(const char *ends)
{
    Entity *whole = NULL;
    Entity *last = NULL;
    bool follows_operand = false;
    for (int questions = 0; !is(") ] } ;") && (questions || !is(ends));) {
        questions += is("?") - (questions && is(":"));
        if (is("#pragma")) {
            pragma();
            continue;
        }
        if (!is(". -> [ ("))
            whole = either(whole, last);
        last = expression_part(last, follows_operand);
        const char *text = peek(-1);
        follows_operand = is_letter(*text) || isdigit((unsigned char)text[*text == '.']) ||
                          strchr("\"')]}", *text) || (follows_operand && is_at(-1, "++ --"));
    }
    return either(whole, last);
}

/* ---- Declarations */

typedef struct {
    Entity *base;
    bool is_typedef, is_extern;
} Specifiers;

typedef struct {
    Token *name;
    Scope *parameters; /* if it is a function's */
    bool is_derived;
} Declarator;

static void declaration(Entity *owner);

static void attributes(void)
{
    while (accept(ATTRIBUTES))
        keep_group();
}

static void enumerators(void)
{
    while (!accept("}")) {
        Token *token = take();
        attributes();
        expression(",");
        declare(token, ORDINARY)->is_defined = true;
        accept(",");
    }
}

static Entity *tagged_type(void)
{
    bool is_enum = is("enum");
    take();
    attributes();
    Entity *tag = allocate(sizeof *tag);
    if (!is("{")) {
        Token *token = take();
        token->entity = is("{ ;") ? NULL : look_up(token, TAG);
        tag = token->entity ? token->entity : declare(token, TAG);
    }
    if (is_enum && accept("{"))
        enumerators();
    else if (accept("{"))
        while (!accept("}"))
            declaration(tag);
    return is_enum ? NULL : tag;
}

static Specifiers specifiers(void)
{
    Specifiers result = {0};
    for (bool has_type = false;;) {
        attributes();
        result.is_typedef |= is("typedef");
        result.is_extern |= is("extern");
        if (is(TYPEOF " _Atomic") && is_at(1, "(")) {
            position += 2;
            result.base = parenthesis();
        } else if (accept(QUALIFIERS " " STORAGE " __extension__")) {
            continue;
        } else if (is("struct union enum")) {
            result.base = tagged_type();
        } else if (accept(TYPES)) {
            result.base = is_at(-1, "__auto_type") ? &unknown : NULL;
        } else if (!has_type && starts_type()) {
            result.base = name();
        } else {
            return result;
        }
        has_type = true;
    }
}

static Declarator declarator(void);

static Scope *parameters(void)
{
    open_scope();
    Scope *own = scope;
    while (!accept(")")) {
        if (accept(", ..."))
            continue;
        if (!starts_type()) {
            take()->spelling->is_kept = true; /* of an old-style definition */
            continue;
        }
        Entity *base = specifiers().base;
        Token *token = declarator().name;
        if (token) {
            declare(token, ORDINARY)->base = base;
            token->entity->is_defined = true;
        }
    }
    close_scope();
    return own;
}

static Declarator declarator(void)
{
    Declarator result = {0};
    bool is_pointer = false;
    for (attributes(); accept("* " QUALIFIERS); attributes())
        is_pointer = true;
    if (is_letter(*peek(0))) {
        result.name = take();
    } else if (accept("(")) {
        if (starts_type() || is(")")) {
            parameters();
        } else {
            result = declarator();
            require(")");
        }
    }
    for (; is("( ["); result.is_derived = true) {
        if (accept("(")) {
            Scope *own = parameters();
            result.parameters = result.is_derived ? result.parameters : own;
            continue;
        }
        while (accept("[ static " QUALIFIERS))
            continue;
        expression("");
        require("]");
    }
    attributes();
    result.is_derived |= is_pointer;
    return result;
}

static Entity *type_name(void)
{
    Entity *base = specifiers().base;
    declarator();
    return base;
}

static void statement(void);

static void function_body(Scope *parameter_scope)
{
    function_scope = scope = parameter_scope;
    scope->is_open = true;
    while (!accept("{"))
        declaration(NULL);
    while (!accept("}"))
        statement();
    close_scope();
}

static void adopt_members(const Entity *anonymous, Entity *owner)
{
    for (int i = 0; i < position; i++)
        if (tokens[i].entity && tokens[i].entity->owner == anonymous)
            tokens[i].entity->owner = owner;
}

/* Of members, if they have an owner. */
static void declaration(Entity *owner)
{
    if (is("#pragma")) {
        pragma();
        return;
    }
    if (accept("_Static_assert")) {
        expression("");
        require(";");
        return;
    }
    Specifiers shared = specifiers();
    if (owner && shared.base && !shared.base->spelling && is(";"))
        adopt_members(shared.base, owner);
    do {
        Declarator one = declarator();
        bool has_body = one.parameters && !is(", ;");
        if (one.name) {
            Entity *entity = declare(one.name, owner ? MEMBER : ORDINARY);
            bool is_elsewhere = !shared.is_typedef && (one.parameters ? !has_body : shared.is_extern);
            entity->owner = owner;
            entity->base = shared.base;
            entity->is_typedef = shared.is_typedef;
            entity->is_function |= has_body || (one.parameters && !shared.is_typedef);
            entity->is_defined |= !is_elsewhere;
            one.name->spelling->is_kept |= is_elsewhere && scope->depth > 0;
        }
        if (has_body) {
            function_body(one.parameters);
            return;
        }
        if (accept("= :"))
            expression(",");
    } while (accept(","));
    require(";");
}

/* ---- Statements */

static void block(void)
{
    open_scope();
    require("{");
    while (!accept("}"))
        statement();
    close_scope();
}

/* Reads the pragmas and labels before a statement. */
static void prefixes(void)
{
    for (;;) {
        if (is("#pragma")) {
            pragma();
        } else if (accept("case default")) {
            expression(":");
            require(":");
        } else if (is_letter(*peek(0)) && is_at(1, ":")) {
            declare(take(), LABEL);
            take();
        } else if (!accept("__extension__")) {
            return;
        }
    }
}

static void controlled_statement(void)
{
    bool is_if = is("if");
    open_scope();
    take();
    require("(");
    if (starts_type())
        declaration(NULL);
    do
        expression("");
    while (accept(";"));
    require(")");
    statement();
    if (is_if && accept("else"))
        statement();
    close_scope();
}

static void statement(void)
{
    prefixes();
    if (is("{")) {
        block();
    } else if (is("if for while switch")) {
        controlled_statement();
    } else if (accept("do")) {
        statement();
        controlled_statement();
    } else if (starts_type()) {
        declaration(NULL);
    } else if (accept("asm __asm__ __asm")) {
        while (!accept(";"))
            keep_group();
    } else if (!is("}")) {
        if (accept("goto __label__"))
            while (is_letter(*peek(0)) && declare(take(), LABEL))
                accept(",");
        accept("return");
        expression("");
        require(";");
    }
}

static void bind_program(const char *text)
{
    read_tokens(text);
    open_scope();
    while (position < token_count)
        declaration(NULL);
}

#endif
