// The cell that a serial wavefront would have chosen, as for the place of the best score. A thread runs its
// cells in order, so its choice is compared with the others' as in choices.cuh. Each row of tiles keeps its
// best in the workspace, and the last tile compares those.
#ifndef ACC2CUDA_WAVEFRONT_CHOICES_CUH
#define ACC2CUDA_WAVEFRONT_CHOICES_CUH

#include <acc2cuda/choices.cuh>

namespace acc2cuda
{

// The tiles of a row come in different launches, one after another.
template <class Op, class V, class Write>
__device__ __forceinline__ void add_to_row(const Gathered<Op, V, Write> &part, char *&of_rows, unsigned rows,
                                           unsigned row, bool is_first)
{
    V of_tile = reduce_block<Op>(part.own);
    V *of_row = (V *)of_rows + row;
    if (threadIdx.x == 0)
        *of_row = is_first ? of_tile : Op::combine(*of_row, of_tile);
    of_rows += part.bytes(rows);
}

// As `gather`, in every launch of a wavefront. The workspace is that for a block to each row of tiles.
template <class Tiles, class Finish, class... Parts>
__device__ __forceinline__ void gather_tiles(void *workspace, Tiles tiles, long diagonal, Finish finish,
                                             Parts... parts)
{
    unsigned rows = (unsigned)tiles.down, row = (unsigned)tiles.first_row(diagonal) + blockIdx.x;
    char *of_rows = (char *)workspace + ACC2CUDA_WORKSPACE_HEADER;
    (add_to_row(parts, of_rows, rows, row, diagonal == tiles.first_diagonal(row)), ...);
    if (diagonal < tiles.first_diagonal(rows - 1) + tiles.across - 1)
        return;
    __syncthreads();
    of_rows = (char *)workspace + ACC2CUDA_WORKSPACE_HEADER;
    (parts.collect(of_rows, rows), ...);
    if (threadIdx.x == 0)
        finish();
}

} // namespace acc2cuda

#endif
