/* Threads that together want ten times the heap for work arrays, three arrays each, take turns. */
/* test: self-checking */
/* test: sources parts/crowded_heap.cu */
/* test: environment ACC2CUDA_HEAP=4 */
int count_overwritten(void);

int main(void)
{
    return count_overwritten() != 0;
}
