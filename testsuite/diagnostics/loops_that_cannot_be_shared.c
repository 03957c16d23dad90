void loops(int n, float a[100][100])
{
#pragma acc parallel loop
    for (int i = 1; i < n; i *= 2)
        a[0][i] = 0;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        if (a[0][i] == 0)
            break;
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++) {
        a[i][0] = 0;
        for (int j = 1; j < n; j++)
            a[i][j] = 1;
    }
#pragma acc parallel loop tile(4, 4, 4)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = 1;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 0; a[i][j] > 0; j++)
            a[i][j] = 0;
#pragma acc loop
    for (int i = 0; i < n; i++)
        a[i][i] = 1;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
#pragma acc loop
        for (int j = 1; j < n; j++)
            if (a[i][j] > a[i][0]) {
#pragma acc atomic
                a[i][0] += a[i][j];
            }
}
