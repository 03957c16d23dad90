extern "C" __device__ int count_ones(unsigned value)
{
    return __popc(value);
}

extern "C" __device__ int leading_zeros_on_device(unsigned value)
{
    return __clz(value);
}
