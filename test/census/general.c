/* The census of the routines for general and indefinite items. */
#include "census/algebra.h"

#include "core/backend.h"

static batchlas_vector_view row_of(batchlas_view v) { return batchlas_view_row(v, 0, batchlas_all()); }

static batchlas_view zeros(census *c, int64_t rows, int64_t cols) {
    return converted(c, (batchlas_view){0}, rows, cols, (census_conversion){0});
}

/* For the left side, a is the adjoint and the values are conjugated. */
static void measure_vectors(census *c, const char *name, batchlas_view a, char op, batchlas_view values,
                            batchlas_view vectors) {
    const batchlas_view v = widened(c, vectors, 0), lengths = zeros(c, 1, c->n), ones = zeros(c, 1, c->n);
    measure(c, name, less_product(c, scaled(c, v, values), a, op, v, 'N'), (census_scale){.a = norm(c, a)},
            c->n);
    assert_ok(batchlas_column_dots(c->checker, v, v, row_of(lengths), NULL));
    assert_ok(batchlas_fill(c->checker, ones, batchlas_real(1)));
    measure(c, "length", less(c, lengths, ones), (census_scale){0}, c->n);
}

/* Without balancing, our kernels find the same values with vectors and without. */
static void geev(census *c) {
    const bool own = c->at.route == BATCHLAS_ROUTE_OWN, vendor = c->at.route == BATCHLAS_ROUTE_VENDOR,
               left = !vendor && variant_bit(c, 0), both = own && variant_bit(c, 1);
    const batchlas_type type = batchlas_complex_type(c->at.type);
    const input a = family_input(c, CENSUS_GENERAL, c->n, c->n);
    const batchlas_vector_view w = output_vector(c, type, c->n), alone = output_vector(c, type, c->n);
    batchlas_geev_options options = {.balance = both ? BATCHLAS_BALANCE_NEVER : 0, .info = c->info};
    if (both)
        assert_ok(batchlas_geev(c->queue, a.operand, alone, &options));
    options.right = output_of(c, type, c->n, c->n);
    options.left = left ? output_of(c, type, c->n, c->n) : options.left;
    if (!called(c, batchlas_geev(c->queue, a.operand, w, &options)))
        return;
    const batchlas_view values = widened(c, batchlas_as_row(w), 1), conjugates = zeros(c, 1, c->n);
    assert_ok(batchlas_transpose(c->checker, adjoint(c, values), conjugates));
    measure_vectors(c, "residual", a.reference, 'N', values, options.right);
    if (left)
        measure_vectors(c, "left residual", a.reference, 'C', conjugates, options.left);
    if (both)
        measure(c, "values alone", less(c, widened(c, batchlas_as_row(alone), 1), values),
                (census_scale){.a = norm(c, a.reference)}, c->n);
}

static void gees(census *c) {
    const input a = family_input(c, CENSUS_GENERAL, c->n, c->n);
    const batchlas_gees_options options = {output(c, c->n, c->n), BATCHLAS_UNSORTED + c->at.variant % 3,
                                           .info = c->info};
    if (!called(c, batchlas_gees(c->queue, a.operand, output_vector(c, batchlas_complex_type(c->at.type), c->n),
                                 &options)))
        return;
    const batchlas_view z = widened(c, options.vectors, 0);
    measure(c, "residual",
            less_product(c, product(c, z, 'N', widened(c, a.operand, 1), 'N'), a.reference, 'N', z, 'N'),
            (census_scale){.a = norm(c, a.reference)}, c->n);
    measure_orthogonality(c, "orthogonality", z, c->n);
}

batchlas_view set_times(census *c, input a, batchlas_vector_view times, double size) {
    const batchlas_view row = batchlas_as_row(times),
                        constant = batchlas_as_row(output_vector(c, times.type, 1));
    assert_ok(batchlas_norm(c->checker, a.operand, times, &(batchlas_norm_options){BATCHLAS_NORM_ONE}));
    assert_ok(batchlas_fill(c->checker, constant, batchlas_real(size)));
    assert_ok(batchlas_add(c->checker, batchlas_real(0x1p-20), constant, batchlas_real(1), row, NULL));
    assert_ok(batchlas_divide_entries(c->checker, constant, row, row));
    return widened(c, row, 0);
}

void scale_items(census *c, batchlas_vector_view factors, batchlas_view items) {
    assert_ok(batchlas_scale_rows(c->checker, factors,
                                  batchlas_view_packed(batchlas_ptr_as(items.data, items.type), 1,
                                                       items.rows * items.cols, batchlas_batch(items.batch))));
}

/* The reference is Taylor's series by Horner's rule, at a norm of 1, squared. The norm is a lower bound of the
 * condition number. */
batchlas_view measure_exponential(census *c, batchlas_view a, batchlas_view result, int squarings) {
    enum { TERMS = 19 };
    const batchlas_view sums[] = {identity(c, c->n), identity(c, c->n)}, wanted = sums[squarings & 1];
    for (int k = TERMS; k > -squarings; k--) {
        const batchlas_view from = sums[k & 1], to = sums[~k & 1];
        assert_ok(batchlas_fill_identity(c->checker, to));
        assert_ok(k > 0 ? batchlas_gemm(c->checker, batchlas_real(1.0 / (k << squarings)), a, from,
                                        batchlas_real(1), to, NULL)
                        : batchlas_gemm(c->checker, batchlas_real(1), from, from, batchlas_real(0), to, NULL));
    }
    measure(c, "error", less(c, widened(c, result, 0), wanted), (census_scale){.a = norm(c, wanted)},
            c->n << squarings);
    return wanted;
}

static void expm(census *c) {
    const int squarings = c->at.variant % 6;
    const input a = make_input(c, CENSUS_GENERAL, CENSUS_WHOLE, 0, c->n, c->n);
    const batchlas_view result = output(c, c->n, c->n);
    const batchlas_expm_options options = {output_vector(c, batchlas_real_type(c->at.type), 1),
                                           c->k % 2 ? (batchlas_view){0} : output(c, c->n, c->n), c->info};
    if (!c->dry)
        scale_items(c, row_of(set_times(c, a, options.times, 1 << squarings)), a.reference);
    if (!called(c, batchlas_expm(c->queue, a.operand, result, &options)))
        return;
    const batchlas_view wanted = measure_exponential(c, a.reference, result, squarings);
    if (!options.phi1.type)
        return;
    const batchlas_view phi1 = widened(c, options.phi1, 0);
    const census_scale scale = {.a = norm(c, phi1), .plus = norm(c, wanted)};
    measure(c, "phi1", less_product(c, less(c, wanted, identity(c, c->n)), a.reference, 'N', phi1, 'N'), scale,
            c->n << squarings);
}

static void hesv(census *c) {
    const input a = family_input(c, CENSUS_INDEFINITE, c->n, c->n),
                b = family_input(c, CENSUS_NOISE, c->n, c->k);
    const batchlas_vector_view pivots = output_vector(c, BATCHLAS_I32, c->n);
    const batchlas_hesv_options options = {variant_uplo(c), .info = c->info};
    const bool apart = variant_bit(c, 1);
    if (apart)
        assert_ok(batchlas_hetrf(c->queue, a.operand, pivots, &options));
    if (called(c, apart ? batchlas_hetrs(c->queue, a.operand, pivots, b.operand,
                                         &(batchlas_hetrs_options){options.uplo, c->info})
                        : batchlas_hesv(c->queue, a.operand, pivots, b.operand, &options)))
        measure_solution(c, a.reference, 'N', widened(c, b.operand, 0), b.reference);
}

/* P's eigenvalues must not fall below 0, but for a rotation's first. */
void measure_polar(census *c, batchlas_view a, batchlas_view unitary, batchlas_view hermitian, bool rotation) {
    const batchlas_view u = widened(c, unitary, 0), p = widened(c, hermitian, 1);
    const census_scale scale = {.a = norm(c, a)};
    measure(c, "residual", less_product(c, a, u, 'N', p, 'N'), scale, c->m);
    measure_orthogonality(c, "orthogonality", u, c->m);
    const batchlas_view values = batchlas_view_packed(
        batchlas_ptr_as(census_take(c, (size_t)((c->n + 1) * p.batch) * sizeof(double)), BATCHLAS_F64), 1,
        c->n + 1, batchlas_batch(p.batch));
    assert_ok(batchlas_syev(c->checker, p, batchlas_view_row(values, 0, batchlas_from(1)),
                            &(batchlas_syev_options){.job = BATCHLAS_VALUES_ONLY}));
    assert_ok(batchlas_fill(c->checker,
                            batchlas_view_block(values, batchlas_all(), batchlas_range(0, 1 + rotation)),
                            batchlas_real(0)));
    measure(c, "negative values", converted(c, values, 1, c->n + 1, (census_conversion){.part = CENSUS_FALLS}),
            scale, c->m);
}

static void polar(census *c) {
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n);
    const batchlas_view u = output(c, c->m, c->n);
    const batchlas_polar_options options = {
        output(c, c->n, c->n), c->m == c->n && !batchlas_is_complex(c->at.type) && variant_bit(c, 0), c->info};
    if (called(c, batchlas_polar(c->queue, a.operand, u, &options)))
        measure_polar(c, a.reference, u, options.p, options.rotation);
}

enum { OWN_EIGENSOLVER = CENSUS_ITERATIVE | CENSUS_SQUARE | CENSUS_SUBNORMALS | CENSUS_ONE_BLOCK };

const census_routine census_general[] = {
    {"geev", geev, OWN_EIGENSOLVER | CENSUS_COMPLEX_RESULTS},
    {"gees", gees, OWN_EIGENSOLVER | CENSUS_NO_VENDOR | CENSUS_MAY_FLAG},
    {"expm", expm, CENSUS_ITERATIVE | CENSUS_SQUARE | CENSUS_NO_VENDOR | CENSUS_ONE_BLOCK},
    {"hesv", hesv, CENSUS_SQUARE | CENSUS_NO_VENDOR | CENSUS_MAY_FLAG | CENSUS_ONE_BLOCK},
    {"polar", polar, CENSUS_ITERATIVE | CENSUS_TALL | CENSUS_SUBNORMALS | CENSUS_NO_VENDOR | CENSUS_ONE_BLOCK},
    {0},
};
