/* batchlas_copy: layouts, conversions and plain host memory. */
#include "support/held.h"

#include <string.h>

/* One of the types that `from` converts to, itself most often. */
static batchlas_type random_target(batchlas_type from) {
    if (from == BATCHLAS_I32 || !random_int(0, 2))
        return from;
    return (batchlas_type)random_int(type_is_complex(from) ? BATCHLAS_C64 : BATCHLAS_F32, BATCHLAS_C128);
}

static void copy_trials(batchlas_queue *queue, bool from_host, bool to_host) {
    FOR_EACH_TRIAL(t) {
        const batchlas_type source = t.round % 9 ? t.type : BATCHLAS_I32, target = random_target(source);
        subject from = subject_new(queue, &t, source, t.rows, t.cols, true);
        subject to = subject_new(queue, &t, target, t.rows, t.cols, false);
        if (from_host)
            from.view.data = from.o->sent.data;
        if (to_host) {
            operand_fetch(to.o);
            to.view.data = to.o->fetched.data;
        }
        assert_ok(batchlas_copy(queue, from.view, to.view));
        if (!to_host)
            operand_fetch(to.o);
        FOR_EACH_ACTIVE(to, i, j, b) {
            const double complex x = operand_sent(from.o, i, j, b);
            if (is_active(&from, i, j, b))
                expect(to.o, i, j, b, target == source ? x : rounded_to(target, x));
        }
        const size_t lead = to.o->lead_bytes;
        assert_that(!memcmp((char *)to.o->sent.data - lead, (char *)to.o->fetched.data - lead, to.o->bytes),
                    "something outside the active entries was written");
        assert_untouched(from.o);
    }
}

TEST(copy_converts_between_types_and_layouts) { copy_trials(queue, false, false); }

/* The cap makes the staging cut most batches. */
DEVICE_TEST(copy_from_host_memory) {
    assert_ok(batchlas_queue_set_workspace_cap(queue, 8192));
    copy_trials(queue, true, false);
}

DEVICE_TEST(copy_to_host_memory) {
    assert_ok(batchlas_queue_set_workspace_cap(queue, 8192));
    copy_trials(queue, false, true);
}

DEVICE_TEST(copy_within_host_memory) { copy_trials(queue, true, true); }

TEST(copy_in_one_type_keeps_every_bit) {
    FOR_EACH_TYPE(type) {
        operand *from = operand_new(queue, type, 7, 5, 3, PADDED),
                *to = operand_new(queue, type, 7, 5, 3, PACKED);
        assert_ok(batchlas_copy(queue, from->view, to->view));
        assert_canaries(to);
        FOR_EACH_ENTRY(to->view, i, j, b)
            assert_memory_equal(batchlas_view_at(to->fetched, i, j, b), batchlas_view_at(from->sent, i, j, b),
                                batchlas_type_size(type));
    }
}

TEST(copy_to_float_rounds_as_a_cast_does) {
    const double values[] = {1 + 0x1p-24, 1 + 0x3p-24, 1e300, -INFINITY, 1e-40, -1e-300, NAN};
    const double wanted[] = {1, 1 + 0x1p-22, INFINITY, -INFINITY, (float)1e-40, 0};
    operand *to = operand_new(queue, BATCHLAS_F32, COUNT(values), 1, 1, PACKED);
    assert_ok(batchlas_fill(queue, to->view, batchlas_real(5)));
    assert_ok(batchlas_copy(
        queue, batchlas_view_packed(BATCHLAS_PTR(values), COUNT(values), 1, batchlas_batch(1)), to->view));
    assert_canaries(to);
    for (int i = 0; i < COUNT(wanted); i++)
        expect(to, i, 0, 0, wanted[i]);
    assert_true(signbit(creal(operand_get(to, 5, 0, 0))) && isnan(creal(operand_get(to, 6, 0, 0))));
}

TEST(copy_refusals_change_nothing) {
    operand *to = operand_new(queue, BATCHLAS_F64, 3, 4, 2, PACKED);
    const batchlas_view big = operand_random(queue, BATCHLAS_F64, 5, 6, 2, PACKED)->view;
    const batchlas_view fits = batchlas_view_block(big, batchlas_from(2), batchlas_from(2));
    assert_invalid(batchlas_copy(queue, big, to->view), "batchlas_copy: to has 3 rows, but from has 5 rows");
    assert_invalid(batchlas_copy(queue, batchlas_view_rows(big, batchlas_from(2)), to->view),
                   "to has 4 columns, but from has 6");
    assert_invalid(batchlas_copy(queue, batchlas_view_item(fits, 0), to->view),
                   "to has 2 items, but from has 1");
    assert_status(batchlas_copy(queue, operand_new(queue, BATCHLAS_C128, 3, 4, 2, PACKED)->view, to->view),
                  BATCHLAS_UNSUPPORTED, "from C128 to F64");
    assert_status(batchlas_copy(queue, operand_new(queue, BATCHLAS_I32, 3, 4, 2, PACKED)->view, to->view),
                  BATCHLAS_UNSUPPORTED, "from I32 to F64");
    assert_invalid(batchlas_copy(queue,
                                 batchlas_view_packed(batchlas_ptr_as(to->view.data, BATCHLAS_F32), 3, 4,
                                                      batchlas_batch(2)),
                                 to->view),
                   "the same memory");
    assert_untouched(to);
}
