#include "transforms/optimise/hoisting/copies.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "runtime/include/acc2cuda/constants.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/directives/sections.h"

bool type_is_small_for_keeping(const Type *type)
{
    return type_is_complete(type) && !type_has_variable_size(type) &&
           type_size(type) <= ACC2CUDA_LARGEST_UNKEPT;
}

static Type *element_of(const Expr *variable)
{
    Type *type = variable->type;
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    return type;
}

static bool is_too_small(const Expr *variable)
{
    return variable->kind != EXPR_SECTION && type_is_small_for_keeping(variable->type);
}

/* What a construct changes under `copyin` must be forgotten at its end. */
static bool can_stay(const Expr *variable, bool is_copied_back, Stmt *body)
{
    const Symbol *root = clause_variable_root(variable);
    Type *element = element_of(variable);

    ExprList ranges = section_ranges((Expr *)variable);
    for (int i = 1; i < ranges.count; i++)
        if (ranges.items[i]->left->type->kind == TYPE_POINTER)
            return false;
    return root && !is_too_small(variable) && !type_holds_pointer(element) &&
           !(element->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) &&
           (is_copied_back || !stmt_may_write_through(body, root));
}

static bool have_same_aliases(Type *a, Type *b)
{
    return a->kind == b->kind && (a->kind != TYPE_COMPLEX || a->base->kind == b->base->kind) &&
           (a->kind != TYPE_ENUM || a->tag == b->tag);
}

static void add_copy(Copies *copies, const Stmt *construct, Copy copy, bool is_copied_back)
{
    if (!map_get(&copies->of_construct, construct))
        map_put(&copies->of_construct, construct, NEW(CopyList));
    list_add((CopyList *)map_get(&copies->of_construct, construct), copy);
    set_add(&copies->variables, clause_variable_root(copy.variable));
    Type *element = element_of(copy.variable);
    bool is_known = false, is_known_as_owed = !is_copied_back;
    list_each (other, copies->elements)
        is_known |= have_same_aliases(element, other);
    list_each (other, copies->owed_elements)
        is_known_as_owed |= have_same_aliases(element, other);
    if (!is_known)
        list_add(&copies->elements, element);
    if (!is_known_as_owed)
        list_add(&copies->owed_elements, element);
}

static void add_actions(Copies *copies, const ComputeRegion *region, DataActionList actions)
{
    const unsigned harmless = DATA_IMPLICIT | DATA_ALL_USED | DATA_IF_SHARED;
    list_each (action, actions) {
        bool is_implicit = action->flags & DATA_IMPLICIT;
        /* An implicit `copyin` is a `copy` if the data turns out to have another name. */
        bool is_copied_back = action->verb == DATA_COPY || action->verb == DATA_COPYOUT;
        if ((is_copied_back || action->verb == DATA_COPYIN) && !(action->flags & ~harmless) &&
            can_stay(action->variable, is_copied_back || is_implicit, region->construct->body))
            add_copy(copies, region->construct, (Copy){action->variable, action, NULL, is_implicit},
                     is_copied_back || is_implicit);
    }
}

static bool add_construct(Stmt **slot, void *context)
{
    Copies *copies = context;
    Stmt *stmt = *slot;
    copies->enters_data |= stmt_is_directive(stmt, DIRECTIVE_ENTER_DATA);
    if (!stmt_is_directive(stmt, DIRECTIVE_DATA))
        return !stmt_is_compute_region(stmt);
    list_each (clause, stmt->directive->clauses) {
        bool is_copied_back = clause->kind == CLAUSE_COPY || clause->kind == CLAUSE_COPYOUT;
        bool all_stay =
            (is_copied_back || clause->kind == CLAUSE_COPYIN) && !(clause->modifiers & ~MODIFIER_READONLY);
        list_each (variable, clause->arguments)
            all_stay = all_stay && (can_stay(variable, is_copied_back, stmt->body) || is_too_small(variable));
        list_each (variable, clause->arguments)
            if (all_stay && !is_too_small(variable))
                add_copy(copies, stmt, (Copy){variable, NULL, clause, false}, is_copied_back);
    }
    return true;
}

Copies *find_copies(const Program *program)
{
    Copies *copies = NEW(Copies);
    list_each (region, program->regions) {
        map_put(&copies->regions, region->construct, region);
        add_actions(copies, region, region->clauses);
        add_actions(copies, region, region->implicit_actions);
    }
    walk_stmt(&program->unit->root, &(Visitor){.stmt = add_construct, .context = copies});
    return copies;
}

bool copies_may_conflict(const Copies *copies, Type *type, bool writes)
{
    bool may = false;
    list_each (element, writes ? copies->elements : copies->owed_elements)
        may |= types_may_alias(element, type);
    return may;
}
