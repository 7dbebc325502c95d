/* Transposes, scale and add. */
#include "support/held.h"

/* Two complex products and a sum stay within 4 eps of the terms' sizes. */
static double allowed(batchlas_type type, double complex x, double complex y) {
    return 4 * type_epsilon(type) * (cabs(x) + cabs(y));
}

/* Kernels treat 0, 1 and real factors apart. */
static double complex random_factor(batchlas_type type) {
    const double complex x = random_entry(type), choices[] = {0, 1, creal(x), x, x};
    return choices[random_int(0, COUNT(choices) - 1)];
}

static double complex op(const subject *a, batchlas_trans trans, int64_t i, int64_t j, int64_t item) {
    const double complex x =
        trans == BATCHLAS_NO_TRANS ? operand_sent(a->o, i, j, item) : operand_sent(a->o, j, i, item);
    return trans == BATCHLAS_CONJ_TRANS ? conj(x) : x;
}

TEST(transpose_and_conj_transpose_are_exact) {
    FOR_EACH_TRIAL(t) {
        const subject from = subject_new(queue, &t, t.type, t.cols, t.rows, true);
        const subject to = subject_new(queue, &t, t.type, t.rows, t.cols, false);
        const bool conjugate = random_int(0, 1);
        assert_ok((conjugate ? batchlas_conj_transpose : batchlas_transpose)(queue, from.view, to.view));
        operand_fetch(to.o);
        FOR_EACH_ACTIVE(to, i, j, b)
            if (is_active(&from, j, i, b))
                expect(to.o, i, j, b, op(&from, conjugate ? BATCHLAS_CONJ_TRANS : BATCHLAS_TRANS, i, j, b));
        assert_untouched(to.o);
        assert_untouched(from.o);
    }
}

/* A product with 1 + 0i would turn the other part into NaN. */
TEST(transpose_carries_an_infinite_part) {
    for (batchlas_type type = BATCHLAS_C64; type <= BATCHLAS_C128; type++) {
        operand *from = operand_random(queue, type, 2, 3, 1, PACKED),
                *to = operand_new(queue, type, 3, 2, 1, PACKED);
        operand_set(from, 1, 2, 0, CMPLX(INFINITY, 2));
        operand_send(from);
        assert_ok(batchlas_conj_transpose(queue, from->view, to->view));
        assert_canaries(to);
        expect(to, 2, 1, 0, CMPLX(INFINITY, -2));
    }
}

/* An operand whose factor is 0 is all NaN. */
TEST(add_combines_two_operands) {
    FOR_EACH_TRIAL(t) {
        const batchlas_trans trans = random_int(0, 1)
                                         ? BATCHLAS_NO_TRANS
                                         : (batchlas_trans)random_int(BATCHLAS_TRANS, BATCHLAS_CONJ_TRANS);
        const bool plain = trans == BATCHLAS_NO_TRANS;
        const double complex alpha = random_factor(t.type), beta = random_factor(t.type);
        const subject a =
            subject_new(queue, &t, t.type, plain ? t.rows : t.cols, plain ? t.cols : t.rows, alpha != 0);
        const subject sum = subject_new(queue, &t, t.type, t.rows, t.cols, beta != 0);
        assert_ok(batchlas_add(queue, as_scalar(alpha), a.view, as_scalar(beta), sum.view,
                               &(batchlas_add_options){.trans_a = trans}));
        operand_fetch(sum.o);
        FOR_EACH_ACTIVE(sum, i, j, b) {
            if (!is_active(&a, plain ? i : j, plain ? j : i, b))
                continue;
            const double complex x = alpha == 0 ? 0 : alpha * op(&a, trans, i, j, b);
            const double complex y = beta == 0 ? 0 : beta * operand_sent(sum.o, i, j, b);
            expect_near(sum.o, i, j, b, x + y, allowed(t.type, x, y));
        }
        assert_untouched(sum.o);
        assert_untouched(a.o);
    }
}

TEST(scale_and_add_work_in_place) {
    FOR_EACH_TRIAL(t) {
        const bool adds = !random_int(0, 2);
        const double complex alpha = random_factor(t.type), beta = adds ? random_entry(t.type) : 0;
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, alpha != 0 || adds);
        assert_ok(adds ? batchlas_add(queue, as_scalar(alpha), a.view, as_scalar(beta), a.view, NULL)
                       : batchlas_scale(queue, as_scalar(alpha), a.view));
        operand_fetch(a.o);
        FOR_EACH_ACTIVE(a, i, j, b) {
            const double complex x = alpha != 0 || adds ? operand_sent(a.o, i, j, b) : 0;
            expect_near(a.o, i, j, b, (alpha + beta) * x, allowed(t.type, alpha * x, beta * x));
        }
        assert_untouched(a.o);
    }
}

TEST(add_refusals_change_nothing) {
    operand *a = operand_random(queue, BATCHLAS_F32, 3, 4, 2, PACKED),
            *b = operand_random(queue, BATCHLAS_F32, 3, 3, 2, PACKED);
    const batchlas_scalar two = batchlas_real(2);
    assert_invalid(batchlas_add(queue, two, a->view, two, b->view, NULL),
                   "b has 3 columns, but a has 4 columns");
    assert_invalid(batchlas_transpose(queue, a->view, b->view), "to has 3 rows, but from has 4 columns");
    assert_invalid(batchlas_conj_transpose(queue, b->view, b->view), "to and from are the same memory");
    assert_invalid(batchlas_transpose(queue, operand_new(queue, BATCHLAS_F64, 3, 3, 2, PACKED)->view, b->view),
                   "to is F32, but from is F64");
    assert_invalid(batchlas_add(queue, two, batchlas_view_item(b->view, 1), two, b->view, NULL),
                   "b has 2 items, but a has 1");
    assert_invalid(batchlas_add(queue, two, b->view, two, b->view,
                                &(batchlas_add_options){.trans_a = (batchlas_trans)BATCHLAS_LOWER}),
                   "trans_a is 211");
    assert_invalid(batchlas_scale(queue, batchlas_complex(0, 1), b->view), "alpha has the imaginary part 1");
    assert_untouched(b);
}
