/* Calls: those of functions that are defined in the unit are followed as if they stood in place. */
#include "ast/library.h"
#include "ast/query.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/trace/trace.h"

enum { MAX_CALL_DEPTH = 6, MAX_CALLS_FOLLOWED = 200 };

typedef LIST(Value) ValueList;

static bool can_follow(const Trace *trace, const Symbol *callee, const Expr *call)
{
    if (!callee->body || callee->parameters.count != call->arguments.count ||
        list_has(trace->call_stack, callee) || trace->call_stack.count == MAX_CALL_DEPTH ||
        trace->calls_followed == MAX_CALLS_FOLLOWED)
        return false;
    list_each (parameter, callee->parameters)
        if (parameter->type->kind != call->arguments.items[parameter_index]->type->kind)
            return false;
    return true;
}

static Value follow(Trace *trace, Symbol *callee, const ValueList *arguments, Type *result)
{
    Trace before = *trace;
    trace->calls_followed++;
    list_add(&trace->call_stack, callee);
    list_each (parameter, callee->parameters)
        declare_variable(trace, parameter, &arguments->items[parameter_index]);
    trace->atomic_target = NULL;
    trace_stmt(trace, callee->body);
    const StmtList *statements = &callee->body->statements;
    bool has_one_exit = trace->return_count == before.return_count + 1 && statements->count > 0 &&
                        list_last(*statements)->kind == STMT_RETURN && list_last(*statements)->value;
    trace->call_stack.count--;
    trace->labels_passed.count = before.labels_passed.count;
    trace->gotos.count = before.gotos.count;
    trace->jump_count = before.jump_count;
    trace->return_count = before.return_count;
    trace->atomic_target = before.atomic_target;
    trace->atomic_operator = before.atomic_operator;
    trace->path = before.path;
    return has_one_exit ? trace->returned : unknown_value(trace, result, enclosing_loops(trace));
}

/* Globals that the callee may assign are unknown afterwards. */
static void forget_globals(Trace *trace)
{
    list_each (variable, trace->changes.variables.list)
        if ((variable->storage != STORAGE_AUTOMATIC || variable->linkage != LINKAGE_NONE) &&
            !variable_is_in_memory(trace, variable))
            bind(trace, variable, unknown_value(trace, variable->type, enclosing_loops(trace)));
}

static bool has_no_effects(const Symbol *callee)
{
    /* A failed assertion or `exit` ends the program, so the order of iterations is then of no account. */
    return library_is_pure(callee) || library_function_is(callee, "__assert_fail") ||
           library_function_is(callee, "__builtin_device_exit") ||
           library_function_is(callee, "acc_on_device");
}

/* Its result is all that it makes, from nothing but its arguments and scalars. */
static bool computes_only(const Symbol *callee)
{
    if (!callee->body)
        return false;
    Effects effects = effects_of_stmt(callee->body);
    list_each (variable, effects.read)
        if (!type_is_scalar(variable->type))
            return false;
    list_each (variable, effects.written)
        if (!variable->is_parameter)
            return false;
    return !effects.reads_memory && !effects.writes_memory && !effects.has_unknown_effects;
}

static bool is_known_to_compute_only(Trace *trace, const Symbol *callee)
{
    static bool answers[] = {false, true};
    if (!map_get(&trace->only_computes, callee))
        map_put(&trace->only_computes, callee, &answers[computes_only(callee)]);
    return *(const bool *)map_get(&trace->only_computes, callee);
}

Value trace_call(Trace *trace, Expr *call)
{
    ValueList arguments = {0};
    LoopSet varies = 0;
    list_each (argument, call->arguments) {
        list_add(&arguments, trace_expr(trace, argument));
        varies |= value_varies(list_last(arguments));
    }
    Symbol *callee = expr_callee(call);
    /* It only chooses between a routine's versions. No bound or launch test may ask it. */
    if (expr_called_intrinsic(call) == INTRINSIC_ON_DEVICE)
        return unknown_value(trace, call->type, enclosing_loops(trace));
    if (callee ? has_no_effects(callee) : intrinsic_is_query(expr_called_intrinsic(call)))
        return derived_value(trace, call, varies);
    int unseen_count = trace->unseen_count;
    Value result;
    if (callee && can_follow(trace, callee, call)) {
        result = follow(trace, callee, &arguments, call->type);
    } else {
        result = unknown_value(trace, call->type, enclosing_loops(trace));
        if (!callee || !is_known_to_compute_only(trace, callee)) {
            trace_expr(trace, call->left);
            trace_unseen(trace, callee ? string_format("it calls '%s'", callee->name)
                                       : "it calls a function through a pointer");
        }
    }
    if (trace->unseen_count != unseen_count && !(callee && library_runs_on_device(callee)))
        forget_globals(trace);
    return result;
}
