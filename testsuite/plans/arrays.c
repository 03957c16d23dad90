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
