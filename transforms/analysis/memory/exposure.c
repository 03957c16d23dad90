/* One walk from the top of each expression down, telling each operand what becomes of its value. The uses
 * that let go of an address are listed here; every other use keeps it. */
#include "transforms/analysis/memory/exposure.h"

#include "ast/edit/build.h"
#include "ast/library.h"
#include "ast/query.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/lvalues.h"

/* What becomes of a value: these exposures, and whatever becomes of the variable that it is put in. */
typedef struct {
    unsigned exposure;
    Symbol *holder;
} Fate;

static const Fate dropped = {0}, inspected = {EXPOSURE_TAKEN, NULL}, kept = {EXPOSURE_KEPT, NULL};

typedef struct {
    unsigned address, value; /* exposures: of the variable, and of the pointer that it holds */
    SymbolList holders;      /* the variables that its value is put in */
} Uses;

struct Exposures {
    Map variables;       /* Symbol -> Uses */
    Map *callees;        /* function -> Exposures; shared with those */
    Map exposed_members; /* Member -> itself */
    Map exposed_tags;    /* Tag -> itself: memory of that type is also used as something else */
    TypeList untyped;    /* what is kept behind a void * */
    bool gives_void_a_type, is_finished;
    bool declares_alias; /* a second name for some variable at file scope */
    int regions;         /* open around the code being visited */
    int routines;        /* likewise */
};

static void visit_stmt(Exposures *exposures, Stmt *stmt);
static void visit_value(Exposures *exposures, Expr *expr, Fate fate);

static Uses *uses_of(Exposures *exposures, const Symbol *variable)
{
    Uses *uses = map_get(&exposures->variables, variable);
    if (!uses)
        map_put(&exposures->variables, variable, uses = NEW(Uses));
    return uses;
}

static unsigned address_exposure(Fate fate)
{
    return fate.holder ? EXPOSURE_KEPT : fate.exposure;
}

/* ---- Members */

static void expose_type(Exposures *exposures, Type *type)
{
    Tag *tag = type_is_record(type_element(type)) ? type_element(type)->tag : NULL;
    if (!tag || map_get(&exposures->exposed_tags, tag))
        return;
    map_put(&exposures->exposed_tags, tag, tag);
    list_each (member, tag->members)
        expose_type(exposures, member->type);
}

/* Programs step from one member to the next of its type, as in (&v.x)[axis]. */
static void expose_member(Exposures *exposures, const Expr *member)
{
    if (member->left->type->kind == TYPE_UNION)
        expose_type(exposures, member->left->type);
    if (type_is_scalar(member->type) && !map_get(&exposures->exposed_members, member->member))
        list_each (sibling, member->left->type->tag->members)
            if (sibling->type->kind == member->type->kind)
                map_put(&exposures->exposed_members, sibling, sibling);
}

static bool is_void_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER && type->base->kind == TYPE_VOID;
}

/* Returns the fate of the operand. */
static Fate convert_pointer(Exposures *exposures, const Expr *cast, Fate fate)
{
    Type *from = cast->left->type;
    Type *to = cast->type;
    if (to->kind == TYPE_BOOL || to->kind == TYPE_VOID)
        return inspected;
    if (to->kind != TYPE_POINTER) {
        expose_type(exposures, from->base);
        return kept;
    }
    if (is_void_pointer(to)) {
        if (address_exposure(fate) & (EXPOSURE_KEPT | EXPOSURE_LENT))
            list_add(&exposures->untyped, from->base);
    } else if (is_void_pointer(from)) {
        /* What a call returns is fresh memory, as a rule; the rest is left to the test at a region's entry.
         */
        bool is_held = cast->left->kind != EXPR_CALL && cast->left->kind != EXPR_CAST;
        if (is_held && type_is_record(type_element(to->base)))
            list_add(&exposures->untyped, to->base);
        else
            exposures->gives_void_a_type |= is_held;
        if (cast->left->kind == EXPR_CAST && cast->left->left->type->kind == TYPE_POINTER &&
            type_element(cast->left->left->type->base)->tag != type_element(to->base)->tag) {
            expose_type(exposures, cast->left->left->type->base);
            expose_type(exposures, to->base);
        }
    } else if (type_element(from->base)->tag != type_element(to->base)->tag) {
        expose_type(exposures, from->base);
        expose_type(exposures, to->base);
    }
    return fate;
}

/* ---- Calls */

static Exposures *explore(Stmt *scope, Map *callees, const Symbol *function)
{
    Exposures *exposures = NEW(Exposures);
    exposures->callees = callees;
    if (function)
        map_put(callees, function, exposures);
    visit_stmt(exposures, scope);
    if (exposures->gives_void_a_type)
        list_each (type, exposures->untyped)
            expose_type(exposures, type);
    exposures->is_finished = true;
    return exposures;
}

/* What a function does with the pointer in this parameter, and with its copies in other local variables. */
static unsigned parameter_exposure(Exposures *exposures, Symbol *function, Symbol *parameter)
{
    Exposures *inside = map_get(exposures->callees, function);
    if (!inside)
        inside = explore(function->body, exposures->callees, function);
    if (!inside->is_finished)
        return EXPOSURE_KEPT;
    unsigned exposure = 0;
    SymbolSet holders = {0};
    set_add(&holders, parameter);
    list_each (holder, holders.list) {
        const Uses *uses = uses_of(inside, holder);
        exposure |= uses->address ? EXPOSURE_KEPT : uses->value;
        set_add_all(&holders, uses->holders);
    }
    return exposure;
}

/* A library function can hand an address back in its result, through a pointer, or to a callback. */
static bool may_hand_back(const Expr *call, const Expr *given)
{
    list_each (argument, call->arguments) {
        const Type *type = argument->type;
        if (argument != given && type->kind == TYPE_POINTER &&
            (type->base->kind == TYPE_FUNCTION || type->base->kind == TYPE_POINTER))
            return true;
    }
    return false;
}

static bool is_from_system(const Symbol *function)
{
    return function->is_builtin || (function->location.file && function->location.file->is_system) ||
           library_runs_on_device(function);
}

/* For a later call to hand back, or as another name for its other argument. */
static bool keeps_its_argument(const Symbol *function)
{
    return library_function_is(function, "pthread_setspecific") || library_function_is(function, "tss_set") ||
           library_function_is(function, "acc_map_data");
}

static Fate argument_fate(Exposures *exposures, const Expr *call, int position, Fate result)
{
    Symbol *callee = expr_callee(call);
    const Expr *argument = call->arguments.items[position];
    if (argument->type->kind != TYPE_POINTER)
        return dropped;
    if (call->left->kind == EXPR_FOREIGN)
        return inspected;
    if (!callee || keeps_its_argument(callee))
        return kept;
    if (is_from_system(callee)) {
        Fate fate = call->type->kind == TYPE_POINTER ? result : dropped;
        fate.exposure |= EXPOSURE_TAKEN;
        return may_hand_back(call, argument) ? kept : fate;
    }
    unsigned lent = EXPOSURE_TAKEN | (exposures->regions ? 0 : EXPOSURE_LENT);
    if (callee->body)
        return position < callee->parameters.count
                   ? (Fate){lent | parameter_exposure(exposures, callee, callee->parameters.items[position]),
                            NULL}
                   : kept;
    if (type_holds_pointer(call->type) || may_hand_back(call, argument))
        return kept;
    return (Fate){callee->offload ? lent : EXPOSURE_FOREIGN, NULL};
}

/* ---- Expressions */

/* `fate` is that of the lvalue's address. */
static void visit_place(Exposures *exposures, Expr *lvalue, Fate fate)
{
    unsigned exposure = address_exposure(fate);
    if (lvalue->kind == EXPR_NAME) {
        if (exposure)
            uses_of(exposures, lvalue->symbol)->address |= EXPOSURE_TAKEN | exposure;
        return;
    }
    if (lvalue->kind == EXPR_MEMBER &&
        (exposure & ~EXPOSURE_TAKEN || (exposure && (exposures->regions || exposures->routines))))
        expose_member(exposures, lvalue);
    Expr *container = lvalue->kind == EXPR_SECTION && lvalue->left->type->kind == TYPE_ARRAY
                          ? lvalue->left
                          : lvalue_container(lvalue);
    bool follows_pointer = lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_SECTION ||
                           (lvalue->kind == EXPR_UNARY && lvalue->op == OP_DEREFERENCE);
    if (!container && !follows_pointer) {
        visit_value(exposures, lvalue, kept);
        return;
    }
    visit_value(exposures, lvalue->right, dropped);
    visit_value(exposures, lvalue->length, dropped);
    if (container)
        visit_place(exposures, container, fate);
    else
        visit_value(exposures, lvalue->left, fate);
}

static Fate fate_in(const Expr *target)
{
    Symbol *variable = target->kind == EXPR_NAME ? target->symbol : NULL;
    return variable && variable->storage == STORAGE_AUTOMATIC && variable->linkage == LINKAGE_NONE
               ? (Fate){EXPOSURE_TAKEN, variable}
               : kept;
}

static void visit_initializer(Exposures *exposures, const Initializer *initializer, Fate fate)
{
    if (!initializer)
        return;
    visit_value(exposures, initializer->value, fate);
    list_each (entry, initializer->entries)
        visit_initializer(exposures, entry.value, kept);
}

static void visit_load(Exposures *exposures, Expr *lvalue, Fate fate)
{
    visit_place(exposures, lvalue, dropped);
    if (lvalue->kind != EXPR_NAME || lvalue->type->kind != TYPE_POINTER)
        return;
    Uses *uses = uses_of(exposures, lvalue->symbol);
    uses->value |= fate.exposure;
    if (fate.holder)
        list_add(&uses->holders, fate.holder);
}

static void visit_operands(Exposures *exposures, Expr *expr, Fate fate)
{
    bool is_pointer = expr->type->kind == TYPE_POINTER;
    if (expr->kind == EXPR_CONDITIONAL) {
        visit_value(exposures, expr->condition, expr->left ? inspected : kept);
    } else if (expr->kind == EXPR_BINARY && expr->op == OP_COMMA) {
        visit_value(exposures, expr->left, dropped);
        visit_value(exposures, expr->right, fate);
        return;
    } else if (expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY) {
        fate = is_pointer ? fate : inspected;
    } else if (expr->kind == EXPR_CAST && expr->left->type->kind == TYPE_POINTER) {
        fate = convert_pointer(exposures, expr, fate);
    } else {
        fate = kept;
    }
    visit_value(exposures, expr->left, fate);
    visit_value(exposures, expr->right, fate);
    visit_initializer(exposures, expr->initializer, kept);
}

static void visit_statement_expression(Exposures *exposures, Stmt *body, Fate fate)
{
    StmtList statements = body->kind == STMT_BLOCK ? body->statements : STMTS(body);
    list_each (stmt, statements) {
        if (stmt_index == statements.count - 1 && stmt->kind == STMT_EXPRESSION)
            visit_value(exposures, stmt->value, fate);
        else
            visit_stmt(exposures, stmt);
    }
}

static void visit_value(Exposures *exposures, Expr *expr, Fate fate)
{
    if (!expr || expr->kind == EXPR_SIZEOF)
        return;
    arena_read_ahead(expr);
    if (expr_modified(expr)) {
        bool is_used = fate.exposure & ~EXPOSURE_TAKEN || fate.holder;
        visit_value(exposures, expr->right, is_used ? kept : fate_in(expr->left));
        visit_load(exposures, expr->left, fate);
    } else if (expr_decayed_array(expr) || (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS)) {
        fate.exposure |= EXPOSURE_TAKEN;
        visit_place(exposures, expr->left, fate);
    } else if (expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX || expr->kind == EXPR_SECTION ||
               lvalue_container(expr) || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE)) {
        visit_load(exposures, expr, fate);
    } else if (expr->kind == EXPR_CALL) {
        visit_value(exposures, expr->left, dropped);
        list_each (argument, expr->arguments)
            visit_value(exposures, argument, argument_fate(exposures, expr, argument_index, fate));
    } else if (expr->kind == EXPR_STATEMENT) {
        visit_statement_expression(exposures, expr->body, fate);
    } else if (expr->kind == EXPR_LAMBDA) {
        visit_stmt(exposures, expr->symbol->body);
    } else {
        visit_operands(exposures, expr, fate);
    }
}

/* ---- Statements */

static void visit_definition(Exposures *exposures, Symbol *symbol)
{
    bool is_local = symbol->storage == STORAGE_AUTOMATIC && symbol->linkage == LINKAGE_NONE;
    visit_initializer(exposures, symbol->initializer, is_local ? (Fate){EXPOSURE_TAKEN, symbol} : kept);
    exposures->routines += symbol->offload != NULL;
    visit_stmt(exposures, symbol->body);
    exposures->routines -= symbol->offload != NULL;
}

static void visit_attachments(Exposures *exposures, const Stmt *stmt)
{
    if (stmt->kind == STMT_DECLARATION && stmt->is_definition)
        visit_definition(exposures, stmt->symbol);
    exposures->declares_alias |= stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_VARIABLE &&
                                 has_attribute(stmt->symbol->attributes, "alias");
    if (stmt->directive)
        list_each (clause, stmt->directive->clauses)
            list_each (argument, clause->arguments)
                visit_value(exposures, argument, dropped);
    if (!stmt->assembly)
        return;
    list_each (output, stmt->assembly->outputs)
        visit_place(exposures, output.value, kept);
    list_each (input, stmt->assembly->inputs)
        visit_value(exposures, input.value, kept);
}

static void visit_stmt(Exposures *exposures, Stmt *stmt)
{
    if (!stmt)
        return;
    visit_attachments(exposures, stmt);
    visit_value(exposures, stmt->value, stmt->kind == STMT_RETURN ? kept : dropped);
    visit_value(exposures, stmt->step, dropped);
    exposures->regions += stmt_is_compute_region(stmt);
    visit_stmt(exposures, stmt->init);
    visit_stmt(exposures, stmt->body);
    visit_stmt(exposures, stmt->otherwise);
    list_each (child, stmt->statements)
        visit_stmt(exposures, child);
    exposures->regions -= stmt_is_compute_region(stmt);
}

/* ---- Answers */

Exposures *exposures_in(Stmt *scope)
{
    return explore(scope, NEW(Map), NULL);
}

unsigned variable_exposure(const Exposures *exposures, const Symbol *variable)
{
    /* A cleanup function gets the address, and an alias is a second name. */
    if (has_attribute(variable->attributes, "cleanup") || has_attribute(variable->attributes, "alias") ||
        (exposures->declares_alias && variable->linkage != LINKAGE_NONE))
        return EXPOSURE_TAKEN | EXPOSURE_KEPT;
    const Uses *uses = map_get(&exposures->variables, variable);
    return uses ? uses->address : 0;
}

bool variable_has_alias(const Exposures *exposures, const Symbol *variable)
{
    /* A function that borrows a global can also name it. */
    return variable_exposure(exposures, variable) &
           (EXPOSURE_KEPT | (variable->storage == STORAGE_AUTOMATIC ? 0 : EXPOSURE_LENT));
}

bool variable_may_have_foreign_alias(const Exposures *exposures, const Symbol *variable)
{
    return variable->linkage == LINKAGE_EXTERNAL || variable_exposure(exposures, variable) & EXPOSURE_FOREIGN;
}

bool member_has_alias(const Exposures *exposures, const Expr *member)
{
    if (lvalue_is_in_union(member) || map_get(&exposures->exposed_members, member->member))
        return true;
    for (; member->kind == EXPR_MEMBER; member = member->left)
        if (map_get(&exposures->exposed_tags, member->left->type->tag))
            return true;
    return false;
}
