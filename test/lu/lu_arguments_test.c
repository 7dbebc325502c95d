/* What the LU routines refuse, and what they say. A refused call changes nothing. */
#include "support/lu_problem.h"

static void assert_nothing_changed(const lu_problem *p) {
    operand *const all[] = {p->a, p->pivots, p->b, p->info};
    for (int i = 0; i < COUNT(all); i++)
        assert_untouched(all[i]);
}

static batchlas_view repeated(batchlas_view view) {
    return batchlas_view_broadcast(batchlas_view_item(view, 0), batchlas_batch(view.batch));
}

TEST(lu_refuses_bad_arguments) {
    lu_problem p = {GESV, BATCHLAS_C64, .n = 4, .sides = 3, .batch = 3, .packed = true};
    lu_prepare(queue, &p);
    lu_load(&p);
    lu_send(&p);
    const batchlas_slice two = batchlas_range(0, 2);
    const batchlas_view a = p.a_view, b = p.b_view, wide = batchlas_view_rows(a, two);
    const batchlas_view doubles = operand_new(queue, BATCHLAS_F64, 4, 4, 3, PACKED)->view;
    const batchlas_vector_view pivots = operand_vector(p.pivots),
                               floats = batchlas_view_row(a, 1, batchlas_all());
    const batchlas_vector_view fixed =
        batchlas_vector_view_packed(batchlas_const_ptr_as(pivots.data, BATCHLAS_I32), 4, batchlas_batch(3));

    assert_invalid(batchlas_getrf(NULL, a, pivots, NULL), "the queue is NULL");
    assert_invalid(batchlas_getrf(queue, wide, pivots, NULL),
                   "batchlas_getrf: pivots has 4 entries, but a has 2 rows");
    assert_invalid(batchlas_getrf(queue, b, pivots, NULL), "pivots has 4 entries, but a has 3 columns");
    assert_invalid(batchlas_getrf(queue, a, floats, NULL), "pivots is C64, but must be I32");
    assert_invalid(batchlas_getrf(queue, a, fixed, NULL), "pivots is read-only");
    assert_invalid(batchlas_getrf(queue, a, batchlas_vector_view_items(pivots, two), NULL),
                   "pivots has 2 items");
    assert_invalid(batchlas_getrf(queue, p.pivots->view, pivots, NULL), "a is I32");
    assert_invalid(batchlas_getrf(queue, a, pivots, &(batchlas_getrf_options){.info = pivots}),
                   "info has 3 items of size 4");
    assert_invalid(batchlas_getrf(queue, a, pivots,
                                  &(batchlas_getrf_options){
                                      .info = batchlas_vector_view_slice(pivots, batchlas_range(0, 1))}),
                   "pivots and info are the same memory");
    assert_status(batchlas_getrf(queue, batchlas_view_item(a, 3), pivots, NULL), BATCHLAS_OUT_OF_RANGE,
                  "a carries an error");

    assert_invalid(batchlas_gesv(queue, wide, pivots, b, NULL), "batchlas_gesv: a is 2 x 4, not square");
    assert_invalid(batchlas_gesv(queue, repeated(a), pivots, b, NULL), "a is read-only");
    assert_invalid(batchlas_gesv(queue, a, pivots, a, NULL), "b and a are the same memory");
    assert_invalid(batchlas_getrs(queue, a, fixed, wide, NULL),
                   "batchlas_getrs: b has 2 rows, but a has 4 rows");
    assert_invalid(batchlas_getrs(queue, a, fixed, doubles, NULL), "b is F64, but a is C64");
    assert_invalid(batchlas_getrs(queue, a, fixed, repeated(b), NULL), "b is read-only");
    assert_invalid(batchlas_getrs(queue, a, fixed, b, &(batchlas_getrs_options){.trans = (batchlas_trans)'T'}),
                   "trans is 84");
    assert_invalid(batchlas_getri(queue, repeated(a), fixed, NULL), "batchlas_getri: a is read-only");
    assert_invalid(batchlas_inverse(queue, a, b, NULL), "batchlas_inverse: inverse has 3 columns, but a has 4");
    assert_invalid(batchlas_inverse(queue, repeated(a), a, NULL), "in another layout");

    const batchlas_vector_view real = operand_vector(operand_new(queue, BATCHLAS_F32, 1, 1, 3, PACKED));
    const batchlas_vector_view sign = batchlas_view_row(b, 0, batchlas_range(0, 1));
    assert_invalid(batchlas_logdet(queue, b, fixed, real, sign, NULL), "batchlas_logdet: factors is 4 x 3");
    assert_invalid(batchlas_logdet(queue, a, fixed, sign, sign, NULL), "log_modulus is C64, but must be F32");
    assert_invalid(batchlas_logdet(queue, a, fixed, real, real, NULL), "sign is F32, but must be C64");
    assert_invalid(batchlas_logdet(queue, a, fixed, real, floats, NULL), "sign has size 4");
    assert_nothing_changed(&p);
}

DEVICE_TEST(lu_refuses_what_the_forced_route_lacks) {
    lu_problem problems[] = {{GETRF, BATCHLAS_F32, 5, 3, .batch = 2},
                             {GESV, BATCHLAS_F32, .n = 4, .sides = 1, .batch = 2, .mixed = true}};
    for (lu_problem *p = problems; p < problems + COUNT(problems); p++) {
        lu_prepare(queue, p);
        lu_send(p);
        assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
        assert_status(lu_call(queue, p), BATCHLAS_UNSUPPORTED, "square items of one size");
        assert_nothing_changed(p);
    }
}

TEST(lu_names_an_argument_that_is_missing) {
    const batchlas_view a = operand_random(queue, BATCHLAS_F32, 3, 3, 2, PACKED)->view;
    assert_invalid(batchlas_getrf(queue, a, (batchlas_vector_view){0}, NULL), "pivots is missing");
    assert_invalid(batchlas_inverse(queue, a, (batchlas_view){0}, NULL), "inverse is missing");
}
