/* The routines that keep one triangle. The other one starts as NaN, since it must not be read. */
#include "support/held.h"

static bool is_dropped(batchlas_uplo uplo, int64_t row, int64_t col) {
    return uplo == BATCHLAS_UPPER ? row > col : row < col;
}

static subject one_triangle(batchlas_queue *queue, const trial *t, batchlas_uplo uplo) {
    const subject a = subject_new(queue, t, t->type, t->rows, t->cols, false);
    FOR_EACH_ACTIVE(a, i, j, b)
        if (!is_dropped(uplo, i, j))
            operand_set(a.o, i, j, b, random_entry(t->type));
    operand_send(a.o);
    return a;
}

TEST(triangularize_zeroes_the_other_triangle) {
    FOR_EACH_TRIAL(t) {
        const batchlas_uplo uplo = random_int(0, 1) ? BATCHLAS_UPPER : BATCHLAS_LOWER;
        const bool unit = random_int(0, 1);
        const subject a = one_triangle(queue, &t, uplo);
        assert_ok(batchlas_triangularize(queue, a.view, uplo, unit ? BATCHLAS_UNIT : BATCHLAS_NON_UNIT));
        operand_fetch(a.o);
        FOR_EACH_ACTIVE(a, i, j, b)
            if (is_dropped(uplo, i, j) || (unit && i == j))
                expect(a.o, i, j, b, i == j);
        assert_untouched(a.o);
    }
}

static void mirror_trials(batchlas_queue *queue, bool conjugate) {
    FOR_EACH_TRIAL(t) {
        make_square(&t);
        const batchlas_uplo uplo = random_int(0, 1) ? BATCHLAS_UPPER : BATCHLAS_LOWER;
        const subject a = one_triangle(queue, &t, uplo);
        assert_ok((conjugate ? batchlas_hermitize : batchlas_symmetrize)(queue, a.view, uplo));
        operand_fetch(a.o);
        FOR_EACH_ACTIVE(a, i, j, b) {
            const double complex x = operand_sent(a.o, j, i, b);
            if (is_dropped(uplo, i, j) && is_active(&a, j, i, b))
                expect(a.o, i, j, b, conjugate ? conj(x) : x);
            else if (i == j && conjugate)
                expect(a.o, i, j, b, creal(x));
        }
        assert_untouched(a.o);
    }
}

TEST(symmetrize_mirrors_a_triangle) { mirror_trials(queue, false); }
TEST(hermitize_conjugates_and_makes_the_diagonal_real) { mirror_trials(queue, true); }

TEST(mirror_refusals_change_nothing) {
    operand *a = operand_random(queue, BATCHLAS_C128, 3, 4, 2, PACKED);
    assert_invalid(batchlas_symmetrize(queue, a->view, BATCHLAS_LOWER), "a is 3 x 4, not square");
    assert_invalid(batchlas_hermitize(queue, a->view, BATCHLAS_UPPER), "batchlas_hermitize: a is 3 x 4");
    assert_invalid(batchlas_triangularize(queue, a->view, BATCHLAS_LOWER, (batchlas_diag)BATCHLAS_UPPER),
                   "diag is 212");
    assert_untouched(a);
}
