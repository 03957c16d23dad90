/* Follows statements and calls, and finds the loops. */
#include "ast/query.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/trace/trace.h"
#include "transforms/analysis/values/atomic.h"
#include "transforms/analysis/values/reductions.h"

enum { MAX_LOOP_DEPTH = 60 };

void trace_unseen(Trace *trace, const char *what)
{
    trace->unseen_count++;
    if (!trace->summary->unseen)
        trace->summary->unseen = what;
    if (!trace->nest->opaque)
        trace->nest->opaque = what;
    for (NestLoop *loop = trace->loop; loop; loop = loop->parent)
        if (!((Loop *)loop)->unseen)
            ((Loop *)loop)->unseen = what;
}

/* The references are all listed, but not the points at which they run. */
static void unseen_jump(Trace *trace, const char *what)
{
    trace->summary->has_unseen_jumps = true;
    trace_unseen(trace, what);
}

static void forget(Trace *trace, const Changes *changes)
{
    list_each (variable, changes->variables.list)
        if (!variable_is_in_memory(trace, variable))
            bind(trace, variable, unknown_value(trace, variable->type, enclosing_loops(trace)));
}

void declare_variable(Trace *trace, Symbol *variable, const Value *value)
{
    map_put(&trace->is_declared, variable, variable);
    if (variable_is_in_memory(trace, variable))
        declare_object(trace, variable);
    else
        bind(trace, variable, value ? *value : unknown_value(trace, variable->type, enclosing_loops(trace)));
}

static void trace_declaration(Trace *trace, Symbol *symbol)
{
    if (symbol->kind != SYMBOL_VARIABLE || symbol->linkage != LINKAGE_NONE)
        return;
    if (symbol->storage == STORAGE_STATIC || symbol->storage == STORAGE_THREAD) {
        /* One object for all iterations, but with no name before the nest. */
        base_of_variable(trace, symbol, true)->expr = NULL;
        return;
    }
    const Initializer *initializer = symbol->initializer;
    if (initializer && initializer->value && type_is_scalar(symbol->type)) {
        Value value = trace_expr(trace, initializer->value);
        declare_variable(trace, symbol, &value);
        return;
    }
    declare_variable(trace, symbol, NULL);
    if (initializer)
        trace_initializer(trace, initializer);
}

static Loop *enter_loop(Trace *trace, Stmt *stmt)
{
    Loop *loop = NEW(Loop);
    NestLoop *outer = trace->loop;
    NestLoop *inner = &loop->nest_loop;
    *inner = (NestLoop){.stmt = stmt, .parent = outer, .depth = outer ? outer->depth + 1 : 0};
    inner->not_counted = loop_recognise(stmt, &inner->shape);
    inner->is_tight = outer && stmt_unbraced(outer->stmt->body) == stmt;
    if (trace->call_stack.count == 0) {
        list_add(&trace->nest->loops, inner);
        if (outer)
            list_add(&outer->children, inner);
    }
    trace->loop = inner;
    return loop;
}

static void trace_uncounted_loop(Trace *trace, Stmt *stmt, const Changes *changes)
{
    trace->path.domain = domain_approximate(trace->path.domain);
    if (stmt->kind != STMT_DO && stmt->value)
        trace_test(trace, stmt->value);
    Path top = trace->path;
    trace_stmt(trace, stmt->body);
    trace->path = top;
    forget(trace, changes);
    if (stmt->step)
        trace_expr(trace, stmt->step);
    if (stmt->kind == STMT_DO)
        trace_test(trace, stmt->value);
}

/* Goes back to the path before a loop or switch, less what that changed and whatever returned from it. */
static void leave(Trace *trace, const Trace *before, const Changes *changes)
{
    trace->path = before->path;
    trace->loop = before->loop;
    trace->nesting = before->nesting;
    trace->jump_count = before->jump_count;
    if (trace->return_count != before->return_count || trace->changes.has_goto) {
        trace->jump_count++;
        trace->path.domain = domain_approximate(trace->path.domain);
        trace->path.is_conditional = true;
    }
    forget(trace, changes);
}

static void trace_loop(Trace *trace, Stmt *stmt)
{
    trace_stmt(trace, stmt->init);
    Trace before = *trace;
    Changes changes = changes_of(stmt);
    if (trace->loop && trace->loop->depth == MAX_LOOP_DEPTH) {
        unseen_jump(trace, "its loops are nested too deeply");
        forget(trace, &changes);
        return;
    }
    Symbol *index = loop_initialised_variable(stmt);
    Value first = index ? variable_value(trace, index) : (Value){0};
    Loop *loop = enter_loop(trace, stmt);
    trace->nesting++;
    trace->path.is_conditional = false;
    forget(trace, &changes);
    LoopShape shape = loop->nest_loop.shape;
    bool has_limits = !loop->nest_loop.not_counted || !loop_recognise_limits(stmt, &shape);
    if (has_limits && !variable_is_in_memory(trace, shape.index)) {
        trace_index(trace, loop, &shape, first);
        trace_stmt(trace, stmt->body);
    } else {
        trace_uncounted_loop(trace, stmt, &changes);
    }
    leave(trace, &before, &changes);
}

static void trace_switch(Trace *trace, Stmt *stmt)
{
    trace_expr(trace, stmt->value);
    Trace before = *trace;
    Changes changes = changes_of(stmt->body);
    trace->path.domain = domain_approximate(trace->path.domain);
    trace->path.is_conditional = true;
    /* The cases share these unknowns, which is harmless: nothing compares two cases within one iteration. */
    forget(trace, &changes);
    trace->switch_entry = trace->path;
    trace->switch_nesting = ++trace->nesting;
    trace_stmt(trace, stmt->body);
    trace->switch_entry = before.switch_entry;
    trace->switch_nesting = before.switch_nesting;
    leave(trace, &before, &changes);
    if (effects_of_stmt(stmt).continues) {
        trace->jump_count++;
        trace->path.domain = domain_approximate(trace->path.domain);
        trace->path.is_conditional = true;
    }
}

static void trace_case(Trace *trace)
{
    if (trace->nesting != trace->switch_nesting || trace->nesting == 0) {
        unseen_jump(trace, "a 'case' label lies within another statement");
        return;
    }
    trace->path = trace->switch_entry;
}

static bool is_running_index(const Trace *trace, const Symbol *variable)
{
    for (const NestLoop *loop = trace->loop; loop; loop = loop->parent)
        if (((const Loop *)loop)->index && loop->shape.index == variable)
            return true;
    return false;
}

static bool encloses(const NestLoop *outer, const NestLoop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

static void trace_label(Trace *trace, Symbol *label)
{
    list_add(&trace->labels_passed, label);
    list_each (jump, trace->gotos)
        if (jump.label == label && !encloses(trace->loop, jump.loop))
            unseen_jump(trace, "a 'goto' enters a loop");
    if (!trace->changes.has_goto)
        return;
    Changes changes = {0};
    list_each (variable, trace->changes.variables.list)
        if (!is_running_index(trace, variable))
            set_add(&changes.variables, variable);
    forget(trace, &changes);
}

static void trace_jump(Trace *trace, const Stmt *stmt)
{
    if (stmt->value)
        trace->returned = trace_expr(trace, stmt->value);
    if (stmt->kind == STMT_GOTO) {
        if (stmt->value || list_has(trace->labels_passed, stmt->symbol))
            unseen_jump(trace, "a 'goto' may jump backwards");
        list_add(&trace->gotos, (Goto){stmt->symbol, trace->loop});
    }
    trace->jump_count++;
    trace->return_count += stmt->kind == STMT_RETURN;
    /* What follows a jump may still be reached through a label. */
    trace->path.domain = trace->changes.has_goto ? domain_approximate(trace->path.domain) : (Domain){0};
    trace->path.is_conditional = true;
}

static Expr *atomic_target(const Stmt *construct)
{
    Atomic atomic;
    return atomic_recognise(construct, &atomic) ? atomic.target : NULL;
}

static void trace_directive(Trace *trace, Stmt *stmt)
{
    DirectiveKind kind = stmt->directive->kind;
    if (kind == DIRECTIVE_ATOMIC) {
        trace->atomic_target = atomic_target(stmt);
        trace->atomic_operator = atomic_reduction_operator(stmt);
    } else if (kind != DIRECTIVE_LOOP && kind != DIRECTIVE_CACHE && !directive_is_compute(kind)) {
        trace_unseen(trace, string_format("it holds a '%s' directive", stmt->directive->name));
    }
    trace_stmt(trace, stmt->body);
    trace->atomic_target = NULL;
}

static void trace_if(Trace *trace, Stmt *stmt)
{
    Fork fork = fork_begin(trace, trace_test(trace, stmt->value));
    trace_stmt(trace, stmt->body);
    fork_turn(trace, &fork);
    trace_stmt(trace, stmt->otherwise);
    fork_join(trace, &fork);
}

void trace_stmt(Trace *trace, Stmt *stmt)
{
    if (!stmt)
        return;
    switch (stmt->kind) {
    case STMT_EMPTY:
    case STMT_TAG:
        break;
    case STMT_EXPRESSION:
        trace_expr(trace, stmt->value);
        break;
    case STMT_DECLARATION:
        if (stmt_declares_cleanup(stmt))
            trace_unseen(trace, string_format("'%s' has a cleanup function", stmt->symbol->name));
        trace_declaration(trace, stmt->symbol);
        break;
    case STMT_BLOCK:
    case STMT_SEQUENCE:
        list_each (child, stmt->statements)
            trace_stmt(trace, child);
        break;
    case STMT_IF:
        trace_if(trace, stmt);
        break;
    case STMT_SWITCH:
        trace_switch(trace, stmt);
        break;
    case STMT_CASE:
        trace_case(trace);
        trace_stmt(trace, stmt->body);
        break;
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR:
        trace_loop(trace, stmt);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_RETURN:
    case STMT_GOTO:
        trace_jump(trace, stmt);
        break;
    case STMT_LABEL:
        trace_label(trace, stmt->symbol);
        trace_stmt(trace, stmt->body);
        break;
    case STMT_ASM: {
        Changes changes = changes_of(stmt);
        trace_unseen(trace, "it holds an 'asm' statement");
        forget(trace, &changes);
        break;
    }
    case STMT_PRAGMA:
        trace_stmt(trace, stmt->body);
        break;
    case STMT_DIRECTIVE:
        trace_directive(trace, stmt);
        break;
    }
}

void trace_nest(Nest *nest)
{
    Trace trace = {.nest = nest, .summary = nest->summary, .changes = changes_of(nest->stmt)};
    trace.path.domain = domain_everything();
    nest->summary->changed = trace.changes.variables.list;
    nest->summary->has_calls = trace.changes.has_unseen_stores || trace.changes.callees.list.count > 0;
    sort_stores(&trace);
    forget(&trace, &trace.changes);
    trace_stmt(&trace, nest->stmt);
}
