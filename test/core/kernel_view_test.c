/* Kernel views in host C, with their asserts on. */
#undef NDEBUG
#include "support/held.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* 3 items of 4 x 3 with ld 5 and stride 17, in shared storage. */
static batchlas_matrix *owner(batchlas_queue *queue, batchlas_type type) {
    return held_matrix(batchlas_matrix_random(queue, type, 4, 3, batchlas_batch(3), 1, NULL,
                                              &(batchlas_matrix_options){.ld = 5, .stride = 17}));
}

TEST(kernel_view_addresses_entries_of_each_type) {
    const batchlas_view f32 = owner(queue, BATCHLAS_F32)->view, f64 = owner(queue, BATCHLAS_F64)->view;
    const batchlas_view c64 = owner(queue, BATCHLAS_C64)->view, c128 = owner(queue, BATCHLAS_C128)->view;
    FOR_EACH_ENTRY(f32, i, j, b) {
        const batchlas_c64 narrow = *batchlas_c64_at(batchlas_c64_view_of(c64), i, j, b);
        const batchlas_c128 wide = *batchlas_c128_at(batchlas_c128_view_of(c128), i, j, b);
        assert_entry(f32, i, j, b, *batchlas_f32_at(batchlas_f32_view_of(f32), i, j, b));
        assert_entry(f64, i, j, b, *batchlas_f64_at(batchlas_f64_view_of(f64), i, j, b));
        assert_entry(c64, i, j, b, CMPLX(narrow.re, narrow.im));
        assert_entry(c128, i, j, b, CMPLX(wide.re, wide.im));
    }
}

TEST(kernel_view_of_another_type_or_a_failure_is_empty) {
    const batchlas_view v = owner(queue, BATCHLAS_F64)->view;
    const batchlas_shape shapes[] = {batchlas_f32_view_of(v).shape,
                                     batchlas_f64_view_of(batchlas_view_item(v, 3)).shape};
    for (int k = 0; k < COUNT(shapes); k++)
        assert_true(shapes[k].rows == 0 && shapes[k].cols == 0 && shapes[k].batch == 1);
}

TEST(kernel_view_of_raw_memory_resolves_its_layout) {
    float data[30];
    const batchlas_f32_view packed =
        batchlas_f32_strided(data, 2, 3, batchlas_batch(2), batchlas_ld(0), batchlas_stride(0));
    const batchlas_f32_view padded =
        batchlas_f32_strided(data, 2, 3, batchlas_batch(2), batchlas_ld(4), batchlas_stride(0));
    const batchlas_f32_view spaced =
        batchlas_f32_strided(data, 2, 3, batchlas_batch(2), batchlas_ld(4), batchlas_stride(15));
    assert_ptr_equal(batchlas_f32_at(packed, 1, 2, 1), data + 11);
    assert_ptr_equal(batchlas_f32_at(padded, 1, 2, 1), data + 21);
    assert_ptr_equal(batchlas_f32_at(spaced, 1, 2, 1), data + 24);
    assert_false(batchlas_is_heterogeneous(packed.shape));
}

TEST(kernel_view_slices) {
    const batchlas_view source = owner(queue, BATCHLAS_F64)->view;
    const batchlas_f64_view v = batchlas_f64_view_of(source),
                            block = batchlas_f64_block(v, batchlas_range(1, 3), batchlas_from(1));
    assert_true(block.shape.rows == 2 && block.shape.cols == 2 && block.shape.batch == 3);
    assert_ptr_equal(batchlas_f64_at(block, 1, 1, 2), v.data + 34 + 10 + 2);
    const batchlas_f64_vector row = batchlas_f64_row(v, 3, batchlas_from(1)),
                              column = batchlas_f64_column(v, batchlas_from(1), 2);
    assert_true(batchlas_active_size(row.shape, 0) == 2 && batchlas_active_size(column.shape, 0) == 3);
    assert_ptr_equal(batchlas_f64_entry(row, 1, 1), v.data + 17 + 10 + 3);
    assert_ptr_equal(batchlas_f64_entry(column, 1, 2), v.data + 34 + 10 + 2);
    assert_ptr_equal(
        batchlas_f64_entry(batchlas_f64_vector_of(batchlas_view_row(source, 1, batchlas_all())), 2, 1),
        v.data + 17 + 10 + 1);
}

TEST(kernel_view_item_has_its_active_size) {
    batchlas_matrix *m = owner(queue, BATCHLAS_C64);
    assert_ok(batchlas_matrix_set_active(queue, m, INTS(4, 2, 0), INTS(1, 3, 2)));
    const batchlas_c64_view v = batchlas_c64_view_of(m->view), item = batchlas_c64_item(v, 1);
    assert_true(batchlas_is_heterogeneous(v.shape) && v.shape.rows == 4 && v.shape.cols == 3);
    assert_true(batchlas_active_rows(v.shape, 1) == 2 && batchlas_active_cols(v.shape, 2) == 2);
    assert_true(item.data == v.data + 17 && item.shape.rows == 2 && item.shape.cols == 3);
    assert_true(item.shape.batch == 1 && item.shape.ld == 5 && !batchlas_is_heterogeneous(item.shape));
    const batchlas_shape corner =
        batchlas_c64_item(batchlas_c64_block(v, batchlas_from(1), batchlas_from(1)), 1).shape;
    assert_true(corner.rows == 1 && corner.cols == 2);
    const batchlas_shape column = batchlas_c64_column(v, batchlas_all(), 1).shape;
    assert_true(batchlas_active_size(column, 0) == 0 && batchlas_active_size(column, 1) == 2);
    const int64_t outside[] = {-1, 3, INT64_C(1) << 32};
    for (int k = 0; k < COUNT(outside); k++)
        assert_true(!batchlas_c64_item(v, outside[k]).shape.rows &&
                    !batchlas_c64_item(v, outside[k]).shape.cols);
}

enum { ABORTED = 42 };

static void exit_aborted(int signal_number) { _exit(ABORTED); }

/* Whether taking the entry (row, 0) of `item` from a block of `rows` trips an assert, in a child process. */
static bool trips(batchlas_slice rows, int64_t row, int64_t item) {
    const pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        float data[8];
        signal(SIGABRT, exit_aborted);
        close(STDERR_FILENO);
        const batchlas_f32_view v =
            batchlas_f32_strided(data, 2, 2, batchlas_batch(2), batchlas_ld(0), batchlas_stride(0));
        _exit(!batchlas_f32_at(batchlas_f32_block(v, rows, batchlas_all()), row, 0, item));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) && WEXITSTATUS(status) == ABORTED;
}

HOST_TEST(kernel_view_asserts_in_64_bits) {
    assert_false(trips(batchlas_all(), 1, 1));
    assert_true(trips(batchlas_all(), 2, 0));
    assert_true(trips(batchlas_all(), -1, 0));
    assert_true(trips(batchlas_all(), INT64_C(1) << 32, 0));
    assert_true(trips(batchlas_all(), 0, INT64_C(1) << 32));
    assert_true(trips(batchlas_range(1, 1), 0, 0));
}
