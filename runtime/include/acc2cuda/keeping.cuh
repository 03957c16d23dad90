/* Brackets for data that stays on the device between regions, as objects, so that they close however their
 * scope is left. */
#ifndef ACC2CUDA_KEEPING_CUH
#define ACC2CUDA_KEEPING_CUH

#include <acc2cuda/abi.h>

namespace acc2cuda
{

/* While it lives, what regions copy may stay on the device. */
struct KeepData {
    KeepData() { acc2cuda_keep_begin(); }
    KeepData(const KeepData &) = delete;
    ~KeepData() { acc2cuda_keep_end(); }
};

/* While it lives, the host has all its data. */
class DataAtHome
{
  public:
    DataAtHome() : depth(acc2cuda_keep_suspend()) {}
    DataAtHome(const DataAtHome &) = delete;
    ~DataAtHome() { acc2cuda_keep_resume(depth); }

  private:
    int depth;
};

template <class T>
inline T *host_reads(T *address)
{
    if (__atomic_load_n(&acc2cuda_keeps_data, __ATOMIC_RELAXED))
        acc2cuda_keep_touch(address, sizeof(T), 0);
    return address;
}

template <class T>
inline T *host_writes(T *address)
{
    if (__atomic_load_n(&acc2cuda_keeps_data, __ATOMIC_RELAXED))
        acc2cuda_keep_touch(address, sizeof(T), 1);
    return address;
}

} // namespace acc2cuda

#endif
