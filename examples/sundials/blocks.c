#include "blocks.h"

#include <stdlib.h>

static const batchlas_matrix_options on_device = {.memory = BATCHLAS_DEVICE};

typedef struct blocks {
    batchlas_queue *queue;
    batchlas_matrix entries, identity;
} blocks;

static batchlas_queue *queue_of(SUNMatrix matrix) { return ((blocks *)matrix->content)->queue; }

static batchlas_view view_of(SUNMatrix matrix) { return ((blocks *)matrix->content)->entries.view; }

/* To SUNDIALS a negative flag is an unrecoverable failure. */
static int flag_of(batchlas_status status) { return status ? -1 : 0; }

static SUNMatrix_ID matrix_id(SUNMatrix matrix) { return SUNMATRIX_CUSTOM; }

static SUNMatrix matrix_clone(SUNMatrix matrix) {
    return block_matrix_create(queue_of(matrix), view_of(matrix).rows, view_of(matrix).batch, matrix->sunctx);
}

static void matrix_destroy(SUNMatrix matrix) {
    blocks *b = matrix->content;
    if (b) {
        batchlas_matrix_free(&b->entries);
        batchlas_matrix_free(&b->identity);
        free(b);
    }
    SUNMatFreeEmpty(matrix);
}

static int matrix_zero(SUNMatrix matrix) {
    return flag_of(batchlas_fill(queue_of(matrix), view_of(matrix), batchlas_real(0)));
}

static int matrix_copy(SUNMatrix from, SUNMatrix to) {
    return flag_of(batchlas_copy(queue_of(to), view_of(from), view_of(to)));
}

/* matrix = c matrix + I */
static int matrix_scale_add_identity(sunrealtype c, SUNMatrix matrix) {
    const blocks *b = matrix->content;
    const batchlas_view a = b->entries.view;
    const batchlas_view identity = batchlas_view_broadcast(b->identity.view, batchlas_batch(a.batch));
    return flag_of(batchlas_add(b->queue, batchlas_real(1), identity, batchlas_real(c), a, NULL));
}

SUNMatrix block_matrix_create(batchlas_queue *queue, int64_t n, int64_t count, SUNContext context) {
    SUNMatrix matrix = SUNMatNewEmpty(context);
    if (!matrix)
        return NULL;
    matrix->ops->getid = matrix_id;
    matrix->ops->clone = matrix_clone;
    matrix->ops->destroy = matrix_destroy;
    matrix->ops->zero = matrix_zero;
    matrix->ops->copy = matrix_copy;
    matrix->ops->scaleaddi = matrix_scale_add_identity;
    blocks *b = matrix->content = malloc(sizeof *b);
    if (b)
        *b = (blocks){queue,
                      batchlas_matrix_create(queue, BATCHLAS_F64, n, n, batchlas_batch(count), &on_device),
                      batchlas_matrix_identity(queue, BATCHLAS_F64, n, batchlas_batch(1), &on_device)};
    if (b && !b->entries.view.error.status && !b->identity.view.error.status)
        return matrix;
    matrix_destroy(matrix);
    return NULL;
}

int block_matrix_set(SUNMatrix matrix, const double *from) {
    const batchlas_view a = view_of(matrix);
    return flag_of(
        batchlas_copy(queue_of(matrix),
                      batchlas_view_packed(BATCHLAS_PTR(from), a.rows, a.cols, batchlas_batch(a.batch)), a));
}

typedef struct factors {
    batchlas_matrix x;
    batchlas_vector pivots, info;
    int32_t *host_info;
    sunindextype last_flag;
} factors;

static SUNLinearSolver_Type solver_type(SUNLinearSolver solver) { return SUNLINEARSOLVER_DIRECT; }

static sunindextype solver_last_flag(SUNLinearSolver solver) { return ((factors *)solver->content)->last_flag; }

static int solver_setup(SUNLinearSolver solver, SUNMatrix matrix) {
    factors *f = solver->content;
    batchlas_queue *queue = queue_of(matrix);
    const batchlas_view a = view_of(matrix);
    const batchlas_view host_info =
        batchlas_view_packed(BATCHLAS_PTR(f->host_info), 1, 1, batchlas_batch(a.batch));
    /* A copy to plain host memory waits for the queue. */
    if (batchlas_getrf(queue, a, f->pivots.view, &(batchlas_getrf_options){.info = f->info.view}) ||
        batchlas_copy(queue, batchlas_as_row(f->info.view), host_info))
        return (int)(f->last_flag = -1);
    f->last_flag = 0;
    for (int64_t item = 0; item < a.batch && !f->last_flag; item++)
        if (f->host_info[item])
            f->last_flag = item * a.rows + (f->host_info[item] > 0 ? f->host_info[item] : 1);
    return f->last_flag ? SUNLS_LUFACT_FAIL : 0;
}

static batchlas_view columns_of(N_Vector vector, batchlas_view a) {
    return batchlas_view_packed(BATCHLAS_PTR(N_VGetArrayPointer(vector)), a.rows, 1, batchlas_batch(a.batch));
}

static int solver_solve(SUNLinearSolver solver, SUNMatrix matrix, N_Vector x, N_Vector b,
                        sunrealtype tolerance) {
    factors *f = solver->content;
    batchlas_queue *queue = queue_of(matrix);
    const batchlas_view a = view_of(matrix);
    batchlas_status status = batchlas_copy(queue, columns_of(b, a), f->x.view);
    if (!status)
        status = batchlas_getrs(queue, a, f->pivots.view, f->x.view, NULL);
    if (!status)
        status = batchlas_copy(queue, f->x.view, columns_of(x, a));
    if (!status)
        status = batchlas_queue_check(queue);
    /* A smaller step may cure a solution that is not finite. */
    f->last_flag = status == BATCHLAS_NUMERICAL_FAILURE ? SUNLS_CONV_FAIL : flag_of(status);
    return (int)f->last_flag;
}

static int solver_free(SUNLinearSolver solver) {
    factors *f = solver->content;
    if (f) {
        batchlas_matrix_free(&f->x);
        batchlas_vector_free(&f->pivots);
        batchlas_vector_free(&f->info);
        free(f->host_info);
        free(f);
    }
    SUNLinSolFreeEmpty(solver);
    return 0;
}

SUNLinearSolver block_solver_create(SUNMatrix matrix) {
    SUNLinearSolver solver = SUNLinSolNewEmpty(matrix->sunctx);
    if (!solver)
        return NULL;
    solver->ops->gettype = solver_type;
    solver->ops->lastflag = solver_last_flag;
    solver->ops->setup = solver_setup;
    solver->ops->solve = solver_solve;
    solver->ops->free = solver_free;
    batchlas_queue *queue = queue_of(matrix);
    const int64_t n = view_of(matrix).rows;
    const batchlas_batch_tag batch = batchlas_batch(view_of(matrix).batch);
    const batchlas_vector_options vector_on_device = {.memory = BATCHLAS_DEVICE};
    factors *f = solver->content = malloc(sizeof *f);
    if (f)
        *f = (factors){.x = batchlas_matrix_create(queue, BATCHLAS_F64, n, 1, batch, &on_device),
                       .pivots = batchlas_vector_create(queue, BATCHLAS_I32, n, batch, &vector_on_device),
                       .info = batchlas_vector_create(queue, BATCHLAS_I32, 1, batch, &vector_on_device),
                       .host_info = calloc((size_t)batch.value, sizeof(int32_t))};
    if (f && f->host_info && !f->x.view.error.status && !f->pivots.view.error.status &&
        !f->info.view.error.status)
        return solver;
    solver_free(solver);
    return NULL;
}
