/* An iteration that calls worker or vector routines gets a thread, or a few. */
enum { N = 512 };
float a[N][4 * N];
int lengths[N];

#pragma acc routine vector
void elsewhere(float *row);

#pragma acc routine vector
static void clear(float *row, int count)
{
#pragma acc loop vector
    for (int j = 0; j < count; j++)
        row[j] = 0;
}

#pragma acc routine vector
static void clear_through(float *row, int count)
{
    float large[count];
    clear(large, 4);
    row[0] = large[1];
}

void accepts_short_loops(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        clear(a[i], lengths[i] % 8);
}

void length_known_at_launch(int n, int count)
{
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++)
        clear(a[i], count);
}

void unknown_length(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        clear(a[i], lengths[i]);
}

void long_loop(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        clear(a[i], 4 * N);
}

void routine_in_another_file(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        elsewhere(a[i]);
}

void large_local_array(int n)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        clear_through(a[i], n);
}
