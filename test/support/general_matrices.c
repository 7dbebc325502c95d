#include "support/general_matrices.h"

static int64_t *shuffled(int64_t n) {
    int64_t *order = test_memory((size_t)n + 1, sizeof *order);
    for (int64_t i = 0; i < n; i++) {
        const int64_t other = random_int(0, i);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static double complex entry_of(batchlas_type type, int64_t n, general_kind kind, int64_t i, int64_t j) {
    const double digits = -log2(type_epsilon(type)), end = type_is_single(type) ? 0x1p118 : 0x1p1014;
    const double complex x = random_entry(type);
    switch (kind) {
    case GENERAL_ZERO:
        return 0;
    case GENERAL_IDENTITY:
        return i == j;
    case GENERAL_JORDAN:
        return i == j || i == j + 1;
    case GENERAL_HIDDEN_JORDAN:
        return i == j ? (double)(i / 3 % 2) - 0.5 : j == i + 1 && j % 3;
    case GENERAL_COMPANION:
        return i ? i == j + 1 : x * exp2(-digits / 2 * (double)j / (double)n);
    case GENERAL_GRADED:
        return x * exp2(-digits * (double)(n % 2 ? i + j : 2 * n - i - j) / (double)n);
    case GENERAL_UNBALANCED:
        return x * exp2(round(digits * (double)(i - j) / (double)n));
    case GENERAL_FAINT_COLUMNS:
        return j < 2 ? x * exp2(-1.3 * digits) : x;
    case GENERAL_CYCLIC_SHIFT:
        return i == (j + 1) % n;
    case GENERAL_REDUCIBLE:
        return i <= j || (j >= n / 4 && i < n - n / 4) ? x : 0;
    case GENERAL_NEAR_TRIANGLE:
        return i < j ? x : i == j ? 1 + 4 * type_epsilon(type) * (double)(i % 3) : 0;
    case GENERAL_ONES:
        return 1;
    default:
        return kind == GENERAL_HUGE ? x * end : kind == GENERAL_TINY ? x / end : x;
    }
}

dense general_matrix(batchlas_type type, int64_t n, general_kind kind) {
    const dense a = dense_zeros(n, n), permutation = dense_zeros(n, n);
    const int64_t *order = shuffled(n);
    for (int64_t j = 0; j < n; j++) {
        AT(permutation, order[j], j) = 1;
        for (int64_t i = 0; i < n; i++)
            AT(a, i, j) = entry_of(type, n, kind, i, j);
    }
    if (!n || kind == GENERAL_PERMUTATION)
        return permutation;
    if (kind == GENERAL_UNITARY)
        return dense_orthonormal(type, n, n);
    if (kind == GENERAL_SKEW)
        return dense_difference(a, dense_adjoint(a));
    if (kind != GENERAL_HIDDEN_JORDAN && kind != GENERAL_REDUCIBLE)
        return a;
    const dense q = kind == GENERAL_REDUCIBLE ? permutation : dense_orthonormal(type, n, n);
    return dense_product(dense_product(q, a), dense_adjoint(q));
}

dense dense_by_rows(int64_t n, const double *entries) {
    const dense a = dense_zeros(n, n);
    for (int64_t at = 0; at < n * n; at++)
        AT(a, at / n, at % n) = entries[at];
    return a;
}

void operand_set_item(operand *o, int64_t item, dense d) {
    for (int64_t j = 0; j < d.cols; j++)
        for (int64_t i = 0; i < d.rows; i++)
            operand_set(o, i, j, item, AT(d, i, j));
}

double ratio_of(batchlas_type type, dense error, double scale) {
    const double size = dense_norm(error);
    return size == 0 ? 0 : size / ((double)error.rows * type_epsilon(type) * scale);
}

batchlas_view with_orders(const operand *o, const int32_t *orders) {
    if (!orders)
        return o->view;
    const batchlas_span sizes = device_ints(o->queue, orders, o->view.batch);
    return batchlas_view_with_active(o->view, sizes, sizes);
}
