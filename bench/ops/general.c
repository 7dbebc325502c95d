/* geev, expm, sytrf and polar. Errors are found on the host, in double complex. */
#include "machine.h"
#include "operands.h"
#include "support/svd_ratios.h"

#include <lapacke.h>
#include <math.h>

static batchlas_vector_view row_of(batchlas_view v) { return batchlas_view_row(v, 0, batchlas_all()); }

static batchlas_view wide_zeros(int64_t rows, int64_t cols) {
    const batchlas_view v = batchlas_view_packed(
        batchlas_ptr_as(host_memory((size_t)(rows * cols) * sizeof(double complex)), BATCHLAS_C128), rows, cols,
        batchlas_batch(1));
    for (int64_t at = 0; at < rows * cols; at++)
        entry_set(&v, at, 0, 0, 0);
    return v;
}

static batchlas_view fetch_wide(const problem *p, batchlas_view view, int64_t item) {
    const batchlas_view from = fetch_item(p, view, item), to = wide_zeros(view.rows, view.cols);
    for (int64_t at = 0; at < view.rows * view.cols; at++)
        entry_set(&to, at, 0, 0, entry_get(&from, at, 0, 0));
    return to;
}

/* c = alpha a b + beta c */
static batchlas_view multiply(const problem *p, double alpha, batchlas_view a, batchlas_view b, double beta,
                              batchlas_view c) {
    must(batchlas_gemm(p->host, batchlas_real(alpha), a, b, batchlas_real(beta), c, NULL));
    return c;
}

static double norm_of(batchlas_view v) {
    return LAPACKE_zlange_work(LAPACK_COL_MAJOR, '1', (int)v.rows, (int)v.cols, v.data, (int)v.rows, NULL);
}

static double unit_of(const problem *p) { return (double)p->n * type_epsilon(p->type); }

static int64_t usual_batch(int64_t n) { return clamped((1 << 24) / (n * n), 1, 1 << 17); }

/* c holds the eigenvalues, and u the right vectors. */
static void prepare_geev(problem *p) {
    const batchlas_type type = type_is_single(p->type) ? BATCHLAS_C64 : BATCHLAS_C128;
    p->a = random_operand(p, p->n, p->n, 1);
    p->c = new_operand(p, type, 1, p->n);
    p->u = p->op->variant ? new_operand(p, type, p->n, p->n) : (batchlas_view){0};
    p->bytes = (double)(operand_bytes(p->a) + operand_bytes(p->c) + (p->op->variant ? operand_bytes(p->u) : 0));
}

static batchlas_status call_geev(problem *p) {
    return batchlas_geev(p->queue, p->a, row_of(p->c), &(batchlas_geev_options){.right = p->u});
}

/* With vectors, the residual. Without, the error in the sum of the squares, which is the trace of A^2. */
static double geev_error(problem *p, int64_t item) {
    const batchlas_view a = fetch_wide(p, p->a, item), w = fetch_wide(p, p->c, item),
                        v = p->op->variant ? fetch_wide(p, p->u, item) : a,
                        product = multiply(p, 1, a, v, 0, wide_zeros(p->n, p->n));
    const double size = norm_of(a);
    double complex trace = 0;
    for (int64_t k = 0; k < p->n; k++)
        trace += entry_get(&product, k, k, 0) - entry_get(&w, 0, k, 0) * entry_get(&w, 0, k, 0);
    if (!p->op->variant)
        return cabs(trace) / (unit_of(p) * size * size);
    must(batchlas_scale_columns(p->host, row_of(w), v));
    must(batchlas_add(p->host, batchlas_real(-1), v, batchlas_real(1), product, NULL));
    return norm_of(product) / (unit_of(p) * size);
}

/* Each item has a 1-norm of 4. */
static void prepare_expm(problem *p) {
    const batchlas_view norms = new_operand(p, type_real(p->type), 1, 1),
                        factors = new_operand(p, norms.type, 1, 1);
    p->a = random_operand(p, p->n, p->n, 1);
    p->c = new_operand(p, p->type, p->n, p->n);
    must(batchlas_norm(p->queue, p->a, row_of(norms), &(batchlas_norm_options){BATCHLAS_NORM_ONE}));
    must(batchlas_fill(p->queue, factors, batchlas_real(4)));
    must(batchlas_divide_entries(p->queue, factors, norms, factors));
    must(batchlas_scale_rows(
        p->queue, row_of(factors),
        batchlas_view_packed(batchlas_ptr_as(p->a.data, p->type), 1, p->n * p->n, batchlas_batch(p->batch))));
    p->bytes = 2 * (double)operand_bytes(p->a);
}

static batchlas_status call_expm(problem *p) { return batchlas_expm(p->queue, p->a, p->c, NULL); }

/* Against Taylor's series without squaring. The condition number is at least the norm. */
static double expm_error(problem *p, int64_t item) {
    const batchlas_view a = fetch_wide(p, p->a, item), found = fetch_wide(p, p->c, item),
                        sums[] = {wide_zeros(p->n, p->n), wide_zeros(p->n, p->n)};
    for (int k = 35; k >= 1; k--) {
        must(batchlas_fill_identity(p->host, sums[~k & 1]));
        multiply(p, 1.0 / k, a, sums[k & 1], 1, sums[~k & 1]);
    }
    must(batchlas_add(p->host, batchlas_real(-1), sums[0], batchlas_real(1), found, NULL));
    return norm_of(found) / (unit_of(p) * norm_of(a) * norm_of(sums[0]));
}

/* u holds the inertia. Complex items are Hermitian. */
static void prepare_sytrf(problem *p) {
    p->original = random_operand(p, p->n, p->n, 1);
    must(batchlas_hermitize(p->queue, p->original, BATCHLAS_LOWER));
    p->a = new_operand(p, p->type, p->n, p->n);
    p->c = new_operand(p, p->type, 0, 0); /* it works in place */
    p->u = new_operand(p, BATCHLAS_I32, 1, 3);
    p->pivots = row_of(new_operand(p, BATCHLAS_I32, 1, p->n));
    p->bytes = (double)operand_bytes(p->a) * (double)(p->n + 1) / (double)p->n;
}

static void restore_sytrf(problem *p) { this_machine->copy(p->a.data, p->original.data, operand_bytes(p->a)); }

static batchlas_status call_sytrf(problem *p) {
    return batchlas_hetrf(p->queue, p->a, p->pivots, &(batchlas_hetrf_options){.inertia = row_of(p->u)});
}

/* The residual of LAPACK's inverse from our factors. The inertia must count every eigenvalue. */
static double sytrf_error(problem *p, int64_t item) {
    const int n = (int)p->n;
    const batchlas_view a = fetch_wide(p, p->original, item), inverse = wide_zeros(n, n),
                        rest = wide_zeros(n, n);
    const int32_t *inertia = fetch_item(p, p->u, item).data;
    must(batchlas_fill_identity(p->host, inverse));
    must(batchlas_fill_identity(p->host, rest));
    if (inertia[0] + inertia[1] != n ||
        LAPACKE_zhetrs(LAPACK_COL_MAJOR, 'L', n, n, fetch_wide(p, p->a, item).data, n,
                       fetch_item(p, batchlas_as_row(p->pivots), item).data, inverse.data, n))
        return NAN;
    return norm_of(multiply(p, -1, a, inverse, 1, rest)) / (unit_of(p) * norm_of(a) * norm_of(inverse));
}

/* The identity plus entries uniform within 0.3. */
static void prepare_polar(problem *p) {
    p->a = random_operand(p, p->n, p->n, 1);
    p->c = new_operand(p, p->type, p->n, p->n);
    must(batchlas_fill_identity(p->queue, p->c));
    must(batchlas_add(p->queue, batchlas_real(1), p->c, batchlas_real(0.3), p->a, NULL));
    p->bytes = 2 * (double)operand_bytes(p->a);
}

static batchlas_status call_polar(problem *p) {
    return batchlas_polar(p->queue, p->a, p->c,
                          &(batchlas_polar_options){.rotation = !type_is_complex(p->type)});
}

/* U must be unitary, and U^H A Hermitian. */
static double polar_error(problem *p, int64_t item) {
    const batchlas_view a = fetch_wide(p, p->a, item), u = fetch_wide(p, p->c, item),
                        skew = wide_zeros(p->n, p->n);
    const batchlas_gemm_options adjoint = {.trans_a = BATCHLAS_CONJ_TRANS};
    must(batchlas_gemm(p->host, batchlas_real(1), u, a, batchlas_real(0), skew, &adjoint));
    must(batchlas_gemm(p->host, batchlas_real(-1), a, u, batchlas_real(1), skew, &adjoint));
    return norm_of(skew) / (unit_of(p) * norm_of(a)) + orthonormality_ratio(fetch_item(p, p->c, item), false);
}

static const int sizes[] = {4, 8, 16, 32, 64, 0};

#define GENERAL(label, routine, text)                                                                          \
    .name = (label), .summary = (text), .most_items = 1 << 20, .usual_batch = usual_batch,                     \
    .usual_sizes = sizes, .prepare = prepare_##routine, .call = call_##routine, .error = routine##_error

const operation geev_op = {GENERAL("geev", geev, "eigenvalues and right vectors of general items"),
                           .variant = 1, .compete = ON_GPU(compete_geev)};
const operation geev_values_op = {GENERAL("geev_values", geev, "the same without vectors"),
                                  .compete = ON_GPU(compete_geev)};
const operation expm_op = {GENERAL("expm", expm, "the exponential, at a 1-norm of 4")};
const operation sytrf_op = {GENERAL("sytrf", sytrf, "LDL^T of indefinite items, with the inertia"),
                            .restore = restore_sytrf};
const operation polar_op = {
    GENERAL("polar", polar, "the nearest rotation, or unitary matrix, to items near the identity")};
