/* A target with too little shared memory for two steps of a tile. */
/* test: flags --arch=sm_60 --disable=fusion */
enum { N = 128 };
typedef double Plane[N][N];

void no_room(int steps, Plane *u, Plane *v)
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop collapse(3)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                for (int k = 1; k < N - 1; k++)
                    v[i][j][k] = u[i - 1][j][k] + u[i][j + 1][k] + u[i][j][k + 1];
        Plane *old = u;
        u = v;
        v = old;
    }
}
