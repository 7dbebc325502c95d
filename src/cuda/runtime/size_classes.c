/* Size classes on the GPU: their limits, their tables in the workspace, and their views. */
#include "cuda/runtime/size_classes.h"

#include "core/chunks.h"
#include "cuda/operations.h"
#include "cuda/tuning/tuning.h"

enum { SMALLEST = 4, COARSE_SMALLEST = 8, MOST_ITEMS = 1 << 30 };

typedef struct job {
    batchlas_class_operands all;
    bool mixed;         /* otherwise only the items' places need checking */
    bool sorts;         /* otherwise there is one class for each orientation */
    size_t inner_limit; /* of the workspace of a class's routine */
    bool selects;       /* see batchlas_in_selection */
    const int32_t *left_out;
} job;

bool batchlas_sorting_pays(batchlas_queue *queue, const batchlas_view *view) {
    const batchlas_tuning tuning = batchlas_tuning_of(queue, view->type);
    const double batch = (double)batchlas_planned_batch(batchlas_gpu_of(queue), view->batch);
    const double size = (double)batchlas_max(view->rows, view->cols);
    return size > SMALLEST && batch > tuning.classes.items_above &&
           batch * size * size >= tuning.classes.entries_from;
}

bool batchlas_suits_one_launch(batchlas_queue *queue, const batchlas_view *a, bool others_mixed,
                               int64_t largest) {
    const bool own = queue->route == BATCHLAS_ROUTE_AUTO || queue->route == BATCHLAS_ROUTE_OWN;
    return own && batchlas_max(a->rows, a->cols) <= largest &&
           !((others_mixed || batchlas_view_is_mixed(a)) && batchlas_sorting_pays(queue, a));
}

/* The sizes double, with a step in between in the range where the kernels come in many sizes. */
static int64_t next_limit(int64_t limit, bool coarse) {
    if (limit & (limit - 1))
        return limit / 3 * 4;
    return !coarse && limit >= 16 && limit < 128 ? limit / 2 * 3 : limit < 4096 ? 2 * limit : INT32_MAX;
}

/* The most items that can be larger than `size`. Outputs do not overlap, so they must share their span. */
static int32_t most_items_above(const job *j, int64_t size, int64_t count) {
    const batchlas_indirection *x = &j->all.given[0].indirection;
    const bool square = j->all.rules.rows[0] == j->all.rules.cols[0];
    const bool bounded = j->all.task->writes_first && square && x->offsets && size;
    return (int32_t)(bounded ? batchlas_min(count, x->length / (size + 1) / (size + 1)) : count);
}

static void plan_classes(const job *j, int64_t count, batchlas_sorting *s) {
    const batchlas_size_classes_task *task = j->all.task;
    const batchlas_item_dimensions capacity = j->all.capacity;
    const int64_t largest = batchlas_max(capacity.m, capacity.n);
    int64_t limit = !j->sorts ? largest : task->coarse ? COARSE_SMALLEST : SMALLEST;
    while (limit <= task->least && limit < largest)
        limit = next_limit(limit, task->coarse);
    for (int64_t below = -1; below < largest; below = limit, limit = next_limit(limit, task->coarse)) {
        batchlas_size_class c = {.largest = (int32_t)batchlas_min(limit, largest),
                                 .slots = most_items_above(j, batchlas_max(below, 0), count)};
        if (!s->oriented || below < capacity.m)
            s->classes[s->class_count++] = c;
        c.wide = true;
        if (s->oriented && batchlas_max(below, 0) < capacity.n)
            s->classes[s->class_count++] = c;
    }
}

/* An operand that was listed before, and whose arrays serve for both; or else k. */
static int first_alike(const job *j, int k) {
    const batchlas_item_rules *rules = &j->all.rules;
    for (int other = 0; other < k && !j->selects; other++)
        if (batchlas_same_items(&j->all.given[k], &j->all.given[other]) &&
            (rules->rows[k] == BATCHLAS_DIM_M_LESS_R) == (rules->rows[other] == BATCHLAS_DIM_M_LESS_R))
            return other;
    return k;
}

/* Whether a view serves every class as it is, but for its extents. */
static bool keeps_its_places(const job *j, int k) {
    const batchlas_view *v = &j->all.given[k];
    if (!j->mixed)
        return false;
    return !v->stride && !batchlas_view_is_indirect(v) && j->all.rules.rows[k] != BATCHLAS_DIM_M_LESS_R;
}

/* Numbers the arrays of a class. */
static void plan_arrays(const job *j, batchlas_sorting *s, int *integers, int *pointers) {
    for (int which = 0; which < BATCHLAS_DIM_COUNT; which++)
        s->dimensions[which] = -1;
    for (int k = 0; k < s->rules.count; k++) {
        const int axes[] = {s->rules.rows[k], s->rules.cols[k]};
        for (int axis = 0; j->mixed && axis < 2; axis++)
            if (axes[axis] != BATCHLAS_DIM_ONE && s->dimensions[axes[axis]] < 0)
                s->dimensions[axes[axis]] = (signed char)(*integers)++;
        const bool own = first_alike(j, k) == k && !keeps_its_places(j, k);
        s->lds[k] = (signed char)(own && j->all.given[k].indirection.ld_is_listed ? (*integers)++ : -1);
        s->pointers[k] = (signed char)(own ? (*pointers)++ : -1);
    }
}

/* While sizing there is no workspace, but the views must still differ from each other, and from NULL. */
static char *reserve(batchlas_queue *queue, size_t bytes) {
    const uintptr_t pretended = BATCHLAS_WORKSPACE_ALIGNMENT + queue->workspace.reserved;
    char *data = batchlas_reserve(queue, bytes);
    return data ? data : (char *)pretended; /* NOLINT(performance-no-int-to-ptr) */
}

static batchlas_status set_bytes(batchlas_queue *queue, void *data, int value, size_t bytes) {
    return queue->sizing || !bytes
               ? BATCHLAS_OK
               : batchlas_cuda_status(cudaMemsetAsync(data, value, bytes, queue->stream), "cudaMemsetAsync");
}

static batchlas_status reserve_tables(batchlas_queue *queue, const job *j, batchlas_sorting *s) {
    int integer_arrays = 1, pointer_arrays = 0;
    size_t slots = 0;
    plan_arrays(j, s, &integer_arrays, &pointer_arrays);
    for (int c = 0; c < s->class_count; c++)
        slots += (size_t)s->classes[c].slots;
    const size_t integer_bytes = (BATCHLAS_MOST_CLASSES + slots * (size_t)integer_arrays) * sizeof(int32_t);
    int32_t *const counts = (int32_t *)reserve(queue, integer_bytes),
                   *integers = counts + BATCHLAS_MOST_CLASSES;
    void **pointers = (void **)reserve(queue, slots * (size_t)pointer_arrays * sizeof(void *));
    for (batchlas_size_class *c = s->classes; c < s->classes + s->class_count; c++) {
        c->integers = integers;
        c->pointers = pointers;
        integers += (int64_t)c->slots * integer_arrays;
        pointers += (int64_t)c->slots * pointer_arrays;
    }
    s->counts = j->mixed ? counts : NULL;
    return j->mixed ? set_bytes(queue, counts, -1, integer_bytes) : BATCHLAS_OK;
}

/* Bad items share the spares, and compute on whatever they find there. */
static void reserve_spares(batchlas_queue *queue, const job *j, batchlas_sorting *s) {
    for (int k = 0; k < s->rules.count; k++) {
        const batchlas_view *v = &j->all.given[k];
        s->spares[k] = reserve(queue, (size_t)(v->ld * v->cols + 1) * batchlas_type_size(v->type));
    }
}

static batchlas_item_dimensions capacity_of(const job *j, const batchlas_size_class *c) {
    batchlas_item_dimensions d = j->all.capacity;
    d.m = (int32_t)batchlas_min(d.m, c->largest);
    d.n = (int32_t)batchlas_min(d.n, c->largest);
    if (c->wide)
        d.m = (int32_t)batchlas_min(d.m, d.n - 1);
    else if (j->mixed && (j->all.task->oriented || j->all.task->condition >= BATCHLAS_Q_FITS))
        d.n = (int32_t)batchlas_min(d.n, d.m);
    if (j->all.task->condition)
        d.r = (int32_t)batchlas_min(
            d.r, j->all.task->condition == BATCHLAS_ORTHONORMAL_FIT ? d.m : batchlas_min(d.m, d.n));
    return d;
}

static batchlas_axis axis_of(const job *j, const batchlas_sorting *s, const batchlas_size_class *c, int which) {
    const bool bounded_by_m = j->mixed && which == BATCHLAS_DIM_M_LESS_R;
    const int64_t length = batchlas_dimension_of(capacity_of(j, c), bounded_by_m ? BATCHLAS_DIM_M : which);
    if (s->dimensions[which] < 0)
        return batchlas_axis_of_length(length);
    return (batchlas_axis){length, {c->integers + (int64_t)s->dimensions[which] * c->slots, 0, length}};
}

static batchlas_view view_of(const job *j, const batchlas_sorting *s, const batchlas_size_class *c, int k) {
    batchlas_view v = batchlas_leading_block(j->all.given[k], axis_of(j, s, c, s->rules.rows[k]),
                                             axis_of(j, s, c, s->rules.cols[k]));
    v.batch = c->slots;
    k = first_alike(j, k);
    if (s->pointers[k] < 0)
        return v;
    v.data = NULL;
    v.stride = batchlas_max(v.ld * v.cols, 1);
    v.indirection =
        (batchlas_indirection){.inc = 1,
                               .pointers = c->pointers + (int64_t)s->pointers[k] * c->slots,
                               .lds = s->lds[k] < 0 ? NULL : c->integers + (int64_t)s->lds[k] * c->slots,
                               .entry_bytes = s->entry_bytes[k],
                               .ld_is_listed = s->lds[k] >= 0};
    return v;
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const job *j = context;
    const batchlas_size_classes_task *task = j->all.task;
    const batchlas_report report = batchlas_report_from(j->all.report, first);
    batchlas_sorting s = {.rules = j->all.rules,
                          .left_out = j->left_out ? j->left_out + first : NULL,
                          .oriented = j->mixed && task->oriented};
    for (int k = 0; k < s.rules.count; k++) {
        const batchlas_view chunk = batchlas_view_chunk(&j->all.given[k], first, count);
        s.rules.shapes[k] = batchlas_shape_of(&chunk);
        s.data[k] = chunk.data;
        s.entry_bytes[k] = (int32_t)batchlas_type_size(chunk.type);
    }
    plan_classes(j, count, &s);
    batchlas_status status = reserve_tables(queue, j, &s);
    if (!j->mixed)
        reserve_spares(queue, j, &s);
    /* A class's routine cuts its own slots into rounds, rather than have the whole batch cut for its sake. */
    if (queue->sizing)
        queue->workspace.cap = j->inner_limit;
    status = status ? status : batchlas_sort_items(batchlas_gpu_of(queue), &s, &report);
    for (const batchlas_size_class *c = s.classes; !status && c < s.classes + s.class_count; c++) {
        for (int k = 0; k < s.rules.count; k++)
            *j->all.places[k] = view_of(j, &s, c, k);
        *task->report = report;
        task->report->items = c->integers;
        status = c->slots ? batchlas_run_size_class(queue, task) : BATCHLAS_OK;
    }
    return status;
}

static batchlas_status run_classes(batchlas_queue *queue, const batchlas_size_classes_task *task, job j) {
    j.all = batchlas_class_operands_of(task);
    j.inner_limit = batchlas_workspace_limit(queue) / 2 + 1;
    for (int k = 0; k < j.all.rules.count; k++)
        j.mixed |= batchlas_view_is_mixed(&j.all.given[k]) || j.all.given[k].indirection.ld_is_listed;
    const batchlas_view extent = {.type = j.all.given[0].type,
                                  .rows = j.all.capacity.m,
                                  .cols = j.all.capacity.n,
                                  .batch = j.all.given[0].batch};
    if (extent.batch > MOST_ITEMS)
        return batchlas_fail(BATCHLAS_UNSUPPORTED, "mixed sizes and indirect views take at most %d items",
                             MOST_ITEMS);
    j.sorts = j.mixed && !j.selects && batchlas_sorting_pays(queue, &extent);
    return batchlas_in_chunks(queue, extent.batch, run_chunk, &j);
}

batchlas_status batchlas_cuda_size_classes(batchlas_queue *queue, const batchlas_size_classes_task *task) {
    return run_classes(queue, task, (job){0});
}

batchlas_status batchlas_in_selection(batchlas_queue *queue, const batchlas_size_classes_task *task,
                                      const int32_t *left_out) {
    return run_classes(queue, task, (job){.mixed = true, .selects = true, .left_out = left_out});
}
