/* Stencils in a host loop, whose steps are fused. Here are the reasons that lie in the arrays;
 * time_step_body.c has those in the code of a point, and time_step_tiles.c those of cost. */
/* test: flags --disable=fusion */
enum { N = 512 };
void observe(void);

void accepts(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1];
        float *old = u;
        u = v;
        v = old;
    }
}

void accepts_three_levels(int steps, float *old, float *u, float *v)
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1] - old[i];
        float *spare = old;
        old = u;
        u = v;
        v = spare;
    }
}

void observed_at_each_step(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1];
        observe();
    }
}

void writes_two_arrays(int steps, float *u, float *v, float *w)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = w[i] = u[i - 1] + u[i + 1];
}

void wide_integers(int steps, __int128 *u, __int128 *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1];
}

void target_behind_a_pointer(int steps, float *u, float **v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop present(v)
        for (int i = 1; i < N - 1; i++)
            (*v)[i] = u[i - 1] + u[i + 1];
}

void odd_points_in_place(int steps, float *u)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            if (i % 2)
                u[i] = u[i - 1] + u[i + 1];
}

void source_of_another_type(int steps, double *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1];
}

void feeds_another_stencil(int steps, float *u, float *v, float *w)
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1];
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            w[i] = v[i - 1] + v[i] + v[i + 1];
    }
}

void source_at_a_variable_offset(int steps, int far, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1] + u[i + far];
}

void source_at_a_fixed_place(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1] + u[0];
}

void input_behind_a_pointer(int steps, float *u, float *v, float **weights)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop present(weights)
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1] + (*weights)[0];
}

#define DECLARE_FIVE(w) float w##0 [1], w##1 [1], w##2 [1], w##3 [1], w##4 [1];
#define ADD_FIVE(w) +w##0 [0] + w##1 [0] + w##2 [0] + w##3 [0] + w##4 [0]
#define FIVE_TIMES(X) X(a) X(b) X(c) X(d) X(e)
FIVE_TIMES(DECLARE_FIVE)

void too_many_inputs(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1] FIVE_TIMES(ADD_FIVE);
}

float reduces(int steps, float *u, float *v)
{
    float sum = 0;
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop reduction(+ : sum)
        for (int i = 1; i < N - 1; i++)
            sum += v[i] = u[i - 1] + u[i + 1];
    return sum;
}

void two_parts_of_one_array(int n, int steps, double *restrict u, double *restrict v)
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop present(u, v)
        for (int i = 1; i < n - 1; i++) {
            v[i] = u[i - 1] + u[i + 1];
            v[n + i] = u[i - 1] - u[i + 1];
        }
    }
}
