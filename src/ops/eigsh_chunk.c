#include "ops/eigsh.h"

batchlas_eigsh_problem batchlas_check_eigsh_problem(batchlas_call *call, const batchlas_operator *a,
                                                    const batchlas_operator *b,
                                                    const batchlas_vector_view *info,
                                                    batchlas_routine routine) {
    batchlas_eigsh_problem p = {*a, .shape = batchlas_check_operator(call, "a", a)};
    p.control =
        (batchlas_eigsh_control_task){.items.sign = 1,
                                      .epsilon = batchlas_epsilon(p.shape.type),
                                      .single = batchlas_is_single(p.shape.type),
                                      .generalised = b && batchlas_operator_is_given(b),
                                      .report = batchlas_check_info(call, info, p.shape.batch, routine)};
    if (b && p.control.generalised) {
        const batchlas_view shape = batchlas_check_operator(call, "b", b);
        batchlas_check_alike(call, "b", &shape, "a", &p.shape);
        batchlas_check_equal(call, "b", shape.rows, "rows", "a", p.shape.rows, "rows");
        p.b = *b;
    }
    return p;
}

void batchlas_check_block(batchlas_call *call, const batchlas_eigsh_problem *p, const char *name,
                          const batchlas_view *block, int use) {
    batchlas_check_view(call, name, block, use);
    batchlas_refuse_mixed(call, name, block);
    batchlas_check_alike(call, name, block, "a", &p->shape);
    batchlas_check_equal(call, name, block->rows, "rows", "a", p->shape.rows, "rows");
    if (use & BATCHLAS_WRITE) {
        batchlas_check_distinct(call, name, block, "a", &p->a.dense);
        batchlas_check_distinct(call, name, block, "b", &p->b.dense);
    }
}

static batchlas_status only_report(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    batchlas_eigsh_chunk c = batchlas_open_chunk(queue, context, first, count, 1);
    return batchlas_close_chunk(&c, (batchlas_view){0}, "");
}

batchlas_status batchlas_end_with_chunks(batchlas_call *call, const batchlas_eigsh_problem *p,
                                         batchlas_chunk_function *run_chunk) {
    if (!call->status) {
        call->queue->last_route = "";
        call->status =
            batchlas_in_chunks(call->queue, p->shape.batch, p->values.cols ? run_chunk : only_report, p);
    }
    return batchlas_end(call);
}

static batchlas_result_row output_of(const batchlas_view *v) {
    return (batchlas_result_row){v->data, batchlas_shape_of(v)};
}

batchlas_eigsh_chunk batchlas_open_chunk(batchlas_queue *queue, const batchlas_eigsh_problem *p, int64_t first,
                                         int64_t count, int64_t pitch) {
    batchlas_eigsh_chunk c = {{.queue = queue},
                              p,
                              first,
                              count,
                              p->control,
                              .ranks = batchlas_reserve_axis(queue, 3 * (int64_t)p->control.block, count)};
    batchlas_eigsh_control_task *t = &c.control;
    t->items.states = batchlas_reserve(queue, (size_t)count * sizeof(batchlas_eigsh_state));
    t->items.levels = batchlas_reserve_infos(queue, count).data;
    t->items.ranks = (int32_t *)c.ranks.active.sizes;
    t->items.degrees = batchlas_reserve_infos(queue, count).data;
    t->items.values = batchlas_reserve(queue, (size_t)(count * pitch) * sizeof(double));
    t->items.norms = batchlas_reserve(queue, (size_t)(count * pitch) * sizeof(double));
    t->items.batch = count;
    t->items.pitch = pitch;
    t->progress = batchlas_reserve_infos(queue, 1).data;
    t->report = batchlas_report_from(t->report, first);
    if (t->m.infos && !t->m.shared) {
        t->m.infos += first;
        t->m.values = batchlas_advance(t->m.values, p->shape.type, first * t->m.item_values);
    }
    batchlas_view views[BATCHLAS_EIGSH_OPERANDS] = {p->values,  p->norms, p->steps,  p->a.dense,
                                                    p->b.dense, p->guess, p->vectors};
    for (int k = 0; k < BATCHLAS_EIGSH_OPERANDS; k++) {
        views[k] = batchlas_view_chunk(&views[k], first, count);
        t->operands[k] = batchlas_shape_of(&views[k]);
    }
    t->values = output_of(&views[0]);
    t->norms = output_of(&views[1]);
    t->steps = output_of(&views[2]);
    c.unended = (batchlas_mask){t->items.levels, BATCHLAS_ENDED};
    c.iterating = (batchlas_mask){t->items.levels, BATCHLAS_PAUSED};
    batchlas_control(&c, BATCHLAS_CHECK_OPERANDS);
    return c;
}

batchlas_status batchlas_close_chunk(batchlas_eigsh_chunk *c, batchlas_view x, const char *route) {
    const batchlas_view v = batchlas_view_chunk(&c->problem->vectors, c->first, c->count);
    batchlas_control(c, BATCHLAS_REPORT);
    if (v.cols)
        BATCHLAS_RUN(&c->call, copy_columns,
                     &(batchlas_copy_columns_task){batchlas_columns(x, 0, v.cols), v, c->control.items.sign < 0,
                                                   .mask = c->unended});
    c->call.queue->last_route = route;
    return c->call.status;
}

void batchlas_control(batchlas_eigsh_chunk *c, batchlas_eigsh_stage stage) {
    c->control.stage = stage;
    BATCHLAS_RUN(&c->call, eigsh_control, &c->control);
}

batchlas_view batchlas_reserve_block(batchlas_eigsh_chunk *c, int64_t cols) {
    const batchlas_eigsh_problem *p = c->problem;
    const batchlas_view block =
        batchlas_reserve_view(c->call.queue, p->shape.type, p->shape.rows, cols, c->count);
    if (p->a.callback.multiply || p->b.callback.multiply)
        BATCHLAS_STEP(&c->call, batchlas_fill(c->call.queue, block, batchlas_real(0)));
    return block;
}

void batchlas_take_guess(batchlas_eigsh_chunk *c, batchlas_view x) {
    const batchlas_view guess = batchlas_view_chunk(&c->problem->guess, c->first, c->count);
    x.cols = batchlas_min(x.cols, guess.cols);
    if (!x.cols)
        return;
    BATCHLAS_RUN(&c->call, copy_columns,
                 &(batchlas_copy_columns_task){batchlas_columns(guess, 0, x.cols), x, .mask = c->unended});
    batchlas_prescale(&c->call, &(batchlas_prescale_task){
                                    x, x, BATCHLAS_PRESCALE_COLUMNS, 8,
                                    .scalings = batchlas_reserve_scalings(c->call.queue, x.cols * c->count)});
}

batchlas_view batchlas_item_reals(const batchlas_eigsh_chunk *c, double *reals, int64_t count) {
    return batchlas_view_strided(BATCHLAS_PTR(reals), 1, count, batchlas_batch(c->count), batchlas_ld(1),
                                 batchlas_stride(c->control.items.pitch));
}
