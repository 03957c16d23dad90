/* The values of variables and expressions. */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/trace/trace.h"
#include "transforms/analysis/values/temporaries.h"
#include "transforms/analysis/values/traps.h"

static bool is_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER;
}

LoopSet enclosing_loops(const Trace *trace)
{
    return trace->loop ? 2 * loop_bit(trace->loop) - 1 : 0;
}

Value unknown_value(Trace *trace, Type *type, LoopSet varies)
{
    if (is_pointer(type))
        return (Value){.address = address_at(trace, base_new(varies), type->base)};
    Atom *atom = atom_new(&trace->summary->atoms, varies);
    atom_set_type(atom, type);
    return (Value){.number = poly_atom(atom)};
}

Value invariant_value(Trace *trace, Expr *expr, const void *source)
{
    Atom *atom = atom_invariant(&trace->summary->atoms, expr);
    if (!is_pointer(expr->type))
        return (Value){.number = poly_atom(atom)};
    Base *base = map_get(&trace->bases, atom);
    if (!base) {
        base = base_new(0);
        base->expr = expr;
        base->source = source;
        base->is_restrict = expr->kind == EXPR_MEMBER && (expr->type->qualifiers & QUALIFIER_RESTRICT);
        map_put(&trace->bases, atom, base);
    }
    return (Value){.address = address_at(trace, base, expr->type->base)};
}

LoopSet value_varies(Value value)
{
    LoopSet varies = value.address.base ? value.address.base->varies : poly_varies(value.number);
    list_each (step, value.address.steps)
        varies |= poly_varies(step.subscript) | poly_varies(step.stride);
    return varies;
}

bool value_is_invariant(Value value)
{
    list_each (step, value.address.steps)
        if (!poly_is_invariant(step.subscript) || !poly_is_invariant(step.stride))
            return false;
    return value.address.base ? value.address.base->expr != NULL : poly_is_invariant(value.number);
}

bool variable_is_in_memory(const Trace *trace, const Symbol *variable)
{
    return !type_is_scalar(variable->type) || set_has(trace->changes.in_memory, variable);
}

/* The extents of a parameter such as `double a[][n]` are set only after it has its value. */
static Value as_declared(Trace *trace, const Symbol *variable, Value value)
{
    if (value.address.base && type_is_variably_modified(variable->type))
        value.address = address_cast(trace, value.address, variable->type->base);
    return value;
}

Value variable_value(Trace *trace, Symbol *variable)
{
    if ((variable->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) ||
        variable_is_in_memory(trace, variable))
        return unknown_value(trace, variable->type, enclosing_loops(trace));
    const Binding *binding = binding_of(trace, variable);
    if (binding)
        return as_declared(trace, variable, binding->value);
    if (set_has(trace->changes.variables, variable))
        return unknown_value(trace, variable->type, enclosing_loops(trace));
    if (is_pointer(variable->type))
        return (Value){.address =
                           address_at(trace, base_of_variable(trace, variable, false), variable->type->base)};
    int64_t constant;
    if (variable_is_constant(&trace->constants, variable, &constant))
        return (Value){.number = integer_constant(trace, constant, variable->type)};
    return invariant_value(trace, expr_name(variable), variable);
}

static Expr *variable_before_nest(Trace *trace, Symbol *variable)
{
    Value value = variable_value(trace, variable);
    if (!value_is_invariant(value))
        return NULL;
    if (type_is_integer(variable->type))
        return poly_expr_as(value.number, variable->type);
    const Address *address = &value.address;
    if (!address->base || address->steps.count != 1 || !poly_is_zero(address->steps.items[0].subscript))
        return NULL;
    Expr *base = expr_copy(address->base->expr);
    if (address->base->is_object && base->type->kind != TYPE_ARRAY)
        base = expr_unary(OP_ADDRESS, base);
    return expr_cast(base, variable->type);
}

Expr *expr_before_nest(Trace *trace, Expr *expr)
{
    if (expr_is_larger(expr, LONGEST_EXPANSION) || !expr_is_pure(expr) ||
        expr_may_trap_apart_from_loads(expr))
        return NULL;
    Substitution substitution = {0};
    SymbolList variables = expr_free_variables(expr);
    list_each (variable, variables) {
        bool is_outside_object = !type_is_scalar(variable->type) && !map_get(&trace->is_declared, variable);
        if (is_outside_object || !set_has(trace->changes.variables, variable))
            continue;
        Expr *value = type_is_variably_modified(expr->type) ? NULL : variable_before_nest(trace, variable);
        if (!value || expr_is_larger(value, LONGEST_EXPANSION))
            return NULL;
        map_put(&substitution.values, variable, value);
    }
    Expr *copy = clone_expr(expr, &substitution);
    variables = expr_free_variables(copy);
    list_each (variable, variables)
        if (type_is_scalar(variable->type) && set_has(trace->changes.variables, variable))
            return NULL;
    return copy;
}

Value derived_value(Trace *trace, Expr *expr, LoopSet varies)
{
    if (varies == 0 && type_is_integer(expr->type)) {
        Effects effects = effects_of_expr(expr);
        bool reads_objects = effects.reads_memory;
        list_each (variable, effects.read)
            reads_objects |= !type_is_scalar(variable->type);
        Expr *invariant = reads_objects ? NULL : expr_before_nest(trace, expr);
        if (invariant)
            return invariant_value(trace, invariant, NULL);
    }
    return unknown_value(trace, expr->type, varies);
}

static Value converted(Trace *trace, Value value, Type *from, Type *to)
{
    if (type_is_integer(from) && type_is_integer(to))
        return (Value){.number = integer_conversion(trace, value.number, from, to)};
    /* A void * keeps its steps, since it is most often cast back. */
    if (is_pointer(from) && is_pointer(to))
        return to->base->kind == TYPE_VOID ? value
                                           : (Value){.address = address_cast(trace, value.address, to->base)};
    return unknown_value(trace, to, value_varies(value));
}

/* `type` is the one computed in. */
static Value operation(Trace *trace, Operator op, Type *type, Value left, Value right)
{
    if (is_pointer(type) && !left.address.base != !right.address.base &&
        (op == OP_ADD || op == OP_SUBTRACT)) {
        Poly elements = poly_scaled(left.address.base ? right.number : left.number, op == OP_ADD ? 1 : -1);
        Address address = address_cast(trace, left.address.base ? left.address : right.address, type->base);
        return (Value){.address = address_moved(address, elements)};
    }
    if (type_is_integer(type) && !left.address.base)
        return (Value){.number = integer_operation(trace, op, type, left.number, right.number)};
    return unknown_value(trace, type, value_varies(left) | value_varies(right));
}

static Value as_offset(Trace *trace, Value value, const Expr *operand)
{
    if (type_is_integer(operand->type))
        value.number = integer_offset(trace, value.number, operand->type);
    return value;
}

static Value updated(Trace *trace, const Expr *update, Value old, Value operand)
{
    Type *type = update->left->type;
    Operator op = update->op;
    Type *computed_in = update->operand_type;
    if (update->kind == EXPR_UNARY) {
        op = op == OP_PRE_INCREMENT || op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT;
        computed_in = type_is_integer(type) ? type_promoted(type) : type;
    }
    if (is_pointer(type))
        return operation(trace, op, type, old,
                         update->right ? as_offset(trace, operand, update->right) : operand);
    Value result = operation(trace, op, computed_in, converted(trace, old, type, computed_in), operand);
    return converted(trace, result, computed_in, type);
}

static Value assignment(Trace *trace, Expr *expr)
{
    Expr *target = expr->left;
    bool is_plain = expr->kind == EXPR_ASSIGN && expr->op == OP_NONE;
    Value value = expr->right ? trace_expr(trace, expr->right) : (Value){.number = poly_constant(1)};
    if (target->type->qualifiers & QUALIFIER_VOLATILE)
        trace_unseen(trace, string_format("%s is volatile", expr_spelling(target)));
    if (target->kind != EXPR_NAME || variable_is_in_memory(trace, target->symbol)) {
        Reference *reference = record_reference(trace, target, trace_lvalue(trace, target));
        reference->access.is_write = true;
        reference->access.is_read = !is_plain;
        reference->stored_varies = is_plain ? value_varies(value) : enclosing_loops(trace);
        /* A bit-field keeps only some of the bits. */
        bool is_kept = is_plain && !expr_is_bit_field(target);
        return is_kept ? value : unknown_value(trace, expr->type, enclosing_loops(trace));
    }
    Symbol *variable = target->symbol;
    if (trace->call_stack.count > 0 && !map_get(&trace->is_declared, variable))
        trace_unseen(trace,
                     string_format("'%s' assigns '%s'", list_last(trace->call_stack)->name, variable->name));
    Value old = is_plain ? value : variable_value(trace, variable);
    if (!is_plain)
        value = updated(trace, expr, old, value);
    bind(trace, variable, value);
    return expr->op == OP_POST_INCREMENT || expr->op == OP_POST_DECREMENT ? old : value;
}

static Value truth_value(Trace *trace, Expr *expr)
{
    Test test = trace_test(trace, expr);
    Expr *invariant = test.is_invariant ? expr_before_nest(trace, expr) : NULL;
    return invariant ? invariant_value(trace, invariant, NULL)
                     : unknown_value(trace, expr->type, test.varies);
}

static bool has_odd_width(const Trace *trace, Expr *expr)
{
    return trace->has_wide_bit_fields && type_is_integer(expr->type) &&
           expr_any(expr, is_wide_bit_field, NULL);
}

static Value unary(Trace *trace, Expr *expr)
{
    if (operator_is_step(expr->op))
        return assignment(trace, expr);
    if (expr->op == OP_ADDRESS)
        return (Value){.address = trace_address_of(trace, expr->left)};
    if (expr->op == OP_DEREFERENCE)
        return trace_load(trace, expr);
    if (expr->op == OP_NOT)
        return truth_value(trace, expr);
    Value operand = trace_expr(trace, expr->left);
    if (!type_is_integer(expr->type) || expr->op == OP_REAL || expr->op == OP_IMAGINARY ||
        has_odd_width(trace, expr))
        return unknown_value(trace, expr->type, value_varies(operand));
    Value from = {.number = poly_constant(expr->op == OP_COMPLEMENT ? -1 : 0)};
    return expr->op == OP_PLUS ? operand : operation(trace, OP_SUBTRACT, expr->type, from, operand);
}

static Value binary(Trace *trace, Expr *expr)
{
    if (expr->op == OP_AND || expr->op == OP_OR)
        return truth_value(trace, expr);
    Value left = trace_expr(trace, expr->left);
    Value right = trace_expr(trace, expr->right);
    if (expr->op == OP_COMMA)
        return right;
    if (has_odd_width(trace, expr))
        return derived_value(trace, expr, value_varies(left) | value_varies(right));
    if (is_pointer(expr->type))
        return operation(trace, expr->op, expr->type, as_offset(trace, left, expr->left),
                         as_offset(trace, right, expr->right));
    if (!operator_is_comparison(expr->op))
        return operation(trace, expr->op, expr->type, left, right);
    if (type_is_integer(expr->left->type) && type_is_integer(expr->right->type))
        return operation(trace, expr->op, expr->left->type, left, right);
    return derived_value(trace, expr, value_varies(left) | value_varies(right));
}

static Value cast(Trace *trace, Expr *expr)
{
    if (expr_decayed_array(expr))
        return (Value){.address = trace_decay(trace, expr->left)};
    Value operand = trace_expr(trace, expr->left);
    if (type_is_integer(expr->type) && type_is_floating(expr->left->type))
        return derived_value(trace, expr, value_varies(operand));
    return converted(trace, operand, expr->left->type, expr->type);
}

static Value name(Trace *trace, Expr *expr)
{
    if (expr->symbol->kind == SYMBOL_ENUMERATOR)
        return (Value){.number = integer_constant(trace, expr->symbol->value, expr->type)};
    if (expr->symbol->kind != SYMBOL_VARIABLE)
        return unknown_value(trace, expr->type, 0);
    if (variable_is_in_memory(trace, expr->symbol))
        return trace_load(trace, expr);
    return variable_value(trace, expr->symbol);
}

static Value statement_value(Trace *trace, Expr *expr)
{
    StmtList statements = expr->body->kind == STMT_BLOCK ? expr->body->statements : STMTS(expr->body);
    list_each (stmt, statements) {
        if (stmt_index == statements.count - 1 && stmt->kind == STMT_EXPRESSION &&
            stmt->value->type->kind == expr->type->kind)
            return trace_expr(trace, stmt->value);
        trace_stmt(trace, stmt);
    }
    return unknown_value(trace, expr->type, enclosing_loops(trace));
}

void trace_initializer(Trace *trace, const Initializer *initializer)
{
    if (initializer->value)
        trace_expr(trace, initializer->value);
    list_each (entry, initializer->entries)
        trace_initializer(trace, entry.value);
}

Value trace_expr(Trace *trace, Expr *expr)
{
    arena_read_ahead(expr);
    int64_t constant;
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_SIZEOF:
        if (constant_integer(expr, &constant))
            return (Value){.number = integer_constant(trace, constant, expr->type)};
        return unknown_value(trace, expr->type, enclosing_loops(trace));
    case EXPR_FLOATING:
    case EXPR_STRING:
    case EXPR_LABEL_ADDRESS:
    case EXPR_TYPE:
        return unknown_value(trace, expr->type, 0);
    case EXPR_NAME:
        return name(trace, expr);
    case EXPR_UNARY:
        return unary(trace, expr);
    case EXPR_BINARY:
        return binary(trace, expr);
    case EXPR_ASSIGN:
        return assignment(trace, expr);
    case EXPR_CONDITIONAL:
        return trace_conditional(trace, expr);
    case EXPR_CAST:
        return cast(trace, expr);
    case EXPR_CALL:
        return trace_call(trace, expr);
    case EXPR_INDEX:
    case EXPR_MEMBER:
        return trace_load(trace, expr);
    case EXPR_STATEMENT:
        return statement_value(trace, expr);
    case EXPR_COMPOUND_LITERAL:
        trace_initializer(trace, expr->initializer);
        break;
    case EXPR_FOREIGN:
        if (expr->left)
            trace_expr(trace, expr->left);
        break;
    case EXPR_VA_ARG:
    case EXPR_SECTION:
    case EXPR_LAMBDA:
        trace_unseen(trace, string_format("the effects of %s are not known", expr_spelling(expr)));
        break;
    }
    return unknown_value(trace, expr->type, enclosing_loops(trace));
}
