/* Items and arguments that the tridiagonal and banded solvers must turn down. */
#include "support/band_problem.h"

typedef enum fault { ZERO_COLUMN, LATE_NAN, INFINITE_NEIGHBOUR, NAN_IN_B, FAULTS } fault;

/* Returns the info that it must cause; a periodic system only has to name some pivot. */
static int32_t spoil(band_problem *p, int64_t item, fault what) {
    const cyclic_band a = p->a[item];
    const int64_t at = random_int(1, p->n - 1);
    if (what == LATE_NAN)
        *band_at(a, p->n - 1, 0) = NAN;
    if (what == INFINITE_NEIGHBOUR)
        *band_at(a, at, -1) = *band_at(a, at - 1, 1) = INFINITY;
    if (what == NAN_IN_B)
        AT(p->b[item], at, p->rhs_count - 1) = NAN;
    FOR_EACH_IN_BAND(a, row, d)
    if (what == ZERO_COLUMN && (band_column(a, row, d) == at || (row == at && p->kind >= LOWER_BAND)))
        *band_at(a, row, d) = 0;
    return what == ZERO_COLUMN ? (int32_t)at + 1 : BATCHLAS_INFO_NOT_FINITE;
}

TEST(band_solvers_flag_a_bad_item_and_spare_its_neighbours) {
    FOR_EACH_BAND_KIND(kind) {
        for (int round = 0; round < by_place(64, 64, 16); round++) {
            band_problem p = {kind,
                              type_for(round / 4),
                              .n = random_int(5, 70),
                              .rhs_count = 1 + round % 3 / 2,
                              .batch = 5,
                              .kl = random_int(1, 4),
                              .ku = random_int(1, 4),
                              .dominant = random_int(0, 1),
                              .separate = random_int(0, 1)};
            band_draw(&p);
            const int64_t bad = random_int(0, p.batch - 1);
            const int32_t wanted = spoil(&p, bad, (fault)(round % FAULTS));
            band_solve(queue, &p);
            const int32_t info = band_info(&p, bad);
            assert_that(kind == PERIODIC && wanted > 0 ? info > 0 : info == wanted,
                        "fault %d gave the info %d, not %d", round % FAULTS, info, wanted);
            assert_true(isnan(creal(AT(band_solution(&p, bad), 0, p.rhs_count - 1))));
            for (int64_t item = 0; item < p.batch; item++)
                if (item != bad)
                    band_check(&p, item);
            test_release();
        }
    }
}

TEST(band_solves_flag_pivots_that_no_factorisation_chose) {
    const operand *ab = operand_random(queue, BATCHLAS_F64, 4, 6, 2, PACKED),
                  *b = operand_random(queue, BATCHLAS_F64, 6, 1, 2, PACKED);
    operand *info = operand_new(queue, BATCHLAS_I32, 1, 1, 2, PACKED);
    const int32_t chosen[] = {1, 3, 3, 4, 6, 6, 1, 2, 1000, 4, 5, 6};
    const batchlas_vector_view pivots = batchlas_vector_view_packed(
        batchlas_ptr_as(device_ints(queue, chosen, 12).data, BATCHLAS_I32), 6, batchlas_batch(2));
    const batchlas_gbtrs_options options = {.info = operand_vector(info)};
    for (int tridiagonal = 0; tridiagonal < 2; tridiagonal++) {
        assert_ok(
            tridiagonal
                ? batchlas_gttrs(queue, batchlas_view_row(ab->view, 0, batchlas_from(1)),
                                 batchlas_view_row(ab->view, 1, batchlas_all()),
                                 batchlas_view_row(ab->view, 2, batchlas_from(1)),
                                 batchlas_view_row(ab->view, 3, batchlas_from(2)), pivots, b->view, &options)
                : batchlas_gbtrs(queue, batchlas_kl(1), batchlas_ku(1), ab->view, pivots, b->view, &options));
        operand_fetch(info);
        assert_true(operand_get(info, 0, 0, 0) == 0 &&
                    operand_get(info, 0, 0, 1) == BATCHLAS_INFO_SHAPES_DISAGREE);
    }
}

TEST(band_solvers_name_a_wrong_argument) {
    const batchlas_view ab = operand_random(queue, BATCHLAS_F64, 4, 6, 2, PACKED)->view,
                        b = operand_random(queue, BATCHLAS_F64, 6, 1, 2, PACKED)->view;
    const batchlas_vector_view pivots = operand_vector(operand_new(queue, BATCHLAS_I32, 1, 6, 2, PACKED)),
                               d = batchlas_view_row(ab, 0, batchlas_all()),
                               e = batchlas_view_row(ab, 1, batchlas_from(1));
    assert_invalid(batchlas_gtsv(queue, d, d, e, b, NULL), "dl has 6 entries, but needs 5");
    assert_invalid(batchlas_gtsv(queue, e, d, e, b, &(batchlas_gtsv_options){.periodic = true}),
                   "dl has 5 entries, but needs 6");
    assert_invalid(batchlas_gtsv(queue, e, d, e, b, &(batchlas_gtsv_options){.order = BATCHLAS_ROW_MAJOR}),
                   "needs 6 columns");
    assert_invalid(batchlas_gbsv(queue, batchlas_kl(2), batchlas_ku(1), ab, pivots, b, NULL),
                   "2 kl + ku + 1 = 6");
    assert_invalid(batchlas_gbsv(queue, batchlas_kl(-1), batchlas_ku(1), ab, pivots, b, NULL), "negative");
    assert_invalid(batchlas_gbtrf(queue, batchlas_kl(1), batchlas_ku(1), ab, d, NULL), "pivots");
    assert_status(batchlas_gbtrf(queue, batchlas_kl(4000), batchlas_ku(1), ab, pivots, NULL),
                  BATCHLAS_UNSUPPORTED, "the limit is 4000");
    assert_invalid(batchlas_pbsv(queue, ab, batchlas_view_item(b, 0), NULL), "items");
}
