/* Each syntax error is reported once, and the parse goes on after it. */
struct point {
    double x y;
    double z;
};

int missing_semicolon(int n)
{
    int a = 1
    int b = 2;
    a = (a + b;
    for (int i = 0; i < n i++) {
        a += i;
    }
    if (a > ) {
        a = 0;
    } else {
        a = 1;
    }
    b = a @ 2;
    return a + b
}

int values[] = {1, 2, , 3};
}
doubel scale(real *x);
point origin;

int unfinished(void)
{
    if (values[0]) {
        return 09 + 1.5x + '';
}
