/* Brackets for deferred waits, as objects, so that they close however their scope is left. */
#ifndef ACC2CUDA_DEFERRAL_CUH
#define ACC2CUDA_DEFERRAL_CUH

#include <acc2cuda/abi.h>

namespace acc2cuda
{

/* While it lives, regions are not waited for. */
struct DeferWaits {
    DeferWaits() { acc2cuda_defer_begin(); }
    DeferWaits(const DeferWaits &) = delete;
    ~DeferWaits() { acc2cuda_defer_end(); }
};

/* As in `(WaitNow(), printf(...))`: finishes deferred work, and defers none until the expression is done. */
class WaitNow
{
  public:
    WaitNow() : depth(acc2cuda_defer_suspend()) {}
    WaitNow(const WaitNow &) = delete;
    ~WaitNow() { acc2cuda_defer_resume(depth); }

  private:
    int depth;
};

} // namespace acc2cuda

#endif
