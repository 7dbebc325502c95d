/* The LU routines past the limits of grids and of 32-bit offsets, and on public matrices. */
#include "support/card.h"
#include "support/held.h"
#include "support/lu_problem.h"
#include "support/lu_ratios.h"
#include "support/routes.h"

#include <glob.h>

ROUTE_TEST_ON(ON_HOST | ON_GPU, lu_of_more_items_than_a_grid_axis_holds) {
    FOR_EACH_LU_ROUTINE(routine) {
        const bool most = test_place() == ON_GPU && (route == BATCHLAS_ROUTE_AUTO || routine == GESV);
        if (route != BATCHLAS_ROUTE_OWN && route != BATCHLAS_ROUTE_VENDOR_POINTERS)
            lu_solve(queue,
                     &(lu_problem){routine, BATCHLAS_F64, .n = 2, .sides = 1, .batch = most ? 524281 : 65536});
        else if (routine == GESV)
            lu_solve(queue, &(lu_problem){routine, BATCHLAS_C64, .n = 2, .sides = 1, .batch = 65536});
        test_release();
    }
}

/* A block has 512 threads, so as the columns pass, more and more of them have no row to offer. */
TEST(lu_finds_pivots_in_the_last_rows_of_a_tall_panel) {
    enum { M = 513, N = 16 };
    lu_problem p = {GETRF, BATCHLAS_F32, .m = M, .n = N, .batch = 4};
    lu_prepare(queue, &p);
    FOR_EACH_ENTRY(p.original, i, j, item)
        if (i == M - j)
            entry_set(&p.original, i, j, item, 1000);
    lu_run(queue, &p);
}

/* These fit in shared memory, but there are enough of them to be factored in place. */
GPU_TEST(lu_of_many_items_that_fill_shared_memory) {
    lu_solve(queue, &(lu_problem){GESV, BATCHLAS_C128, .n = 89, .sides = 1, .batch = 270});
    test_release();
    lu_solve(queue, &(lu_problem){GETRF, BATCHLAS_F64, .m = 130, .n = 121, .batch = 270});
}

/* So many items get one warp each, though they have more rows than it has lanes. */
DEVICE_TEST(lu_of_many_items_of_a_few_rows_over_32) {
    const int64_t batch = fill_the_card(queue, 16);
    lu_solve(queue, &(lu_problem){GESV, BATCHLAS_C64, .n = 33, .sides = 1, .batch = batch});
    test_release();
    lu_solve(queue, &(lu_problem){GETRF, BATCHLAS_F64, .m = 44, .n = 39, .batch = batch, .mixed = true});
}

TEST_ON(ON_HOST | ON_GPU, lu_with_524281_right_hand_sides) {
    lu_solve(queue, &(lu_problem){GESV, BATCHLAS_F32, .n = 2, .sides = 524281, .batch = 1});
}

/* Item 8,192 starts 2^31 entries in. The spare item after the last must stay as it is. */
GPU_TEST(lu_of_8209_floats_of_512_by_512) {
    enum { N = 512, ITEMS = 8209 };
    const batchlas_batch_tag batch = batchlas_batch(ITEMS + 1);
    const batchlas_view a =
        held_matrix(batchlas_matrix_create(queue, BATCHLAS_F32, N, N, batch, ON_DEVICE))->view;
    const batchlas_view b =
        held_matrix(batchlas_matrix_create(queue, BATCHLAS_F32, N, 1, batch, ON_DEVICE))->view;
    operand *pivots = operand_new(queue, BATCHLAS_I32, 1, N, ITEMS, PACKED);
    assert_ok(batchlas_fill_random(queue, a, 1, NULL));
    assert_ok(batchlas_fill_random(queue, b, 2, NULL));
    const batchlas_view last_a = batchlas_view_item(a, ITEMS - 1), last_b = batchlas_view_item(b, ITEMS - 1);
    const batchlas_view matrix = downloaded(queue, last_a), side = downloaded(queue, last_b);
    const batchlas_view spare = downloaded(queue, batchlas_view_item(a, ITEMS));
    const batchlas_slice items = batchlas_range(0, ITEMS);
    assert_ok(batchlas_gesv(queue, batchlas_view_items(a, items), operand_vector(pivots),
                            batchlas_view_items(b, items), NULL));
    assert_ok(batchlas_queue_wait(queue));
    assert_canaries(pivots);
    assert_true(getrs_ratio(matrix, BATCHLAS_NO_TRANS, downloaded(queue, last_b), side) < LU_RATIO_LIMIT);
    assert_memory_equal(spare.data, downloaded(queue, batchlas_view_item(a, ITEMS)).data,
                        sizeof(float) * N * N);
}

/* A singular matrix may end in a zero pivot or in rounding errors, but one that LAPACK finds regular must not
 * be flagged. */
static void solve_file(batchlas_queue *queue, batchlas_view matrix, batchlas_type type) {
    lu_problem p = {GESV, type, .n = matrix.rows, .sides = 2, .batch = 1};
    lu_prepare(queue, &p);
    FOR_EACH_ENTRY(matrix, i, j, item)
        entry_set(&p.original, i, j, item, entry_get(&matrix, i, j, item));
    lu_load(&p);
    lu_send(&p);
    assert_ok(lu_call(queue, &p));
    operand_fetch(p.info);
    p.wanted[0] = (int32_t)fmax(creal(operand_get(p.info, 0, 0, 0)), 0);
    lu_check(&p);
    if (!p.wanted[0])
        return;
    lapack_getrf(p.original, test_memory((size_t)p.n, sizeof(int32_t)));
    double least = INFINITY;
    for (int64_t k = 0; k < p.n; k++)
        least = fmin(least, cabs(entry_get(&p.original, k, k, 0)));
    assert_true(least < type_epsilon(type) * (double)p.n * lu_norm(&matrix, BATCHLAS_NO_TRANS));
}

ROUTE_TEST(lu_on_the_data_files) {
    static glob_t files;
    globfree(&files);
    assert_that(!glob(test_data("collection/*.mtx"), 0, NULL, &files), "nothing matches collection/*.mtx");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        batchlas_queue *host;
        assert_ok(batchlas_queue_create_host(&host));
        const batchlas_matrix read = batchlas_matrix_read(host, files.gl_pathv[i], NULL);
        batchlas_queue_destroy(host);
        const batchlas_view matrix = held_matrix(read)->view;
        const bool affordable = test_place() != ON_STANDIN || matrix.rows <= 100;
        FOR_EACH_TYPE(type)
            if (matrix.rows == matrix.cols && affordable &&
                type_is_complex(type) == type_is_complex(matrix.type))
                solve_file(queue, matrix, type);
        test_release();
    }
}
