/* The steps of core/tasks/eigsh.h. */
#include "core/eigsh_control.h"
#include "host/host.h"

batchlas_status batchlas_host_eigsh_control(batchlas_queue *queue, const batchlas_eigsh_control_task *t) {
    for (int64_t item = 0; item < t->items.batch; item++) {
        const int32_t outcome = batchlas_control_item(t, item);
        if (t->stage == BATCHLAS_REPORT)
            batchlas_host_report(queue, &t->report, item, outcome);
        else if (outcome)
            *t->progress = (int32_t)batchlas_max(*t->progress, outcome);
    }
    return BATCHLAS_OK;
}

static double square(double complex x) { return creal(x) * creal(x) + cimag(x) * cimag(x); }

static double complex random_entry(batchlas_type type, uint64_t key, int64_t row, int64_t col) {
    return batchlas_host_random(batchlas_wide_type(type), key, row, col, 0, false);
}

static void find_residual(const batchlas_residuals_task *t, int64_t col, int64_t item,
                          batchlas_residual_scales scales) {
    const int64_t place = item * t->items.pitch + col;
    const double value = t->quotients ? 0 : t->items.sign * t->items.values[place];
    double above = 0, below = 0;
    for (int64_t i = 0; i < t->x.rows; i++) {
        const double complex x = batchlas_host_get(&t->x, i, col, item),
                             bx = batchlas_host_get(&t->bx, i, col, item),
                             r = batchlas_host_get(&t->ax, i, col, item) - value * bx;
        above += t->quotients ? creal(conj(x) * r) : square(scales.of_norm * r);
        below += t->quotients ? creal(conj(x) * bx) : square(scales.of_x * x);
        if (t->to.type)
            batchlas_host_set(&t->to, i, col, item, scales.of_stored * r);
    }
    if (t->quotients)
        t->items.values[place] = above / below;
    else
        t->items.norms[place] = t->items.states[item].a_norm * sqrt(above / below);
}

batchlas_status batchlas_host_residuals(batchlas_queue *queue, const batchlas_residuals_task *t) {
    for (int64_t item = 0; item < t->x.batch; item++) {
        const batchlas_eigsh_state *state = t->items.states + item;
        const batchlas_residual_scales scales =
            batchlas_residual_scales_of(state, t->x.rows, t->preconditioned);
        for (int64_t j = 0; batchlas_takes_part(t->mask, item) && j < t->x.cols; j++) {
            const bool live = t->quotients || j < t->items.ranks[item];
            if (live)
                find_residual(t, j, item, scales);
            for (int64_t i = 0; !live && t->fresh.type && i < t->x.rows; i++)
                batchlas_host_set(&t->fresh, i, j, item,
                                  scales.of_random *
                                      random_entry(t->x.type, t->key + (uint64_t)state->steps, i, j));
        }
    }
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_recurrence(batchlas_queue *queue, const batchlas_recurrence_task *t) {
    for (int64_t item = 0; item < t->current.batch; item++) {
        const batchlas_eigsh_state *s = t->items.states + item;
        if (t->items.degrees[item] <= t->step)
            continue;
        const batchlas_recurrence r = batchlas_recurrence_at(t->step, t->items.degrees[item], s->lift);
        for (int64_t j = 0; j < t->current.cols; j++) {
            for (int64_t i = 0; i < t->current.rows; i++) {
                const double complex shifted = batchlas_host_get(&t->image, i, j, item) -
                                               s->centre * batchlas_host_get(&t->current, i, j, item),
                                     previous = t->step ? batchlas_host_get(&t->previous, i, j, item) : 0;
                batchlas_host_set(&t->previous, i, j, item,
                                  r.of_image * (s->inverse_radius * shifted) - r.of_previous * previous);
            }
        }
    }
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_filter(batchlas_queue *queue, const batchlas_filter_task *t) {
    *t->done = false;
    return BATCHLAS_OK;
}

/* Takes the basis off w twice, and adds what lay along its latest column to *diagonal. Returns the norm of what
 * is left, or 0 if that is only rounding errors. */
static double orthogonalise(const batchlas_lanczos_task *t, int64_t item, double complex *w, double *diagonal) {
    const int64_t n = t->w.rows, ring = t->basis.cols;
    double squares[3] = {0};
    for (int pass = 0; pass < 3; pass++) {
        for (int64_t j = 0; pass && j < batchlas_min(t->step + 1, ring); j++) {
            double complex dot = 0;
            for (int64_t i = 0; i < n; i++)
                dot += conj(batchlas_host_get(&t->basis, i, j, item)) * w[i];
            for (int64_t i = 0; i < n; i++)
                w[i] -= dot * batchlas_host_get(&t->basis, i, j, item);
            *diagonal += j == t->step % ring ? creal(dot) : 0;
        }
        for (int64_t i = 0; i < n; i++)
            squares[pass] += square(w[i]);
    }
    return batchlas_lanczos_breaks_down(squares, batchlas_epsilon(t->w.type)) ? 0 : sqrt(squares[2]);
}

static void lanczos_step(const batchlas_lanczos_task *t, int64_t item, double complex *w) {
    const int64_t n = t->w.rows, place = item * t->items.pitch + t->step;
    double largest = DBL_TRUE_MIN, diagonal = 0;
    bool finite = true;
    for (int64_t i = 0; i < n; i++) {
        w[i] = batchlas_host_get(&t->w, i, 0, item);
        finite &= batchlas_host_is_finite(w[i]);
        largest = fmax(largest, fmax(fabs(creal(w[i])), fabs(cimag(w[i]))));
    }
    for (int64_t i = 0; i < n; i++)
        w[i] = finite ? w[i] / largest : 0;
    double norm = orthogonalise(t, item, w, &diagonal);
    if (!finite)
        t->items.states[item].info = BATCHLAS_INFO_NOT_FINITE;
    if (t->step >= 0) {
        t->items.values[place] = finite ? diagonal * largest : NAN;
        t->items.norms[place] = norm * largest;
    }
    for (int attempt = 1; !t->last && norm == 0 && attempt <= BATCHLAS_LANCZOS_RESTARTS; attempt++) {
        for (int64_t i = 0; i < n; i++)
            w[i] = random_entry(t->w.type, t->key + (uint64_t)attempt, i, t->step + 1);
        norm = orthogonalise(t, item, w, &diagonal);
    }
    for (int64_t i = 0; !t->last && i < n; i++)
        batchlas_host_set(&t->basis, i, (t->step + 1) % t->basis.cols, item, w[i] / norm);
}

batchlas_status batchlas_host_lanczos_step(batchlas_queue *queue, const batchlas_lanczos_task *t) {
    batchlas_block block = {0};
    const batchlas_status status = batchlas_host_block((size_t)t->w.rows * sizeof(double complex), &block);
    for (int64_t item = 0; !status && item < t->w.batch; item++)
        if (t->items.levels[item])
            lanczos_step(t, item, block.data);
    batchlas_block_free(&block);
    return status;
}

batchlas_status batchlas_host_choose_eigsh(batchlas_queue *queue, const batchlas_eigsh_route_task *t) {
    enum { DENSE_TO = 512, DENSE_FOR_CSR_TO = 128 }; /* estimates */
    *t->dense = t->shape.rows <= (t->stored_densely ? DENSE_TO : DENSE_FOR_CSR_TO);
    return BATCHLAS_OK;
}
