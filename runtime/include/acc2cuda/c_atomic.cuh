/* C11's _Atomic objects in host code, as plain objects that every access reaches through __atomic builtins.
 */
#ifndef ACC2CUDA_C_ATOMIC_CUH
#define ACC2CUDA_C_ATOMIC_CUH

namespace acc2cuda
{
/* Stands for an object in one expression. */
template <class T>
struct AtomicObject {
    T *object;

    T load() const
    {
        T value;
        __atomic_load(object, &value, __ATOMIC_SEQ_CST);
        return value;
    }

    T operator=(T value) const
    {
        __atomic_store(object, &value, __ATOMIC_SEQ_CST);
        return value;
    }

    /* Returns the value before. */
    template <class Compute>
    T update(Compute compute) const
    {
        for (T old = load();;) {
            T value = (T)compute(old);
            if (__atomic_compare_exchange(object, &old, &value, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
                return old;
        }
    }

    T operator++() const { return *this += 1; }
    T operator--() const { return *this -= 1; }
    T operator++(int) const
    {
        return update([](T old) { return old + 1; });
    }
    T operator--(int) const
    {
        return update([](T old) { return old - 1; });
    }

#define ACC2CUDA_OPERATOR(op)                                                                                \
    template <class Operand>                                                                                 \
    T operator op##=(Operand operand) const                                                                  \
    {                                                                                                        \
        return (T)(update([=](T old) { return old op operand; }) op operand);                                \
    }
    ACC2CUDA_OPERATOR(+)
    ACC2CUDA_OPERATOR(-)
    ACC2CUDA_OPERATOR(*)
    ACC2CUDA_OPERATOR(/)
    ACC2CUDA_OPERATOR(%)
    ACC2CUDA_OPERATOR(&)
    ACC2CUDA_OPERATOR(|)
    ACC2CUDA_OPERATOR(^)
    ACC2CUDA_OPERATOR(<<)
    ACC2CUDA_OPERATOR(>>)
#undef ACC2CUDA_OPERATOR
};

template <class T>
inline AtomicObject<T> atomic_object(const volatile T &object)
{
    return {(T *)&object};
}
} // namespace acc2cuda

#endif
