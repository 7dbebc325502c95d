/* Arrays of one pointer per item, as cuBLAS's *Batched routines take. All work is in stream order. A user's
 * array, and what it points to, must be memory that the queue can reach. */
#ifndef BATCHLAS_POINTERS_H
#define BATCHLAS_POINTERS_H

#include <batchlas/owner.h>

#ifdef __cplusplus
extern "C" {
#endif

/* pointers[b] = the address of item b of the view. */
batchlas_status batchlas_fill_pointers(batchlas_queue *queue, batchlas_view view, void **pointers);

/* Refills the owner's own array, in device memory, for `view`, which may be any slice of it. The array is
 * allocated on first use, and holds these addresses until the next call for this owner. */
batchlas_status batchlas_matrix_pointers(batchlas_queue *queue, batchlas_matrix *matrix, batchlas_view view,
                                         void ***pointers);

/* Copies between a view and separate items of the same type and shape. Every item has the same ld, and ld = 0
 * means the view's rows. On mixed sizes that is the capacity, not an item's active rows: the separate items
 * must be padded to it, or a scatter overwrites what follows them. These are batchlas_copy with a view from
 * batchlas_view_of_pointers, which other routines take with no copy. */
batchlas_status batchlas_gather(batchlas_queue *queue, void *const *from, batchlas_ld_tag ld, batchlas_view to);
batchlas_status batchlas_scatter(batchlas_queue *queue, batchlas_view from, void *const *to,
                                 batchlas_ld_tag ld);

#ifdef __cplusplus
}
#endif
#endif
