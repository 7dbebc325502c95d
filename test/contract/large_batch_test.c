/* The entry-by-entry routines past the limits of a grid's second dimension and of 32-bit offsets. */
#include "support/held.h"

/* The items that are checked: all of them, or those listed. */
typedef struct sample {
    const int64_t *items;
    int64_t count;
} sample;

typedef double complex formula(int64_t i, int64_t j, int64_t item);

static void check(batchlas_queue *queue, const char *step, batchlas_view view, sample s, formula *wanted) {
    test_case("%s, %s, %" PRId64 " items, ld %" PRId64, step, type_name(view.type), view.batch, view.ld);
    for (int64_t k = 0; k < (s.items ? s.count : 1); k++) {
        const batchlas_view host = downloaded(queue, s.items ? batchlas_view_item(view, s.items[k]) : view);
        FOR_EACH_ENTRY(host, i, j, b)
            assert_entry(host, i, j, b, wanted(i, j, s.items ? s.items[k] : b));
    }
}

/* Small integers, so that every step is exact. The diagonal tells the items apart. */
static double complex label(int64_t item) { return (double)(item % 1021 + 4); }
static double complex sevens(int64_t i, int64_t j, int64_t item) { return 7; }
static double complex lower(int64_t i, int64_t j, int64_t item) { return i == j ? label(item) : i > j ? 2 : 0; }
static double complex upper(int64_t i, int64_t j, int64_t item) { return lower(j, i, item); }
static double complex symmetric(int64_t i, int64_t j, int64_t item) { return i == j ? label(item) : 2; }
static double complex sum(int64_t i, int64_t j, int64_t item) {
    return 3 * lower(i, j, item) - upper(i, j, item);
}
static double complex largest(int64_t i, int64_t j, int64_t item) { return label(item); }

static void check_random(batchlas_queue *queue, batchlas_view a) {
    assert_ok(batchlas_fill_random(queue, a, 9, NULL));
    const batchlas_view last = downloaded(queue, batchlas_view_item(a, a.batch - 1));
    const batchlas_view alone =
        held_matrix(batchlas_matrix_random(queue, a.type, a.rows, a.cols, batchlas_batch(1), 9,
                                           &(batchlas_random_options){.first_item = a.batch - 1}, NULL))
            ->view;
    FOR_EACH_ENTRY(last, i, j, b)
        assert_entry(last, i, j, b, entry_get(&alone, i, j, b));
}

/* a and b have square items of one shape and type. */
static void run_every_routine(batchlas_queue *queue, batchlas_view a, batchlas_view b, sample s) {
    operand *labels = operand_new(queue, a.type, 1, a.rows, a.batch, PACKED);
    FOR_EACH_ENTRY(labels->view, i, j, item)
        operand_set(labels, i, j, item, label(item));
    operand_send(labels);
    check_random(queue, a);
    assert_ok(batchlas_fill(queue, b, batchlas_real(7)));
    check(queue, "fill", b, s, sevens);
    assert_ok(batchlas_fill_triangular(queue, a, BATCHLAS_LOWER, batchlas_real(1), batchlas_real(2)));
    assert_ok(batchlas_fill_diagonal(queue, a, operand_vector(labels), 0));
    check(queue, "triangular and diagonal fills", a, s, lower);
    assert_ok(batchlas_transpose(queue, a, b));
    check(queue, "transpose", b, s, upper);
    assert_ok(batchlas_add(queue, batchlas_real(3), a, batchlas_real(-1), b, NULL));
    check(queue, "add", b, s, sum);
    assert_ok(batchlas_hermitize(queue, a, BATCHLAS_LOWER));
    assert_ok(batchlas_copy(queue, a, b));
    check(queue, "hermitize and copy", b, s, symmetric);
    assert_ok(batchlas_triangularize(queue, b, BATCHLAS_UPPER, BATCHLAS_NON_UNIT));
    operand *pointers = operand_new(queue, BATCHLAS_F64, a.batch, 1, 1, PACKED);
    assert_ok(batchlas_fill_pointers(queue, b, pointers->view.data));
    assert_ok(batchlas_gather(queue, pointers->view.data, batchlas_ld(b.ld), a));
    check(queue, "triangularize and gather", a, s, upper);
    operand *norms = operand_new(queue, type_real(a.type), 1, 1, a.batch, PACKED);
    assert_ok(batchlas_norm(queue, a, operand_vector(norms), &(batchlas_norm_options){BATCHLAS_NORM_MAX}));
    check(queue, "norm", norms->view, (sample){0}, largest);
}

static void run_tiny_items(batchlas_queue *queue, batchlas_type type, int64_t batch, layout l) {
    operand *a = operand_new(queue, type, 2, 2, batch, l), *b = operand_new(queue, type, 2, 2, batch, l);
    run_every_routine(queue, a->view, b->view, (sample){0});
    assert_canaries(a);
    assert_canaries(b);
    test_release();
}

TEST(large_batch_of_65536_tiny_items) { run_tiny_items(queue, BATCHLAS_F32, 65536, PACKED); }

TEST_ON(ON_HOST | ON_GPU, large_batch_of_524281_tiny_items) {
    run_tiny_items(queue, BATCHLAS_F64, 524281, PACKED);
    run_tiny_items(queue, BATCHLAS_C64, 524281, (layout){1, 0, true});
}

/* Item 8,192 starts 2^31 entries in. Each owner has a spare item at both ends, which must stay as it is. */
GPU_TEST(large_batch_of_8209_floats_of_512_by_512) {
    enum { N = 512, ITEMS = 8209 };
    static const int64_t items[] = {0, 1, 2048, 4096, 8191, 8192, ITEMS - 1}, spares[] = {0, ITEMS + 1};
    batchlas_view whole[2], views[2];
    for (int k = 0; k < 2; k++) {
        whole[k] =
            held_matrix(batchlas_matrix_create(queue, BATCHLAS_F32, N, N, batchlas_batch(ITEMS + 2), ON_DEVICE))
                ->view;
        views[k] = batchlas_view_items(whole[k], batchlas_range(1, ITEMS + 1));
        for (int end = 0; end < 2; end++)
            assert_ok(batchlas_fill(queue, batchlas_view_item(whole[k], spares[end]), batchlas_real(7)));
    }
    const sample some = {items, COUNT(items)};
    run_every_routine(queue, views[0], views[1], some);
    const batchlas_slice rest = batchlas_from(1);
    run_every_routine(queue, batchlas_view_block(views[0], rest, rest),
                      batchlas_view_block(views[1], rest, rest), some);
    for (int k = 0; k < 2; k++) {
        check(queue, "the first row, outside the block", batchlas_view_rows(views[k], batchlas_range(0, 1)),
              some, upper);
        check(queue, "the spare items", whole[k], (sample){spares, 2}, sevens);
    }
    const batchlas_view wide =
        held_matrix(batchlas_matrix_astype(queue, views[0], BATCHLAS_F64, ON_DEVICE))->view;
    check(queue, "astype", wide, some, upper);
}

/* Few small items share a block of threads, so here the offsets within one block pass 2^32. */
GPU_TEST(large_batch_stride_between_tiny_items) {
    static const int64_t items[] = {0, 1, 2};
    const int64_t stride = (INT64_C(1) << 31) + 7;
    const batchlas_vector *memory =
        held_vector(batchlas_vector_create(queue, BATCHLAS_F32, 2 * stride + 18, batchlas_batch(1),
                                           &(batchlas_vector_options){.memory = BATCHLAS_DEVICE}));
    const batchlas_view both =
        batchlas_view_in_span(batchlas_vector_view_span(memory->view), 6, 3, batchlas_batch(3), batchlas_ld(0),
                              batchlas_stride(stride));
    run_every_routine(queue, batchlas_view_rows(both, batchlas_range(0, 3)),
                      batchlas_view_rows(both, batchlas_from(3)), (sample){items, COUNT(items)});
}
