/* trmm, symm, hemm and the rank updates, which the code calls structured products. Our gemm stages a triangle
 * as the whole matrix that it stands for. cuBLAS batches none of them, so its gemm gets that matrix in the
 * workspace. Its routines for one matrix take a lone item, and very large ones. */
#include "core/call.h"
#include "core/size_classes.h"
#include "cuda/blas/blas.h"
#include "cuda/blas/gemm_vendor.h"
#include "cuda/blas/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/runtime/size_classes.h"
#include "cuda/vendor/blas.h"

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
    const bool shared = batchlas_view_is_shared(&view);
    view = batchlas_packed_at(view, NULL);
    view.ld = batchlas_round_up(view.rows, 16 / (int64_t)batchlas_type_size(view.type));
    view.stride = shared ? 0 : view.ld * view.cols;
    return view;
}

static batchlas_status by_cublas(batchlas_queue *queue, const batchlas_gemm_task *product, void **pointers) {
    return pointers ? batchlas_gemm_by_pointers(queue, product, pointers)
                    : batchlas_gemm_by_vendor(queue, product, false);
}

static batchlas_status expand_and_multiply(batchlas_queue *queue, batchlas_structured_task t,
                                           batchlas_view whole, void **pointers) {
    static batchlas_expand_kernel *const expand[] = {BATCHLAS_EACH_TYPE(batchlas_expand_factor)};
    const batchlas_status status = expand[batchlas_type_index(whole.type)](batchlas_gpu_of(queue), &t, &whole);
    *square_operand(&t) = whole;
    return status ? status : by_cublas(queue, &t.product, pointers);
}

static batchlas_status multiply_and_merge(batchlas_queue *queue, batchlas_structured_task t,
                                          batchlas_view whole, void **pointers) {
    batchlas_triangle_sum sum = {
        .from = whole, .to = t.product.c, .beta = t.product.beta, .upper = t.upper, .hermitian = t.hermitian};
    t.product.c = whole;
    t.product.beta = batchlas_real(0);
    batchlas_status status = by_cublas(queue, &t.product, pointers);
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
                                 void *copy, void **pointers) {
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
    return (batchlas_is_update(t.form) ? multiply_and_merge : expand_and_multiply)(queue, t, buffer, pointers);
}

static batchlas_status through_workspace(batchlas_queue *queue, batchlas_structured_task t, bool vendor,
                                         bool copies) {
    const int64_t batch = t.product.c.batch;
    const size_t whole = vendor ? item_bytes(*square_operand(&t)) : 0,
                 copy = copies ? item_bytes(t.product.c) : 0;
    const size_t once = batchlas_view_is_shared(square_operand(&t)) ? whole : 0;
    const size_t pointers = vendor && batchlas_gemm_is_indirect(&t.product) ? BATCHLAS_GEMM_POINTER_BYTES : 0;
    batchlas_chunks chunks =
        batchlas_acquire(queue, (batchlas_need){.batch = batch,
                                                .most_items = pointers ? BATCHLAS_GEMM_VENDOR_ITEMS : 0,
                                                .fixed = once,
                                                .per_item = whole - once + copy + pointers});
    while (batchlas_next_chunk(&chunks)) {
        char *copied = chunks.workspace + once + (whole - once) * (size_t)chunks.capacity;
        chunks.status = run_chunk(queue, chunk_of(t, chunks.first, chunks.count), vendor, chunks.workspace,
                                  copies ? copied : NULL,
                                  pointers ? (void **)(copied + copy * (size_t)chunks.capacity) : NULL);
    }
    return chunks.status;
}

static bool is_long_syrk(const batchlas_tuning *tuning, const batchlas_structured_task *t) {
    const batchlas_gemm_task *g = &t->product;
    return t->form == BATCHLAS_ONE_TRIANGLE && g->c.type == BATCHLAS_F64 && !batchlas_gemm_is_mixed(g) &&
           g->c.rows <= BATCHLAS_SYRK_LONG_ORDER && g->k >= tuning->syrk.long_from;
}

/* cuBLAS's her2k reads the imaginary part of the diagonal, so no Hermitian routine is trusted. */
static bool suits_singly(const batchlas_tuning *tuning, const batchlas_structured_task *t) {
    const batchlas_gemm_task *g = &t->product;
    const int64_t order = t->right ? g->c.cols : g->c.rows, other = batchlas_is_update(t->form) ? g->k
                                                                    : t->right                  ? g->c.rows
                                                                                                : g->c.cols;
    const int *from =
        g->c.batch == 1 ? tuning->structured_singly.one_item_from : tuning->structured_singly.any_batch_from;
    return order >= from[t->form] && !t->hermitian && !batchlas_gemm_is_indirect(g) &&
           batchlas_max(order, other) <= tuning->structured_singly.most_aspect * batchlas_min(order, other);
}

static batchlas_status singly(batchlas_queue *queue, const batchlas_structured_task *t) {
    batchlas_call call = {.queue = queue};
    const batchlas_gemm_task *g = &t->product;
    for (int64_t item = 0; !queue->sizing && item < g->c.batch; item++) {
        const batchlas_structured_task one = chunk_of(*t, item, 1);
        BATCHLAS_STEP(&call, batchlas_cublas_structured(queue, &one));
    }
    BATCHLAS_STEP(&call, batchlas_cuda_report_success(queue, &(batchlas_success_task){g->report, g->c.batch}));
    queue->last_route = "cublas";
    return call.status;
}

/* Any listed operands have been checked. */
static batchlas_status multiply(batchlas_queue *queue, const void *argument) {
    batchlas_structured_task t = *(const batchlas_structured_task *)argument;
    const batchlas_gemm_task *g = &t.product;
    if (!batchlas_gemm_multiplies(g))
        return batchlas_structured_own(queue, &t);
    const batchlas_tuning tuning = batchlas_tuning_of(queue, g->c.type);
    const bool is_long = is_long_syrk(&tuning, &t);
    const bool large = (t.right ? g->c.cols : g->c.rows) > tuning.structured_own_to[t.form];
    const bool deep = batchlas_is_update(t.form) && g->k >= tuning.syrk.vendor_depth_from &&
                      g->c.rows >= tuning.syrk.vendor_order_from;
    const batchlas_choice choice = batchlas_choose_route(
        queue, (batchlas_routes){.vendor_obstacle = batchlas_dense_obstacle(&g->a, &g->b, &g->c),
                                 .vendor_is_faster = !is_long && (large || deep)});
    if (choice.status)
        return choice.status;
    const bool vendor = choice.vendor;
    if (vendor && !choice.forced && suits_singly(&tuning, &t))
        return singly(queue, &t);
    /* Views that have only a shape cannot say whether the call will be in place. */
    const bool in_place = batchlas_same_start(general_factor(&t), &g->c) || (queue->sizing && !g->c.data);
    /* One of our blocks reads all that it overwrites, while the triangle fits its tile. */
    const bool copies =
        in_place && t.form == BATCHLAS_TRIANGULAR_FACTOR && (vendor || g->k > batchlas_gemm_tile(g->c.type));
    const batchlas_status status = vendor || copies ? through_workspace(queue, t, vendor, copies)
                                   : is_long        ? batchlas_syrk_long(batchlas_gpu_of(queue), &t)
                                                    : batchlas_structured_own(queue, &t);
    queue->last_route = !vendor ? "own" : batchlas_gemm_is_indirect(g) ? "cublas_pointers" : "cublas";
    return status;
}

batchlas_status batchlas_cuda_structured(batchlas_queue *queue, const batchlas_structured_task *task) {
    const batchlas_gemm_task *g = &task->product;
    /* The kernel checks mixed sizes itself. */
    if (!batchlas_gemm_is_indirect(g) && !batchlas_sorting_pays(queue, &g->c))
        return multiply(queue, task);
    batchlas_structured_task part = *task;
    batchlas_size_classes_task classes = batchlas_product_classes(&part.product);
    classes.run = multiply;
    classes.argument = &part;
    classes.writes_first = true;
    /* The square operand makes two of the dimensions one. */
    const batchlas_dimension merged = batchlas_is_update(task->form) ? BATCHLAS_DIM_N : BATCHLAS_DIM_R,
                             kept = task->right ? BATCHLAS_DIM_N : BATCHLAS_DIM_M;
    for (batchlas_operand_rule *o = classes.operands; o < classes.operands + 3; o++) {
        o->rows = o->rows == merged ? kept : o->rows;
        o->cols = o->cols == merged ? kept : o->cols;
    }
    return batchlas_in_size_classes(queue, &classes);
}
