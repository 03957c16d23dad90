/* Loops that keep what one iteration found:
 *
 *     if (x[i] > best) { best = x[i]; place = i; }
 *     if (x[i] > x[place]) place = i;              a variable is added for x[place]
 *     if (x[i] > 0) place = i;                     the last wins
 */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/offload/scans/parts.h"

typedef struct {
    Scan *scan;
    Stmt *loop;
    SymbolList *carried;
    ExprList *guessed;
} Search;

/* The carried variables that the branch assigns, once each; none if it does anything else. */
static SymbolList assigned_in(const Search *search, const Stmt *branch)
{
    SymbolList variables = {0};
    list_each (stmt, branch->statements) {
        const Expr *value = stmt->kind == STMT_EXPRESSION ? stmt->value : NULL;
        Symbol *variable =
            value && value->kind == EXPR_ASSIGN && value->op == OP_NONE ? expr_variable(value->left) : NULL;
        if (!variable || !list_has(*search->carried, variable) || list_has(variables, variable))
            return (SymbolList){0};
        list_add(&variables, variable);
    }
    return variables;
}

/* Whether `kept` is the same throughout the loop, but for the chosen variables. */
static bool depends_only_on(const Search *search, Expr *kept, SymbolList chosen)
{
    Changes changes = changes_of(search->loop);
    SymbolList variables = expr_free_variables(kept);
    list_each (variable, variables)
        if (!list_has(chosen, variable) && set_has(changes.variables, variable))
            return false;
    return expr_variable(expr_unwidened(kept)) || (changes.stores.count == 0 && !changes.has_unseen_stores);
}

static bool unwiden_subscript(Expr **slot, void *unused)
{
    (void)unused;
    if ((*slot)->kind == EXPR_INDEX)
        (*slot)->right = expr_unwidened((*slot)->right);
    return true;
}

/* Whether `kept`, once the branch has run, has the value that `candidate` had. */
static bool becomes(Expr *kept, Expr *candidate, const Stmt *branch)
{
    Substitution substitution = {0};
    list_each (stmt, branch->statements)
        map_put(&substitution.values, expr_variable(stmt->value->left), stmt->value->right);
    Expr *after = expr_unwidened(clone_expr(kept, &substitution)),
         *before = expr_unwidened(expr_copy(candidate));
    walk_expr(&after, &(Visitor){.expr = unwiden_subscript});
    walk_expr(&before, &(Visitor){.expr = unwiden_subscript});
    return expr_equal(after, before);
}

/* Nothing reads the variables but `kept`, which reads some, and nothing sets them but the branch. */
static bool is_all_that_reads(const Search *search, Expr *kept, SymbolList variables)
{
    int reads = 0;
    list_each (variable, variables) {
        int own = stmt_mention_count(stmt_expression(kept), variable);
        if (stmt_mention_count(search->loop, variable) != own + 1)
            return false;
        reads += own;
    }
    return reads > 0;
}

static void add_choice(const Search *search, Stmt *test, Choice choice, Expr **kept, Expr *candidate)
{
    /* What the candidate evaluates has been evaluated by then. */
    list_each (stmt, test->body->statements)
        if (!expr_equal(expr_unwidened(stmt->value->right), expr_unwidened(candidate)))
            list_add(search->guessed, stmt->value->right);
    choice.first_key = expr_unwidened(*kept);
    choice.key = choice.first_key->kind == EXPR_NAME ? choice.first_key->symbol : NULL;
    if (!choice.key) {
        choice.first_key = *kept;
        choice.key = symbol_variable(string_format("%s_key", choice.variables.items[0]->name),
                                     type_unqualified((*kept)->type));
        *kept = expr_name(choice.key);
        list_add(&test->body->statements,
                 stmt_expression(expr_assign(expr_name(choice.key), expr_copy(candidate))));
    }
    list_add(&search->scan->choices, choice);
    SymbolList others = {0};
    list_each (variable, *search->carried)
        if (!list_has(choice.variables, variable))
            list_add(&others, variable);
    *search->carried = others;
}

static bool try_comparison(const Search *search, Stmt *test, Expr *comparison, SymbolList variables)
{
    if (comparison->kind != EXPR_BINARY || operator_precedence(comparison->op) != PRECEDENCE_RELATION ||
        !type_is_plain_number(comparison->left->type))
        return false;
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        Expr **kept = is_mirrored ? &comparison->left : &comparison->right;
        Expr *candidate = is_mirrored ? comparison->right : comparison->left;
        if (!is_all_that_reads(search, *kept, variables) || !depends_only_on(search, *kept, variables) ||
            !becomes(*kept, candidate, test->body))
            continue;
        Operator op = is_mirrored ? comparison_mirrored(comparison->op) : comparison->op;
        add_choice(search, test, (Choice){.comparison = op, .variables = variables}, kept, candidate);
        return true;
    }
    return false;
}

static bool find_choice(Stmt *stmt, void *context)
{
    const Search *search = context;
    SymbolList variables =
        stmt->kind == STMT_IF && !stmt->otherwise ? assigned_in(search, stmt->body) : (SymbolList){0};
    ExprList terms = variables.count ? condition_terms(stmt->value) : NO_EXPRS;
    bool is_found = false;
    list_each (term, terms) {
        if (is_found)
            list_add(search->guessed, term);
        else
            is_found = try_comparison(search, stmt, expr_unconverted(term), variables);
    }
    return false;
}

void find_best_choices(Scan *scan, Stmt *loop, SymbolList *carried, ExprList *guessed)
{
    stmt_any(scan->body, find_choice, &(Search){scan, loop, carried, guessed});
}

/* ---- Noting the chosen iteration */

typedef struct {
    const Scan *scan;
    const Choice *choice;
    bool is_set_in_header;
} Noting;

static Stmt *note_of(const Noting *noting)
{
    return stmt_expression(expr_assign(expr_name(noting->choice->chosen), expr_name(noting->scan->number)));
}

static bool note_after_assignments(Stmt *stmt, void *context)
{
    Noting *noting = context;
    const Symbol *variable = noting->choice->variables.items[0];
    if (stmt->kind == STMT_FOR)
        noting->is_set_in_header |= variable_changed_by(stmt->step) == variable ||
                                    (stmt->init && list_has(effects_of_stmt(stmt->init).written, variable));
    for (int i = 0; stmt->kind == STMT_BLOCK && i < stmt->statements.count; i++) {
        const Stmt *inner = stmt->statements.items[i];
        if (inner->kind == STMT_EXPRESSION && variable_changed_by(inner->value) == variable)
            list_insert(&stmt->statements, ++i, note_of(noting));
    }
    return false;
}

const char *note_chosen_iterations(Scan *scan)
{
    for (int i = 0; i < scan->choices.count; i++) {
        Choice *choice = &scan->choices.items[i];
        const Symbol *variable = choice->variables.items[0];
        choice->chosen = symbol_variable(string_format("%s_chosen", variable->name), scan->number->type);
        Noting noting = {scan, choice, false};
        if (!choice->key && scalar_is_always_written(scan->body, variable))
            prepend_statements(&scan->body, STMTS(note_of(&noting)));
        else
            stmt_any(scan->body, note_after_assignments, &noting);
        if (noting.is_set_in_header)
            return string_format("only some iterations count with '%s'", variable->name);
    }
    return NULL;
}
