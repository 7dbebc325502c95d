/* The layer's rules: the order of a call, its copies, and whose buffer a result takes. */
#include "core/backend.h"
#include "support/tensor_problem.h"

static const batchlas_order columns = BATCHLAS_COLUMN_MAJOR, rows = BATCHLAS_ROW_MAJOR;

static tensor_problem problem(linalg_call call, arrangement a, arrangement b, arrangement outputs) {
    return (tensor_problem){call, BATCHLAS_C128, 4, 3, 2, 2, {a, b}, .output_layout = outputs};
}

static void assert_packed(const batchlas_tensor *t, batchlas_order order) {
    assert_int_equal(t->strides.row, order == rows ? t->cols : 1);
    assert_int_equal(t->strides.col, order == rows ? 1 : t->rows);
    assert_int_equal(t->strides.item, t->rows * t->cols);
}

TEST(linalg_inputs_elect_the_order_or_leave_it_to_the_queue) {
    const struct {
        arrangement a, b;
        int64_t m, n, sides;
        batchlas_order elected;
    } cases[] = {
        {BY_COLUMNS, BY_COLUMNS, 4, 3, 2, columns},
        {BY_ROWS, BY_ROWS, 4, 3, 2, rows},
        {BY_ROWS, BY_COLUMNS, 4, 3, 2, 0},
        {BY_COLUMNS, BY_ROWS, 4, 3, 2, 0},
        {INTERLEAVED, BY_ROWS, 4, 3, 2, rows},
        {BY_COLUMNS, REVERSED, 4, 3, 2, columns},
        {INTERLEAVED, REVERSED, 4, 3, 2, 0},
        {REPEATED, INTERLEAVED, 4, 3, 2, rows},
        {BY_COLUMNS, BY_ROWS, 1, 3, 2, rows},
        {BY_COLUMNS, BY_ROWS, 4, 3, 1, columns},
        {BY_ROWS, BY_ROWS, 4, 1, 2, 0},
        {BY_COLUMNS, BY_COLUMNS, 4, 1, 2, 0},
        {BY_ROWS, BY_ROWS, 4, 0, 2, 0},
        {BY_COLUMNS, BY_COLUMNS, 4, 0, 2, 0},
    };
    for (int i = 0; i < 2 * COUNT(cases); i++) {
        const batchlas_order fallback = i < COUNT(cases) ? columns : rows;
        if (fallback == rows)
            assert_ok(batchlas_queue_set_order(queue, rows));
        const int k = i % COUNT(cases);
        tensor_problem p = problem(LINALG_MATMUL, cases[k].a, cases[k].b, FRESH);
        p.m = cases[k].m;
        p.n = cases[k].n;
        p.sides = cases[k].sides;
        assert_packed(tensor_problem_test(queue, p)->outputs, cases[k].elected ? cases[k].elected : fallback);
    }
    assert_invalid(batchlas_queue_set_order(queue, (batchlas_order)BATCHLAS_UPPER), "order is 212");
}

TEST(linalg_explicit_output_outvotes_the_inputs) {
    for (arrangement how = BY_COLUMNS; how <= INTERLEAVED; how++) {
        for (arrangement a = BY_COLUMNS; a <= BY_ROWS; a++) {
            tensor_problem *p = tensor_problem_prepare(queue, problem(LINALG_QR, a, 0, FRESH));
            p->outputs[1] = place_blank(queue, p->type, 3, 3, 2, how).tensor;
            assert_ok(tensor_problem_run(p));
            tensor_problem_verify(p);
            assert_packed(p->outputs, (how == INTERLEAVED ? a : how) == BY_ROWS ? rows : columns);
        }
    }
}

enum { A = 1, B = 2, NONE = -1 };

TEST(linalg_copies_only_what_it_must) {
    static const struct {
        linalg_call call;
        arrangement a, b, outputs;
        int given_up, copies, reused; /* the input whose buffer the first output takes */
    } cases[] = {
        {LINALG_MATMUL, INTERLEAVED, BY_ROWS, FRESH, A | B, 1, NONE},
        {LINALG_MATMUL, REPEATED, BY_COLUMNS, INTERLEAVED, 0, 1, NONE},
        {LINALG_SOLVE, BY_COLUMNS, BY_COLUMNS, FRESH, 0, 2, NONE},
        {LINALG_SOLVE, BY_COLUMNS, BY_COLUMNS, FRESH, A, 1, NONE},
        {LINALG_SOLVE, BY_COLUMNS, BY_COLUMNS, FRESH, A | B, 0, 1},
        {LINALG_SOLVE, BY_ROWS, BY_COLUMNS, FRESH, A | B, 0, 1},
        {LINALG_SOLVE, BY_ROWS, BY_ROWS, FRESH, A | B, 2, 1},
        {LINALG_SOLVE, BY_COLUMNS, BY_ROWS, FRESH, A | B, 1, NONE},
        {LINALG_TRIANGULAR, BY_ROWS, BY_ROWS, FRESH, 0, 1, NONE},
        {LINALG_TRIANGULAR, BY_ROWS, BY_ROWS, FRESH, B, 0, 1},
        {LINALG_TRIANGULAR, BY_ROWS, BY_COLUMNS, FRESH, B, 0, 1},
        {LINALG_CHOLESKY, BY_COLUMNS, 0, FRESH, 0, 1, NONE},
        {LINALG_CHOLESKY, BY_COLUMNS, 0, FRESH, A, 0, 0},
        {LINALG_CHOLESKY, BY_ROWS, 0, FRESH, A, 0, 0},
        {LINALG_CHOLESKY, BY_ROWS, 0, BY_COLUMNS, A, 1, NONE},
        {LINALG_CHOLESKY, INTERLEAVED, 0, FRESH, A, 1, NONE},
        {LINALG_CHOLESKY, REPEATED, 0, FRESH, A, 1, NONE},
        {LINALG_INVERSE, BY_ROWS, 0, FRESH, 0, 0, NONE},
        {LINALG_INVERSE, BY_ROWS, 0, FRESH, A, 0, 0},
        {LINALG_INVERSE, BY_ROWS, 0, BY_COLUMNS, 0, 1, NONE},
        {LINALG_LOGDET, BY_ROWS, 0, FRESH, 0, 1, NONE},
        {LINALG_LOGDET, BY_ROWS, 0, FRESH, A, 0, NONE},
        {LINALG_EIGH, BY_COLUMNS, 0, FRESH, 0, 1, NONE},
        {LINALG_EIGH, BY_COLUMNS, 0, FRESH, A, 0, 0},
        {LINALG_EIGH, BY_ROWS, 0, FRESH, A, 2, 0},
        {LINALG_EIGH, BY_ROWS, 0, BY_COLUMNS, 0, 1, NONE},
        {LINALG_EIGH_VALUES, BY_ROWS, 0, FRESH, 0, 0, NONE},
        {LINALG_EIGH_VALUES, BY_COLUMNS, 0, INTERLEAVED, 0, 1, NONE}, /* w is made contiguous */
        {LINALG_GENERALIZED, BY_COLUMNS, BY_COLUMNS, FRESH, A | B, 0, 0},
        {LINALG_GENERALIZED_VALUES, BY_ROWS, BY_ROWS, FRESH, 0, 1, NONE},
        {LINALG_GENERALIZED_VALUES, BY_ROWS, BY_ROWS, FRESH, B, 0, NONE},
        {LINALG_GENERALIZED_VALUES, BY_ROWS, BY_COLUMNS, FRESH, 0, 1, NONE},
        {LINALG_GENERALIZED_VALUES, BY_ROWS, BY_COLUMNS, FRESH, B, 1, NONE},
        {LINALG_LSTSQ, BY_COLUMNS, BY_COLUMNS, FRESH, 0, 2, NONE}, /* b and the sums, for the residuals */
        {LINALG_SVD, BY_COLUMNS, 0, FRESH, 0, 0, NONE},
        {LINALG_SVD, BY_ROWS, 0, FRESH, 0, 0, NONE},
        {LINALG_SVD, BY_ROWS, 0, BY_COLUMNS, 0, 1, NONE},
        {LINALG_PINV, BY_ROWS, 0, FRESH, 0, 0, NONE},
        {LINALG_QR, BY_COLUMNS, 0, FRESH, A, 1, 0}, /* R must leave Q's buffer */
        {LINALG_QR, BY_COLUMNS, 0, FRESH, 0, 2, NONE},
        {LINALG_QR, BY_ROWS, 0, FRESH, A, 3, 0},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        tensor_problem wanted = problem(cases[i].call, cases[i].a, cases[i].b, cases[i].outputs);
        if (cases[i].a == INTERLEAVED || cases[i].outputs == INTERLEAVED)
            wanted.m = wanted.n = 9; /* a GPU takes smaller ones where they lie */
        wanted.given_up[0] = cases[i].given_up & A;
        wanted.given_up[1] = cases[i].given_up & B;
        const int64_t before = batchlas_queue_operand_copies(queue);
        const tensor_problem *p = tensor_problem_test(queue, wanted);
        const int64_t copies = batchlas_queue_operand_copies(queue) - before;
        assert_that(copies == cases[i].copies, "it made %" PRId64 " copies, not %d", copies, cases[i].copies);
        for (int k = 0; k < p->input_count; k++) {
            const batchlas_tensor *input = &p->inputs[k].tensor, *output = p->outputs;
            assert_that((output->data == input->data) == (cases[i].reused == k), "input %d's buffer", k);
            if (cases[i].reused == k) {
                assert_memory_equal(&output->strides, &input->strides, sizeof input->strides);
                assert_null(output->pooled);
            }
        }
    }
}

/* A copy of the queue's table of routines, for a test to change. */
typedef struct spy {
    batchlas_backend table;
    batchlas_queue *queue;
    const batchlas_backend *real;
} spy;

static void dismiss(void *resource) { ((spy *)resource)->queue->backend = ((spy *)resource)->real; }

static batchlas_backend *spy_on(batchlas_queue *queue) {
    spy *s = test_memory(1, sizeof *s);
    *s = (spy){*queue->backend, queue, queue->backend};
    test_defer(dismiss, s);
    queue->backend = &s->table;
    return &s->table;
}

static batchlas_gemm_task seen_product;
static batchlas_syev_task seen_spectrum;

static batchlas_status see_product(batchlas_queue *queue, const batchlas_gemm_task *task) {
    seen_product = *task;
    return ((const spy *)queue->backend)->real->gemm(queue, task);
}

static batchlas_status see_spectrum(batchlas_queue *queue, const batchlas_syev_task *task) {
    seen_spectrum = *task;
    return ((const spy *)queue->backend)->real->syev(queue, task);
}

static void assert_passed(const batchlas_view *seen, const batchlas_tensor *t) {
    assert_ptr_equal(seen->data, t->data);
    assert_int_equal(seen->ld, t->strides.row == 1 ? t->strides.col : t->strides.row);
    assert_int_equal(seen->stride, t->strides.item);
}

TEST(linalg_passes_the_callers_pointers_to_the_back_end) {
    batchlas_backend *table = spy_on(queue);
    table->gemm = see_product;
    table->syev = see_spectrum;
    table->allocate_pooled = NULL;
    for (int mix = 0; mix < 8; mix++) {
        const tensor_problem *p =
            tensor_problem_test(queue, problem(LINALG_MATMUL, mix & 1, mix >> 1 & 1, mix >> 2));
        const bool swapped = p->output_layout == BY_ROWS;
        assert_passed(&seen_product.a, &p->inputs[swapped].tensor);
        assert_passed(&seen_product.b, &p->inputs[!swapped].tensor);
        assert_passed(&seen_product.c, p->outputs);
        p = tensor_problem_test(queue, problem(LINALG_EIGH_VALUES, mix & 1, 0, BY_COLUMNS));
        assert_passed(&seen_spectrum.a, &p->inputs[0].tensor);
    }
    assert_int_equal(batchlas_queue_operand_copies(queue), 0);
}

TEST(linalg_makes_empty_results_without_the_routines) {
    batchlas_backend *t = spy_on(queue);
    t->gemm = NULL, t->trsm = NULL, t->cholesky = NULL, t->lu = NULL, t->logdet = NULL;
    t->geqrf = NULL, t->orgqr = NULL, t->syev = NULL, t->gesvd = NULL;
    for (int i = 0; i < 2 * LINALG_CALLS; i++) {
        tensor_problem wanted = problem(i / 2, BY_ROWS, BY_ROWS, FRESH);
        operand *info = operand_new(queue, BATCHLAS_I32, 1, 1, wanted.batch, PADDED);
        wanted.options = (batchlas_linalg_options){.info = operand_vector(info), .form = BATCHLAS_FULL};
        const bool no_rows = i % 2 && wanted.call >= LINALG_SVD;
        *(no_rows ? &wanted.m : &wanted.n) = 0;
        const tensor_problem *p = tensor_problem_test(queue, wanted);
        operand_fetch(info);
        assert_true(operand_get(info, 0, 0, 0) == 0 && operand_get(info, 0, 0, 1) == 0);
        for (int k = 0; k < p->output_count && (p->call == LINALG_SVD || p->call == LINALG_QR); k++) {
            const stack factor = fetch_tensor(queue, p->outputs[k]);
            FOR_EACH_STACKED(factor, r, c, b) {
                assert_true(*stack_at(factor, r, c, b) == (r == c));
            }
        }
    }
}

TEST(linalg_output_may_be_the_input_that_it_replaces) {
    static const linalg_call calls[] = {LINALG_SOLVE,   LINALG_TRIANGULAR, LINALG_CHOLESKY,
                                        LINALG_INVERSE, LINALG_EIGH,       LINALG_QR};
    for (int i = 0; i < 6 * COUNT(calls); i++) {
        tensor_problem wanted = problem(calls[i / 6], i % 3, i % 3, FRESH);
        const int replaced = wanted.call < LINALG_CHOLESKY;
        wanted.given_up[replaced] = i % 2;
        tensor_problem *p = tensor_problem_prepare(queue, wanted);
        p->outputs[0] = p->inputs[replaced].tensor;
        assert_ok(tensor_problem_run(p));
        p->given_up[replaced] = true;
        tensor_problem_verify(p);
    }
}

TEST(linalg_spares_what_is_given_up_but_cannot_be_overwritten) {
    tensor_problem wanted = problem(LINALG_SOLVE, BY_COLUMNS, BY_COLUMNS, FRESH);
    wanted.sides = wanted.n;
    for (int shared = 0; shared < 2; shared++) {
        tensor_problem *p = tensor_problem_prepare(queue, wanted);
        p->inputs[0].tensor.given_up = p->inputs[1].tensor.given_up = true;
        p->inputs[0].tensor.read_only = p->inputs[1].tensor.read_only = !shared;
        if (shared) {
            p->inputs[1] = p->inputs[0];
            p->values[1] = p->values[0];
        }
        assert_ok(tensor_problem_run(p));
        tensor_problem_verify(p);
    }
}

TEST(linalg_fresh_outputs_outlive_their_queue) {
    batchlas_queue *maker = NULL;
    assert_ok(test_queue_create(&maker));
    tensor_problem *p = tensor_problem_prepare(queue, problem(LINALG_INVERSE, BY_ROWS, 0, FRESH));
    const batchlas_status status = batchlas_linalg_inverse(maker, p->inputs[0].tensor, p->outputs, NULL);
    batchlas_queue_destroy(maker);
    assert_ok(status);
    tensor_problem_verify(p);
    for (int twice = 0; twice < 2; twice++) {
        assert_ok(batchlas_tensor_free(queue, p->outputs));
        assert_null(p->outputs[0].data);
    }
    assert_ok(batchlas_tensor_free(queue, NULL));
}
