/* Compute regions, in all their forms. */
#include "testsuite/generator/program.h"

#include <string.h>

RegionKind any_region_kind(void)
{
    return (RegionKind[]){REGION_KERNELS, REGION_GANGS, REGION_ONE_GANG, REGION_SERIAL,
                          REGION_MINT}[weighted(10, 10, 1, 1, !program.is_queued)];
}

void open_region(RegionKind kind)
{
    program.region = kind;
    program.region_mark = declaration_count();
    program.before_region = "";
    program.level = LEVEL_GANG;
    program.gangs = kind == REGION_ONE_GANG ? 1 : 0;
    list_each (object, program.objects) {
        object->is_read = object->is_written = object->was_read = object->was_written = false;
        object->is_reduced = object->is_overwritten = object->needs_clause = false;
    }
}

void next_piece(void)
{
    list_each (object, program.objects) {
        object->was_read = object->is_read;
        object->was_written = object->is_written;
    }
}

const char *wait_for_queues(void)
{
    return program.is_queued ? text_of("#pragma acc wait\n", "#pragma acc wait(1, 2)\n") : "";
}

static const char *size_clauses(void)
{
    const char *clauses = program.gangs ? string_format(" num_gangs(%d)", program.gangs) : "";
    if (program.region == REGION_SERIAL)
        return "";
    if (!program.gangs && rarely(15))
        clauses = string_format(" num_gangs(%s)", spelled(number_of(1, 3, 16, 100)).text);
    if (rarely(10))
        clauses = string_format("%s num_workers(%d)", clauses, number_of(1, 2, 4));
    if (rarely(10))
        clauses = string_format("%s vector_length(%d)", clauses, number_of(32, 1, 64, 128));
    return clauses;
}

static const char *openacc_region(const char *statements, bool is_outlined)
{
    static const char loop[] = "#pragma acc loop";
    const char *name = program.region == REGION_KERNELS  ? "kernels"
                       : program.region == REGION_SERIAL ? "serial"
                                                         : "parallel";
    const char *data = PART(region_clauses(is_outlined)), *clauses = PART(size_clauses()), *before = "",
               *after = "";
    if (program.is_queued) {
        clauses = joined(clauses, rarely(20) ? " async(2) wait(1)" : " async(1)");
        after = mentions(clauses, "wait") ? "#pragma acc wait(2) async(1)\n" : "";
    } else if (rarely(6)) {
        clauses = joined(clauses, text_of(" async", " async(3)"));
        after = "#pragma acc wait\n";
    }
    if (rarely(4))
        clauses = string_format("%s if(%s)", clauses, spelled(1).text);
    if (*data && !*after && !program.is_queued && rarely(10))
        before = string_format("#pragma acc data%s\n", data);
    else
        clauses = joined(clauses, data);

    if (string_starts_with(statements, loop) && is_one_statement(statements) && !rarely(25)) {
        const char *own = statements + strlen(loop), *rest = strchr(own, '\n');
        return string_format("%s#pragma acc %s loop%.*s%s%s%s", before, name, (int)(rest - own), own, clauses,
                             rest, after);
    }
    return string_format("%s#pragma acc %s%s\n%s%s", before, name, clauses, headed("", statements), after);
}

const char *close_region(const char *statements)
{
    bool is_outlined = program.region != REGION_MINT && rarely(35);
    const char *text = program.region == REGION_MINT ? with_mint_copies(statements)
                                                     : PART(openacc_region(statements, is_outlined));
    program.region = REGION_NONE;
    text = joined(program.before_region, text);
    return is_outlined ? outlined(text, program.region_mark, NULL) : text;
}

static const char *any_piece(void)
{
    bool may_be_plain = program.region != REGION_GANGS && program.region != REGION_MINT;
    static const char *(*const makers[])(void) = {hoistable_nest, any_block, extreme_reduction, shaped_nest};
    const char *piece = makers[weighted(24, 7 * may_be_plain, 3, program.loops.count ? 0 : 14)]();
    next_piece();
    return piece;
}

static const char *optional_piece(int percent)
{
    return chance(percent) ? any_piece() : "";
}

static const char *any_pieces(void)
{
    const char *statements = "";
    for (int i = 0; i < 3; i++)
        statements = joined(statements, PART(optional_piece(i ? 15 : 95)));
    return *statements ? statements : PART(any_piece());
}

static const char *redundant_region(void)
{
    open_region(REGION_REDUNDANT);
    program.gangs = between(2, 5);
    open_gangs();
    return close_region(braced("", close_loop(PART(any_block()))));
}

/* Two gang loops with the same static schedule give a gang the same iteration, so its variables carry over.
 */
static const char *carrying_region(void)
{
    open_region(REGION_GANGS);
    program.gangs = program.sizes[0];
    const char *name = new_name("mine", false),
               *statements = string_format("long PER_GANG(%s, %d);\n", name, program.gangs);
    for (int is_second = 0; is_second < 2; is_second++) {
        Loop *loop = open_loop(
            (LoopRequest){0, program.gangs, ITERATIONS_INDEPENDENT, .is_exact = true, .is_plain = true});
        Value mine = {string_format("PER_GANG(%s, %s)", name, loop->position.text), &long_type, -EXACT, EXACT,
                      false};
        loop->directive = "#pragma acc loop gang(static:1)";
        program.level = LEVEL_WORKER;
        const char *body = is_second ? PART(store_somewhere(mine))
                                     : string_format("%s = %s;\n", mine.text,
                                                     fitted(PART(any_expression(1)), -EXACT, EXACT).text);
        statements = joined(statements, close_loop(rarely(30) ? joined(body, PART(any_statement())) : body));
        next_piece();
    }
    return close_region(statements);
}

const char *any_region(void)
{
    if (rarely(5))
        return chance(30) ? carrying_region() : redundant_region();
    open_region(any_region_kind());
    if (program.region != REGION_KERNELS || !rarely(20))
        return close_region(any_pieces());
    /* A time loop inside the region. */
    open_loop((LoopRequest){0, between(2, 3), ITERATIONS_FREE, .is_exact = true});
    return close_region(close_loop(any_pieces()));
}
