/* Failed items and refused arguments in the layer. */
#include "core/error.h"
#include "support/tensor_problem.h"

static tensor_problem *prepared(batchlas_queue *queue, linalg_call call, arrangement how, bool given_up) {
    return tensor_problem_prepare(
        queue, (tensor_problem){
                   call, BATCHLAS_F64, 4, 3, 2, 3, {how, how}, {given_up, given_up}, .output_layout = FRESH});
}

/* Sets an entry of a's middle item. */
static void spoil(tensor_problem *p, int64_t row, int64_t col, double value) {
    const batchlas_strides s = p->inputs[0].tensor.strides;
    operand_set(p->inputs[0].memory, p->inputs[0].origin + s.item + row * s.row + col * s.col, 0, 0, value);
}

/* Runs it twice: with info, and then with the queue's record. */
static void assert_middle_item_fails(tensor_problem *p, bool is_finite) {
    operand *info = operand_new(p->queue, BATCHLAS_I32, 1, 1, 3, PADDED);
    for (int recorded = 0; recorded < 2; recorded++) {
        for (int k = 0; k < p->input_count; k++)
            operand_send(p->inputs[k].memory);
        p->options.info = recorded ? (batchlas_vector_view){0} : operand_vector(info);
        assert_ok(tensor_problem_run(p));
        assert_status(batchlas_queue_wait(p->queue), recorded ? BATCHLAS_NUMERICAL_FAILURE : BATCHLAS_OK,
                      recorded ? "1 item failed; the first, item 1 of" : "");
    }
    operand_fetch(info);
    const double code = creal(operand_get(info, 0, 0, 1));
    assert_that(is_finite ? code > 0 : code == BATCHLAS_INFO_NOT_FINITE, "info is %g", code);
    assert_true(operand_get(info, 0, 0, 0) == 0 && operand_get(info, 0, 0, 2) == 0);
}

TEST(linalg_flags_an_item_that_is_not_finite_once) {
    for (int i = 4 * LINALG_SOLVE; i < 4 * LINALG_CALLS; i++) {
        tensor_problem *p = prepared(queue, i / 4, i % 2 ? BY_ROWS : BY_COLUMNS, i / 2 % 2);
        spoil(p, 2, 0, i % 3 ? NAN : INFINITY);
        assert_middle_item_fails(p, false);
        test_release();
    }
}

static void make_singular(tensor_problem *p) {
    for (int at = 0; at < 9; at++)
        spoil(p, at % 3, at / 3, 0);
    operand_send(p->inputs[0].memory);
}

TEST(linalg_names_a_singular_item) {
    static const linalg_call calls[] = {LINALG_SOLVE, LINALG_TRIANGULAR, LINALG_CHOLESKY, LINALG_INVERSE};
    for (int i = 0; i < 4 * COUNT(calls); i++) {
        tensor_problem *p = prepared(queue, calls[i / 4], i % 2 ? BY_ROWS : BY_COLUMNS, i / 2 % 2);
        make_singular(p);
        assert_middle_item_fails(p, true);
    }
}

TEST(linalg_determinant_of_a_singular_item_is_zero) {
    for (linalg_call call = LINALG_LOGDET; call <= LINALG_DET; call++) {
        tensor_problem *p = prepared(queue, call, BY_ROWS, false);
        make_singular(p);
        assert_ok(tensor_problem_run(p));
        assert_ok(batchlas_queue_wait(queue));
        assert_true(fetch_tensor(queue, p->outputs[0]).entries[1] == 0);
        assert_true(call == LINALG_DET || fetch_tensor(queue, p->outputs[1]).entries[1] == -INFINITY);
    }
}

HOST_TEST(linalg_maps_the_info_of_lapacke) {
    assert_ok(batchlas_map_info("dgesdd", 0));
    assert_ok(batchlas_map_info("dgesdd", 3));
    assert_status(batchlas_map_info("dgesdd", -5), BATCHLAS_INTERNAL_ERROR, "dgesdd refused its argument 5");
    assert_status(batchlas_map_info("dgesdd", -1010), BATCHLAS_OUT_OF_MEMORY, "dgesdd");
    assert_status(batchlas_map_info("dgesdd", -1011), BATCHLAS_OUT_OF_MEMORY, "dgesdd");
}

HOST_TEST(linalg_tensor_constructors) {
    const double data[12] = {0};
    const batchlas_batch_tag two = batchlas_batch(2);
    const batchlas_tensor t = batchlas_tensor_packed(BATCHLAS_PTR(data), 2, 3, two, BATCHLAS_ROW_MAJOR);
    assert_true(t.read_only && !t.given_up && t.strides.row == 3 && t.strides.col == 1 && t.strides.item == 6);
    const batchlas_view view =
        batchlas_view_strided(BATCHLAS_PTR(data), 2, 2, two, batchlas_ld(3), batchlas_stride(7));
    const batchlas_tensor v = batchlas_tensor_of_view(view);
    assert_true(v.data == data && v.strides.row == 1 && v.strides.col == 3 && v.strides.item == 7);

    const batchlas_span sizes = batchlas_span_of(BATCHLAS_PTR(((const int32_t[]){1, 2})), 2);
    assert_status(batchlas_tensor_of_view(batchlas_view_with_active(view, sizes, sizes)).error.status,
                  BATCHLAS_UNSUPPORTED, "active extents");
    assert_int_equal(batchlas_tensor_of_view(batchlas_view_item(view, 2)).error.status, BATCHLAS_OUT_OF_RANGE);
    assert_invalid(batchlas_tensor_packed(BATCHLAS_PTR(data), -2, 3, two, 0).error.status, "rows is -2");
    assert_invalid(batchlas_tensor_packed(BATCHLAS_PTR(data), 2, 3, two, 7).error.status, "7 is not an order");
    assert_invalid(batchlas_tensor_packed(BATCHLAS_PTR(data), INT64_MAX, 3, two, 0).error.status, "overflows");
    assert_invalid(batchlas_tensor_strided(BATCHLAS_PTR(data), 2, 3, two, (batchlas_strides){1, 2, INT64_MIN})
                       .error.status,
                   "overflows");
}

/* Changes one field of a good problem, which must then be refused. */
#define REFUSES(call, field, value, text)                                                                      \
    do {                                                                                                       \
        tensor_problem *p = tensor_problem_prepare(                                                            \
            queue,                                                                                             \
            (tensor_problem){                                                                                  \
                call, BATCHLAS_F64, 4, 3, 2, 2, {BY_ROWS, BY_ROWS}, {true, true}, .output_layout = BY_ROWS});  \
        p->field = value;                                                                                      \
        assert_refused(p, text);                                                                               \
    } while (0)

static void assert_refused(tensor_problem *p, const char *text) {
    assert_invalid(tensor_problem_run(p), text);
    for (int k = 0; k < p->input_count; k++)
        assert_untouched(p->inputs[k].memory);
    for (int k = 0; k < p->output_count; k++)
        assert_untouched(p->explicit[k].memory);
    assert_int_equal(batchlas_queue_operand_copies(p->queue), 0);
}

TEST(linalg_refuses_bad_inputs_before_any_work) {
    REFUSES(LINALG_MATMUL, inputs[1].tensor.rows, 2,
            "batchlas_linalg_matmul: b has 2 rows, but a has 3 columns");
    REFUSES(LINALG_SOLVE, inputs[1].tensor.rows, 2, "b has 2 rows, but a has 3 rows");
    REFUSES(LINALG_LSTSQ, inputs[1].tensor.rows, 2, "b has 2 rows, but a has 4 rows");
    REFUSES(LINALG_TRIANGULAR, options.side, BATCHLAS_RIGHT, "b has 2 columns, but a has 3 rows");
    REFUSES(LINALG_GENERALIZED, inputs[1].tensor.cols, 2, "b is 3 x 2, not square");
    for (linalg_call call = LINALG_SOLVE; call < LINALG_SVD; call++)
        if (call != LINALG_LSTSQ)
            REFUSES(call, inputs[0].tensor.cols, 2, "a is 3 x 2, not square");
    REFUSES(LINALG_SOLVE, inputs[1].tensor.batch, 1, "b has 1 items, but a has 2");
    REFUSES(LINALG_SOLVE, inputs[1].tensor.type, BATCHLAS_F32, "b is F32, but must be F64");
    REFUSES(LINALG_QR, inputs[0].tensor.type, BATCHLAS_I32, "not a floating type");
    REFUSES(LINALG_QR, inputs[0].tensor.data, NULL, "a has null data");
    REFUSES(LINALG_QR, inputs[0].tensor.rows, -1, "rows is -1");
    REFUSES(LINALG_QR, inputs[0].tensor.strides.col, INT64_MAX, "overflows");
    REFUSES(LINALG_QR, inputs[0].tensor.error.status, BATCHLAS_INVALID_ARGUMENT, "a carries an error");
    REFUSES(LINALG_CHOLESKY, options.uplo, (batchlas_uplo)BATCHLAS_FULL, "uplo is 402");
    REFUSES(LINALG_SVD, options.form, BATCHLAS_REFLECTORS, "only QR");
    REFUSES(LINALG_PINV, options.cutoff, NAN, "cutoff");
    REFUSES(LINALG_EIGH, options.info, operand_vector(operand_new(queue, BATCHLAS_I32, 1, 1, 3, PACKED)),
            "info has 3 items");
    REFUSES(LINALG_SOLVE, inputs[0].tensor, (batchlas_tensor){0}, "a is missing");
}

TEST(linalg_refuses_bad_outputs_before_any_work) {
    REFUSES(LINALG_QR, outputs[1].cols, 2, "r is 3 x 2, but must be 3 x 3");
    REFUSES(LINALG_QR, outputs[1].batch, 1, "r has 1 items");
    REFUSES(LINALG_QR, outputs[1].read_only, true, "r is read-only");
    REFUSES(LINALG_QR, outputs[1].strides.row, -5, "are negative, or let entries overlap");
    REFUSES(LINALG_QR, outputs[1].strides.row, 2, "overlap");
    REFUSES(LINALG_QR, outputs[1].strides.item, 0, "overlap");
    REFUSES(LINALG_QR, outputs[1].data, p->outputs[0].data, "r and q are the same memory");
    REFUSES(LINALG_EIGH, outputs[1].type, BATCHLAS_F32, "w is F32, but must be F64");
    REFUSES(LINALG_SOLVE, outputs[0].data, p->inputs[0].tensor.data, "x and a are the same memory");
    REFUSES(LINALG_MATMUL, outputs[0].data, p->inputs[1].tensor.data, "c and b are the same memory");

    const batchlas_tensor a = prepared(queue, LINALG_SVD, BY_ROWS, false)->inputs[0].tensor;
    batchlas_tensor s = {0}, u = {0};
    assert_invalid(batchlas_linalg_svd(queue, a, &s, &u, NULL, NULL), "vh is NULL");
    assert_invalid(batchlas_linalg_svd(queue, a, &s, &u, &u, NULL), "vh and u are the same memory");
    assert_invalid(batchlas_linalg_svd(NULL, a, &s, NULL, NULL, NULL), "the queue is NULL");
    assert_true(!s.type && !u.type);
}

TEST(alone_linalg_refuses_a_result_beyond_all_memory) {
    batchlas_tensor a = prepared(queue, LINALG_QR, REPEATED, false)->inputs[0].tensor, q = {0}, r = {0};
    a.batch = (int64_t)1 << 44;
    assert_int_equal(batchlas_linalg_qr(queue, a, &q, &r, NULL), BATCHLAS_OUT_OF_MEMORY);
    assert_true(!q.type && !r.type);
    tensor_problem_test(queue,
                        (tensor_problem){LINALG_QR, BATCHLAS_F32, 3, 3, .batch = 1, .output_layout = FRESH});
}
