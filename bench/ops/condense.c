/* Static condensation of elements of mixed order: D -= C A^-1 B, in three calls on unpadded items. */
#include "condensation.h"
#include "core/random.h"
#include "machine.h"
#include "support/lu_ratios.h"
#include "support/ratios.h"

/* Sizes at n = 56, and the percentage of the items that are of this kind or an earlier one. */
static const struct {
    int interior, boundary, share;
} kinds[ELEMENT_KINDS] = {{4, 12, 40}, {10, 24, 70}, {20, 40, 90}, {35, 60, 98}, {56, 84, 100}};

static unpadded random_unpadded(const problem *p, const int32_t *rows, const int32_t *cols, uint64_t seed) {
    const unpadded u = new_unpadded(p, p->type, rows, cols);
    must(batchlas_fill_random(p->queue, u.view, seed, NULL));
    return u;
}

static void prepare(problem *p) {
    int32_t *kind = host_memory(3 * (size_t)p->batch * sizeof *kind), *interior = kind + p->batch,
            *boundary = interior + p->batch;
    for (int64_t item = 0; item < p->batch; item++) {
        while ((int)(batchlas_mix(batchlas_random_key(1) + (uint64_t)item) % 100) >= kinds[kind[item]].share)
            kind[item]++;
        interior[item] = (int32_t)((kinds[kind[item]].interior * p->n + 55) / 56);
        boundary[item] = (int32_t)((kinds[kind[item]].boundary * p->n + 55) / 56);
    }
    condensation *s = p->state = host_memory(sizeof *s);
    s->kinds = kind;
    s->a = random_unpadded(p, interior, interior, 1);
    s->b = random_unpadded(p, interior, boundary, 2);
    s->c = random_unpadded(p, boundary, interior, 3);
    s->d = random_unpadded(p, boundary, boundary, 4);
    s->pivots = new_unpadded(p, BATCHLAS_I32, NULL, interior);
    s->old_a = twin_of(p, s->a);
    s->old_b = twin_of(p, s->b);
    s->old_d = twin_of(p, s->d);
    p->c = new_operand(p, p->type, 0, 0); /* every output starts as an input */
    p->bytes = (double)(3 * s->a.bytes + 3 * s->b.bytes + s->c.bytes + 2 * s->d.bytes);
}

static void restore(problem *p) {
    const condensation *s = p->state;
    this_machine->copy(s->a.data, s->old_a.data, s->a.bytes);
    this_machine->copy(s->b.data, s->old_b.data, s->b.bytes);
    this_machine->copy(s->d.data, s->old_d.data, s->d.bytes);
}

static batchlas_status call(problem *p) {
    const condensation *s = p->state;
    const batchlas_vector_view pivots = batchlas_view_row(s->pivots.view, 0, batchlas_all());
    batchlas_status status = batchlas_getrf(p->queue, s->a.view, pivots, NULL);
    status = status ? status : batchlas_getrs(p->queue, s->a.view, pivots, s->b.view, NULL);
    return status ? status
                  : batchlas_gemm(p->queue, batchlas_real(-1), s->c.view, s->b.view, batchlas_real(1),
                                  s->d.view, NULL);
}

static batchlas_view fetched(const problem *p, const unpadded *u, int64_t item) {
    return fetch_item(p, unpadded_item(u, item), 0);
}

static double error(problem *p, int64_t item) {
    const condensation *s = p->state;
    const batchlas_view x = fetched(p, &s->b, item);
    return fmax(getrs_ratio(fetched(p, &s->old_a, item), BATCHLAS_NO_TRANS, x, fetched(p, &s->old_b, item)),
                gemm_ratio(batchlas_real(-1), fetched(p, &s->c, item), BATCHLAS_NO_TRANS, x, BATCHLAS_NO_TRANS,
                           batchlas_real(1), fetched(p, &s->old_d, item), fetched(p, &s->d, item)));
}

const operation condense_op = {.name = "condense",
                               .summary = "getrf, getrs and gemm on unpadded elements of five orders, to n",
                               .most_items = 1 << 20,
                               .usual_sizes = (const int[]){56, 0},
                               .prepare = prepare,
                               .restore = restore,
                               .call = call,
                               .error = error,
                               .compete = ON_GPU(compete_condense)};
