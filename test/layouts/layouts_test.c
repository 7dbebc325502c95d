/* Every dense routine on pointer arrays, offsets, lds for each item, mixed sizes and broadcasts. The reference
 * is LAPACK on each item alone, through a host queue and a plain view. */
#include "layouts/routines.h"
#include "support/product.h"
#include "support/routes.h"
#include "support/svd_ratios.h"

#include <ctype.h>
#include <string.h>

typedef struct layout_case {
    const routine *routine;
    batchlas_type type;
    int64_t m, n, r, batch;
    bool mixed;
    int64_t others_to; /* on mixed sizes, if it is not 0: all items but two are at most this large */
    bool one_ld, shares, spoils;
    bool may_refuse;

    int32_t *ms, *ns, *rs;
    int count;
    int64_t bad; /* the item that is, or -1 */
    scattered *operands[MOST_OPERANDS];
    arguments given;
} layout_case;

static int64_t dimension(char letter, int64_t m, int64_t n, int64_t r) {
    static const char letters[] = "mnrkxe1v3";
    const int64_t values[] = {m, n, r, m < n ? m : n, m < n ? n : m, m ? m - 1 : 0, 1, 1, 3};
    return values[strchr(letters, tolower(letter)) - letters];
}

static int64_t axis(const layout_case *c, int k, int which, int64_t m, int64_t n, int64_t r) {
    const char *shape = c->routine->operands[k].shape;
    return dimension(shape[isupper(shape[0]) && c->given.flags[0] ? 1 - which : which], m, n, r);
}

static void draw_sizes(layout_case *c) {
    if (c->routine->tall)
        c->m = c->m < c->n + c->r ? c->n + c->r : c->m;
    c->ms = test_memory(3 * (size_t)c->batch, sizeof *c->ms);
    c->ns = c->ms + c->batch;
    c->rs = c->ns + c->batch;
    for (int64_t item = 0; item < c->batch; item++) {
        const int64_t most = c->others_to && item > 1 ? c->others_to : INT64_MAX,
                      least = c->others_to && item < 2 ? 2 : 0;
        const int64_t capacities[] = {c->m, c->n, c->r};
        int32_t *const sizes[] = {&c->ms[item], &c->ns[item], &c->rs[item]};
        for (int k = 0; k < 3; k++) {
            const int64_t capacity = capacities[k] < most ? capacities[k] : most;
            *sizes[k] = (int32_t)(!c->mixed ? capacity
                                  : least   ? random_int((capacity + 1) / (item + 1) - !item, capacity)
                                            : random_extent(capacity));
        }
        if (c->routine->tall) {
            c->ns[item] = c->ns[item] < c->ms[item] ? c->ns[item] : c->ms[item];
            c->rs[item] = c->rs[item] < c->ms[item] - c->ns[item] ? c->rs[item] : c->ms[item] - c->ns[item];
        }
    }
}

static void set_content(batchlas_view v, content what, bool vector) {
    const int64_t side = v.rows < v.cols ? v.rows : v.cols,
                  turn = what == SHUFFLED && side ? random_int(0, side - 1) : 0;
    const double weight = what == RANDOM ? 1 : 0.3 / sqrt((double)(v.rows + v.cols));
    for (int64_t j = 0; what != BLANK && j < v.cols; j++)
        for (int64_t i = 0; i < v.rows; i++) {
            const bool diagonal = what != RANDOM && (vector || (j < side && i == (j + turn) % side));
            const bool mirrored = what == GRADED && i < j && j < v.rows;
            entry_set(&v, i, j, 0,
                      what == TRIANGLE && i > j ? 0
                      : diagonal ? (what >= GRADED ? 2.0 * (double)(j + 1) : 2 + 0.1 * random_real())
                      : mirrored ? conj(entry_get(&v, j, i, 0))
                                 : weight * random_entry(v.type));
        }
}

static void make_operand(batchlas_queue *queue, layout_case *c, int k, bool spoils) {
    const operand_spec *spec = &c->routine->operands[k];
    const bool shared = c->shares && k < c->routine->shared, vector = spec->shape[0] == 'v';
    const int64_t batch = shared ? 1 : c->batch;
    int32_t *rows = test_memory(2 * (size_t)batch, sizeof *rows), *cols = rows + batch;
    for (int64_t item = 0; item < batch; item++) {
        rows[item] = (int32_t)axis(c, k, 0, c->ms[item], c->ns[item], c->rs[item]);
        cols[item] = (int32_t)axis(c, k, 1, c->ms[item], c->ns[item], c->rs[item]);
    }
    holding how = random_holding(c->one_ld);
    how.start = shared || (c->shares && random_int(0, 3)) ? BY_STRIDE : how.start;
    /* Vectors may lend their leading entries, unless their size is what the call asks for. */
    const bool lends = vector && (isdigit(spec->shape[1]) || (spec->shape[1] != 'n' && k && random_int(0, 1)));
    scattered *s = c->operands[k] = scattered_new(
        queue, (scattered){.type = spec->type == BATCHLAS_F64                               ? type_real(c->type)
                                   : spec->type == BATCHLAS_C128 && type_is_single(c->type) ? BATCHLAS_C64
                                   : spec->type                                             ? spec->type
                                                                                            : c->type,
                           .rows = axis(c, k, 0, c->m, c->n, c->r),
                           .cols = axis(c, k, 1, c->m, c->n, c->r),
                           .batch = batch,
                           .item_rows = rows,
                           .item_cols = cols,
                           .vector = vector,
                           .extents = c->mixed && !lends,
                           .how = how,
                           .bad_item = spoils && !shared ? random_int(1, batch) : 0});
    c->bad = s->has_bad_item ? s->bad_item - 1 : c->bad;
    c->given.v[k] = shared ? batchlas_view_broadcast(s->view, batchlas_batch(c->batch)) : s->view;
    for (int64_t item = 0; item < batch; item++)
        set_content(scattered_sent(s, item), spec->content, vector);
}

static arguments item_arguments(const layout_case *c, int64_t item) {
    arguments x = c->given;
    x.info = (batchlas_vector_view){0};
    for (int k = 0; k < c->count; k++)
        x.v[k] = scattered_sent(c->operands[k], c->operands[k]->batch == c->batch ? item : 0);
    return x;
}

static void compare(const layout_case *c, int k, int64_t item) {
    const batchlas_view wanted = scattered_sent(c->operands[k], item),
                        got = scattered_fetched(c->operands[k], item);
    if (c->routine->full_svd && k >= 2) {
        assert_that(!got.rows || orthonormality_ratio(got, false) < 30, "operand %d of item %d is not unitary",
                    k, (int)item);
        return;
    }
    double largest = 1;
    for (int64_t at = 0; at < got.rows * got.cols; at++)
        largest = fmax(largest, cabs(entry_get(&wanted, at % got.rows, at / got.rows, 0)));
    const double limit = got.type == BATCHLAS_I32 ? 0
                                                  : 30 * (double)(1 + c->ms[item] + c->ns[item] + c->rs[item]) *
                                                        type_epsilon(c->type) * largest;
    for (int64_t j = 0; j < got.cols; j++)
        for (int64_t i = 0; i < got.rows; i++) {
            const double complex x = entry_get(&got, i, j, 0), y = entry_get(&wanted, i, j, 0);
            const double error = c->routine->moduli ? fabs(cabs(x) - cabs(y)) : cabs(x - y);
            assert_that(error <= limit || (isnan(creal(x)) && isnan(creal(y))),
                        "entry (%d, %d) of operand %d of item %d, of sizes %d, %d and %d, is %g, not %g",
                        (int)i, (int)j, k, (int)item, c->ms[item], c->ns[item], c->rs[item], creal(x),
                        creal(y));
        }
}

static void check_full_svd(const layout_case *c, int64_t item) {
    batchlas_view f[4];
    for (int k = 0; k < 4; k++)
        f[k] = scattered_fetched(c->operands[k], item);
    assert_that(!f[1].cols || svd_residual_ratio(f[0], f[1], f[2], f[3]) < 30,
                "the factors of item %d are not its own", (int)item);
}

static void check(batchlas_queue *host, layout_case *c) {
    for (int k = 0; k < c->count; k++)
        scattered_fetch(c->operands[k], c->routine->operands[k].written, c->bad);
    for (int64_t item = 0; item < c->batch; item++) {
        if (item == c->bad)
            continue;
        const arguments x = item_arguments(c, item);
        assert_ok(c->routine->call(host, &x));
        assert_ok(batchlas_queue_wait(host));
        for (int k = 0; k < c->count; k++)
            if (c->routine->operands[k].written && (k || !c->routine->idles || c->rs[item]))
                compare(c, k, item);
        if (c->routine->full_svd)
            check_full_svd(c, item);
    }
}

/* An operand that the flags leave unused cannot be bad.  */
static int operand_to_spoil(const layout_case *c) {
    const bool may_be_unused = c->routine->moduli && c->given.flags[1];
    return !c->spoils ? -1 : may_be_unused ? 0 : (int)random_int(0, c->count - 1);
}

static void destroy_queue(void *queue) { batchlas_queue_destroy(queue); }

static void run_case(batchlas_queue *queue, layout_case c) {
    batchlas_queue *host = NULL;
    assert_ok(batchlas_queue_create_host(&host));
    test_defer(destroy_queue, host);
    c.type = c.routine->real ? type_real(c.type) : c.type;
    c.m += c.routine->real && c.m == 1; /* e is not empty */
    c.bad = -1;
    for (int k = 0; k < 3; k++)
        c.given.flags[k] = random_int(0, 1);
    while (c.count < MOST_OPERANDS && c.routine->operands[c.count].shape)
        c.count++;
    draw_sizes(&c);
    test_case("%s %s, %d x %d x %d, batch %d, mixed %d, shares %d, flags %d%d%d", c.routine->name,
              type_name(c.type), (int)c.m, (int)c.n, (int)c.r, (int)c.batch, c.mixed, c.shares,
              c.given.flags[0], c.given.flags[1], c.given.flags[2]);
    const int spoilt = operand_to_spoil(&c);
    for (int k = 0; k < c.count; k++)
        make_operand(queue, &c, k, k == spoilt);
    for (int64_t item = 0; c.routine->prepare && item < c.operands[0]->batch; item++) {
        const arguments x = item_arguments(&c, item);
        assert_ok(c.routine->prepare(host, &x));
    }
    for (int k = 0; k < c.count; k++)
        operand_send(c.operands[k]->memory);
    operand *info = !c.routine->entrywise && random_int(0, 1)
                        ? operand_new(queue, BATCHLAS_I32, 1, 1, c.batch, random_layout())
                        : NULL;
    c.given.info = info ? operand_vector(info) : (batchlas_vector_view){0};

    const batchlas_status status = c.routine->call(queue, &c.given);
    if (status == BATCHLAS_UNSUPPORTED && c.may_refuse) {
        for (int k = 0; k < c.count; k++)
            scattered_fetch(c.operands[k], false, -1);
        test_release();
        return;
    }
    assert_ok(status);
    /* To an entrywise call, a bad extent of a strided view only makes the item empty. */
    const bool silent =
        c.routine->entrywise && !c.routine->flags_extents && c.bad >= 0 && c.operands[spoilt]->view.data;
    if (c.bad >= 0 && !info && !silent)
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "1 item failed");
    assert_ok(batchlas_queue_wait(queue));
    if (info)
        assert_canaries(info);
    for (int64_t item = 0; info && item < c.batch; item++)
        assert_that(operand_get(info, 0, 0, item) == (item == c.bad ? BATCHLAS_INFO_SHAPES_DISAGREE : 0),
                    "item %d has the info %g", (int)item, creal(operand_get(info, 0, 0, item)));
    if (!silent)
        check(host, &c);
    test_release();
}

#define FOR_EACH_ROUTINE(each) for (const routine *each = routines; (each)->name; (each)++)

static layout_case random_case(const routine *r, int64_t largest, int64_t batch) {
    layout_case c = {.routine = r, .type = type_for(random_int(0, 3)), .batch = batch};
    c.m = random_int(1, largest);
    c.n = random_int(1, largest);
    c.r = random_int(1, random_int(0, 1) ? 3 : largest);
    c.spoils = random_int(0, 1);
    return c;
}

/* The vendor has no LU without pivoting, and none for items that are not square. */
ROUTE_TEST(layouts_of_one_size_and_one_ld) {
    FOR_EACH_ROUTINE(r)
    for (int round = 0; round < by_place(20, 12, is_vendor(route) ? 2 : 4); round++) {
        layout_case c = random_case(r, round % 2 ? 9 : by_place(40, 70, 36), random_int(1, by_place(5, 40, 5)));
        c.one_ld = true;
        c.may_refuse = is_vendor(route) && (r->own_only || !strncmp(r->name, "getrf", 5));
        run_case(queue, c);
    }
}

/* Our own route sorts every batch into classes, and the automatic one only large batches. */
ROUTE_TEST(layouts_of_mixed_sizes_or_lds) {
    FOR_EACH_ROUTINE(r)
    for (int round = 0; round < (is_vendor(route) ? 1 : by_place(40, 16, 6)); round++) {
        layout_case c = random_case(r, round % 2 ? 9 : by_place(40, 70, 26), random_int(1, by_place(8, 40, 8)));
        c.mixed = round % 3 != 2;
        c.may_refuse = is_vendor(route);
        run_case(queue, c);
    }
}

ROUTE_TEST(layouts_with_shared_operands) {
    FOR_EACH_ROUTINE(r)
    for (int round = 0; r->shared && round < by_place(8, 24, is_vendor(route) ? 2 : 8); round++) {
        layout_case c =
            random_case(r, round % 2 ? 9 : by_place(40, 130, 40), random_int(1, by_place(5, 300, 20)));
        c.shares = c.one_ld = true;
        c.may_refuse = is_vendor(route) && r->own_only;
        c.r = round % 4 < 2 ? 1 : c.r;
        run_case(queue, c);
    }
}

static bool is_one_of(const routine *r, const char *names) {
    const char *at = strstr(names, r->name);
    return at && at[-1] == ' ' && at[strlen(r->name)] == ' ';
}

/* The stand-in is slow, so there a routine gets the least size that takes its blocked route. */
DEVICE_TEST(layouts_with_large_items_among_small_ones) {
    FOR_EACH_ROUTINE(r)
    for (int round = 0; round < by_place(0, 4, 1); round++) {
        const int64_t size = is_one_of(r, " getrf getrf_in_order gesv potrf ") ? 300
                             : is_one_of(r, " geqrf orgqr ormqr gels ")
                                 ? 140
                                 : by_place(0, 270, r->entrywise ? 150 : 70);
        layout_case c = random_case(r, 8, by_place(0, 200, 5));
        c.type = size == 140                                 ? BATCHLAS_C128
                 : test_place() == ON_STANDIN && size == 300 ? BATCHLAS_F32
                                                             : c.type;
        c.m = size + random_int(0, 9);
        c.n = (r->tall ? size - 10 : size) + random_int(0, 9);
        c.r = is_one_of(r, " ormqr gels ") && size == 140 ? 130 : c.r;
        c.mixed = round != 3;
        c.batch = c.mixed ? c.batch : 3;
        c.others_to = c.mixed ? 12 : 0;
        assert_ok(batchlas_queue_set_route(queue, round == 1 ? BATCHLAS_ROUTE_OWN : BATCHLAS_ROUTE_AUTO));
        run_case(queue, c);
    }
}

TEST(layouts_work_under_a_cap_of_one_byte) {
    assert_ok(batchlas_queue_set_workspace_cap(queue, 1));
    FOR_EACH_ROUTINE(r) {
        layout_case c = random_case(r, 12, 3);
        c.mixed = random_int(0, 3);
        run_case(queue, c);
    }
}

/* So many that the automatic route sorts them, and that blocks take several slots. */
GPU_TEST(layouts_of_many_items) {
    FOR_EACH_ROUTINE(r) {
        layout_case c = random_case(r, 8, 12000);
        c.m = c.n = 40;
        c.r = random_int(1, 12);
        c.mixed = true;
        c.others_to = 11;
        run_case(queue, c);
    }
}

DEVICE_TEST(smoke_test_of_the_kernels_for_layouts) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    FOR_EACH_ROUTINE(r)
    for (int round = 0; round < 2 + !!r->shared; round++) {
        layout_case c = random_case(r, 1, 5);
        c.m = 19;
        c.n = 14;
        c.r = 9;
        c.type = round == 2 ? BATCHLAS_F64 : c.type;
        c.mixed = round == 0;
        c.one_ld = round > 0;
        c.shares = round == 2;
        run_case(queue, c);
    }
}
