/* C's operators, described once for the parser, the checker and the printers. */
#ifndef AST_OPERATOR_H
#define AST_OPERATOR_H

#include <stdbool.h>

typedef enum {
    PRECEDENCE_COMMA,
    PRECEDENCE_ASSIGN,
    PRECEDENCE_CONDITIONAL,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_RELATION,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_PREFIX,
    PRECEDENCE_POSTFIX,
} Precedence;

#define OPERATORS(X)                                                                                         \
    X(NONE, "", ASSIGN)                                                                                      \
    X(COMMA, ",", COMMA)                                                                                     \
    X(OR, "||", OR)                                                                                          \
    X(AND, "&&", AND)                                                                                        \
    X(BIT_OR, "|", BIT_OR)                                                                                   \
    X(BIT_XOR, "^", BIT_XOR)                                                                                 \
    X(BIT_AND, "&", BIT_AND)                                                                                 \
    X(EQUAL, "==", EQUALITY)                                                                                 \
    X(NOT_EQUAL, "!=", EQUALITY)                                                                             \
    X(LESS, "<", RELATION)                                                                                   \
    X(LESS_EQUAL, "<=", RELATION)                                                                            \
    X(GREATER, ">", RELATION)                                                                                \
    X(GREATER_EQUAL, ">=", RELATION)                                                                         \
    X(SHIFT_LEFT, "<<", SHIFT)                                                                               \
    X(SHIFT_RIGHT, ">>", SHIFT)                                                                              \
    X(ADD, "+", SUM)                                                                                         \
    X(SUBTRACT, "-", SUM)                                                                                    \
    X(MULTIPLY, "*", PRODUCT)                                                                                \
    X(DIVIDE, "/", PRODUCT)                                                                                  \
    X(REMAINDER, "%", PRODUCT)                                                                               \
    X(PLUS, "+", PREFIX)                                                                                     \
    X(NEGATE, "-", PREFIX)                                                                                   \
    X(NOT, "!", PREFIX)                                                                                      \
    X(COMPLEMENT, "~", PREFIX)                                                                               \
    X(ADDRESS, "&", PREFIX)                                                                                  \
    X(DEREFERENCE, "*", PREFIX)                                                                              \
    X(REAL, "__real__ ", PREFIX)                                                                             \
    X(IMAGINARY, "__imag__ ", PREFIX)                                                                        \
    X(PRE_INCREMENT, "++", PREFIX)                                                                           \
    X(PRE_DECREMENT, "--", PREFIX)                                                                           \
    X(POST_INCREMENT, "++", POSTFIX)                                                                         \
    X(POST_DECREMENT, "--", POSTFIX)

#define OPERATOR_ENUMERATOR(name, spelling, precedence) OP_##name,
typedef enum __attribute__((packed)) { OPERATORS(OPERATOR_ENUMERATOR) } Operator;
#undef OPERATOR_ENUMERATOR

const char *operator_spelling(Operator op);
Precedence operator_precedence(Operator op);
bool operator_is_comparison(Operator op);
/* ++ or --, before or after. */
bool operator_is_step(Operator op);

#endif
