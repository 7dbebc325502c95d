#include "support/krylov_problem.h"

/* The first row, from 1, that has an entry outside the band. */
static int32_t first_outside(dense a, int64_t kl, int64_t ku) {
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t j = 0; j < a.cols; j++)
            if ((i - j > kl || j - i > ku) && AT(a, i, j))
                return (int32_t)i + 1;
    return 0;
}

TEST(smoke_test_of_csr_to_band) {
    for (int round = 0; round < 24; round++) {
        krylov_problem p = {
            BY_GMRES,   type_for(round),    .n = random_int(1, 40),      .rhs_count = 1,
            .batch = 3, .links = round % 3, .shared_pattern = round % 2, .one_based = round % 5 == 0};
        krylov_draw(queue, &p);
        krylov_send(queue, &p);
        const int64_t kl = random_int(0, p.n), ku = random_int(0, p.n), above = ku + (round / 4 % 2 ? kl : 0);
        operand *ab = operand_new(queue, p.type, above + kl + 1, p.n, p.batch, random_layout()),
                *info = operand_new(queue, BATCHLAS_I32, 1, 1, p.batch, PADDED);
        const batchlas_csr_to_band_options options = {round >= 16, operand_vector(info)};
        assert_ok(
            batchlas_csr_to_band(queue, p.a.sparse, batchlas_kl(kl), batchlas_ku(ku), ab->view, &options));
        assert_canaries(ab);
        assert_canaries(info);
        for (int64_t item = 0; item < p.batch; item++) {
            const dense a = krylov_matrix(&p, item);
            assert_int_equal(integer_in(info, item), options.drop_outside ? 0 : first_outside(a, kl, ku));
            for (int64_t j = 0; j < p.n; j++)
                for (int64_t d = -above; d <= kl; d++) {
                    const double complex wanted = d >= -ku && j + d >= 0 && j + d < p.n ? AT(a, j + d, j) : 0;
                    assert_true(cabs(operand_get(ab, above + d, j, item) - wanted) < 16 * type_epsilon(p.type));
                }
        }
        test_release();
    }
}
