/* Pairs of runtime calls as C++ objects, so that the second is made however a scope is left. */
#ifndef ACC2CUDA_SCOPES_CUH
#define ACC2CUDA_SCOPES_CUH

#include <acc2cuda/abi.h>

namespace acc2cuda
{

/* Ends the region of a `declare` directive with its block. */
class EndWithScope
{
  public:
    EndWithScope(acc2cuda_region *region) : region(region) {}
    EndWithScope(const EndWithScope &) = delete;
    ~EndWithScope() { acc2cuda_end(region); }

  private:
    acc2cuda_region *region;
};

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
