/* Scalar types, scalar arguments and typed pointers. */
#ifndef BATCHLAS_SCALAR_H
#define BATCHLAS_SCALAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#ifndef BATCHLAS_DETAIL_KERNELS /* the library's own, which would each take a second to parse it */
#include <complex>
#endif
extern "C" {
#endif

typedef enum batchlas_type {
    BATCHLAS_F32 = 101,
    BATCHLAS_F64,
    BATCHLAS_C64,  /* two floats; aligned to 8 bytes on a CUDA queue */
    BATCHLAS_C128, /* two doubles; aligned to 16 bytes on a CUDA queue */
    BATCHLAS_I32   /* pivots, info and indices */
} batchlas_type;

/* Complex entries that C, C++ and device code can all name. */
typedef struct batchlas_c64 {
    float re, im;
} batchlas_c64;

typedef struct batchlas_c128 {
    double re, im;
} batchlas_c128;

/* Bytes in one entry; 0 for a value that is not a type. */
size_t batchlas_type_size(batchlas_type type);

/* An argument such as alpha. It is rounded to the operands' type; real operands refuse an imaginary part. */
typedef struct batchlas_scalar {
    double re, im;
} batchlas_scalar;

static inline batchlas_scalar batchlas_complex(double re, double im) {
    const batchlas_scalar scalar = {re, im};
    return scalar;
}

static inline batchlas_scalar batchlas_real(double re) { return batchlas_complex(re, 0); }

/* A pointer with its type and constness. Make one with BATCHLAS_PTR(p). */
typedef struct batchlas_ptr {
    void *data;
    batchlas_type type;
    bool read_only;
} batchlas_ptr;

/* For pointers that BATCHLAS_PTR cannot read: void *, cuComplex *, or NULL for a shape-only view. */
static inline batchlas_ptr batchlas_ptr_as(void *data, batchlas_type type) {
    const batchlas_ptr ptr = {data, type, false};
    return ptr;
}

static inline batchlas_ptr batchlas_const_ptr_as(const void *data, batchlas_type type) {
    const batchlas_ptr ptr = {(void *)(uintptr_t)data, type, true};
    return ptr;
}

#ifdef __cplusplus
}

namespace batchlas_detail {
constexpr batchlas_type type_of(const float *) { return BATCHLAS_F32; }
constexpr batchlas_type type_of(const double *) { return BATCHLAS_F64; }
#ifndef BATCHLAS_DETAIL_KERNELS
constexpr batchlas_type type_of(const std::complex<float> *) { return BATCHLAS_C64; }
constexpr batchlas_type type_of(const std::complex<double> *) { return BATCHLAS_C128; }
#endif
constexpr batchlas_type type_of(const batchlas_c64 *) { return BATCHLAS_C64; }
constexpr batchlas_type type_of(const batchlas_c128 *) { return BATCHLAS_C128; }
constexpr batchlas_type type_of(const int32_t *) { return BATCHLAS_I32; }
template <class T> batchlas_ptr ptr(T *p) { return batchlas_ptr_as(p, type_of(static_cast<T *>(nullptr))); }
template <class T> batchlas_ptr ptr(const T *p) { return batchlas_const_ptr_as(p, type_of(p)); }
} // namespace batchlas_detail

#define BATCHLAS_PTR(p) batchlas_detail::ptr(p)
#else
/* Mutable pointers take a path of their own, or gcc warns about outputs that are not yet initialised. */
/* clang-format off */
#define BATCHLAS_PTR(p)                                                                                   \
    _Generic((p), const float *: batchlas_const_ptr_as, const double *: batchlas_const_ptr_as,            \
             const float _Complex *: batchlas_const_ptr_as, const batchlas_c64 *: batchlas_const_ptr_as,  \
             const double _Complex *: batchlas_const_ptr_as, const batchlas_c128 *: batchlas_const_ptr_as, \
             const int32_t *: batchlas_const_ptr_as, default: batchlas_ptr_as)                            \
    ((p), _Generic(*(p), float: BATCHLAS_F32, double: BATCHLAS_F64, float _Complex: BATCHLAS_C64,         \
                   batchlas_c64: BATCHLAS_C64, double _Complex: BATCHLAS_C128,                            \
                   batchlas_c128: BATCHLAS_C128, int32_t: BATCHLAS_I32))
/* clang-format on */
#endif
#endif
