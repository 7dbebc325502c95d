/* The random fill. */
#include "support/held.h"

static void destroy_queue(void *queue) { batchlas_queue_destroy(queue); }

/* A packed general batch, made on a host queue. */
static batchlas_view host_random(batchlas_type type, int64_t rows, int64_t cols, int64_t batch, uint64_t seed) {
    batchlas_queue *host = NULL;
    assert_ok(batchlas_queue_create_host(&host));
    test_defer(destroy_queue, host);
    return held_matrix(batchlas_matrix_random(host, type, rows, cols, batchlas_batch(batch), seed, NULL, NULL))
        ->view;
}

static operand *filled(batchlas_queue *queue, batchlas_type type, int64_t n, int64_t batch, uint64_t seed,
                       batchlas_random_options options) {
    operand *a = operand_new(queue, type, n, n, batch, PADDED);
    assert_ok(batchlas_fill_random(queue, a->view, seed, &options));
    assert_canaries(a);
    return a;
}

/* Worked out from the generator's formula in exact integer arithmetic. Users' stored results depend on them. */
TEST(random_values_are_pinned) {
    static const struct {
        int64_t row, col, item;
        double wide[2], single[2];
    } known[] = {
        {0, 0, 0, {0x1.859c86114615p-1, 0x1.2b6a9c771fd7p-3}, {0x1.859c84p-1, 0x1.2b6a9p-3}},
        {2, 1, 0, {0x1.4d7da39c760cp-2, 0x1.fd2644a5607ap-4}, {0x1.4d7dap-2, 0x1.fd264p-4}},
        {1, 2, 8589934593, {0x1.6d4709efa8e8p-1, -0x1.8472cd5e1944p-4}, {0x1.6d4708p-1, -0x1.8472ep-4}},
    };
    FOR_EACH_TYPE(type) {
        for (int k = 0; k < COUNT(known); k++) {
            const operand *a =
                filled(queue, type, 3, 1, 42, (batchlas_random_options){.first_item = known[k].item});
            const double *parts = type_is_single(type) ? known[k].single : known[k].wide;
            assert_entry(a->fetched, known[k].row, known[k].col, 0,
                         rounded_to(type, CMPLX(parts[0], parts[1])));
        }
    }
}

static double complex structured(const batchlas_view *general, const batchlas_random_options *o, int64_t i,
                                 int64_t j, int64_t item) {
    if (i == j && o->diag == BATCHLAS_UNIT)
        return 1;
    if (o->structure == BATCHLAS_HERMITIAN && i >= j)
        return i == j ? creal(entry_get(general, i, i, item)) : conj(entry_get(general, j, i, item));
    if (o->structure == BATCHLAS_TRIANGULAR && (o->uplo == BATCHLAS_UPPER ? i > j : i < j))
        return 0;
    return entry_get(general, i, j, item);
}

/* The reference is larger in every direction, so an entry cannot depend on the shape either. */
TEST(random_bits_match_the_host_in_any_layout_structure_and_part_of_the_batch) {
    FOR_EACH_TRIAL(t) {
        batchlas_random_options options = {
            .structure = (batchlas_structure)random_int(BATCHLAS_GENERAL, BATCHLAS_TRIANGULAR)};
        options.uplo = random_int(0, 1) ? BATCHLAS_UPPER : BATCHLAS_LOWER;
        options.diag = random_int(0, 3) ? BATCHLAS_NON_UNIT : BATCHLAS_UNIT;
        options.first_item = random_int(0, 2);
        if (options.structure == BATCHLAS_HERMITIAN)
            make_square(&t);
        const uint64_t seed = random_bits();
        const batchlas_view general =
            host_random(t.type, t.rows + 1, t.cols + 1, t.batch + options.first_item, seed);
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, false);
        assert_ok(batchlas_fill_random(queue, a.view, seed, &options));
        operand_fetch(a.o);
        FOR_EACH_ACTIVE(a, i, j, b)
            expect(a.o, i, j, b, structured(&general, &options, i, j, b + options.first_item));
        assert_untouched(a.o);
    }
}

TEST(random_fill_of_a_block_leaves_its_neighbours) {
    operand *a = operand_random(queue, BATCHLAS_F32, 9, 8, 3, PACKED);
    const batchlas_view wanted = host_random(BATCHLAS_F32, 4, 3, 3, 7);
    assert_ok(batchlas_fill_random(
        queue, batchlas_view_block(a->view, batchlas_range(2, 6), batchlas_range(1, 4)), 7, NULL));
    operand_fetch(a);
    FOR_EACH_ENTRY(wanted, i, j, b)
        expect(a, i + 2, j + 1, b, entry_get(&wanted, i, j, b));
    assert_untouched(a);
}

TEST(random_items_and_seeds_differ_in_every_structure) {
    for (batchlas_structure structure = BATCHLAS_GENERAL; structure <= BATCHLAS_TRIANGULAR; structure++) {
        const batchlas_random_options options = {.structure = structure};
        const operand *a = filled(queue, BATCHLAS_F64, 6, 5, 1, options),
                      *other = filled(queue, BATCHLAS_F64, 6, 5, 2, options);
        FOR_EACH_ENTRY(a->view, i, j, b) {
            for (int64_t item = 0; i >= j && item < a->view.batch; item++) {
                assert_true(item == b || operand_get(a, i, j, b) != operand_get(a, i, j, item));
                assert_true(operand_get(a, i, j, b) != operand_get(other, i, j, item));
            }
        }
    }
}

/* Every bound is five standard deviations. */
TEST(random_parts_are_uniform_and_uncorrelated) {
    enum { N = 32, ITEMS = 32, BINS = 16 };
    const double count = N * N * ITEMS;
    for (batchlas_type type = BATCHLAS_C64; type <= BATCHLAS_C128; type++) {
        const operand *a = filled(queue, type, N, ITEMS, 0, (batchlas_random_options){0});
        double bins[2][BINS] = {{0}}, products[4] = {0};
        FOR_EACH_ENTRY(a->view, i, j, b) {
            const double parts[] = {creal(operand_get(a, i, j, b)), cimag(operand_get(a, i, j, b))};
            for (int part = 0; part < 2; part++) {
                assert_true(parts[part] >= -1 && parts[part] < 1);
                bins[part][(int)((parts[part] + 1) * BINS / 2)]++;
            }
            products[0] += parts[0] * parts[1];
            products[1] += parts[0] * creal(operand_get(a, (i + 1) % N, j, b));
            products[2] += parts[0] * creal(operand_get(a, i, (j + 1) % N, b));
            products[3] += parts[0] * creal(operand_get(a, i, j, (b + 1) % ITEMS));
        }
        for (int k = 0; k < 2 * BINS; k++)
            assert_true(fabs(bins[k / BINS][k % BINS] - count / BINS) < 5 * sqrt(count / BINS));
        for (int k = 0; k < COUNT(products); k++)
            assert_true(fabs(products[k]) < 5 * sqrt(count) / 3);
    }
}

TEST(random_refusals_change_nothing) {
    operand *a = operand_new(queue, BATCHLAS_C64, 3, 4, 2, PACKED);
    assert_invalid(
        batchlas_fill_random(queue, a->view, 1, &(batchlas_random_options){.structure = BATCHLAS_HERMITIAN}),
        "3 x 4, and cannot be Hermitian");
    assert_invalid(batchlas_fill_random(queue, a->view, 1, &(batchlas_random_options){.first_item = -2}),
                   "first_item is -2");
    assert_invalid(
        batchlas_fill_random(queue, a->view, 1,
                             &(batchlas_random_options){.structure = (batchlas_structure)BATCHLAS_UPPER}),
        "structure is 212");
    assert_untouched(a);
}
