/* The census's own kernels, which make items and measure them. All their arithmetic is in double: a "wide" view
 * is F64 or C128. */
#pragma once

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An item's seed modulo FAMILY_COUNT. */
typedef enum census_family {
    FAMILY_GAUSSIAN,
    FAMILY_GRAPH,
    FAMILY_LAPLACIAN,
    FAMILY_CYCLE,
    FAMILY_GRID,
    FAMILY_STAR,
    FAMILY_WILKINSON,
    FAMILY_ONES,
    FAMILY_CONSTANT,
    FAMILY_MINIMUM, /* min(i, j) plus a constant */
    FAMILY_GRADED,
    FAMILY_CLUSTERED,
    FAMILY_LOW_RANK,
    FAMILY_HUGE, /* these three are Gaussian, times a power of two */
    FAMILY_TINY,
    FAMILY_SUBNORMAL,
    FAMILY_COUNT
} census_family;

typedef struct census_items {
    batchlas_type type;  /* under test */
    uint64_t seed, step; /* item i has the seed `seed + i step` */
    bool subnormals;     /* otherwise that family is the tiny one */
} census_items;

typedef enum census_structure {
    CENSUS_GENERAL,
    CENSUS_HERMITIAN,
    CENSUS_SHIFTED,    /* general, with a shift of the diagonal that makes singular families regular */
    CENSUS_NOISE,      /* Gaussian in every family, and independent of the above */
    CENSUS_DOMINANT,   /* Hermitian noise that is positive definite and well conditioned */
    CENSUS_INDEFINITE, /* Hermitian, with that shift */
} census_structure;

/* Fills a wide view with items of moderate size. */
batchlas_status census_generate(batchlas_queue *queue, census_items items, census_structure structure,
                                batchlas_view to);

typedef enum census_part {
    CENSUS_WHOLE,
    CENSUS_LOWER,
    CENSUS_UPPER,
    CENSUS_UNIT_LOWER,
    CENSUS_TRIDIAGONAL,
    CENSUS_DEFINITE, /* a Gram matrix, with its diagonal raised until Cholesky must succeed */
    CENSUS_IDENTITY, /* reads nothing */
    CENSUS_FALLS,    /* of a row: how far each entry lies below the one before it */
    CENSUS_RISES,
} census_part;

typedef struct census_conversion {
    census_part part;
    double power;         /* of the item's scale, which is 1 except at the ends of the range */
    bool adjoint;         /* of the part */
    batchlas_view scales; /* optional: a wide row, with a factor for each column */
} census_conversion;

/* Between any two floating types. `to` gets the leading block of `from`, or `from` padded with zeros. */
batchlas_status census_convert(batchlas_queue *queue, census_items items, batchlas_view from, batchlas_view to,
                               census_conversion conversion);

typedef struct census_band {
    int64_t width; /* on each side */
    bool periodic;
    double dominance; /* if not 0, each diagonal entry becomes so many times the rest of its row, in modulus */
} census_band;

/* Copies the band of a wide view to another, with zeros around it. */
batchlas_status census_keep_band(batchlas_queue *queue, batchlas_view from, batchlas_view to, census_band band);

/* to(r, j) = from(j + r + row, j + col), with indices modulo n: band storage, or one diagonal. */
batchlas_status census_diagonals(batchlas_queue *queue, batchlas_view from, batchlas_view to, int64_t row,
                                 int64_t col);

/* Applies getrf's row exchanges to a wide view. */
batchlas_status census_exchange_rows(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots);

/* Raises norms[item] to the 1-norm of a wide item, or of its adjoint. A NaN counts as infinite. */
batchlas_status census_norms(batchlas_queue *queue, batchlas_view a, bool adjoint, double *norms);

/* The norms that an error is relative to, as times (a b + plus). Absent ones drop out. */
typedef struct census_scale {
    const double *a, *b, *plus, *times;
} census_scale;

typedef struct census_tally {
    unsigned long long worst; /* the ratio's bits as a float, above the item */
    unsigned long long singular;
} census_tally;

/* Tallies errors[item] / (scale unit). An item with an info counts as infinite, unless `may_be_singular` and
 * the info is positive. */
batchlas_status census_ratios(batchlas_queue *queue, census_items items, int64_t batch, const double *errors,
                              census_scale scale, double unit, const int32_t *info, bool may_be_singular,
                              census_tally *tally);

#ifdef __cplusplus
}
#endif
