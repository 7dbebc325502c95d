/* The dense routines. Those that the linalg layer has go to it, and the others use its copies. */
#include "routines.h"

#include <batchlas/batchlas.h>

static batchlas_tensor *optional(batchlas_tensor *t) { return t->type ? t : NULL; }
static batchlas_uplo triangle(double upper) { return upper != 0 ? BATCHLAS_UPPER : BATCHLAS_LOWER; }
static batchlas_factor_form form(double full) { return full != 0 ? BATCHLAS_FULL : BATCHLAS_THIN; }
static batchlas_trans adjoint_if(double adjoint) {
    return adjoint != 0 ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS;
}

static batchlas_vector_view read_vectors(batchlas_layer *l, const batchlas_tensor *t) {
    return batchlas_row_as_vector(batchlas_layer_readable(l, t, BATCHLAS_ROW_MAJOR));
}

/* A real symmetric item is its own transpose, so it is read in the order that it has. */
static batchlas_order symmetric_order(const batchlas_layer *l, const batchlas_tensor *t) {
    return batchlas_is_complex(t->type) ? BATCHLAS_COLUMN_MAJOR : batchlas_layer_order_for(l, t);
}

static void matmul(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    STEP(l, batchlas_linalg_matmul, t[0], t[1], &t[2], &l->options);
}

/* For an exponent of 2 or more, from its highest bit down. The products alternate between x and scratch, so
 * that the last lands in x. */
static void matrix_power(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const unsigned long long exponent = (unsigned long long)o[0];
    const int squarings = 63 - __builtin_clzll(exponent | 1);
    int left = squarings + __builtin_popcountll(exponent) - 1;
    batchlas_tensor places[] = {t[1], t[1]}, power = t[0];
    if (left > 1)
        places[1] =
            batchlas_layer_scratch(l, power.type, power.rows, power.cols, power.batch, BATCHLAS_ROW_MAJOR);
    for (int bit = squarings - 1; bit >= 0; bit--) {
        for (int step = 0; step <= (int)(exponent >> bit & 1); step++) {
            left--;
            STEP(l, batchlas_linalg_matmul, power, step ? t[0] : power, &places[left % 2], NULL);
            power = places[left % 2];
        }
    }
}

static void solve(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    STEP(l, batchlas_linalg_solve, t[0], t[1], &t[2], &l->options);
}

static void solve_triangular(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    l->options.uplo = triangle(o[0]);
    l->options.diag = o[1] != 0 ? BATCHLAS_UNIT : BATCHLAS_NON_UNIT;
    STEP(l, batchlas_linalg_solve_triangular, t[0], t[1], &t[2], &l->options);
}

static void inv(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    STEP(l, batchlas_linalg_inverse, t[0], &t[1], &l->options);
}

static void det(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    STEP(l, batchlas_linalg_det, t[0], &t[1], &l->options);
}

static void slogdet(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    STEP(l, batchlas_linalg_logdet, t[0], &t[2], &t[1], &l->options);
}

static void pinv(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    l->options.cutoff = o[0];
    STEP(l, batchlas_linalg_pinv, t[0], &t[1], &l->options);
}

static void lstsq(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    l->options.cutoff = o[0];
    STEP(l, batchlas_linalg_lstsq, t[0], t[1], &t[2], t[3].rows ? &t[3] : NULL, &t[4], &t[5], &l->options);
}

static void cholesky(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    l->options.uplo = triangle(o[0]);
    STEP(l, batchlas_linalg_cholesky, t[0], &t[1], &l->options);
}

static void cho_solve(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_order order = symmetric_order(l, &t[0]);
    const batchlas_view factor = batchlas_layer_readable(l, &t[0], order), x = copied_to(l, t[1], t[2]);
    STEP(l, batchlas_potrs, factor, x,
         &(batchlas_potrs_options){batchlas_uplo_in(triangle(o[0]), order), l->options.info});
}

/* SciPy counts pivots from 0, and the library from 1. */
static void shift_pivots(batchlas_layer *l, batchlas_vector_view from, batchlas_vector_view to, int32_t by) {
    const batchlas_copy_task task = {batchlas_as_row(from), batchlas_as_row(to), by};
    if (!batchlas_view_is_empty(&task.to))
        STEP(l, l->call.queue->backend->copy, &task);
}

static void lu_factor(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_view factors = copied_to(l, t[0], t[1]);
    const batchlas_vector_view pivots = batchlas_vectors_of(&t[2]);
    STEP(l, batchlas_getrf, factors, pivots, &(batchlas_getrf_options){.info = l->options.info});
    shift_pivots(l, pivots, pivots, -1);
}

static void lu_solve(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_view factors = read_columns(l, &t[0]), x = copied_to(l, t[2], t[3]);
    batchlas_vector_view given = read_vectors(l, &t[1]);
    given.batch = given.stride ? given.batch : 1;
    batchlas_vector_view pivots = batchlas_layer_vectors(l, BATCHLAS_I32, given.size, given.batch);
    shift_pivots(l, given, pivots, 1);
    pivots.stride = given.stride ? pivots.stride : 0;
    pivots.batch = x.batch;
    STEP(l, batchlas_getrs, factors, pivots, x, &(batchlas_getrs_options){adjoint_if(o[0]), l->options.info});
}

static void ldl_factor(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    batchlas_layer_copy_triangle(l, t[0], t[1], BATCHLAS_LOWER);
    STEP(l, (o[0] != 0 ? batchlas_hetrf : batchlas_sytrf), columns_of(&t[1]), batchlas_vectors_of(&t[2]),
         &(batchlas_sytrf_options){.info = l->options.info});
}

static void ldl_solve(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_view factors = read_columns(l, &t[0]), x = copied_to(l, t[2], t[3]);
    const batchlas_vector_view pivots = read_vectors(l, &t[1]);
    STEP(l, (o[0] != 0 ? batchlas_hetrs : batchlas_sytrs), factors, pivots, x,
         &(batchlas_sytrs_options){.info = l->options.info});
}

/* The band is copied below the kl rows that its factors need. */
static void solve_banded(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_kl_tag kl = batchlas_kl((int64_t)o[0]);
    const batchlas_ku_tag ku = batchlas_ku((int64_t)o[1]);
    const batchlas_tensor *band = &t[0];
    const batchlas_tensor room = batchlas_layer_scratch(l, band->type, kl.value + band->rows, band->cols,
                                                        band->batch, BATCHLAS_COLUMN_MAJOR);
    batchlas_tensor below = batchlas_leading(room, band->rows, band->cols);
    below.data = batchlas_advance(room.data, room.type, kl.value);
    batchlas_layer_copy(l, *band, below, false);
    const batchlas_view factors = columns_of(&room), x = copied_to(l, t[1], t[2]);
    const batchlas_vector_view pivots = batchlas_layer_vectors(l, BATCHLAS_I32, band->cols, band->batch);
    if (o[2] == 0) {
        STEP(l, batchlas_gbsv, kl, ku, factors, pivots, x, &(batchlas_gbsv_options){.info = l->options.info});
        return;
    }
    const batchlas_gbtrf_options quiet = {batchlas_layer_vectors(l, BATCHLAS_I32, 1, band->batch)};
    STEP(l, batchlas_gbtrf, kl, ku, factors, pivots, &quiet);
    STEP(l, batchlas_gbtrs, kl, ku, factors, pivots, x,
         &(batchlas_gbtrs_options){BATCHLAS_CONJ_TRANS, .info = l->options.info});
}

static void solve_tridiagonal(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_vector_view dl = read_vectors(l, &t[0]), d = read_vectors(l, &t[1]),
                               du = read_vectors(l, &t[2]);
    const batchlas_view x = copied_to(l, t[3], t[4]);
    STEP(l, batchlas_gtsv, dl, d, du, x, &(batchlas_gtsv_options){.info = l->options.info});
}

static void qr(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    l->options.form = form(o[0]);
    STEP(l, batchlas_linalg_qr, t[0], optional(&t[2]), &t[1], &l->options);
}

static void qr_raw(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    l->options.form = BATCHLAS_REFLECTORS;
    STEP(l, batchlas_linalg_qr, t[0], &t[1], &t[2], &l->options);
}

static void svd(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    l->options.form = form(o[0]);
    STEP(l, batchlas_linalg_svd, t[0], &t[1], optional(&t[2]), optional(&t[3]), &l->options);
}

static void polar(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_view a = read_columns(l, &t[0]);
    STEP(l, batchlas_polar, a, columns_of(&t[1]),
         &(batchlas_polar_options){columns_of(&t[2]), o[0] != 0, l->options.info});
}

static void eigh(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    l->options.uplo = triangle(o[0]);
    STEP(l, batchlas_linalg_eigh, t[0], &t[1], optional(&t[2]), &l->options);
}

static void eigh_generalized(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    l->options.uplo = triangle(o[0]);
    STEP(l, batchlas_linalg_eigh_generalized, t[0], t[1], &t[2], optional(&t[3]), &l->options);
}

static void eigh_subset(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_order order = symmetric_order(l, &t[0]);
    const batchlas_view a = batchlas_layer_readable(l, &t[0], order);
    STEP(l, batchlas_syevx, a, batchlas_vectors_of(&t[1]), columns_of(&t[2]),
         &(batchlas_syevx_options){job_for(&t[2]), batchlas_uplo_in(triangle(o[0]), order), (int64_t)o[1],
                                   .info = l->options.info});
}

static void eigh_tridiagonal(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_vector_view d = read_vectors(l, &t[0]), e = read_vectors(l, &t[1]);
    STEP(l, batchlas_stev, d, e, batchlas_vectors_of(&t[2]), columns_of(&t[3]),
         &(batchlas_stev_options){job_for(&t[3]), l->options.info});
}

static void eig(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_view a = read_columns(l, &t[0]);
    STEP(l, batchlas_geev, a, batchlas_vectors_of(&t[1]),
         &(batchlas_geev_options){.right = columns_of(&t[2]), .info = l->options.info});
}

static void schur(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_view a = copied_to(l, t[0], t[1]);
    const batchlas_vector_view w = batchlas_layer_vectors(l, batchlas_complex_type(a.type), a.rows, a.batch);
    STEP(l, batchlas_gees, a, w,
         &(batchlas_gees_options){columns_of(&t[2]), (batchlas_sort)(BATCHLAS_UNSORTED + (int)o[0]),
                                  batchlas_vectors_of(&t[3]), l->options.info});
}

/* f(a^T) = f(a)^T, so matrix functions run in the order of their result. */
typedef struct function_operands {
    batchlas_view a, result;
    batchlas_hermitian_power_options options;
} function_operands;

static function_operands function_operands_of(batchlas_layer *l, const batchlas_tensor *t, const double *o) {
    const batchlas_order order = batchlas_layer_order_for(l, &t[1]);
    return (function_operands){batchlas_layer_readable(l, &t[0], order),
                               batchlas_view_in(&t[1], order),
                               {batchlas_uplo_in(triangle(o[0]), order), o[1], l->options.info}};
}

static void expm(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const function_operands f = function_operands_of(l, t, o);
    STEP(l, batchlas_expm, f.a, f.result, &(batchlas_expm_options){.info = l->options.info});
}

static void hermitian_power(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const function_operands f = function_operands_of(l, t, o);
    STEP(l, batchlas_hermitian_power, f.a, o[2], f.result, &f.options);
}

static void hermitian_exp(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const function_operands f = function_operands_of(l, t, o);
    STEP(l, batchlas_hermitian_exp, f.a, f.result, &f.options);
}

static void hermitian_log(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const function_operands f = function_operands_of(l, t, o);
    STEP(l, batchlas_hermitian_log, f.a, f.result, &f.options);
}

/* The option is 0 for Frobenius's norm, and 1 for the 1-norm. */
static void norm(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_order order = batchlas_layer_order_for(l, &t[0]);
    const batchlas_norm_kind kind = o[0] == 0                        ? BATCHLAS_NORM_FROBENIUS
                                    : order == BATCHLAS_COLUMN_MAJOR ? BATCHLAS_NORM_ONE
                                                                     : BATCHLAS_NORM_INFINITY;
    const batchlas_view a = batchlas_layer_readable(l, &t[0], order);
    STEP(l, batchlas_norm, a, batchlas_vectors_of(&t[1]), &(batchlas_norm_options){kind});
}

const routine batchlas_python_dense[] = {
    {"matmul", matmul, 0},
    {"matrix_power", matrix_power, 0},
    {"solve", solve, 0},
    {"solve_triangular", solve_triangular, 0},
    {"inv", inv, 0},
    {"det", det, 0},
    {"slogdet", slogdet, 0},
    {"norm", norm, 0},
    {"pinv", pinv, 0},
    {"lstsq", lstsq, 0},
    {"cholesky", cholesky, 1 << 1},
    {"cho_solve", cho_solve, 0},
    {"lu_factor", lu_factor, 0}, /* a singular item keeps its factors, here and in ldl_factor */
    {"lu_solve", lu_solve, 0},
    {"ldl_factor", ldl_factor, 0},
    {"ldl_solve", ldl_solve, 0},
    {"solve_banded", solve_banded, 0},
    {"solve_tridiagonal", solve_tridiagonal, 0},
    {"qr", qr, 1 << 1 | 1 << 2},
    {"qr_r", qr, 1 << 1},
    {"qr_raw", qr_raw, 1 << 1},
    {"svd", svd, 1 << 2 | 1 << 3},
    {"svdvals", svd, 0},
    {"polar", polar, 1 << 1},
    {"eigh", eigh, 1 << 2},
    {"eigvalsh", eigh, 0},
    {"eigh_generalized", eigh_generalized, 1 << 3},
    {"eigvalsh_generalized", eigh_generalized, 0},
    {"eigh_subset", eigh_subset, 1 << 2},
    {"eigvalsh_subset", eigh_subset, 0},
    {"eigh_tridiagonal", eigh_tridiagonal, 1 << 3},
    {"eigvalsh_tridiagonal", eigh_tridiagonal, 0},
    {"eig", eig, 1 << 2},
    {"eigvals", eig, 0},
    {"schur", schur, 1 << 1 | 1 << 2},
    {"expm", expm, 0},
    {"hermitian_power", hermitian_power, 0},
    {"hermitian_exp", hermitian_exp, 0},
    {"hermitian_log", hermitian_log, 0},
    {0},
};
