/* The census of the eigensolvers, the SVD, and what is built on them. */
#include "census/algebra.h"

#include "core/backend.h"

#include <float.h>

static batchlas_vector_view real_output(census *c, int64_t size) {
    return output_vector(c, batchlas_real_type(c->at.type), size);
}

static batchlas_view values_of(census *c, batchlas_vector_view w) { return widened(c, batchlas_as_row(w), 1); }

/* Any step the wrong way is infinite. */
static void measure_order(census *c, batchlas_view values, census_part wrong_way) {
    measure(c, "disorder", converted(c, values, 1, values.cols, (census_conversion){.part = wrong_way}),
            (census_scale){0}, 0);
}

void measure_eigenpairs(census *c, batchlas_view a, batchlas_vector_view w, batchlas_view vectors) {
    const batchlas_view values = values_of(c, w), v = widened(c, vectors, 0);
    measure(c, "residual", less_product(c, scaled(c, v, values), a, 'N', v, 'N'),
            (census_scale){.a = norm(c, a)}, c->n);
    measure_orthogonality(c, "orthogonality", v, c->n);
    measure_order(c, values, CENSUS_FALLS);
}

/* Values found without vectors have no residual, so they are held to those found with them. */
void measure_values(census *c, batchlas_view a, batchlas_vector_view alone, batchlas_vector_view w) {
    measure(c, "values alone", less(c, values_of(c, alone), values_of(c, w)), (census_scale){.a = norm(c, a)},
            batchlas_max(a.rows, a.cols));
}

static void syev(census *c) {
    const input a = family_input(c, CENSUS_HERMITIAN, c->n, c->n);
    const batchlas_vector_view w = real_output(c, c->n), alone = real_output(c, c->n);
    const bool both = variant_bit(c, 1);
    if (both)
        assert_ok(batchlas_syev(c->queue, a.operand, alone,
                                &(batchlas_syev_options){BATCHLAS_VALUES_ONLY, variant_uplo(c), c->info}));
    if (!called(c, batchlas_syev(c->queue, a.operand, w,
                                 &(batchlas_syev_options){BATCHLAS_VECTORS, variant_uplo(c), c->info})))
        return;
    measure_eigenpairs(c, a.reference, w, a.operand);
    if (both)
        measure_values(c, a.reference, alone, w);
}

static void syevx(census *c) {
    const int64_t k = batchlas_min(c->k, c->n), first = (c->n - k) * (c->at.variant >> 1 & 3) / 3;
    const input a = family_input(c, CENSUS_HERMITIAN, c->n, c->n);
    const batchlas_vector_view w = real_output(c, k), all = real_output(c, c->n);
    const batchlas_view v = output(c, c->n, k);
    assert_ok(batchlas_syev(c->queue, a.operand, all,
                            &(batchlas_syev_options){.job = BATCHLAS_VALUES_ONLY, .info = c->info}));
    if (!called(c, batchlas_syevx(
                       c->queue, a.operand, w, v,
                       &(batchlas_syevx_options){BATCHLAS_VECTORS, variant_uplo(c), first, .info = c->info})))
        return;
    measure_eigenpairs(c, a.reference, w, v);
    measure_values(c, a.reference, batchlas_vector_view_slice(all, batchlas_range(first, first + k)), w);
}

static void stev(census *c) {
    const input t = make_input(c, CENSUS_HERMITIAN, CENSUS_TRIDIAGONAL, 1, c->n, c->n);
    batchlas_vector_view d = batchlas_view_column(t.operand, batchlas_all(), 0);
    d.inc = c->n + 1;
    batchlas_vector_view e = d;
    e.data = batchlas_advance(d.data, d.type, 1);
    e.size--;
    const batchlas_vector_view w = real_output(c, c->n);
    const batchlas_view z = output(c, c->n, c->n);
    if (called(c, batchlas_stev(c->queue, d, e, w, z, &(batchlas_stev_options){.info = c->info})))
        measure_eigenpairs(c, t.reference, w, z);
}

static void sygv(census *c) {
    const input a = family_input(c, CENSUS_HERMITIAN, c->n, c->n),
                b = make_input(c, CENSUS_DOMINANT, CENSUS_WHOLE, 0, c->n, c->n);
    const batchlas_vector_view w = real_output(c, c->n);
    const batchlas_sygv_form form = BATCHLAS_AX_LAMBDA_BX + c->at.variant / 2 % 3;
    if (!called(c, batchlas_sygv(c->queue, a.operand, b.operand, w,
                                 &(batchlas_sygv_options){BATCHLAS_VECTORS, variant_uplo(c), c->info, form})))
        return;
    const bool pencil = form == BATCHLAS_AX_LAMBDA_BX, b_first = form == BATCHLAS_BAX_LAMBDA_X;
    const batchlas_view x = widened(c, a.operand, 0),
                        inner = product(c, b_first ? a.reference : b.reference, 'N', x, 'N');
    measure(c, "residual",
            less_product(c, scaled(c, pencil ? inner : x, values_of(c, w)), b_first ? b.reference : a.reference,
                         'N', pencil ? x : inner, 'N'),
            (census_scale){
                .a = norm(c, a.reference), .b = norm(c, x), .times = pencil ? NULL : norm(c, b.reference)},
            c->n);
    if (b_first) /* X^H b^-1 X = I is X X^H = b */
        measure(c, "orthogonality", less_product(c, widened(c, b.reference, 0), x, 'N', x, 'C'),
                (census_scale){.a = norm(c, b.reference)}, c->n);
    else
        measure(c, "orthogonality", less_product(c, identity(c, c->n), x, 'C', inner, 'N'), (census_scale){0},
                c->n);
}

/* The variant chooses the end of the spectrum, the iteration, and between a dense and a CSR operator. Each
 * residual is within the tolerance, so a ratio of 30 allows the 1-norm of a column 1.5 sqrt(n) times that. A
 * missed pair shows in the values. */
static void eigsh(census *c) {
    enum { TOLERANCE_IN_EPSILONS = 200 };
    const int64_t k = batchlas_min(c->k, batchlas_max(c->n / 12, 1)), first = variant_bit(c, 0) ? c->n - k : 0,
                  order = (int64_t)(1.5 * sqrt((double)c->n) * TOLERANCE_IN_EPSILONS / CENSUS_RATIO_LIMIT);
    const input a = family_input(c, CENSUS_HERMITIAN, c->n, c->n);
    const batchlas_vector_view w = real_output(c, k), all = real_output(c, c->n);
    const batchlas_view v = output(c, c->n, k);
    assert_ok(batchlas_syev(c->queue, a.operand, all,
                            &(batchlas_syev_options){.job = BATCHLAS_VALUES_ONLY, .info = c->info}));
    const batchlas_eigsh_options options = {
        .which = variant_bit(c, 0) ? BATCHLAS_HIGHEST : BATCHLAS_LOWEST,
        .method = variant_bit(c, 1) ? BATCHLAS_EIGSH_LOBPCG : BATCHLAS_EIGSH_CHEBYSHEV,
        .relative_tolerance = TOLERANCE_IN_EPSILONS * batchlas_epsilon(c->at.type),
        .most_steps = variant_bit(c, 1) ? 200 : 1000,
        .info = c->info};
    if (!called(c, batchlas_eigsh(c->queue,
                                  variant_bit(c, 2) && c->n <= 129
                                      ? batchlas_operator_of_csr(compressed(c, a, c->n))
                                      : batchlas_operator_of_dense(a.operand),
                                  w, v, &options)))
        return;
    const batchlas_view values = values_of(c, w), x = widened(c, v, 0);
    const census_scale scale = {.a = norm(c, a.reference)};
    measure(c, "residual", less_product(c, scaled(c, x, values), a.reference, 'N', x, 'N'), scale, order);
    measure_orthogonality(c, "orthogonality", x, c->n);
    measure(c, "values",
            less(c, values_of(c, batchlas_vector_view_slice(all, batchlas_range(first, first + k))), values),
            scale, order);
}

static void lanczos(census *c) {
    const int64_t m = variant_bit(c, 0) && c->n <= 64 ? c->n : batchlas_min(c->k, c->n);
    const input a = family_input(c, CENSUS_HERMITIAN, c->n, c->n);
    const batchlas_vector_view d = real_output(c, m), e = real_output(c, m), entries = real_output(c, m * m);
    const batchlas_view basis = output(c, c->n, m),
                        t = batchlas_view_strided(batchlas_ptr_as(entries.data, entries.type), m, m,
                                                  batchlas_batch(entries.batch), batchlas_ld(m),
                                                  batchlas_stride(entries.stride));
    if (!called(c, batchlas_lanczos(c->queue, batchlas_operator_of_dense(a.operand), d, e,
                                    &(batchlas_lanczos_options){.basis = basis, .info = c->info})))
        return;
    assert_ok(batchlas_fill(c->checker, t, batchlas_real(0)));
    for (int offset = m > 1 ? -1 : 0; offset <= (m > 1); offset++)
        assert_ok(batchlas_fill_diagonal(c->checker, t, offset ? e : d, offset));
    const batchlas_view q = widened(c, basis, 0);
    measure(c, "residual", less_product(c, widened(c, t, 1), q, 'C', product(c, a.reference, 'N', q, 'N'), 'N'),
            (census_scale){.a = norm(c, a.reference)}, c->n);
    measure_orthogonality(c, "orthogonality", q, c->n);
}

static void square_root(census *c) {
    const input a = definite_input(c);
    const batchlas_view result = output(c, c->n, c->n);
    const batchlas_hermitian_power_options options = {.uplo = variant_uplo(c), .info = c->info};
    if (!called(c, batchlas_hermitian_power(c->queue, a.operand, 0.5, result, &options)))
        return;
    const batchlas_view root = widened(c, result, 0.5);
    const census_scale scale = {.a = norm(c, a.reference)};
    measure(c, "residual", less_product(c, a.reference, root, 'N', root, 'N'), scale, c->n);
}

void measure_svd(census *c, batchlas_view a, batchlas_vector_view s, batchlas_view u, batchlas_view vh) {
    const int64_t order = batchlas_max(c->m, c->n);
    const batchlas_view values = values_of(c, s), left = widened(c, u, 0), right = adjoint(c, vh);
    const batchlas_slice thin = batchlas_range(0, s.size);
    const census_scale scale = {.a = norm(c, a)};
    measure(c, "residual",
            less_product(c, a, scaled(c, batchlas_view_block(left, batchlas_all(), thin), values), 'N',
                         batchlas_view_block(right, batchlas_all(), thin), 'C'),
            scale, order);
    measure_orthogonality(c, "orthogonality of U", left, order);
    measure_orthogonality(c, "orthogonality of V", right, order);
    measure_order(c, values, CENSUS_RISES);
}

static void gesvd(census *c) {
    const int64_t k = batchlas_min(c->m, c->n), order = batchlas_max(c->m, c->n);
    const bool full = variant_bit(c, 0) && order <= 2 * k + 4, both = variant_bit(c, 1);
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n);
    const batchlas_view u = output(c, c->m, full ? c->m : k), vh = output(c, full ? c->n : k, c->n);
    const batchlas_vector_view s = real_output(c, k), alone = real_output(c, k);
    if (both)
        assert_ok(batchlas_gesvd(c->queue, a.operand, alone, u, vh,
                                 &(batchlas_gesvd_options){.job = BATCHLAS_VALUES_ONLY, .info = c->info}));
    if (!called(c, batchlas_gesvd(c->queue, a.operand, s, u, vh, &(batchlas_gesvd_options){.info = c->info})))
        return;
    if (both)
        measure_values(c, a.reference, alone, s);
    measure_svd(c, a.reference, s, u, vh);
}

static void gelss(census *c) {
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n), b = family_input(c, CENSUS_NOISE, c->m, c->k);
    const batchlas_view x = output(c, c->n, c->k);
    if (called(c,
               batchlas_gelss(c->queue, a.operand, b.operand, x, &(batchlas_gelss_options){.info = c->info})))
        measure_least_squares(c, a.reference, widened(c, x, 0), b.reference);
}

/* a x a = a, where the error grows with the condition number of the part that is kept. The cut-off is that of
 * a square item: what the default rightly drops from a long one would pass for error in the 1-norm. */
static void pinv(census *c) {
    const input a = family_input(c, CENSUS_GENERAL, c->m, c->n);
    const batchlas_view result = output(c, c->n, c->m);
    const double epsilon = batchlas_epsilon(c->at.type);
    const batchlas_pinv_options options = {.cutoff = (double)batchlas_min(c->m, c->n) * epsilon,
                                           .info = c->info};
    if (!called(c, batchlas_pinv(c->queue, a.operand, result, &options)))
        return;
    const batchlas_view x = widened(c, result, -1), copy = widened(c, a.reference, 0);
    const double *size = norm(c, a.reference);
    if (c->m >= c->n)
        less_product(c, copy, a.reference, 'N', product(c, x, 'N', a.reference, 'N'), 'N');
    else
        less_product(c, copy, product(c, a.reference, 'N', x, 'N'), 'N', a.reference, 'N');
    measure(c, "residual", copy, (census_scale){.a = size, .b = norm(c, x), .times = size},
            batchlas_max(c->m, c->n));
}

const census_routine census_spectral[] = {
    {"syev", syev, CENSUS_ITERATIVE | CENSUS_SQUARE | CENSUS_SUBNORMALS},
    {"syevx", syevx, CENSUS_ITERATIVE | CENSUS_SQUARE | CENSUS_SUBNORMALS},
    {"stev", stev, CENSUS_ITERATIVE | CENSUS_SQUARE | CENSUS_SUBNORMALS | CENSUS_REAL},
    {"sygv", sygv, CENSUS_ITERATIVE | CENSUS_SQUARE},
    {"eigsh", eigsh, CENSUS_ITERATIVE | CENSUS_SQUARE | CENSUS_MAY_FLAG | CENSUS_NO_VENDOR | CENSUS_ROUNDS},
    {"lanczos", lanczos, CENSUS_ITERATIVE | CENSUS_SQUARE | CENSUS_NO_VENDOR | CENSUS_ROUNDS},
    {"sqrt", square_root, CENSUS_ITERATIVE | CENSUS_SQUARE | CENSUS_MAY_FLAG},
    {"gesvd", gesvd, CENSUS_ITERATIVE | CENSUS_SUBNORMALS},
    {"gelss", gelss, CENSUS_ITERATIVE},
    {"pinv", pinv, CENSUS_ITERATIVE},
    {0},
};
