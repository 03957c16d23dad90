/* Cuts a piece of a region loose: each outer variable becomes a parameter of a launcher.
 *
 *     scalar, small struct    by value: the device's value, if it is present
 *     pointer                 translated
 *     array, other struct     its device address
 *     scalar that is written  the address of its device copy, or of a temporary
 *     scalar that is reduced  a result */
#include "transforms/offload/outline.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/offload/data/device_pointers.h"
#include "transforms/offload/data/variables.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/offload/reductions/shares.h"
#include "transforms/program/program.h"

typedef struct {
    ComputeRegion *region;
    Stmt *piece;
    Effects effects;
    Kernel *kernel;
    DevicePointers pointers;
    Substitution substitution;
    ExprList arguments;
    SymbolList referenced, references; /* variables, and the parameters that point to them */
    StmtList before, after;            /* around the launcher's call */
    LIST(ReductionOperator) operators; /* of the kernel's results */
} Outliner;

static Symbol *add_parameter(Outliner *outliner, const Symbol *variable, Type *type, Expr *argument)
{
    Symbol *parameter = symbol_parameter(variable->name, clone_type(type, &outliner->substitution));
    parameter->location = variable->location;
    parameter->is_generated = variable->is_generated;
    list_add(&outliner->kernel->parameters, parameter);
    list_add(&outliner->arguments, argument);
    return parameter;
}

static void pass_by_value(Outliner *outliner, Symbol *variable, Expr *argument)
{
    Type *type =
        type_qualified(type_unqualified(variable->type), variable->type->qualifiers & QUALIFIER_RESTRICT);
    map_put(&outliner->substitution.symbols, variable, add_parameter(outliner, variable, type, argument));
}

static void pass_by_reference(Outliner *outliner, Symbol *variable, Expr *argument)
{
    list_add(&outliner->referenced, clone_variable(variable, &outliner->substitution));
    list_add(&outliner->references,
             add_parameter(outliner, variable, type_reference_to(variable->type), argument));
}

static Expr *scalar_on_device(const Outliner *outliner, Symbol *variable)
{
    ExprList arguments = EXPRS(expr_name(outliner->region->handle),
                               expr_unary(OP_ADDRESS, expr_name(variable)), expr_sizeof(variable->type));
    bool is_touched_once = outliner->kernel->has_own_scalars && list_has(outliner->effects.written, variable);
    return expr_cast(expr_intrinsic_call(is_touched_once ? INTRINSIC_DEVICE_RESULT : INTRINSIC_DEVICE_SCALAR,
                                         type_pointer_to(type_basic(TYPE_VOID)), arguments),
                     type_pointer_to(variable->type));
}

/* The kernel changes a device address; the host's variable follows it. */
static void pass_changed_pointer(Outliner *outliner, Symbol *pointer)
{
    Symbol *translated =
        symbol_variable(string_format("%s_on_device", pointer->name), type_unqualified(pointer->type));
    list_add(&outliner->before, stmt_define(translated, device_pointer_for(&outliner->pointers, pointer,
                                                                           expr_name(pointer), false)));
    pass_by_reference(outliner, pointer, scalar_on_device(outliner, translated));
    Expr *back = expr_intrinsic_call(
        INTRINSIC_HOST_POINTER, translated->type,
        EXPRS(expr_name(outliner->region->handle), expr_name(translated), expr_name(pointer)));
    list_add(&outliner->after, stmt_expression(expr_assign(expr_name(pointer), back)));
}

/* Fetching a coefficient that an earlier kernel computed would wait for that kernel. */
static bool is_better_left_on_device(const ComputeRegion *region, const Symbol *variable)
{
    return type_is_floating(variable->type) && region_scalar_may_be_present(region, variable) &&
           list_has(region->function->mapped, variable) &&
           list_has(region->function->written_by_regions, variable);
}

static void capture(Outliner *outliner, Symbol *variable)
{
    ComputeRegion *region = outliner->region;
    const Clause *clause = region_clause_for(region, variable);
    bool is_pointer = variable->type->kind == TYPE_POINTER;
    bool is_changed = !type_is_const(variable->type) && (list_has(outliner->effects.written, variable) ||
                                                         list_has(outliner->effects.escaping, variable));
    /* Under no_create an absent scalar is left alone, where the kernel had better not look. */
    bool is_in_place = type_is_scalar(variable->type)
                           ? !is_pointer && clause && clause->kind == CLAUSE_NO_CREATE && is_changed
                           : !list_has(region->small_records, variable);
    if (is_in_place)
        pass_by_reference(
            outliner, variable,
            device_pointer_for(&outliner->pointers, variable, expr_reference_to(expr_name(variable)), true));
    else if (is_pointer && is_changed && !region_maps_pointer_itself(region, variable))
        pass_changed_pointer(outliner, variable);
    else if (is_changed || is_better_left_on_device(region, variable))
        pass_by_reference(outliner, variable, scalar_on_device(outliner, variable));
    else if (is_pointer)
        pass_by_value(outliner, variable,
                      device_pointer_for(&outliner->pointers, variable, region_value_of(region, variable),
                                         pointer_may_be_followed(outliner->piece, variable)));
    else
        pass_by_value(outliner, variable, region_value_of(region, variable));
}

static void add_results(Outliner *outliner, ReductionList reductions, SymbolList *originals)
{
    list_each (reduction, reductions) {
        Symbol *variable = reduction.variable->symbol;
        if (reduction.variable->kind != EXPR_NAME || !type_is_arithmetic(variable->type))
            continue;
        KernelResult result = {.variable = private_variable_like(variable)};
        result.address = symbol_parameter(variable->name, type_pointer_to(result.variable->type));
        map_put(&outliner->substitution.symbols, variable, result.variable);
        list_add(&outliner->kernel->results, result);
        list_add(&outliner->operators, reduction.op);
        list_add(originals, variable);
    }
}

/* Distinct variables cannot overlap, and the kernel should know that, unless some pointer might lead into
 * one. */
static void mark_distinct_objects(Outliner *outliner)
{
    list_each (parameter, outliner->kernel->parameters)
        if (parameter->type->kind == TYPE_POINTER && !(parameter->type->qualifiers & QUALIFIER_RESTRICT) &&
            !list_has(outliner->references, parameter))
            return;
    list_each (variable, outliner->referenced)
        if (variable->type->kind == TYPE_POINTER)
            return;
    if (outliner->effects.finds_pointers || !unit_allows(outliner->region->unit, OPTIMISATION_RESTRICT))
        return;
    list_each (reference, outliner->references)
        if (!outliner->referenced.items[reference_index]->offload)
            reference->type = type_qualified(reference->type, QUALIFIER_RESTRICT);
}

static Kernel *new_kernel(const ComputeRegion *region, const Stmt *piece)
{
    Kernel *kernel = NEW(Kernel);
    kernel->program = region->program;
    kernel->unit = region->unit;
    kernel->location = piece->location.file ? piece->location : region->directive->location;
    kernel->name = string_format("%s_%d", region->function->symbol->name, kernel->location.line);
    kernel->region = symbol_parameter("region", region->handle->type);
    kernel->not_deferred =
        region->host_loops ? NULL : map_get(&region->program->not_deferred, region->directive);
    kernel->directive = region->directive;
    return kernel;
}

/* The parameter that leads to what the pointer, array or struct does; else NULL. */
static Symbol *parameter_for(const Outliner *outliner, const Symbol *variable)
{
    Symbol *own = map_get(&outliner->substitution.symbols, variable);
    list_each (referenced, outliner->referenced)
        if (referenced == own)
            return type_is_scalar(own->type) ? NULL : outliner->references.items[referenced_index];
    return own && type_is_record(own->type) ? NULL : own;
}

static void pass_gangs(Outliner *outliner, const KernelGangs *gangs)
{
    KernelGangs *own = outliner->kernel->gangs = NEW(KernelGangs);
    own->are_counted = gangs->are_counted;
    list_each (pair, gangs->apart) {
        VariablePair parameters = {parameter_for(outliner, pair.one), parameter_for(outliner, pair.other)};
        if (parameters.one && parameters.other)
            list_add(&own->apart, parameters);
    }
    list_each (extent, gangs->extents) {
        const char *name = gangs->extents.count > 1 ? string_format("gangs_%d", extent_index + 1) : "gangs";
        const Symbol *variable = symbol_variable(name, type_basic(TYPE_LONG));
        int64_t value = 0;
        list_add(&own->extents, constant_integer(extent, &value)
                                    ? expr_integer(value, variable->type)
                                    : expr_name(add_parameter(outliner, variable, variable->type, extent)));
    }
}

static Stmt *call_launcher(Outliner *outliner, SymbolList results)
{
    Kernel *kernel = outliner->kernel;
    ExprList arguments = EXPRS(expr_name(outliner->region->handle));
    list_each (argument, outliner->arguments)
        list_add(&arguments, argument);
    list_each (variable, results)
        list_add(&arguments, expr_unary(OP_ADDRESS, expr_name(variable)));

    kernel->launcher = symbol_function(string_format("launch_%s", kernel->name), SPACE_HOST,
                                       type_basic(TYPE_VOID), kernel_launcher_parameters(kernel), NULL);
    list_add(&outliner->region->kernels, kernel);
    program_add_kernel(kernel->program, kernel);
    /* The arguments have the right types already, though in terms of the caller's extents. */
    return stmt_expression(
        expr_invoke(expr_decayed(expr_name(kernel->launcher)), type_basic(TYPE_VOID), arguments));
}

static Stmt *outline(ComputeRegion *region, Stmt *piece, const KernelGangs *gangs, Stmt *scanned)
{
    piece = gangs ? piece : stmt_unbraced(piece);
    Outliner outliner = {.region = region,
                         .piece = piece,
                         .effects = effects_of_stmt(piece),
                         .kernel = new_kernel(region, piece)};
    outliner.kernel->has_own_scalars = scanned != NULL;
    SymbolList results = {0};
    if (gangs)
        add_results(&outliner, region->gang_results, &results);
    else if (piece->plan && piece->plan->mode != LOOP_SERIAL)
        add_results(&outliner, piece->plan->reductions, &results);
    outliner.pointers = describe_pointers(region, piece, scanned, &outliner.before);
    SymbolList variables = stmt_free_variables(piece);
    list_each (variable, variables)
        if (!list_has(results, variable))
            capture(&outliner, variable);
    mark_distinct_objects(&outliner);

    Stmt *body = outliner.kernel->body = clone_stmt(piece, &outliner.substitution);
    list_each (variable, outliner.referenced)
        replace_by_reference(body, variable, outliner.references.items[variable_index]);

    if (gangs)
        pass_gangs(&outliner, gangs);
    list_each (op, outliner.operators) {
        KernelResult *result = &outliner.kernel->results.items[op_index];
        result->op = share_prepare(body, expr_name(result->variable), op);
    }

    Stmt *call = call_launcher(&outliner, results);
    if (!outliner.before.count)
        return call;
    StmtList code = STMTS(stmt_sequence(outliner.before), call, stmt_sequence(outliner.after));
    list_each (stmt, outliner.before)
        if (stmt->kind == STMT_DECLARATION)
            return stmt_block(code);
    return stmt_sequence(code);
}

Stmt *outline_kernel(ComputeRegion *region, Stmt *piece, const KernelGangs *gangs)
{
    return outline(region, piece, gangs, NULL);
}

Stmt *outline_scan_kernel(ComputeRegion *region, Stmt *piece, Stmt *loop)
{
    return outline(region, piece, NULL, loop);
}
