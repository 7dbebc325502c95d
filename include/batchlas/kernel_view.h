/* Typed views for host loops and for your own CUDA kernels. They are trivially copyable, own nothing, and check
 * indices with assert alone, in 64 bits. Each name below exists for f32, f64, c64 and c128:
 *
 *   batchlas_f64_view v = batchlas_f64_view_of(view);  on the host; empty if `view` failed or has another type
 *   batchlas_f64_strided(data, rows, cols, batch, ld, stride)
 *                                                      as batchlas_view_strided, but in a kernel too
 *   *batchlas_f64_at(v, i, j, b)                       an entry
 *   batchlas_f64_item(v, b)                            one item at its active size; 0 x 0 if b is out of range
 *   batchlas_f64_block(v, rows, cols)                  a block of every item
 *   batchlas_f64_row(v, i, cols), batchlas_f64_column(v, rows, j), batchlas_f64_vector_of(vector_view)
 *                                                      a batchlas_f64_vector, with *batchlas_f64_entry(x, i, b)
 *   batchlas_f64_csr s = batchlas_f64_csr_of(csr_view), with batchlas_f64_get(s, i, j, b) and
 *   batchlas_f64_csr_item(s, b)
 *
 * They do not carry `read_only`: do not write through a view of const data. Of an indirect view `data` is NULL,
 * but each of its items is a plain matrix, and is 0 x 0 if its pointer, offset or ld is bad. */
#ifndef BATCHLAS_KERNEL_VIEW_H
#define BATCHLAS_KERNEL_VIEW_H

#include <assert.h>
#include <batchlas/csr.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The shape of a dense batch, with the meanings of batchlas_view. A vector is one row, with ld = inc. */
typedef struct batchlas_shape {
    int64_t rows, cols, batch, ld, stride;
    batchlas_extent active_rows, active_cols;
    batchlas_indirection indirection;
} batchlas_shape;

/* The pattern of a sparse batch, with the meanings of batchlas_csr_view. */
typedef struct batchlas_pattern {
    int32_t *offsets, *columns;
    int64_t rows, cols, batch, capacity, value_stride, offset_stride, column_stride;
} batchlas_pattern;

BATCHLAS_INLINE bool batchlas_is_heterogeneous(batchlas_shape shape) {
    return shape.active_rows.sizes || shape.active_cols.sizes;
}

/* The functions named batchlas_detail_* are not part of the interface. */

BATCHLAS_INLINE int64_t batchlas_detail_ld(const batchlas_indirection *x, int64_t ld, int64_t item) {
    return x->ld_is_listed ? x->lds[item] : ld;
}

/* Where an item of an indirect view begins. The arithmetic is unsigned, so that a bad item may be asked too. */
BATCHLAS_INLINE uintptr_t batchlas_detail_start(const batchlas_indirection *x, int64_t stride, int64_t item) {
    uint64_t entries = (uint64_t)(x->skipped + (x->skipped_cols ? x->skipped_cols * x->lds[item] : 0));
    if (!x->pointers)
        entries += (uint64_t)(x->offsets ? x->offsets[item] : item * stride);
    return (uintptr_t)(x->pointers ? x->pointers[item] : x->base) + entries * (uint32_t)x->entry_bytes;
}

/* Whether the item's pointer, offset and ld allow so many rows and columns. */
BATCHLAS_INLINE bool batchlas_detail_holds(const batchlas_shape *shape, int64_t rows, int64_t cols,
                                           int64_t item) {
    const batchlas_indirection *x = &shape->indirection;
    if (!x->inc || rows <= 0 || cols <= 0)
        return true;
    const int64_t listed = x->lds ? x->lds[item] : 1, ld = x->ld_is_listed ? listed : shape->ld;
    if (listed < (x->ld_is_listed ? x->skipped + rows : 1))
        return false;
    if (x->pointers)
        return x->pointers[item] && !((uintptr_t)x->pointers[item] & (uint32_t)(x->entry_bytes - 1));
    const int64_t start = x->offsets ? x->offsets[item] : item * shape->stride;
    const int64_t last = x->skipped + x->skipped_cols * listed + (cols - 1) * ld + (rows - 1) * x->inc;
    return start >= 0 && start < x->length - last && (x->offsets || ld <= shape->ld);
}

/* An item's active extents; -1 where the stored one is not within the capacity. The rows are also -1 where the
 * item's pointer, offset or ld is bad. */
BATCHLAS_INLINE int64_t batchlas_active_rows(batchlas_shape shape, int64_t item) {
    const int64_t rows = batchlas_extent_of(shape.active_rows, shape.rows, item);
    if (!shape.indirection.inc)
        return rows;
    return batchlas_detail_holds(&shape, rows, batchlas_extent_of(shape.active_cols, shape.cols, item), item)
               ? rows
               : -1;
}

BATCHLAS_INLINE int64_t batchlas_active_cols(batchlas_shape shape, int64_t item) {
    return batchlas_extent_of(shape.active_cols, shape.cols, item);
}

/* The active length of an item of a vector. */
BATCHLAS_INLINE int64_t batchlas_active_size(batchlas_shape shape, int64_t item) {
    const int64_t across = batchlas_active_rows(shape, item);
    return across > 0 ? batchlas_active_cols(shape, item) : across;
}

/* The number of entries that a sparse item holds. */
BATCHLAS_INLINE int64_t batchlas_item_nnz(batchlas_pattern pattern, int64_t item) {
    assert(item >= 0 && item < pattern.batch);
    return pattern.offsets[item * pattern.offset_stride + pattern.rows];
}

/* These serve the typed functions at the end. */

BATCHLAS_INLINE batchlas_shape batchlas_detail_single(int64_t rows, int64_t cols, int64_t ld, int64_t stride) {
    const batchlas_shape shape = {
        rows, cols, 1, ld, stride, {NULL, 0, 0}, {NULL, 0, 0}, {0, NULL, NULL, NULL, 0, NULL, 0, 0, 0, false}};
    return shape;
}

BATCHLAS_INLINE batchlas_shape batchlas_detail_strided(int64_t rows, int64_t cols, int64_t batch, int64_t ld,
                                                       int64_t stride) {
    ld = ld ? ld : rows;
    assert(rows >= 0 && cols >= 0 && batch >= 0 && ld >= rows && stride >= 0);
    batchlas_shape shape = batchlas_detail_single(rows, cols, ld, stride ? stride : ld * cols);
    shape.batch = batch;
    return shape;
}

static inline batchlas_shape batchlas_detail_shape(batchlas_view v, batchlas_type type) {
    const batchlas_shape shape = {v.rows,   v.cols,        v.batch,       v.ld,
                                  v.stride, v.active_rows, v.active_cols, v.indirection};
    return v.type == type && !v.error.status ? shape : batchlas_detail_single(0, 0, 0, 0);
}

static inline batchlas_pattern batchlas_detail_pattern(batchlas_csr_view v, batchlas_type type) {
    const batchlas_pattern none = {NULL, NULL, 0, 0, 0, 0, 0, 0, 0};
    const batchlas_pattern pattern = {v.offsets,  v.columns,      v.rows,          v.cols,         v.batch,
                                      v.capacity, v.value_stride, v.offset_stride, v.column_stride};
    return v.type == type && !v.error.status && !v.base ? pattern : none;
}

BATCHLAS_INLINE void *batchlas_detail_advance(void *data, int64_t entries, size_t entry_bytes) {
    return entries ? (char *)data + entries * (int64_t)entry_bytes : data;
}

BATCHLAS_INLINE void *batchlas_detail_entry(void *data, size_t entry_bytes, const batchlas_shape *shape,
                                            int64_t row, int64_t col, int64_t item) {
    const batchlas_indirection *x = &shape->indirection;
    if (!x->inc)
        return (char *)data + (item * shape->stride + col * shape->ld + row) * (int64_t)entry_bytes;
    const int64_t within = col * batchlas_detail_ld(x, shape->ld, item) + row * x->inc;
    return (void *)(batchlas_detail_start(x, shape->stride, item) + (uint64_t)within * entry_bytes);
}

BATCHLAS_INLINE void *batchlas_detail_at(void *data, size_t entry_bytes, batchlas_shape shape, int64_t row,
                                         int64_t col, int64_t item) {
    assert(row >= 0 && row < shape.rows && col >= 0 && col < shape.cols && item >= 0 && item < shape.batch);
    return batchlas_detail_entry(data, entry_bytes, &shape, row, col, item);
}

/* Narrows *shape to one item, and returns where that begins. */
BATCHLAS_INLINE void *batchlas_detail_item(void *data, size_t entry_bytes, batchlas_shape *shape,
                                           int64_t item) {
    const bool inside = item >= 0 && item < shape->batch;
    const int64_t rows = inside ? batchlas_active_rows(*shape, item) : -1;
    const int64_t cols = inside ? batchlas_active_cols(*shape, item) : -1;
    const bool valid = rows >= 0 && cols >= 0;
    const int64_t ld = valid ? batchlas_detail_ld(&shape->indirection, shape->ld, item) : shape->ld;
    data = inside ? batchlas_detail_entry(data, entry_bytes, shape, 0, 0, item) : data;
    *shape = batchlas_detail_single(valid ? rows : 0, valid ? cols : 0, ld, shape->stride);
    return data;
}

/* Moves the corner of every item to (row, col). Returns how far the data moves, which is 0 if it is indirect.
 */
BATCHLAS_INLINE int64_t batchlas_detail_skip(batchlas_indirection *x, int64_t ld, int64_t row, int64_t col) {
    if (!x->inc)
        return col * ld + row;
    x->skipped += row * x->inc + (x->ld_is_listed ? 0 : col * ld);
    x->skipped_cols += x->ld_is_listed ? col : 0;
    return 0;
}

/* Each of the next three narrows *shape or *pattern, and returns how far the data moves. */
BATCHLAS_INLINE int64_t batchlas_detail_block(batchlas_shape *shape, batchlas_slice rows, batchlas_slice cols) {
    const int64_t row_end = rows.to_end ? shape->rows : rows.end,
                  col_end = cols.to_end ? shape->cols : cols.end;
    assert(rows.begin >= 0 && rows.begin < row_end && row_end <= shape->rows);
    assert(cols.begin >= 0 && cols.begin < col_end && col_end <= shape->cols);
    shape->rows = row_end - rows.begin;
    shape->cols = col_end - cols.begin;
    shape->active_rows.first += rows.begin;
    shape->active_cols.first += cols.begin;
    return batchlas_detail_skip(&shape->indirection, shape->ld, rows.begin, cols.begin);
}

BATCHLAS_INLINE int64_t batchlas_detail_column(batchlas_shape *shape, batchlas_slice rows, int64_t col) {
    const int64_t offset = batchlas_detail_block(shape, rows, batchlas_range(col, col + 1));
    const batchlas_shape row = {1,
                                shape->rows,
                                shape->batch,
                                1,
                                shape->stride,
                                shape->active_cols,
                                shape->active_rows,
                                shape->indirection};
    *shape = row;
    shape->indirection.ld_is_listed = false;
    return offset;
}

BATCHLAS_INLINE int64_t batchlas_detail_csr_item(batchlas_pattern *pattern, int64_t item) {
    const bool inside = item >= 0 && item < pattern->batch;
    pattern->batch = inside ? 1 : 0;
    if (!inside) {
        pattern->rows = pattern->cols = 0;
        return 0;
    }
    pattern->offsets += item * pattern->offset_stride;
    pattern->columns += item * pattern->column_stride;
    return item * pattern->value_stride;
}

/* The sum of one part (0: real, 1: imaginary) of the entries at (row, col), by a linear search of the row. */
BATCHLAS_INLINE double batchlas_detail_get(batchlas_pattern pattern, const void *values, size_t part_size,
                                           int parts, int part, int64_t row, int64_t col, int64_t item) {
    assert(row >= 0 && row < pattern.rows && col >= 0 && col < pattern.cols && item >= 0 &&
           item < pattern.batch);
    const int32_t *offsets = pattern.offsets + item * pattern.offset_stride;
    double sum = 0;
    for (int64_t k = offsets[row]; k < offsets[row + 1]; k++) {
        const int64_t at = (item * pattern.value_stride + k) * parts + part;
        if (pattern.columns[item * pattern.column_stride + k] == col)
            sum +=
                part_size == sizeof(float) ? (double)((const float *)values)[at] : ((const double *)values)[at];
    }
    return sum;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names */
#define BATCHLAS_DETAIL_VIEWS(name, T, type)                                                                   \
    typedef struct {                                                                                           \
        T *data;                                                                                               \
        batchlas_shape shape;                                                                                  \
    } name##_view;                                                                                             \
    typedef struct {                                                                                           \
        T *data;                                                                                               \
        batchlas_shape shape;                                                                                  \
    } name##_vector;                                                                                           \
    typedef struct {                                                                                           \
        T *values;                                                                                             \
        batchlas_pattern pattern;                                                                              \
    } name##_csr;                                                                                              \
    static inline name##_view name##_view_of(batchlas_view v) {                                                \
        const name##_view typed = {(T *)v.data, batchlas_detail_shape(v, type)};                               \
        return typed;                                                                                          \
    }                                                                                                          \
    static inline name##_vector name##_vector_of(batchlas_vector_view v) {                                     \
        const name##_vector typed = {(T *)v.data, batchlas_detail_shape(batchlas_as_row(v), type)};            \
        return typed;                                                                                          \
    }                                                                                                          \
    static inline name##_csr name##_csr_of(batchlas_csr_view v) {                                              \
        const name##_csr typed = {(T *)v.values, batchlas_detail_pattern(v, type)};                            \
        return typed;                                                                                          \
    }                                                                                                          \
    BATCHLAS_INLINE name##_view name##_strided(T *data, int64_t rows, int64_t cols, batchlas_batch_tag batch,  \
                                               batchlas_ld_tag ld, batchlas_stride_tag stride) {               \
        const name##_view typed = {data,                                                                       \
                                   batchlas_detail_strided(rows, cols, batch.value, ld.value, stride.value)};  \
        return typed;                                                                                          \
    }                                                                                                          \
    BATCHLAS_INLINE T *name##_at(name##_view v, int64_t row, int64_t col, int64_t item) {                      \
        return (T *)batchlas_detail_at(v.data, sizeof(T), v.shape, row, col, item);                            \
    }                                                                                                          \
    BATCHLAS_INLINE T *name##_entry(name##_vector v, int64_t index, int64_t item) {                            \
        return (T *)batchlas_detail_at(v.data, sizeof(T), v.shape, 0, index, item);                            \
    }                                                                                                          \
    BATCHLAS_INLINE name##_view name##_item(name##_view v, int64_t item) {                                     \
        v.data = (T *)batchlas_detail_item(v.data, sizeof(T), &v.shape, item);                                 \
        return v;                                                                                              \
    }                                                                                                          \
    BATCHLAS_INLINE name##_view name##_block(name##_view v, batchlas_slice rows, batchlas_slice cols) {        \
        v.data = (T *)batchlas_detail_advance(v.data, batchlas_detail_block(&v.shape, rows, cols), sizeof(T)); \
        return v;                                                                                              \
    }                                                                                                          \
    BATCHLAS_INLINE name##_vector name##_row(name##_view v, int64_t row, batchlas_slice cols) {                \
        v = name##_block(v, batchlas_range(row, row + 1), cols);                                               \
        const name##_vector vector = {v.data, v.shape};                                                        \
        return vector;                                                                                         \
    }                                                                                                          \
    BATCHLAS_INLINE name##_vector name##_column(name##_view v, batchlas_slice rows, int64_t col) {             \
        v.data = (T *)batchlas_detail_advance(v.data, batchlas_detail_column(&v.shape, rows, col), sizeof(T)); \
        const name##_vector vector = {v.data, v.shape};                                                        \
        return vector;                                                                                         \
    }                                                                                                          \
    BATCHLAS_INLINE name##_csr name##_csr_item(name##_csr s, int64_t item) {                                   \
        s.values += batchlas_detail_csr_item(&s.pattern, item);                                                \
        return s;                                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

BATCHLAS_DETAIL_VIEWS(batchlas_f32, float, BATCHLAS_F32)
BATCHLAS_DETAIL_VIEWS(batchlas_f64, double, BATCHLAS_F64)
BATCHLAS_DETAIL_VIEWS(batchlas_c64, batchlas_c64, BATCHLAS_C64)
BATCHLAS_DETAIL_VIEWS(batchlas_c128, batchlas_c128, BATCHLAS_C128)
#undef BATCHLAS_DETAIL_VIEWS

BATCHLAS_INLINE float batchlas_f32_get(batchlas_f32_csr s, int64_t row, int64_t col, int64_t item) {
    return (float)batchlas_detail_get(s.pattern, s.values, sizeof(float), 1, 0, row, col, item);
}

BATCHLAS_INLINE double batchlas_f64_get(batchlas_f64_csr s, int64_t row, int64_t col, int64_t item) {
    return batchlas_detail_get(s.pattern, s.values, sizeof(double), 1, 0, row, col, item);
}

BATCHLAS_INLINE batchlas_c64 batchlas_c64_get(batchlas_c64_csr s, int64_t row, int64_t col, int64_t item) {
    const batchlas_c64 sum = {
        (float)batchlas_detail_get(s.pattern, s.values, sizeof(float), 2, 0, row, col, item),
        (float)batchlas_detail_get(s.pattern, s.values, sizeof(float), 2, 1, row, col, item)};
    return sum;
}

BATCHLAS_INLINE batchlas_c128 batchlas_c128_get(batchlas_c128_csr s, int64_t row, int64_t col, int64_t item) {
    const batchlas_c128 sum = {batchlas_detail_get(s.pattern, s.values, sizeof(double), 2, 0, row, col, item),
                               batchlas_detail_get(s.pattern, s.values, sizeof(double), 2, 1, row, col, item)};
    return sum;
}

#ifdef __cplusplus
}
#endif
#endif
