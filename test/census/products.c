/* The products, which the census has so that the tests of plans and of bits can reach them too. */
#include "census/algebra.h"

#include "core/backend.h"

static const batchlas_scalar one = {1, 0}, zero = {0, 0};

/* An unscaled input, for which op gives a rows x cols matrix. */
static input factor(census *c, census_structure structure, char op, int64_t rows, int64_t cols) {
    return make_input(c, structure, CENSUS_WHOLE, 0, op == 'N' ? rows : cols, op == 'N' ? cols : rows);
}

static const double *norm_of_op(census *c, batchlas_view a, char op) {
    return op == 'N' ? norm(c, a) : adjoint_norm(c, a);
}

static void measure_product(census *c, batchlas_view result, batchlas_view a, char op_a, batchlas_view b,
                            char op_b) {
    measure(c, "error", less_product(c, widened(c, result, 0), a, op_a, b, op_b),
            (census_scale){.a = norm_of_op(c, a, op_a), .b = norm_of_op(c, b, op_b)},
            op_a == 'N' ? a.cols : a.rows);
}

static void gemm(census *c) {
    const char op_a = variant_op(c, 0), op_b = variant_op(c, 1);
    const input a = factor(c, CENSUS_GENERAL, op_a, c->m, c->k), b = factor(c, CENSUS_NOISE, op_b, c->k, c->n);
    const batchlas_view result = output(c, c->m, c->n);
    const batchlas_gemm_options options = {
        .trans_a = trans_of(op_a), .trans_b = trans_of(op_b), .info = c->info};
    if (called(c, batchlas_gemm(c->queue, one, a.operand, b.operand, zero, result, &options)))
        measure_product(c, result, a.reference, op_a, b.reference, op_b);
}

static void gemv(census *c) {
    const char op = variant_op(c, 0);
    const input a = factor(c, CENSUS_GENERAL, op, c->m, c->n), x = factor(c, CENSUS_NOISE, 'N', c->n, 1);
    const batchlas_view y = output(c, c->m, 1);
    if (called(c, batchlas_gemv(c->queue, one, a.operand, batchlas_view_column(x.operand, batchlas_all(), 0),
                                zero, batchlas_view_column(y, batchlas_all(), 0),
                                &(batchlas_gemv_options){.trans = trans_of(op), .info = c->info})))
        measure_product(c, y, a.reference, op, x.reference, 'N');
}

static void product_with_square(census *c, bool triangular) {
    const bool right = variant_bit(c, 1);
    const batchlas_side side = right ? BATCHLAS_RIGHT : BATCHLAS_LEFT;
    const char op = variant_op(c, triangular ? 2 : 3);
    const int64_t order = right ? c->n : c->m;
    const census_part part = !triangular ? CENSUS_WHOLE : variant_bit(c, 0) ? CENSUS_UPPER : CENSUS_LOWER;
    const input a = make_input(c, CENSUS_HERMITIAN, part, 0, order, order),
                b = factor(c, CENSUS_NOISE, 'N', c->m, c->n);
    const batchlas_view result = output(c, c->m, c->n);
    if (!called(c, triangular ? batchlas_trmm(c->queue, one, a.operand, b.operand, result,
                                              &(batchlas_trmm_options){side, variant_uplo(c), trans_of(op),
                                                                       .info = c->info})
                              : batchlas_hemm(c->queue, one, a.operand, b.operand, zero, result,
                                              &(batchlas_hemm_options){side, variant_uplo(c), c->info})))
        return;
    if (right)
        measure_product(c, result, b.reference, 'N', a.reference, op);
    else
        measure_product(c, result, a.reference, op, b.reference, 'N');
}

static void trmm(census *c) { product_with_square(c, true); }
static void hemm(census *c) { product_with_square(c, false); }

/* The result is m x m, and the inner dimension is n. */
static void rank_update(census *c, bool two) {
    const char op = variant_op(c, 1), other = op == 'N' ? 'C' : 'N';
    const input a = factor(c, CENSUS_GENERAL, op, c->m, c->n),
                b = two ? factor(c, CENSUS_NOISE, op, c->m, c->n) : a;
    const batchlas_view result = output(c, c->m, c->m);
    const batchlas_herk_options options = {variant_uplo(c), trans_of(op), c->info};
    if (!called(c, two ? batchlas_her2k(c->queue, one, a.operand, b.operand, zero, result, &options)
                       : batchlas_herk(c->queue, one, a.operand, zero, result, &options)))
        return;
    const batchlas_view error = less_product(c, widened(c, result, 0), a.reference, op, b.reference, other);
    if (two)
        less_product(c, error, b.reference, op, a.reference, other);
    const census_conversion triangle = {.part = variant_bit(c, 0) ? CENSUS_UPPER : CENSUS_LOWER};
    measure(c, "error", converted(c, error, c->m, c->m, triangle),
            (census_scale){.a = norm_of_op(c, a.reference, op), .b = norm_of_op(c, b.reference, other)},
            2 * c->n);
}

static void herk(census *c) { rank_update(c, false); }
static void her2k(census *c) { rank_update(c, true); }

const census_routine census_products[] = {
    {"gemm", gemm, CENSUS_PRODUCT},
    {"gemv", gemv, CENSUS_PRODUCT},
    {"trmm", trmm, CENSUS_PRODUCT},
    {"hemm", hemm, CENSUS_PRODUCT},
    {"herk", herk, CENSUS_PRODUCT},
    {"her2k", her2k, CENSUS_PRODUCT},
    {0},
};
