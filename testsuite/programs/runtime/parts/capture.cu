/* See ../captured_queue.c. Each function returns whether it failed. */
#include <cuda_runtime.h>

extern "C" int begin_capture(void *stream)
{
    return cudaStreamBeginCapture((cudaStream_t)stream, cudaStreamCaptureModeGlobal) != cudaSuccess;
}

extern "C" int end_capture_and_launch(void *stream, int times)
{
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    bool failed = cudaStreamEndCapture((cudaStream_t)stream, &graph) != cudaSuccess ||
                  cudaGraphInstantiateWithFlags(&executable, graph, 0) != cudaSuccess;
    for (int i = 0; i < times && !failed; i++)
        failed = cudaGraphLaunch(executable, (cudaStream_t)stream) != cudaSuccess;
    return failed || cudaGraphExecDestroy(executable) != cudaSuccess ||
           cudaGraphDestroy(graph) != cudaSuccess;
}
