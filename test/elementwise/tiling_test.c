/* The entry-by-entry kernels against the host's loops, on shapes that are cut into tiles in every way. */
#include "support/operand.h"

/* Runs of items, groups of columns, parts of columns, single rows, and each with a ragged last tile. */
static const int64_t shapes[][3] = {{1, 1, 4200},  {5, 5, 500},  {2, 3, 1100}, {32, 32, 7},  {100, 100, 2},
                                    {131, 131, 2}, {1, 9001, 2}, {9001, 1, 2}, {4099, 3, 1}, {3, 4099, 2}};

typedef enum step {
    FILL,
    BANDS,
    RANDOM,
    RANDOM_TRIANGULAR,
    DIAGONAL,
    COPY,
    CONVERT,
    ADD,
    TRIANGULARIZE,
    TRANSPOSE,
    ADD_TRANSPOSED,
    RANDOM_HERMITIAN,
    HERMITIZE,
    STEPS
} step;

/* The factors are powers of two, so that a fused multiply-add gives the same bits. */
static batchlas_status apply(batchlas_queue *queue, step s, batchlas_view from, batchlas_view to) {
    const batchlas_scalar half = batchlas_real(0.5), two = batchlas_real(-2), one = batchlas_real(1);
    switch (s) {
    case FILL:
        return batchlas_fill(queue, to, two);
    case BANDS:
        return batchlas_fill_tridiagonal(queue, to, half, two, one);
    case RANDOM:
        return batchlas_fill_random(queue, to, 7, NULL);
    case RANDOM_TRIANGULAR:
    case RANDOM_HERMITIAN:
        return batchlas_fill_random(queue, to, 7,
                                    &(batchlas_random_options){.structure = s == RANDOM_HERMITIAN
                                                                                ? BATCHLAS_HERMITIAN
                                                                                : BATCHLAS_TRIANGULAR,
                                                               .first_item = 3});
    case DIAGONAL:
        return batchlas_fill_diagonal(queue, to, batchlas_view_row(from, 0, batchlas_all()), -(to.rows / 3));
    case ADD:
        return batchlas_add(queue, half, from, two, to, NULL);
    case TRIANGULARIZE:
        return batchlas_triangularize(queue, to, BATCHLAS_UPPER, BATCHLAS_UNIT);
    case TRANSPOSE:
        return batchlas_conj_transpose(queue, from, to);
    case ADD_TRANSPOSED:
        return batchlas_add(queue, two, from, one, to, &(batchlas_add_options){.trans_a = BATCHLAS_TRANS});
    case HERMITIZE:
        return batchlas_hermitize(queue, to, BATCHLAS_LOWER);
    default:
        return batchlas_copy(queue, from, to);
    }
}

/* One operand, as the device and the host see it. */
typedef struct twins {
    operand *o;
    batchlas_view device, host;
} twins;

static twins twins_new(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols, int64_t batch,
                       layout l, bool mixed) {
    operand *o = operand_random(queue, type, rows, cols, batch, l);
    if (!mixed)
        return (twins){o, o->view, o->sent};
    int32_t *sizes = test_memory(2 * (size_t)batch, sizeof *sizes);
    for (int64_t k = 0; k < 2 * batch; k++)
        sizes[k] = (int32_t)random_int((k < batch ? rows : cols) / 2, k < batch ? rows : cols);
    return (twins){o,
                   batchlas_view_with_active(o->view, device_ints(queue, sizes, batch),
                                             device_ints(queue, sizes + batch, batch)),
                   batchlas_view_with_active(o->sent, batchlas_span_of(BATCHLAS_PTR(sizes), batch),
                                             batchlas_span_of(BATCHLAS_PTR(sizes + batch), batch))};
}

static batchlas_queue *host_queue(void) {
    batchlas_queue *host;
    assert_ok(batchlas_queue_create_host(&host));
    return host;
}

/* The host works in the mirror of what was sent, which then holds what must come back. */
static void compare(batchlas_queue *queue, step s, batchlas_type type, const int64_t shape[3], layout l,
                    bool mixed) {
    const bool transposed = s == TRANSPOSE || s == ADD_TRANSPOSED;
    const batchlas_type from_type = s != CONVERT ? type : type == BATCHLAS_F32 ? BATCHLAS_F64 : BATCHLAS_F32;
    const twins from = twins_new(queue, from_type, shape[transposed], shape[!transposed], shape[2], l, mixed),
                to = twins_new(queue, type, shape[0], shape[1], shape[2], l, mixed);
    assert_ok(apply(queue, s, from.device, to.device));
    batchlas_queue *host = host_queue();
    const batchlas_status status = apply(host, s, from.host, to.host);
    batchlas_queue_destroy(host);
    assert_ok(status);
    assert_untouched(to.o);
    test_release();
}

DEVICE_TEST(tiling_gives_the_hosts_bits) {
    const layout layouts[] = {PACKED, {.misaligned = true}, PADDED, PACKED};
    for (int k = 0; k < COUNT(shapes); k++) {
        for (step s = 0; s < (shapes[k][0] == shapes[k][1] ? STEPS : RANDOM_HERMITIAN); s++) {
            for (int l = 0; l < COUNT(layouts); l++) {
                const batchlas_type type = type_for(k + (int)s + l);
                test_case("shape %d, step %d, layout %d, type %d", k, s, l, type);
                compare(queue, s, type, shapes[k], layouts[l], l == 3);
            }
        }
    }
}

DEVICE_TEST(tiling_joins_the_norms_of_pieces) {
    const int64_t large[][3] = {{150, 230, 3}, {1, 66001, 2}, {66001, 1, 2},
                                {17000, 2, 2}, {2, 17000, 2}, {3, 7, 70}};
    for (int k = 0; k < 4 * COUNT(large); k++) {
        const int64_t *shape = large[k / 4];
        const batchlas_type type = type_for(k);
        const bool single = type == BATCHLAS_F32 || type == BATCHLAS_C64;
        const twins a = twins_new(queue, type, shape[0], shape[1], shape[2], PADDED, k % 3 == 0);
        for (batchlas_norm_options o = {BATCHLAS_NORM_FROBENIUS}; o.kind <= BATCHLAS_NORM_MAX; o.kind++) {
            test_case("shape %d, type %d, kind %d", k / 4, type, o.kind);
            operand *norms = operand_new(queue, single ? BATCHLAS_F32 : BATCHLAS_F64, 1, 1, shape[2], PADDED);
            batchlas_vector_view vector = operand_vector(norms);
            assert_ok(batchlas_norm(queue, a.device, vector, &o));
            assert_canaries(norms);
            vector.data = norms->sent.data;
            batchlas_queue *host = host_queue();
            const batchlas_status status = batchlas_norm(host, a.host, vector, &o);
            batchlas_queue_destroy(host);
            assert_ok(status);
            for (int64_t item = 0; item < shape[2]; item++) {
                const double got = creal(operand_get(norms, 0, 0, item)),
                             wanted = creal(operand_sent(norms, 0, 0, item));
                assert_that(fabs(got - wanted) <= (single ? 0x1p-23 : 30 * 0x1p-53) * wanted,
                            "item %" PRId64 " has the norm %.17g, not %.17g", item, got, wanted);
            }
        }
        test_release();
    }
}
