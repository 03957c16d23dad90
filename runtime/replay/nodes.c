#include "runtime/replay/nodes.h"

#include <string.h>

size_t a2c_node_length(const Run *run, size_t first)
{
    const Small *start = &run->launches[first].small;
    size_t count = 0;
    for (int words = 0; first + count < run->count; count++) {
        const Small *small = &run->launches[first + count].small;
        words += small->count;
        if (!small->count || small->runner.function != start->runner.function ||
            words > ACC2CUDA_SMALL_RUN_WORDS)
            break;
    }
    return count ? count : 1;
}

void a2c_describe_node(Node *node, const Run *run)
{
    const Recorded *launches = run->launches + node->first;
    if (node->count == 1) {
        node->kernel = launches->kernel;
        return;
    }
    acc2cuda_small_run *parameter = &node->parameter;
    *parameter = (acc2cuda_small_run){0};
    for (const Recorded *launch = launches; launch < launches + node->count; launch++) {
        memcpy(parameter->words + parameter->count, launch->small.words,
               sizeof(acc2cuda_word) * (size_t)launch->small.count);
        parameter->count += (acc2cuda_word)launch->small.count;
    }
    acc2cuda_entry runner = launches->small.runner;
    node->address = parameter;
    node->kernel = (acc2cuda_kernel){.function = runner.function,
                                     .grid = {1, 1, 1},
                                     .block = {1 << ACC2CUDA_SMALL_THREAD_BITS, 1, 1},
                                     .arguments = runner.run ? (void *)parameter : &node->address,
                                     .closure_bytes = sizeof *parameter,
                                     .run = runner.run,
                                     .awaits = launches->small.awaits};
}
