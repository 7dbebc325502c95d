/* The Krylov solvers on the host, in double complex. As on the GPU, the system is scaled by powers of two, and
 * a method that ends starts again from the true residual while that is too large. */
#include "host/iterative.h"

typedef double complex entry;

/* GMRES has its basis from the place of the residual on. */
enum { RHS, SOLUTION, PRECONDITIONED, STAGED, WEIGHTS, RESIDUAL, DIRECTION, IMAGE, SECOND_IMAGE, SHADOW };

typedef struct solver {
    const batchlas_krylov_task *t;
    int64_t item, n;
    entry *vectors, *scalars;
    double a_scale, b_scale, target;
    int32_t steps;
} solver;

static entry *vector(const solver *s, int which) { return s->vectors + which * s->n; }

static entry dot(const solver *s, int x, int y) {
    entry sum = 0;
    for (int64_t i = 0; i < s->n; i++)
        sum += conj(vector(s, x)[i]) * vector(s, y)[i];
    return sum;
}

static double norm(const solver *s, int x) { return sqrt(creal(dot(s, x, x))); }

/* y = alpha x + beta y, where a beta of 0 reads no y. */
static void combine(const solver *s, entry alpha, int x, entry beta, int y) {
    for (int64_t i = 0; i < s->n; i++)
        vector(s, y)[i] = alpha * vector(s, x)[i] + (beta != 0 ? beta * vector(s, y)[i] : 0);
}

static void multiply(const solver *s, int x, int y) {
    for (int64_t i = 0; i < s->n; i++) {
        vector(s, y)[i] = 0;
        for (batchlas_host_row r = batchlas_host_row_of(&s->t->a, s->item, i); batchlas_host_next_entry(&r);)
            vector(s, y)[i] += s->a_scale * r.value * vector(s, x)[r.col];
    }
}

static void precondition(const solver *s, int u) {
    const bool stored = s->t->m.infos;
    for (int64_t i = 0; i < s->n; i++)
        vector(s, stored ? STAGED : PRECONDITIONED)[i] =
            vector(s, u)[i] * (stored ? 1 / s->a_scale : vector(s, WEIGHTS)[i]);
    if (stored)
        batchlas_host_apply_inverse(&s->t->m, s->t->b.type, s->item, s->n, vector(s, STAGED),
                                    vector(s, PRECONDITIONED));
}

static bool usable(entry x) { return batchlas_host_is_finite(x) && x != 0; }
static bool goes_on(const solver *s, double residual) {
    return residual > s->target && s->steps < s->t->limits.most_steps;
}

/* Moves x along a direction, and the residual along that direction's image. */
static bool move(const solver *s, entry length, int direction, int image) {
    if (usable(length)) {
        combine(s, length, direction, 1, SOLUTION);
        combine(s, -length, image, 1, RESIDUAL);
    }
    return usable(length);
}

static void cg(solver *s) {
    for (entry old_rho = 0; goes_on(s, norm(s, RESIDUAL)); s->steps++) {
        precondition(s, RESIDUAL);
        const entry rho = dot(s, RESIDUAL, PRECONDITIONED);
        combine(s, 1, PRECONDITIONED, old_rho != 0 ? rho / old_rho : 0, DIRECTION);
        multiply(s, DIRECTION, IMAGE);
        if (!move(s, rho / dot(s, DIRECTION, IMAGE), DIRECTION, IMAGE))
            return;
        old_rho = rho;
    }
}

static void bicgstab(solver *s) {
    combine(s, 1, RESIDUAL, 0, SHADOW);
    combine(s, 1, RESIDUAL, 0, DIRECTION);
    while (goes_on(s, norm(s, RESIDUAL))) {
        precondition(s, DIRECTION);
        multiply(s, PRECONDITIONED, IMAGE);
        const entry rho = dot(s, SHADOW, RESIDUAL), alpha = rho / dot(s, SHADOW, IMAGE);
        if (!move(s, alpha, PRECONDITIONED, IMAGE))
            return;
        s->steps++;
        precondition(s, RESIDUAL);
        multiply(s, PRECONDITIONED, SECOND_IMAGE);
        const entry omega = dot(s, SECOND_IMAGE, RESIDUAL) / dot(s, SECOND_IMAGE, SECOND_IMAGE);
        if (!move(s, omega, PRECONDITIONED, SECOND_IMAGE))
            return;
        combine(s, -omega, IMAGE, 1, DIRECTION);
        combine(s, 1, RESIDUAL, alpha / omega * (dot(s, SHADOW, RESIDUAL) / rho), DIRECTION);
    }
}

static void gmres(solver *s) {
    const int64_t most = s->t->limits.restart;
    entry *const cosines = s->scalars, *const sines = cosines + most, *const y = sines + most,
                 *const triangle = y + most;
    double length = norm(s, RESIDUAL), residual = length;
    int count = 0;
    for (; count < most && goes_on(s, fabs(residual)); count++, s->steps++) {
        const int latest = RESIDUAL + count;
        entry *const column = triangle + count * most;
        combine(s, 1 / length, latest, 0, latest);
        precondition(s, latest);
        multiply(s, PRECONDITIONED, latest + 1);
        for (int i = 0; i <= count; i++)
            combine(s, -(column[i] = dot(s, RESIDUAL + i, latest + 1)), RESIDUAL + i, 1, latest + 1);
        length = norm(s, latest + 1);
        for (int i = 0; i < count; i++) {
            const entry top = column[i];
            column[i] = conj(cosines[i]) * top + sines[i] * column[i + 1];
            column[i + 1] = cosines[i] * column[i + 1] - sines[i] * top;
        }
        const double pivot = hypot(cabs(column[count]), length);
        if (!usable(pivot))
            break;
        cosines[count] = column[count] / pivot, sines[count] = length / pivot, column[count] = pivot;
        y[count] = conj(cosines[count]) * residual;
        residual *= -length / pivot;
    }
    for (int j = count - 1; j >= 0; j--) {
        y[j] /= triangle[j * most + j];
        for (int i = 0; i < j; i++)
            y[i] -= triangle[j * most + i] * y[j];
        combine(s, y[j], RESIDUAL + j, j + 1 < count, RESIDUAL + count);
    }
    if (count) {
        precondition(s, RESIDUAL + count);
        combine(s, 1, PRECONDITIONED, 1, SOLUTION);
    }
}

/* The largest part so far, or infinity after one that is not finite. */
static double larger(double largest, entry x) {
    return batchlas_host_is_finite(x) ? fmax(largest, fmax(fabs(creal(x)), fabs(cimag(x)))) : INFINITY;
}

static double scale_for(double largest) {
    return ldexp(1, -(int)batchlas_max(ilogb(fmax(largest, DBL_MIN)), -1020));
}

/* Loads b, the guess and the weights of a diagonal preconditioner, scaled. */
static int32_t load(solver *s, int64_t col) {
    const batchlas_krylov_task *t = s->t;
    double of_a = 0, of_b = 0, of_x = 0;
    for (int64_t i = 0; i < s->n; i++) {
        of_b = larger(of_b, vector(s, RHS)[i] = batchlas_host_get(&t->b, i, col, s->item));
        of_x = larger(of_x,
                      vector(s, SOLUTION)[i] = t->limits.guess ? batchlas_host_get(&t->x, i, col, s->item) : 0);
        vector(s, WEIGHTS)[i] = 0;
        for (batchlas_host_row r = batchlas_host_row_of(&t->a, s->item, i); batchlas_host_next_entry(&r);) {
            of_a = larger(of_a, r.value);
            vector(s, WEIGHTS)[i] += r.col == i ? r.value : 0;
        }
    }
    if (isinf(fmax(of_a, fmax(of_b, of_x))))
        return BATCHLAS_INFO_NOT_FINITE;
    s->a_scale = scale_for(of_a), s->b_scale = scale_for(of_b);
    bool failed = t->m.infos && t->m.infos[batchlas_preconditioner_item(&t->m, s->item)];
    for (int64_t i = 0; i < s->n; i++) {
        vector(s, RHS)[i] *= s->b_scale;
        vector(s, SOLUTION)[i] =
            of_b ? (entry)(vector(s, SOLUTION)[i] * ((long double)s->b_scale / s->a_scale)) : 0;
        vector(s, WEIGHTS)[i] = t->m.kind && !t->m.infos ? 1 / (s->a_scale * vector(s, WEIGHTS)[i]) : 1;
        failed |= !usable(vector(s, WEIGHTS)[i]);
    }
    return failed ? BATCHLAS_BAD_PRECONDITIONER : 0;
}

/* Rounds the iterate to what x can hold, and returns the norm of its residual. */
static double true_residual(const solver *s) {
    const long double unscale = (long double)s->a_scale / s->b_scale;
    for (int64_t i = 0; i < s->n; i++) {
        const entry x = (entry)(unscale * vector(s, SOLUTION)[i]);
        vector(s, SOLUTION)[i] = (entry)((batchlas_is_single(s->t->x.type) ? (float complex)x : x) / unscale);
    }
    multiply(s, SOLUTION, RESIDUAL);
    combine(s, 1, RHS, -1, RESIDUAL);
    return isfinite(cabs(dot(s, SOLUTION, RHS))) ? norm(s, RESIDUAL) : NAN;
}

/* x gets each finite iterate that a method ends with. */
static int32_t solve(solver *s, int64_t col, double *residual) {
    static void (*const methods[])(solver *) = {
        [BATCHLAS_BY_CG] = cg, [BATCHLAS_BY_BICGSTAB] = bicgstab, [BATCHLAS_BY_GMRES] = gmres};
    const batchlas_krylov_task *t = s->t;
    const int32_t info = load(s, col);
    for (int64_t i = 0; (info || !t->limits.guess) && i < s->n; i++)
        batchlas_host_set(&t->x, i, col, s->item, 0);
    if (info)
        return info;
    s->target = fmax(t->limits.relative * norm(s, RHS), t->limits.absolute * s->b_scale);
    for (int32_t before = -1;; before = s->steps, methods[t->method](s)) {
        const double found = true_residual(s);
        if (!isfinite(found))
            return BATCHLAS_UNCONVERGED;
        *residual = found / s->b_scale;
        for (int64_t i = 0; i < s->n; i++)
            batchlas_host_set(&t->x, i, col, s->item,
                              (entry)(vector(s, SOLUTION)[i] * ((long double)s->a_scale / s->b_scale)));
        if (!goes_on(s, found) || before == s->steps)
            return found <= s->target ? 0 : BATCHLAS_UNCONVERGED;
    }
}

static int32_t solve_item(solver s) {
    const batchlas_krylov_task *t = s.t;
    const bool sound = batchlas_host_operator_is_sound(&t->a, s.item) &&
                       batchlas_item_rows(&t->b, s.item) >= 0 && batchlas_item_rows(&t->x, s.item) >= 0;
    int32_t info = 0;
    for (int64_t col = 0; col < t->b.cols; col++) {
        double residual = NAN;
        s.steps = 0;
        const int32_t own = sound ? solve(&s, col, &residual) : BATCHLAS_INFO_SHAPES_DISAGREE;
        info = own > 0 || !info ? own : info;
        if (t->steps.type)
            *(int32_t *)batchlas_entry(&t->steps, 0, col, s.item) = s.steps;
        if (t->residuals.type)
            batchlas_host_set(&t->residuals, 0, col, s.item, residual);
    }
    return info;
}

batchlas_status batchlas_host_krylov(batchlas_queue *queue, const batchlas_krylov_task *t) {
    const int64_t n = t->b.rows, most = t->method == BATCHLAS_BY_GMRES ? t->limits.restart : 0,
                  entries = (SHADOW + 1 + most) * n;
    batchlas_block block = {0};
    const batchlas_status status =
        batchlas_host_block((size_t)(entries + most * (most + 3) + 1) * sizeof(entry), &block);
    for (int64_t item = 0; !status && item < t->b.batch; item++)
        batchlas_host_report(
            queue, &t->report, item,
            solve_item((solver){t, item, n, block.data, .scalars = (entry *)block.data + entries}));
    batchlas_block_free(&block);
    return status;
}
