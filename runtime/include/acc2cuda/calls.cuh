/* For a file whose routines call those of other files, where a recursion may close. */
#ifndef ACC2CUDA_CALLS_CUH
#define ACC2CUDA_CALLS_CUH

#include "services.h"

namespace acc2cuda
{
/* For a static initializer. */
template <class... Names>
inline int note_calls(const char *caller, Names... callees)
{
    return (acc2cuda_note_call(caller, callees), ...), 0;
}
} // namespace acc2cuda

#endif
