/* C11's _Atomic objects in host code, as plain objects that every access reaches through __atomic builtins.
 */
#ifndef ACC2CUDA_C_ATOMIC_CUH
#define ACC2CUDA_C_ATOMIC_CUH

namespace acc2cuda
{
namespace c11
{
template <class T>
struct Plain {
    using type = T;
};

template <class T>
inline T load(const volatile T *object, int order)
{
    T value;
    __atomic_load((T *)object, &value, order);
    return value;
}

template <class T>
inline void store(volatile T *object, typename Plain<T>::type value, int order)
{
    __atomic_store((T *)object, &value, order);
}

template <class T>
inline void init(volatile T *object, typename Plain<T>::type value)
{
    store(object, value, __ATOMIC_RELAXED);
}

template <class T>
inline T exchange(volatile T *object, typename Plain<T>::type value, int order)
{
    T old;
    __atomic_exchange((T *)object, &value, &old, order);
    return old;
}

template <class T>
inline bool compare_exchange_strong(volatile T *object, T *expected, typename Plain<T>::type value,
                                    int success, int failure)
{
    return __atomic_compare_exchange((T *)object, expected, &value, false, success, failure);
}

template <class T>
inline bool compare_exchange_weak(volatile T *object, T *expected, typename Plain<T>::type value, int success,
                                  int failure)
{
    return compare_exchange_strong(object, expected, value, success, failure);
}

/* Returns the value before. */
template <class T, class Compute>
inline T update(volatile T *object, Compute compute)
{
    T old = load(object, __ATOMIC_RELAXED);
    while (!compare_exchange_strong(object, &old, (T)compute(old), __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
    }
    return old;
}

#define ACC2CUDA_FETCH(name, op)                                                                             \
    template <class T, class Operand>                                                                        \
    inline T fetch_##name(volatile T *object, Operand operand, int)                                          \
    {                                                                                                        \
        return update(object, [=](T old) { return old op operand; });                                        \
    }
ACC2CUDA_FETCH(add, +)
ACC2CUDA_FETCH(sub, -)
ACC2CUDA_FETCH(and, &)
ACC2CUDA_FETCH(or, |)
ACC2CUDA_FETCH(xor, ^)
#undef ACC2CUDA_FETCH

inline void thread_fence(int order)
{
    __atomic_thread_fence(order);
}
inline void signal_fence(int order)
{
    __atomic_signal_fence(order);
}
inline bool is_lock_free(unsigned long size)
{
    return size <= sizeof(long) && !(size & (size - 1));
}

template <class T>
struct Object {
    T *object;

    T load() const { return c11::load(object, __ATOMIC_SEQ_CST); }
    T operator=(T value) const { return store(object, value, __ATOMIC_SEQ_CST), value; }
    T operator++() const { return *this += 1; }
    T operator--() const { return *this -= 1; }
    T operator++(int) const { return fetch_add(object, 1, __ATOMIC_SEQ_CST); }
    T operator--(int) const { return fetch_sub(object, 1, __ATOMIC_SEQ_CST); }

#define ACC2CUDA_OPERATOR(op)                                                                                \
    template <class Operand>                                                                                 \
    T operator op##=(Operand operand) const                                                                  \
    {                                                                                                        \
        return (T)(update(object, [=](T old) { return old op operand; }) op operand);                        \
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
} // namespace c11

template <class T>
inline c11::Object<T> atomic_object(const volatile T &object)
{
    return {(T *)&object};
}
} // namespace acc2cuda

#endif
