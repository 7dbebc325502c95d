/* A block-Jacobi iteration on blocks of mixed sizes.
 *
 * The system is a chain of cells, each with its own number of unknowns, in which a cell is coupled to the one
 * before and the one after. Its diagonal blocks are factored once. Each sweep then takes x += D^-1 (b - A x).
 */
#include <batchlas/batchlas.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 10000, CAPACITY = 12, SWEEPS = 60 };

typedef struct chain {
    batchlas_matrix diagonal;      /* item i is block (i, i) */
    batchlas_matrix before, after; /* item i is block (i + 1, i), and block (i, i + 1) */
} chain;

static void check(batchlas_status status) {
    if (status) {
        fprintf(stderr, "block_jacobi: %s\n", batchlas_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Items of rows[i] x cols[i] random entries. */
static batchlas_matrix random_blocks(batchlas_queue *q, batchlas_span rows, batchlas_span cols, uint64_t seed) {
    batchlas_matrix m = batchlas_matrix_random(q, BATCHLAS_F64, CAPACITY, CAPACITY, batchlas_batch(rows.size),
                                               seed, NULL, NULL);
    check(batchlas_matrix_set_active(q, &m, rows, cols));
    return m;
}

/* A is diagonally dominant, so the iteration converges. */
static chain make_chain(batchlas_queue *q, batchlas_span sizes) {
    const batchlas_span head = batchlas_span_slice(sizes, batchlas_range(0, CELLS - 1)),
                        tail = batchlas_span_slice(sizes, batchlas_from(1));
    const chain a = {random_blocks(q, sizes, sizes, 1), random_blocks(q, tail, head, 2),
                     random_blocks(q, head, tail, 3)};
    batchlas_matrix one = batchlas_matrix_identity(q, BATCHLAS_F64, CAPACITY, batchlas_batch(1), NULL);
    check(batchlas_add(q, batchlas_real(3 * CAPACITY), batchlas_view_broadcast(one.view, batchlas_batch(CELLS)),
                       batchlas_real(1), a.diagonal.view, NULL));
    check(batchlas_queue_wait(q));
    batchlas_matrix_free(&one);
    return a;
}

/* y += alpha A x. Each block uses the leading entries of its vectors. */
static void add_product(batchlas_queue *q, double alpha, const chain *a, batchlas_vector_view x,
                        batchlas_vector_view y) {
    const batchlas_scalar factor = batchlas_real(alpha), one = batchlas_real(1);
    const batchlas_slice head = batchlas_range(0, CELLS - 1), tail = batchlas_from(1);
    check(batchlas_gemv(q, factor, a->diagonal.view, x, one, y, NULL));
    check(batchlas_gemv(q, factor, a->before.view, batchlas_vector_view_items(x, head), one,
                        batchlas_vector_view_items(y, tail), NULL));
    check(batchlas_gemv(q, factor, a->after.view, batchlas_vector_view_items(x, tail), one,
                        batchlas_vector_view_items(y, head), NULL));
}

/* Solves A x = b, from the x given. */
static void iterate(batchlas_queue *q, const chain *a, batchlas_span sizes, batchlas_vector_view b,
                    batchlas_vector_view x) {
    batchlas_matrix factors = batchlas_matrix_clone(q, &a->diagonal);
    batchlas_vector pivots = batchlas_vector_create(q, BATCHLAS_I32, CAPACITY, batchlas_batch(CELLS), NULL);
    batchlas_vector residual = batchlas_vector_create(q, BATCHLAS_F64, CAPACITY, batchlas_batch(CELLS), NULL);
    const batchlas_view r = batchlas_as_column(batchlas_vector_view_with_active(residual.view, sizes));

    check(batchlas_getrf(q, factors.view, pivots.view, NULL));
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        check(batchlas_copy(q, batchlas_as_column(b), r));
        add_product(q, -1, a, x, residual.view);
        check(batchlas_getrs(q, factors.view, pivots.view, r, NULL));
        check(batchlas_add(q, batchlas_real(1), r, batchlas_real(1), batchlas_as_column(x), NULL));
    }
    check(batchlas_queue_wait(q)); /* reports any singular block */

    batchlas_matrix_free(&factors);
    batchlas_vector_free(&pivots);
    batchlas_vector_free(&residual);
}

static batchlas_vector_view cells_of(const batchlas_matrix *m) {
    return batchlas_view_column(m->view, batchlas_all(), 0);
}

int main(void) {
    batchlas_queue *q = NULL;
    check(batchlas_queue_create_default(&q));
    batchlas_vector counts = batchlas_vector_create(q, BATCHLAS_I32, 1, batchlas_batch(CELLS), NULL);
    check(counts.view.error.status);
    int32_t *unknowns = counts.view.data; /* shared storage, which the host can reach */
    for (int i = 0; i < CELLS; i++)
        unknowns[i] = 1 + i * 7 % CAPACITY;
    const batchlas_span sizes = batchlas_vector_view_span(counts.view);
    chain a = make_chain(q, sizes);

    /* b = A (1, 1, ..., 1), so the solution is known. */
    batchlas_matrix x = batchlas_matrix_ones(q, BATCHLAS_F64, CAPACITY, 1, batchlas_batch(CELLS), NULL);
    batchlas_matrix b = batchlas_matrix_zeros(q, BATCHLAS_F64, CAPACITY, 1, batchlas_batch(CELLS), NULL);
    add_product(q, 1, &a, cells_of(&x), cells_of(&b));
    check(batchlas_fill(q, x.view, batchlas_real(0)));
    iterate(q, &a, sizes, cells_of(&b), cells_of(&x));

    int wrong = 0;
    for (int cell = 0; cell < CELLS; cell++)
        for (int i = 0; i < unknowns[cell]; i++)
            wrong += !(fabs(*(const double *)batchlas_matrix_at(&x, i, 0, cell) - 1) < 1e-13);
    printf("%d cells, %d sweeps on the %s: %d unknowns are wrong\n", CELLS, SWEEPS,
           batchlas_queue_device(q) < 0 ? "host" : "GPU", wrong);

    batchlas_matrix *const owners[] = {&a.diagonal, &a.before, &a.after, &x, &b};
    for (size_t i = 0; i < sizeof owners / sizeof(batchlas_matrix *); i++)
        batchlas_matrix_free(owners[i]);
    batchlas_vector_free(&counts);
    batchlas_queue_destroy(q);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
