/* The heat equation on the unit square, by alternating directions (Peaceman and Rachford). Each half step
 * solves one tridiagonal system for each grid line. The lines along x are packed and those along y are
 * interleaved, and both are solved where they lie. The program fails unless it finds the known solution. */
#include <batchlas/batchlas.h>

#include <math.h>
#include <stdio.h>

enum { POINTS = 255, STEPS = 50 }; /* inside the square along each axis, and in time */

static const double pi = 3.14159265358979323846, spacing = 1.0 / (POINTS + 1), end_time = 0.01;

static double start(int x, int y) { return sin(pi * (x + 1) * spacing) * sin(2 * pi * (y + 1) * spacing); }

/* The grid's lines along one axis, as a batch of rows, from point `begin` up to `end`. */
static batchlas_view lines(batchlas_view grid, int axis, int64_t begin, int64_t end) {
    const batchlas_vector_view all =
        batchlas_vector_view_strided(batchlas_ptr_as(grid.data, BATCHLAS_F64), POINTS, batchlas_batch(POINTS),
                                     batchlas_inc(axis ? POINTS : 1), batchlas_stride(axis ? 1 : POINTS));
    return batchlas_as_row(batchlas_vector_view_slice(all, batchlas_range(begin, end)));
}

/* A diagonal of `matrix`, repeated for every line. */
static batchlas_vector_view diagonal(batchlas_view matrix, int64_t col, int64_t size) {
    return batchlas_view_column(batchlas_view_broadcast(matrix, batchlas_batch(POINTS)),
                                batchlas_range(0, size), col);
}

/* to = (I - r D)^-1 (I + r E) from, where D is the second difference along `axis` and E that across it. */
static bool half_step(batchlas_queue *queue, batchlas_view matrix, double r, int axis, batchlas_view from,
                      batchlas_view to) {
    const batchlas_scalar one = batchlas_real(1);
    const int across = !axis;
    return !batchlas_add(queue, batchlas_real(1 - 2 * r), from, batchlas_real(0), to, NULL) &&
           !batchlas_add(queue, batchlas_real(r), lines(from, across, 1, POINTS), one,
                         lines(to, across, 0, POINTS - 1), NULL) &&
           !batchlas_add(queue, batchlas_real(r), lines(from, across, 0, POINTS - 1), one,
                         lines(to, across, 1, POINTS), NULL) &&
           !batchlas_gtsv(queue, diagonal(matrix, 0, POINTS - 1), diagonal(matrix, 1, POINTS),
                          diagonal(matrix, 0, POINTS - 1), lines(to, axis, 0, POINTS),
                          &(batchlas_gtsv_options){.order = BATCHLAS_ROW_MAJOR});
}

/* Returns the largest error, or NaN if a call fails. */
static double simulate(batchlas_queue *queue, batchlas_view matrix, batchlas_view grid, batchlas_view other) {
    const double r = end_time / STEPS / (2 * spacing * spacing);
    double *u = grid.data, *entries = matrix.data, error = 0;
    for (int x = 0; x < POINTS; x++) {
        entries[x] = -r;
        entries[POINTS + x] = 1 + 2 * r;
        for (int y = 0; y < POINTS; y++)
            u[y * POINTS + x] = start(x, y);
    }
    for (int step = 0; step < STEPS; step++)
        if (!half_step(queue, matrix, r, 0, grid, other) || !half_step(queue, matrix, r, 1, other, grid))
            return NAN;
    if (batchlas_queue_wait(queue))
        return NAN;
    for (int at = 0; at < POINTS * POINTS; at++)
        error = fmax(error, fabs(u[at] - exp(-5 * pi * pi * end_time) * start(at % POINTS, at / POINTS)));
    return error;
}

int main(void) {
    batchlas_queue *queue = NULL;
    double error = NAN;
    if (!batchlas_queue_create_default(&queue)) {
        batchlas_matrix matrix =
                            batchlas_matrix_create(queue, BATCHLAS_F64, POINTS, 2, batchlas_batch(1), NULL),
                        grids = batchlas_matrix_create(queue, BATCHLAS_F64, POINTS, POINTS, batchlas_batch(2),
                                                       NULL);
        if (!matrix.view.error.status && !grids.view.error.status)
            error = simulate(queue, matrix.view, batchlas_view_item(grids.view, 0),
                             batchlas_view_item(grids.view, 1));
        batchlas_matrix_free(&matrix);
        batchlas_matrix_free(&grids);
    }
    if (isnan(error))
        fprintf(stderr, "heat_adi: %s\n", batchlas_last_error());
    else
        printf("After %d steps on %d x %d points, the largest error is %.2g\n", STEPS, POINTS, POINTS, error);
    batchlas_queue_destroy(queue);
    return !(error < 2 * spacing * spacing); /* the method is of second order */
}
