/* The linalg layer on interleaved operands. The problem's `c` is the memory of the last output. */
#include "operands.h"
#include "support/lu_ratios.h"
#include "support/ratios.h"

enum { MATMUL, SOLVE, EIGH };

typedef struct operands {
    batchlas_tensor a, b, result, values;
} operands;

static batchlas_tensor interleaved(problem *p, batchlas_type type, int64_t rows, int64_t cols, uint64_t seed) {
    p->c = new_operand(p, type, rows, cols);
    must(batchlas_fill_random(p->queue, p->c, seed, NULL));
    p->bytes += (double)operand_bytes(p->c);
    return batchlas_tensor_strided(batchlas_ptr_as(p->c.data, type), rows, cols, batchlas_batch(p->batch),
                                   (batchlas_strides){p->batch, p->batch * rows, 1});
}

static void prepare(problem *p) {
    operands *s = p->state = host_memory(sizeof *s);
    const int64_t cols = p->op->variant == SOLVE ? 1 : p->n;
    s->a = interleaved(p, p->type, p->n, p->n, 1);
    if (p->op->variant == EIGH) {
        p->bytes *= (double)(p->n + 1) / (double)(2 * p->n);
        s->values = interleaved(p, type_real(p->type), p->n, 1, 2);
    } else {
        s->b = interleaved(p, p->type, p->n, cols, 2);
    }
    s->result = interleaved(p, p->type, p->n, cols, 3);
}

static batchlas_status call(problem *p) {
    operands *s = p->state;
    return p->op->variant == MATMUL  ? batchlas_linalg_matmul(p->queue, s->a, s->b, &s->result, NULL)
           : p->op->variant == SOLVE ? batchlas_linalg_solve(p->queue, s->a, s->b, &s->result, NULL)
                                     : batchlas_linalg_eigh(p->queue, s->a, &s->values, &s->result, NULL);
}

static batchlas_view fetched(const problem *p, const batchlas_tensor *t, int64_t item, int64_t rows,
                             int64_t cols) {
    return fetch_interleaved(p, (batchlas_view){.data = t->data, .type = t->type, .rows = rows, .cols = cols},
                             item);
}

static double error(problem *p, int64_t item) {
    const operands *s = p->state;
    const batchlas_view a = fetched(p, &s->a, item, p->n, p->n),
                        result = fetched(p, &s->result, item, p->n, s->result.cols);
    if (p->op->variant == EIGH) {
        const syev_ratios ratios =
            syev_ratios_of(a, BATCHLAS_LOWER, result, fetched(p, &s->values, item, 1, p->n));
        return ratios.residual + ratios.orthogonality;
    }
    const batchlas_view b = fetched(p, &s->b, item, p->n, s->b.cols);
    return p->op->variant == SOLVE ? getrs_ratio(a, BATCHLAS_NO_TRANS, result, b)
                                   : gemm_ratio(batchlas_real(1), a, BATCHLAS_NO_TRANS, b, BATCHLAS_NO_TRANS,
                                                batchlas_real(0), result, result);
}

#define INTERLEAVED                                                                                            \
    .most_items = 1 << 22, .usual_sizes = (const int[]){3, 4, 6, 8, 0}, .may_allocate = true,                  \
    .prepare = prepare, .call = call, .error = error

const operation matmul_interleaved_op = {.name = "matmul_interleaved",
                                         .summary = "the linalg layer's product, with a batch stride of 1",
                                         .variant = MATMUL,
                                         INTERLEAVED};
const operation solve_interleaved_op = {.name = "solve_interleaved",
                                        .summary = "its solve for one right-hand side, likewise",
                                        .variant = SOLVE,
                                        INTERLEAVED};
const operation eigh_interleaved_op = {
    .name = "eigh_interleaved", .summary = "its eigenpairs, likewise", .variant = EIGH, INTERLEAVED};
