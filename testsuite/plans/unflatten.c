/* A loop that divides its index into a row and a column becomes two loops. */
float a[1 << 20];

void accepts(int rows, int columns)
{
#pragma acc parallel loop
    for (int at = 0; at < rows * columns; at++)
        a[at] = at / columns;
}

void starts_at_one(void)
{
#pragma acc parallel loop
    for (int at = 1; at < 1000; at++)
        a[at] = at / 100;
}

void short_rows(void)
{
#pragma acc parallel loop
    for (int at = 0; at < 1000; at++)
        a[at] = at / 10;
}

void last_row_is_partial(void)
{
#pragma acc parallel loop
    for (int at = 0; at < 1050; at++)
        a[at] = at / 100;
}
