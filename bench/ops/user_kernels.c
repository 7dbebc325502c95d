/* Calls from a user's own kernel. Those that mirror a routine of the library take its operands and its check.
 */
#include "cuda/user_kernels.h"
#include "machine.h"
#include "operands.h"

#include <math.h>

#if BENCH_CUDA
#define RUN(kernel, ...)                                                                                       \
    (this_machine == &host_machine || !kernel(p->queue, p->n, p->batch, __VA_ARGS__) ? BATCHLAS_UNSUPPORTED    \
                                                                                     : BATCHLAS_OK)
#else
#define RUN(kernel, ...) BATCHLAS_UNSUPPORTED
#endif

static const operation *model_of(const problem *p) { return p->op == &device_gesv_op ? &gesv_op : &syev_op; }
static void prepare_alike(problem *p) { model_of(p)->prepare(p); }
static void restore_alike(problem *p) { model_of(p)->restore(p); }
static double error_alike(problem *p, int64_t item) { return model_of(p)->error(p, item); }

static batchlas_status call_gesv(problem *p) { return RUN(user_gesv, p->a.data, p->pivots.data, p->b.data); }
static batchlas_status call_syev(problem *p) { return RUN(user_syev, p->a.data, p->c.data); }

/* An operand whose memory holds interleaved items, with random entries within `noise`, and any `diagonal` but
 * 0. */
static batchlas_view interleaved_operand(const problem *p, int64_t rows, int64_t cols, double diagonal,
                                         double noise) {
    const batchlas_view v = random_operand(p, rows, cols, (uint64_t)(rows * cols));
    must(batchlas_scale(p->queue, batchlas_real(noise), v));
    for (int64_t k = 0; diagonal != 0 && k < cols; k++)
        must(batchlas_fill(p->queue,
                           batchlas_view_packed(BATCHLAS_PTR((double *)v.data + k * (rows + 1) * p->batch),
                                                p->batch, 1, batchlas_batch(1)),
                           batchlas_real(diagonal)));
    return v;
}

static batchlas_view host_matrix(double *entries, int64_t rows, int64_t cols) {
    return batchlas_view_packed(BATCHLAS_PTR(entries), rows, cols, batchlas_batch(1));
}

static batchlas_view host_zeros(const problem *p, int64_t rows, int64_t cols) {
    const batchlas_view v = host_matrix(host_memory((size_t)(rows * cols) * sizeof(double)), rows, cols);
    must(batchlas_fill(p->host, v, batchlas_real(0)));
    return v;
}

static double norm_of(const problem *p, batchlas_view v) {
    double norm = 0;
    must(batchlas_norm(p->host, v, batchlas_vector_view_packed(BATCHLAS_PTR(&norm), 1, batchlas_batch(1)),
                       NULL));
    return norm;
}

/* |found - wanted| / (n eps |wanted|). It overwrites `found`. */
static double distance(const problem *p, batchlas_view found, batchlas_view wanted) {
    must(batchlas_add(p->host, batchlas_real(-1), wanted, batchlas_real(1), found, NULL));
    return norm_of(p, found) / ((double)p->n * DBL_EPSILON * norm_of(p, wanted));
}

static void prepare_polar(problem *p) {
    const batchlas_view noise = interleaved_operand(p, p->n, p->n, 0, 0.3);
    p->a = interleaved_operand(p, p->n, p->n, 1, 0);
    must(batchlas_add(p->queue, batchlas_real(1), noise, batchlas_real(1), p->a, NULL));
    p->c = noise;
    p->bytes = 2 * (double)operand_bytes(p->a);
}

static batchlas_status call_polar(problem *p) { return RUN(user_polar, p->a.data, p->c.data); }

static double polar_error(problem *p, int64_t item) {
    const batchlas_view a = fetch_interleaved(p, p->a, item);
    must(batchlas_polar(p->host, a, a, &(batchlas_polar_options){.rotation = true}));
    return distance(p, fetch_interleaved(p, p->c, item), a);
}

static const double variance = 0.25;

/* a holds the covariances, b the states, and u the measurements. The state is the transition matrix. */
static void prepare_kalman(problem *p) {
    const batchlas_view transition = host_zeros(p, p->n, p->n);
    must(batchlas_fill_random(p->host, transition, 3, NULL));
    p->state = transition.data;
    p->original = interleaved_operand(p, p->n, p->n, 1, 0);
    p->original_b = interleaved_operand(p, p->n, 1, 0, 1);
    p->u = interleaved_operand(p, (p->n + 1) / 2, 1, 0, 1);
    p->a = new_operand(p, p->type, p->n, p->n);
    p->b = new_operand(p, p->type, p->n, 1);
    p->c = new_operand(p, p->type, 0, 0); /* it works in place */
    p->bytes = (double)(2 * operand_bytes(p->a) + 2 * operand_bytes(p->b) + operand_bytes(p->u));
}

static void restore_kalman(problem *p) { gesv_op.restore(p); }

static batchlas_status call_kalman(problem *p) {
    return RUN(user_kalman, p->state, variance, p->b.data, p->a.data, p->u.data);
}

static batchlas_view plus_product(const problem *p, batchlas_view c, double alpha, batchlas_view a,
                                  batchlas_view b, batchlas_gemm_options how) {
    must(batchlas_gemm(p->host, batchlas_real(alpha), a, b, batchlas_real(1), c, &how));
    return c;
}

static batchlas_view variances(const problem *p, int64_t n) {
    const batchlas_view v = host_zeros(p, n, n);
    must(batchlas_fill_tridiagonal(p->host, v, batchlas_real(0), batchlas_real(variance), batchlas_real(0)));
    return v;
}

/* Against the same step by the library's calls on the host. */
static double kalman_error(problem *p, int64_t item) {
    const batchlas_gemm_options plain = {0}, a_turned = {.trans_a = BATCHLAS_TRANS},
                                b_turned = {.trans_b = BATCHLAS_TRANS};
    const int64_t n = p->n, m = p->u.rows;
    const batchlas_view f = host_matrix(p->state, n, n), h = host_zeros(p, m, n);
    must(batchlas_fill_identity(p->host, h));
    const batchlas_view x = plus_product(p, host_zeros(p, n, 1), 1, f,
                                         fetch_interleaved(p, p->original_b, item), plain),
                        fp = plus_product(p, host_zeros(p, n, n), 1, f, fetch_interleaved(p, p->original, item),
                                          plain),
                        covariance = plus_product(p, variances(p, n), 1, fp, f, b_turned),
                        hp = plus_product(p, host_zeros(p, m, n), 1, h, covariance, plain),
                        gain = plus_product(p, host_zeros(p, m, n), 1, h, covariance, plain),
                        innovation = plus_product(p, fetch_interleaved(p, p->u, item), -1, h, x, plain);
    must(batchlas_posv(p->host, plus_product(p, variances(p, m), 1, hp, h, b_turned), gain, NULL));
    return distance(p, fetch_interleaved(p, p->b, item), plus_product(p, x, 1, gain, innovation, a_turned)) +
           distance(p, fetch_interleaved(p, p->a, item), plus_product(p, covariance, -1, gain, hp, a_turned));
}

#define USER_KERNEL(routine, text, ...)                                                                        \
    .name = "device_" #routine, .summary = (text), .is_user_kernel = true, .most_items = 1 << 22,              \
    .usual_sizes = (const int[]){__VA_ARGS__, 0}, .call = call_##routine

const operation device_kalman_op = {
    USER_KERNEL(kalman, "a user's kernel for a filter's step, in double at n = 6", 6),
    .variant = LU_FACTORS | LU_SOLVES, .prepare = prepare_kalman, .restore = restore_kalman,
    .error = kalman_error};
const operation device_polar_op = {USER_KERNEL(polar, "one for the nearest rotation, at n = 3", 3),
                                   .prepare = prepare_polar, .error = polar_error};
const operation device_gesv_op = {USER_KERNEL(gesv, "one for gesv, at n = 8, 16 and 32", 8, 16, 32),
                                  .variant = LU_FACTORS | LU_SOLVES, .prepare = prepare_alike,
                                  .restore = restore_alike, .error = error_alike};
const operation device_syev_op = {USER_KERNEL(syev, "one for syev, likewise", 8, 16, 32),
                                  .prepare = prepare_alike, .restore = restore_alike, .error = error_alike};
