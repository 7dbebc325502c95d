/* The values were measured on an H100. Other cards get the same, scaled by their
 * multiprocessors and shared memory where the entry says so. */
#include "cuda/tuning/tuning.h"

#include <limits.h>

#define BY_TYPE(f32, f64, c64, c128) ((const int[]){f32, f64, c64, c128}[batchlas_type_index(type)])

static batchlas_tuning shared_and_blas_entries(const batchlas_card *card, batchlas_type type) {
    const int sms = card->multiprocessors;
    return (batchlas_tuning){
        .few_items_below = 256,
        .resident_threads = 2048 * sms,
        .lookahead_bytes = 48 * 1024 * sms,
        .doubles_are_fast = card->cost_of_doubles <= 2,
        .classes = {.items_above = sms, .entries_from = 1 << 23},

        /* cuBLAS is at its best on whole tiles of 32, so it wins just below each multiple and loses just above,
         * until it wins for good. In double it is slower where columns do not begin on 16 bytes. */
        .gemm = {.own_to = {BY_TYPE(32, 27, 30, 28), BY_TYPE(52, 39, 52, 48), BY_TYPE(80, 0, 72, 0),
                            BY_TYPE(140, 0, 0, 0)},
                 .odd_ld_own_to = BY_TYPE(0, 48, 0, 0),
                 .brief_size_to = 64,
                 .brief_items_to = 128,
                 .resident_above = BY_TYPE(16, 22, 16, 20),
                 .tile = BY_TYPE(64, 64, 64, 48),
                 .whole_item_to = BY_TYPE(96, 64, 72, 48),
                 .other_tile_above = BY_TYPE(24, 32, 0, 0),
                 .other_tile_to = BY_TYPE(32, 40, 0, 0),
                 .square_tile_from = 24,
                 .block_bytes = 27 * 1024, /* eight blocks share a multiprocessor */
                 .least_blocks = 4 * sms,
                 .mixed_warp_tile_above = 12,
                 .unsorted_to = 64,
                 .mixed_rounds = 4,
                 .thin = {{BY_TYPE(16, 8, 16, 4), BY_TYPE(INT_MAX, 80, INT_MAX, 128)},
                          {BY_TYPE(24, 12, 24, 8), BY_TYPE(128, 48, 64, 48)},
                          {BY_TYPE(256, 16, 0, 256), BY_TYPE(32, 32, 0, 12)},
                          {INT_MAX, 8}},
                 .vector_depth_to = BY_TYPE(128, 64, 64, 8),
                 .joined_sides_above = 16,
                 .shallow_depth_to = BY_TYPE(8, 8, 8, 6),
                 .thin_bytes = 18 * 1024,
                 .shallow_rows_from = 33,
                 .shallow_run = 16,
                 .long_sides_to = 8,
                 .long_from = 128,
                 .few_sums_below = 4096,
                 .shared_sides_from = 12,
                 .shared_columns_from = 8192},

        .syrk = {.long_from = 64, .depth_per_warp = 50, .vendor_depth_from = 128, .vendor_order_from = 24},

        /* We give an entry of y one warp at most, so a few long sums leave the card idle. That limit is an
           estimate. */
        .gemv = {.vendor_cols_from = 64,
                 .vendor_rows_from = BY_TYPE(320, 160, 160, 80),
                 .long_sum_from = 1024,
                 .few_sums_below = 4096},

        .structured_own_to = {BY_TYPE(64, 64, 52, 40), BY_TYPE(64, 64, 52, 40), BY_TYPE(96, 48, 56, 44),
                              BY_TYPE(64, 64, 64, 32)},

        /* cuBLAS's routines for one matrix spare a launch, and but for symm half of the flops. */
        .structured_singly = {.one_item_from = {512, 128, 128, 128},
                              .any_batch_from = {1536, INT_MAX, 1536, 1536},
                              .most_aspect = 4},

        /* trsmBatched and potrfBatched are slower than these routes, and run only when forced. */
        .trsm = {.halves_above = 64,
                 .few_rhs_halves_above = 128,
                 .spread_rhs_to = 64 * sms,
                 .one_rhs_a_warp_to = 8 * sms,
                 .singly_from = 256,
                 .on_chip_to = 256,
                 .entries_per_thread = 16,
                 .most_threads = 128,
                 .rhs_bytes = 40 * 1024,
                 .most_rhs = 128},
    };
}

static void set_factorisation_entries(batchlas_tuning *t, const batchlas_card *card, batchlas_type type) {
    const int sms = card->multiprocessors;
    t->potrf =
        (struct batchlas_potrf_tuning){.on_chip_to = {BY_TYPE(160, 80, 96, 64), BY_TYPE(320, 160, 128, 80)},
                                       .one_block_to = 256,
                                       .few_items_one_block_to = BY_TYPE(256, 224, 224, 160),
                                       .panel = 128,
                                       .cusolver_order = 128,
                                       .cusolver_items_below = 16,
                                       .fused_rhs_to = 8};

    /* An item in shared memory leaves a multiprocessor few blocks, which then wait on every pivot search.
     * Given enough items, the many small blocks of the left-looking kernel do better. */
    t->lu = (struct batchlas_lu_tuning){.one_block_to = 288,
                                        .panel = 64,
                                        .cusolver_order = 256,
                                        .on_chip_rhs_from = 6,
                                        .on_chip_items_from = sms,
                                        .trsm_rhs_above = 16,
                                        .small_trsm_rhs_above = 64,
                                        .trsm_order_above = 255,
                                        .one_warp_to = 44,
                                        .one_warp_items_from = 16 * sms,
                                        .left_looking_rows_from = BY_TYPE(45, 52, 58, 45),
                                        .left_looking_cols_per_row = 2,
                                        .left_looking_items_above = sms,
                                        .two_warps_bytes_to = 24 * 1024,
                                        .four_warps_bytes_to = 75 * 1024,
                                        .finite_check_entries_from = 256,
                                        .finite_check_entries_to = 4096};

    /* Our panels give an item one multiprocessor, and cuSOLVER gives it the card. Finding a reflector keeps
     * only one column's threads busy, so small groups win while the items fill the card. */
    t->qr = (struct batchlas_qr_tuning){.cusolver_rows_from = 256,
                                        .cusolver_bytes_from = 1 << 20,
                                        .cusolver_items = 2,
                                        .cusolver_rows_per_item = 32768,
                                        .cusolver_reflectors_per_item = 256,
                                        .cusolver_applies_to = 6,
                                        .cusolver_ormqr_from = 2048,
                                        .on_chip_cols_to = 32,
                                        .on_chip_bytes_to = 1 << 18,
                                        .panel = 32,
                                        .wide_panel = 64,
                                        .wide_panel_rows_to = 512,
                                        .wide_panel_items_from = 64,
                                        .one_warp_rows_to = 64,
                                        .one_warp_thin_rows_to = 128,
                                        .one_warp_thin_cols_to = 16,
                                        .shared_reflectors_per_vector = 16,
                                        .threads = 128,
                                        .tall_threads = BY_TYPE(128, 128, 128, 256),
                                        .tall_rows_above = 128,
                                        .resident_threads = 256 * sms};
}

static void set_spectral_entries(batchlas_tuning *t, const batchlas_card *card, batchlas_type type) {
    t->syev = (struct batchlas_syev_tuning){.vendor_jacobi_to = BY_TYPE(32, 32, 32, -1),
                                            .bisection_threads = 256,
                                            .shared_reduction_above = 512,
                                            .least_blocks = 3,
                                            .most_blocks = 16,
                                            .cusolver_alone_above = BY_TYPE(512, 448, 448, 320),
                                            .cusolver_order_per_item = 256};

    t->svd = (struct batchlas_svd_tuning){.direct = {{4, 256}, {8, 64}, {40, 40}},
                                          .one_qr_to = 32,
                                          .gram_from = 12,
                                          .direct_gram_from = BY_TYPE(INT_MAX, 20, 20, 16),
                                          .single_gram_to = 64,
                                          .gram_entries_from = 1 << 20,
                                          .long_rows_above = 4096,
                                          .long_items_below = 16,
                                          .tsqr_rows_per_item = 16384,
                                          .tsqr_cols_to = 128,
                                          .tsqr_rows = 1024,
                                          .slab_entries = 1 << 16,
                                          .rotation_cost = 4,
                                          .short_step_threads = 128};
}

static void set_solver_entries(batchlas_tuning *t, const batchlas_card *card, batchlas_type type) {
    /* Our kernels give a row one block at most, and a transposed item one warp for each column of c. */
    t->spmm = (struct batchlas_spmm_tuning){.long_row_from = 32768,
                                            .few_rows_to = 256,
                                            .several_rows_from = 16,
                                            .transposed_entries_from = 12288,
                                            .transposed_items_to = 256,
                                            .transposed_entries_per_item = 128,
                                            .cache_bytes = 32 << 20,
                                            .shared_column_bytes_to = 8192,
                                            .staged_mean_to = 16,
                                            .staged_rows_from = 24,
                                            .entries_per_lane = 4};

    t->tridiagonal = (struct batchlas_tridiagonal_tuning){.rows_per_lane = 8,
                                                          .rows_per_thread = 16,
                                                          .block_bytes = 72 * 1024,
                                                          .interleaved_bytes = 128,
                                                          .blocks_off_chip = 8 * card->multiprocessors};

    t->band = (struct batchlas_band_tuning){.narrow_threads = 64, .registers_from = 17, .solved_per_lane = 1};

    t->krylov = (struct batchlas_krylov_tuning){.registers_mean_to = 12,
                                                .rows_per_thread = 2,
                                                .threads_per_level_row = 2,
                                                .factors_on_chip_bytes_to = 256,
                                                .several_blocks_from = 32768,
                                                .rows_per_block = 1024,
                                                .most_blocks = 256,
                                                .few_systems_to = card->multiprocessors / 8,
                                                .few_systems_rows_from = 8192,
                                                .launches_per_wait = 32};

    t->ortho = (struct batchlas_ortho_tuning){.rows_from = BY_TYPE(1024, 256, 1024, 256),
                                              .rows_per_column = 4,
                                              .cols_from = 12,
                                              .cols_to = 128,
                                              .gram_warps = 4,
                                              .gram_rows = 2048,
                                              .most_gram_slabs = 256,
                                              .combine_rows = 512};

    t->eigsh = (struct batchlas_eigsh_tuning){.dense_to = 512, .dense_for_csr_to = 128};

    t->filter = (struct batchlas_filter_tuning){.block_bytes = 130 * 1024, .least_width = 4};
}

batchlas_tuning batchlas_tuning_for(const batchlas_card *card, batchlas_type type) {
    batchlas_tuning tuning = shared_and_blas_entries(card, type);
    set_factorisation_entries(&tuning, card, type);
    set_spectral_entries(&tuning, card, type);
    set_solver_entries(&tuning, card, type);
    tuning.lockstep = (struct batchlas_lockstep_tuning){.geev_bytes_per_lane = 640,
                                                        .geev_least_items = BY_TYPE(4, 4, 4, 7),
                                                        .ldlt_rows_per_lane = 3,
                                                        .expm_by_products_from = BY_TYPE(136, 80, 88, 65),
                                                        .blocks_off_chip = 2 * card->multiprocessors,
                                                        .geev_vendor_above = 128,
                                                        .geev_vendor_rows_per_item = 48};
    return tuning;
}
