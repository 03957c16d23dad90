/* What names a variable or a function behind the optimiser's back, and calls that change their neighbours. */
/* test: tolerance 0
 * test: report device-scalars: 'value' reaches the kernel without a wait */
#include <stdio.h>

static double records[16], scale = 1;
static int count;

static double total(void)
{
    double sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 4; i++)
        sum += i;
    return sum;
}

static void record(double value)
{
    int place = count++;
#pragma acc parallel loop present(records)
    for (int i = 0; i < 1; i++)
        records[place + i] = value;
}

static double doubling(void)
{
    scale *= 2;
    return total();
}

static double aliased(double given)
{
    record(given);
    return total();
}
double other_name(double given) __attribute__((alias("aliased")));

static double clean_up(const double *variable)
{
    return total() + *variable;
}

static void other_clauses(void)
{
    double in = 1, out = 1, pointed = 1, *pointer = &pointed;
#pragma acc parallel loop copyin(in) copy(in, out, pointed) copyout(out) copyin(pointer[0:1])                \
                                              reduction(+:in, out, pointed)
    for (int i = 0; i < 64; i++)
        in += i, out += i, pointed += i;
    printf("%g %g %g\n", in, out, pointed);
}

static void address_from_the_host_version(int on_device)
{
    double sum = total(), *address = NULL;
#pragma acc kernels if (on_device)
    address = &sum;
    record(sum);
    sum = 42;
    printf("%g\n", *address);
}

int main(void)
{
#pragma acc data copy(records)
    {
        double own = (own = total(), own * 2), cleaned __attribute__((cleanup(clean_up))) = 2;
        record(own);
        record(scale * doubling());
        record(scale / doubling());
        record(-doubling() * scale + doubling() * scale);
        record(aliased(total()) + other_name(2));
        record(clean_up(&cleaned));
        other_clauses();
        address_from_the_host_version(0);
    }
    for (int i = 0; i < count; i++)
        printf("%g\n", records[i]);
    return 0;
}
