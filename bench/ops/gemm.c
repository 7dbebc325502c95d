/* Dense products: of packed items, of padded ones, and of items of mixed sizes. */
#include "core/random.h"
#include "machine.h"
#include "operands.h"
#include "support/ratios.h"

#include <math.h>

static void prepare(problem *p) {
    p->a = p->input ? input_operand(p) : random_operand(p, p->n, p->n, 1);
    const int64_t m = p->a.rows, k = p->a.cols;
    p->b = random_operand(p, k, k, 2);
    p->c = new_operand(p, p->type, m, k);
    p->bytes = (double)(operand_bytes(p->a) + operand_bytes(p->b) + operand_bytes(p->c));
    p->flops = (type_is_complex(p->type) ? 8.0 : 2.0) * (double)p->batch * (double)m * (double)(k * k);
}

static batchlas_view padded_operand(const problem *p, uint64_t seed) {
    return batchlas_view_rows(random_operand(p, p->n + 1, p->n, seed), batchlas_range(0, p->n));
}

static size_t bytes_with_padding(batchlas_view view) {
    return (size_t)(view.stride * view.batch) * batchlas_type_size(view.type);
}

static void prepare_padded(problem *p) {
    p->a = padded_operand(p, 1);
    p->b = padded_operand(p, 2);
    p->c = padded_operand(p, 3);
    p->original = padded_operand(p, 3);
    p->bytes = 4 * (double)bytes_with_padding(p->c);
    p->flops = (type_is_complex(p->type) ? 8.0 : 2.0) * (double)p->batch * pow((double)p->n, 3);
}

static void restore_padded(problem *p) {
    this_machine->copy(p->c.data, p->original.data, bytes_with_padding(p->c));
}

/* One size for each item, uniform in 1..n, on the host and on the device. */
static batchlas_span random_sizes(const problem *p, uint64_t seed, const int32_t **host) {
    const size_t bytes = (size_t)p->batch * sizeof(int32_t);
    int32_t *sizes = host_memory(bytes);
    for (int64_t item = 0; item < p->batch; item++)
        sizes[item] = (int32_t)(1 + batchlas_mix(batchlas_random_key(seed) + (uint64_t)item) % (uint64_t)p->n);

    *host = sizes;
    return batchlas_span_of(batchlas_ptr_as(device_copy(p, sizes, bytes), BATCHLAS_I32), p->batch);
}

/* Zero outside the active blocks, so that the vendor's product at full capacity has the same answer. */
static batchlas_view mixed_operand(const problem *p, batchlas_span rows, batchlas_span cols, uint64_t seed) {
    const batchlas_view whole = new_operand(p, p->type, p->n, p->n),
                        active = batchlas_view_with_active(whole, rows, cols);
    must(batchlas_fill(p->queue, whole, batchlas_real(0)));
    must(batchlas_fill_random(p->queue, active, seed, NULL));
    return active;
}

static void prepare_mixed(problem *p) {
    const batchlas_span m = random_sizes(p, 1, &p->active_m), n = random_sizes(p, 2, &p->active_n),
                        k = random_sizes(p, 3, &p->active_k);
    p->a = mixed_operand(p, m, k, 1);
    p->b = mixed_operand(p, k, n, 2);
    p->c = mixed_operand(p, m, n, 3);
    for (int64_t item = 0; item < p->batch; item++) {
        const double rows = p->active_m[item], cols = p->active_n[item], depth = p->active_k[item];
        p->bytes += (rows * depth + depth * cols + rows * cols) * (double)batchlas_type_size(p->type);
    }
}

static batchlas_trans trans_of(const problem *p) {
    return p->op == &gemm_padded_op ? BATCHLAS_TRANS : BATCHLAS_NO_TRANS;
}

static batchlas_scalar beta_of(const problem *p) { return batchlas_real(p->op == &gemm_padded_op); }

static batchlas_status call(problem *p) {
    return batchlas_gemm(p->queue, batchlas_real(1), p->a, p->b, beta_of(p), p->c,
                         &(batchlas_gemm_options){.trans_a = trans_of(p)});
}

static double error(problem *p, int64_t item) {
    batchlas_view a = fetch_item(p, p->a, item), b = fetch_item(p, p->b, item), c = fetch_item(p, p->c, item);
    if (p->active_m) {
        a = item_block(a, 0, p->active_m[item], p->active_k[item]);
        b = item_block(b, 0, p->active_k[item], p->active_n[item]);
        c = item_block(c, 0, p->active_m[item], p->active_n[item]);
    }
    const batchlas_view before = p->original.data ? fetch_item(p, p->original, item) : c;
    return gemm_ratio(batchlas_real(1), a, trans_of(p), b, BATCHLAS_NO_TRANS, beta_of(p), before, c);
}

const operation gemm_op = {.name = "gemm",
                           .summary = "C = A B, n x n; with --input, that matrix times a random square one",
                           .takes_input = true,
                           .most_items = 1 << 22,
                           .usual_sizes = (const int[]){3, 4, 8, 16, 32, 64, 0},
                           .prepare = prepare,
                           .call = call,
                           .error = error,
                           .compete = ON_GPU(compete_gemm)};

const operation gemm_padded_op = {.name = "gemm_padded",
                                  .summary = "C = A^T B + C, with ld = n + 1",
                                  .most_items = 1 << 22,
                                  .usual_sizes = (const int[]){4, 9, 16, 32, 0},
                                  .prepare = prepare_padded,
                                  .restore = restore_padded,
                                  .call = call,
                                  .error = error,
                                  .compete = ON_GPU(compete_gemm)};

const operation gemm_mixed_op = {.name = "gemm_mixed",
                                 .summary = "C = A B, with each item's m, n and k uniform in 1..n",
                                 .most_items = 1 << 22,
                                 .usual_sizes = (const int[]){16, 32, 64, 0},
                                 .prepare = prepare_mixed,
                                 .call = call,
                                 .error = error,
                                 .compete = ON_GPU(compete_gemm)};
