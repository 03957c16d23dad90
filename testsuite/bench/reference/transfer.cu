// A round trip of pageable memory: directly, pinned beforehand, and staged through pinned slots.
#include "reference.cuh"

#include <cstring>
#include <string>
#include <thread>

__global__ void halve(double *x)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    x[i] = 0.5 * x[i] + 1;
}

// Each thread moves its share of pageable memory through two pinned slots of its own.
struct Stager {
    static constexpr int THREADS = 8;
    static constexpr size_t CHUNK = 2 << 20;
    char *slots;
    cudaStream_t stream[THREADS][2];
    Stager()
    {
        OK(cudaMallocHost(&slots, 2 * THREADS * CHUNK));
        for (auto &pair : stream)
            for (auto &s : pair)
                OK(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
    }
    void share(int t, char *dev, char *host, size_t chunks, bool to_device)
    {
        auto slot = [&](size_t c) { return slots + (2 * t + c % 2) * CHUNK; };
        for (size_t c = 0; c <= chunks; c++) {
            if (to_device && c < chunks) {
                cudaStreamSynchronize(stream[t][c % 2]);
                memcpy(slot(c), host + c * CHUNK, CHUNK);
                cudaMemcpyAsync(dev + c * CHUNK, slot(c), CHUNK, cudaMemcpyHostToDevice, stream[t][c % 2]);
            } else if (!to_device) {
                if (c < chunks)
                    cudaMemcpyAsync(slot(c), dev + c * CHUNK, CHUNK, cudaMemcpyDeviceToHost,
                                    stream[t][c % 2]);
                if (c == 0)
                    continue;
                cudaStreamSynchronize(stream[t][(c - 1) % 2]);
                memcpy(host + (c - 1) * CHUNK, slot(c - 1), CHUNK);
            }
        }
    }
    void move(void *dev, void *host, size_t bytes, bool to_device)
    {
        std::vector<std::thread> team;
        size_t part = bytes / THREADS;
        for (int t = 0; t < THREADS; t++)
            team.emplace_back(
                [=] { share(t, (char *)dev + t * part, (char *)host + t * part, part / CHUNK, to_device); });
        for (auto &thread : team)
            thread.join();
        cudaDeviceSynchronize();
    }
};

void transfer()
{
    size_t n = 1 << 27, bytes = 8 * n;
    Stager stager;
    std::vector<double> host(n);
    for (std::string way : {"plain", "pinned_limit", "staged"}) {
        Array<double> x(n, 0);
        OK(cudaMemcpy(host.data(), x.dev, bytes, cudaMemcpyDeviceToHost));
        if (way == "pinned_limit")
            OK(cudaHostRegister(host.data(), bytes, 0));
        measure(("transfer." + way).c_str(),
                [&] {
                    if (way == "staged")
                        stager.move(x.dev, host.data(), bytes, true);
                    else
                        cudaMemcpy(x.dev, host.data(), bytes, cudaMemcpyHostToDevice);
                    halve<<<n / 256, 256>>>(x.dev);
                    cudaDeviceSynchronize();
                    if (way == "staged")
                        stager.move(x.dev, host.data(), bytes, false);
                    else
                        cudaMemcpy(host.data(), x.dev, bytes, cudaMemcpyDeviceToHost);
                },
                [&] {
                    OK(cudaMemcpy(x.dev, host.data(), bytes, cudaMemcpyHostToDevice));
                    return x.check();
                });
        if (way == "pinned_limit")
            OK(cudaHostUnregister(host.data()));
    }
}
