/* LU factors, solves and inverses. The problem's `b` holds the right-hand sides, and then the result. */
#include "machine.h"
#include "operands.h"
#include "support/lu_ratios.h"

static void prepare(problem *p) {
    const double n = (double)p->n, per_product = (double)p->batch * (type_is_complex(p->type) ? 8 : 2);
    p->original = p->input ? input_operand(p) : random_operand(p, p->n, p->n, 1);
    p->a = new_operand(p, p->type, p->n, p->n);
    p->c = new_operand(p, p->type, 0, 0); /* every output starts as an input */
    p->pivots = batchlas_view_row(new_operand(p, BATCHLAS_I32, 1, p->n), 0, batchlas_all());
    p->bytes = (double)operand_bytes(p->a);
    batchlas_view *given = p->state = host_memory(sizeof *given);
    *given = p->op->variant & LU_POINTERS ? by_pointers(p, p->a) : p->a;
    if (p->op->variant & LU_INVERTS) {
        p->b = p->c = new_operand(p, p->type, p->n, p->n);
        p->original_b = new_operand(p, p->type, p->n, p->n);
        must(batchlas_fill_identity(p->queue, p->original_b));
        p->bytes *= 2;
        p->flops = per_product * n * n * n;
    } else if (p->op->variant & LU_FACTORS) {
        p->bytes *= 2;
        p->flops = per_product * n * n * n / 3;
    } else {
        must(batchlas_copy(p->queue, p->original, p->a));
        must(batchlas_getrf(p->queue, p->a, p->pivots, NULL));
    }
    if (p->op->variant & LU_SOLVES) {
        p->original_b = random_operand(p, p->n, p->op->cols ? p->op->cols : 1, 2);
        p->b = new_operand(p, p->type, p->n, p->original_b.cols);
        p->bytes += 2 * (double)operand_bytes(p->b);
        p->flops += per_product * n * n * (double)p->b.cols;
    }
}

static void restore(problem *p) {
    if (p->op->variant & (LU_FACTORS | LU_INVERTS))
        this_machine->copy(p->a.data, p->original.data, operand_bytes(p->a));
    if (p->op->variant & LU_SOLVES)
        this_machine->copy(p->b.data, p->original_b.data, operand_bytes(p->b));
}

static batchlas_status call(problem *p) {
    return p->op->variant == LU_INVERTS ? batchlas_inverse(p->queue, p->a, p->b, NULL)
           : !(p->op->variant & LU_SOLVES)
               ? batchlas_getrf(p->queue, *(batchlas_view *)p->state, p->pivots, NULL)
           : p->op->variant == LU_SOLVES ? batchlas_getrs(p->queue, p->a, p->pivots, p->b, NULL)
                                         : batchlas_gesv(p->queue, p->a, p->pivots, p->b, NULL);
}

static double error(problem *p, int64_t item) {
    const batchlas_view a = fetch_item(p, p->original, item);
    double worst = 0;
    if (p->op->variant & LU_FACTORS)
        worst = getrf_ratio(a, fetch_item(p, p->a, item), fetch_item(p, batchlas_as_row(p->pivots), item));
    if (p->op->variant & (LU_SOLVES | LU_INVERTS))
        worst = fmax(worst, getrs_ratio(a, BATCHLAS_NO_TRANS, fetch_item(p, p->b, item),
                                        fetch_item(p, p->original_b, item)));
    return worst;
}

#define LU_PROBLEM                                                                                             \
    .takes_input = true, .most_items = 1 << 20, .usual_sizes = (const int[]){4, 8, 16, 32, 64, 128, 0},        \
    .prepare = prepare, .restore = restore, .call = call, .error = error, .compete = ON_GPU(compete_lu)

const operation getrf_op = {
    .name = "getrf", .summary = "LU factors with partial pivoting", .variant = LU_FACTORS, LU_PROBLEM};

const operation gesv_op = {.name = "gesv",
                           .summary = "LU factors, and the solution for one right-hand side",
                           .variant = LU_FACTORS | LU_SOLVES,
                           LU_PROBLEM};

const operation getrs_op = {
    .name = "getrs", .summary = "the solution alone, from given factors", .variant = LU_SOLVES, LU_PROBLEM};

const operation getrs_many_op = {.name = "getrs_rN",
                                 .summary = "the same for N right-hand sides: getrs_r32",
                                 .variant = LU_SOLVES,
                                 LU_PROBLEM};

const operation inverse_op = {
    .name = "inverse", .summary = "the inverse, in one call", .variant = LU_INVERTS, LU_PROBLEM};

const operation getrf_pointers_op = {.name = "getrf_pointers",
                                     .summary = "getrf through an array of pointers",
                                     .variant = LU_FACTORS | LU_POINTERS,
                                     LU_PROBLEM};
