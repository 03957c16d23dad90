/* Addresses, and the references that are made through them. */
#include "ast/edit/build.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/trace/trace.h"
#include "transforms/analysis/values/reductions.h"

enum { LOAD = -10 }; /* the key of a loaded atom, less the kind of its type */

Base *base_new(LoopSet varies)
{
    Base *base = NEW(Base);
    base->varies = varies;
    return base;
}

Base *base_of_variable(Trace *trace, Symbol *variable, bool is_object)
{
    Base *base = map_get(&trace->bases, variable);
    if (!base) {
        base = NEW(Base);
        *base = (Base){.expr = expr_name(variable), .variable = variable, .source = variable};
        base->is_object = is_object;
        base->is_restrict = !is_object && (variable->type->qualifiers & QUALIFIER_RESTRICT);
        map_put(&trace->bases, variable, base);
    }
    return base;
}

static Base *local_base(Trace *trace, Symbol *variable)
{
    Base *base = NEW(Base);
    *base = (Base){.variable = variable, .source = variable, .varies = enclosing_loops(trace)};
    base->is_object = base->is_local = true;
    base->home = trace->loop;
    return base;
}

void declare_object(Trace *trace, Symbol *variable)
{
    map_put(&trace->bases, variable, local_base(trace, variable));
}

static Poly size_of(Trace *trace, Type *type)
{
    if (type->kind == TYPE_ARRAY && type->extent) {
        Poly extent = variable_value(trace, type->extent).number;
        if (!set_has(trace->changes.variables, type->extent) && extent.count > 0 && extent.terms[0].degree)
            extent.terms[0].factors[0]->is_nonnegative = true;
        return poly_multiply(extent, size_of(trace, type->base));
    }
    if (type->kind == TYPE_ARRAY && type->length != LENGTH_UNKNOWN)
        return poly_scaled(size_of(trace, type->base), type->length);
    bool has_size = type->kind != TYPE_FOREIGN && type->kind != TYPE_FUNCTION && type_is_complete(type);
    return poly_constant(has_size ? type_size(type) : 1);
}

/* Addresses share their steps, until a reference gets its own. */
static Address first_steps(Address address, int count)
{
    address.steps.count = address.steps.capacity = count;
    return address;
}

static Address with_own_steps(Address address, int count)
{
    AddressStep *steps = NEW_ARRAY(AddressStep, count);
    list_each (step, address.steps)
        steps[step_index] = step;
    address.steps.items = steps;
    return first_steps(address, count);
}

static Address with_step(Address address, AddressStep step)
{
    address = with_own_steps(address, address.steps.count + 1);
    list_last(address.steps) = step;
    return address;
}

static Address with_index(Trace *trace, Address address, Type *element)
{
    return with_step(address, (AddressStep){.kind = STEP_INDEX, .stride = size_of(trace, element)});
}

Address address_at(Trace *trace, Base *base, Type *pointee)
{
    return with_index(trace, (Address){.base = base}, pointee);
}

Address address_moved(Address address, Poly elements)
{
    if (poly_is_zero(elements))
        return address;
    AddressStep last = list_last(address.steps);
    last.subscript = poly_add(last.subscript, elements);
    return with_step(first_steps(address, address.steps.count - 1), last);
}

Address address_cast(Trace *trace, Address address, Type *pointee)
{
    if (poly_equal(list_last(address.steps).stride, size_of(trace, pointee)))
        return address;
    int row = address_last_row(&address);
    bool is_at_start = poly_is_zero(address_offset(&address, row));
    if (is_at_start)
        address = first_steps(address, row);
    address.is_loose = address.is_cast = !is_at_start;
    return with_index(trace, address, pointee);
}

/* Anything but an array counts as an array of one, so that x and (&x)[0] have the same steps. */
static Address object_address(Trace *trace, Base *base, Type *type)
{
    return type->kind == TYPE_ARRAY ? (Address){.base = base} : address_at(trace, base, type);
}

static Poly trace_subscript(Trace *trace, Expr *subscript)
{
    return integer_offset(trace, trace_expr(trace, subscript).number, subscript->type);
}

static Address pointed_to(Trace *trace, Expr *pointer, Expr *subscript)
{
    Address address = trace_expr(trace, pointer).address;
    Poly elements = subscript ? trace_subscript(trace, subscript) : (Poly){0};
    if (!address.base)
        return address_at(trace, base_new(enclosing_loops(trace)), type_basic(TYPE_CHAR));
    address = address_moved(address, elements);
    const AddressStep *last = &list_last(address.steps);
    if (last->is_single && poly_is_zero(last->subscript))
        return first_steps(address, address.steps.count - 1);
    address.is_cast |= last->is_single;
    address.is_loose |= last->is_single;
    return address;
}

Address trace_lvalue(Trace *trace, Expr *lvalue)
{
    if (lvalue->kind == EXPR_NAME && lvalue->symbol->kind == SYMBOL_VARIABLE)
        return object_address(trace, base_of_variable(trace, lvalue->symbol, true), lvalue->type);
    if (lvalue->kind == EXPR_MEMBER)
        return with_step(trace_lvalue(trace, lvalue->left),
                         (AddressStep){STEP_MEMBER, poly_constant(lvalue->member->offset), poly_constant(1),
                                       .member = lvalue->member});
    bool is_unary = lvalue->kind == EXPR_UNARY;
    if ((lvalue->kind == EXPR_INDEX && lvalue->left->type->kind == TYPE_VECTOR) ||
        (is_unary && (lvalue->op == OP_REAL || lvalue->op == OP_IMAGINARY))) {
        Poly part =
            lvalue->right ? trace_subscript(trace, lvalue->right) : poly_constant(lvalue->op == OP_IMAGINARY);
        return address_moved(with_index(trace, trace_lvalue(trace, lvalue->left), lvalue->type), part);
    }
    if (lvalue->kind == EXPR_INDEX || (is_unary && lvalue->op == OP_DEREFERENCE))
        return pointed_to(trace, lvalue->left, lvalue->right);
    /* A temporary: a literal, or the struct that an expression gives. */
    trace_expr(trace, lvalue);
    return object_address(trace, local_base(trace, NULL), lvalue->type);
}

Address trace_address_of(Trace *trace, Expr *lvalue)
{
    Address address = trace_lvalue(trace, lvalue);
    int count = address.steps.count;
    address.is_loose |= count - address_last_row(&address) > 1;
    if (count > 0 && list_last(address.steps).kind == STEP_INDEX)
        return address;
    address = with_index(trace, address, lvalue->type);
    list_last(address.steps).is_single = true;
    return address;
}

Address trace_decay(Trace *trace, Expr *array)
{
    Address address = with_index(trace, trace_lvalue(trace, array), array->type->base);
    /* A struct that ends in a token array is allocated with room for more. */
    address.is_loose |= array->kind == EXPR_MEMBER && array->type->length <= 1;
    return address;
}

/* Whether a private or reduced variable, as a clause gives it, holds what the reference touches. */
static bool covers(const Expr *item, const Reference *reference)
{
    const Base *base = reference->address.base;
    bool is_section = item->kind == EXPR_SECTION;
    while (item->kind == EXPR_SECTION)
        item = expr_unconverted(item->left);
    if (item->kind == EXPR_NAME)
        return base->variable == item->symbol && (is_section || base->is_object);
    for (const Expr *part = reference->access.expr; part; part = part->left)
        if (expr_equal(part, item))
            return true;
    if (is_section)
        return expr_equal(item, base->expr);
    return item->kind == EXPR_UNARY && item->op == OP_DEREFERENCE && expr_equal(item->left, base->expr) &&
           poly_is_zero(reference->address.steps.items[0].subscript);
}

/* What a loop makes private is no concern of the loops around it, nor of those collapsed into it. */
static void apply_plans(Reference *reference)
{
    const Base *base = reference->address.base;
    if (base->is_local && base->home)
        reference->private_in = 2 * loop_bit(base->home) - 1;
    LoopSet collapsed = 0;
    for (const NestLoop *loop = reference->access.loop; loop; loop = loop->parent) {
        const LoopPlan *plan = loop->stmt->plan;
        if (plan) {
            list_each (item, plan->privates)
                if (covers(item, reference))
                    reference->private_in |= collapsed | (2 * loop_bit(loop) - 1);
            list_each (reduction, plan->reductions)
                if (covers(reduction.variable, reference))
                    reference->reduced_in |= loop_bit(loop);
        }
        collapsed = plan && plan->is_collapsed ? collapsed | loop_bit(loop) : 0;
    }
}

Reference *record_reference(Trace *trace, Expr *lvalue, Address address)
{
    Reference *reference = NEW(Reference);
    trace->has_wide_bit_fields |= is_wide_bit_field(lvalue, NULL);
    Base *base = address.base;
    reference->address = with_own_steps(address, address.steps.count);
    reference->access = (Access){.expr = lvalue, .type = lvalue->type, .loop = trace->loop};
    reference->access.is_conditional = trace->path.is_conditional;
    bool is_target = expr_equal(lvalue, trace->atomic_target);
    reference->access.is_atomic = is_target || (lvalue->type->qualifiers & QUALIFIER_ATOMIC);
    reference->access.atomic_operator = is_target ? trace->atomic_operator : ORDER_SHOWS;
    reference->is_optional = trace->path.is_optional;
    reference->domain = trace->path.domain;
    list_each (step, address.steps)
        reference->domain = domain_defining(reference->domain, step.subscript);
    apply_plans(reference);
    if (base->references.count == 0)
        list_add(&trace->summary->bases, base);
    list_add(&base->references, reference);

    /* A struct that the nest does not change is read as a scalar is. */
    bool is_like_scalar = base->is_object && base->variable && base->variable->type->kind != TYPE_ARRAY &&
                          !set_has(trace->changes.variables, base->variable) &&
                          value_is_invariant((Value){.address = address});
    if (base->is_local || is_like_scalar)
        return reference;
    if (trace->call_stack.count == 0) {
        reference->is_listed = true;
        list_add(&trace->nest->accesses, &reference->access);
    } else if (!trace->nest->opaque) {
        trace->nest->opaque = string_format("it calls '%s'", trace->call_stack.items[0]->name);
    }
    return reference;
}

/* The same atom for every load of an address that nothing changes. */
static Value stable_value(Trace *trace, const Expr *lvalue, Address address)
{
    AtomKey key = {LOAD - (int)lvalue->type->kind, address.base, {0}};
    list_each (step, address.steps) {
        list_add(&key.operands, step.subscript);
        list_add(&key.operands, step.member ? poly_constant(step.member->bit_offset) : step.stride);
    }
    bool is_new;
    Atom *atom = atom_for(&trace->summary->atoms, key, &is_new);
    atom->varies |= address.base->varies;
    atom_set_type(atom, lvalue->type);
    return (Value){.number = poly_atom(atom)};
}

/* Under an invariant test, such as `if (p)`, a load may be one that must not be made beforehand. */
static Expr *load_before_nest(Trace *trace, Expr *lvalue, Address address)
{
    Expr *expr = value_is_invariant((Value){.address = address}) ? expr_before_nest(trace, lvalue) : NULL;
    bool is_safe = !trace->path.is_optional || (address.base->is_object && address_last_row(&address) == 0);
    return expr && (is_safe || atom_known_for(&trace->summary->atoms, expr)) ? expr : NULL;
}

Value trace_load(Trace *trace, Expr *lvalue)
{
    Type *type = lvalue->type;
    Address address = trace_lvalue(trace, lvalue);
    LoopSet varies = value_varies((Value){.address = address});
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION || type->kind == TYPE_VOID)
        return unknown_value(trace, type, varies);
    if (type->qualifiers & QUALIFIER_VOLATILE)
        trace_unseen(trace, string_format("%s is volatile", expr_spelling(lvalue)));
    Reference *reference = record_reference(trace, lvalue, address);
    reference->access.is_read = true;
    if (!load_is_stable(trace, lvalue, &address))
        return unknown_value(trace, type, enclosing_loops(trace));
    if (type->kind != TYPE_POINTER && !type_is_integer(type))
        return unknown_value(trace, type, varies);
    bool is_row = type->kind == TYPE_POINTER && lvalue->kind == EXPR_INDEX;
    Expr *invariant = is_row ? NULL : load_before_nest(trace, lvalue, address);
    if (invariant)
        return invariant_value(trace, invariant,
                               lvalue->kind == EXPR_MEMBER ? lvalue->member : address.base->source);
    if (type->kind != TYPE_POINTER)
        return stable_value(trace, lvalue, address);
    if (address.is_cast)
        return unknown_value(trace, type, varies);
    if (reference->is_listed)
        trace->nest->accesses.count--;
    reference->is_listed = false;
    address.is_loose = false;
    return (Value){.address =
                       with_index(trace, with_step(address, (AddressStep){.kind = STEP_LOAD}), type->base)};
}
