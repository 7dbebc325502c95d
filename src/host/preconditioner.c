/* The numeric set-up of preconditioners on the host, and their application. */
#include "host/iterative.h"

batchlas_host_row batchlas_host_row_of(const batchlas_operator *a, int64_t item, int64_t row) {
    const batchlas_csr_view *s = &a->sparse;
    if (!s->type)
        return (batchlas_host_row){a, item, row, .end = a->dense.cols};
    const int32_t *offsets = s->offsets + item * s->offset_stride + row;
    return (batchlas_host_row){a, item, row, offsets[0] - s->base, .end = offsets[1] - s->base};
}

bool batchlas_host_next_entry(batchlas_host_row *r) {
    const batchlas_csr_view *s = &r->a->sparse;
    if (r->next >= r->end)
        return false;
    const int64_t k = r->next++;
    r->col = s->type ? s->columns[r->item * s->column_stride + k] - s->base : (int32_t)k;
    r->value = s->type ? batchlas_host_load(s->type,
                                            batchlas_advance(s->values, s->type, r->item * s->value_stride + k))
                       : batchlas_host_get(&r->a->dense, r->row, k, r->item);
    return true;
}

static batchlas_view values_of(const batchlas_approximate_inverse *m, batchlas_type type, int64_t item) {
    return (batchlas_view){
        .data = batchlas_advance(m->values, type, batchlas_preconditioner_item(m, item) * m->item_values),
        .type = type};
}

static double complex value_at(const batchlas_view *values, int64_t at) {
    return batchlas_host_get(values, at, 0, 0);
}

static void add(const batchlas_view *values, int64_t at, double complex x) {
    if (at >= 0)
        batchlas_host_set(values, at, 0, 0, value_at(values, at) + x);
}

static int64_t block_entry(const batchlas_approximate_inverse *m, int64_t row, int64_t col) {
    const int64_t own = m->block_of_row[row], first = m->block_starts[own];
    return col < first || col >= m->block_starts[own + 1]
               ? -1
               : (own * m->block + col - first) * m->block + row - first;
}

static void gather_blocks(const batchlas_setup_task *t, int64_t item) {
    const batchlas_view values = values_of(&t->m, t->type, item);
    for (int64_t i = 0; i < t->n; i++) {
        batchlas_host_set(&values, block_entry(&t->m, i, i), 0, 0, 0);
        for (batchlas_host_row r = batchlas_host_row_of(&t->a, item, i); batchlas_host_next_entry(&r);)
            add(&values, block_entry(&t->m, i, r.col), r.value);
    }
}

static int32_t merge_block_infos(const batchlas_setup_task *t, int64_t item) {
    int32_t info = 0;
    for (int32_t own = 0; own < t->m.block_count; own++) {
        const int32_t found = t->block_infos[item * t->m.block_count + own];
        if (found > 0)
            return t->m.block_starts[own] + found;
        info = found ? found : info;
    }
    return info;
}

static int32_t factor(const batchlas_setup_task *t, int64_t item) {
    const batchlas_approximate_inverse *m = &t->m;
    const batchlas_view values = values_of(m, t->type, item);
    const bool hermitian = m->kind == BATCHLAS_IC;
    for (int64_t at = 0; at < m->item_values; at++)
        batchlas_host_set(&values, at, 0, 0, 0);
    for (int32_t i = 0; i < t->n; i++) {
        for (batchlas_host_row r = batchlas_host_row_of(&t->a, item, i); batchlas_host_next_entry(&r);) {
            add(&values, hermitian && r.col > i ? -1 : batchlas_factor_entry(m, i, r.col), r.value);
            add(&values, hermitian && r.col < i ? batchlas_factor_entry(m, r.col, i) : -1, conj(r.value));
        }
    }
    for (int32_t i = 0; i < t->n; i++) {
        for (int32_t at = m->offsets[i]; at < m->diagonals[i]; at++) {
            const int32_t k = m->columns[at];
            batchlas_host_set(&values, at, 0, 0, value_at(&values, at) * value_at(&values, m->diagonals[k]));
            for (int32_t above = m->diagonals[k] + 1; above < m->offsets[k + 1]; above++)
                add(&values, batchlas_factor_entry(m, i, m->columns[above]),
                    -value_at(&values, at) * value_at(&values, above));
        }
        const double complex found = value_at(&values, m->diagonals[i]),
                             pivot = hermitian ? creal(found) : found;
        if (hermitian ? creal(pivot) <= 0 : pivot == 0)
            return i + 1;
        batchlas_host_set(&values, m->diagonals[i], 0, 0,
                          batchlas_host_is_finite(pivot) ? (double complex)(1.0L / pivot) : NAN);
    }
    for (int64_t at = 0; at < m->item_values; at++)
        if (!batchlas_host_is_finite(value_at(&values, at)))
            return BATCHLAS_INFO_NOT_FINITE;
    return 0;
}

batchlas_status batchlas_host_set_up(batchlas_queue *queue, const batchlas_setup_task *t) {
    for (int64_t item = 0; item < t->batch; item++) {
        const bool sound = batchlas_host_operator_is_sound(&t->a, item);
        if (t->step != BATCHLAS_GATHER_BLOCKS) {
            t->m.infos[item] =
                !sound ? BATCHLAS_INFO_SHAPES_DISAGREE
                       : (t->step == BATCHLAS_MERGE_BLOCK_INFOS ? merge_block_infos : factor)(t, item);
            batchlas_host_report(queue, &t->report, item, t->m.infos[item]);
        } else if (sound) {
            gather_blocks(t, item);
        }
    }
    return BATCHLAS_OK;
}

void batchlas_host_apply_inverse(const batchlas_approximate_inverse *m, batchlas_type type, int64_t item,
                                 int64_t n, const double complex *u, double complex *z) {
    const batchlas_view values = values_of(m, type, item);
    const bool blocks = m->kind == BATCHLAS_JACOBI;
    for (int64_t i = 0; blocks && i < n; i++) {
        z[i] = 0;
        for (int32_t j = m->block_starts[m->block_of_row[i]]; j < m->block_starts[m->block_of_row[i] + 1]; j++)
            z[i] += value_at(&values, block_entry(m, i, j)) * u[j];
    }
    for (int64_t i = 0; !blocks && i < n; i++) {
        z[i] = u[i];
        for (int32_t at = m->offsets[i]; at < m->diagonals[i]; at++)
            z[i] -= value_at(&values, at) * z[m->columns[at]];
    }
    for (int64_t i = n - 1; !blocks && i >= 0; i--) {
        for (int32_t at = m->diagonals[i] + 1; at < m->offsets[i + 1]; at++)
            z[i] -= value_at(&values, at) * z[m->columns[at]];
        z[i] *= value_at(&values, m->diagonals[i]);
    }
}

static int32_t apply_item(const batchlas_precondition_task *t, int64_t item, double complex *u) {
    if (batchlas_item_rows(&t->b, item) < 0 || batchlas_item_rows(&t->x, item) < 0)
        return BATCHLAS_INFO_SHAPES_DISAGREE;
    const int64_t n = t->b.rows;
    const int32_t failed = t->m.infos[batchlas_preconditioner_item(&t->m, item)];
    bool finite = true;
    for (int64_t col = 0; col < t->b.cols; col++) {
        for (int64_t i = 0; i < n; i++)
            u[i] = batchlas_host_get(&t->b, i, col, item);
        if (!failed)
            batchlas_host_apply_inverse(&t->m, t->b.type, item, n, u, u + n);
        for (int64_t i = 0; i < n; i++) {
            batchlas_host_set(&t->x, i, col, item, failed ? 0 : u[n + i]);
            finite &= batchlas_host_is_finite(batchlas_host_get(&t->x, i, col, item));
        }
    }
    return finite ? failed : BATCHLAS_INFO_NOT_FINITE;
}

batchlas_status batchlas_host_precondition(batchlas_queue *queue, const batchlas_precondition_task *t) {
    batchlas_block block = {0};
    const batchlas_status status =
        batchlas_host_block((size_t)(2 * t->b.rows + 1) * sizeof(double complex), &block);
    for (int64_t item = 0; !status && item < t->b.batch; item++) {
        const int32_t info = batchlas_takes_part(t->mask, item) ? apply_item(t, item, block.data) : 0;
        if (!t->mask.levels)
            batchlas_host_report(queue, &t->report, item, info);
    }
    batchlas_block_free(&block);
    return status;
}
