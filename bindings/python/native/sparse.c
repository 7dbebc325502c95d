/* The routines on CSR batches. Such a batch is three operands: its values, offsets and columns. */
#include "routines.h"

#include <batchlas/batchlas.h>

static int64_t stride_of(batchlas_view v) { return v.batch > 1 ? v.stride : 0; }

static batchlas_csr_view read_csr(batchlas_layer *l, const batchlas_tensor *t, int64_t cols) {
    const batchlas_view values = read_columns(l, &t[0]), offsets = read_columns(l, &t[1]),
                        columns = read_columns(l, &t[2]);
    return (batchlas_csr_view){.values = values.data,
                               .offsets = offsets.data,
                               .columns = columns.data,
                               .type = values.type,
                               .rows = offsets.rows - 1,
                               .cols = cols,
                               .batch = values.batch,
                               .capacity = values.rows,
                               .value_stride = values.stride,
                               .offset_stride = stride_of(offsets),
                               .column_stride = stride_of(columns)};
}

static batchlas_operator read_operator(batchlas_layer *l, const batchlas_tensor *t) {
    return batchlas_operator_of_csr(read_csr(l, t, t[1].rows - 1));
}

static void spmm(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_csr_view a = read_csr(l, t, t[3].rows);
    const batchlas_view b = read_columns(l, &t[3]);
    STEP(l, batchlas_spmm, batchlas_real(1), a, b, batchlas_real(0), columns_of(&t[4]), NULL);
}

enum { NO_PRECONDITIONER, JACOBI, ILU, IC };

/* The solver reports a failed set-up again, so that keeps quiet. */
static batchlas_preconditioner *set_up(batchlas_layer *l, batchlas_operator a, int kind) {
    batchlas_preconditioner *m = NULL;
    const batchlas_preconditioner_options options = {
        .kind = (batchlas_preconditioning)(BATCHLAS_JACOBI + kind - JACOBI),
        .info = batchlas_layer_vectors(l, BATCHLAS_I32, 1, a.sparse.batch)};
    STEP(l, batchlas_preconditioner_create, a, &options, &m);
    return m;
}

static void tear_down(batchlas_layer *l, batchlas_preconditioner *m) {
    const batchlas_status status = m ? l->call.queue->backend->wait(l->call.queue) : BATCHLAS_OK;
    BATCHLAS_STEP(&l->call, status);
    batchlas_preconditioner_destroy(m);
}

typedef batchlas_status krylov_solver(batchlas_queue *, batchlas_operator, batchlas_view, batchlas_view,
                                      const batchlas_krylov_options *);

static void solve_by(krylov_solver *solver, batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const int kind = (int)o[4];
    const bool guess = o[5] != 0;
    const batchlas_operator a = read_operator(l, t);
    const batchlas_view b = read_columns(l, &t[3]), x = guess ? copied_to(l, t[4], t[5]) : columns_of(&t[5]);
    batchlas_preconditioner *m = kind > JACOBI ? set_up(l, a, kind) : NULL;
    STEP(l, solver, a, b, x,
         &(batchlas_krylov_options){.relative_tolerance = o[0],
                                    .absolute_tolerance = o[1],
                                    .most_steps = (int32_t)o[2],
                                    .restart = (int32_t)o[3],
                                    .guess = guess,
                                    .jacobi = kind == JACOBI,
                                    .preconditioner = m,
                                    .steps = batchlas_vectors_of(&t[6]),
                                    .info = l->options.info});
    tear_down(l, m);
}

static void cg(batchlas_layer *l, batchlas_tensor *t, const double *o) { solve_by(batchlas_cg, l, t, o); }
static void bicgstab(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    solve_by(batchlas_bicgstab, l, t, o);
}
static void gmres(batchlas_layer *l, batchlas_tensor *t, const double *o) { solve_by(batchlas_gmres, l, t, o); }

/* `rest` has the guess, the values and the vectors. */
static void find_pairs(batchlas_layer *l, batchlas_operator a, batchlas_operator b, batchlas_tensor *rest,
                       const double *o) {
    const batchlas_view guess = rest[0].cols ? read_columns(l, &rest[0]) : (batchlas_view){0};
    STEP(l, batchlas_eigsh, a, batchlas_vectors_of(&rest[1]), columns_of(&rest[2]),
         &(batchlas_eigsh_options){.which = o[1] != 0 ? BATCHLAS_HIGHEST : BATCHLAS_LOWEST,
                                   .relative_tolerance = o[2],
                                   .most_steps = (int32_t)o[3],
                                   .start = guess,
                                   .b = b,
                                   .info = l->options.info});
}

static void eigsh(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    find_pairs(l, read_operator(l, t), (batchlas_operator){0}, t + 3, o);
}

static void eigsh_generalized(batchlas_layer *l, batchlas_tensor *t, const double *o) {
    const batchlas_operator a = read_operator(l, t);
    find_pairs(l, a, read_operator(l, t + 3), t + 6, o);
}

const routine batchlas_python_sparse[] = {
    {"spmm", spmm, 0},
    {"cg", cg, 0},
    {"bicgstab", bicgstab, 0},
    {"gmres", gmres, 0},
    {"eigsh", eigsh, 0},
    {"eigsh_generalized", eigsh_generalized, 0},
    {0},
};
