#include "sparse_blocks.h"

#include <sunmatrix/sunmatrix_sparse.h>

#include <stdlib.h>

typedef struct iteration {
    batchlas_queue *queue;
    batchlas_csr a;
    batchlas_preconditioner *factors;
    batchlas_matrix b, x;
    batchlas_vector info;
    sunindextype last_flag;
} iteration;

/* It solves each block to a tight relative tolerance of its own, so CVODE may treat it as a direct solver. */
static SUNLinearSolver_Type solver_type(SUNLinearSolver solver) { return SUNLINEARSOLVER_DIRECT; }

static sunindextype solver_last_flag(SUNLinearSolver solver) {
    return ((iteration *)solver->content)->last_flag;
}

static batchlas_view columns_at(void *data, int64_t rows, int64_t count) {
    return batchlas_view_packed(batchlas_ptr_as(data, BATCHLAS_F64), rows, 1, batchlas_batch(count));
}

static int solver_setup(SUNLinearSolver solver, SUNMatrix matrix) {
    iteration *it = solver->content;
    const batchlas_csr_view a = it->a.view;
    if (batchlas_copy(it->queue, columns_at(SUNSparseMatrix_Data(matrix), a.capacity, a.batch),
                      columns_at(a.values, a.capacity, a.batch)) ||
        batchlas_preconditioner_refresh(it->queue, it->factors, batchlas_operator_of_csr(a),
                                        &(batchlas_preconditioner_refresh_options){it->info.view}) ||
        batchlas_queue_wait(it->queue))
        return (int)(it->last_flag = -1);
    const int32_t *info = it->info.view.data;
    it->last_flag = 0;
    for (int64_t item = 0; item < a.batch && !it->last_flag; item++)
        if (info[item])
            it->last_flag = (sunindextype)(item * a.rows + (info[item] > 0 ? info[item] : 1));
    return it->last_flag ? SUNLS_LUFACT_FAIL : 0;
}

static int solver_solve(SUNLinearSolver solver, SUNMatrix matrix, N_Vector x, N_Vector b,
                        sunrealtype tolerance) {
    iteration *it = solver->content;
    const batchlas_csr_view a = it->a.view;
    const batchlas_krylov_options options = {
        .relative_tolerance = 1e-9, .most_steps = 50, .preconditioner = it->factors};
    batchlas_status status =
        batchlas_copy(it->queue, columns_at(N_VGetArrayPointer(b), a.rows, a.batch), it->b.view);
    if (!status)
        status = batchlas_bicgstab(it->queue, batchlas_operator_of_csr(a), it->b.view, it->x.view, &options);
    if (!status)
        status = batchlas_copy(it->queue, it->x.view, columns_at(N_VGetArrayPointer(x), a.rows, a.batch));
    if (!status)
        status = batchlas_queue_check(it->queue);
    it->last_flag = status == BATCHLAS_NUMERICAL_FAILURE ? SUNLS_CONV_FAIL : status ? -1 : 0;
    return (int)it->last_flag;
}

static int solver_free(SUNLinearSolver solver) {
    iteration *it = solver->content;
    if (it) {
        batchlas_preconditioner_destroy(it->factors);
        batchlas_csr_free(&it->a);
        batchlas_matrix_free(&it->b);
        batchlas_matrix_free(&it->x);
        batchlas_vector_free(&it->info);
        free(it);
    }
    SUNLinSolFreeEmpty(solver);
    return 0;
}

/* The first block gives the pattern. SUNDIALS's indices may have 64 bits, so they are copied one by one. */
static bool analyse(iteration *it, SUNMatrix matrix, int64_t count) {
    const sunindextype *offsets = SUNSparseMatrix_IndexPointers(matrix),
                       *columns = SUNSparseMatrix_IndexValues(matrix);
    const int64_t n = SUNSparseMatrix_Rows(matrix) / count;
    const batchlas_batch_tag batch = batchlas_batch(count);
    const batchlas_matrix_options on_device = {.memory = BATCHLAS_DEVICE};
    it->a = batchlas_csr_create(it->queue, BATCHLAS_F64, n, n, batchlas_nnz(offsets[n]), batch,
                                &(batchlas_csr_options){.layout.shared_pattern = true});
    it->b = batchlas_matrix_create(it->queue, BATCHLAS_F64, n, 1, batch, &on_device);
    it->x = batchlas_matrix_create(it->queue, BATCHLAS_F64, n, 1, batch, &on_device);
    it->info = batchlas_vector_create(it->queue, BATCHLAS_I32, 1, batch, NULL);
    if (!it->a.view.offsets || !it->a.view.columns || it->b.view.error.status || it->x.view.error.status)
        return false;
    for (int64_t row = 0; row <= n; row++)
        it->a.view.offsets[row] = (int32_t)offsets[row];
    for (int64_t k = 0; k < offsets[n]; k++)
        it->a.view.columns[k] = (int32_t)columns[k];
    return !batchlas_preconditioner_create(
        it->queue, batchlas_operator_of_csr(it->a.view),
        &(batchlas_preconditioner_options){.kind = BATCHLAS_ILU, .info = it->info.view}, &it->factors);
}

SUNLinearSolver sparse_block_solver_create(batchlas_queue *queue, SUNMatrix matrix, int64_t count) {
    SUNLinearSolver solver = SUNLinSolNewEmpty(matrix->sunctx);
    if (!solver)
        return NULL;
    solver->ops->gettype = solver_type;
    solver->ops->lastflag = solver_last_flag;
    solver->ops->setup = solver_setup;
    solver->ops->solve = solver_solve;
    solver->ops->free = solver_free;
    iteration *it = solver->content = malloc(sizeof *it);
    if (it)
        *it = (iteration){.queue = queue};
    if (it && analyse(it, matrix, count))
        return solver;
    solver_free(solver);
    return NULL;
}
