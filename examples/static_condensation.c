/* Static condensation of finite elements of mixed order, with no padding.
 *
 * An element's matrix is [A B; C D], where A couples its interior unknowns and D those on its boundary.
 * Eliminating the interior leaves the Schur complement D - C A^-1 B. That takes three calls, whatever the
 * elements' sizes.
 */
#include <batchlas/batchlas.h>

#include <stdio.h>
#include <stdlib.h>

enum { ELEMENTS = 5000 };

static void check(batchlas_status status) {
    if (status) {
        fprintf(stderr, "static_condensation: %s\n", batchlas_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Blocks of rows[e] x cols[e] random entries, one after another. */
static batchlas_matrix random_blocks(batchlas_queue *q, batchlas_span rows, batchlas_span cols, uint64_t seed) {
    const batchlas_matrix m = batchlas_matrix_create_unpadded(q, BATCHLAS_F64, rows, cols, NULL);
    check(batchlas_fill_random(q, m.view, seed, NULL));
    return m;
}

/* a becomes its factors, b becomes A^-1 B, and d the Schur complement. */
static void condense(batchlas_queue *q, batchlas_view a, batchlas_vector_view pivots, batchlas_view b,
                     batchlas_view c, batchlas_view d) {
    check(batchlas_getrf(q, a, pivots, NULL));
    check(batchlas_getrs(q, a, pivots, b, NULL));
    check(batchlas_gemm(q, batchlas_real(-1), c, b, batchlas_real(1), d, NULL));
}

int main(void) {
    batchlas_queue *q = NULL;
    check(batchlas_queue_create_default(&q));

    /* Quadrilaterals of order p have (p - 1)^2 interior unknowns, and 4 p on the boundary. */
    static int32_t interior_sizes[ELEMENTS], boundary_sizes[ELEMENTS];
    for (int e = 0; e < ELEMENTS; e++) {
        const int p = 2 + e % 5;
        interior_sizes[e] = (p - 1) * (p - 1);
        boundary_sizes[e] = 4 * p;
    }
    const batchlas_span interior = batchlas_span_of(BATCHLAS_PTR(interior_sizes), ELEMENTS),
                        boundary = batchlas_span_of(BATCHLAS_PTR(boundary_sizes), ELEMENTS);
    batchlas_matrix a = random_blocks(q, interior, interior, 1), b = random_blocks(q, interior, boundary, 2),
                    c = random_blocks(q, boundary, interior, 3), d = random_blocks(q, boundary, boundary, 4),
                    x = random_blocks(q, interior, boundary, 5);
    batchlas_vector pivots = batchlas_vector_create_unpadded(q, BATCHLAS_I32, interior, NULL);
    batchlas_vector errors = batchlas_vector_create(q, BATCHLAS_F64, 1, batchlas_batch(ELEMENTS), NULL);

    /* With B = A X and D = C X + I, the Schur complement is known: it is the identity. */
    const batchlas_scalar zero = batchlas_real(0), one = batchlas_real(1);
    check(batchlas_gemm(q, one, a.view, x.view, zero, b.view, NULL));
    check(batchlas_fill_identity(q, d.view));
    batchlas_matrix identity = batchlas_matrix_clone(q, &d);
    check(batchlas_gemm(q, one, c.view, x.view, one, d.view, NULL));

    condense(q, a.view, pivots.view, b.view, c.view, d.view);

    check(batchlas_add(q, batchlas_real(-1), identity.view, one, d.view, NULL));
    check(batchlas_norm(q, d.view, errors.view, NULL));
    check(batchlas_queue_wait(q)); /* reports any singular A */
    int wrong = 0;
    for (int e = 0; e < ELEMENTS; e++) /* random blocks can have condition numbers of a million */
        wrong += !(*(const double *)batchlas_vector_view_at(errors.view, 0, e) < 1e-7);
    printf("%d elements condensed on the %s: %d are wrong\n", ELEMENTS,
           batchlas_queue_device(q) < 0 ? "host" : "GPU", wrong);

    batchlas_matrix *const owners[] = {&a, &b, &c, &d, &x, &identity};
    for (size_t i = 0; i < sizeof owners / sizeof(batchlas_matrix *); i++)
        batchlas_matrix_free(owners[i]);
    batchlas_vector_free(&pivots);
    batchlas_vector_free(&errors);
    batchlas_queue_destroy(q);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
