/* Bands on the host, and the error of a solution. The benchmark includes this too. */
#pragma once

#include "support/entries.h"

#include <batchlas/blas.h>

#include <math.h>

/* Row by row. Columns wrap around, so a periodic matrix has its corners where others have zeros. */
typedef struct cyclic_band {
    int64_t n, kl, ku;
    double complex *at; /* n (kl + ku + 1) */
} cyclic_band;

/* A(row, row + d) */
static inline double complex *band_at(cyclic_band a, int64_t row, int64_t d) {
    return a.at + row * (a.kl + a.ku + 1) + a.kl + d;
}

static inline int64_t band_column(cyclic_band a, int64_t row, int64_t d) {
    return ((row + d) % a.n + a.n) % a.n;
}

#define FOR_EACH_IN_BAND(a, row, d)                                                                            \
    for (int64_t row = 0; row < (a).n; row++)                                                                  \
        for (int64_t d = -(a).kl; d <= (a).ku; d++)

/* |b - op(a) x| / (eps |a| |x|) in the 1-norm, as in LAPACK's tests; infinity for a NaN. */
static inline double band_ratio(batchlas_type type, cyclic_band a, batchlas_trans trans,
                                const double complex *x, const double complex *b) {
    const bool turned = trans == BATCHLAS_TRANS || trans == BATCHLAS_CONJ_TRANS;
    long double error = 0, norm = 0, size = 0;
    for (int64_t i = 0; i < a.n; i++) {
        long double complex residual = b[i];
        long double sum = 0;
        for (int64_t d = -a.kl; d <= a.ku; d++) {
            const int64_t ahead = band_column(a, i, d), behind = band_column(a, i, -d);
            const long double complex in_row = *band_at(a, i, d), in_column = *band_at(a, behind, d);
            residual -= !turned                   ? in_row * x[ahead]
                        : trans == BATCHLAS_TRANS ? in_column * x[behind]
                                                  : conjl(in_column) * x[behind];
            sum += cabs((double complex)(turned ? in_row : in_column));
        }
        error += cabsl(residual), size += cabs(x[i]), norm = fmaxl(norm, sum);
    }
    return isnan(error) ? INFINITY : error ? (double)(error / (type_epsilon(type) * norm * size)) : 0;
}
