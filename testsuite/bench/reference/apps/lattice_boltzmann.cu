// A plane for each speed; pull and collide in one kernel.
#include "../reference.cuh"

#include <utility>

#define LATTICE                                                                                              \
    const int along_x[] = {0, 1, 0, -1, 0, 1, -1, -1, 1};                                                    \
    const float weight[] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,                                  \
                            1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36}

__global__ void pull_and_collide(int n, float omega, const char *__restrict__ solid,
                                 const float *__restrict__ in, float *__restrict__ out)
{
    LATTICE;
    const int along_y[] = {0, 0, 1, 0, -1, 1, 1, -1, -1}, opposite[] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
    int x = blockIdx.x * 256 + threadIdx.x, y = blockIdx.y, c = y * n + x;
    int column[] = {x < n - 1 ? x + 1 : 0, x, x ? x - 1 : n - 1},
        row[] = {y < n - 1 ? y + 1 : 0, y, y ? y - 1 : n - 1};
    float f[9], density = 0, ux = 0, uy = 0;
#pragma unroll
    for (int k = 0; k < 9; k++) {
        f[k] = in[k * n * n + row[along_y[k] + 1] * n + column[along_x[k] + 1]];
        density += f[k], ux += along_x[k] * f[k], uy += along_y[k] * f[k];
    }
    ux /= density, uy /= density;
    bool blocked = solid[c];
#pragma unroll
    for (int k = 0; k < 9; k++) {
        float u = along_x[k] * ux + along_y[k] * uy;
        float rest = weight[k] * density * (1 + 3 * u + 4.5f * u * u - 1.5f * (ux * ux + uy * uy));
        out[k * n * n + c] = blocked ? f[opposite[k]] : f[k] + omega * (rest - f[k]);
    }
}

void lattice_boltzmann()
{
    LATTICE;
    size_t n = 4096, count = n * n;
    Array<char> solid(count, [&](size_t c) { return c % n / 16 % 8 == 3 && c / n / 16 % 8 == 3; });
    Array<float> f(9 * count, [&](size_t i) {
        return weight[i / count] * (1 + 0.1f * along_x[i / count] + 0.1f * (float)bench_input(i % count));
    });
    Array<float> next(9 * count);
    measure(
        "lattice_boltzmann.expert",
        [&] {
            for (int t = 0; t < 40; t++, std::swap(f.dev, next.dev))
                pull_and_collide<<<dim3(n / 256, n), 256>>>(n, 1.2f, solid.dev, f.dev, next.dev);
        },
        [&] {
            std::vector<float> host = f.fetch();
            double sum = 0;
            for (size_t i = 0; i < host.size(); i++)
                sum += (i / count + 1.0) * host[i] * bench_input(i % count + 3);
            return sum;
        });
}
