/* syev on unpadded items of order 8, of which the last but one has the order n. */
#include "machine.h"
#include "operands.h"
#include "support/ratios.h"

typedef struct operands {
    unpadded a, w, original;
    int64_t outlier;
} operands;

static void prepare(problem *p) {
    operands *s = p->state = host_memory(sizeof *s);
    int32_t *orders = host_memory((size_t)p->batch * sizeof *orders);
    s->outlier = p->batch > 1 ? p->batch - 2 : 0;
    for (int64_t item = 0; item < p->batch; item++)
        orders[item] = item == s->outlier ? (int32_t)p->n : 8;
    s->a = new_unpadded(p, p->type, orders, orders);
    s->w = new_unpadded(p, type_real(p->type), NULL, orders);
    must(batchlas_fill_random(p->queue, s->a.view, 1,
                              &(batchlas_random_options){.structure = BATCHLAS_HERMITIAN}));
    s->original = twin_of(p, s->a);
    p->c = s->w.view;
    p->bytes = 2 * (double)s->a.bytes;
}

static void restore(problem *p) {
    const operands *s = p->state;
    this_machine->copy(s->a.data, s->original.data, s->a.bytes);
}

static batchlas_status call(problem *p) {
    const operands *s = p->state;
    return batchlas_syev(p->queue, s->a.view, batchlas_view_row(s->w.view, 0, batchlas_all()), NULL);
}

static double error_of(problem *p, int64_t item) {
    const operands *s = p->state;
    const syev_ratios ratios = syev_ratios_of(fetch_item(p, unpadded_item(&s->original, item), 0),
                                              BATCHLAS_LOWER, fetch_item(p, unpadded_item(&s->a, item), 0),
                                              fetch_item(p, unpadded_item(&s->w, item), 0));
    return ratios.residual + ratios.orthogonality;
}

/* The sample always has item 0, which stands for the outlier too. */
static double error(problem *p, int64_t item) {
    return error_of(p, item) + (item ? 0 : error_of(p, ((const operands *)p->state)->outlier));
}

const operation syev_outlier_op = {.name = "syev_outlier",
                                   .summary = "syev of one item of order n among items of order 8",
                                   .most_items = 1 << 20,
                                   .usual_sizes = (const int[]){256, 0},
                                   .prepare = prepare,
                                   .restore = restore,
                                   .call = call,
                                   .error = error};
