/* Facts about scalar types, and host access to one entry of any of them. */
#pragma once

#include <batchlas/scalar.h>

#include <float.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The position of a floating type in a table with one entry for each. */
static inline int batchlas_type_index(batchlas_type type) { return (int)type - BATCHLAS_F32; }

static inline bool batchlas_is_complex(batchlas_type type) {
    return type == BATCHLAS_C64 || type == BATCHLAS_C128;
}

static inline bool batchlas_is_single(batchlas_type type) {
    return type == BATCHLAS_F32 || type == BATCHLAS_C64;
}

static inline batchlas_type batchlas_real_type(batchlas_type type) {
    return batchlas_is_single(type) ? BATCHLAS_F32 : BATCHLAS_F64;
}

static inline batchlas_type batchlas_complex_type(batchlas_type type) {
    return batchlas_is_single(type) ? BATCHLAS_C64 : BATCHLAS_C128;
}

/* The type of the same kind in double precision. */
static inline batchlas_type batchlas_wide_type(batchlas_type type) {
    return batchlas_is_complex(type) ? BATCHLAS_C128 : BATCHLAS_F64;
}

static inline double batchlas_epsilon(batchlas_type type) {
    return batchlas_is_single(type) ? FLT_EPSILON : DBL_EPSILON;
}

static inline bool batchlas_is_zero(batchlas_scalar x) { return x.re == 0 && x.im == 0; }

static inline bool batchlas_is_one(batchlas_scalar x) { return x.re == 1 && x.im == 0; }

const char *batchlas_type_name(batchlas_type type);

/* `entries` past `data`. Null stays null, so that shape-only views can be sliced. */
static inline void *batchlas_advance(void *data, batchlas_type type, int64_t entries) {
    return data ? (char *)data + entries * (int64_t)batchlas_type_size(type) : NULL;
}

batchlas_scalar batchlas_load(batchlas_type type, const void *entry);
void batchlas_store(batchlas_type type, void *entry, batchlas_scalar value);

#ifdef __cplusplus
}
#endif
