/* Kernels as a user would write them, each of which loads an item, makes one call of <batchlas/device.cuh>, and
 * stores the results. They exist for the shapes below. */
#pragma once

#include <batchlas/batchlas.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With the operands, in order. Right-hand sides have DEVICE_RHS columns. */
typedef enum device_routine {
    DEVICE_GEMM,    /* a, b, c: c = a b - c / 2 */
    DEVICE_TRSM,    /* a, b: the lower triangle, or with `other` the upper */
    DEVICE_POSV,    /* a, b; with `other` a group reads the upper triangle */
    DEVICE_GESV,    /* a, b, pivots; with `other` by getrf and getrs */
    DEVICE_GEQRF,   /* a, tau */
    DEVICE_SYEV,    /* a, w, the values found alone; with `other` a group has the fewest lanes */
    DEVICE_GESVD,   /* a, s, u, vh */
    DEVICE_INVERSE, /* a, the inverse. From here on there is no group's form. */
    DEVICE_GELS,    /* a, b, x */
    DEVICE_POLAR,   /* a, u, p; with `other` and a real square item, from the SVD by rotations */
    DEVICE_EXPM,    /* a, the result */
    DEVICE_GTSV,    /* a, of which three diagonals are read, and b */
    DEVICE_ROUTINES
} device_routine;

enum { DEVICE_RHS = 5 };

typedef struct device_call {
    device_routine routine;
    bool other;
    batchlas_view operands[4]; /* vectors as rows */
    batchlas_vector_view info;
} device_call;

typedef struct device_shape {
    batchlas_type type;
    int m, n;
    bool group, fast_math;
    batchlas_status (*run)(batchlas_queue *, const device_call *);
} device_shape;

/* Each ends with an entry that has no type. The third is compiled with --use_fast_math. */
extern const device_shape thread_shapes[], group_shapes[], fast_math_shapes[];

static inline bool device_shape_takes(const device_shape *s, device_routine routine) {
    const bool rectangular = routine == DEVICE_GEMM || routine == DEVICE_GEQRF || routine == DEVICE_GESVD ||
                             routine == DEVICE_GELS || routine == DEVICE_POLAR;
    return (rectangular || s->m == s->n) && !(s->group && routine >= DEVICE_INVERSE) &&
           (s->n > 1 || routine != DEVICE_GTSV);
}

/* NULL starts, and ends. */
static inline const device_shape *device_next_shape(const device_shape *s) {
    if (!s || s[1].type)
        return s ? s + 1 : thread_shapes;
    return s->fast_math ? NULL : s->group ? fast_math_shapes : group_shapes;
}

#define FOR_EACH_DEVICE_SHAPE(s) for (const device_shape *s = NULL; ((s) = device_next_shape(s));)

#ifdef __cplusplus
}
#endif
