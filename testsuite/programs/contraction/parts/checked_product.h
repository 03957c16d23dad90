/* Defines PRODUCT, which computes C = 2 A B + C in type T with the factors A_IK and B_KJ. Then
 * C v = 2 A (B v) + C v for any v, which the host can afford to check. */
static void PRODUCT(int m, int n, int depth, int shift)
{
    T *all = malloc(3 * ROOM * sizeof(T)), *a = all + shift, *b = a + ROOM, *c = all + 2 * ROOM;
    for (unsigned e = 0; e < 3 * ROOM; e++)
        all[e] = e < 2 * ROOM ? (int)((e * 2654435761U >> 20) % 7) - 3 : 1;
#pragma acc data copy(all[0 : 3 * ROOM])
#pragma acc parallel loop collapse(2) present(a, b, c)
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            T sum = 0;
            for (int k = 0; k < depth; k++)
                sum += A_IK * B_KJ;
            c[i * n + j] += 2 * sum;
        }

    long folded[LARGEST] = {0};
    for (int k = 0; k < depth; k++)
        for (int j = 0; j < n; j++)
            folded[k] += (long)B_KJ * (j + 1);
    for (int i = 0; i < m; i++) {
        long got = 0, want = 0;
        for (int j = 0; j < n; j++)
            got += ((long)c[i * n + j] - 1) * (j + 1);
        for (int k = 0; k < depth; k++)
            want += 2 * (long)A_IK * folded[k];
        assert(got == want);
    }
    assert(c[m * n] == 1);
    free(all);
}

#undef PRODUCT
#undef T
#undef A_IK
#undef B_KJ
