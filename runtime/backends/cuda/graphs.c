/* Graphs of kernels in a row. */
#include "runtime/backends/cuda/calls.h"

#include <stdlib.h>

typedef struct {
    int device;
    cudaGraph_t graph; /* the nodes are its own */
    cudaGraphExec_t executable;
    cudaGraphNode_t nodes[];
} Graph;

static struct cudaKernelNodeParams node_for(const acc2cuda_kernel *kernel)
{
    return (struct cudaKernelNodeParams){.func = (void *)kernel->function,
                                         .gridDim = {kernel->grid[0], kernel->grid[1], kernel->grid[2]},
                                         .blockDim = {kernel->block[0], kernel->block[1], kernel->block[2]},
                                         .sharedMemBytes = (unsigned)kernel->shared_bytes,
                                         .kernelParams = kernel->arguments};
}

void *a2c_backend_graph(int device, const acc2cuda_kernel *kernels, size_t count)
{
    Graph *graph = a2c_allocate(sizeof *graph + count * sizeof(cudaGraphNode_t));
    graph->device = device;
    a2c_cuda_use(device);
    cudaError_t error = cudaGraphCreate(&graph->graph, 0);
    for (size_t i = 0; error == cudaSuccess && i < count; i++) {
        struct cudaKernelNodeParams node = node_for(&kernels[i]);
        bool is_early = i > 0 && kernels[i].awaits && a2c_cuda_has_early_edges();
        bool follows = i > 0 && !is_early;
        error = cudaGraphAddKernelNode(&graph->nodes[i], graph->graph, follows ? &graph->nodes[i - 1] : NULL,
                                       follows, &node);
        if (error == cudaSuccess && is_early)
            error = a2c_cuda_add_early_edge(graph->graph, graph->nodes[i - 1], graph->nodes[i]);
    }
    if (error == cudaSuccess)
        error = cudaGraphInstantiateWithFlags(&graph->executable, graph->graph, 0);
    if (error == cudaSuccess)
        return graph;
    /* A kernel's fault comes again with the next call. */
    a2c_backend_drop_graph(graph);
    (void)cudaGetLastError();
    return NULL;
}

void a2c_backend_change_graph(void *handle, size_t index, const acc2cuda_kernel *kernel)
{
    Graph *graph = handle;
    struct cudaKernelNodeParams node = node_for(kernel);
    a2c_cuda_use(graph->device);
    CHECK(graph->device, cudaGraphExecKernelNodeSetParams, graph->executable, graph->nodes[index], &node);
}

void a2c_backend_launch_graph(const Stream *stream, void *handle, const Site *sites)
{
    (void)sites;
    a2c_cuda_use(stream->device);
    CHECK(stream->device, cudaGraphLaunch, ((Graph *)handle)->executable, stream->handle);
}

/* One that is running is freed when it ends. */
void a2c_backend_drop_graph(void *handle)
{
    Graph *graph = handle;
    if (graph->executable)
        (void)cudaGraphExecDestroy(graph->executable);
    if (graph->graph)
        (void)cudaGraphDestroy(graph->graph);
    free(graph);
}

bool a2c_backend_is_captured(const Stream *stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (stream->handle) { /* the default stream cannot be */
        a2c_cuda_use(stream->device);
        CHECK(stream->device, cudaStreamIsCapturing, stream->handle, &status);
    }
    return status != cudaStreamCaptureStatusNone;
}
