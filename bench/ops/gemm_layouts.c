/* Dense products of any shape: plain, transposed, with a shared a, of a with itself, and through pointers. */
#include "operands.h"
#include "support/ratios.h"

static bool transposes(const problem *p) {
    return p->op->variant == GEMM_TRANSPOSED || p->op->variant == GEMM_GRAM;
}

static void prepare(problem *p) {
    const int variant = p->op->variant;
    const int64_t m = p->n, n = p->op->cols ? p->op->cols : m, k = p->op->depth ? p->op->depth : m,
                  batch = p->batch;
    p->batch = variant == GEMM_SHARED ? 1 : batch;
    p->a = random_operand(p, transposes(p) ? k : m, transposes(p) ? m : k, 1);
    p->batch = batch;
    p->b = variant == GEMM_GRAM ? p->a : random_operand(p, k, n, 2);
    p->c = new_operand(p, p->type, m, n);
    p->bytes = (double)operand_bytes(p->a) + (variant == GEMM_GRAM
                                                  ? (double)operand_bytes(p->c) / 2
                                                  : (double)(operand_bytes(p->b) + operand_bytes(p->c)));
    p->flops =
        (type_is_complex(p->type) ? 4 : 1) * (variant == GEMM_GRAM ? 1.0 : 2.0) * (double)(batch * m * n * k);
    if (variant == GEMM_SHARED)
        p->a = batchlas_view_broadcast(p->a, batchlas_batch(batch));
    batchlas_view *given = p->state = host_memory(3 * sizeof *given);
    const batchlas_view operands[] = {p->a, p->b, p->c};
    for (int i = 0; i < COUNT(operands); i++)
        given[i] = variant == GEMM_POINTERS ? by_pointers(p, operands[i]) : operands[i];
}

static batchlas_status call(problem *p) {
    const batchlas_view *given = p->state;
    const batchlas_trans trans = transposes(p) ? BATCHLAS_TRANS : BATCHLAS_NO_TRANS;
    if (p->op->variant == GEMM_GRAM)
        return batchlas_syrk(p->queue, batchlas_real(1), p->a, batchlas_real(0), p->c,
                             &(batchlas_syrk_options){.trans = trans});
    return batchlas_gemm(p->queue, batchlas_real(1), given[0], given[1], batchlas_real(0), given[2],
                         &(batchlas_gemm_options){.trans_a = trans});
}

static double error(problem *p, int64_t item) {
    const batchlas_view c = fetch_item(p, p->c, item);
    if (p->op->variant == GEMM_GRAM)
        must(batchlas_symmetrize(p->host, c, BATCHLAS_LOWER));
    return gemm_ratio(batchlas_real(1), fetch_item(p, p->a, item),
                      transposes(p) ? BATCHLAS_TRANS : BATCHLAS_NO_TRANS, fetch_item(p, p->b, item),
                      BATCHLAS_NO_TRANS, batchlas_real(0), c, c);
}

#define PRODUCT                                                                                                \
    .most_items = 1 << 22, .usual_sizes = (const int[]){8, 16, 32, 0}, .prepare = prepare, .call = call,       \
    .error = error, .compete = ON_GPU(compete_gemm)

const operation gemm_shaped_op = {
    .name = "gemm_MxNxK", .summary = "C = A B, with C of M x N: gemm_8x64x8", PRODUCT};
const operation gemm_transposed_op = {
    .name = "gemm_t_MxNxK", .summary = "C = A^T B, likewise", .variant = GEMM_TRANSPOSED, PRODUCT};
const operation gemm_shared_op = {.name = "gemm_shared_MxNxK",
                                  .summary = "C = A B with one broadcast A, likewise",
                                  .variant = GEMM_SHARED,
                                  PRODUCT};
const operation syrk_transposed_op = {
    .name = "syrk_t_kK", .summary = "one triangle of A^T A, for A of K x n", .variant = GEMM_GRAM, PRODUCT};
const operation gemm_pointers_op = {.name = "gemm_pointers",
                                    .summary = "C = A B, n x n, through arrays of pointers",
                                    .variant = GEMM_POINTERS,
                                    PRODUCT};
