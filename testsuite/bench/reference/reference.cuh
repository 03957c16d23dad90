// What the references share: device arrays, their check values, and the timing loop.
#pragma once

#include "../bench.h"

#include <type_traits>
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

// Those of apps/. Unlike a compiler, they may change the layout and drop temporaries without proof. None
// fuses time steps.
void fdtd2d();
void gray_scott();
void shallow_water();
void lattice_boltzmann();
void conjugate_gradient();
void multigrid();
void adi();
void page_rank();
void k_means();
void alignment();
void selection();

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
    // From value_at(i), on the host.
    template <class Values, class = std::invoke_result_t<Values, size_t>>
    Array(size_t n, Values value_at) : Array(tabulated(n, value_at))
    {
    }
    explicit Array(size_t n) : Array(std::vector<T>(n)) {}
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
    std::vector<T> fetch() const
    {
        std::vector<T> host(count);
        OK(cudaMemcpy(host.data(), dev, count * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }
    // The check value of term(element).
    template <class Term>
    double check_of(Term term) const
    {
        std::vector<T> host = fetch();
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += term(host[i]) * bench_input(i + 3);
        return sum;
    }

  private:
    template <class Values>
    static std::vector<T> tabulated(size_t n, Values value_at)
    {
        std::vector<T> values(n);
        for (size_t i = 0; i < n; i++)
            values[i] = (T)value_at(i);
        return values;
    }
};

// The graph of what work(stream) launches.
template <class Work>
static cudaGraphExec_t capture(Work work)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work(stream);
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&ready, graph, 0));
    return ready;
}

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
