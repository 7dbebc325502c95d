/* The census of <batchlas/device.cuh>. The variant counts the shapes of device/calls.h twice, for `other`. */
#include "census/algebra.h"
#include "device/calls.h"

#include "core/backend.h"

static const device_shape *shape_of(const census *c) {
    const device_shape *s = device_next_shape(NULL);
    for (int i = 0; i < c->at.variant / 2; i++)
        s = device_next_shape(s);
    return s;
}

/* Fast math flushes subnormal numbers. */
bool census_device_flushes(const census *c) { return shape_of(c)->fast_math; }

#define CALL(c, routine, ...)                                                                                  \
    assert_ok(                                                                                                 \
        shape_of(c)->run((c)->queue, &(device_call){routine, variant_bit(c, 0), {__VA_ARGS__}, (c)->info}))

static input right_hand_sides(census *c) { return family_input(c, CENSUS_NOISE, c->m, DEVICE_RHS); }
static batchlas_view reals(census *c) { return output_of(c, batchlas_real_type(c->at.type), 1, c->n); }

static void gemm(census *c) {
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n),
                b = make_input(c, CENSUS_NOISE, CENSUS_WHOLE, 0, c->n, DEVICE_RHS), sum = right_hand_sides(c);
    const census_scale scale = {norm(c, a.reference), norm(c, b.reference), .plus = norm(c, sum.reference)};
    CALL(c, DEVICE_GEMM, a.operand, b.operand, sum.operand);
    const batchlas_view error = less_product(c, widened(c, sum.operand, 1), a.reference, 'N', b.reference, 'N');
    assert_ok(batchlas_add(c->checker, batchlas_real(0.5), sum.reference, batchlas_real(1), error, NULL));
    measure(c, "error", error, scale, c->n);
}

static void trsm(census *c) {
    const input a = definite_input(c), b = right_hand_sides(c);
    CALL(c, DEVICE_TRSM, a.operand, b.operand);
    const census_conversion triangle = {.part = variant_bit(c, 0) ? CENSUS_UPPER : CENSUS_LOWER};
    measure_solution(c, converted(c, a.reference, c->n, c->n, triangle), 'N', widened(c, b.operand, 0),
                     b.reference);
}

static void solve(census *c, device_routine routine, input a) {
    const input b = right_hand_sides(c);
    CALL(c, routine, a.operand, b.operand, output_of(c, BATCHLAS_I32, 1, c->n));
    measure_solution(c, a.reference, 'N', widened(c, b.operand, 0), b.reference);
}

static void posv(census *c) { solve(c, DEVICE_POSV, definite_input(c)); }
static void gtsv(census *c) { solve(c, DEVICE_GTSV, band_input(c, CENSUS_SHIFTED, (census_band){.width = 1})); }

/* The library's getrs must be able to use the factors too. */
static void gesv(census *c) {
    const input a = family_input(c, CENSUS_SHIFTED, c->n, c->n), b = right_hand_sides(c);
    solve(c, DEVICE_GESV, a);
    const batchlas_vector_view pivots = batchlas_row_as_vector(c->operands[c->operand_count - 1]);
    assert_ok(
        batchlas_getrs(c->queue, a.operand, pivots, b.operand, &(batchlas_getrs_options){.info = c->info}));
    measure_solution(c, a.reference, 'N', widened(c, b.operand, 0), b.reference);
}

static void inverse(census *c) {
    const input a = family_input(c, CENSUS_SHIFTED, c->n, c->n);
    const batchlas_view result = output(c, c->n, c->n);
    CALL(c, DEVICE_INVERSE, a.operand, result);
    measure_solution(c, a.reference, 'N', widened(c, result, -1), identity(c, c->n));
}

static void geqrf(census *c) {
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n);
    const batchlas_view tau = output(c, 1, c->n);
    CALL(c, DEVICE_GEQRF, a.operand, tau);
    const batchlas_view r =
        converted(c, a.operand, c->n, c->n, (census_conversion){.part = CENSUS_UPPER, .power = -1});
    assert_ok(batchlas_orgqr(c->queue, a.operand, batchlas_row_as_vector(tau), NULL));
    const batchlas_view q = widened(c, a.operand, 0);
    const census_scale scale = {.a = norm(c, a.reference)};
    measure(c, "residual", less_product(c, a.reference, q, 'N', r, 'N'), scale, c->m);
    measure_orthogonality(c, "orthogonality", q, c->m);
}

static void gels(census *c) {
    const input a = family_input(c, CENSUS_SHIFTED, c->m, c->n), b = right_hand_sides(c);
    const batchlas_view x = output(c, c->n, DEVICE_RHS);
    CALL(c, DEVICE_GELS, a.operand, b.operand, x);
    measure_least_squares(c, a.reference, widened(c, x, 0), b.reference);
}

static void syev(census *c) {
    const input a = family_input(c, CENSUS_HERMITIAN, c->n, c->n);
    const batchlas_view w = reals(c), alone = reals(c);
    CALL(c, DEVICE_SYEV, a.operand, w, alone);
    measure_eigenpairs(c, a.reference, batchlas_row_as_vector(w), a.operand);
    measure_values(c, a.reference, batchlas_row_as_vector(alone), batchlas_row_as_vector(w));
}

static void gesvd(census *c) {
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n);
    const batchlas_view s = reals(c), u = output(c, c->m, c->n), vh = output(c, c->n, c->n);
    CALL(c, DEVICE_GESVD, a.operand, s, u, vh);
    measure_svd(c, a.reference, batchlas_row_as_vector(s), u, vh);
}

static void polar(census *c) {
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n);
    const batchlas_view u = output(c, c->m, c->n), p = output(c, c->n, c->n);
    CALL(c, DEVICE_POLAR, a.operand, u, p);
    measure_polar(c, a.reference, u, p, variant_bit(c, 0));
}

static void expm(census *c) {
    const int squarings = variant_bit(c, 0) ? 5 : 1;
    const input a = make_input(c, CENSUS_GENERAL, CENSUS_WHOLE, 0, c->n, c->n);
    const batchlas_view result = output(c, c->n, c->n);
    const batchlas_vector_view times = output_vector(c, batchlas_real_type(c->at.type), 1);
    set_times(c, a, times, 1 << squarings);
    scale_items(c, times, a.operand);
    CALL(c, DEVICE_EXPM, a.operand, result);
    measure_exponential(c, widened(c, a.operand, 0), result, squarings);
}

enum { FIXED = CENSUS_FIXED_SHAPES, MAY_FLAG = FIXED | CENSUS_MAY_FLAG, SCALES = FIXED | CENSUS_SUBNORMALS };

/* In the order of device_routine. */
const census_routine census_device[] = {
    {"device_gemm", gemm, FIXED},
    {"device_trsm", trsm, FIXED},
    {"device_posv", posv, FIXED},
    {"device_gesv", gesv, MAY_FLAG},
    {"device_geqrf", geqrf, SCALES},
    {"device_syev", syev, SCALES},
    {"device_gesvd", gesvd, SCALES},
    {"device_inverse", inverse, MAY_FLAG},
    {"device_gels", gels, MAY_FLAG},
    {"device_polar", polar, SCALES},
    {"device_expm", expm, FIXED},
    {"device_gtsv", gtsv, MAY_FLAG},
    {0},
};
