// One kernel a step, between two sets of fields.
#include "../reference.cuh"

#include <cmath>
#include <utility>

__global__ void yee(int n, double pulse, const double *__restrict__ ez, const double *__restrict__ hx,
                    const double *__restrict__ hy, double *__restrict__ ez2, double *__restrict__ hx2,
                    double *__restrict__ hy2)
{
    int j = blockIdx.x * 128 + threadIdx.x, i = blockIdx.y * 2 + threadIdx.y, c = i * n + j;
    double e = ez[c], x = hx[c], y = hy[c];
    if (j < n - 1)
        x -= 0.5 * (ez[c + 1] - e);
    if (i < n - 1)
        y += 0.5 * (ez[c + n] - e);
    if (i > 0 && j > 0 && i < n - 1 && j < n - 1)
        e += 0.5 * ((y - (hy[c - n] + 0.5 * (e - ez[c - n]))) - (x - (hx[c - 1] - 0.5 * (e - ez[c - 1]))));
    ez2[c] = i == n / 2 && j == n / 3 ? e + pulse : e;
    hx2[c] = x;
    hy2[c] = y;
}

void fdtd2d()
{
    int n = 8192;
    Array<double> ez(n * n, bench_input), hx(n * n), hy(n * n), ez2(n * n), hx2(n * n), hy2(n * n);
    auto square = [](double x) { return x * x; };
    measure(
        "fdtd2d.expert",
        [&] {
            for (int t = 0; t < 24; t++) {
                yee<<<dim3(n / 128, n / 2), dim3(128, 2)>>>(n, sin(0.3 * t), ez.dev, hx.dev, hy.dev, ez2.dev,
                                                            hx2.dev, hy2.dev);
                std::swap(ez.dev, ez2.dev), std::swap(hx.dev, hx2.dev), std::swap(hy.dev, hy2.dev);
            }
        },
        [&] { return ez.check_of(square) + 0.5 * hx.check_of(square) + 0.25 * hy.check_of(square); });
}
