/* Every threshold that chooses a route, a kernel or a launch by speed. tuning.c has the values. The sizes for
 * which kernels are compiled are in capacities.h, and a kernel's launch bounds stay beside it, since they
 * follow from its registers. A name that ends in _to or _from includes the value, and one that ends in _above
 * or _below does not. */
#pragma once

#include "cuda/tuning/capacities.h"
#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_tuning {
    int few_items_below;   /* such a batch leaves the card partly idle, so an item's latency decides */
    int resident_threads;  /* that fill the card */
    int lookahead_bytes;   /* from a block's items to those that it prefetches */
    bool doubles_are_fast; /* so a step on floats may work in double, for its accuracy or its tensor cores */

    struct {
        int items_above,
            entries_from; /* at the capacity: a smaller mixed batch is over before its classes are launched */
    } classes;

    struct {
        int own_to[4];     /* the largest dimension for our kernels, from 1, 33, 65 and 129 on */
        int odd_ld_own_to; /* the same where a or b has an odd ld; 0 if that changes nothing */
        int brief_size_to, brief_items_to; /* such a call is over before cuBLAS has finished on the host */
        int resident_above;      /* c's smaller side, for the kernel that keeps its sums in registers */
        int tile, whole_item_to; /* that kernel's tile of c, and the items that it leaves whole */
        int other_tile_above, other_tile_to; /* the sizes at which its second register tile is faster */
        int square_tile_from;                /* c's smaller side, for real register tiles of 4 x 4 */
        int block_bytes,
            least_blocks;          /* a block's aim for shared memory, and the blocks to spread a batch over */
        int mixed_warp_tile_above; /* c's smaller side, for the tensor cores on mixed sizes */
        int unsorted_to;           /* c's larger side, up to which mixed sizes need no classes */
        int mixed_rounds;          /* of register tiles that a thread or warp takes there, in a full tile */
        struct {
            int side_to, depth_to;
        } thin[4];              /* c's smaller side, and k, of products that are ours however long c is */
        int vector_depth_to;    /* the same for a c of one row or column; half of it if a is transposed */
        int joined_sides_above; /* of a broadcast a, for one wide product by cuBLAS */
        int shallow_depth_to;   /* k, for the kernel that keeps rows of a in registers */
        int thin_bytes;         /* the aim for shared memory where c is not square, or the items are listed */
        int shallow_rows_from, shallow_run; /* for the kernel for a short k: c's rows, and a thread's columns */
        int long_sides_to, long_from;       /* c's larger side, and k, for lanes along the inner dimension */
        int few_sums_below;                 /* entries of c in the batch, below which a long k goes to cuBLAS */
        int shared_sides_from,
            shared_columns_from; /* a's smaller side, and the columns of the batch, for a on chip */
    } gemm;

    struct {
        int long_from, depth_per_warp; /* of k, for the kernel that keeps the whole triangle in a warp */
        int vendor_depth_from, vendor_order_from; /* other rank updates with a long k go to cuBLAS */
    } syrk;

    struct {
        int vendor_cols_from, vendor_rows_from; /* of an a that is not transposed */
        int long_sum_from, few_sums_below;      /* a few long sums go to cuBLAS too */
    } gemv;

    int structured_own_to[4]; /* the order of the square operand: trmm, symm, syrk, syr2k */

    struct {
        int one_item_from[4], any_batch_from[4]; /* that order, for cuBLAS on one item at a time */
        int most_aspect; /* the ratio of the order and the other dimension, either way */
    } structured_singly;

    struct {
        int halves_above;                     /* the order for halving the triangle, with a gemm in between */
        int few_rhs_halves_above;             /* the same where a batch has few right-hand sides */
        int spread_rhs_to, one_rhs_a_warp_to; /* in a batch, for a warp to take only a few of them, or one */
        int singly_from;                      /* the order for cuBLAS's trsm on a batch of one */
        int on_chip_to; /* the order for a block that keeps its right-hand sides in shared memory */
        int entries_per_thread, most_threads; /* of such a block; the former is doubled where sizes are mixed */
        int rhs_bytes, most_rhs;              /* that such a block takes at a time */
    } trsm;

    struct batchlas_potrf_tuning {
        int on_chip_to[2]; /* the order for shared memory, for the lower and the upper triangle */
        int one_block_to, few_items_one_block_to;
        int panel;                                /* the columns of a step, above that */
        int cusolver_order, cusolver_items_below; /* cuSOLVER takes b items from the order cusolver_order 2^b */
        int fused_rhs_to;                         /* for posv in the kernel that factors */
    } potrf;

    struct batchlas_lu_tuning {
        int one_block_to,
            panel;          /* a block for each item up to this order, and then panels of so many columns */
        int cusolver_order; /* cuSOLVER takes b items from b^2 times this order */
        int on_chip_rhs_from, on_chip_items_from; /* for triangular/solve_on_chip; fewer items with many
                                                     right-hand sides take trsm */
        int trsm_rhs_above, small_trsm_rhs_above; /* the latter for items that fit the registers */
        int trsm_order_above;                     /* a few large items take trsm for any right-hand sides */
        int one_warp_to, one_warp_items_from;
        int left_looking_rows_from, left_looking_cols_per_row, left_looking_items_above;
        int two_warps_bytes_to, four_warps_bytes_to;
        int finite_check_entries_from, finite_check_entries_to; /* for each warp */
    } lu;

    struct batchlas_qr_tuning {
        int cusolver_rows_from, cusolver_bytes_from; /* for one item whose rows fit on chip */
        int cusolver_items,
            cusolver_rows_per_item; /* for taller ones: so many, and one more for so many rows */
        int cusolver_reflectors_per_item,
            cusolver_applies_to;               /* for orgqr and ormqr; the latter counts items */
        int cusolver_ormqr_from;               /* reflectors and vectors, at any batch */
        int on_chip_cols_to, on_chip_bytes_to; /* either is enough */
        int panel, wide_panel, wide_panel_rows_to, wide_panel_items_from;
        int one_warp_rows_to, one_warp_thin_rows_to, one_warp_thin_cols_to;
        int shared_reflectors_per_vector; /* from which a broadcast Q is applied as block reflectors */
        int threads, tall_threads, tall_rows_above; /* for an item */
        int resident_threads;                       /* that fill the card */
    } qr;

    struct batchlas_syev_tuning {
        int vendor_jacobi_to;  /* the order for syevjBatched rather than XsyevBatched */
        int bisection_threads; /* that bisection wants on a multiprocessor */
        int shared_reduction_above, least_blocks,
            most_blocks;             /* the order, for several blocks to share an item's */
        int cusolver_alone_above;    /* the order for a batch of one */
        int cusolver_order_per_item; /* it takes b items one by one from b times this order */
    } syev;

    struct batchlas_svd_tuning {
        struct {
            int cols_to, rows_to;
        } direct[3];                             /* shapes that Jacobi takes without a QR factorisation */
        int one_qr_to;                           /* min(m, n); above it there are two */
        int gram_from;                           /* min(m, n), for the route through the Gram matrix */
        int direct_gram_from, gram_entries_from; /* the same for those shapes, and the batch's entries */
        int single_gram_to; /* beyond it, single precision resolves too few of the Gram matrix's values */
        int long_rows_above, long_items_below; /* such a batch keeps to QR, for which it can have cuSOLVER */
        int tsqr_rows_per_item;                /* b items go through TSQR from b times this length */
        int tsqr_cols_to, tsqr_rows;           /* min(m, n), and the most rows of its slabs */
        int slab_entries;                      /* the least that a block copies, where several share an item */
        int rotation_cost;                     /* of working one out, in entries that it is applied to */
        int short_step_threads; /* for an item, and for each multiprocessor, while more lanes still shorten a
                                   step */
    } svd;

    struct batchlas_spmm_tuning {
        int long_row_from, few_rows_to, several_rows_from; /* a few huge rows go to cuSPARSE */
        int transposed_entries_from;                       /* in an item, for cuSPARSE, and then either: */
        int transposed_items_to, transposed_entries_per_item;
        int cache_bytes;            /* or a c that outgrows this, with columns that are summed in place */
        int shared_column_bytes_to; /* longer ones would leave too few warps to hide the latency */
        int staged_mean_to, staged_rows_from; /* entries in a row, and rows, for a lane to a row */
        int entries_per_lane;                 /* that larger groups are sized for */
    } spmm;

    struct batchlas_tridiagonal_tuning {
        int rows_per_lane, rows_per_thread; /* for the partition method, and for the copies */
        int block_bytes;                    /* the aim for shared memory */
        int interleaved_bytes;              /* that a block reads at a time across its systems */
        int blocks_off_chip;                /* for systems that are too long for that */
    } tridiagonal;

    struct batchlas_band_tuning {
        int narrow_threads;  /* of a block whose items have a warp or less each */
        int registers_from;  /* kl, for gbtrf's window in registers */
        int solved_per_lane; /* entries of a column, in a solve */
    } band;

    struct batchlas_krylov_tuning {
        int registers_mean_to;        /* entries in a row, for the kernels that keep the matrix in registers */
        int rows_per_thread;          /* in the other kernels */
        int threads_per_level_row;    /* for incomplete factors, by their mean level */
        int factors_on_chip_bytes_to; /* of their vectors, for each thread */
        int several_blocks_from, rows_per_block, most_blocks; /* for one system */
        int few_systems_to, few_systems_rows_from;            /* so few take several blocks from fewer rows */
        int launches_per_wait;
    } krylov;

    struct batchlas_ortho_tuning {
        int rows_from, rows_per_column, cols_from, cols_to; /* of the items that try Cholesky QR */
        int gram_warps, gram_rows, most_gram_slabs;         /* a block's warps and rows, and an item's blocks */

        int combine_rows; /* that a block takes with one copy of the coefficients */
    } ortho;

    struct batchlas_eigsh_tuning {
        int dense_to, dense_for_csr_to; /* the order for the dense solver, of dense items and of the others */
    } eigsh;

    struct batchlas_filter_tuning {
        int block_bytes; /* the aim for shared memory, which leaves the cache room for the matrix */
        int least_width; /* columns that a block takes even beyond that aim */
    } filter;

    struct batchlas_lockstep_tuning {
        int geev_bytes_per_lane; /* of an item's memory, which so decides how many warps a multiprocessor has */
        int geev_least_items;    /* on a multiprocessor, below which their vectors go to the workspace */
        int ldlt_rows_per_lane;
        int expm_by_products_from;                        /* the order from which gemm takes expm's products */
        int blocks_off_chip;                              /* for items that shared memory cannot hold */
        int geev_vendor_above, geev_vendor_rows_per_item; /* cuSOLVER takes b items from b times so many rows */
    } lockstep;
} batchlas_tuning;

batchlas_tuning batchlas_tuning_for(const batchlas_card *card, batchlas_type type);

/* The same for a queue's card. */
static inline batchlas_tuning batchlas_tuning_of(batchlas_queue *queue, batchlas_type type) {
    return batchlas_tuning_for(&batchlas_gpu_of(queue)->card, type);
}

#ifdef __cplusplus
}
#endif
