/* One step of the heat equation. -DPLAIN leaves this file empty, since step_in_another_file.c then includes
 * it. */
#if !defined PLAIN || defined INCLUDED
void step(int n, const double *from, double *to)
{
#pragma acc parallel loop collapse(2) present(from, to)
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++) {
            int c = y * n + x;
            to[c] = 0.2 * (from[c] + from[c - 1] + from[c + 1] + from[c - n] + from[c + n]);
        }
}
#endif
