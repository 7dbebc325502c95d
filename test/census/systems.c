/* The census of the tridiagonal, banded and Krylov solvers. Items are bands cut from the dense families. */
#include "census/algebra.h"

#include "core/backend.h"

static input right_hand_sides(census *c) { return family_input(c, CENSUS_NOISE, c->n, c->k); }

/* From 1 to 70, and more often narrow. It follows from the case, so that a case can be run again. */
static int64_t width_of(const census *c) {
    return 1 + (c->n * 7 + c->k * 3 + c->at.type) % batchlas_min(c->k % 2 ? 6 : 70, c->n);
}

static batchlas_view diagonals(census *c, input a, int64_t count, int64_t row, int64_t col) {
    const batchlas_view stored = output(c, count, c->n);
    if (!c->dry)
        assert_ok(census_diagonals(c->queue, a.operand, stored, row, col));
    return stored;
}

static batchlas_vector_view diagonal(census *c, input a, int64_t row, int64_t col, int64_t size) {
    const batchlas_view stored = diagonals(c, a, 1, row, col);
    return batchlas_vector_view_strided(batchlas_ptr_as(stored.data, stored.type), size,
                                        batchlas_batch(stored.batch), batchlas_inc(1),
                                        batchlas_stride(stored.stride));
}

/* The variant chooses between dominant and general items, and among plain, periodic and separate solves. */
static void gtsv(census *c) {
    const bool separate = variant_bit(c, 1), periodic = !separate && variant_bit(c, 2) && c->n > 2;
    const input a = band_input(c, CENSUS_SHIFTED,
                               (census_band){1, periodic, variant_bit(c, 0) ? 1 + 0x1p-10 : 0}),
                b = right_hand_sides(c);
    const batchlas_vector_view dl = diagonal(c, a, 1, 0, c->n - !periodic), d = diagonal(c, a, 0, 0, c->n),
                               du = diagonal(c, a, 0, 1, c->n - !periodic),
                               du2 = diagonal(c, a, 0, 0, batchlas_max(c->n - 2, 0)),
                               pivots = output_vector(c, BATCHLAS_I32, c->n);
    const char op = variant_op(c, separate ? 2 : 3);
    if (separate)
        assert_ok(batchlas_gttrf(c->queue, dl, d, du, du2, pivots, &(batchlas_gttrf_options){c->info}));
    if (called(c, separate ? batchlas_gttrs(c->queue, dl, d, du, du2, pivots, b.operand,
                                            &(batchlas_gttrs_options){trans_of(op), .info = c->info})
                           : batchlas_gtsv(c->queue, dl, d, du, b.operand,
                                           &(batchlas_gtsv_options){.periodic = periodic, .info = c->info})))
        measure_solution(c, a.reference, op, widened(c, b.operand, 0), b.reference);
}

static void gbsv(census *c) {
    const int64_t width = width_of(c);
    const bool separate = variant_bit(c, 0);
    const input a = band_input(c, CENSUS_SHIFTED, (census_band){.width = width}), b = right_hand_sides(c);
    const batchlas_view ab = diagonals(c, a, 3 * width + 1, -2 * width, 0);
    const batchlas_vector_view pivots = output_vector(c, BATCHLAS_I32, c->n);
    const batchlas_kl_tag kl = batchlas_kl(width);
    const batchlas_ku_tag ku = batchlas_ku(width);
    const char op = variant_op(c, separate ? 1 : 3);
    if (separate)
        assert_ok(batchlas_gbtrf(c->queue, kl, ku, ab, pivots, &(batchlas_gbtrf_options){c->info}));
    if (called(c, separate ? batchlas_gbtrs(c->queue, kl, ku, ab, pivots, b.operand,
                                            &(batchlas_gbtrs_options){trans_of(op), .info = c->info})
                           : batchlas_gbsv(c->queue, kl, ku, ab, pivots, b.operand,
                                           &(batchlas_gbsv_options){.info = c->info})))
        measure_solution(c, a.reference, op, widened(c, b.operand, 0), b.reference);
}

static void pbsv(census *c) {
    const int64_t width = width_of(c);
    const input a = band_input(c, CENSUS_HERMITIAN, (census_band){width, .dominance = 1 + 0x1p-10}),
                b = right_hand_sides(c);
    const batchlas_view ab = diagonals(c, a, width + 1, variant_bit(c, 0) ? -width : 0, 0);
    if (variant_bit(c, 1))
        assert_ok(batchlas_pbtrf(c->queue, ab, &(batchlas_pbtrf_options){variant_uplo(c), c->info}));
    if (called(c, (variant_bit(c, 1) ? batchlas_pbtrs : batchlas_pbsv)(
                      c->queue, ab, b.operand, &(batchlas_pbsv_options){variant_uplo(c), .info = c->info})))
        measure_solution(c, a.reference, 'N', widened(c, b.operand, 0), b.reference);
}

static batchlas_view column_norms(census *c, batchlas_view wide) {
    double *norms = census_take(c, (size_t)(wide.cols * wide.batch) * sizeof *norms);
    const batchlas_vector_view view =
        batchlas_vector_view_packed(BATCHLAS_PTR(norms), wide.cols, batchlas_batch(wide.batch));
    assert_ok(batchlas_column_norms(c->checker, wide, view));
    return batchlas_as_row(view);
}

/* The variant chooses the method, and its last two values a dense operator. A ratio of 30 is a residual of 1.5
 * times the tolerance, plus the 3 eps |A| |x| that rounding may hide from the solver as it forms the residual.
 */
static void krylov(census *c) {
    enum { TOLERANCE_IN_EPSILONS = 400 };
    const int method = c->at.variant % 3;
    const int64_t width = width_of(c);
    const input a = band_input(c, method ? CENSUS_GENERAL : CENSUS_HERMITIAN,
                               (census_band){width, .dominance = 1.25}),
                b = right_hand_sides(c);
    const batchlas_view x = output(c, c->n, c->k);
    const batchlas_krylov_options options = {
        .relative_tolerance = TOLERANCE_IN_EPSILONS * (batchlas_is_single(c->at.type) ? 0x1p-23 : 0x1p-52),
        .jacobi = true,
        .info = c->info};
    const batchlas_operator matrix = c->at.variant >= 6 ? batchlas_operator_of_dense(a.operand)
                                                        : batchlas_operator_of_csr(compressed(c, a, width));
    if (!called(c, (!method       ? batchlas_cg
                    : method == 1 ? batchlas_bicgstab
                                  : batchlas_gmres)(c->queue, matrix, b.operand, x, &options)))
        return;
    const batchlas_view solution = widened(c, x, 0), sizes = column_norms(c, b.reference),
                        growth = column_norms(c, solution),
                        errors = column_norms(c, less_product(c, b.reference, a.reference, 'N', solution, 'N')),
                        allowance = identity(c, 1);
    assert_ok(batchlas_divide_entries(c->checker, errors, sizes, errors));
    assert_ok(batchlas_divide_entries(c->checker, growth, sizes, growth));
    assert_ok(batchlas_scale(c->checker, batchlas_real(3.0 / CENSUS_RATIO_LIMIT), growth));
    assert_ok(
        batchlas_fill(c->checker, allowance, batchlas_real(1.5 * TOLERANCE_IN_EPSILONS / CENSUS_RATIO_LIMIT)));
    measure(c, "residual", errors,
            (census_scale){norm(c, a.reference), norm(c, growth), .plus = norm(c, allowance)}, 1);
}

enum { SYSTEM = CENSUS_SQUARE | CENSUS_NO_VENDOR };

const census_routine census_systems[] = {
    {"gtsv", gtsv, SYSTEM | CENSUS_MAY_FLAG},
    {"gbsv", gbsv, SYSTEM | CENSUS_MAY_FLAG},
    {"pbsv", pbsv, SYSTEM},
    {"krylov", krylov, SYSTEM | CENSUS_ITERATIVE | CENSUS_MAY_FLAG},
    {0},
};
