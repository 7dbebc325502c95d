/* Operations on CSR batches. They trust the pattern: run batchlas_csr_validate on one of unknown origin. */
#ifndef BATCHLAS_SPARSE_H
#define BATCHLAS_SPARSE_H

#include <batchlas/csr.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_spmm_options {
    batchlas_trans trans_a;
    batchlas_vector_view info;          /* optional: one I32 per item */
    batchlas_vector_view alphas, betas; /* optional: as in batchlas_gemm_options */
    batchlas_trans trans_b;
} batchlas_spmm_options;

/* c = alpha op(a) op(b) + beta c, where op(a) is sparse and m x k, op(b) is k x n and c is m x n. n = 1 is the
 * matrix-vector product. All three have the same type and batch; a broadcast repeats a or b. With beta = 0, c
 * is not read; with alpha = 0, a and b are not. On mixed sizes the active rows of c and op(b)
 * give an item's m and k, and entries of a outside that block are ignored. An item in which b and c disagree on
 * n is flagged and left as it was. */
batchlas_status batchlas_spmm(batchlas_queue *queue, batchlas_scalar alpha, batchlas_csr_view a,
                              batchlas_view b, batchlas_scalar beta, batchlas_view c,
                              const batchlas_spmm_options *options);

/* values[t] = a(rows[t], cols[t]) of item items[t]: 0 where it is not stored, NaN where an index is out of
 * range. The indices are I32, and all four spans have the same size. */
batchlas_status batchlas_csr_lookup(batchlas_queue *queue, batchlas_csr_view a, batchlas_span rows,
                                    batchlas_span cols, batchlas_span items, batchlas_span values);

typedef struct batchlas_sparsify_options {
    double threshold;   /* entries with both parts at or below it in magnitude are dropped; 0 means 1e-7 */
    bool keep_nonzeros; /* drop exact zeros alone, whatever the threshold */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_sparsify_options;

/* Dense to CSR, sized by the item with the most entries. Columns ascend, spare slots are zero, a NaN is kept,
 * and entries outside the active extents count as zero. */
batchlas_csr batchlas_csr_from_dense(batchlas_queue *queue, batchlas_view dense,
                                     const batchlas_sparsify_options *sparsify,
                                     const batchlas_csr_options *options);

/* The same into a view of the same type and shape, without waiting. An item with more entries than the capacity
 * is left empty, and its info is the count that it needs. */
batchlas_status batchlas_sparsify(batchlas_queue *queue, batchlas_view dense, batchlas_csr_view sparse,
                                  const batchlas_sparsify_options *options);

/* CSR to dense, as a new owner, and into a view of the same type and shape without waiting. */
batchlas_matrix batchlas_matrix_from_csr(batchlas_queue *queue, batchlas_csr_view sparse,
                                         const batchlas_matrix_options *options);
batchlas_status batchlas_densify(batchlas_queue *queue, batchlas_csr_view sparse, batchlas_view dense);

typedef struct batchlas_csr_random_options {
    double boost;       /* by how much the diagonal exceeds the rest of its row; 0 means 1 */
    int64_t first_item; /* as in batchlas_random_options */
} batchlas_csr_random_options;

/* Random Hermitian n x n items, strictly diagonally dominant and so positive definite. Each pair of entries off
 * the diagonal is present with probability `density`, and has the value that batchlas_fill_random gives it.
 * `options->layout.shared_pattern` gives all items the same pattern. Takes time in n^2 per item. */
batchlas_csr batchlas_csr_random_hermitian(batchlas_queue *queue, batchlas_type type, int64_t n, double density,
                                           batchlas_batch_tag batch, uint64_t seed,
                                           const batchlas_csr_random_options *random,
                                           const batchlas_csr_options *options);

#ifdef __cplusplus
}
#endif
#endif
