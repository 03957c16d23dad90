/* One statement a line, with its expressions spelled as C, and directives and loop plans in full. */
#include "ast/inspect/dump.h"

#include "ast/inspect/spell.h"
#include "ast/walk.h"

typedef struct {
    FILE *stream;
    int depth;
} Dump;

static void dump_stmt(Dump *dump, const Stmt *stmt, const char *role);

static void dump_exprs(const Dump *dump, ExprList exprs)
{
    list_each (expr, exprs)
        fprintf(dump->stream, "%s%s", expr_index ? ", " : "", expr_spelling(expr));
}

static void dump_part(const Dump *dump, const char *role, const Expr *expr)
{
    if (expr)
        fprintf(dump->stream, " %s%s", role, expr_spelling(expr));
}

static void dump_initializer(const Dump *dump, const Initializer *initializer)
{
    if (initializer->value) {
        fputs(expr_spelling(initializer->value), dump->stream);
        return;
    }
    fputc('{', dump->stream);
    list_each (entry, initializer->entries) {
        fputs(entry_index ? ", " : "", dump->stream);
        if (entry.member)
            fprintf(dump->stream, ".%s = ", entry.member->name ? entry.member->name : "(anonymous)");
        else if (entry.first == entry.last)
            fprintf(dump->stream, "[%lld] = ", (long long)entry.first);
        else
            fprintf(dump->stream, "[%lld ... %lld] = ", (long long)entry.first, (long long)entry.last);
        dump_initializer(dump, entry.value);
    }
    fputc('}', dump->stream);
}

static void dump_declaration(const Dump *dump, const Stmt *stmt)
{
    static const char *const spaces[] = {"", " device", " kernel"};
    static const char *const storages[] = {"", " static", " thread", " shared"};
    static const char *const linkages[] = {"", " internal", " external"};
    const Symbol *symbol = stmt->symbol;
    fprintf(dump->stream, " %s", symbol->name);
    list_each (parameter, symbol->parameters)
        fprintf(dump->stream, "%s%s", parameter_index ? ", " : "(", parameter->name ? parameter->name : "");
    fprintf(dump->stream, "%s: %s%s%s%s%s%s", symbol->parameters.count ? ")" : "",
            type_spelling(symbol->type), symbol->kind == SYMBOL_TYPEDEF ? " typedef" : "",
            spaces[symbol->space], storages[symbol->storage], linkages[symbol->linkage],
            symbol->is_generated ? " generated" : "");
    if (stmt->is_definition && symbol->initializer) {
        fputs(" = ", dump->stream);
        dump_initializer(dump, symbol->initializer);
    }
}

static void dump_tag(const Dump *dump, const Tag *tag)
{
    fprintf(dump->stream, " %s {", tag->name ? tag->name : "(anonymous)");
    list_each (member, tag->members)
        fprintf(dump->stream, " %s: %s;", member->name ? member->name : "(anonymous)",
                type_spelling(member->type));
    list_each (enumerator, tag->enumerators)
        fprintf(dump->stream, " %s = %lld;", enumerator->name, (long long)enumerator->value);
    fputs(" }", dump->stream);
}

static void dump_clause(const Dump *dump, const Clause *clause)
{
    static const char *const modifiers[] = {"readonly", "zero",   "alwaysin", "alwaysout",
                                            "force",    "static", "quoted",   "keep"};
    fprintf(dump->stream, " %s(", clause_name(clause->kind));
    for (int bit = 0; bit < COUNT_OF(modifiers); bit++)
        if (clause->modifiers & (1U << bit))
            fprintf(dump->stream, "%s: ", modifiers[bit]);
    if (clause->kind == CLAUSE_REDUCTION)
        fprintf(dump->stream, "%s: ", reduction_spelling(clause->reduction));
    list_each (word, clause->words)
        fprintf(dump->stream, "%s%s", word_index ? ", " : "", word);
    dump_exprs(dump, clause->arguments);
    dump_part(dump, "devnum: ", clause->device_number);
    dump_part(dump, "chunk: ", clause->chunk);
    if (clause->dimension)
        fprintf(dump->stream, " dim: %d", clause->dimension);
    fputc(')', dump->stream);
}

static void dump_plan(const Dump *dump, const LoopPlan *plan)
{
    static const char *const modes[] = {"auto", "parallel", "serial"};
    fprintf(dump->stream, " [%s%s%s%s%s", modes[plan->mode], plan->levels & LEVEL_GANG ? " gang" : "",
            plan->levels & LEVEL_WORKER ? " worker" : "", plan->levels & LEVEL_VECTOR ? " vector" : "",
            plan->is_collapsed ? " collapsed" : "");
    if (plan->gang_dimension)
        fprintf(dump->stream, " dim(%d)", plan->gang_dimension);
    if (plan->tile)
        fprintf(dump->stream, " tile(%d)", plan->tile);
    if (plan->chunk)
        fprintf(dump->stream, " chunk(%d)", plan->chunk);
    list_each (variable, plan->privates)
        fprintf(dump->stream, " private(%s)", expr_spelling(variable));
    list_each (reduction, plan->reductions)
        fprintf(dump->stream, " reduction(%s: %s)", reduction_spelling(reduction.op),
                expr_spelling(reduction.variable));
    fputc(']', dump->stream);
}

static void dump_header(const Dump *dump, const Stmt *stmt)
{
    static const char *const kinds[] = {"empty",    "expression", "declare", "tag",      "block",
                                        "sequence", "if",         "switch",  "case",     "while",
                                        "do",       "for",        "break",   "continue", "return",
                                        "goto",     "label",      "asm",     "pragma",   "directive"};
    _Static_assert(COUNT_OF(kinds) == STMT_DIRECTIVE + 1, "a name for each kind of statement");
    fputs(kinds[stmt->kind], dump->stream);
    if (stmt->kind == STMT_DECLARATION)
        dump_declaration(dump, stmt);
    else if (stmt->symbol)
        fprintf(dump->stream, " %s", stmt->symbol->name);
    if (stmt->kind == STMT_TAG)
        dump_tag(dump, stmt->tag);
    if (stmt->text)
        fprintf(dump->stream, " %s", stmt->text);
    dump_part(dump, "", stmt->value);
    dump_part(dump, "... ", stmt->last);
    dump_part(dump, "step ", stmt->step);
    if (stmt->directive) {
        fprintf(dump->stream, " %s", directive_name(stmt->directive->kind));
        list_each (clause, stmt->directive->clauses)
            dump_clause(dump, clause);
    }
    if (stmt->plan)
        dump_plan(dump, stmt->plan);
    if (stmt->location.file)
        fprintf(dump->stream, "  @%d", stmt->location.line);
    fputc('\n', dump->stream);
}

/* An expression's spelling leaves out the statements within it. */
static bool dump_inner_body(Expr **slot, void *dump)
{
    const Expr *expr = *slot;
    if (expr->kind != EXPR_LAMBDA && expr->kind != EXPR_STATEMENT)
        return true;
    dump_stmt(dump, expr->kind == EXPR_LAMBDA ? expr->symbol->body : expr->body, "inner ");
    return false;
}

static void dump_stmt(Dump *dump, const Stmt *stmt, const char *role)
{
    if (!stmt || (stmt->location.file && stmt->location.file->is_system && stmt->kind != STMT_SEQUENCE &&
                  dump->depth <= 1))
        return;
    fprintf(dump->stream, "%*s%s", 2 * dump->depth, "", role);
    dump_header(dump, stmt);
    dump->depth++;
    Visitor inner = {.expr = dump_inner_body, .context = dump};
    Expr *value = stmt->value;
    walk_expr(&value, &inner);
    if (stmt->kind == STMT_DECLARATION && stmt->is_definition) {
        walk_initializer(stmt->symbol->initializer, &inner);
        dump_stmt(dump, stmt->symbol->body, "");
    }
    dump_stmt(dump, stmt->init, "init ");
    dump_stmt(dump, stmt->body, "");
    dump_stmt(dump, stmt->otherwise, "else ");
    list_each (child, stmt->statements)
        dump_stmt(dump, child, "");
    dump->depth--;
}

void dump_tree(const Stmt *stmt, int depth, FILE *stream)
{
    dump_stmt(&(Dump){stream, depth}, stmt, "");
}

void dump_unit(const Unit *unit, FILE *stream)
{
    dump_tree(unit->root, 0, stream);
}
