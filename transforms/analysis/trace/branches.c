/* Tests, and the paths that part and meet again around them. */
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/trace/trace.h"

static Test unknown_test(const Trace *trace, Value left, Value right)
{
    Domain either = domain_approximate(trace->path.domain);
    LoopSet varies = value_varies(left) | value_varies(right);
    return (Test){either, either, varies, value_is_invariant(left) && value_is_invariant(right), varies == 0};
}

static Test negated(Test test)
{
    return (Test){test.fails, test.holds, test.varies, test.is_invariant, test.is_optional};
}

/* Adds the part of the domain where each side is in that lap. */
static void compare_laps(Test *test, Domain domain, Operator op, const Lap *a, const Lap *b)
{
    list_each (constraint, a->where)
        domain = domain_where(domain, constraint);
    list_each (constraint, b->where)
        domain = domain_where(domain, constraint);
    Poly lead = poly_subtract(a->value, b->value);
    if (a->rank != b->rank)
        lead = poly_constant(a->rank - b->rank);
    else if (a->span.high < b->span.low || a->span.low > b->span.high)
        lead = poly_constant(a->span.high < b->span.low ? -1 : 1);
    if (op == OP_GREATER || op == OP_LESS_EQUAL)
        lead = poly_scaled(lead, -1);
    test->holds = domain_unite(test->holds, domain_where(domain, poly_subtract(poly_constant(-1), lead)));
    if (op == OP_EQUAL || op == OP_NOT_EQUAL) {
        test->holds = domain_unite(test->holds, domain_where(domain, poly_plus(lead, -1)));
        test->fails = domain_unite(test->fails, domain_where_zero(domain, lead));
    } else {
        test->fails = domain_unite(test->fails, domain_where(domain, lead));
    }
}

Test trace_comparison(Trace *trace, Operator op, Type *type, Value left, Value right)
{
    Test test = unknown_test(trace, left, right);
    /* A `goto` can reach either branch without the test. */
    if (!type_is_integer(type) || trace->changes.has_goto)
        return test;
    LapList lefts = integer_laps(trace, left.number, type);
    LapList rights = integer_laps(trace, right.number, type);
    int cases = lefts.count * rights.count;
    /* Cases that the data decides tell nothing. */
    if (cases == 0 || (cases > 1 && !poly_is_determined(left.number) && !poly_is_determined(right.number)))
        return test;
    int64_t constant;
    test.is_optional &= cases > 1 || !poly_is_constant(poly_subtract(left.number, right.number), &constant);
    test.holds = test.fails = (Domain){0};
    list_each (a, lefts)
        list_each (b, rights)
            compare_laps(&test, trace->path.domain, op, &a, &b);
    return op == OP_LESS || op == OP_GREATER || op == OP_NOT_EQUAL ? test : negated(test);
}

/* a || b is !(!a && !b). */
static Test logical_test(Trace *trace, Expr *expr)
{
    bool is_or = expr->op == OP_OR;
    Test left = trace_test(trace, expr->left);
    left = is_or ? negated(left) : left;
    Fork fork = fork_begin(trace, left);
    Test right = trace_test(trace, expr->right);
    right = is_or ? negated(right) : right;
    fork_turn(trace, &fork);
    fork_join(trace, &fork);
    Test both = {right.holds, domain_unite(left.fails, right.fails), left.varies | right.varies,
                 left.is_invariant && right.is_invariant, left.is_optional || right.is_optional};
    return is_or ? negated(both) : both;
}

Test trace_test(Trace *trace, Expr *expr)
{
    if (expr->kind == EXPR_UNARY && expr->op == OP_NOT)
        return negated(trace_test(trace, expr->left));
    if (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR))
        return logical_test(trace, expr);
    if (expr->kind == EXPR_BINARY && operator_is_comparison(expr->op)) {
        Value left = trace_expr(trace, expr->left);
        Value right = trace_expr(trace, expr->right);
        return trace_comparison(trace, expr->op, expr->left->type, left, right);
    }
    return trace_comparison(trace, OP_NOT_EQUAL, expr->type, trace_expr(trace, expr), (Value){0});
}

static void enter_branch(Trace *trace, const Fork *fork, Domain domain)
{
    trace->path = fork->before;
    trace->path.domain = domain;
    trace->path.is_conditional = true;
    trace->path.is_optional |= fork->test.is_optional;
}

Fork fork_begin(Trace *trace, Test test)
{
    Fork fork = {.test = test, .before = trace->path, .jump_count = trace->jump_count};
    trace->nesting++;
    enter_branch(trace, &fork, test.holds);
    return fork;
}

void fork_turn(Trace *trace, Fork *fork)
{
    fork->first = trace->path;
    enter_branch(trace, fork, fork->test.fails);
}

static Value chosen(Trace *trace, const Test *test, Type *type, Value first, Value second)
{
    if (type_is_integer(type) && poly_equal(first.number, second.number))
        return first;
    LoopSet varies = test->varies | value_varies(first) | value_varies(second);
    Value value = unknown_value(trace, type, trace->changes.has_goto ? enclosing_loops(trace) : varies);
    if (!type_is_integer(type) || trace->changes.has_goto)
        return value;
    Atom *atom = value.number.terms[0].factors[0];
    Domain definition =
        domain_unite(domain_where_zero(test->holds, poly_subtract(value.number, first.number)),
                     domain_where_zero(test->fails, poly_subtract(value.number, second.number)));
    atom->is_nonnegative = false;
    Interval either = interval_unite(poly_interval(first.number), poly_interval(second.number));
    atom->values = integer_is_modular(type) ? either : interval_intersect(atom->values, either);
    atom->is_determined = !definition.is_approximate;
    atom->definition = definition;
    return value;
}

/* Those that were bound before the fork, and again since. */
static void collect_bound(Trace *trace, SymbolSet *variables, const Binding *newest)
{
    for (; newest != trace->path.bindings; newest = newest->older)
        if (binding_of(trace, newest->variable))
            set_add(variables, (Symbol *)newest->variable);
}

static Value *values_on(Trace *trace, const Path *path, SymbolList variables)
{
    const Binding *bindings = trace->path.bindings;
    trace->path.bindings = path->bindings;
    Value *values = NEW_ARRAY(Value, variables.count);
    list_each (variable, variables)
        values[variable_index] = variable_value(trace, variable);
    trace->path.bindings = bindings;
    return values;
}

void fork_join(Trace *trace, const Fork *fork)
{
    Path second = trace->path;
    trace->path = fork->before;
    trace->nesting--;
    if (trace->jump_count != fork->jump_count) {
        trace->path.domain = domain_unite(fork->first.domain, second.domain);
        trace->path.is_conditional = true;
        trace->path.is_optional = fork->first.is_optional || second.is_optional;
    }
    SymbolSet variables = {0};
    collect_bound(trace, &variables, fork->first.bindings);
    collect_bound(trace, &variables, second.bindings);
    const Value *firsts = values_on(trace, &fork->first, variables.list);
    const Value *seconds = values_on(trace, &second, variables.list);
    list_each (variable, variables.list)
        bind(trace, variable,
             chosen(trace, &fork->test, variable->type, firsts[variable_index], seconds[variable_index]));
}

Value trace_conditional(Trace *trace, Expr *expr)
{
    Fork fork = fork_begin(trace, trace_test(trace, expr->condition));
    Value first =
        expr->left ? trace_expr(trace, expr->left) : unknown_value(trace, expr->type, fork.test.varies);
    fork_turn(trace, &fork);
    Value second = trace_expr(trace, expr->right);
    fork_join(trace, &fork);
    Expr *invariant = fork.test.is_invariant && value_is_invariant(first) && value_is_invariant(second)
                          ? expr_before_nest(trace, expr)
                          : NULL;
    if (invariant)
        return invariant_value(trace, invariant, NULL);
    return chosen(trace, &fork.test, expr->type, first, second);
}
