void mistakes(int n, float **grid, float *line, float *forgotten)
{
#pragma mint copy(line, toDevice, n)
    line[0] = 0;
#pragma mint for
    for (int i = 0; i < n; i++)
        line[i] = 0;
#pragma mint copy(grid, toDevice, n)
#pragma mint parallel
    {
#pragma mint for tile(16, 16)
        for (int i = 0; i < n; i++)
            grid[0][i] = forgotten[i];
    }
}
