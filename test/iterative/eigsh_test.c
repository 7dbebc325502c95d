/* eigsh on problems that it must solve. The stand-in takes loose tolerances, since its steps are slow. */
#include "support/eigen_file.h"
#include "support/eigsh_problem.h"

#include <stdlib.h>

static batchlas_eigsh_options options_for(batchlas_eigsh_method method, int64_t turn) {
    return (batchlas_eigsh_options){.which = turn % 2 ? BATCHLAS_HIGHEST : BATCHLAS_LOWEST,
                                    .method = method,
                                    .relative_tolerance = test_place() == ON_STANDIN ? 1e-4 : 0,
                                    .seed = random_bits()};
}

static void test_random_items(batchlas_queue *queue, batchlas_type type, int64_t n, int64_t k, int64_t batch,
                              operator_form form, batchlas_eigsh_options options) {
    eigsh_test(queue, &(eigsh_problem){random_hermitian_items(queue, type, n, batch, random_int(1, 4)), .k = k,
                                       .form = form, .options = options});
    test_release();
}

DEVICE_TEST(smoke_test_of_the_eigsh_kernels) {
    FOR_EACH_TYPE(type) {
        batchlas_eigsh_options options = options_for(BATCHLAS_EIGSH_CHEBYSHEV + type % 2, type / 2);
        options.relative_tolerance = 1e-2;
        test_random_items(queue, type, 40, 2, 2, type_is_complex(type) ? AS_DENSE : AS_CSR, options);
    }
}

TEST(eigsh_by_every_method_on_every_form) {
    for (batchlas_eigsh_method method = BATCHLAS_EIGSH_AUTO; method <= BATCHLAS_EIGSH_DENSE; method++) {
        for (int turn = 0; turn < by_place(16, 32, 4); turn++) {
            batchlas_eigsh_options options = options_for(method, random_int(0, 1));
            options.job = turn % 5 == 3 ? BATCHLAS_VALUES_ONLY : BATCHLAS_VECTORS;
            test_random_items(queue, type_for(turn + turn / 4 + method), random_int(33, by_place(160, 300, 45)),
                              random_int(1, by_place(6, 12, 2)), by_place(2, 3, 1), turn % OPERATOR_FORMS,
                              options);
        }
    }
}

GPU_TEST(eigsh_matches_syev_on_large_random_items) {
    static const int64_t shapes[][2] = {{700, 17}, {1024, 8}, {1500, 40}, {2500, 1}, {4096, 40}};
    for (int i = 0; i < COUNT(shapes); i++) {
        for (int turn = i; turn < i + 2; turn++) {
            eigsh_problem p = {random_hermitian_items(queue, type_for(turn), shapes[i][0], 2, 3),
                               .k = shapes[i][1]};
            const double *reference = eigsh_reference(queue, &p, 1);
            FOR_EACH_ITERATION(method) {
                p.options = options_for(method, turn / 2);
                eigsh_solve(queue, &p);
                eigsh_check(&p, 1, reference);
            }
            test_release();
        }
    }
}

/* Too long for the filter's shared memory, and for one slab of a Gram matrix. A few low diagonal entries stand
 * apart. */
TEST(eigsh_on_a_very_long_item) {
    FOR_EACH_ITERATION(method) {
        eigsh_problem p = {
            random_hermitian_items(queue, type_for(random_int(0, 3)), by_place(3000, 300000, 2100), 1, 0),
            .k = 2, .options = options_for(method, 0)};
        double *values = test_memory((size_t)p.a.n, sizeof *values);
        for (int64_t i = 0; i < p.a.n; i++)
            krylov_set_value(&p.a, p.a.n - 1 - i, 0,
                             values[i] = i < 3 ? (double)i : 8 + (double)i / (double)p.a.n);
        p.options.guard_vectors = 1;
        eigsh_solve(queue, &p);
        eigsh_check(&p, 0, values);
        test_release();
    }
}

/* Such rows are too long for the filter's local copy. */
TEST(eigsh_on_an_item_with_a_long_row) {
    eigsh_problem p = {
        {BY_CG, type_for(random_int(0, 3)), by_place(200, 500, 150), 1, 1, .links = 1, .long_row = true},
        .k = 2,
        .options = options_for(BATCHLAS_EIGSH_CHEBYSHEV, 1)};
    krylov_draw(queue, &p.a);
    eigsh_test(queue, &p);
}

TEST(eigsh_finds_each_multiple_value_of_a_grid) {
    const int64_t side = by_place(12, 24, 7);
    for (int turn = 0; turn < by_place(8, 40, 2); turn++) {
        double *values = test_memory((size_t)(side * side), sizeof *values);
        const dense a = grid_laplacian(side, side, values);
        eigsh_problem p = {items_of_matrices(queue, type_for(turn / 2), &a, 1), .k = by_place(8, 8, 3),
                           .options = options_for(BATCHLAS_EIGSH_CHEBYSHEV + turn % 2, turn / 8)};
        eigsh_solve(queue, &p);
        eigsh_check(&p, 0, values);
        test_release();
    }
}

/* Item 0 is a grid times 2^exponent. The others are 0, the identity, of rank one, and of three values. */
static krylov_problem degenerate_items(batchlas_queue *queue, batchlas_type type, int64_t n, int exponent) {
    double *values = test_memory((size_t)n, sizeof *values);
    const dense u = dense_random(type, n, 1),
                items[] = {dense_shifted(grid_laplacian(n / 5, 5, values), exponent), dense_zeros(n, n),
                           dense_identity(n), dense_product(u, dense_adjoint(u)), dense_zeros(n, n)};
    for (int64_t i = 0; i < n; i++)
        AT(items[4], i, i) = (double)(i % 3);
    return items_of_matrices(queue, type, items, COUNT(items));
}

/* In these the basis loses rank at once, and a cluster fills the block. */
TEST(eigsh_on_degenerate_items_and_at_the_ends_of_the_range) {
    for (int turn = 0; turn < by_place(8, 32, 2); turn++) {
        const batchlas_type type = type_for(turn + turn / 4);
        const int exponent = (type_is_single(type) ? 100 : 997) * (turn / 2 % 2 ? 1 : -1);
        eigsh_test(queue, &(eigsh_problem){
                              degenerate_items(queue, type, by_place(40, 90, 35), exponent), .k = 2,
                              .form = turn / 4 % OPERATOR_FORMS,
                              .options = options_for(BATCHLAS_EIGSH_CHEBYSHEV + turn % 2, random_int(0, 1))});
        test_release();
    }
}

TEST(eigsh_with_k_near_n_goes_to_the_dense_solver) {
    const double wanted[] = {2 - sqrt(3), 1, 2, 3, 2 + sqrt(3)};
    for (batchlas_eigsh_method method = BATCHLAS_EIGSH_AUTO; method <= BATCHLAS_EIGSH_DENSE; method++) {
        const dense a = dense_zeros(5, 5);
        for (int at = 0; at < 25; at++)
            a.at[at] = at / 5 == at % 5 ? 2 : abs(at / 5 - at % 5) == 1 ? -1 : 0;
        eigsh_problem p = {items_of_matrices(queue, type_for(method), &a, 1), .k = method % 2 ? 3 : 5,
                           .form = method % OPERATOR_FORMS, .options = {BATCHLAS_HIGHEST, .method = method}};
        eigsh_solve(queue, &p);
        assert_string_equal(batchlas_queue_last_route(queue), "dense");
        eigsh_check(&p, 0, wanted);
        assert_int_equal(integer_in(p.steps, 0), 0);
    }
}

TEST(eigsh_solves_generalised_problems) {
    for (int turn = 0; turn < by_place(16, 32, 2); turn++) {
        const batchlas_type type = type_for(turn + turn / 4);
        const int64_t n = random_int(20, by_place(90, 200, 30)), batch = by_place(2, 3, 1);
        eigsh_test(queue, &(eigsh_problem){random_hermitian_items(queue, type, n, batch, 2),
                                           random_hermitian_items(queue, type, n, batch, 1),
                                           random_int(1, by_place(3, 3, 2)), turn / 2 % OPERATOR_FORMS,
                                           .options = options_for(turn % 4 == 1 ? BATCHLAS_EIGSH_DENSE
                                                                                : BATCHLAS_EIGSH_LOBPCG,
                                                                  random_int(0, 1))});
        test_release();
    }
}

/* The last is the exact inverse, which leaves W nearly within X. */
TEST(eigsh_takes_fewer_steps_with_a_preconditioner) {
    static const batchlas_preconditioner_options kinds[] = {{.kind = BATCHLAS_JACOBI, .block_size = 20},
                                                            {.kind = BATCHLAS_IC},
                                                            {.kind = BATCHLAS_ILU, .level = 1},
                                                            {.kind = BATCHLAS_IC, .level = 100}};
    const int64_t width = by_place(14, 30, 6), height = width - 1;
    for (int turn = (int)by_place(0, 0, 15); turn < 16; turn++) {
        double *values = test_memory((size_t)(width * height), sizeof *values);
        const dense a = grid_laplacian(width, height, values);
        eigsh_problem p = {items_of_matrices(queue, type_for(turn), (dense[]){a, a}, 2), .k = by_place(4, 4, 1),
                           .options = options_for(BATCHLAS_EIGSH_LOBPCG, 0)};
        eigsh_solve(queue, &p);
        const int32_t plain_steps = integer_in(p.steps, 1);
        p.options.preconditioner = krylov_preconditioner(queue, &p.a, kinds[turn / 4]);
        assert_ok(batchlas_queue_set_workspace_cap(queue, turn % 2));
        eigsh_solve(queue, &p);
        eigsh_check(&p, 0, values);
        eigsh_check(&p, 1, values);
        assert_that(integer_in(p.steps, 1) < plain_steps, "%d steps, and %d without it", integer_in(p.steps, 1),
                    plain_steps);
        test_release();
    }
}

TEST(eigsh_starts_from_a_guess) {
    enum { K = 2 };
    FOR_EACH_ITERATION(method) {
        eigsh_problem p = {
            random_hermitian_items(queue, type_for(random_int(0, 3)), by_place(80, 200, 36), 1, 2), .k = K,
            .options = options_for(BATCHLAS_EIGSH_DENSE, 1)};
        eigsh_solve(queue, &p);
        const batchlas_view highest = p.v->view;
        p.options.method = method;
        p.options.start = highest;
        eigsh_test(queue, &p);
        assert_int_equal(integer_in(p.steps, 0), 0);

        /* Exact vectors from the wrong end, and a block of equal columns that is wider than the method's. */
        p.options.which = BATCHLAS_LOWEST;
        eigsh_test(queue, &p);
        p.options.start = operand_new(queue, p.a.type, p.a.n, 20, 1, PADDED)->view;
        assert_ok(
            batchlas_fill(queue, p.options.start, batchlas_real(method == BATCHLAS_EIGSH_LOBPCG ? 0 : 1e30)));
        eigsh_test(queue, &p);
        test_release();
    }
}

/* Where the wanted values are far closer than the norm is large, an iteration may run out of steps, but never
 * lies. */
TEST(eigsh_on_the_data_files) {
    int iterated = 0, flagged = 0;
    eigen_file file;
    for (size_t index = 0; read_eigen_file(index, &file); index++, test_release()) {
        if (file.n > by_place(120, 2500, 30))
            continue;
        const dense a = dense_zeros(file.n, file.n);
        for (int64_t at = 0; at < file.n * file.n; at++)
            a.at[at] = file.entries[at];
        eigsh_problem p = {items_of_matrices(queue, BATCHLAS_F64, &a, 1), .k = file.n < 3 ? file.n : 3};
        for (int turn = 0; turn < by_place(4, 6, 1); turn++) {
            p.options = (batchlas_eigsh_options){turn % 2 ? BATCHLAS_LOWEST : BATCHLAS_HIGHEST,
                                                 .method = BATCHLAS_EIGSH_CHEBYSHEV + turn / 2,
                                                 .most_steps = turn / 2 ? 300 : 3000};
            eigsh_solve(queue, &p);
            test_case("%s, turn %d", file.path, turn);
            iterated++;
            flagged += integer_in(p.info, 0) == 1;
            if (integer_in(p.info, 0) == 1 && turn < 4)
                eigsh_check_pairs(&p, 0);
            else
                eigsh_check(&p, 0, file.values);
        }
    }
    print_message("  %d of %d solves ran out of steps\n", flagged, iterated);
    assert_true(iterated > 0 && flagged <= iterated / 4);
}
