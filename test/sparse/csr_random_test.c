/* batchlas_csr_random_hermitian. */
#include "support/csr_mirror.h"

#include <string.h>

typedef struct request {
    batchlas_type type;
    int64_t n, batch;
    double density;
    uint64_t seed;
    batchlas_csr_random_options random;
    bool shared;
} request;

static batchlas_csr attempt(batchlas_queue *queue, request r) {
    return batchlas_csr_random_hermitian(
        queue, r.type, r.n, r.density, batchlas_batch(r.batch), r.seed, &r.random,
        &(batchlas_csr_options){BATCHLAS_DEVICE, {.shared_pattern = r.shared}});
}

static batchlas_csr_view generate(batchlas_queue *queue, request r) {
    return csr_mirror(queue, held_csr(attempt(queue, r))->view);
}

static bool same_pattern(const batchlas_csr_view *a, int64_t i, const batchlas_csr_view *b, int64_t j) {
    return !memcmp(a->offsets + i * a->offset_stride, b->offsets + j * b->offset_stride,
                   (size_t)(a->rows + 1) * sizeof(int32_t)) &&
           !memcmp(a->columns + i * a->column_stride, b->columns + j * b->column_stride,
                   (size_t)csr_offset(a, a->rows, i) * sizeof(int32_t));
}

/* The diagonal is the boost plus the sum of |re| + |im| over the rest of its row. */
static void assert_dominant_hermitian(const batchlas_csr_view *v, int64_t item, double boost) {
    for (int64_t row = 0; row < v->rows; row++) {
        double rest = 0;
        for (int64_t slot = csr_offset(v, row, item); slot < csr_offset(v, row + 1, item); slot++) {
            const double complex x = csr_value(v, slot, item);
            assert_true(x == conj(csr_entry(v, csr_column(v, slot, item), row, item)));
            rest += csr_column(v, slot, item) == row ? 0 : fabs(creal(x)) + fabs(cimag(x));
        }
        const double diagonal = creal(csr_entry(v, row, row, item));
        assert_that(diagonal > rest && fabs(diagonal - rest - boost) <= 16 * type_epsilon(v->type) * diagonal,
                    "row %" PRId64 " has %.17g against %.17g", row, diagonal, rest);
    }
}

TEST(csr_random_is_hermitian_and_dominant) {
    static const double densities[] = {0, 0.3, 1};
    FOR_EACH_TYPE(type) {
        for (int k = 0; k < 2 * COUNT(densities); k++) {
            const request r = {type, 45, 3, densities[k / 2], 5, {.boost = k % 2 ? 0.25 : 0}, k % 2};
            test_case("%s, density %g, shared %d", type_name(type), r.density, r.shared);
            const batchlas_csr_view v = generate(queue, r);
            assert_true(v.rows == r.n && v.cols == r.n && v.batch == r.batch &&
                        (v.offset_stride == 0) == r.shared);
            assert_canonical(&v);
            const double pairs = 45 * 44 / 2.0, spread = 5 * sqrt(pairs * r.density * (1 - r.density));
            for (int64_t item = 0; item < r.batch; item++) {
                assert_dominant_hermitian(&v, item, r.shared ? 0.25 : 1);
                assert_true(fabs((csr_offset(&v, r.n, item) - 45) / 2.0 - pairs * r.density) <= spread);
            }
            if (r.density == 0.3)
                assert_true(same_pattern(&v, 0, &v, 2) == r.shared &&
                            csr_entry(&v, 9, 9, 0) != csr_entry(&v, 9, 9, 2));
        }
    }
}

static void destroy_queue(void *queue) { batchlas_queue_destroy(queue); }

TEST(csr_random_depends_on_the_seed_and_the_item_alone) {
    batchlas_queue *host;
    assert_ok(batchlas_queue_create_host(&host));
    test_defer(destroy_queue, host);
    FOR_EACH_TYPE(type) {
        for (int shared = 0; shared < 2; shared++) {
            test_case("%s, shared %d", type_name(type), shared);
            const request r = {type, 37, 4, 0.4, 11, {.first_item = 0}, shared};
            request last = r, reseeded = r;
            last.batch = 1, last.random.first_item = 3, reseeded.seed++;
            const batchlas_csr_view v = generate(queue, r), alone = generate(host, last),
                                    other = generate(queue, reseeded);
            assert_true(same_pattern(&v, 3, &alone, 0) && !same_pattern(&v, 3, &other, 3));

            operand *dense = operand_new(queue, type, r.n, r.n, r.batch, PACKED);
            assert_ok(batchlas_fill_random(queue, dense->view, r.seed,
                                           &(batchlas_random_options){.structure = BATCHLAS_HERMITIAN}));
            operand_fetch(dense);
            for (int64_t row = 0; row < r.n; row++)
                for (int64_t slot = csr_offset(&v, row, 3); slot < csr_offset(&v, row + 1, 3); slot++)
                    assert_true(
                        csr_column(&v, slot, 3) == row ||
                        (csr_value(&v, slot, 3) == csr_value(&alone, slot, 0) &&
                         csr_value(&v, slot, 3) == operand_get(dense, row, csr_column(&v, slot, 3), 3)));
        }
    }
}

TEST(csr_random_takes_empty_shapes_and_refuses_bad_ones) {
    for (int k = 0; k < 4; k++) {
        const request empty = {BATCHLAS_F64, k % 2 ? 0 : 4, k % 2 ? 2 : 0, 0.5, 1, {.first_item = 0}, k / 2};
        assert_int_equal(generate(queue, empty).capacity, 0);
    }
    static const struct {
        request r;
        const char *cause;
    } cases[] = {
        {{BATCHLAS_F64, 4, 2, .density = 1.5}, "density is 1.5"},
        {{BATCHLAS_F64, 4, 2, .density = NAN}, "density"},
        {{BATCHLAS_F64, 4, 2, .random.boost = -1}, "boost is -1"},
        {{BATCHLAS_F32, 4, 2, .random.boost = 1e300}, "boost is 1e+300"},
        {{BATCHLAS_F64, 4, 2, .random.first_item = -1}, "first_item is -1"},
        {{BATCHLAS_F64, -4, .batch = 2}, "-4"},
        {{BATCHLAS_F64, 4, .batch = -2}, "-2"},
        {{BATCHLAS_I32, 4, .batch = 2}, "I32"},
    };
    for (int k = 0; k < COUNT(cases); k++)
        assert_invalid(attempt(queue, cases[k].r).view.error.status, cases[k].cause);
}
