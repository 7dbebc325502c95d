/* CSR operations on the host. */
#include "core/random.h"
#include "csr/csr.h"
#include "host/host.h"

#include <math.h>
#include <string.h>

static double complex value_at(const batchlas_csr_view *item, int64_t k) {
    return batchlas_host_load(item->type, batchlas_advance(item->values, item->type, k));
}

static double complex entry_of_b(const batchlas_spmm_task *t, int64_t i, int64_t j, int64_t item) {
    const double complex x = t->trans_b > BATCHLAS_NO_TRANS ? batchlas_host_get(&t->b, j, i, item)
                                                            : batchlas_host_get(&t->b, i, j, item);
    return t->trans_b == BATCHLAS_CONJ_TRANS ? conj(x) : x;
}

batchlas_status batchlas_host_spmm(batchlas_queue *queue, const batchlas_spmm_task *t) {
    const bool transposed = t->trans != BATCHLAS_NO_TRANS;
    batchlas_block block = {0};
    const batchlas_status status = batchlas_host_block((size_t)t->c.rows * sizeof(double complex), &block);
    double complex *sums = block.data;
    const batchlas_shape b = batchlas_shape_of(&t->b), c = batchlas_shape_of(&t->c);
    for (int64_t item = 0; !status && item < t->c.batch; item++) {
        if (!batchlas_takes_part(t->mask, item))
            continue;
        const batchlas_csr_view a = batchlas_csr_chunk(&t->a, item, 1);
        const batchlas_product size = batchlas_spmm_of(&b, t->trans_b > BATCHLAS_NO_TRANS, &c, item);
        const batchlas_scalar alpha = batchlas_host_item_scalar(t->alpha, &t->alphas, item),
                              beta = batchlas_host_item_scalar(t->beta, &t->betas, item);
        const int64_t rows = batchlas_is_zero(alpha) ? 0
                             : transposed            ? size.k
                                                     : size.m,
                      cols = transposed ? size.m : size.k;
        batchlas_host_report(queue, &t->report, item, size.info);
        for (int64_t j = 0; j < size.n; j++) {
            memset(sums, 0, block.bytes);
            for (int64_t row = 0; row < rows; row++) {
                for (int64_t k = a.offsets[row] - a.base; k < a.offsets[row + 1] - a.base; k++) {
                    const int64_t col = a.columns[k] - a.base;
                    if (col >= cols)
                        continue;
                    const double complex x =
                        t->trans == BATCHLAS_CONJ_TRANS ? conj(value_at(&a, k)) : value_at(&a, k);
                    sums[transposed ? col : row] += x * entry_of_b(t, transposed ? row : col, j, item);
                }
            }
            for (int64_t i = 0; i < size.m; i++)
                batchlas_host_set(&t->c, i, j, item,
                                  batchlas_host_times(alpha, sums[i]) +
                                      batchlas_host_times(beta, batchlas_host_get(&t->c, i, j, item)));
        }
    }
    batchlas_block_free(&block);
    return status;
}

batchlas_status batchlas_host_lookup(batchlas_queue *queue, const batchlas_lookup_task *t) {
    for (int64_t n = 0; n < t->count; n++) {
        const int64_t row = t->rows[n], col = t->cols[n], item = t->items[n];
        double complex sum = NAN;
        if (row >= 0 && row < t->a.rows && col >= 0 && col < t->a.cols && item >= 0 && item < t->a.batch) {
            const batchlas_csr_view a = batchlas_csr_chunk(&t->a, item, 1);
            sum = 0;
            for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
                sum += a.columns[k] == col ? value_at(&a, k) : 0;
        }
        batchlas_host_store(t->a.type, batchlas_advance(t->values, t->a.type, n), sum);
    }
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_densify(batchlas_queue *queue, const batchlas_densify_task *task) {
    const batchlas_csr_view *sparse = &task->sparse;
    const batchlas_view *dense = &task->dense;
    for (int64_t item = 0; item < dense->batch; item++) {
        const batchlas_csr_view a = batchlas_csr_chunk(sparse, item, 1);
        for (int64_t row = 0; row < batchlas_item_rows(dense, item); row++)
            for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
                if (a.columns[k] < batchlas_item_cols(dense, item))
                    batchlas_host_set(dense, row, a.columns[k], item,
                                      batchlas_host_get(dense, row, a.columns[k], item) + value_at(&a, k));
    }
    return BATCHLAS_OK;
}

/* Whether the source has an entry at (i, j), and its value. A generated diagonal comes as 0. */
static bool source_entry(const batchlas_sparsify_task *t, int64_t i, int64_t j, int64_t item,
                         double complex *value) {
    if (!t->generated) {
        if (i >= batchlas_item_rows(&t->dense, item) || j >= batchlas_item_cols(&t->dense, item))
            return false;
        *value = batchlas_host_get(&t->dense, i, j, item);
        return !(fabs(creal(*value)) <= t->threshold && fabs(cimag(*value)) <= t->threshold);
    }
    const uint64_t counter = batchlas_random_counter(t->generator.pattern_key, batchlas_min(i, j),
                                                     batchlas_max(i, j), t->to.offset_stride ? item : 0);
    if (i != j && !batchlas_random_present(counter, t->generator.density))
        return false;
    *value = i == j ? 0 : batchlas_host_random(t->to.type, t->generator.value_key, i, j, item, true);
    return true;
}

/* Counts a row's entries, and stores them from slot `first` on unless that is negative. */
static int64_t convert_row(const batchlas_sparsify_task *t, int64_t item, int64_t row, int64_t first) {
    const batchlas_csr_view a = batchlas_csr_chunk(&t->to, item, 1);
    int64_t count = 0, diagonal = 0;
    double complex value = 0;
    double magnitudes = 0;
    for (int64_t col = 0; col < a.cols; col++) {
        if (!source_entry(t, row, col, item, &value))
            continue;
        if (first >= 0) {
            a.columns[first + count] = (int32_t)col;
            batchlas_host_store(a.type, batchlas_advance(a.values, a.type, first + count), value);
        }
        diagonal = col == row ? first + count : diagonal;
        magnitudes += fabs(creal(value)) + fabs(cimag(value));
        count++;
    }
    if (t->generated && first >= 0)
        batchlas_host_store(a.type, batchlas_advance(a.values, a.type, diagonal),
                            magnitudes + t->generator.boost);
    return count;
}

batchlas_status batchlas_host_sparsify(batchlas_queue *queue, const batchlas_sparsify_task *t) {
    for (int64_t item = 0; item < t->to.batch; item++) {
        const batchlas_csr_view a = batchlas_csr_chunk(&t->to, item, 1);
        int64_t needed = 0;
        for (int64_t row = 0; row < a.rows; row++)
            needed += convert_row(t, item, row, -1);
        const bool fits = needed <= a.capacity;
        batchlas_host_report(queue, &t->report, item, fits ? 0 : (int32_t)batchlas_min(needed, INT32_MAX));
        a.offsets[0] = 0;
        for (int64_t row = 0; row < a.rows; row++)
            a.offsets[row + 1] =
                a.offsets[row] + (fits ? (int32_t)convert_row(t, item, row, a.offsets[row]) : 0);
        for (int64_t k = a.offsets[a.rows]; k < a.capacity; k++) {
            a.columns[k] = 0;
            batchlas_host_store(a.type, batchlas_advance(a.values, a.type, k), 0);
        }
    }
    return BATCHLAS_OK;
}
