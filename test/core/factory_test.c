/* Factories. They wait, so the host reads their shared storage at once. */
#include "support/held.h"

enum { N = 5, ITEMS = 3 };

static const batchlas_matrix_options padded = {.ld = 7, .stride = 37};

/* Checks every entry against the value for its diagonal, from j - i = 1 - N to N - 1. */
static void assert_toeplitz(batchlas_queue *queue, batchlas_matrix made, const double diagonals[2 * N - 1]) {
    const batchlas_view m = held_matrix(made)->view;
    assert_layout(m, N, N, ITEMS, 7, 37);
    FOR_EACH_ENTRY(m, i, j, b)
        assert_entry(m, i, j, b, diagonals[j - i + N - 1]);
    assert_zero_padding(queue, m);
}

TEST(factory_constant_diagonals) {
    const batchlas_batch_tag batch = batchlas_batch(ITEMS);
    const batchlas_scalar two = batchlas_real(2), three = batchlas_real(3), four = batchlas_real(4);
    FOR_EACH_TYPE(type) {
        assert_toeplitz(queue, batchlas_matrix_zeros(queue, type, N, N, batch, &padded),
                        (double[2 * N - 1]){0});
        assert_toeplitz(queue, batchlas_matrix_ones(queue, type, N, N, batch, &padded),
                        (double[]){1, 1, 1, 1, 1, 1, 1, 1, 1});
        assert_toeplitz(queue, batchlas_matrix_identity(queue, type, N, batch, &padded),
                        (double[]){0, 0, 0, 0, 1, 0, 0, 0, 0});
        assert_toeplitz(queue,
                        batchlas_matrix_triangular(queue, type, N, batch, BATCHLAS_LOWER, two, three, &padded),
                        (double[]){3, 3, 3, 3, 2, 0, 0, 0, 0});
        assert_toeplitz(queue,
                        batchlas_matrix_triangular(queue, type, N, batch, BATCHLAS_UPPER, two, three, &padded),
                        (double[]){0, 0, 0, 0, 2, 3, 3, 3, 3});
        assert_toeplitz(queue, batchlas_matrix_tridiagonal(queue, type, N, batch, two, three, four, &padded),
                        (double[]){0, 0, 0, 2, 3, 4, 0, 0, 0});
    }
}

TEST(factory_diagonal_from_shared_or_own_values) {
    FOR_EACH_TYPE(type) {
        for (int64_t items = 1; items <= ITEMS; items += ITEMS - 1) {
            const operand *values = operand_random(queue, type, 1, N, items, PADDED);
            const batchlas_vector_view source =
                batchlas_view_row(items == 1 ? values->sent : values->view, 0, batchlas_all());
            const batchlas_view m =
                held_matrix(batchlas_matrix_diagonal(queue, source, batchlas_batch(ITEMS), NULL))->view;
            assert_layout(m, N, N, ITEMS, N, N * N);
            FOR_EACH_ENTRY(m, i, j, b)
                assert_entry(m, i, j, b, i == j ? operand_sent(values, 0, i, b % items) : 0);
        }
    }
}

TEST(factory_random_equals_the_fill) {
    FOR_EACH_TYPE(type) {
        for (batchlas_structure structure = BATCHLAS_GENERAL; structure <= BATCHLAS_TRIANGULAR; structure++) {
            const batchlas_random_options options = {structure, BATCHLAS_UPPER, BATCHLAS_NON_UNIT, 11};
            operand *filled = operand_new(queue, type, N, N, ITEMS, PACKED);
            assert_ok(batchlas_fill_random(queue, filled->view, 5, &options));
            operand_fetch(filled);
            const batchlas_view m = held_matrix(batchlas_matrix_random(queue, type, N, N, batchlas_batch(ITEMS),
                                                                       5, &options, &padded))
                                        ->view;
            FOR_EACH_ENTRY(m, i, j, b)
                assert_entry(m, i, j, b, operand_get(filled, i, j, b));
            assert_zero_padding(queue, m);
        }
    }
}

TEST(factory_failure_holds_nothing) {
    const batchlas_batch_tag batch = batchlas_batch(ITEMS);
    const batchlas_matrix m = batchlas_matrix_random(
        queue, BATCHLAS_C64, 2, 3, batch, 1, &(batchlas_random_options){.structure = BATCHLAS_HERMITIAN}, NULL);
    assert_invalid(m.view.error.status, "batchlas_matrix_random: a is 2 x 3, and cannot be Hermitian");
    assert_true(!m.storage && !m.view.data);
    assert_invalid(batchlas_matrix_identity(queue, BATCHLAS_F32, -1, batch, NULL).view.error.status,
                   "rows is -1");
    const batchlas_vector_view two_items = operand_vector(operand_random(queue, BATCHLAS_F32, 1, N, 2, PACKED));
    assert_invalid(batchlas_matrix_diagonal(queue, two_items, batch, NULL).view.error.status,
                   "values has 2 items");
}
