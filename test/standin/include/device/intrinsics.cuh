// The twin of src/device/intrinsics.cuh. It gives no more than that header promises.
#pragma once

#include <cuda_runtime.h>

namespace {

template <class Parameter> const void *kernel_address(void (*kernel)(Parameter)) {
    static_assert(std::is_trivially_copyable_v<Parameter> && sizeof(Parameter) <= 4096);
    const standin::Trampoline call = [](const void *address, const void *parameter) {
        standin::bit_cast<void (*)(Parameter)>(address)(*static_cast<const Parameter *>(parameter));
    };
    standin::register_kernel(reinterpret_cast<const void *>(kernel), call, sizeof(Parameter));
    return reinterpret_cast<const void *>(kernel);
}

template <class T = char> T *shared_memory() { return static_cast<T *>(standin::shared_base()); }

// A kernel may form addresses in a bad item, but not use them. So they point at memory that is never mapped.
template <class T> T *global_address(uintptr_t address) {
    constexpr uintptr_t unmapped = uintptr_t(1) << 55;
    return reinterpret_cast<T *>(!address || address % alignof(T) || address > unmapped ? unmapped : address);
}

template <int Bytes> void copy_async(void *to, const void *from) {
    static_assert(Bytes == 4 || Bytes == 8 || Bytes == 16);
    standin::start_copy(to, from, Bytes);
}

template <int Bytes> void scatter_async(void *to, const void *from) { copy_async<Bytes>(to, from); }

inline void commit_copies() { standin::commit_copies(); }

template <int Pending = 0> void wait_for_copies() { standin::finish_copies(Pending); }

// Reads the address, so that one outside an allocation is caught.
inline void prefetch(const void *address) { (void)*static_cast<const volatile char *>(address); }

inline void multiply_blocks(double (&c)[2], double a, double b) { standin::warp_product(c, a, b); }

inline void multiply_block_pair(double (&c)[2], double (&d)[2], double of_c, double of_d, double b) {
    multiply_blocks(c, of_c, b);
    multiply_blocks(d, of_d, b);
}

} // namespace
