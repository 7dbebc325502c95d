/* What eigsh decides about one item between its steps: when it has converged, and how to filter it next. The
 * host and a kernel both run this. The tasks are in core/tasks/eigsh.h. */
#pragma once

#include "core/tasks/eigsh.h"

#include <float.h>
#include <math.h>

/* Of a filter. The least is still enough to improve the guard vectors. */
enum { BATCHLAS_LEAST_DEGREE = 8, BATCHLAS_MOST_DEGREE = 200 };

/* Rounds past the step limit in which an item may regain columns that it has lost. */
enum { BATCHLAS_SPARE_ROUNDS = 3 };

/* The growth of the residuals within a round that counts as divergence. */
enum { BATCHLAS_DIVERGENCE = 30 };

typedef struct batchlas_eigsh_item {
    const batchlas_eigsh_control_task *task;
    int64_t index;
    batchlas_eigsh_state *state;
    const double *values, *norms;
    int32_t rank;
} batchlas_eigsh_item;

BATCHLAS_INLINE void batchlas_end_item(batchlas_eigsh_item it, int32_t info) {
    it.state->info = info;
    it.task->items.levels[it.index] = BATCHLAS_ENDED;
    it.task->items.degrees[it.index] = 0;
}

BATCHLAS_INLINE void batchlas_start_item(batchlas_eigsh_item it) {
    const batchlas_eigsh_control_task *t = it.task;
    const batchlas_eigsh_state start = {1, 1, 0, 0, 0, 0, 0, DBL_MAX, 0, 0};
    *it.state = start;
    t->items.levels[it.index] = BATCHLAS_ITERATING;
    t->items.ranks[it.index] = t->items.degrees[it.index] = 0;
    if (t->m.infos && t->m.infos[batchlas_preconditioner_item(&t->m, it.index)])
        batchlas_end_item(it, BATCHLAS_BAD_PRECONDITIONER);
    for (int k = 0; k < BATCHLAS_EIGSH_OPERANDS; k++)
        if (batchlas_active_rows(t->operands[k], it.index) < 0)
            batchlas_end_item(it, BATCHLAS_INFO_SHAPES_DISAGREE);
}

/* A few steps of Lanczos stop short of the spectrum's end, but very seldom by this much. */
BATCHLAS_INLINE double batchlas_upper_bound(double low, double high) { return high + (high / 16 - low / 16); }

BATCHLAS_INLINE void batchlas_bound_item(batchlas_eigsh_item it) {
    const batchlas_eigsh_control_task *t = it.task;
    const double first = it.values[0], last = it.values[t->count - 1];
    const double norm = fmax(fmax(fabs(first), fabs(last)), t->single ? FLT_MIN : DBL_MIN);
    if (!(fabs(first) <= DBL_MAX && fabs(last) <= DBL_MAX)) {
        batchlas_end_item(it, BATCHLAS_INFO_NOT_FINITE);
    } else if (t->stage == BATCHLAS_BOUND_B) {
        it.state->b_norm = norm;
        if (last <= 0 || first < -100 * t->epsilon * norm)
            batchlas_end_item(it, BATCHLAS_B_NOT_DEFINITE);
    } else {
        it.state->a_norm = norm;
        it.state->low = t->items.sign > 0 ? first : -last;
        it.state->high = batchlas_upper_bound(it.state->low, t->items.sign > 0 ? last : -first);
    }
}

BATCHLAS_INLINE double batchlas_residual_target(batchlas_eigsh_item it, int32_t j) {
    const batchlas_eigsh_control_task *t = it.task;
    const double of_b = t->generalised ? fabs(it.values[j]) * it.state->b_norm : 0;
    return fmax(t->absolute, t->relative * it.state->a_norm + t->relative * of_b);
}

/* Whether Lanczos has seen an eigenvalue below all that the block has found, as after a misleading guess. */
BATCHLAS_INLINE bool batchlas_misses_lowest(batchlas_eigsh_item it) {
    const batchlas_eigsh_control_task *t = it.task;
    return !t->generalised && !t->direct &&
           it.values[0] - it.norms[0] > it.state->low + sqrt(t->epsilon) * it.state->a_norm;
}

/* 0 if the item has converged. */
BATCHLAS_INLINE int32_t batchlas_convergence_info(batchlas_eigsh_item it) {
    const batchlas_eigsh_control_task *t = it.task;
    if (it.rank < 0 && !(t->filters && it.state->steps)) /* a filter that has overflowed starts afresh */
        return BATCHLAS_INFO_NOT_FINITE;
    if (it.rank < t->wanted)
        return BATCHLAS_UNCONVERGED;
    int32_t info = batchlas_misses_lowest(it) ? BATCHLAS_UNCONVERGED : 0;
    for (int32_t j = 0; j < t->wanted; j++) {
        if (!(it.norms[j] <= DBL_MAX && fabs(it.values[j]) <= DBL_MAX))
            return BATCHLAS_INFO_NOT_FINITE;
        info = it.norms[j] <= batchlas_residual_target(it, j) ? info : BATCHLAS_UNCONVERGED;
    }
    return info;
}

/* The logarithm of what each degree of the filter multiplies an eigenvector by, at a distance below the damped
 * interval. */
BATCHLAS_INLINE double batchlas_filter_rate(double distance, double radius) {
    return acosh(1 + fmax(distance / radius, 1e-12));
}

/* The highest degree that leaves the block well conditioned. The other columns hold about as much of a pair's
 * eigenvector as its own vector is wrong, and the filter multiplies that. */
BATCHLAS_INLINE double batchlas_safe_degree(batchlas_eigsh_item it, double edge, double radius) {
    const double epsilon = it.task->epsilon, most_condition = 1 / cbrt(epsilon);
    const bool unexplored = it.rank < it.task->block || batchlas_misses_lowest(it);
    double degree = unexplored ? log(most_condition) /
                                     batchlas_filter_rate(edge - fmin(it.state->low, it.values[0]), radius)
                               : (double)BATCHLAS_MOST_DEGREE;
    for (int32_t j = 0; j < it.task->wanted; j++) {
        const double distance = edge - it.values[j];
        const double share = fmax(fmin(it.norms[j] / distance, 1.0), epsilon * most_condition);
        degree = fmin(degree, log(most_condition / share) / batchlas_filter_rate(distance, radius));
    }
    return degree;
}

/* The degree that should bring every wanted residual to half of its target. */
BATCHLAS_INLINE double batchlas_needed_degree(batchlas_eigsh_item it, double edge, double radius) {
    double degree = BATCHLAS_LEAST_DEGREE;
    for (int32_t j = 0; j < it.task->wanted; j++) {
        const double excess = it.norms[j] / batchlas_residual_target(it, j);
        if (excess > 1)
            degree = fmax(degree, acosh(2 * excess) / batchlas_filter_rate(edge - it.values[j], radius));
    }
    return degree;
}

/* The filter damps from the block's last Ritz value to the spectrum's end (Zhou and Saad). Where a cluster
 * fills the rest of the block, that would leave the wanted pairs no advantage, so a least distance is kept from
 * them. */
BATCHLAS_INLINE int32_t batchlas_plan_filter(batchlas_eigsh_item it) {
    const batchlas_eigsh_control_task *t = it.task;
    batchlas_eigsh_state *s = it.state;
    const double last = it.values[it.rank - 1], wanted = it.values[t->wanted - 1];
    if (last > s->high)
        s->high = batchlas_upper_bound(it.values[0], last + it.norms[it.rank - 1]);
    const double edge = fmax(last, wanted + (s->high - wanted) / (BATCHLAS_MOST_DEGREE * BATCHLAS_MOST_DEGREE));
    const double radius = fmax(s->high / 2 - edge / 2, t->epsilon * s->a_norm);
    s->centre = t->items.sign * (edge + radius);
    s->inverse_radius = 1 / radius;
    s->lift = ldexp(1.0, -ilogb(s->a_norm) / 2);
    const double degree =
        fmin(batchlas_needed_degree(it, edge, radius) + 2, batchlas_safe_degree(it, edge, radius));
    const int32_t left = t->most_steps - s->steps,
                  even = (int32_t)fmax(fmin(degree, (double)BATCHLAS_MOST_DEGREE), 2.0) / 2 * 2;
    return even < left ? even : left / 2 * 2;
}

BATCHLAS_INLINE double batchlas_worst_residual(batchlas_eigsh_item it) {
    double worst = it.rank < it.task->wanted ? DBL_MAX : 0;
    for (int32_t j = 0; j < it.task->wanted && j < it.rank; j++)
        worst = fmax(worst, it.norms[j]);
    return worst;
}

/* Where LOBPCG's search directions are nearly dependent, each step multiplies the errors in their images, and
 * the residuals with them. Such an item waits for the round's end, which makes the images afresh. */
BATCHLAS_INLINE bool batchlas_diverges(batchlas_eigsh_item it) {
    const double worst = batchlas_worst_residual(it);
    it.state->least_residual = fmin(it.state->least_residual, worst);
    return worst / BATCHLAS_DIVERGENCE > it.state->least_residual;
}

BATCHLAS_INLINE void batchlas_end_step(batchlas_eigsh_item it) {
    if (batchlas_convergence_info(it) != BATCHLAS_UNCONVERGED || it.state->steps >= it.task->most_steps ||
        batchlas_diverges(it))
        it.task->items.levels[it.index] = BATCHLAS_PAUSED;
    else
        it.state->steps++;
}

BATCHLAS_INLINE void batchlas_end_round(batchlas_eigsh_item it) {
    const batchlas_eigsh_control_task *t = it.task;
    const bool whole = it.rank >= t->wanted;
    int32_t info = batchlas_convergence_info(it);
    if (t->solved && t->solved[it.index] > t->order)
        info = BATCHLAS_B_NOT_DEFINITE;
    if (!whole && it.state->steps - BATCHLAS_SPARE_ROUNDS >= t->most_steps)
        info = t->generalised ? (int32_t)BATCHLAS_B_NOT_DEFINITE : (int32_t)BATCHLAS_INFO_NOT_FINITE;
    if (info != BATCHLAS_UNCONVERGED || t->direct || (whole && it.state->steps >= t->most_steps)) {
        batchlas_end_item(it, info);
        return;
    }
    const int32_t degree = t->filters && whole ? batchlas_plan_filter(it) : 0;
    t->items.levels[it.index] = BATCHLAS_ITERATING;
    t->items.degrees[it.index] = degree;
    it.state->least_residual = batchlas_worst_residual(it);
    it.state->steps += degree ? degree : 1;
}

/* The first entries of `from`, as many as the output has. */
BATCHLAS_INLINE void batchlas_write_reals(batchlas_eigsh_item it, const batchlas_result_row *to,
                                          const double *from, double factor) {
    const batchlas_eigsh_control_task *t = it.task;
    for (int64_t j = 0; j < to->shape.cols; j++) {
        const double x = factor * from[t->items.sign > 0 ? j : to->shape.cols - 1 - j];
        void *entry = batchlas_detail_entry(to->data, t->single ? sizeof(float) : sizeof(double), &to->shape, 0,
                                            j, it.index);
        if (t->single)
            *(float *)entry = (float)x;
        else
            *(double *)entry = x;
    }
}

BATCHLAS_INLINE void batchlas_write_results(batchlas_eigsh_item it) {
    const batchlas_eigsh_control_task *t = it.task;
    batchlas_eigsh_state *s = it.state;
    for (int64_t j = 0; j < t->values.shape.cols && (!s->info || s->info == BATCHLAS_UNCONVERGED); j++)
        s->info = fabs(it.values[j]) <= (t->single ? FLT_MAX : DBL_MAX) ? s->info : BATCHLAS_INFO_NOT_FINITE;
    const bool good = !s->info || s->info == BATCHLAS_UNCONVERGED;
    t->items.levels[it.index] = good;
    if (s->info == BATCHLAS_INFO_SHAPES_DISAGREE)
        return;
    batchlas_write_reals(it, &t->values, it.values, good ? t->items.sign : NAN);
    batchlas_write_reals(it, &t->norms, it.norms, good ? 1 : NAN);
    if (t->steps.shape.cols)
        *(int32_t *)batchlas_detail_entry(t->steps.data, sizeof(int32_t), &t->steps.shape, 0, 0, it.index) =
            s->steps;
}

/* Takes the task's stage. Returns the item's info after BATCHLAS_REPORT, and otherwise its share of `progress`.
 */
BATCHLAS_INLINE int32_t batchlas_control_item(const batchlas_eigsh_control_task *t, int64_t index) {
    const batchlas_eigsh_items *all = &t->items;
    batchlas_eigsh_item it = {
        t, index, all->states + index, all->values + index * all->pitch, all->norms + index * all->pitch, 0};
    if (t->stage == BATCHLAS_CHECK_OPERANDS) {
        batchlas_start_item(it);
        return 0;
    }
    if (t->stage == BATCHLAS_REPORT) {
        batchlas_write_results(it);
        return it.state->info;
    }
    if (all->levels[index] <= (t->stage == BATCHLAS_END_STEP ? BATCHLAS_PAUSED : BATCHLAS_ENDED))
        return 0;
    it.rank = all->ranks[index] < t->block ? all->ranks[index] : t->block;
    if (t->stage == BATCHLAS_END_STEP)
        batchlas_end_step(it);
    else if (t->stage == BATCHLAS_END_ROUND)
        batchlas_end_round(it);
    else
        batchlas_bound_item(it);
    return t->stage == BATCHLAS_END_ROUND && all->levels[index] ? all->degrees[index] + 1 : 0;
}

/* For the residuals of an item: r times `of_norm` and x times `of_x` have entries that can be squared. A stored
 * r is multiplied by `of_stored`, and a random entry by `of_random`. */
typedef struct batchlas_residual_scales {
    double of_norm, of_x, of_stored, of_random;
} batchlas_residual_scales;

BATCHLAS_INLINE batchlas_residual_scales batchlas_residual_scales_of(const batchlas_eigsh_state *s, int64_t n,
                                                                     bool preconditioned) {
    const double root = sqrt(s->b_norm);
    const batchlas_residual_scales scales = {root / s->a_norm, root, preconditioned ? 1 : 1 / s->a_norm,
                                             (preconditioned ? s->a_norm : 1) / root / sqrt((double)n)};
    return scales;
}
