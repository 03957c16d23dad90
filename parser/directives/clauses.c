/* The arguments of clauses: how many, of which types, and with which modifiers. */
#include "parser/directives/directives.h"

#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "lexer/spelling.h"
#include "parser/c/expressions.h"

static const char *spelled_clause(const Parser *parser)
{
    return parser->clause_word->text;
}

void begin_clause(Parser *parser, const Token *word)
{
    parser->clause_word = word;
    parser->clause = NEW(Clause);
    parser->clause->kind = find_clause(parser, word->text)->kind;
    parser->clause->location = word->location;
}

/* As in a call, a floating value is truncated; real programs write num_gangs(ceil(n / 128.0)). */
static Expr *integer_argument(Parser *parser, Expr *value, const char *purpose)
{
    if (!value || is_faulty(value) || type_is_integer(value->type))
        return value;
    if (!type_is_floating(value->type))
        return fault(parser, value->location, "%s must be an integer, not '%s'", purpose,
                     type_spelling(value->type));
    caution(parser, value->location, "%s should be an integer; this '%s' is truncated", purpose,
            type_spelling(value->type));
    return converted(value, type_basic(TYPE_LONG));
}

static Expr *clause_integer(Parser *parser, Expr *value)
{
    return integer_argument(parser, value, string_format("the argument of '%s'", spelled_clause(parser)));
}

/* ---- Values, words and modifiers */

static void refuse_modifier(Parser *parser, const Token *word, const char *const *known)
{
    Suggestion suggestion = {.word = word->text};
    for (; *known; known++)
        suggestion_consider(&suggestion, *known);
    fault(parser, word->location, "'%s' does not take '%s'%s", spelled_clause(parser), word->text,
          suggestion.best && !string_equal(suggestion.best, word->text) ? suggestion_text(&suggestion) : "");
}

static bool is_label(const Parser *parser, const Token *label, ClauseKind kind, const char *word)
{
    return parser->clause->kind == kind && label && string_equal(label->text, word);
}

static void set_dimension(Parser *parser, const Expr *value)
{
    int64_t dimension = 0;
    if (!require_constant(parser, value, "a gang's dimension", &dimension))
        return;
    if (dimension < 1 || dimension > 3)
        fault(parser, value->location, "a gang's dimension is 1, 2 or 3");
    else
        parser->clause->dimension = (int)dimension;
}

void add_clause_value(Parser *parser, const Token *label, Expr *value)
{
    Clause *clause = parser->clause;
    if (is_label(parser, label, CLAUSE_GANG, "dim")) {
        set_dimension(parser, value);
        return;
    }
    if (is_label(parser, label, CLAUSE_GANG, "static")) {
        clause->modifiers |= MODIFIER_STATIC;
        clause->chunk = clause_integer(parser, value);
        return;
    }
    if (is_label(parser, label, CLAUSE_COLLAPSE, "force"))
        clause->modifiers |= MODIFIER_FORCE;
    else if (label && !is_label(parser, label, CLAUSE_GANG, "num") &&
             !is_label(parser, label, CLAUSE_WORKER, "num") &&
             !is_label(parser, label, CLAUSE_VECTOR, "length"))
        refuse_modifier(parser, label, (const char *[]){"dim", "static", "force", "num", "length", NULL});
    list_add(&clause->arguments, value);
}

void add_clause_star(Parser *parser, const Token *label, Location location)
{
    if (is_label(parser, label, CLAUSE_GANG, "static"))
        parser->clause->modifiers |= MODIFIER_STATIC;
    else if (parser->clause->kind == CLAUSE_TILE && !label && parser->directive->kind != DIRECTIVE_MINT_FOR)
        list_add(&parser->clause->arguments, integer_at(0, TYPE_INT, location));
    else
        list_add(&parser->clause->arguments,
                 fault(parser, location, "'%s' does not take '*' here", spelled_clause(parser)));
}

void add_clause_word(Parser *parser, const Token *word)
{
    const char *const *defaults = parser->directive->kind == DIRECTIVE_MINT_PARALLEL
                                      ? (const char *[]){"shared", "none", NULL}
                                      : (const char *[]){"none", "present", NULL};
    if (parser->clause->kind == CLAUSE_DEFAULT && !string_equal(word->text, defaults[0]) &&
        !string_equal(word->text, defaults[1]))
        fault(parser, word->location, "'default' takes '%s' or '%s' here", defaults[0], defaults[1]);
    list_add(&parser->clause->words, word->text);
}

void add_clause_string(Parser *parser, const Expr *string)
{
    if (parser->clause->kind != CLAUSE_BIND)
        fault(parser, string->location, "'%s' takes a word without quotes", spelled_clause(parser));
    parser->clause->modifiers |= MODIFIER_QUOTED;
    list_add(&parser->clause->words, string->text);
}

void add_clause_modifier(Parser *parser, const Token *word)
{
    enum {
        COPY = 1 << CLAUSE_COPY,
        IN = 1 << CLAUSE_COPYIN,
        OUT = 1 << CLAUSE_COPYOUT,
        CREATE = 1 << CLAUSE_CREATE,
        CACHE = 1 << CLAUSE_CACHE
    };
    static const struct {
        const char *word;
        unsigned clauses, modifiers;
    } modifiers[] = {
        {"readonly", IN | CACHE, MODIFIER_READONLY},
        {"zero", OUT | CREATE, MODIFIER_ZERO},
        {"always", COPY, MODIFIER_ALWAYS_IN | MODIFIER_ALWAYS_OUT},
        {"always", IN, MODIFIER_ALWAYS_IN},
        {"always", OUT, MODIFIER_ALWAYS_OUT},
        {"alwaysin", COPY | IN, MODIFIER_ALWAYS_IN},
        {"alwaysout", COPY | OUT, MODIFIER_ALWAYS_OUT},
        /* It asks for a copy of the device's own, which a device with separate memory always has. */
        {"capture", COPY | IN | OUT | CREATE, 0},
    };
    for (int i = 0; i < COUNT_OF(modifiers); i++)
        if (string_equal(word->text, modifiers[i].word) &&
            (modifiers[i].clauses >> parser->clause->kind & 1)) {
            parser->clause->modifiers |= modifiers[i].modifiers;
            return;
        }
    refuse_modifier(parser, word,
                    (const char *[]){"readonly", "zero", "always", "alwaysin", "alwaysout", "capture", NULL});
}

void set_reduction(Parser *parser, const Token *op)
{
    for (ReductionOperator known = REDUCE_SUM; known <= REDUCE_OR; known++)
        if (string_equal(op->text, reduction_spelling(known))) {
            parser->clause->reduction = known;
            return;
        }
    /* As in OpenMP, the partial results of a `-` are added. */
    if (!string_equal(op->text, "-"))
        fault(parser, op->location, "'%s' is not a reduction operator; those are + * max min & | ^ && ||",
              op->text);
}

void set_transfer(Parser *parser, Expr *array, const Token *direction)
{
    Clause *clause = parser->clause;
    if (string_equal(direction->text, "fromDevice") || string_equal(direction->text, "toHost"))
        clause->kind = CLAUSE_FROM_DEVICE;
    else if (!string_equal(direction->text, "toDevice"))
        fault(parser, direction->location, "the direction of a copy is 'toDevice' or 'fromDevice', not '%s'",
              direction->text);
    list_each (extent, clause->arguments)
        clause->arguments.items[extent_index] = integer_argument(parser, extent, "an extent");
    if (clause->arguments.count < 1 || clause->arguments.count > 3)
        fault(parser, direction->location,
              "a copy takes one to three extents after its direction, the fastest-varying first");
    if (!is_faulty(array) && (array->kind == EXPR_SECTION ||
                              (array->type->kind != TYPE_ARRAY && array->type->kind != TYPE_POINTER)))
        fault(parser, array->location, "a copy takes an array or a pointer by its name; scalars need none");
    list_insert(&clause->arguments, 0, array);
}

/* ---- Variables */

Expr *whole_object(Parser *parser, Expr *variable)
{
    return variable->kind == EXPR_SECTION
               ? fault(parser, variable->location, "only subscripts and sections can follow a section")
               : variable;
}

/* PGI Accelerator wrote [first:last], and much code for it writes [start:length] all the same. */
static Expr *section_length(Parser *parser, Expr *start, Expr *bound, Location location)
{
    bool is_ambiguous = parser->in_accelerator_directive ||
                        (parser->has_accelerator_directives && parser->directive->kind == DIRECTIVE_UPDATE);
    SectionReading reading = parser->unit->options.sections;
    if (!is_ambiguous || !bound || reading == SECTIONS_LENGTH)
        return bound;
    if (reading == SECTIONS_UNSTATED)
        return fault(parser, location,
                     "in a PGI Accelerator directive this section could be [first:last] or [start:length]; "
                     "choose with --sections=last or --sections=length");
    if (is_faulty(bound) || (start && is_faulty(start)))
        return faulty_expr(location);
    if (start && has_side_effects(start))
        return fault(parser, start->location,
                     "the first index of a [first:last] section cannot have side effects");
    return expr_folded(OP_ADD, start ? expr_folded(OP_SUBTRACT, bound, expr_copy(start)) : bound,
                       expr_int(1));
}

static Expr *new_section(Parser *parser, Expr *base, Expr *start, Expr *length, Location location)
{
    if (is_faulty(base) || (start && is_faulty(start)) || (length && is_faulty(length)))
        return faulty_expr(location);
    if (base->type->kind != TYPE_ARRAY && base->type->kind != TYPE_POINTER)
        return fault(parser, location, "'%s' is not an array or a pointer, so it has no sections",
                     expr_spelling(base));
    if (!type_is_complete(base->type->base) && base->type->base->kind != TYPE_VOID)
        return fault(parser, location, "the elements of '%s' have the incomplete type '%s'",
                     expr_spelling(base), type_spelling(base->type->base));
    Expr *section = expr_new(EXPR_SECTION, base->type->base, base->location);
    section->left = base;
    section->right = start;
    section->length = length;
    return section;
}

Expr *check_section(Parser *parser, Expr *base, Expr *start, Expr *length, Location location)
{
    start = integer_argument(parser, start, "the start of a section");
    length = integer_argument(parser, length, "the length of a section");
    return new_section(parser, base, start, section_length(parser, start, length, location), location);
}

Expr *check_clause_element(Parser *parser, Expr *base, Expr *index, Location location)
{
    if (base->kind != EXPR_SECTION)
        return check_index(parser, base, index, location);
    return new_section(parser, base, integer_argument(parser, index, "a subscript"),
                       integer_at(1, TYPE_INT, location), location);
}

static void check_variable(Parser *parser, const Expr *variable)
{
    ClauseKind kind = parser->clause->kind;
    if (is_faulty(variable))
        return;
    bool needs_pointer = kind == CLAUSE_DEVICEPTR || kind == CLAUSE_ATTACH || kind == CLAUSE_DETACH;
    const Expr *pointer =
        kind == CLAUSE_DEVICEPTR && variable->kind == EXPR_SECTION ? variable->left : variable;
    if (!clause_variable_root(variable))
        fault(parser, variable->location, "'%s' takes variables, and '%s' is none", spelled_clause(parser),
              expr_spelling(variable));
    else if (bit_field_of(variable))
        fault(parser, variable->location, "a bit-field cannot stand in a clause; name the whole struct");
    else if (needs_pointer && pointer->type->kind != TYPE_POINTER)
        fault(parser, variable->location, "'%s' takes pointers, and '%s' has type '%s'",
              spelled_clause(parser), expr_spelling(pointer), type_spelling(pointer->type));
}

/* ---- Whole clauses */

static void check_count(Parser *parser, const ClauseSpelling *spelling)
{
    const Clause *clause = parser->clause;
    DirectiveKind directive = parser->directive->kind;
    int count = clause->arguments.count + clause->words.count;
    int most = spelling->most;
    if (clause->kind == CLAUSE_NUM_GANGS &&
        (directive == DIRECTIVE_KERNELS || directive == DIRECTIVE_KERNELS_LOOP))
        most = 1;
    else if (directive == DIRECTIVE_ROUTINE && clause->words.count == 0)
        most = 0;
    if (count < spelling->least)
        fault(parser, clause->location, "'%s' needs an argument in parentheses", spelling->word);
    else if (count > most && most == 0)
        fault(parser, clause->location, "'%s' takes no size on a routine", spelling->word);
    else if (count > most)
        fault(parser, clause->location, "'%s' takes at most %d argument%s here", spelling->word, most,
              most == 1 ? "" : "s");
}

static Expr *check_value(Parser *parser, Expr *value)
{
    ClauseKind kind = parser->clause->kind;
    if (kind == CLAUSE_IF || kind == CLAUSE_SELF)
        return check_condition(parser, value);
    int64_t count = 1;
    const char *purpose = string_format("the argument of '%s'", spelled_clause(parser));
    if ((kind == CLAUSE_COLLAPSE || kind == CLAUSE_NEST) &&
        require_constant(parser, value, purpose, &count) && count < 1)
        fault(parser, value->location, "%s must be at least 1", purpose);
    return clause_integer(parser, value);
}

void finish_clause(Parser *parser)
{
    Clause *clause = parser->clause;
    const ClauseSpelling *spelling = find_clause(parser, spelled_clause(parser));
    if (spelling->kind != CLAUSE_TO_DEVICE) {
        check_count(parser, spelling);
        clause->device_number = clause_integer(parser, clause->device_number);
        list_each (argument, clause->arguments)
            if (clause->kind <= CLAUSE_REDUCTION)
                check_variable(parser, argument);
            else
                clause->arguments.items[argument_index] = check_value(parser, argument);
    }
    if (clause->kind == CLAUSE_NEST)
        clause->words.count = 0;
    if (clause->kind == CLAUSE_SEQ)
        clause->arguments.count = 0;
    list_add(&parser->directive->clauses, clause);
}
