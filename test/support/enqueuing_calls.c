#include "support/calls.h"

static const batchlas_scalar one = {1, 0}, two = {2, 0};

static batchlas_view columns(batchlas_view view, int64_t begin, int64_t end) {
    return batchlas_view_block(view, batchlas_all(), batchlas_range(begin, end));
}

static batchlas_vector_view first(batchlas_vector_view view, int64_t count) {
    return batchlas_vector_view_slice(view, batchlas_range(0, count));
}

static batchlas_vector_view row(const workload *o, int64_t i) {
    return batchlas_view_row(o->a, i, batchlas_all());
}

/* The view's items, through the workload's array of pointers, which batchlas_fill_pointers must set. */
static batchlas_view pointed(const workload *o) {
    return batchlas_view_of_pointers(batchlas_ptrs_as(o->pointers, BATCHLAS_F64), o->n, o->n, o->batch,
                                     batchlas_ld(0));
}

/* Defines a call from one expression, and from two that run in turn. */
#define CALL(name, expression)                                                                                 \
    static batchlas_status call_##name(batchlas_queue *q, workload *o) { return expression; }
#define CHAIN(name, before, after)                                                                             \
    static batchlas_status call_##name(batchlas_queue *q, workload *o) {                                       \
        const batchlas_status status = before;                                                                 \
        return status ? status : (after);                                                                      \
    }

CALL(fill, batchlas_fill(q, o->c, two))
CALL(identity, batchlas_fill_identity(q, o->c))
CALL(tridiagonal, batchlas_fill_tridiagonal(q, o->c, one, two, one))
CALL(triangular, batchlas_fill_triangular(q, o->c, BATCHLAS_UPPER, two, one))
CALL(diagonal, batchlas_fill_diagonal(q, o->c, row(o, 0), 1))
CALL(mixed_random, batchlas_fill_random(q, with_sizes(o, o->c), 3, NULL))
CALL(copy, batchlas_copy(q, o->a, o->e))
CALL(mixed_transpose, batchlas_transpose(q, with_sizes(o, o->a), o->c))
CALL(conj_transpose, batchlas_conj_transpose(q, o->a, o->c))
CALL(scale, batchlas_scale(q, two, o->c))
CALL(add, batchlas_add(q, two, o->a, one, o->c, NULL))
CALL(triangularize, batchlas_triangularize(q, o->c, BATCHLAS_LOWER, BATCHLAS_UNIT))
CALL(mixed_symmetrize, batchlas_symmetrize(q, with_sizes(o, o->c), BATCHLAS_UPPER))
CALL(hermitize, batchlas_hermitize(q, o->c, BATCHLAS_LOWER))
CALL(mixed_norm, batchlas_norm(q, with_sizes(o, o->a), first(o->w, 1), NULL))
CALL(scale_rows, batchlas_scale_rows(q, row(o, 0), o->c))
CALL(scale_columns, batchlas_scale_columns(q, row(o, 0), o->c))
CALL(multiply_entries, batchlas_multiply_entries(q, o->a, o->c, o->c))
CALL(divide_entries, batchlas_divide_entries(q, o->a, o->definite, o->c))
CALL(column_norms, batchlas_column_norms(q, o->a, o->w))
CALL(column_dots, batchlas_column_dots(q, o->a, o->c, o->w, NULL))
CHAIN(gather, batchlas_fill_pointers(q, o->d, o->pointers),
      batchlas_gather(q, o->pointers, batchlas_ld(0), o->e))
CHAIN(scatter, batchlas_fill_pointers(q, o->e, o->pointers),
      batchlas_scatter(q, o->a, o->pointers, batchlas_ld(0)))

CALL(gemm, batchlas_gemm(q, two, o->a, o->a, one, o->c, NULL))
CALL(mixed_gemm,
     batchlas_gemm(q, two, with_sizes(o, o->a), with_sizes(o, o->a), one, with_sizes(o, o->c), NULL))
CHAIN(pointed_gemm, batchlas_fill_pointers(q, o->c, o->pointers),
      batchlas_gemm(q, two, o->a, o->a, one, pointed(o), NULL))
CALL(scaled_gemm,
     batchlas_gemm(q, two, o->a, o->a, one, o->c, &(batchlas_gemm_options){.alphas = first(o->w, 1)}))

/* A sparse item's row offsets begin with 0 and its first row's count, which serve as one item's range of terms.
 */
static batchlas_status call_gemm_sum(batchlas_queue *q, workload *o) {
    const batchlas_span starts = batchlas_span_of(BATCHLAS_PTR(o->sparse.view.offsets), 2);
    const batchlas_view a = batchlas_view_broadcast(batchlas_view_item(o->a, 0), batchlas_batch(o->n));
    return batchlas_gemm_sum(q, two, a, a, (batchlas_gemm_terms){.starts = starts}, one,
                             batchlas_view_item(o->c, 0), NULL);
}

CALL(gemv, batchlas_gemv(q, two, o->a, row(o, 1), one, o->w, NULL))
CALL(mixed_gemv, batchlas_gemv(q, two, with_sizes(o, o->a), row(o, 1), one, o->w, NULL))
CALL(trmm, batchlas_trmm(q, two, o->a, o->c, o->c, NULL))
CALL(symm, batchlas_symm(q, two, o->definite, o->a, one, o->c, NULL))
CALL(hemm, batchlas_hemm(q, two, o->definite, o->a, one, o->c, NULL))
CALL(syrk, batchlas_syrk(q, two, o->a, one, o->c, NULL))
CALL(herk, batchlas_herk(q, two, o->a, one, o->c, NULL))
CALL(syr2k, batchlas_syr2k(q, two, o->a, o->definite, one, o->c, NULL))
CALL(her2k, batchlas_her2k(q, two, o->a, o->definite, one, o->c, NULL))

CALL(trsm, batchlas_trsm(q, two, o->definite, o->c, NULL))
CHAIN(potrs, batchlas_potrf(q, o->d, NULL), batchlas_potrs(q, o->d, o->c, NULL))
CALL(posv, batchlas_posv(q, o->d, o->c, NULL))
CHAIN(getrs, batchlas_getrf(q, o->c, o->pivots, NULL), batchlas_getrs(q, o->c, o->pivots, o->e, NULL))
CHAIN(getri, batchlas_getrf(q, o->c, o->pivots, NULL), batchlas_getri(q, o->c, o->pivots, NULL))
CHAIN(logdet, batchlas_getrf(q, o->c, o->pivots, NULL),
      batchlas_logdet(q, o->c, o->pivots, first(o->w, 1), first(o->t, 1), NULL))
CALL(gesv, batchlas_gesv(q, o->c, o->pivots, columns(o->e, 0, 2), NULL))
CHAIN(pointed_gesv, batchlas_fill_pointers(q, o->c, o->pointers),
      batchlas_gesv(q, pointed(o), o->pivots, columns(o->e, 0, 2), NULL))
CALL(inverse, batchlas_inverse(q, o->a, o->e, NULL))

CHAIN(orgqr, batchlas_geqrf(q, o->c, o->w, NULL), batchlas_orgqr(q, o->c, o->w, NULL))
CHAIN(ormqr, batchlas_geqrf(q, o->c, o->w, NULL), batchlas_ormqr(q, o->c, o->w, o->e, NULL))
CALL(mixed_geqrf, batchlas_geqrf(q, with_sizes(o, o->c), o->w, NULL))
CALL(tall_gels, batchlas_gels(q, columns(o->c, 0, o->n - 2), columns(o->e, 0, 3), NULL))
CALL(wide_gels, batchlas_gels(q, batchlas_view_rows(o->c, batchlas_from(2)), columns(o->e, 0, 3), NULL))

CALL(syev, batchlas_syev(q, o->c, o->w, NULL))
CALL(mixed_syev, batchlas_syev(q, with_sizes(o, o->c), o->w, NULL))
CALL(syevx, batchlas_syevx(q, o->a, first(o->w, 3), columns(o->c, 0, 3), &(batchlas_syevx_options){.first = 2}))
CALL(stev, batchlas_stev(q, row(o, 0), first(row(o, 1), o->n - 1), o->w, o->c, NULL))

/* The item is a's last rows. */
static batchlas_status gesvd(batchlas_queue *q, workload *o, batchlas_view vh) {
    const batchlas_slice rows = batchlas_from(2);
    return batchlas_gesvd(q, batchlas_view_rows(o->a, rows), first(o->w, o->n - 2),
                          batchlas_view_block(o->c, rows, rows), vh, NULL);
}

CALL(thin_gesvd, gesvd(q, o, batchlas_view_rows(o->e, batchlas_from(2))))
CALL(full_gesvd, gesvd(q, o, o->e))

CALL(sygv, batchlas_sygv(q, o->c, o->d, o->w, NULL))
CALL(mixed_sygv, batchlas_sygv(q, with_sizes(o, o->c), with_sizes(o, o->d), o->w, NULL))
CALL(power, batchlas_hermitian_power(q, o->definite, -0.5, o->c, NULL))
CALL(exp, batchlas_hermitian_exp(q, o->c, o->c, NULL))
CALL(mixed_log, batchlas_hermitian_log(q, with_sizes(o, o->definite), with_sizes(o, o->c), NULL))
CALL(gelss, batchlas_gelss(q, o->definite, columns(o->a, 0, 2), columns(o->e, 0, 2), NULL))
CALL(pinv, batchlas_pinv(q, columns(o->a, 0, 3), batchlas_view_rows(o->e, batchlas_range(0, 3)), NULL))
CHAIN(ortho, batchlas_ortho(q, columns(o->c, 0, 3), NULL),
      batchlas_ortho(q, columns(o->c, 3, o->n), &(batchlas_ortho_options){.against = columns(o->c, 0, 3)}))

CALL(spmm, batchlas_spmm(q, two, o->sparse.view, o->a, one, o->c, NULL))
CALL(transposed_spmm, batchlas_spmm(q, two, o->sparse.view, o->a, one, o->c,
                                    &(batchlas_spmm_options){.trans_a = BATCHLAS_TRANS}))
CHAIN(sparsify, batchlas_sparsify(q, o->a, o->spare.view, &(batchlas_sparsify_options){.threshold = 0.5}),
      batchlas_densify(q, o->spare.view, o->c))

CHAIN(csr_copy, batchlas_csr_copy(q, o->sparse.view, o->spare.view), batchlas_densify(q, o->spare.view, o->c))

/* The rows and columns are the first item's index, which is 0. */
static batchlas_status call_lookup(batchlas_queue *q, workload *o) {
    const batchlas_span zero = batchlas_span_slice(o->indices, batchlas_from(o->batch.value - 1));
    return batchlas_csr_lookup(q, o->sparse.view, zero, zero, zero,
                               batchlas_span_slice(batchlas_view_span(o->c), batchlas_range(0, 1)));
}

static batchlas_vector_view entries_of(batchlas_view view, int64_t i, int64_t count) {
    return batchlas_view_row(view, i, batchlas_range(0, count));
}

static batchlas_view top_of(batchlas_view view, int64_t rows) {
    return batchlas_view_rows(view, batchlas_range(0, rows));
}

#define TRIDIAGONAL_FACTORS(o)                                                                                 \
    entries_of((o)->c, 0, (o)->n - 1), (o)->w, first((o)->t, (o)->n - 1), entries_of((o)->d, 0, (o)->n - 2),   \
        (o)->pivots
#define BAND(o) batchlas_kl(2), batchlas_ku(2), top_of((o)->c, 7)

CALL(gtsv, batchlas_gtsv(q, first(row(o, 0), o->n - 1), row(o, 1), first(row(o, 2), o->n - 1),
                         columns(o->e, 0, 2), NULL))
CHAIN(gttrs, batchlas_gttrf(q, TRIDIAGONAL_FACTORS(o), NULL),
      batchlas_gttrs(q, TRIDIAGONAL_FACTORS(o), columns(o->e, 0, 2), NULL))
CHAIN(gbtrs, batchlas_gbtrf(q, BAND(o), o->pivots, NULL),
      batchlas_gbtrs(q, BAND(o), o->pivots, columns(o->e, 0, 2), NULL))
CALL(gbsv, batchlas_gbsv(q, BAND(o), o->pivots, columns(o->e, 0, 1), NULL))
CALL(to_band,
     batchlas_csr_to_band(q, o->sparse.view, BAND(o), &(batchlas_csr_to_band_options){.drop_outside = true}))

/* With a diagonal of 8, c's first three rows are a definite band. */
static batchlas_status call_pbsv(batchlas_queue *q, workload *o) {
    const batchlas_status status = batchlas_fill(q, top_of(o->c, 1), batchlas_real(8));
    return status ? status : batchlas_pbsv(q, top_of(o->c, 3), columns(o->e, 0, 1), NULL);
}

static batchlas_status call_pbtrs(batchlas_queue *q, workload *o) {
    batchlas_status status = batchlas_fill(q, top_of(o->c, 1), batchlas_real(8));
    status = status ? status : batchlas_pbtrf(q, top_of(o->c, 3), NULL);
    return status ? status : batchlas_pbtrs(q, top_of(o->c, 3), columns(o->e, 0, 2), NULL);
}

#define SYSTEM(o, count)                                                                                       \
    batchlas_operator_of_dense((o)->definite), columns((o)->a, 0, count), columns((o)->e, 0, count)

CALL(cg, batchlas_cg(q, SYSTEM(o, 1), NULL))
CALL(bicgstab, batchlas_bicgstab(q, SYSTEM(o, 2), NULL))
CALL(gmres, batchlas_gmres(q, SYSTEM(o, 1), NULL))

#define DEFINITE(o) batchlas_operator_of_dense((o)->definite)

CALL(dense_eigsh, batchlas_eigsh(q, DEFINITE(o), first(o->w, 2), columns(o->e, 0, 2), NULL))
CALL(lanczos, batchlas_lanczos(q, DEFINITE(o), first(o->w, 3), first(o->t, 2),
                               &(batchlas_lanczos_options){.basis = columns(o->e, 0, 3)}))
CALL(rayleigh, batchlas_rayleigh_quotients(q, DEFINITE(o), o->a, o->w, NULL))
CALL(interval,
     batchlas_syevx(q, o->a, o->w, o->e, &(batchlas_syevx_options){.counts = first(o->pivots, 1), .high = 1e9}))
CALL(cond, batchlas_cond(q, o->definite, first(o->w, 1), NULL))
CHAIN(gecon, batchlas_norm(q, o->a, first(o->t, 1), &(batchlas_norm_options){BATCHLAS_NORM_TWO}),
      batchlas_gecon(q, o->a, first(o->t, 1), first(o->w, 1), NULL))
CHAIN(pocon, batchlas_norm(q, o->a, first(o->t, 1), NULL),
      batchlas_pocon(q, o->definite, first(o->t, 1), first(o->w, 1), NULL))
CALL(spectrum, batchlas_fill_spectrum(q, o->c, row(o, 0), 3, NULL))
CALL(conditioned, batchlas_fill_conditioned(q, o->c, 10, 3, NULL))

/* Complex results take the memory of e, and of c and d together. */
static batchlas_vector_view complex_values(const workload *o) {
    return batchlas_vector_view_packed(batchlas_ptr_as(o->e.data, BATCHLAS_C128), o->n, o->batch);
}

static batchlas_view complex_vectors(const workload *o) {
    return batchlas_view_packed(batchlas_ptr_as(o->c.data, BATCHLAS_C128), o->n, o->n, o->batch);
}

CALL(geev, batchlas_geev(q, o->a, complex_values(o), &(batchlas_geev_options){.right = complex_vectors(o)}))
CALL(gees, batchlas_gees(q, o->c, complex_values(o), &(batchlas_gees_options){.vectors = o->d}))
CALL(expm, batchlas_expm(q, o->a, o->e, NULL))
CHAIN(sytrs, batchlas_sytrf(q, o->c, o->pivots, NULL),
      batchlas_sytrs(q, o->c, o->pivots, columns(o->e, 0, 1), NULL))
CHAIN(hetrs, batchlas_hetrf(q, o->c, o->pivots, NULL),
      batchlas_hetrs(q, o->c, o->pivots, columns(o->e, 0, 1), NULL))
CHAIN(sysv, batchlas_sysv(q, o->c, o->pivots, columns(o->e, 0, 1), NULL),
      batchlas_hesv(q, o->d, o->pivots, columns(o->e, 1, 2), NULL))
CALL(polar, batchlas_polar(q, o->definite, o->e, &(batchlas_polar_options){o->c, .rotation = true}))

/* clang-format off */
#define BY(name, route) {#name " by " #route, call_##name, BATCHLAS_ROUTE_##route, false, false}
#define UNCAPTURED(name) {#name " by VENDOR", call_##name, BATCHLAS_ROUTE_VENDOR, false, true}
#define ONE_WAY(name) BY(name, AUTO)
#define TWO_WAYS(name) BY(name, OWN), BY(name, VENDOR)
#define THREE_WAYS(name) TWO_WAYS(name), BY(name, VENDOR_POINTERS)

const call enqueuing_calls[] = {
    ONE_WAY(fill), ONE_WAY(identity), ONE_WAY(tridiagonal), ONE_WAY(triangular), ONE_WAY(diagonal),
    ONE_WAY(mixed_random), ONE_WAY(copy), ONE_WAY(mixed_transpose), ONE_WAY(conj_transpose), ONE_WAY(scale),
    ONE_WAY(add), ONE_WAY(triangularize), ONE_WAY(mixed_symmetrize), ONE_WAY(hermitize), ONE_WAY(mixed_norm),
    ONE_WAY(scale_rows), ONE_WAY(scale_columns), ONE_WAY(multiply_entries), ONE_WAY(divide_entries),
    ONE_WAY(column_norms), ONE_WAY(column_dots), ONE_WAY(gather), ONE_WAY(scatter),
    THREE_WAYS(gemm), ONE_WAY(mixed_gemm), THREE_WAYS(gemv), ONE_WAY(mixed_gemv), TWO_WAYS(trmm), TWO_WAYS(symm),
    TWO_WAYS(hemm), TWO_WAYS(syrk), TWO_WAYS(herk), TWO_WAYS(syr2k), TWO_WAYS(her2k),
    TWO_WAYS(pointed_gemm), ONE_WAY(scaled_gemm), ONE_WAY(gemm_sum), TWO_WAYS(pointed_gesv), ONE_WAY(mixed_geqrf),
    TWO_WAYS(trsm), TWO_WAYS(potrs), TWO_WAYS(posv),
    TWO_WAYS(getrs), TWO_WAYS(getri), ONE_WAY(logdet), TWO_WAYS(gesv), TWO_WAYS(inverse),
    TWO_WAYS(orgqr), TWO_WAYS(ormqr), TWO_WAYS(tall_gels), TWO_WAYS(wide_gels),
    TWO_WAYS(syev), ONE_WAY(mixed_syev), ONE_WAY(syevx), TWO_WAYS(syevx), TWO_WAYS(stev),
    ONE_WAY(thin_gesvd), BY(full_gesvd, OWN), UNCAPTURED(full_gesvd),
    TWO_WAYS(sygv), ONE_WAY(mixed_sygv), TWO_WAYS(power), ONE_WAY(exp), ONE_WAY(mixed_log),
    ONE_WAY(gelss), ONE_WAY(pinv), UNCAPTURED(pinv), TWO_WAYS(ortho),
    TWO_WAYS(spmm), ONE_WAY(sparsify), ONE_WAY(lookup), ONE_WAY(csr_copy),
    BY(transposed_spmm, OWN), UNCAPTURED(transposed_spmm),
    ONE_WAY(gtsv), ONE_WAY(gttrs), ONE_WAY(gbtrs), ONE_WAY(gbsv), ONE_WAY(to_band), ONE_WAY(pbsv), ONE_WAY(pbtrs),
    ONE_WAY(cg), ONE_WAY(bicgstab), ONE_WAY(gmres),
    ONE_WAY(dense_eigsh), ONE_WAY(lanczos), ONE_WAY(rayleigh), ONE_WAY(interval), ONE_WAY(cond), ONE_WAY(gecon),
    ONE_WAY(pocon), ONE_WAY(spectrum), ONE_WAY(conditioned),
    ONE_WAY(geev), ONE_WAY(gees), ONE_WAY(expm), ONE_WAY(sytrs), ONE_WAY(hetrs), ONE_WAY(sysv), ONE_WAY(polar),
    {0},
};
/* clang-format on */
