/* Runs host code on made-up numbers. Whatever the compiler cannot know is given a value of its own: a size of
 * about a thousand, or the address of a new array. Two subscripts or pointers that then come out equal are
 * most likely equal in every run. Nothing may depend on that but speed. */
#ifndef REHEARSAL_GUESSES_H
#define REHEARSAL_GUESSES_H

#include "ast/tree.h"

typedef struct {
    int64_t number; /* of a struct or array, its address */
    bool is_known;  /* it is the number of a real run too */
} Guess;
typedef LIST(Guess) GuessList;

typedef struct Guesses {
    Map cells;                           /* address -> Guess */
    Map homes;                           /* Symbol -> its address */
    int64_t arrays, sizes, scalar_bytes; /* made up so far */
    /* Gives the result of a call of a function, whose arguments are worked out. */
    Guess (*call)(struct Guesses *guesses, const Expr *call, GuessList arguments);
    void *context;
} Guesses;

Guess guess_value(Guesses *guesses, const Expr *expr);
int64_t guess_address(Guesses *guesses, const Expr *lvalue);
Guess guess_unknown(Guesses *guesses, const Type *type);

/* Gives the variable a new place, and its initializer's value. */
void guess_declaration(Guesses *guesses, const Symbol *variable);
/* The same with this value. */
void guess_bind(Guesses *guesses, const Symbol *variable, Guess value);
/* Something unseen may have changed the scalar there. */
void guess_forget(Guesses *guesses, int64_t address, const Type *type);

/* The array that an address leads into, as a key for maps; and the bytes from its start. */
const void *guessed_array(int64_t address);
int64_t guessed_offset(int64_t address);

#endif
