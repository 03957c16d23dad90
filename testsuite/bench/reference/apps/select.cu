// Three calls of CUB.
#include "../reference.cuh"

#include <cub/cub.cuh>

struct Lively {
    __device__ bool operator()(float energy) const { return energy > 0.5f; }
};

void selection()
{
    int n = 1 << 26;
    Array<int> count(n, [](size_t i) { return 8 * bench_input(i); }), offset(n), kept(1);
    Array<float> energy(n, [](size_t i) { return bench_input(i + 7); }), alive(n), largest(1);
    Array<long> place(1);
    Array<char> work(1 << 24);
    measure(
        "select.expert",
        [&] {
            OK(cub::DeviceScan::ExclusiveSum(work.dev, work.count, count.dev, offset.dev, n));
            OK(cub::DeviceSelect::If(work.dev, work.count, energy.dev, alive.dev, kept.dev, n, Lively()));
            OK(cub::DeviceReduce::ArgMax(work.dev, work.count, energy.dev, largest.dev, place.dev, n));
        },
        [&] { return 1e-8 * offset.check() + alive.check() + kept.fetch()[0] + place.fetch()[0]; });
}
