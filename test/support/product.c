#include "support/product.h"

#include "core/view.h"
#include "support/held.h"
#include "support/ratios.h"

enum { A, B, C };

static bool transposed(const product *p, int which) {
    if (p->as_gemv && which != A)
        return true;
    const batchlas_trans trans = which == A ? p->trans_a : which == B ? p->trans_b : BATCHLAS_NO_TRANS;
    return (trans == BATCHLAS_TRANS || trans == BATCHLAS_CONJ_TRANS) != p->row_major;
}

static bool broadcast(const product *p, int which) {
    return which == A ? p->broadcast_a : which == B && p->broadcast_b;
}

static bool disagrees(const product *p, int64_t item) {
    return p->disagree_every && item % p->disagree_every == p->disagree_every - 1;
}

int64_t random_extent(int64_t capacity) {
    const int64_t choice = random_int(0, 7);
    return choice == 0 ? 0 : choice == 1 ? capacity : random_int(0, capacity);
}

static void stored_shape(const product *p, int which, const int64_t *mnk, int64_t *rows, int64_t *cols) {
    const int64_t height = mnk[which == B ? 2 : 0], width = mnk[which == A ? 2 : 1];
    *rows = transposed(p, which) ? width : height;
    *cols = transposed(p, which) ? height : width;
}

static void choose_extents(product *p) {
    for (int which = A; which <= C; which++) {
        p->rows[which] = test_memory((size_t)p->batch, sizeof(int32_t));
        p->cols[which] = test_memory((size_t)p->batch, sizeof(int32_t));
    }
    const bool fixed[] = {p->broadcast_a, p->broadcast_b, p->broadcast_a || p->broadcast_b};
    for (int64_t item = 0; item < p->batch; item++) {
        int64_t mnk[] = {p->m, p->n, p->k}, rows, cols;
        for (int i = 0; i < 3; i++)
            mnk[i] = p->mixed && !fixed[i] && !(p->as_gemv && i == 1) ? random_extent(mnk[i]) : mnk[i];
        for (int which = A; which <= C; which++) {
            stored_shape(p, which, mnk, &rows, &cols);
            p->rows[which][item] = (int32_t)rows;
            p->cols[which][item] = (int32_t)cols;
        }
    }
}

static operand *make_operand(batchlas_queue *queue, const product *p, int which, layout l, bool read) {
    int64_t rows, cols;
    stored_shape(p, which, (const int64_t[]){p->m, p->n, p->k}, &rows, &cols);
    operand *o = operand_new(queue, p->type, rows, cols, broadcast(p, which) ? 1 : p->batch, l);
    for (int64_t item = 0; read && p->batch && item < o->view.batch; item++)
        for (int64_t j = 0; j < p->cols[which][item]; j++)
            for (int64_t i = 0; i < p->rows[which][item]; i++)
                operand_set(o, i, j, item, random_entry(p->type));
    operand_send(o);
    return o;
}

/* Each extent has to equal one other, so a change to any of the six is a disagreement. */
static void spoil_extents(product *p) {
    static const int32_t changes[] = {1, -1, 1000000, -1000000};
    for (int64_t item = 0; item < p->batch; item++) {
        if (!disagrees(p, item))
            continue;
        int which = (int)random_int(A, C);
        which = broadcast(p, which) || (p->as_gemv && p->broadcast_b) ? C : which;
        const bool is_vector = p->as_gemv && which != A;
        int32_t *extents = !is_vector && random_int(0, 1) ? p->rows[which] : p->cols[which];
        extents[item] += changes[random_int(0, COUNT(changes) - 1)];
    }
}

static void describe(const product *p) {
    const layout *a = &p->layout_a, *b = &p->layout_b, *c = &p->layout_c;
    test_case("%s %s, m %d n %d k %d, batch %d, %c%c, alpha %g%+gi, beta %g%+gi, pad/gap/misaligned a %d/%d/%d "
              "b %d/%d/%d c %d/%d/%d%s%s%s%s",
              p->as_gemv ? "gemv" : "gemm", type_name(p->type), (int)p->m, (int)p->n, (int)p->k, (int)p->batch,
              "NTC"[p->trans_a ? p->trans_a - BATCHLAS_NO_TRANS : 0],
              "NTC"[p->trans_b ? p->trans_b - BATCHLAS_NO_TRANS : 0], creal(p->alpha), cimag(p->alpha),
              creal(p->beta), cimag(p->beta), (int)a -> pad, (int)a -> gap, a -> misaligned, (int)b -> pad,
              (int)b -> gap, b -> misaligned, (int)c -> pad, (int)c -> gap, c -> misaligned,
              p -> broadcast_a ? ", a broadcast" : "", p->broadcast_b ? ", b broadcast" : "",
              p->row_major ? ", row-major" : "", p->mixed ? ", mixed" : "");
}

void product_prepare(batchlas_queue *queue, product *p) {
    p->alpha = rounded_to(p->type, p->alpha);
    p->beta = rounded_to(p->type, p->beta);
    describe(p);
    choose_extents(p);
    p->a = make_operand(queue, p, A, p->layout_a, p->alpha != 0);
    p->b = make_operand(queue, p, B, p->layout_b, p->alpha != 0);
    p->c = make_operand(queue, p, C, p->layout_c, p->beta != 0);
    p->info = p->with_info ? operand_new(queue, BATCHLAS_I32, 1, 1, p->batch, p->layout_c) : NULL;
    spoil_extents(p);
    const operand *const operands[] = {p->a, p->b, p->c};
    for (int which = A; which <= C; which++) {
        batchlas_view *view = &p->views[which];
        *view = operands[which]->view;
        if (broadcast(p, which))
            *view = batchlas_view_broadcast(*view, batchlas_batch(p->batch));
        else if (p->mixed)
            *view = batchlas_view_with_active(*view, device_ints(queue, p->rows[which], p->batch),
                                              device_ints(queue, p->cols[which], p->batch));
    }
}

batchlas_status product_call(batchlas_queue *queue, const product *p) {
    batchlas_gemm_options options = {.trans_a = p->trans_a, .trans_b = p->trans_b};
    if (p->row_major)
        options.order = BATCHLAS_ROW_MAJOR;
    if (p->info)
        options.info = operand_vector(p->info);
    if (p->as_gemv)
        return batchlas_gemv(queue, as_scalar(p->alpha), p->views[A], batchlas_row_as_vector(p->views[B]),
                             as_scalar(p->beta), batchlas_row_as_vector(p->views[C]),
                             &(batchlas_gemv_options){.trans = p->trans_a, .info = options.info});
    return batchlas_gemm(queue, as_scalar(p->alpha), p->views[A], p->views[B], as_scalar(p->beta), p->views[C],
                         &options);
}

/* An item as the caller thinks of it. Row-major ones are transposed here, so the library's swap is not trusted.
 */
static batchlas_view logical_item(const product *p, int which, batchlas_view mirror, int64_t item) {
    const batchlas_view stored =
        item_block(mirror, broadcast(p, which) ? 0 : item, p->rows[which][item], p->cols[which][item]);
    if (!p->row_major && !(p->as_gemv && which != A))
        return stored;
    const batchlas_view copy = {.data =
                                    test_memory((size_t)(stored.rows * stored.cols), sizeof(double complex)),
                                .type = p->type,
                                .rows = stored.cols,
                                .cols = stored.rows,
                                .batch = 1,
                                .ld = stored.cols};
    for (int64_t j = 0; j < copy.cols; j++)
        for (int64_t i = 0; i < copy.rows; i++)
            entry_set(&copy, i, j, 0, entry_get(&stored, j, i, 0));
    return copy;
}

void product_check(const product *p) {
    describe(p);
    int32_t *written_rows = test_memory((size_t)p->batch, sizeof(int32_t));
    for (int64_t item = 0; item < p->batch; item++)
        written_rows[item] = disagrees(p, item) ? 0 : p->rows[C][item];
    assert_untouched(p->a);
    assert_untouched(p->b);
    assert_canaries_outside(p->c, written_rows, p->cols[C]);
    if (p->info)
        assert_canaries(p->info);
    for (int64_t item = 0; item < p->batch; item++) {
        if (p->info) {
            const int info = (int)creal(operand_get(p->info, 0, 0, item));
            assert_that(info == (disagrees(p, item) ? BATCHLAS_INFO_SHAPES_DISAGREE : 0),
                        "item %" PRId64 " has info %d", item, info);
        }
        if (disagrees(p, item))
            continue;
        const double ratio =
            gemm_ratio(as_scalar(p->alpha), logical_item(p, A, p->a->sent, item), p->trans_a,
                       logical_item(p, B, p->b->sent, item), p->trans_b, as_scalar(p->beta),
                       logical_item(p, C, p->c->sent, item), logical_item(p, C, p->c->fetched, item));
        assert_that(ratio < GEMM_RATIO_LIMIT, "item %" PRId64 " (c is %d x %d) has the ratio %g on route %s",
                    item, p->rows[C][item], p->cols[C][item], ratio, batchlas_queue_last_route(p->c->queue));
    }
}

void product_test(batchlas_queue *queue, product p) {
    product_prepare(queue, &p);
    assert_ok(product_call(queue, &p));
    assert_ok(batchlas_queue_wait(queue));
    product_check(&p);
    test_release();
}

static double complex random_factor(batchlas_type type) {
    const int64_t choice = random_int(0, 9);
    return choice == 0 ? 0 : choice == 1 ? 1 : random_entry(type);
}

product random_product(batchlas_type type, int64_t largest, int64_t batch) {
    product p = {.type = type, .batch = batch};
    p.m = random_int(1, largest);
    p.n = random_int(1, largest);
    p.k = random_int(1, largest);
    p.alpha = random_factor(type);
    p.beta = random_int(0, 2) ? random_factor(type) : 0;
    p.trans_a = (batchlas_trans)random_int(BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    p.trans_b = (batchlas_trans)random_int(BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    if (random_int(0, 2)) {
        p.layout_a = random_layout();
        p.layout_b = random_layout();
        p.layout_c = random_layout();
    }
    p.broadcast_a = !random_int(0, 5);
    p.broadcast_b = !random_int(0, 5);
    p.row_major = !random_int(0, 4);
    p.with_info = random_int(0, 1);
    return p;
}

void spread_past_32_bits(batchlas_queue *queue, batchlas_view views[3]) {
    const batchlas_view large = held_matrix(batchlas_matrix_create(queue, views[0].type, 512, 512,
                                                                   batchlas_batch(views[0].batch), ON_DEVICE))
                                    ->view;
    for (int64_t i = 0; i < 3; i++) {
        const batchlas_view block = batchlas_view_block(large, batchlas_from(512 - views[i].rows),
                                                        batchlas_range(100 * i, 100 * i + views[i].cols));
        assert_ok(batchlas_copy(queue, views[i], block));
        views[i] = block;
    }
}
