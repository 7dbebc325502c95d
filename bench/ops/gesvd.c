/* Thin singular value decompositions. The problem's `c` holds the values, one row for each item. */
#include "machine.h"
#include "operands.h"
#include "support/svd_ratios.h"

static int64_t usual_batch(int64_t n) { return n <= 32 ? 16384 : 128; }

static void prepare(problem *p) {
    p->original = p->input ? input_operand(p) : random_operand(p, p->op->depth ? p->op->depth : p->n, p->n, 1);
    const int64_t m = p->original.rows, n = p->original.cols, k = smaller(m, n);
    p->a = new_operand(p, p->type, m, n);
    p->c = new_operand(p, type_real(p->type), 1, k);
    p->u = new_operand(p, p->type, m, k);
    p->vh = new_operand(p, p->type, k, n);
    p->bytes = (double)(operand_bytes(p->a) + operand_bytes(p->u) + operand_bytes(p->vh));
}

/* The vendor's routines overwrite a. */
static void restore(problem *p) { this_machine->copy(p->a.data, p->original.data, operand_bytes(p->a)); }

static batchlas_status call(problem *p) {
    p->vh_is_adjoint = false;
    return batchlas_gesvd(p->queue, p->a, batchlas_view_row(p->c, 0, batchlas_all()), p->u, p->vh, NULL);
}

static batchlas_view adjoint_of_square(batchlas_view v) {
    for (int64_t j = 0; j < v.cols; j++) {
        for (int64_t i = 0; i <= j; i++) {
            const double complex above = entry_get(&v, i, j, 0);
            entry_set(&v, i, j, 0, conj(entry_get(&v, j, i, 0)));
            entry_set(&v, j, i, 0, conj(above));
        }
    }
    return v;
}

static double error(problem *p, int64_t item) {
    const batchlas_view vh = fetch_item(p, p->vh, item);
    return svd_ratio(fetch_item(p, p->original, item), fetch_item(p, p->c, item), fetch_item(p, p->u, item),
                     p->vh_is_adjoint ? adjoint_of_square(vh) : vh);
}

#define DECOMPOSITION                                                                                          \
    .most_items = 1 << 20, .usual_batch = usual_batch,                                                         \
    .usual_sizes = (const int[]){3, 4, 8, 16, 32, 64, 128, 0}, .prepare = prepare, .restore = restore,         \
    .call = call, .error = error, .compete = ON_GPU(compete_gesvd)

const operation gesvd_op = {
    .name = "gesvd", .summary = "singular values and vectors", .takes_input = true, DECOMPOSITION};

const operation gesvd_tall_op = {
    .name = "gesvd_mK", .summary = "the same for K x n items, with thin vectors", DECOMPOSITION};
