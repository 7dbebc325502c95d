/* batchlas_spmm, against sums in long double over the entries that each item really has. */
#include "support/operand.h"
#include "support/ratios.h"

#include <stdio.h>
#if TEST_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

static const batchlas_trans transposes[] = {BATCHLAS_NO_TRANS, BATCHLAS_TRANS, BATCHLAS_CONJ_TRANS};

typedef enum sharing { SEPARATE, SHARED_PATTERN, ONE_A, ONE_B } sharing;

/* The rows of a batch with random columns, which are unsorted and may repeat. */
typedef struct recipe {
    int64_t rows, cols, batch;
    int64_t least, most; /* entries in a row */
    int64_t long_row;    /* if not 0, the length of the first, the last and some other rows */
    bool uneven;         /* the first item is empty, and the others thin out at random */
    bool dense_column;   /* every row that has entries has one in the last column */
    sharing sharing;
    int64_t spare;
} recipe;

/* Spare slots keep the operands' poison: NaN values, and columns near 2^31. */
typedef struct sparse {
    operand *values, *offsets, *columns;
    batchlas_csr_view view;
} sparse;

typedef struct product {
    sparse a;
    operand *b, *c;
    double complex alpha, beta;
    batchlas_trans trans;
} product;

static int32_t *sent_ints(const operand *o, int64_t item) {
    return (int32_t *)o->sent.data + (o->sent.batch > 1 ? item : 0) * o->sent.stride;
}

static batchlas_ptr pointer_of(const operand *o) { return batchlas_ptr_as(o->view.data, o->view.type); }

static int64_t draw_offsets(const recipe *r, int64_t item, int32_t *offsets) {
    const int64_t percent = !r->uneven ? 100 : item ? random_int(30, 100) : 0;
    offsets[0] = 0;
    for (int64_t row = 0; row < r->rows; row++) {
        const bool is_long = r->long_row && (row == 0 || row == r->rows - 1 || row % 97 == 40 + item % 2);
        const int64_t length = is_long ? r->long_row : random_int(r->least, r->most);
        offsets[row + 1] = offsets[row] + (int32_t)(random_int(1, 100) <= percent ? length : 0);
    }
    return offsets[r->rows];
}

static sparse sparse_random(batchlas_queue *queue, batchlas_type type, const recipe *r, layout l) {
    const int64_t items = r->sharing == ONE_A ? 1 : r->batch,
                  patterns = r->sharing == SHARED_PATTERN ? 1 : items;
    sparse a = {.offsets = operand_new(queue, BATCHLAS_I32, r->rows + 1, 1, patterns, l)};
    int64_t capacity = 0;
    for (int64_t item = 0; item < patterns; item++) {
        const int64_t slots = draw_offsets(r, item, sent_ints(a.offsets, item)) + r->spare;
        capacity = slots > capacity ? slots : capacity;
    }
    a.columns = operand_new(queue, BATCHLAS_I32, capacity, 1, patterns, l);
    a.values = operand_new(queue, type, capacity, 1, items, l);
    for (int64_t item = 0; item < items; item++) {
        const int32_t *offsets = sent_ints(a.offsets, item);
        for (int64_t row = 0; row < r->rows; row++) {
            for (int64_t k = offsets[row]; k < offsets[row + 1]; k++) {
                sent_ints(a.columns, item)[k] =
                    (int32_t)(r->dense_column && k == offsets[row] ? r->cols - 1 : random_int(0, r->cols - 1));
                operand_set(a.values, k, 0, item, random_entry(type));
            }
        }
    }
    operand_send(a.offsets);
    operand_send(a.columns);
    operand_send(a.values);
    a.view = batchlas_csr_view_of(
        pointer_of(a.values), pointer_of(a.offsets), pointer_of(a.columns), r->rows, r->cols,
        batchlas_nnz(capacity), batchlas_batch(items),
        &(batchlas_csr_layout){a.values->view.stride, a.offsets->view.stride, r->sharing == SHARED_PATTERN});
    if (r->sharing == ONE_A)
        a.view = batchlas_csr_view_broadcast(a.view, batchlas_batch(r->batch));
    return a;
}

/* Half the time beta is 0, and c is then all NaN. */
static product product_random(batchlas_queue *queue, batchlas_type type, const recipe *r, int64_t n,
                              batchlas_trans trans) {
    const bool plain = trans == BATCHLAS_NO_TRANS;
    product p = {.a = sparse_random(queue, type, r, random_layout()), .trans = trans};
    p.alpha = random_entry(type);
    p.beta = random_int(0, 1) ? random_entry(type) : 0;
    p.b = operand_random(queue, type, plain ? r->cols : r->rows, n, r->sharing == ONE_B ? 1 : r->batch,
                         random_layout());
    p.c = (p.beta != 0 ? operand_random : operand_new)(queue, type, plain ? r->rows : r->cols, n, r->batch,
                                                       random_layout());
    return p;
}

static batchlas_status multiply(batchlas_queue *queue, const product *p) {
    const int64_t batch = p->c->view.batch;
    const batchlas_view b =
        p->b->view.batch == batch ? p->b->view : batchlas_view_broadcast(p->b->view, batchlas_batch(batch));
    return batchlas_spmm(queue, as_scalar(p->alpha), p->a.view, b, as_scalar(p->beta), p->c->view,
                         &(batchlas_spmm_options){.trans_a = p->trans});
}

static double size_of(double complex x) { return fabs(creal(x)) + fabs(cimag(x)); }

typedef struct exact {
    long double complex sum;
    double bound; /* the sum of the terms' sizes */
} exact;

static void exact_column(const product *p, int64_t col, int64_t item, exact *column) {
    const int32_t *offsets = sent_ints(p->a.offsets, item), *columns = sent_ints(p->a.columns, item);
    const bool plain = p->trans == BATCHLAS_NO_TRANS;
    for (int64_t i = 0; i < p->c->view.rows; i++) {
        const double complex old = p->beta != 0 ? operand_sent(p->c, i, col, item) : 0;
        column[i] = (exact){(long double complex)p->beta * old, size_of(p->beta) * size_of(old)};
    }
    for (int64_t row = 0; p->alpha != 0 && row < p->a.view.rows; row++) {
        for (int64_t k = offsets[row]; k < offsets[row + 1]; k++) {
            const double complex x = operand_sent(p->a.values, k, 0, item % p->a.values->view.batch);
            const double complex y = operand_sent(p->b, plain ? columns[k] : row, col, item % p->b->view.batch);
            exact *entry = &column[plain ? row : columns[k]];
            entry->sum += (long double complex)p->alpha * (p->trans == BATCHLAS_CONJ_TRANS ? conj(x) : x) * y;
            entry->bound += size_of(p->alpha) * size_of(x) * size_of(y);
        }
    }
}

static void check(const product *p) {
    const batchlas_view *c = &p->c->view;
    exact *column = test_memory((size_t)c->rows + 1, sizeof *column);
    assert_canaries(p->c);
    for (int64_t item = 0; item < c->batch; item++) {
        for (int64_t j = 0; j < c->cols; j++) {
            exact_column(p, j, item, column);
            for (int64_t i = 0; i < c->rows; i++) {
                const double complex got = operand_get(p->c, i, j, item);
                assert_that(size_of((double complex)(got - column[i].sum)) <=
                                GEMM_RATIO_LIMIT * type_epsilon(c->type) * column[i].bound,
                            "c(%" PRId64 ", %" PRId64 ") of item %" PRId64 " is %.17g, not %.17g", i, j, item,
                            creal(got), (double)creall(column[i].sum));
            }
        }
    }
}

/* Each route that the queue has gives the product, with the same bits twice, and leaves the inputs alone. */
static void check_routes(batchlas_queue *queue, const product *p) {
    static const batchlas_route routes[] = {BATCHLAS_ROUTE_OWN, BATCHLAS_ROUTE_VENDOR};
    for (int k = 0; k < by_place(1, 2, 2); k++) {
        const batchlas_csr_view *a = &p->a.view;
        test_case("%s, %s: %" PRId64 " items of %" PRId64 " x %" PRId64 ", capacity %" PRId64 ", %" PRId64
                  " columns, transpose %d, beta %g",
                  k ? "vendor" : "own", type_name(a->type), a->batch, a->rows, a->cols, a->capacity,
                  p->c->view.cols, p->trans - BATCHLAS_NO_TRANS, creal(p->beta));
        assert_ok(batchlas_queue_set_route(queue, routes[k]));
        operand_send(p->c);
        assert_ok(multiply(queue, p));
        check(p);
        const void *first = operand_snapshot(p->c);
        operand_send(p->c);
        assert_ok(multiply(queue, p));
        assert_that(operand_matches(p->c, first), "the second call gave other bits");
    }
    assert_untouched(p->a.values);
    assert_untouched(p->a.columns);
    assert_untouched(p->b);
}

static void check_recipe(batchlas_queue *queue, recipe r, int64_t n) {
    FOR_EACH_TYPE(type) {
        for (int t = 0; t < COUNT(transposes); t++) {
            const product p = product_random(queue, type, &r, n, transposes[t]);
            check_routes(queue, &p);
            test_release();
        }
    }
}

TEST(spmm_every_order) {
    for (int64_t order = 1; order <= 70; order++) {
        const recipe r = {order, random_int(1, 70), 3, .least = 1, .most = random_int(1, 9)};
        const product p = product_random(queue, type_for(order), &r, random_int(1, 3),
                                         transposes[order % 3 ? 0 : random_int(1, 2)]);
        check_routes(queue, &p);
        test_release();
    }
}

TEST(spmm_every_width) {
    static const int64_t widths[] = {1, 2, 4, 5, 8, 9, 19};
    for (int k = 0; k < COUNT(widths); k++)
        check_recipe(queue, (recipe){37, 29, by_place(2, 5, 2), .most = 8}, widths[k]);
}

/* Each side of the means at which a row gets more lanes, and of the lengths at which it is handed on. */
TEST(spmm_every_row_length) {
    static const int64_t lengths[] = {16, 17, 32, 33, 64, 65, 130, 1536, 1537};
    for (int k = 0; k < COUNT(lengths); k++) {
        const recipe r = {lengths[k] < 100 ? 25 : 3, 90, 2, .least = lengths[k], .most = lengths[k]};
        check_recipe(queue, r, k % 2 ? 1 : 2);
    }
}

TEST(spmm_long_rows) {
    static const int64_t lengths[] = {48, 49, 700, 1700}, widths[] = {1, 9, 3, 1};
    for (int k = 0; k < COUNT(lengths); k++)
        check_recipe(queue, (recipe){by_place(150, 700, 150), 2100, 2, .most = 3, .long_row = lengths[k]},
                     widths[k]);
    FOR_EACH_TYPE(type) {
        const recipe r = {1500, 300, 2, .most = 2, .long_row = by_place(1600, 20000, 1600)};
        const product p = product_random(queue, type, &r, type % 2 ? 1 : 10, BATCHLAS_NO_TRANS);
        check_routes(queue, &p);
    }
}

TEST(spmm_uneven_items) {
    check_recipe(queue, (recipe){45, 33, 5, .most = 7, .uneven = true, .dense_column = true, .spare = 11}, 3);
    check_recipe(queue, (recipe){5, 7, 40, .most = 4, .uneven = true, .spare = 1}, 1);
}

TEST(spmm_capacity_above_the_size) {
    check_recipe(queue, (recipe){2, 3, 4, .least = 4, .most = 9, .uneven = true, .spare = 50}, 2);
}

TEST(spmm_shared_operands) {
    for (sharing s = SHARED_PATTERN; s <= ONE_B; s++)
        check_recipe(queue, (recipe){33, 40, 3, .most = 6, .sharing = s, .spare = 2}, 2);
}

TEST(spmm_without_entries) {
    check_recipe(queue, (recipe){30, 4, 2, .spare = 5}, 2);
    check_recipe(queue, (recipe){30, 4, 2, .spare = 0}, 2);
    check_recipe(queue, (recipe){6, 0, 2, .spare = 3}, 2);
    check_recipe(queue, (recipe){0, 6, 2, .spare = 3}, 2);
    check_recipe(queue, (recipe){6, 6, 2, .most = 3}, 0);
}

TEST(spmm_zero_alpha_reads_neither_factor) {
    product p =
        product_random(queue, BATCHLAS_C64, &(recipe){9, 9, 2, .least = 1, .most = 3}, 2, BATCHLAS_TRANS);
    p.alpha = 0;
    p.b = operand_new(queue, BATCHLAS_C64, 9, 2, 2, PADDED);
    check_routes(queue, &p);
}

TEST(spmm_bad_item_leaves_its_neighbours) {
    for (int t = 0; t < 2; t++) {
        for (batchlas_route route = BATCHLAS_ROUTE_OWN; route <= BATCHLAS_ROUTE_VENDOR; route++) {
            const recipe r = {30, 30, 3, .least = 1, .most = 5, .spare = 4};
            const product p = product_random(queue, BATCHLAS_F64, &r, 1, transposes[t]);
            assert_ok(batchlas_queue_set_route(queue, route));
            for (int64_t i = 0; i < 30; i++)
                operand_set(p.b, i, 0, 1, NAN);
            operand_send(p.b);
            assert_ok(multiply(queue, &p));
            operand_fetch(p.c);
            int spoiled[3] = {0};
            for (int i = 0; i < 90; i++)
                spoiled[i / 30] += isnan(creal(operand_get(p.c, i % 30, 0, i / 30))) != 0;
            assert_that(!spoiled[0] && spoiled[1] && !spoiled[2], "the items have %d, %d and %d NaN",
                        spoiled[0], spoiled[1], spoiled[2]);
        }
    }
}

TEST(spmm_many_items) {
    const int64_t batches[] = {by_place(1000, 65536, 129), by_place(1001, 524281, 300)};
    for (int k = 0; k < 4; k++) {
        const recipe r = {2, 2, batches[k / 2], .most = 2};
        const product p = product_random(queue, BATCHLAS_F32 + k, &r, 1, transposes[k % 2]);
        check_routes(queue, &p);
        test_release();
    }
}

DEVICE_TEST(spmm_vendor_cuts_the_batch) {
    enum { CAP = 200000 };
    assert_ok(batchlas_queue_set_workspace_cap(queue, CAP));
    const recipe r = {60, 50, 41, .most = 9, .uneven = true, .spare = 3};
    for (int t = 0; t < COUNT(transposes); t++) {
        const product p = product_random(queue, BATCHLAS_C128, &r, 2, transposes[t]);
        check_routes(queue, &p);
        assert_string_equal(batchlas_queue_last_route(queue), "cusparse");
    }
    assert_in_range(batchlas_queue_workspace_bytes(queue), 1, CAP);
}

DEVICE_TEST(spmm_vendor_workspace_is_sized) {
    const product p = product_random(queue, BATCHLAS_F64, &(recipe){60, 50, 7, .most = 9}, 3, BATCHLAS_TRANS);
    size_t bytes = 0;
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    assert_ok(batchlas_queue_begin_sizing(queue));
    assert_ok(multiply(queue, &p));
    assert_ok(batchlas_queue_end_sizing(queue, &bytes));
    assert_untouched(p.c);
    assert_ok(multiply(queue, &p));
    check(&p);
    assert_int_equal(bytes, batchlas_queue_workspace_bytes(queue));
}

DEVICE_TEST(spmm_default_routes) {
    const recipe small = {64, 64, 9, .most = 7}, large = {by_place(0, 200000, 5000), 3000, 2, .most = 9};
    for (int k = 0; k < 4; k++) {
        const product p = product_random(queue, BATCHLAS_F64, k / 2 ? &large : &small, 2, transposes[k % 2]);
        assert_ok(multiply(queue, &p));
        assert_string_equal(batchlas_queue_last_route(queue), k == 3 ? "cusparse" : "own");
        check(&p);
        test_release();
    }
}

DEVICE_TEST(spmm_vendor_refuses_too_many_columns) {
    const recipe r = {1, 1, 1, .least = 1, .most = 1};
    const product p = product_random(queue, BATCHLAS_F32, &r, 65536, BATCHLAS_NO_TRANS);
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    assert_status(multiply(queue, &p), BATCHLAS_UNSUPPORTED, "65535 columns");
    assert_untouched(p.c);
}

#if TEST_WITH_CUDA
DEVICE_TEST(spmm_graph_replays_on_new_data) {
    cudaStream_t stream = batchlas_queue_stream(queue);
    const batchlas_route routes[] = {BATCHLAS_ROUTE_OWN, BATCHLAS_ROUTE_VENDOR, BATCHLAS_ROUTE_AUTO};
    for (int k = 0; k < 2 * COUNT(routes); k++) {
        const batchlas_route route = routes[k / 2];
        const recipe r = {route == BATCHLAS_ROUTE_AUTO ? 5000 : by_place(0, 3000, 40), 50, 3, .least = 1,
                          .most = 9};
        const product p = product_random(queue, BATCHLAS_F64, &r, 2, transposes[k % 2]);
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        test_case("route %d, transpose %d", (int)route, k % 2);
        assert_ok(batchlas_queue_set_route(queue, route));
        assert_ok(multiply(queue, &p));
        if (k % 2 && route != BATCHLAS_ROUTE_OWN)
            assert_string_equal(batchlas_queue_last_route(queue), "cusparse");
        operand_send(p.c);
        assert_false(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        const batchlas_status status = multiply(queue, &p);
        assert_false(cudaStreamEndCapture(stream, &graph));
        assert_untouched(p.c);
        if (k % 2 && route == BATCHLAS_ROUTE_VENDOR) {
            assert_false(cudaGraphDestroy(graph));
            assert_status(status, BATCHLAS_UNSUPPORTED, "graph capture");
            continue;
        }
        assert_ok(status);
        operand_set(p.a.values, 0, 0, 2, 7);
        operand_send(p.a.values);
        assert_false(cudaGraphInstantiate(&executable, graph, 0) || cudaGraphLaunch(executable, stream));
        check(&p);
        assert_false(cudaGraphExecDestroy(executable) || cudaGraphDestroy(graph));
    }
}
#endif

TEST(spmm_refuses_bad_arguments) {
    const batchlas_type type = BATCHLAS_F64;
    const product good =
        product_random(queue, type, &(recipe){5, 4, 2, .least = 1, .most = 3}, 3, transposes[0]);
    operand *wrong_b[] = {operand_new(queue, type, 5, 3, 2, PACKED), operand_new(queue, type, 4, 2, 2, PACKED),
                          operand_new(queue, BATCHLAS_F32, 4, 3, 2, PACKED)};
    const char *const causes[] = {"b has 5 rows", "columns", "F32"};
    product p = good;
    for (int k = 0; k < COUNT(wrong_b); k++) {
        p.b = wrong_b[k];
        assert_invalid(multiply(queue, &p), causes[k]);
    }
    p = good;
    p.trans = (batchlas_trans)BATCHLAS_UPPER;
    assert_invalid(multiply(queue, &p), "trans_a");
    assert_untouched(good.c);
}

static void free_csr(void *csr) { batchlas_csr_free(csr); }
static void free_matrix(void *matrix) { batchlas_matrix_free(matrix); }

/* The reference is the dense product with the same file read densely. */
static void check_file(batchlas_queue *queue, const char *path, batchlas_type type) {
    batchlas_csr *a = test_memory(1, sizeof *a);
    batchlas_matrix *dense = test_memory(1, sizeof *dense);
    test_defer(free_csr, a);
    test_defer(free_matrix, dense);
    *a = batchlas_csr_read(queue, path, &(batchlas_read_options){type, BATCHLAS_DEVICE});
    *dense = batchlas_matrix_read(queue, path, &(batchlas_read_options){.type = type});
    assert_ok(dense->view.error.status);
    for (int k = 0; k < by_place(3, 6, 6); k++) {
        const batchlas_trans trans = transposes[k % 3];
        const int64_t m = k % 3 ? a->view.cols : a->view.rows, inner = a->view.rows + a->view.cols - m;
        operand *b = operand_random(queue, type, inner, 2, 1, PADDED);
        operand *c = operand_random(queue, type, m, 2, 1, PADDED);
        const batchlas_scalar alpha = batchlas_real(-1.5), beta = batchlas_real(0.25);
        test_case("%s as %s, transpose %d, %s", path, type_name(type), k % 3, k / 3 ? "vendor" : "own");
        assert_ok(batchlas_queue_set_route(queue, k / 3 ? BATCHLAS_ROUTE_VENDOR : BATCHLAS_ROUTE_OWN));
        assert_ok(batchlas_spmm(queue, alpha, a->view, b->view, beta, c->view,
                                &(batchlas_spmm_options){.trans_a = trans}));
        assert_canaries(c);
        const double ratio =
            gemm_ratio(alpha, dense->view, trans, b->sent, BATCHLAS_NO_TRANS, beta, c->sent, c->fetched);
        assert_that(ratio < GEMM_RATIO_LIMIT, "the ratio is %g", ratio);
    }
    test_release();
}

TEST(spmm_collection) {
    static const char *const names[] = {"young1c",  "complex",  "LFAT5",     "ash219", "bcsstk01",
                                        "bcsstk02", "can___24", "full",      "nos4",   "full_symmetric",
                                        "plskz362", "west0067", "skew_int32"};
    for (int k = 0; k < COUNT(names); k++) {
        char name[64];
        snprintf(name, sizeof name, "collection/%s.mtx", names[k]);
        check_file(queue, test_data(name), k < 2 ? BATCHLAS_C128 : BATCHLAS_F64);
        check_file(queue, test_data(name), k < 2 ? BATCHLAS_C64 : BATCHLAS_F32);
    }
}
