/* Orthonormal bases of tall blocks. The variant is the logarithm of the items' condition number, or 0 for
 * random entries. */
#include "machine.h"
#include "operands.h"

#include <math.h>

static void prepare(problem *p) {
    p->original = random_operand(p, p->op->depth, p->n, 1);
    if (p->op->variant)
        must(batchlas_fill_conditioned(p->queue, p->original, pow(10, p->op->variant), 1, NULL));
    p->a = new_operand(p, p->type, p->op->depth, p->n);
    p->c = new_operand(p, p->type, 0, 0); /* it works in place */
    p->bytes = 2 * (double)operand_bytes(p->a);
}

static void restore(problem *p) { this_machine->copy(p->a.data, p->original.data, operand_bytes(p->a)); }

static batchlas_status call(problem *p) { return batchlas_ortho(p->queue, p->a, NULL); }

static batchlas_view host_block(int64_t rows, int64_t cols, batchlas_type type) {
    return batchlas_view_packed(
        batchlas_ptr_as(host_memory((size_t)(rows * cols) * batchlas_type_size(type)), type), rows, cols,
        batchlas_batch(1));
}

static double host_norm(const problem *p, batchlas_view v) {
    const batchlas_view norm = host_block(1, 1, type_real(v.type));
    must(batchlas_norm(p->host, v, batchlas_view_row(norm, 0, batchlas_all()),
                       &(batchlas_norm_options){BATCHLAS_NORM_ONE}));
    return creal(entry_get(&norm, 0, 0, 0));
}

/* The larger of |Q^H Q - I| and |A - Q Q^H A| / |A|, over m eps. */
static double error(problem *p, int64_t item) {
    const batchlas_view a = fetch_item(p, p->original, item), q = fetch_item(p, p->a, item),
                        small = host_block(p->n, p->n, p->type);
    const batchlas_gemm_options adjoint = {.trans_a = BATCHLAS_CONJ_TRANS};
    const batchlas_scalar one = batchlas_real(1), minus_one = batchlas_real(-1);
    must(batchlas_fill_identity(p->host, small));
    must(batchlas_gemm(p->host, one, q, q, minus_one, small, &adjoint));
    const double loss = host_norm(p, small), size = host_norm(p, a);
    must(batchlas_gemm(p->host, one, q, a, batchlas_real(0), small, &adjoint));
    must(batchlas_gemm(p->host, minus_one, q, small, one, a, NULL));
    const double outside = host_norm(p, a) / size;
    return (outside > loss ? outside : loss) / ((double)a.rows * type_epsilon(p->type));
}

#define ORTHO(label, digits, text)                                                                             \
    {                                                                                                          \
        .name = (label), .summary = (text), .variant = (digits), .most_items = 1 << 14,                        \
        .usual_batch = usual_batch, .usual_sizes = (const int[]){16, 36, 0}, .prepare = prepare,               \
        .restore = restore, .call = call, .error = error                                                       \
    }

static int64_t usual_batch(int64_t n) { return clamped(31250 / n, 1, 1 << 14); }

const operation ortho_op = ORTHO("ortho_mK", 0, "an orthonormal basis of K x n");
const operation ortho_ill_op = ORTHO("ortho_ill_mK", 4, "the same at a condition number of 1e4");
const operation ortho_singular_op =
    ORTHO("ortho_singular_mK", 20, "the same for items that are singular to rounding");
