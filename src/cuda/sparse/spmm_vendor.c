/* The sparse product through cuSPARSE.
 *
 * Its batched product reads spare slots, wants operands aligned to 16 bytes, and gives the same bits each time
 * only for one matrix that is not transposed. So it never sees the caller's arrays: a run of items is joined
 * into one block-diagonal matrix in the workspace, transposed there if need be, and multiplied by the items of
 * b stacked on one another. */
#include "csr/csr.h"
#include "cuda/operations.h"
#include "cuda/sparse/spmm.h"
#include "cuda/vendor/sparse.h"

enum { MOST_COLUMNS = 65535, ARRAYS = 9 };

/* An item's block in the joined matrix. Multiples of 4 keep the stacked columns aligned. */
static int64_t block_rows(const batchlas_csr_view *a) { return batchlas_round_up(a->rows + 1, 4); }

/* cuSPARSE refuses more entries than the matrix has places, which spare slots and repeats could make. */
static int64_t block_cols(const batchlas_csr_view *a) {
    return batchlas_round_up(batchlas_max(a->cols, batchlas_ceil_div(a->capacity, block_rows(a))), 4);
}

/* How many items can be joined before an index overflows. */
static int64_t most_items(const batchlas_spmm_task *t) {
    const int64_t dense = batchlas_max(block_rows(&t->a), block_cols(&t->a)) * t->c.cols;
    return (INT32_MAX - 1) / batchlas_max(dense, t->a.capacity);
}

const char *batchlas_vendor_spmm_obstacle(batchlas_queue *queue, const batchlas_spmm_task *task) {
    if (batchlas_spmm_is_irregular(task) || task->a.base)
        return "the cuSPARSE route takes only strided views of one size, with one alpha and one beta, "
               "no transposed b, and indices from 0";
    if (task->c.cols > MOST_COLUMNS || !most_items(task))
        return "the cuSPARSE route takes at most 65535 columns, and items of under 2^31 entries";
    /* With CUDA 13.0 the capture succeeds, but the replay faults and loses the context. */
    if (task->trans != BATCHLAS_NO_TRANS && !queue->sizing && queue->backend->capturing(queue))
        return "the cuSPARSE route cannot transpose during graph capture";
    return NULL;
}

static batchlas_csr_view carve_csr(char **cursor, batchlas_type type, int64_t rows, int64_t cols,
                                   int64_t entries) {
    batchlas_csr_view a = {.type = type, .rows = rows, .cols = cols, .batch = 1, .capacity = entries};
    a.values = batchlas_carve(cursor, (size_t)entries * batchlas_type_size(type));
    a.columns = batchlas_carve(cursor, (size_t)entries * sizeof(int32_t));
    a.offsets = batchlas_carve(cursor, (size_t)(rows + 1) * sizeof(int32_t));
    return a;
}

static batchlas_view carve_dense(char **cursor, batchlas_type type, int64_t rows, int64_t cols) {
    return (batchlas_view){.data = batchlas_carve(cursor, (size_t)(rows * cols) * batchlas_type_size(type)),
                           .type = type,
                           .rows = rows,
                           .cols = cols,
                           .batch = 1,
                           .ld = rows,
                           .stride = rows * cols};
}

/* The operands for `count` items, from *cursor on. */
static batchlas_sparse_product lay_out(const batchlas_spmm_task *t, int64_t count, char **cursor) {
    const int64_t rows = count * block_rows(&t->a), cols = count * block_cols(&t->a);
    batchlas_sparse_product p = {.transposed = t->trans != BATCHLAS_NO_TRANS};
    p.a = carve_csr(cursor, t->a.type, rows, cols, count * t->a.capacity);
    p.op_a = p.transposed ? carve_csr(cursor, t->a.type, cols, rows, p.a.capacity) : p.a;
    p.b = carve_dense(cursor, t->a.type, p.op_a.cols, t->c.cols);
    p.c = carve_dense(cursor, t->a.type, p.op_a.rows, t->c.cols);
    return p;
}

/* What lay_out takes for each item. */
static size_t item_bytes(const batchlas_spmm_task *t) {
    const size_t size = batchlas_type_size(t->a.type), copies = t->trans == BATCHLAS_NO_TRANS ? 1 : 2;
    const size_t lines = (size_t)(block_rows(&t->a) + block_cols(&t->a));
    return copies * (size_t)t->a.capacity * (size + sizeof(int32_t)) +
           lines * (sizeof(int32_t) + (size_t)t->c.cols * size);
}

/* cuSPARSE's own need is not linear in the items, so it is asked again whenever fewer of them fit. */
static batchlas_chunks acquire(batchlas_queue *queue, const batchlas_spmm_task *t, size_t *buffer_bytes) {
    for (int64_t count = batchlas_min(t->c.batch, most_items(t));;) {
        const batchlas_sparse_product shapes = lay_out(t, count, &(char *){NULL});
        const batchlas_status status = batchlas_cusparse_bytes(queue, &shapes, buffer_bytes);
        if (status)
            return (batchlas_chunks){.status = status};
        const batchlas_chunks chunks = batchlas_acquire(
            queue, (batchlas_need){.batch = t->c.batch,
                                   .most_items = count,
                                   .per_item = item_bytes(t) + *buffer_bytes / (size_t)count + 1,
                                   .arrays = ARRAYS});
        if (chunks.status || chunks.capacity == count)
            return chunks;
        count = chunks.capacity;
    }
}

/* The part of a stack that holds each item of `like`. */
static batchlas_view items_in(batchlas_view stack, const batchlas_view *like) {
    stack.stride = stack.rows / like->batch;
    stack.rows = like->rows;
    stack.batch = like->batch;
    return stack;
}

static batchlas_status clear(batchlas_queue *queue, batchlas_view view) {
    return batchlas_cuda_fill(queue, &(batchlas_fill_task){.a = view, .uniform = true});
}

static batchlas_status multiply_run(batchlas_queue *queue, const batchlas_spmm_task *t, int64_t first,
                                    int64_t count, char *cursor, size_t buffer_bytes) {
    const batchlas_csr_view a = batchlas_csr_chunk(&t->a, first, count);
    const batchlas_view b = batchlas_view_chunk(&t->b, first, count),
                        c = batchlas_view_chunk(&t->c, first, count);
    const batchlas_sparse_product p = lay_out(t, count, &cursor);
    const batchlas_add_task update = {items_in(p.c, &c), c, t->alpha, t->beta, .trans = BATCHLAS_NO_TRANS};
    batchlas_status status = batchlas_join_csr(queue, &a, &p.a, t->trans == BATCHLAS_CONJ_TRANS);
    if (!status)
        status = clear(queue, p.b);
    if (!status)
        status = clear(queue, p.c);
    if (!status)
        status = batchlas_cuda_copy(queue, &(batchlas_copy_task){.from = b, .to = items_in(p.b, &b)});
    if (!status)
        status = batchlas_cusparse_multiply(queue, &p, cursor, buffer_bytes);
    return status ? status : batchlas_cuda_add(queue, &update);
}

batchlas_status batchlas_spmm_by_vendor(batchlas_queue *queue, const batchlas_spmm_task *task) {
    size_t buffer_bytes = 0;
    queue->last_route = "cusparse";
    batchlas_chunks chunks = acquire(queue, task, &buffer_bytes);
    while (batchlas_next_chunk(&chunks))
        chunks.status = multiply_run(queue, task, chunks.first, chunks.count, chunks.workspace, buffer_bytes);
    return chunks.status;
}
