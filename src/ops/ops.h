/* Steps that several operations share. */
#pragma once

#include "core/storage.h"

/* Refuses a pair of types that batchlas_copy does not convert. */
void batchlas_check_conversion(batchlas_call *call, batchlas_type from, batchlas_type to);

/* Zeroes a whole block, which holds 4-byte words. */
void batchlas_zero_block(batchlas_call *call, const batchlas_block *block);

/* batchlas_new_matrix, with zeros in any padding. */
batchlas_matrix batchlas_new_padded(batchlas_call *call, batchlas_type type, int64_t rows, int64_t cols,
                                    int64_t batch, const batchlas_matrix_options *options);

/* An owner of unpadded items, of the shape and active extents of `like`, whose arrays may be on the host. With
 * `vectors` these are rows, whose ld is 1. Waits. */
batchlas_matrix batchlas_new_unpadded(batchlas_call *call, batchlas_type type, const batchlas_view *like,
                                      bool vectors, const batchlas_matrix_options *options);

/* An owner of the shape and active extents of a checked view, which is unpadded if that is. Whatever a copy of
 * the view would not write is zero. */
batchlas_matrix batchlas_new_like(batchlas_call *call, const batchlas_view *source, batchlas_type type,
                                  bool vectors, const batchlas_matrix_options *options);

/* A packed copy of `view` in plain host memory, which `block` then owns. Waits. */
batchlas_view batchlas_download(batchlas_call *call, batchlas_view view, batchlas_block *block);

/* `view` with its pattern copied to plain host memory, which the two blocks then own, validated, and counted
 * from 0. Waits. */
batchlas_csr_view batchlas_download_pattern(batchlas_call *call, batchlas_csr_view view,
                                            batchlas_block blocks[2]);

/* batchlas_new_csr, with zeros in every array. */
batchlas_csr batchlas_new_empty_csr(batchlas_call *call, batchlas_type type, int64_t rows, int64_t cols,
                                    int64_t capacity, int64_t batch, const batchlas_csr_options *options);

/* batchlas_inverse, where the views hold transposes if the order is row-major. The item's own rows are pivoted
 * in either order, so both orders call the same items singular. */
batchlas_status batchlas_inverse_in(batchlas_order order, batchlas_queue *queue, batchlas_view a,
                                    batchlas_view inverse, const batchlas_inverse_options *options);

/* x = a^-1 b, with no factors kept, for checked operands of up to 8 x 8 on our GPU kernels. x may be b. */
batchlas_status batchlas_solve_into(batchlas_queue *queue, batchlas_view a, batchlas_view b, batchlas_view x,
                                    batchlas_vector_view info);
