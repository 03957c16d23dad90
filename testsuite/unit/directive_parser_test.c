/* What the parser makes of directives. */
#include "ast/inspect/spell.h"
#include "testsuite/unit/parsing.h"

static const char *describe_clause(const Clause *clause)
{
    Text text = {0};
    text_append(&text, clause_name(clause->kind));
    if (clause->kind == CLAUSE_REDUCTION)
        text_printf(&text, " %s", reduction_spelling(clause->reduction));
    if (clause->device_number)
        text_printf(&text, " on %s", expr_spelling(clause->device_number));
    if (clause->chunk)
        text_printf(&text, " by %s", expr_spelling(clause->chunk));
    if (clause->dimension)
        text_printf(&text, " dimension %d", clause->dimension);
    list_each (argument, clause->arguments)
        text_printf(&text, " <%s>", expr_spelling(argument));
    list_each (word, clause->words)
        text_printf(&text, " %s", word);
    return text_string(&text);
}

static const Directive *parse_directive(const char *pragma, SectionReading sections)
{
    const char *messages = NULL;
    const char *text =
        string_format("typedef long size; struct s { int *p; } *m; double **t, a[8][8];\n"
                      "void f(int n, int *copy, int vector, int devnum, int max, int zero) {\n#pragma %s\n;}",
                      pragma);
    Unit *unit = parse_with_messages(text, &(Options){.sections = sections}, &messages);
    assert_string_equal(messages, "");
    assert_true(unit->has_directives);
    return global_named(unit, "f")->body->statements.items[0]->directive;
}

static const char *describe(const char *pragma, SectionReading sections)
{
    const Directive *directive = parse_directive(pragma, sections);
    Text text = {0};
    text_append(&text, directive_name(directive->kind));
    list_each (clause, directive->clauses)
        text_printf(&text, "; %s", describe_clause(clause));
    return text_string(&text);
}

static void clauses_keep_their_arguments(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"acc data copy(copy[0:vector], zero), pcopyin(t[:n][1:], m->p[n ? 1 : 2:(size)n]) "
         "present_or_create(a[n][0:2], a[0:2][n])",
         "data; copy <copy[0:vector]> <zero>; copyin <t[:n][1:]> <m->p[(n ? 1 : 2):(size)n]>; create "
         "<a[n][0:2]> <a[0:2][n:1]>"},
        {"acc parallel loop reduction(max: max, a) reduction(-:n) reduction(&&:zero) tile(*, 4) "
         "default(present)",
         "parallel loop; reduction max <max> <a>; reduction + <n>; reduction && <zero>; tile <0> <4>; "
         "default present"},
        {"acc kernels loop gang(num: n, dim: 2, static: 4) worker(num: 2) vector(length: vector) "
         "dtype(nvidia, *) auto",
         "kernels loop; gang by 4 dimension 2 <n>; worker <2>; vector <vector>; device_type nvidia *; auto"},
        {"acc parallel self if(m) num_gangs(1, 2, n) async wait",
         "parallel; self; if <m>; num_gangs <1> <2> <n>; async; wait"},
        {"acc update self(n) host(*copy) device(m[0].p) if_present",
         "update; host <n>; host <*copy>; device <m[0].p>; if_present"},
        {"acc wait(devnum: devnum : queues: 1, n) async(2)", "wait; wait on devnum <1> <n>; async <2>"},
        {"acc wait(devnum)", "wait; wait <devnum>"},
        {"acc cache(readonly: a[n][0:3])", "cache; cache <a[n][0:3]>"},
        {"acc atomic capture if(n)", "atomic; capture; if <n>"},
        {"acc set device_type(default) default_async(1)", "set; device_type default; default_async <1>"},
        {"mint for nest(all) tile(16, 4, 1) chunksize(1, 2) nowait",
         "mint for; nest; tile <16> <4> <1>; chunksize <1> <2>; nowait"},
        {"mint copy ( t, toHost, ( n+2 ), 3 )", "mint copy; fromDevice <t> <n + 2> <3>"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(describe(cases[i][0], SECTIONS_UNSTATED), cases[i][1]);
}

static unsigned modifiers_of(const char *pragma)
{
    return parse_directive(pragma, SECTIONS_UNSTATED)->clauses.items[0]->modifiers;
}

static void modifiers_are_read(void **state)
{
    (void)state;
    assert_int_equal(modifiers_of("acc data copyout(always, zero: zero)"),
                     MODIFIER_ALWAYS_OUT | MODIFIER_ZERO);
    assert_int_equal(modifiers_of("acc data copy(always: n)"), MODIFIER_ALWAYS_IN | MODIFIER_ALWAYS_OUT);
    assert_int_equal(modifiers_of("acc data copyin(readonly: n)"), MODIFIER_READONLY);
    assert_int_equal(modifiers_of("acc data create(zero, n)"), 0);
    assert_int_equal(modifiers_of("acc loop collapse(force: 2)"), MODIFIER_FORCE);
    assert_int_equal(modifiers_of("acc loop gang(static: *)"), MODIFIER_STATIC);
    assert_int_equal(modifiers_of("acc routine(f) bind(\"g\")"), MODIFIER_QUOTED);
}

static void accelerator_spellings_are_aliases(void **state)
{
    (void)state;
    assert_string_equal(describe("acc data region local(copy[2:9])", SECTIONS_LAST),
                        "data; create <copy[2:8]>");
    assert_string_equal(describe("acc region copy(copy[2:9])", SECTIONS_LENGTH), "kernels; copy <copy[2:9]>");
    assert_string_equal(describe("acc data copy(copy[2:9])", SECTIONS_LAST), "data; copy <copy[2:9]>");
    assert_string_equal(describe("acc for parallel(4), vector(32) seq(2)", SECTIONS_UNSTATED),
                        "loop; gang <4>; vector <32>; seq");
}

static void routines_and_declares_mark_their_symbols(void **state)
{
    (void)state;
    Unit *unit =
        parse_valid("#pragma acc routine seq\nstruct s { int m; } f(void), g(void);\nint h(void), table[4];\n"
                    "#pragma acc routine(h) vector\n#pragma acc declare create(table[0:4])\n");
    assert_ptr_equal(global_named(unit, "f")->offload->routine, global_named(unit, "f"));
    assert_null(global_named(unit, "g")->offload);
    assert_non_null(directive_clause(global_named(unit, "h")->offload, CLAUSE_VECTOR));
    assert_int_equal(global_named(unit, "table")->offload->kind, DIRECTIVE_DECLARE);
}

static void other_pragmas_are_kept_or_dropped(void **state)
{
    (void)state;
    Unit *unit = parse_valid("void f(int max, int n) {\n#pragma scop\n#pragma omp parallel reduction(max: "
                             "n)\n{}\n#pragma omp barrier\n}");
    StmtList body = global_named(unit, "f")->body->statements;
    assert_false(unit->has_directives);
    assert_int_equal(body.count, 2);
    assert_int_equal(body.items[0]->body->kind, STMT_BLOCK);
    assert_int_equal(body.items[0]->mentions.count, 1);
    assert_string_equal(body.items[0]->mentions.items[0]->text, "n");
    assert_null(body.items[1]->body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clauses_keep_their_arguments),
        cmocka_unit_test(modifiers_are_read),
        cmocka_unit_test(accelerator_spellings_are_aliases),
        cmocka_unit_test(routines_and_declares_mark_their_symbols),
        cmocka_unit_test(other_pragmas_are_kept_or_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
