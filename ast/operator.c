#include "ast/operator.h"

#define OPERATOR_ROW(name, spelling, precedence) {spelling, PRECEDENCE_##precedence},
static const struct {
    const char *spelling;
    Precedence precedence;
} operators[] = {OPERATORS(OPERATOR_ROW)};

const char *operator_spelling(Operator op)
{
    return operators[op].spelling;
}

Precedence operator_precedence(Operator op)
{
    return operators[op].precedence;
}

bool operator_is_comparison(Operator op)
{
    return operators[op].precedence == PRECEDENCE_EQUALITY || operators[op].precedence == PRECEDENCE_RELATION;
}

bool operator_is_step(Operator op)
{
    return op == OP_PRE_INCREMENT || op == OP_PRE_DECREMENT || op == OP_POST_INCREMENT ||
           op == OP_POST_DECREMENT;
}
