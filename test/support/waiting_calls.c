/* A failed owner passes its error on to whatever is made from it, so these chains check only their end. */
#include "support/calls.h"

static const batchlas_scalar one = {1, 0}, two = {2, 0};

/* Copies a new owner to the leading items of c, and frees it. */
static batchlas_status consume(batchlas_queue *q, batchlas_matrix made, workload *o) {
    const batchlas_view to = batchlas_view_items(o->c, batchlas_range(0, made.view.batch));
    const batchlas_status status = batchlas_copy(q, made.view, to);
    batchlas_matrix_free(&made);
    return status;
}

/* The same, and frees what it was made from. */
static batchlas_status consume_both(batchlas_queue *q, batchlas_matrix from, batchlas_matrix made,
                                    workload *o) {
    const batchlas_status status = consume(q, made, o);
    batchlas_matrix_free(&from);
    return status;
}

#define MAKES(name, owner)                                                                                     \
    static batchlas_status name(batchlas_queue *q, workload *o) { return consume(q, owner, o); }

MAKES(zeros, batchlas_matrix_zeros(q, BATCHLAS_F64, o->n, o->n, o->batch, NULL))
MAKES(identity, batchlas_matrix_identity(q, BATCHLAS_F32, o->n, o->batch, NULL))
MAKES(random_items, batchlas_matrix_random(q, BATCHLAS_F64, o->n, o->n, o->batch, 5, NULL, NULL))
MAKES(diagonal, batchlas_matrix_diagonal(q, o->w, o->batch, NULL))
MAKES(triangular, batchlas_matrix_triangular(q, BATCHLAS_F64, o->n, o->batch, BATCHLAS_UPPER, two, one, NULL))
MAKES(tridiagonal, batchlas_matrix_tridiagonal(q, BATCHLAS_F64, o->n, o->batch, one, two, one, NULL))
MAKES(mixed_astype, batchlas_matrix_astype(q, with_sizes(o, o->a), BATCHLAS_F32, NULL))
MAKES(astype_items, batchlas_matrix_astype_items(q, o->a, BATCHLAS_F32, o->indices, NULL))

static batchlas_status row_major_and_back(batchlas_queue *q, workload *o) {
    const batchlas_matrix rows = batchlas_matrix_to_row_major(q, o->definite, NULL);
    return consume_both(q, rows, batchlas_matrix_to_column_major(q, &rows, batchlas_ld(0), NULL), o);
}

static batchlas_status mixed_clone(batchlas_queue *q, workload *o) {
    batchlas_matrix made = batchlas_matrix_create(q, BATCHLAS_F64, o->n, o->n, o->batch, NULL);
    batchlas_status status = batchlas_fill(q, made.view, two);
    status = status ? status : batchlas_matrix_set_active(q, &made, o->sizes, o->sizes);
    status = status ? status : consume(q, batchlas_matrix_clone(q, &made), o);
    batchlas_matrix_free(&made);
    return status;
}

static batchlas_status unpadded(batchlas_queue *q, workload *o) {
    batchlas_matrix made = batchlas_matrix_create_unpadded(q, BATCHLAS_F64, o->sizes, o->sizes, NULL);
    batchlas_status status = batchlas_fill(q, made.view, two);
    status = status ? status : batchlas_copy(q, made.view, with_sizes(o, o->c));
    batchlas_matrix_free(&made);
    return status;
}

static batchlas_status unpadded_vector(batchlas_queue *q, workload *o) {
    batchlas_vector made = batchlas_vector_create_unpadded(q, BATCHLAS_F64, o->sizes, NULL);
    batchlas_status status = batchlas_fill(q, batchlas_as_row(made.view), two);
    status = status ? status
                    : batchlas_norm(q, batchlas_as_row(made.view),
                                    batchlas_vector_view_slice(o->w, batchlas_range(0, 1)), NULL);
    batchlas_vector_free(&made);
    return status;
}

static batchlas_status vectors(batchlas_queue *q, workload *o) {
    batchlas_vector v[4] = {batchlas_vector_create(q, BATCHLAS_F64, o->n, o->batch, NULL)};
    batchlas_status status = batchlas_fill(q, batchlas_as_row(v[0].view), two);
    if (!status) {
        v[1] = batchlas_vector_copy_of(q, v[0].view, NULL);
        v[2] = batchlas_vector_astype(q, v[1].view, BATCHLAS_F32, NULL);
        v[3] = batchlas_vector_clone(q, &v[2]);
        status = batchlas_copy(q, batchlas_as_row(v[3].view), batchlas_as_row(o->w));
    }
    for (int i = 0; i < COUNT(v); i++)
        batchlas_vector_free(&v[i]);
    return status;
}

/* `end` has room for padded floats, and the next fetch overwrites it. */
static batchlas_status through_host_memory(batchlas_queue *q, workload *o) {
    const batchlas_view view = batchlas_view_strided(batchlas_ptr_as(o->end, BATCHLAS_F32), o->n, o->n,
                                                     o->batch, batchlas_ld(o->n + 1), batchlas_stride(0));
    const batchlas_status status = batchlas_copy(q, o->a, view);
    return status ? status : consume(q, batchlas_matrix_copy_of(q, view, NULL), o);
}

static batchlas_status through_pointers(batchlas_queue *q, workload *o) {
    batchlas_matrix ones = batchlas_matrix_ones(q, BATCHLAS_F64, o->n, o->n, o->batch, NULL);
    void **pointers = NULL;
    batchlas_status status = batchlas_matrix_pointers(q, &ones, ones.view, &pointers);
    status = status ? status : batchlas_gather(q, pointers, batchlas_ld(0), o->c);
    batchlas_matrix_free(&ones);
    return status;
}

static batchlas_status consume_csr(batchlas_queue *q, batchlas_csr made, workload *o) {
    batchlas_status status = batchlas_csr_validate(q, made.view);
    status = status ? status : consume(q, batchlas_matrix_from_csr(q, made.view, NULL), o);
    batchlas_csr_free(&made);
    return status;
}

#define MAKES_CSR(name, owner)                                                                                 \
    static batchlas_status name(batchlas_queue *q, workload *o) { return consume_csr(q, owner, o); }

MAKES_CSR(empty_csr, batchlas_csr_create(q, BATCHLAS_F64, o->n, o->n, batchlas_nnz(3), o->batch, NULL))
MAKES_CSR(random_csr, batchlas_csr_random_hermitian(q, BATCHLAS_F64, o->n, 0.3, o->batch, 7, NULL, NULL))
MAKES_CSR(csr_from_dense,
          batchlas_csr_from_dense(q, o->a, &(batchlas_sparsify_options){.threshold = 0.5}, NULL))
MAKES_CSR(csr_copy, batchlas_csr_copy_of(q, o->sparse.view, NULL))
MAKES_CSR(csr_astype, batchlas_csr_astype(q, o->sparse.view, BATCHLAS_F32, NULL))
MAKES_CSR(csr_clone, batchlas_csr_clone(q, &o->sparse))

static batchlas_status dense_file(batchlas_queue *q, workload *o) {
    const batchlas_status status = batchlas_view_write(q, batchlas_view_item(o->definite, 1), o->path);
    return status ? status : consume(q, batchlas_matrix_read(q, o->path, NULL), o);
}

static batchlas_status sparse_file(batchlas_queue *q, workload *o) {
    const batchlas_status status =
        batchlas_csr_view_write(q, batchlas_csr_view_item(o->sparse.view, 1), o->path);
    return status ? status : consume_csr(q, batchlas_csr_read(q, o->path, NULL), o);
}

static batchlas_status growing_array(batchlas_queue *q, workload *o) {
    batchlas_array array = batchlas_array_create(q, BATCHLAS_F64, 5);
    batchlas_status status = batchlas_array_reserve(q, &array, 9);
    status = status ? status : batchlas_array_resize(q, &array, o->batch.value * o->n * o->n, two);
    status = status ? status : batchlas_prefetch(q, array.span);
    status = status ? status : batchlas_advise(q, array.span, BATCHLAS_ADVISE_NOTHING);
    if (!status)
        status = batchlas_copy(
            q, batchlas_view_in_span(array.span, o->n, o->n, o->batch, batchlas_ld(0), batchlas_stride(0)),
            o->c);
    batchlas_array_free(&array);
    return status;
}

static batchlas_status precondition(batchlas_queue *q, workload *o, batchlas_operator a, batchlas_view b,
                                    batchlas_preconditioner_options options) {
    batchlas_preconditioner *m = NULL;
    const batchlas_view x = batchlas_view_items(o->c, batchlas_range(0, b.batch));
    batchlas_status status = batchlas_preconditioner_create(q, a, &options, &m);
    status = status ? status : batchlas_preconditioner_refresh(q, m, a, NULL);
    status = status ? status : batchlas_preconditioner_apply(q, m, b, x, NULL);
    if (m) {
        const batchlas_status waited = batchlas_queue_wait(q);
        status = status ? status : waited;
    }
    batchlas_preconditioner_destroy(m);
    return status;
}

static batchlas_status block_jacobi(batchlas_queue *q, workload *o) {
    return precondition(q, o, batchlas_operator_of_dense(o->definite), o->a,
                        (batchlas_preconditioner_options){.block_size = 3});
}

static batchlas_status incomplete_lu(batchlas_queue *q, workload *o) {
    return precondition(q, o, batchlas_operator_of_csr(batchlas_csr_view_item(o->sparse.view, 0)), o->a,
                        (batchlas_preconditioner_options){.kind = BATCHLAS_ILU, .level = 1});
}

static batchlas_tensor by_rows(batchlas_view v) {
    return batchlas_tensor_strided(batchlas_ptr_as(v.data, v.type), v.cols, v.rows, batchlas_batch(v.batch),
                                   (batchlas_strides){v.ld, 1, v.stride});
}

enum { MOST_OUTPUTS = 4 };

/* Copies the first of a call's fresh outputs to a corner of c, and frees them all. */
static batchlas_status consume_tensors(batchlas_queue *q, batchlas_status status, batchlas_tensor *x,
                                       workload *o) {
    if (!status)
        status = batchlas_copy(
            q, batchlas_view_packed(batchlas_ptr_as(x->data, x->type), x->rows, x->cols, o->batch),
            batchlas_view_block(o->c, batchlas_range(0, x->rows), batchlas_range(0, x->cols)));
    for (int k = 0; k < MOST_OUTPUTS; k++)
        if (x[k].pooled && batchlas_tensor_free(q, &x[k]))
            batchlas_tensor_free(q, &x[k]); /* a planned fault strikes once */
    return status;
}

#define MAKES_TENSORS(name, function, ...)                                                                     \
    static batchlas_status name(batchlas_queue *q, workload *o) {                                              \
        batchlas_tensor x[MOST_OUTPUTS] = {{0}};                                                               \
        return consume_tensors(q, function(q, by_rows(o->definite), __VA_ARGS__, NULL), x, o);                 \
    }

MAKES_TENSORS(any_matmul, batchlas_linalg_matmul, batchlas_tensor_of_view(o->a), x)
MAKES_TENSORS(any_solve, batchlas_linalg_solve, by_rows(o->a), x)
MAKES_TENSORS(any_symmetric, batchlas_linalg_solve_symmetric, by_rows(o->a), x)
MAKES_TENSORS(any_hermitian, batchlas_linalg_solve_hermitian, by_rows(o->a), x)
MAKES_TENSORS(any_triangular, batchlas_linalg_solve_triangular, by_rows(o->a), x)
MAKES_TENSORS(any_cholesky, batchlas_linalg_cholesky, x)
MAKES_TENSORS(any_inverse, batchlas_linalg_inverse, x)
MAKES_TENSORS(any_logdet, batchlas_linalg_logdet, x, x + 1)
MAKES_TENSORS(any_det, batchlas_linalg_det, x)
MAKES_TENSORS(any_eigh, batchlas_linalg_eigh, x, x + 1)
MAKES_TENSORS(any_generalized, batchlas_linalg_eigh_generalized, by_rows(o->definite), x, NULL)
MAKES_TENSORS(any_svd, batchlas_linalg_svd, x, x + 1, x + 2)
MAKES_TENSORS(any_qr, batchlas_linalg_qr, x, x + 1)
MAKES_TENSORS(any_lstsq, batchlas_linalg_lstsq, by_rows(o->a), x, x + 1, x + 2, x + 3)
MAKES_TENSORS(any_pinv, batchlas_linalg_pinv, x)

/* clang-format off */
#define WAITS(run) {#run, run, BATCHLAS_ROUTE_AUTO, true, true}

const call waiting_calls[] = {
    WAITS(zeros), WAITS(identity), WAITS(random_items), WAITS(diagonal), WAITS(triangular), WAITS(tridiagonal),
    WAITS(mixed_astype), WAITS(astype_items), WAITS(row_major_and_back), WAITS(mixed_clone), WAITS(vectors),
    WAITS(unpadded), WAITS(unpadded_vector), WAITS(through_host_memory), WAITS(through_pointers), WAITS(growing_array),
    WAITS(empty_csr), WAITS(random_csr), WAITS(csr_from_dense), WAITS(csr_copy), WAITS(csr_astype),
    WAITS(csr_clone), WAITS(dense_file), WAITS(sparse_file), WAITS(block_jacobi), WAITS(incomplete_lu),
    WAITS(any_matmul), WAITS(any_solve), WAITS(any_symmetric),
    WAITS(any_hermitian), WAITS(any_triangular), WAITS(any_cholesky), WAITS(any_inverse),
    WAITS(any_logdet), WAITS(any_det), WAITS(any_eigh), WAITS(any_generalized), WAITS(any_svd), WAITS(any_qr),
    WAITS(any_lstsq), WAITS(any_pinv),
    {0},
};
/* clang-format on */
