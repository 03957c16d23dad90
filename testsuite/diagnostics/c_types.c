/* Invalid C is refused here, not passed on to nvcc. */
struct cell {
    const int id;
    double weight;
    unsigned flag : 1;
};
struct later;
int twice(int n);

void expressions(struct cell *c, struct cell d, const double *p, struct later *q, int count)
{
    int a[4];
    cuont = 1;
    c->wieght = c.weight + d->weight;
    *p = 1;
    *c = d;
    a = 0;
    3 = count;
    count = d;
    count = a[1.5] + count[1];
    count = p % 2 + (p + p) + ~*p;
    count = twice(1, 2) + twice(d) + count(1);
    count = sizeof *q + q->x + *&d.flag;
    count = d ? 1 : 2;
    count = (int)d + _Generic(p, int: 1);
    count = p;
    p = a;
    undeclared_function(count);
}
