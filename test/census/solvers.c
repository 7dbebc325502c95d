/* The census of Cholesky, LU and QR, and of the solvers built on them. */
#include "census/algebra.h"

#include "core/backend.h"

static input right_hand_sides(census *c, int64_t rows) { return family_input(c, CENSUS_NOISE, rows, c->k); }

static batchlas_view cholesky_factor(census *c, batchlas_view a) {
    return converted(
        c, a, c->n, c->n,
        (census_conversion){.part = variant_bit(c, 0) ? CENSUS_UPPER : CENSUS_LOWER, .power = -0.5});
}

static void potrf(census *c) {
    const input a = definite_input(c);
    if (!called(c, batchlas_potrf(c->queue, a.operand, &(batchlas_potrf_options){variant_uplo(c), c->info})))
        return;
    const batchlas_view factor = cholesky_factor(c, a.operand);
    const census_scale scale = {.a = norm(c, a.reference)};
    const char first = variant_op(c, 0);
    measure(c, "residual", less_product(c, a.reference, factor, first, factor, first == 'N' ? 'C' : 'N'), scale,
            c->n);
}

static void solve_definite(census *c, bool fused) {
    const input a = definite_input(c), b = right_hand_sides(c, c->n);
    const batchlas_posv_options options = {variant_uplo(c), c->info};
    if (!fused)
        assert_ok(batchlas_potrf(c->queue, a.operand, &options));
    if (called(c, (fused ? batchlas_posv : batchlas_potrs)(c->queue, a.operand, b.operand, &options)))
        measure_solution(c, a.reference, 'N', widened(c, b.operand, 0), b.reference);
}

static void potrs(census *c) { solve_definite(c, false); }
static void posv(census *c) { solve_definite(c, true); }

/* With a Cholesky factor, since the solution for a random triangle overflows. */
static void trsm(census *c) {
    const bool right = variant_bit(c, 1);
    const char op = variant_op(c, 2);
    const input a = definite_input(c),
                b = family_input(c, CENSUS_NOISE, right ? c->k : c->n, right ? c->n : c->k);
    const batchlas_trsm_options options = {right ? BATCHLAS_RIGHT : BATCHLAS_LEFT, variant_uplo(c),
                                           trans_of(op), .info = c->info};
    assert_ok(batchlas_potrf(c->queue, a.operand, &(batchlas_potrf_options){variant_uplo(c), c->info}));
    if (!called(c, batchlas_trsm(c->queue, batchlas_real(1), a.operand, b.operand, &options)))
        return;
    const batchlas_view triangle = cholesky_factor(c, a.operand), x = widened(c, b.operand, 0.5);
    if (right)
        measure_solution(c, triangle, op == 'N' ? 'C' : 'N', adjoint(c, x), adjoint(c, b.reference));
    else
        measure_solution(c, triangle, op, x, b.reference);
}

static void getrf(census *c) {
    const int64_t steps = batchlas_min(c->m, c->n);
    const input a = family_input(c, CENSUS_SHIFTED, c->m, c->n);
    const batchlas_vector_view pivots = output_vector(c, BATCHLAS_I32, steps);
    if (!called(c, batchlas_getrf(c->queue, a.operand, pivots, &(batchlas_getrf_options){.info = c->info})))
        return;
    const batchlas_view l = converted(c, a.operand, c->m, steps,
                                      (census_conversion){.part = CENSUS_UNIT_LOWER}),
                        u = converted(c, a.operand, steps, c->n,
                                      (census_conversion){.part = CENSUS_UPPER, .power = -1});
    const census_scale scale = {.a = norm(c, a.reference)};
    assert_ok(census_exchange_rows(c->queue, a.reference, pivots));
    measure(c, "residual", less_product(c, a.reference, l, 'N', u, 'N'), scale, batchlas_max(c->m, c->n));
}

static void solve_general(census *c, bool fused) {
    const input a = family_input(c, CENSUS_SHIFTED, c->n, c->n), b = right_hand_sides(c, c->n);
    const batchlas_vector_view pivots = output_vector(c, BATCHLAS_I32, c->n);
    const char op = variant_op(c, fused ? 3 : 0);
    if (!fused)
        assert_ok(batchlas_getrf(c->queue, a.operand, pivots, &(batchlas_getrf_options){.info = c->info}));
    if (called(c, fused ? batchlas_gesv(c->queue, a.operand, pivots, b.operand,
                                        &(batchlas_gesv_options){.info = c->info})
                        : batchlas_getrs(c->queue, a.operand, pivots, b.operand,
                                         &(batchlas_getrs_options){trans_of(op), c->info})))
        measure_solution(c, a.reference, op, widened(c, b.operand, 0), b.reference);
}

static void getrs(census *c) { solve_general(c, false); }
static void gesv(census *c) { solve_general(c, true); }

static void invert(census *c, bool fused) {
    const input a = family_input(c, CENSUS_SHIFTED, c->n, c->n);
    const batchlas_vector_view pivots = output_vector(c, BATCHLAS_I32, c->n);
    const batchlas_view result = fused && variant_bit(c, 0) ? output(c, c->n, c->n) : a.operand;
    const batchlas_getri_options options = {.info = c->info};
    if (!fused)
        assert_ok(batchlas_getrf(c->queue, a.operand, pivots, &options));
    if (called(c, fused ? batchlas_inverse(c->queue, a.operand, result, &options)
                        : batchlas_getri(c->queue, a.operand, pivots, &options)))
        measure_solution(c, a.reference, 'N', widened(c, result, -1), identity(c, c->n));
}

static void getri(census *c) { invert(c, false); }
static void inverse(census *c) { invert(c, true); }

/* With orgqr. */
static void geqrf(census *c) {
    const int64_t steps = batchlas_min(c->m, c->n), order = batchlas_max(c->m, c->n);
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n);
    const batchlas_vector_view tau = output_vector(c, c->at.type, steps);
    batchlas_view r = {0};
    if (called(c, batchlas_geqrf(c->queue, a.operand, tau, &(batchlas_geqrf_options){c->info})))
        r = converted(c, a.operand, steps, c->n, (census_conversion){.part = CENSUS_UPPER, .power = -1});
    const batchlas_view reflectors = batchlas_view_block(a.operand, batchlas_all(), batchlas_range(0, steps));
    if (!called(c, batchlas_orgqr(c->queue, reflectors, tau, &(batchlas_orgqr_options){c->info})))
        return;
    const batchlas_view q = widened(c, reflectors, 0);
    const census_scale scale = {.a = norm(c, a.reference)};
    measure(c, "residual", less_product(c, a.reference, q, 'N', r, 'N'), scale, order);
    measure_orthogonality(c, "orthogonality", q, order);
}

/* Q^H a = R, or on the right a^H Q = R^H. */
static void ormqr(census *c) {
    const bool right = variant_bit(c, 0);
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n);
    const batchlas_view copy = output(c, right ? c->n : c->m, right ? c->m : c->n);
    const batchlas_vector_view tau = output_vector(c, c->at.type, batchlas_min(c->m, c->n));
    const batchlas_ormqr_options options = {right ? BATCHLAS_RIGHT : BATCHLAS_LEFT,
                                            right ? BATCHLAS_NO_TRANS : BATCHLAS_CONJ_TRANS, c->info};
    assert_ok((right ? batchlas_conj_transpose : batchlas_copy)(c->queue, a.operand, copy));
    assert_ok(batchlas_geqrf(c->queue, a.operand, tau, &(batchlas_geqrf_options){c->info}));
    if (!called(c, batchlas_ormqr(c->queue, a.operand, tau, copy, &options)))
        return;
    const batchlas_view r = converted(c, a.operand, c->m, c->n,
                                      (census_conversion){.part = CENSUS_UPPER, .power = -1}),
                        result =
                            converted(c, copy, c->m, c->n, (census_conversion){.power = -1, .adjoint = right});
    measure(c, "residual", less(c, result, r), (census_scale){.a = norm(c, a.reference)},
            batchlas_max(c->m, c->n));
}

static void gels(census *c) {
    const input a = family_input(c, CENSUS_SHIFTED, c->m, c->n),
                b = right_hand_sides(c, batchlas_max(c->m, c->n));
    if (!called(c, batchlas_gels(c->queue, a.operand, b.operand, &(batchlas_gels_options){c->info})))
        return;
    const batchlas_view x = converted(c, b.operand, c->n, c->k, (census_conversion){0}),
                        given = batchlas_view_rows(b.reference, batchlas_range(0, c->m));
    if (c->m > c->n)
        measure_least_squares(c, a.reference, x, given);
    else
        measure_solution(c, a.reference, 'N', x, given);
}

static void ortho(census *c) {
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n);
    if (!called(c, batchlas_ortho(c->queue, a.operand, &(batchlas_ortho_options){.info = c->info})))
        return;
    const batchlas_view q = widened(c, a.operand, 0), r = product(c, q, 'C', a.reference, 'N');
    const census_scale scale = {.a = norm(c, a.reference)};
    measure(c, "span", less_product(c, a.reference, q, 'N', r, 'N'), scale, c->m);
    measure_orthogonality(c, "orthogonality", q, c->m);
}

const census_routine census_solvers[] = {
    {"potrf", potrf, CENSUS_SQUARE},
    {"potrs", potrs, CENSUS_SQUARE},
    {"posv", posv, CENSUS_SQUARE},
    {"trsm", trsm, CENSUS_SQUARE},
    {"getrf", getrf, CENSUS_MAY_FLAG | CENSUS_VENDOR_SQUARE},
    {"getrs", getrs, CENSUS_SQUARE | CENSUS_MAY_FLAG},
    {"gesv", gesv, CENSUS_SQUARE | CENSUS_MAY_FLAG},
    {"getri", getri, CENSUS_SQUARE | CENSUS_MAY_FLAG},
    {"inverse", inverse, CENSUS_SQUARE | CENSUS_MAY_FLAG},
    {"geqrf", geqrf, CENSUS_SUBNORMALS},
    {"ormqr", ormqr, 0},
    {"gels", gels, CENSUS_MAY_FLAG},
    {"ortho", ortho, CENSUS_TALL | CENSUS_SUBNORMALS},
    {0},
};
