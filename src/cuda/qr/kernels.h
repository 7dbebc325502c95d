/* The kernels behind geqrf, orgqr, ormqr and gels. */
#pragma once

#include "device/gpu.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For each column of each item, the leading bits of its largest part. They say whether the column is finite,
 * and by which power of two it has been scaled. */
typedef struct batchlas_magnitudes {
    int32_t *data;
    int64_t stride;
} batchlas_magnitudes;

typedef enum batchlas_qr_kind { BATCHLAS_QR_FACTOR, BATCHLAS_QR_FORM, BATCHLAS_QR_APPLY } batchlas_qr_kind;

typedef struct batchlas_qr_step {
    batchlas_qr_kind kind;
    bool quiet; /* part of something larger, so no item is reported */
    batchlas_magnitudes
        magnitudes; /* if given, the output's columns stay scaled, and their magnitudes go here */
    int threads;    /* the most for an item, unless its rows need more */
} batchlas_qr_step;

/* The columns of a that hold reflectors. */
static inline batchlas_view batchlas_reflectors_of(const batchlas_qr_task *t) {
    return batchlas_leading_block(t->a, batchlas_rows_of(&t->a), batchlas_cols_of(&t->tau));
}

/* A whole geqrf, orgqr or ormqr on chip, for items of at most batchlas_qr_chip_rows. */
typedef batchlas_status batchlas_qr_kernel(batchlas_gpu *, const batchlas_qr_task *, const batchlas_qr_step *);
batchlas_qr_kernel BATCHLAS_EACH_TYPE(batchlas_qr_on_chip);

/* A thread holds 8 rows of a panel, and needs at most 432 bytes of shared memory for it. */
static inline int batchlas_qr_chip_threads(const batchlas_gpu *gpu) {
    int threads = 512;
    while (threads * 432 > gpu->card.shared_per_block)
        threads /= 2;
    return threads;
}

static inline int batchlas_qr_chip_rows(const batchlas_gpu *gpu) { return 8 * batchlas_qr_chip_threads(gpu); }

/* Factors a panel of any height in global memory; slowly, if it has more than these columns. They are finite
 * and scaled. With an `original`, the panel holds the vendor's factors of that, and only unsound ones are
 * redone. */
enum { BATCHLAS_QR_STREAMED_COLUMNS = 8 };
batchlas_status batchlas_qr_stream(batchlas_gpu *gpu, const batchlas_view *panel, const batchlas_view *tau,
                                   const batchlas_view *original);

/* Writes a panel's reflectors, conjugated or not, to v with their ones and zeros. */
batchlas_status batchlas_qr_expose(batchlas_gpu *gpu, const batchlas_view *panel, bool conjugated,
                                   const batchlas_view *v);

/* Replaces V^H V by the triangle T for which the product of the reflectors is I - V T V^H. */
batchlas_status batchlas_qr_triangle(batchlas_gpu *gpu, const batchlas_view *tau, bool conjugated,
                                     const batchlas_view *gram);

/* Finds the magnitudes of the columns of `view`, or of its rows. */
typedef struct batchlas_qr_prescaling {
    batchlas_view view;
    batchlas_magnitudes magnitudes;
    batchlas_magnitudes of_rows; /* optional: each row is first scaled as these magnitudes say */
    batchlas_axis cleared_to;    /* optional: the rows below the view, up to these, are set to 0 */
    bool by_rows;
    bool below_diagonal; /* nothing else is read */
    bool scales;         /* those near the ends of the range are scaled, and those that are not finite zeroed */
} batchlas_qr_prescaling;

batchlas_status batchlas_qr_prescale(batchlas_gpu *gpu, const batchlas_qr_prescaling *prescaling);

/* Undoes the scaling, and reports each item. Its magnitudes are those of `factors`, of `c`, and any others. */
typedef struct batchlas_qr_finalisation {
    batchlas_view factors, tau,
        c; /* any may be empty, but `factors` has the type; a bad item gets NaN in tau and c */
    batchlas_magnitudes magnitudes;
    batchlas_magnitudes shared; /* optional: further ones, which count for every item */
    bool unknowns;              /* the leading rows of c hold one unknown for each column of the factors */
    bool by_rows;               /* c was scaled by rows */
    bool needs_full_rank;
    batchlas_report report;
} batchlas_qr_finalisation;

batchlas_status batchlas_qr_finalise(batchlas_gpu *gpu, const batchlas_qr_finalisation *finalisation,
                                     int64_t items);

#ifdef __cplusplus
}
#endif
