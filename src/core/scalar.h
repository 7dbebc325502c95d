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

/* batchlas_type_size, for loops over entries. */
static inline int64_t batchlas_entry_bytes(batchlas_type type) {
    return type == BATCHLAS_C128                          ? 16
           : type == BATCHLAS_F64 || type == BATCHLAS_C64 ? 8
           : type == BATCHLAS_F32 || type == BATCHLAS_I32 ? 4
                                                          : 0;
}

/* `entries` past `data`. Null stays null, so that shape-only views can be sliced. */
static inline void *batchlas_advance(void *data, batchlas_type type, int64_t entries) {
    return data ? (char *)data + entries * batchlas_entry_bytes(type) : NULL;
}

static inline batchlas_scalar batchlas_load(batchlas_type type, const void *entry) {
    const float *single = (const float *)entry;
    const double *wide = (const double *)entry;
    switch (type) {
    case BATCHLAS_F32:
        return batchlas_real(single[0]);
    case BATCHLAS_F64:
        return batchlas_real(wide[0]);
    case BATCHLAS_C64:
        return batchlas_complex(single[0], single[1]);
    case BATCHLAS_C128:
        return batchlas_complex(wide[0], wide[1]);
    default:
        return batchlas_real(*(const int32_t *)entry);
    }
}

static inline void batchlas_store(batchlas_type type, void *entry, batchlas_scalar value) {
    const double parts[] = {value.re, value.im};
    if (type == BATCHLAS_I32) {
        *(int32_t *)entry = (int32_t)value.re;
        return;
    }
    for (int part = 0; part <= batchlas_is_complex(type); part++) {
        if (batchlas_is_single(type))
            ((float *)entry)[part] = (float)parts[part];
        else
            ((double *)entry)[part] = parts[part];
    }
}

#ifdef __cplusplus
}
#endif
