/* eigsh on items that it cannot solve, and on bad arguments. */
#include "support/eigsh_problem.h"
#include "support/scattered.h"

#if TEST_WITH_CUDA
#include "support/graph.h"
#endif

static dense falling_diagonal(int64_t n) {
    const dense a = dense_zeros(n, n);
    for (int64_t i = 0; i < n; i++)
        AT(a, i, i) = (double)(-1 - i);
    return a;
}

TEST(eigsh_flags_a_tolerance_out_of_reach) {
    for (batchlas_eigsh_method method = BATCHLAS_EIGSH_AUTO; method <= BATCHLAS_EIGSH_LOBPCG; method++) {
        const dense a = falling_diagonal(60);
        eigsh_problem p = {items_of_matrices(queue, BATCHLAS_F32, &a, 1), .k = 4,
                           .options = {BATCHLAS_HIGHEST, .method = method, .absolute_tolerance = 1e-12,
                                       .most_steps = 50, .guard_vectors = 4}};
        eigsh_solve(queue, &p);
        assert_int_equal(integer_in(p.info, 0), eigsh_check_pairs(&p, 0) > 1);
        assert_int_equal(integer_in(p.steps, 0), integer_in(p.info, 0) ? 50 : 0);
        for (int j = 0; j < 4; j++)
            assert_true(fabs(creal(operand_get(p.w, 0, j, 0)) + 4 - j) < 1e-3);
    }
}

/* In a basis that nearly fills the space, the search directions become dependent once the residuals are
 * rounding. */
TEST(eigsh_by_lobpcg_stays_near_the_pairs_that_it_cannot_improve) {
    if (test_place() == ON_STANDIN)
        skip(); /* it needs many items and steps */
    eigsh_problem p = {
        random_hermitian_items(queue, BATCHLAS_F64, 32, by_place(60, 600, 1), 16), .k = 4,
        .options = {.method = BATCHLAS_EIGSH_LOBPCG, .relative_tolerance = 1e-17, .most_steps = 120}};
    eigsh_solve(queue, &p);
    for (int64_t item = 0; item < p.w->view.batch; item++) {
        const double *reference = eigsh_reference(queue, &p, item), norm = fmax(-reference[0], reference[31]);
        assert_int_equal(integer_in(p.info, item), 1);
        for (int j = 0; j < p.k; j++)
            assert_that(creal(operand_get(p.residuals, 0, j, item)) < 1e-6 * norm, "item %d has strayed",
                        (int)item);
    }
}

static void assert_spoilt(const eigsh_problem *p, int64_t item, int32_t info) {
    assert_int_equal(integer_in(p->info, item), info);
    for (int64_t j = 0; j < p->k; j++)
        assert_true(isnan(creal(operand_get(p->w, 0, j, item))) && operand_kept(p->v, 0, j, item));
}

TEST(eigsh_flags_a_bad_item_and_keeps_its_neighbours_bits) {
    for (int turn = 0; turn < by_place(12, 24, 3); turn++) {
        eigsh_problem p = {
            random_hermitian_items(queue, type_for(turn), 34, 3, 2), .k = 1, .form = turn % OPERATOR_FORMS,
            .options = {.method = BATCHLAS_EIGSH_CHEBYSHEV + turn % 3, .relative_tolerance = 1e-3}};
        eigsh_test(queue, &p);
        const operand *before = p.v;
        krylov_set_value(&p.a, 7, 1, turn % 2 ? NAN : INFINITY);
        eigsh_solve(queue, &p);
        assert_spoilt(&p, 1, BATCHLAS_INFO_NOT_FINITE);
        for (int64_t i = 0; i < p.a.n; i++)
            assert_true(operand_get(p.v, i, 0, 0) == operand_get(before, i, 0, 0) &&
                        operand_get(p.v, i, 0, 2) == operand_get(before, i, 0, 2));
        test_release();
    }
}

TEST(eigsh_flags_a_bad_b_guess_or_preconditioner) {
    enum { N = 16 };
    const dense a = dense_shifted(dense_identity(N), 1), holed = dense_identity(N), good[] = {a, a, a, a},
                bs[] = {a, falling_diagonal(N), a, a};
    AT(holed, 3, 3) = 0;
    eigsh_problem p = {items_of_matrices(queue, BATCHLAS_C64, good, 4),
                       items_of_matrices(queue, BATCHLAS_C64, bs, 4), .k = 1,
                       .options.method = BATCHLAS_EIGSH_DENSE};
    eigsh_solve(queue, &p);
    assert_spoilt(&p, 1, 3);

    krylov_problem other = items_of_matrices(queue, p.a.type, (dense[]){a, a, holed, a}, 4);
    operand *guess = operand_random(queue, p.a.type, N, 1, 4, PADDED);
    operand_set(guess, 5, 0, 3, NAN);
    operand_send(guess);
    krylov_send(queue, &other);
    p.options = (batchlas_eigsh_options){
        .method = BATCHLAS_EIGSH_LOBPCG,
        .start = guess->view,
        .preconditioner = krylov_preconditioner(
            queue, &other, (batchlas_preconditioner_options){.info = operand_vector(p.info)})};
    eigsh_solve(queue, &p);
    eigsh_check(&p, 0, eigsh_reference(queue, &p, 0));
    assert_spoilt(&p, 1, 3);
    assert_spoilt(&p, 2, 2);
    assert_spoilt(&p, 3, BATCHLAS_INFO_NOT_FINITE);
}

TEST(eigsh_takes_indirect_views_and_flags_a_bad_pointer) {
    enum { N = 32, BATCH = 3 };
    for (batchlas_eigsh_method method = BATCHLAS_EIGSH_CHEBYSHEV; method <= BATCHLAS_EIGSH_DENSE; method++) {
        const holding how = {BY_POINTERS, ONE_LD, .sliced = true};
        scattered *a = scattered_new(queue, (scattered){BATCHLAS_F64, N, N, BATCH, .how = how, .bad_item = 1}),
                  *v = scattered_new(queue, (scattered){BATCHLAS_F64, N, 1, BATCH, .how = how, .bad_item = 2});
        for (int64_t at = 0; at < N * N * BATCH; at++) {
            const batchlas_view item = scattered_sent(a, at / N / N);
            entry_set(&item, at % N, at / N % N, 0, at % (N * N) == 5 * N + 5 ? -3 : at % N == at / N % N);
        }
        operand_send(a->memory);
        operand *w = operand_new(queue, BATCHLAS_F64, 1, 1, BATCH, PADDED);
        assert_ok(batchlas_eigsh(queue, batchlas_operator_of_dense(a->view), operand_vector(w), v->view,
                                 &(batchlas_eigsh_options){.method = method}));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "eigsh");
        scattered_fetch(v, true, 0);
        operand_fetch(w);
        const batchlas_view x = scattered_fetched(v, 2);
        assert_true(operand_kept(w, 0, 0, 0) && operand_kept(w, 0, 0, 1));
        assert_true(cabs(operand_get(w, 0, 0, 2) + 3) < 1e-12 &&
                    fabs(cabs(entry_get(&x, 5, 0, 0)) - 1) < 1e-12);
    }
}

HOST_TEST(eigsh_asks_a_callback_only_for_items_that_go_on) {
    double values[100];
    const dense hard = grid_laplacian(10, 10, values), easy = dense_identity(100);
    int64_t products[2] = {0};
    for (int turn = 0; turn < 2; turn++) {
        krylov_problem a = items_of_matrices(queue, BATCHLAS_F64, (dense[]){hard, turn ? easy : hard}, 2);
        assert_ok(batchlas_eigsh(
            queue, operator_in_form(queue, &a, AS_CALLBACK, products + turn),
            operand_vector(operand_new(queue, BATCHLAS_F64, 1, 4, 2, PACKED)), (batchlas_view){0},
            &(batchlas_eigsh_options){.job = BATCHLAS_VALUES_ONLY, .method = BATCHLAS_EIGSH_LOBPCG}));
    }
    assert_true(products[1] < 0.7 * (double)products[0]);
}

/* It needs workspace of its own, while the solver's is in use. */
static batchlas_status apply_inverse(batchlas_queue *queue, const batchlas_product_request *request,
                                     void *context) {
    return batchlas_gelss(queue, *(const batchlas_view *)context, request->x, request->y, NULL);
}

TEST(eigsh_lets_a_callback_call_the_library) {
    const dense matrix = falling_diagonal(12);
    krylov_problem a = items_of_matrices(queue, BATCHLAS_F64, &matrix, 1);
    batchlas_view entries = operator_in_form(queue, &a, AS_DENSE, NULL).dense;
    const batchlas_operator inverse =
        batchlas_operator_of_callback(apply_inverse, &entries, BATCHLAS_F64, a.n, batchlas_batch(1));
    const batchlas_eigsh_options options = {
        .job = BATCHLAS_VALUES_ONLY, .method = BATCHLAS_EIGSH_LOBPCG, .relative_tolerance = 1e-7};
    operand *w = operand_new(queue, BATCHLAS_F64, 1, 1, 1, PACKED);
    assert_ok(batchlas_eigsh(queue, inverse, operand_vector(w), entries, &options));
    operand_fetch(w);
    assert_true(cabs(operand_get(w, 0, 0, 0) + 1) < 1e-12);
    entries.rows--;
    assert_invalid(
        batchlas_eigsh(queue, inverse, operand_vector(w), entries, &options),
        "batchlas_eigsh: the callback returned \"invalid argument\"; the latest message was: batchlas_gelss: ");
    assert_ok(batchlas_queue_wait(queue));
}

#if TEST_WITH_CUDA
DEVICE_TEST(eigsh_refuses_to_iterate_under_capture) {
    krylov_problem items = random_hermitian_items(queue, BATCHLAS_F32, 40, 2, 1);
    const batchlas_operator a = operator_in_form(queue, &items, AS_CSR, NULL);
    operand *w = operand_new(queue, BATCHLAS_F32, 1, 2, 2, PACKED);
    const batchlas_eigsh_options options = {.job = BATCHLAS_VALUES_ONLY, .method = BATCHLAS_EIGSH_LOBPCG};
    begin_capture(queue);
    const batchlas_status status = batchlas_eigsh(queue, a, operand_vector(w), (batchlas_view){0}, &options);
    cudaGraphExec_t graph = end_capture(queue);
    assert_status(status, BATCHLAS_UNSUPPORTED, "graph capture");
    replay(queue, graph);
    assert_untouched(w);
}
#endif

TEST(eigsh_refuses_bad_arguments) {
    krylov_problem items = random_hermitian_items(queue, BATCHLAS_F32, 40, 2, 1);
    const batchlas_operator a = operator_in_form(queue, &items, AS_CSR, NULL);
    operand *w = operand_new(queue, BATCHLAS_F32, 1, 2, 2, PACKED),
            *v = operand_new(queue, BATCHLAS_F32, 40, 2, 2, PACKED),
            *many = operand_new(queue, BATCHLAS_F32, 1, 41, 2, PACKED);
#define WITH(...) batchlas_eigsh(queue, a, operand_vector(w), v->view, &(batchlas_eigsh_options){__VA_ARGS__})
    assert_invalid(batchlas_eigsh(queue, a, operand_vector(many), v->view, NULL),
                   "w has 41 entries, but a has 40");
    assert_invalid(batchlas_eigsh(queue, (batchlas_operator){0}, operand_vector(w), v->view, NULL),
                   "a is missing");
    assert_invalid(
        batchlas_eigsh(queue, batchlas_operator_of_callback(NULL, NULL, BATCHLAS_F32, 40, batchlas_batch(2)),
                       operand_vector(w), v->view, NULL),
        "the callback of a is NULL");
    assert_invalid(WITH(.which = (batchlas_which)BATCHLAS_LOWER), "which is 211");
    assert_invalid(WITH(.relative_tolerance = -1), "tolerances");
    assert_invalid(WITH(.guard_vectors = -1), "guard_vectors is -1");
    assert_invalid(WITH(.method = BATCHLAS_EIGSH_CHEBYSHEV, .b = a), "neither b nor a preconditioner");
    assert_invalid(WITH(.b = batchlas_operator_of_csr(batchlas_csr_view_item(a.sparse, 0))), "b has 1 items");
    assert_invalid(WITH(.start = w->view), "start has 1 rows");
    assert_invalid(WITH(.residuals = operand_vector(many)), "residuals has 41 entries, but needs 2");
    assert_invalid(WITH(.steps = batchlas_view_row(w->view, 0, batchlas_range(0, 1))), "steps is F32");
    const batchlas_span sizes = device_ints(queue, (int32_t[]){2, 2}, 2);
    assert_status(WITH(.start = batchlas_view_with_active(v->view, sizes, sizes)), BATCHLAS_UNSUPPORTED,
                  "start has active extents");
    assert_status(batchlas_cg(queue, operator_in_form(queue, &items, AS_CALLBACK, NULL), items.b->view,
                              items.x->view, NULL),
                  BATCHLAS_UNSUPPORTED, "a is a callback");
    assert_untouched(w);
    assert_untouched(v);
    assert_ok(batchlas_eigsh(
        queue, a, batchlas_vector_view_packed(batchlas_ptr_as(NULL, BATCHLAS_F32), 0, batchlas_batch(2)),
        v->view, &(batchlas_eigsh_options){.job = BATCHLAS_VALUES_ONLY}));
    assert_ok(batchlas_queue_wait(queue));
}
