/* What has no faithful form in device code. */
struct sample {
    long double weight;
    int count;
};
typedef float Four __attribute__((vector_size(16)));

void data(long double *a, int n)
{
#pragma acc parallel loop copy(a[0 : n])
    for (int i = 0; i < n; i++)
        a[i] = 0;
}

#pragma acc routine seq
int member(const struct sample *sample)
{
    return sample->count;
}

#pragma acc routine seq
double arithmetic(double x)
{
    return x * 1.1L;
}

#pragma acc routine seq
double constant(double x)
{
    return x * (double)1.1L;
}

#pragma acc routine seq
float vector(Four *four)
{
    return (*four)[0];
}

struct __attribute__((packed)) tagged {
    char tag;
    float _Complex value;
};

#pragma acc routine seq
void packed(struct tagged *tagged)
{
    tagged->value *= 2;
}
