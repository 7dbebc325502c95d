/* Our eigensolvers for small items. Each is one kernel, and needs no workspace. */
#pragma once

#include "cuda/tuning/tuning.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_syev_item {
    double unscale; /* from the scaled item's eigenvalues to the caller's */
    int16_t order, wanted, info;
} batchlas_syev_item;

static inline bool batchlas_syevx_is_mixed(const batchlas_syevx_task *t) {
    return batchlas_view_is_mixed(&t->a) || batchlas_view_is_mixed(&t->e) || batchlas_view_is_mixed(&t->w) ||
           batchlas_view_is_mixed(&t->v);
}

static inline bool batchlas_syevx_is_irregular(const batchlas_syevx_task *t) {
    return batchlas_syevx_is_mixed(t) || batchlas_view_is_listed(&t->a) || batchlas_view_is_listed(&t->e) ||
           batchlas_view_is_listed(&t->w) || batchlas_view_is_listed(&t->v);
}

/* The task for `count` items from `first` on. */
static inline batchlas_syevx_task batchlas_syevx_chunk(const batchlas_syevx_task *task, int64_t first,
                                                       int64_t count) {
    batchlas_syevx_task chunk = *task;
    batchlas_view *const views[] = {&chunk.a, &chunk.e, &chunk.w, &chunk.v};
    for (size_t i = 0; i < sizeof views / sizeof(batchlas_view *); i++)
        *views[i] = batchlas_view_chunk(views[i], first, count);
    chunk.report = batchlas_report_from(task->report, first);
    return chunk;
}

typedef batchlas_status batchlas_syev_kernel(batchlas_gpu *, const batchlas_syevx_task *);

/* A thread for each item, to BATCHLAS_SYEV_JACOBI_LARGEST; and a group of threads, to BATCHLAS_SYEV_LARGEST. */
batchlas_syev_kernel batchlas_syev_jacobi, BATCHLAS_EACH_TYPE(batchlas_syev_small);

#ifdef __cplusplus
}
#endif
