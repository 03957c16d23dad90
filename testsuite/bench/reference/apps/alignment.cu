// Diagonals of tiles, and a diagonal of cells within each.
#include "../reference.cuh"

#include <algorithm>

enum { TILE = 64 };

__global__ void align_tiles(int width, int diagonal, int lowest, const char *a, const char *b, int *cost)
{
    __shared__ int tile[TILE + 1][TILE + 2];
    __shared__ char letters[TILE];
    int t = threadIdx.x, top = (lowest + blockIdx.x) * TILE, left = diagonal * TILE - top,
        *corner = cost + (long)top * width + left;
    char mine = a[top + t];
    letters[t] = b[left + t], tile[0][0] = corner[0], tile[0][t + 1] = corner[t + 1],
    tile[t + 1][0] = corner[(t + 1) * width];
    __syncthreads();
    for (int j = -t; j < 2 * TILE - 1 - t; j++) {
        if (j >= 0 && j < TILE)
            tile[t + 1][j + 1] =
                min(tile[t][j] + (mine != letters[j]), 1 + min(tile[t][j + 1], tile[t + 1][j]));
        __syncthreads();
    }
    for (int i = 1; i <= TILE; i++)
        corner[i * width + t + 1] = tile[i][t + 1];
}

void alignment()
{
    int n = 8192, width = n + 1, tiles = n / TILE;
    Array<char> a(n, [](size_t i) { return 4 * bench_input(i); }),
        b(n, [&](size_t i) { return 4 * bench_input(i + n); });
    Array<int> cost((size_t)width * width, [&](size_t c) {
        return c < (size_t)width ? c : c % width ? 0 : c / width;
    });
    measure(
        "alignment.expert",
        [&] {
            for (int d = 0; d < 2 * tiles - 1; d++) {
                int lowest = std::max(0, d - tiles + 1);
                align_tiles<<<std::min(d, tiles - 1) - lowest + 1, TILE>>>(width, d, lowest, a.dev, b.dev,
                                                                           cost.dev);
            }
        },
        [&] { return cost.check(); });
}
