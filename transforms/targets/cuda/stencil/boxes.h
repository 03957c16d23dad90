/* A stencil's points and fields, in the terms of acc2cuda/stencil/. */
#ifndef TARGETS_STENCIL_BOXES_H
#define TARGETS_STENCIL_BOXES_H

#include "ast/edit/clone.h"
#include "transforms/schedules/stencil/pattern.h"

/* acc2cuda::stencil::name<template_arguments>(arguments) */
Expr *stencil_call(const char *name, ExprList template_arguments, Type *result, ExprList arguments);

/* The definition of a variable with the box of points. */
Stmt *pattern_define_box(const Pattern *pattern);

Expr *field_origin(const Pattern *pattern, const Field *field);

/* `arguments`, then every stride but the last. */
ExprList with_strides(ExprList arguments, const Pattern *pattern, const Field *field);

/* Adds an int to `parameters` for each axis, and returns the body with its indices set from them. */
Stmt *pattern_bind_indices(const Pattern *pattern, Stmt *iteration, SymbolList *parameters);

Type *stencil_type(const char *name, ExprList template_arguments);

Symbol *restricted_copy(const Symbol *parameter, Substitution *substitution);

#endif
