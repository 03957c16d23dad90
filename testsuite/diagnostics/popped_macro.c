#define LENGTH 8
#define HALF (LENGTH / 2)
#pragma push_macro("LENGTH")
#undef LENGTH
#define LENGTH 2
#pragma pop_macro("LENGTH")

void f(double *a)
{
#pragma acc update device(a[0:HALF])
}
