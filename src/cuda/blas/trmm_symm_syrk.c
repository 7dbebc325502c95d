/* trmm, symm, hemm and the rank updates, which the code calls structured products. Our gemm stages a triangle
 * as the whole matrix that it stands for. cuBLAS batches none of them, so its gemm gets that matrix in the
 * workspace. */
#include "cuda/blas/blas.h"
#include "cuda/blas/gemm_vendor.h"
#include "cuda/blas/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"

batchlas_status batchlas_structured_own(batchlas_queue *queue, const batchlas_structured_task *task) {
    static batchlas_structured_kernel *const own[] = {BATCHLAS_EACH_TYPE(batchlas_gemm_structured)};
    return own[batchlas_type_index(task->product.c.type)](batchlas_gpu_of(queue), task);
}

static batchlas_view *square_operand(batchlas_structured_task *t) {
    return batchlas_is_update(t->form) ? &t->product.c : t->right ? &t->product.b : &t->product.a;
}

static batchlas_view *general_factor(batchlas_structured_task *t) {
    return t->right ? &t->product.a : &t->product.b;
}

/* A view of the same shape with no data yet, whose columns begin on 16 bytes. A broadcast stays one. */
static batchlas_view buffer_for(batchlas_view view) {
    view.ld = batchlas_round_up(view.rows, 16 / (int64_t)batchlas_type_size(view.type));
    view.stride = view.stride ? view.ld * view.cols : 0;
    return view;
}

static batchlas_status expand_and_multiply(batchlas_queue *queue, batchlas_structured_task t,
                                           batchlas_view whole) {
    static batchlas_expand_kernel *const expand[] = {BATCHLAS_EACH_TYPE(batchlas_expand_factor)};
    const batchlas_status status = expand[batchlas_type_index(whole.type)](batchlas_gpu_of(queue), &t, &whole);
    *square_operand(&t) = whole;
    return status ? status : batchlas_gemm_by_vendor(queue, &t.product, false);
}

static batchlas_status multiply_and_merge(batchlas_queue *queue, batchlas_structured_task t,
                                          batchlas_view whole) {
    batchlas_triangle_sum sum = {
        .from = whole, .to = t.product.c, .beta = t.product.beta, .upper = t.upper, .hermitian = t.hermitian};
    t.product.c = whole;
    t.product.beta = batchlas_real(0);
    batchlas_status status = batchlas_gemm_by_vendor(queue, &t.product, false);
    status = status ? status : batchlas_add_to_triangle(queue, &sum);
    if (status || t.form != BATCHLAS_FOLDED_TRIANGLE)
        return status;
    sum.beta = batchlas_real(1);
    sum.transposed = true;
    return batchlas_add_to_triangle(queue, &sum);
}

static batchlas_structured_task chunk_of(batchlas_structured_task t, int64_t first, int64_t count) {
    batchlas_gemm_task *g = &t.product;
    g->a = batchlas_view_chunk(&g->a, first, count);
    g->b = batchlas_view_chunk(&g->b, first, count);
    g->c = batchlas_view_chunk(&g->c, first, count);
    g->report = batchlas_report_from(g->report, first);
    return t;
}

static size_t item_bytes(batchlas_view view) {
    view = buffer_for(view);
    return (size_t)(view.ld * view.cols) * batchlas_type_size(view.type);
}

/* `copy`, if there is one, is a buffer for the factor that a trmm in place overwrites. */
static batchlas_status run_chunk(batchlas_queue *queue, batchlas_structured_task t, bool vendor, void *whole,
                                 void *copy) {
    if (copy) {
        batchlas_copy_task saving = {.from = *general_factor(&t), .to = buffer_for(*general_factor(&t))};
        saving.to.data = copy;
        *general_factor(&t) = saving.to;
        const batchlas_status status = batchlas_cuda_copy(queue, &saving);
        if (status)
            return status;
    }
    if (!vendor)
        return batchlas_structured_own(queue, &t);
    batchlas_view buffer = buffer_for(*square_operand(&t));
    buffer.data = whole;
    return (batchlas_is_update(t.form) ? multiply_and_merge : expand_and_multiply)(queue, t, buffer);
}

static batchlas_status through_workspace(batchlas_queue *queue, batchlas_structured_task t, bool vendor,
                                         bool copies) {
    const int64_t batch = t.product.c.batch;
    const size_t whole = vendor ? item_bytes(*square_operand(&t)) : 0,
                 copy = copies ? item_bytes(t.product.c) : 0;
    const size_t once = square_operand(&t)->stride ? 0 : whole;
    batchlas_chunks chunks = batchlas_acquire(
        queue, (batchlas_need){.batch = batch, .fixed = once, .per_item = whole - once + copy});
    while (batchlas_next_chunk(&chunks)) {
        char *copied = copies ? chunks.workspace + once + (whole - once) * (size_t)chunks.capacity : NULL;
        chunks.status =
            run_chunk(queue, chunk_of(t, chunks.first, chunks.count), vendor, chunks.workspace, copied);
    }
    return chunks.status;
}

batchlas_status batchlas_cuda_structured(batchlas_queue *queue, const batchlas_structured_task *task) {
    batchlas_structured_task t = *task;
    const batchlas_gemm_task *g = &t.product;
    if (!batchlas_gemm_multiplies(g))
        return batchlas_structured_own(queue, task);
    const int own_to = batchlas_tuning_of(queue, g->c.type).structured_own_to[t.form];
    const batchlas_choice choice = batchlas_choose_route(
        queue, (batchlas_routes){.vendor_obstacle = batchlas_dense_obstacle(&g->a, &g->b, &g->c),
                                 .vendor_is_faster = (t.right ? g->c.cols : g->c.rows) > own_to});
    if (choice.status)
        return choice.status;
    const bool vendor = choice.vendor;
    /* One of our blocks reads all that it overwrites, while the triangle fits its tile. */
    const bool copies = general_factor(&t)->data == g->c.data && t.form == BATCHLAS_TRIANGULAR_FACTOR &&
                        (vendor || g->k > batchlas_gemm_tile(g->c.type));
    queue->last_route = vendor ? "cublas" : "own";
    return vendor || copies ? through_workspace(queue, t, vendor, copies)
                            : batchlas_structured_own(queue, task);
}
