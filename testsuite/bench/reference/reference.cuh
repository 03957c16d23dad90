// What the references share: device arrays, their check values, and the timing loop.
#pragma once

#include "../bench.h"

#include <vector>

#define OK(call)                                                                                             \
    do {                                                                                                     \
        if (int e = (int)(call)) {                                                                           \
            fprintf(stderr, "%s: error %d\n", #call, e);                                                     \
            exit(1);                                                                                         \
        }                                                                                                    \
    } while (0)

void saxpy();
void dot();
void transpose();
void laplace2d();
void heat2d();
void heat3d();
void sgemm();
void dgemm();
void spmv();
void histogram();
void lorenz();
void launch();
void transfer();

inline int blocks(long n, int per_block)
{
    return (int)((n + per_block - 1) / per_block);
}

// Inputs and check values are made on the device, which saves most of a run's time.
constexpr int SETUP_BLOCKS = 1024, SETUP_THREADS = 256;

template <class T>
__global__ void fill(T *values, size_t count, size_t seed, double scale)
{
    for (size_t i = blockIdx.x * SETUP_THREADS + threadIdx.x; i < count; i += SETUP_BLOCKS * SETUP_THREADS)
        values[i] = (T)(bench_input(i + seed) * scale);
}

template <class T>
__global__ void weigh(const T *values, size_t count, size_t seed, double *total)
{
    double sum = 0;
    for (size_t i = blockIdx.x * SETUP_THREADS + threadIdx.x; i < count; i += SETUP_BLOCKS * SETUP_THREADS)
        sum += values[i] * bench_input(i + seed);
    atomicAdd(total, sum);
}

template <class T>
struct Array {
    size_t count;
    T *dev;
    explicit Array(const std::vector<T> &values) : count(values.size())
    {
        OK(cudaMalloc(&dev, count * sizeof(T)));
        OK(cudaMemcpy(dev, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    Array(size_t n, size_t seed, double scale = 1) : count(n)
    {
        OK(cudaMalloc(&dev, count * sizeof(T)));
        fill<<<SETUP_BLOCKS, SETUP_THREADS>>>(dev, count, seed, scale);
        OK(cudaDeviceSynchronize());
    }
    Array(const Array &) = delete;
    ~Array() { cudaFree(dev); }
    double check(size_t seed = 3) const
    {
        Array<double> total(std::vector<double>(1));
        double sum;
        weigh<<<SETUP_BLOCKS, SETUP_THREADS>>>(dev, count, seed, total.dev);
        OK(cudaMemcpy(&sum, total.dev, sizeof sum, cudaMemcpyDeviceToHost));
        return sum;
    }
};

template <class Work, class Check>
static void measure(const char *name, Work work, Check check)
{
    double ms[BENCH_RUNS];
    for (double &t : ms) {
        double start = bench_now();
        work();
        OK(cudaDeviceSynchronize());
        t = bench_now() - start;
        OK(cudaGetLastError());
    }
    bench_report(name, ms, check());
}
