/* The host's arrays that each parameter of a kernel may be. */
float one[8], two[8], three[8];

static void through_calls(float *given)
{
#pragma acc serial present(given)
    given[0] = 0;
}

void caller(void)
{
    through_calls(one);
    through_calls(two);
}

void through_a_swap(int steps)
{
    float *now = one, *next = two, *apart = three;
    for (int t = 0; t < steps; t++) {
#pragma acc serial present(now, apart)
        now[0] = apart[0];
        float *old = now;
        now = next;
        next = old;
    }
}

struct Fields {
    float *u, *v;
};

static void fill(struct Fields *fields)
{
    fields->u = one;
    fields->v = two;
}

void through_a_struct(void)
{
    struct Fields grid;
    fill(&grid);
    float *member = grid.v;
#pragma acc serial present(member)
    member[0] = 0;
}

void through_a_table(int k)
{
    float *table[] = {one, two};
    float *fixed = table[1], *either = table[k];
#pragma acc serial present(fixed, either)
    fixed[0] = either[0];
}

void carved_from_one_block(float *block)
{
    float *low = block, *high = block + 8;
#pragma acc serial present(low, high)
    low[0] = high[0];
}

struct Block {
    struct Block *next;
    float *values;
};

void along_a_list(void)
{
    struct Block last = {0, two}, first = {&last, one};
    for (struct Block *block = &first; block; block = block->next) {
        float *values = block->values;
#pragma acc serial present(values)
        values[0] = 0;
    }
}

static void untyped_callee(void *context)
{
    struct Fields *fields = context;
    float *member = fields->u;
#pragma acc serial present(member)
    member[0] = 0;
}

void through_untyped_pointers(void)
{
    struct Fields grid = {.u = one};
    void *context = &grid;
    untyped_callee(context);
}

static struct Fields levels[2];

static struct Fields *finest(void)
{
    return (void)0, 1 + levels;
}

void through_a_returned_struct(void)
{
    levels[1].v = two;
    float *member = finest()->v;
#pragma acc serial present(member)
    member[0] = 0;
}
