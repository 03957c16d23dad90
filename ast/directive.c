/* The names of directives, clauses and reductions, and small questions about them. */
#include "ast/directive.h"

static const char *const directive_names[] = {
    [DIRECTIVE_PARALLEL] = "parallel",
    [DIRECTIVE_SERIAL] = "serial",
    [DIRECTIVE_KERNELS] = "kernels",
    [DIRECTIVE_PARALLEL_LOOP] = "parallel loop",
    [DIRECTIVE_SERIAL_LOOP] = "serial loop",
    [DIRECTIVE_KERNELS_LOOP] = "kernels loop",
    [DIRECTIVE_LOOP] = "loop",
    [DIRECTIVE_DATA] = "data",
    [DIRECTIVE_ENTER_DATA] = "enter data",
    [DIRECTIVE_EXIT_DATA] = "exit data",
    [DIRECTIVE_HOST_DATA] = "host_data",
    [DIRECTIVE_UPDATE] = "update",
    [DIRECTIVE_WAIT] = "wait",
    [DIRECTIVE_ATOMIC] = "atomic",
    [DIRECTIVE_CACHE] = "cache",
    [DIRECTIVE_DECLARE] = "declare",
    [DIRECTIVE_ROUTINE] = "routine",
    [DIRECTIVE_INIT] = "init",
    [DIRECTIVE_SHUTDOWN] = "shutdown",
    [DIRECTIVE_SET] = "set",
    [DIRECTIVE_MINT_PARALLEL] = "mint parallel",
    [DIRECTIVE_MINT_FOR] = "mint for",
    [DIRECTIVE_MINT_SINGLE] = "mint single",
    [DIRECTIVE_MINT_BARRIER] = "mint barrier",
    [DIRECTIVE_MINT_COPY] = "mint copy",
};

static const char *const clause_names[] = {
    [CLAUSE_COPY] = "copy",
    [CLAUSE_COPYIN] = "copyin",
    [CLAUSE_COPYOUT] = "copyout",
    [CLAUSE_CREATE] = "create",
    [CLAUSE_NO_CREATE] = "no_create",
    [CLAUSE_PRESENT] = "present",
    [CLAUSE_DEVICEPTR] = "deviceptr",
    [CLAUSE_ATTACH] = "attach",
    [CLAUSE_DETACH] = "detach",
    [CLAUSE_DELETE] = "delete",
    [CLAUSE_DEVICE_RESIDENT] = "device_resident",
    [CLAUSE_LINK] = "link",
    [CLAUSE_HOST] = "host",
    [CLAUSE_DEVICE] = "device",
    [CLAUSE_USE_DEVICE] = "use_device",
    [CLAUSE_CACHE] = "cache",
    [CLAUSE_PRIVATE] = "private",
    [CLAUSE_FIRSTPRIVATE] = "firstprivate",
    [CLAUSE_REDUCTION] = "reduction",
    [CLAUSE_DEFAULT] = "default",
    [CLAUSE_IF] = "if",
    [CLAUSE_SELF] = "self",
    [CLAUSE_IF_PRESENT] = "if_present",
    [CLAUSE_FINALIZE] = "finalize",
    [CLAUSE_ASYNC] = "async",
    [CLAUSE_WAIT] = "wait",
    [CLAUSE_NUM_GANGS] = "num_gangs",
    [CLAUSE_NUM_WORKERS] = "num_workers",
    [CLAUSE_VECTOR_LENGTH] = "vector_length",
    [CLAUSE_DEVICE_TYPE] = "device_type",
    [CLAUSE_DEVICE_NUM] = "device_num",
    [CLAUSE_DEFAULT_ASYNC] = "default_async",
    [CLAUSE_COLLAPSE] = "collapse",
    [CLAUSE_GANG] = "gang",
    [CLAUSE_WORKER] = "worker",
    [CLAUSE_VECTOR] = "vector",
    [CLAUSE_SEQ] = "seq",
    [CLAUSE_INDEPENDENT] = "independent",
    [CLAUSE_AUTO] = "auto",
    [CLAUSE_TILE] = "tile",
    [CLAUSE_READ] = "read",
    [CLAUSE_WRITE] = "write",
    [CLAUSE_UPDATE] = "update",
    [CLAUSE_CAPTURE] = "capture",
    [CLAUSE_BIND] = "bind",
    [CLAUSE_NOHOST] = "nohost",
    [CLAUSE_NEST] = "nest",
    [CLAUSE_CHUNKSIZE] = "chunksize",
    [CLAUSE_NOWAIT] = "nowait",
    [CLAUSE_TO_DEVICE] = "toDevice",
    [CLAUSE_FROM_DEVICE] = "fromDevice",
};

static const char *const reduction_spellings[] = {
    [REDUCE_SUM] = "+",     [REDUCE_PRODUCT] = "*", [REDUCE_MAX] = "max",
    [REDUCE_MIN] = "min",   [REDUCE_BIT_AND] = "&", [REDUCE_BIT_OR] = "|",
    [REDUCE_BIT_XOR] = "^", [REDUCE_AND] = "&&",    [REDUCE_OR] = "||",
};

const char *directive_name(DirectiveKind kind)
{
    return directive_names[kind];
}

const char *clause_name(ClauseKind kind)
{
    return clause_names[kind];
}

const char *reduction_spelling(ReductionOperator op)
{
    return reduction_spellings[op];
}

Clause *directive_clause(const Directive *directive, ClauseKind kind)
{
    list_each (clause, directive->clauses)
        if (clause->kind == kind)
            return clause;
    return NULL;
}

bool directive_is_compute(DirectiveKind kind)
{
    return kind <= DIRECTIVE_KERNELS_LOOP;
}

Symbol *clause_variable_root(const Expr *variable)
{
    while (variable->kind == EXPR_SECTION || variable->kind == EXPR_MEMBER || variable->kind == EXPR_INDEX ||
           variable->kind == EXPR_CAST || (variable->kind == EXPR_UNARY && variable->op == OP_DEREFERENCE))
        variable = variable->left;
    return variable->kind == EXPR_NAME && variable->symbol->kind == SYMBOL_VARIABLE ? variable->symbol : NULL;
}
