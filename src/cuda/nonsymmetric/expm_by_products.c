/* expm of large items, whose products are worth a gemm each. The polynomial is that of
 * batchlas/detail/taylor.cuh. The host never learns how often an item must be squared: it enqueues a fixed
 * number of rounds, and gemm skips the items that need no more. The one-kernel expm then takes the items that
 * are left: those that need more rounds, and those that are not finite or overflow. */
#include "cuda/nonsymmetric/expm_by_products.h"
#include "core/call.h"
#include "core/chunks.h"
#include "cuda/blas/blas.h"
#include "cuda/operations.h"
#include "cuda/runtime/size_classes.h"

/* c = a b + beta c */
static void multiply(batchlas_call *call, batchlas_view a, batchlas_view b, double beta, batchlas_view c,
                     const int32_t *vacancies) {
    const batchlas_gemm_task task = {a,
                                     b,
                                     c,
                                     batchlas_real(1),
                                     {beta, 0},
                                     BATCHLAS_NO_TRANS,
                                     BATCHLAS_NO_TRANS,
                                     .k = a.cols,
                                     .vacancies = vacancies};
    BATCHLAS_STEP(call, batchlas_inner_gemm(call->queue, &task));
}

static void run_step(batchlas_call *call, const batchlas_expm_work *work, batchlas_expm_step step) {
    BATCHLAS_STEP(call, batchlas_expm_between_products(batchlas_gpu_of(call->queue), work, step));
}

static void form_terms(batchlas_call *call, const batchlas_expm_work *work) {
    const batchlas_view x = work->matrices[0], square = work->matrices[1], cube = work->matrices[2],
                        sixth = work->matrices[3];
    run_step(call, work, BATCHLAS_EXPM_LOAD);
    multiply(call, x, x, 0, square, NULL);
    multiply(call, square, x, 0, cube, NULL);
    multiply(call, cube, cube, 0, sixth, NULL);
    run_step(call, work, BATCHLAS_EXPM_MEASURE_POWERS);
    run_step(call, work, BATCHLAS_EXPM_FORM_TERMS);
}

/* Leaves the polynomial in place of B2. Y takes that of B4. */
static void evaluate(batchlas_call *call, const batchlas_expm_work *work) {
    const batchlas_view b1 = work->matrices[0], b2 = work->matrices[1], b3 = work->matrices[2],
                        y = work->matrices[3], b5 = work->matrices[4];
    const batchlas_add_task sum = {y, b3, batchlas_real(1), batchlas_real(1), .trans = BATCHLAS_NO_TRANS};
    multiply(call, b1, b5, 1, y, NULL);
    BATCHLAS_STEP(call, batchlas_cuda_add(call->queue, &sum));
    multiply(call, b3, y, 1, b2, NULL);
}

static void square(batchlas_call *call, const batchlas_expm_work *work) {
    for (int round = 0; round < BATCHLAS_EXPM_ROUNDS; round++) {
        const batchlas_view from = work->matrices[batchlas_expm_matrix_after(round)];
        multiply(call, from, from, 0, work->matrices[batchlas_expm_matrix_after(round + 1)],
                 batchlas_advance(work->vacancies, BATCHLAS_I32, round * from.batch));
    }
}

static batchlas_status run_kernel(batchlas_queue *queue, const void *task) {
    return batchlas_expm_kernel(queue, task);
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *task, int64_t first, int64_t count) {
    const batchlas_expm_task *whole = task;
    batchlas_expm_task t = {
        batchlas_view_chunk(&whole->a, first, count), batchlas_view_chunk(&whole->result, first, count),
        .times = whole->times.type ? batchlas_view_chunk(&whole->times, first, count) : whole->times,
        .report = batchlas_report_from(whole->report, first)};
    batchlas_expm_work work = {.task = t};
    for (int i = 0; i < BATCHLAS_EXPM_MATRICES; i++)
        work.matrices[i] = batchlas_reserve_view(queue, t.a.type, t.a.rows, t.a.cols, count);
    work.progress = batchlas_reserve(queue, (size_t)count * sizeof *work.progress);
    work.vacancies = batchlas_reserve(queue, (size_t)count * BATCHLAS_EXPM_ROUNDS * sizeof *work.vacancies);
    work.done = batchlas_reserve(queue, (size_t)count * sizeof *work.done);

    batchlas_call call = {.queue = queue};
    form_terms(&call, &work);
    evaluate(&call, &work);
    square(&call, &work);
    run_step(&call, &work, BATCHLAS_EXPM_MEASURE_RESULT);
    run_step(&call, &work, BATCHLAS_EXPM_STORE);
    const batchlas_size_classes_task rest = {run_kernel, &t, &t.report,
                                             .operands = {{&t.result, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                          {&t.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                          {&t.times, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE}}};
    BATCHLAS_STEP(&call, batchlas_in_selection(queue, &rest, work.done));
    return call.status;
}

batchlas_status batchlas_expm_by_products(batchlas_queue *queue, const batchlas_expm_task *task) {
    return batchlas_in_chunks(queue, task->a.batch, run_chunk, task);
}
