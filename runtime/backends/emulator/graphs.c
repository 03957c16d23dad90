/* A graph keeps its own copies of the arguments, as CUDA's does, so that a change that is not passed on
 * shows. */
#include "runtime/backends/backend.h"
#include "runtime/core/containers.h"

#include <stdlib.h>

typedef struct {
    size_t count;
    acc2cuda_kernel kernels[];
} Graph;

void *a2c_backend_graph(int device, const acc2cuda_kernel *kernels, size_t count)
{
    (void)device;
    Graph *graph = a2c_allocate(sizeof *graph + count * sizeof *kernels);
    graph->count = count;
    for (size_t i = 0; i < count; i++)
        a2c_backend_change_graph(graph, i, &kernels[i]);
    return graph;
}

void a2c_backend_change_graph(void *handle, size_t index, const acc2cuda_kernel *kernel)
{
    acc2cuda_kernel *node = &((Graph *)handle)->kernels[index];
    free(node->arguments);
    *node = *kernel;
    node->arguments = a2c_duplicate(kernel->arguments, kernel->closure_bytes);
}

void a2c_backend_launch_graph(const Stream *stream, void *handle, const Site *sites)
{
    const Graph *graph = handle;
    for (size_t i = 0; i < graph->count; i++)
        a2c_backend_launch(stream, &graph->kernels[i], &sites[i]);
}

void a2c_backend_drop_graph(void *handle)
{
    Graph *graph = handle;
    for (size_t i = 0; i < graph->count; i++)
        free(graph->kernels[i].arguments);
    free(graph);
}

bool a2c_backend_is_captured(const Stream *stream)
{
    (void)stream;
    return false;
}
