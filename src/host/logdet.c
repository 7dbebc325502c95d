/* The determinant, from the factors of LU. */
#include "host/host.h"

#include <float.h>

/* The product exp(log_modulus) * real * rest, which cannot overflow. Long doubles are slow, so real factors of
 * a moderate size stay out of `rest`. */
typedef struct long_product {
    long double log_modulus;
    double real;
    long double complex rest;
} long_product;

/* Leaves `real` 1, and `rest` the product's sign. */
static void take_logarithm(long_product *p) {
    const long double re = p->real * creall(p->rest), im = p->real * cimagl(p->rest),
                      modulus = sqrtl(re * re + im * im);
    p->log_modulus += modulus > DBL_MIN && modulus < DBL_MAX ? log((double)modulus) : logl(modulus);
    p->rest = modulus == 0 ? 0 : p->real * p->rest / modulus;
    p->real = 1;
}

static void multiply(long_product *p, double complex factor) {
    const double real = p->real * creal(factor);
    if (cimag(factor) == 0 && fabs(real) > 0x1p-500 && fabs(real) < 0x1p500) {
        p->real = real;
        return;
    }
    p->rest *= factor;
    const long double size = fabsl(creall(p->rest)) + fabsl(cimagl(p->rest));
    if (!(size > 0x1p-6000L && size < 0x1p6000L)) /* or the next factor could take its square out of range */
        take_logarithm(p);
}

static int32_t logdet_item(const batchlas_logdet_task *t, int64_t item, int64_t n) {
    long_product det = {0, 1, 1};
    int32_t info = 0;
    for (int64_t k = 0; k < n; k++) {
        const double complex u = batchlas_host_get(&t->factors, k, k, item);
        const int32_t pivot = *(const int32_t *)batchlas_entry(&t->pivots, 0, k, item);
        if (pivot < 1 || pivot > n)
            info = BATCHLAS_INFO_SHAPES_DISAGREE;
        else if (!info && !batchlas_host_is_finite(u))
            info = BATCHLAS_INFO_NOT_FINITE;
        multiply(&det, pivot == k + 1 ? u : -u);
    }
    if (det.rest != 1)
        take_logarithm(&det);
    const double complex sign = (double complex)(det.real < 0 ? -det.rest : det.rest);
    batchlas_host_set(&t->log_modulus, 0, 0, item,
                      info ? NAN : (double)(det.log_modulus + log(fabs(det.real))));
    batchlas_host_set(&t->sign, 0, 0, item, info ? batchlas_host_value(batchlas_complex(NAN, NAN)) : sign);
    return info;
}

batchlas_status batchlas_host_logdet(batchlas_queue *queue, const batchlas_logdet_task *t) {
    const batchlas_shape factors = batchlas_shape_of(&t->factors), pivots = batchlas_shape_of(&t->pivots),
                         log_modulus = batchlas_shape_of(&t->log_modulus), sign = batchlas_shape_of(&t->sign);
    const bool uniform = !batchlas_view_is_irregular(&t->factors) && !batchlas_view_is_irregular(&t->pivots) &&
                         !batchlas_view_is_irregular(&t->log_modulus) && !batchlas_view_is_irregular(&t->sign);
    for (int64_t item = 0; item < factors.batch; item++) {
        const int64_t n =
            uniform ? factors.rows : batchlas_logdet_order(&factors, &pivots, &log_modulus, &sign, item);
        batchlas_host_report(queue, &t->report, item,
                             n < 0 ? BATCHLAS_INFO_SHAPES_DISAGREE : logdet_item(t, item, n));
    }
    return BATCHLAS_OK;
}
