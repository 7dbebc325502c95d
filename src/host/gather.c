#include "host/entries.h"

#include <string.h>

static void *entry_of(const batchlas_tensor *t, int64_t row, int64_t col, int64_t item) {
    return batchlas_advance(t->data, t->type, batchlas_offset(t->strides, row, col, item));
}

static batchlas_scalar changed(const batchlas_gather_task *t, int64_t item, batchlas_scalar x) {
    const bool single = batchlas_is_single(t->to.type);
    return batchlas_complex(batchlas_scaled_part(t->factors, single, item, x.re),
                            batchlas_scaled_part(t->factors, single, item, t->conjugates ? -x.im : x.im));
}

static batchlas_entries columns_of(const batchlas_tensor *t, int64_t item) {
    return (batchlas_entries){entry_of(t, 0, 0, item), t->type, t->rows, t->cols, t->strides.col, 0};
}

/* For contiguous columns in two places, whose entries do not change. */
static void copy_triangles(const batchlas_gather_task *t) {
    for (int64_t item = 0; item < t->to.batch; item++) {
        batchlas_clear_entries(columns_of(&t->to, item));
        batchlas_copy_entries(batchlas_triangle_of(columns_of(&t->from, item), t->triangle == BATCHLAS_UPPER),
                              0, columns_of(&t->to, item));
    }
}

batchlas_status batchlas_host_gather(batchlas_queue *queue, const batchlas_gather_task *t) {
    const batchlas_type type = t->to.type;
    const size_t size = batchlas_type_size(type);
    const bool changes = t->conjugates || t->factors.info || t->factors.logarithms;
    if (t->triangle && !changes && t->from.data != t->to.data && t->from.strides.row == 1 &&
        t->to.strides.row == 1) {
        copy_triangles(t);
        return BATCHLAS_OK;
    }
    for (int64_t item = 0; item < t->to.batch; item++) {
        for (int64_t j = 0; j < t->to.cols; j++) {
            for (int64_t i = 0; i < t->to.rows; i++) {
                const void *from = entry_of(&t->from, i, j, item);
                void *to = entry_of(&t->to, i, j, item);
                if (!batchlas_gathers(t->triangle, i, j))
                    memset(to, 0, size);
                else if (changes)
                    batchlas_store(type, to, changed(t, item, batchlas_load(type, from)));
                else
                    memcpy(to, from, size);
            }
        }
    }
    return BATCHLAS_OK;
}
