/* A stage's code among the words that hold its arguments; see acc2cuda/chain/stage.cuh. */
#ifndef TARGETS_CHAIN_WORDS_H
#define TARGETS_CHAIN_WORDS_H

#include "ast/edit/clone.h"
#include "transforms/schedules/chain/stage/stage.h"
#include "transforms/targets/cuda/code/results.h"

Expr *chain_name(const char *name, ExprList template_arguments);
Type *chain_type(const char *name, ExprList template_arguments);
/* A kernel's one parameter, which is used where it lies. */
Symbol *kernel_constant(const char *name, const char *type, ExprList template_arguments);
/* A parameter that points to words. */
Symbol *words_parameter(void);

/* The value of a pointer or of any other argument. */
Expr *word_as(Type *type, const Expr *words, int word);
Expr *argument_in(const Stage *stage, const Expr *words, const Symbol *argument);
/* A local copy of a parameter, which then stands for it in the substitution. */
Stmt *define_copy(const Symbol *variable, Expr *value, Substitution *substitution);
/* A copy of the code, after the definitions of the arguments that it uses. The substitution may be NULL. */
Stmt *with_arguments(const Stage *stage, const Expr *words, Stmt *code, Substitution *substitution);
/* The same for the indices of the loops, given an acc2cuda::chain::Indices. */
Stmt *with_indices(const Stage *stage, const Expr *indices, Stmt *code);
/* The definitions that `results` needs around it: its totals and its workspace. */
Stmt *results_in(const Stage *stage, const Results *results, const Expr *words, Expr *workspace);
/* A host function of this file. */
Symbol *stage_function(const Stage *stage, const char *suffix, SymbolList parameters, Stmt *body);

/* PREFIX_A | PREFIX_B for the names whose bits are set; 0 for none. */
Expr *expr_flags(const char *prefix, const char *const *names, unsigned bits);

#endif
