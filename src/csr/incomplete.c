#include "csr/incomplete.h"

#include <stdlib.h>
#include <string.h>

/* Each has n + 1 places, but for the columns, which come last and grow. */
enum { OFFSETS, DIAGONALS, LOWER_ROWS, LOWER_STARTS, UPPER_ROWS, UPPER_STARTS, COLUMNS };

typedef struct analysis {
    batchlas_call *call;
    batchlas_factor_pattern result;
    int32_t *fills; /* the level of each entry of the factors */
    int64_t entries, room;
    /* The row in hand, as a sorted list: next[n] is its first column, and n ends it. */
    int32_t *next, *fill_of, *scratch;
} analysis;

static int32_t *array(const batchlas_factor_pattern *p, int which) { return p->integers + which * (p->n + 1); }

static void grow(analysis *s, int32_t **integers, int64_t count) {
    int32_t *larger = s->call->status ? NULL : realloc(*integers, (size_t)count * sizeof **integers);
    if (larger)
        *integers = larger;
    else
        batchlas_refuse(s->call, BATCHLAS_OUT_OF_MEMORY, "no host memory for factors of %" PRId64 " entries",
                        s->room);
}

/* For one more row. */
static void make_room(analysis *s) {
    const int64_t n = s->result.n;
    if (s->entries + n < s->room)
        return;
    s->room = 2 * (s->entries + n + 1);
    if (s->entries + n >= INT32_MAX)
        batchlas_refuse(s->call, BATCHLAS_UNSUPPORTED,
                        "the factors have too many entries for I32; lower the level");
    grow(s, &s->result.integers, COLUMNS * (n + 1) + s->room);
    grow(s, &s->fills, s->room);
}

static int ascending(const void *x, const void *y) {
    return (*(const int32_t *)x > *(const int32_t *)y) - (*(const int32_t *)x < *(const int32_t *)y);
}

/* The strict lower triangle's rows, column by column: starts, and then the rows. */
static int32_t *transposed_lower(analysis *s, const batchlas_csr_view *a, batchlas_block *block) {
    const int64_t n = a->rows;
    batchlas_allocate_host(s->call, n + 2 + a->offsets[n], sizeof(int32_t), block);
    int32_t *starts = block->data;
    for (int pass = 0; !s->call->status && pass < 2; pass++) {
        for (int32_t i = 0; i < n; i++)
            for (int32_t k = a->offsets[i]; k < a->offsets[i + 1]; k++) {
                const int32_t j = a->columns[k];
                if (j < i && pass)
                    starts[n + 2 + starts[j + 1]++] = i;
                else if (j < i)
                    starts[j + 2]++;
            }
        for (int64_t j = 0; !pass && j <= n; j++)
            starts[j + 1] += starts[j];
    }
    return starts;
}

static void mention(const analysis *s, int32_t col, int32_t *count) {
    if (s->fill_of[col] < 0) {
        s->fill_of[col] = 0;
        s->scratch[(*count)++] = col;
    }
}

static void list_given_row(const analysis *s, const batchlas_csr_view *a, const int32_t *mirror, int32_t i) {
    const int32_t n = (int32_t)a->rows;
    int32_t count = 0, last = n;
    mention(s, i, &count);
    for (int32_t k = a->offsets[i]; k < a->offsets[i + 1]; k++)
        if (!mirror || a->columns[k] < i)
            mention(s, a->columns[k], &count);
    for (int32_t k = mirror ? mirror[i] : 0; mirror && k < mirror[i + 1]; k++)
        mention(s, mirror[n + 2 + k], &count);
    qsort(s->scratch, (size_t)count, sizeof *s->scratch, ascending);
    for (int32_t k = 0; k < count; k++)
        last = s->next[last] = s->scratch[k];
    s->next[last] = n;
}

/* Eliminating entry (i, k) brings in row k of U. */
static void add_fill(const analysis *s, int32_t i, int32_t level) {
    const int32_t *offsets = array(&s->result, OFFSETS), *columns = array(&s->result, COLUMNS);
    for (int32_t k = s->next[s->result.n]; k < i; k = s->next[k]) {
        int32_t before = k;
        for (int32_t at = array(&s->result, DIAGONALS)[k] + 1; s->fill_of[k] < level && at < offsets[k + 1];
             at++) {
            const int32_t j = columns[at];
            const int64_t fill = (int64_t)s->fill_of[k] + s->fills[at] + 1;
            if (fill > level || (s->fill_of[j] >= 0 && s->fill_of[j] <= fill))
                continue;
            if (s->fill_of[j] < 0) {
                while (s->next[before] < j)
                    before = s->next[before];
                s->next[j] = s->next[before];
                s->next[before] = j;
            }
            s->fill_of[j] = (int32_t)fill;
        }
    }
}

static void keep_row(analysis *s, int32_t i) {
    for (int32_t j = s->next[s->result.n]; j < s->result.n; j = s->next[j], s->entries++) {
        if (j == i)
            array(&s->result, DIAGONALS)[i] = (int32_t)s->entries;
        array(&s->result, COLUMNS)[s->entries] = j;
        s->fills[s->entries] = s->fill_of[j];
        s->fill_of[j] = -1;
    }
    array(&s->result, OFFSETS)[i + 1] = (int32_t)s->entries;
}

/* A counting sort of the rows by their depth in the triangle's graph. Returns the number of levels. */
static int32_t schedule(const analysis *s, bool upper) {
    const batchlas_factor_pattern *p = &s->result;
    const int32_t *offsets = array(p, OFFSETS), *diagonals = array(p, DIAGONALS), *columns = array(p, COLUMNS);
    int32_t *depths = s->scratch, *starts = array(p, upper ? UPPER_STARTS : LOWER_STARTS), count = 0;
    memset(starts, 0, (size_t)(p->n + 1) * sizeof *starts);
    for (int64_t turn = 0; turn < p->n; turn++) {
        const int64_t i = upper ? p->n - 1 - turn : turn;
        depths[i] = 0;
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): keep_row has set every diagonal */
        for (int32_t at = upper ? diagonals[i] + 1 : offsets[i]; at < (upper ? offsets[i + 1] : diagonals[i]);
             at++)
            depths[i] = (int32_t)batchlas_max(depths[i], depths[columns[at]] + 1);
        count = (int32_t)batchlas_max(count, depths[i] + 1);
        starts[depths[i]]++;
    }
    for (int32_t level = 0; level < count; level++)
        starts[level + 1] += starts[level];
    for (int64_t i = p->n - 1; i >= 0; i--)
        array(p, upper ? UPPER_ROWS : LOWER_ROWS)[--starts[depths[i]]] = (int32_t)i;
    return count;
}

batchlas_factor_pattern batchlas_analyse_factors(batchlas_call *call, const batchlas_csr_view *a,
                                                 bool hermitian, int32_t level) {
    const int64_t n = a->rows;
    analysis s = {call, .result.n = n};
    batchlas_block lists = {0}, transposed = {0};
    batchlas_allocate_host(call, 3 * (n + 1), sizeof(int32_t), &lists);
    const int32_t *mirror = hermitian && !call->status ? transposed_lower(&s, a, &transposed) : NULL;
    make_room(&s);
    if (!call->status) {
        s.next = lists.data, s.fill_of = s.next + n + 1, s.scratch = s.fill_of + n + 1;
        for (int64_t j = 0; j < n; j++)
            s.fill_of[j] = -1;
        array(&s.result, OFFSETS)[0] = 0;
    }
    for (int32_t i = 0; !call->status && i < n; i++, make_room(&s)) {
        list_given_row(&s, a, mirror, i);
        add_fill(&s, i, level);
        keep_row(&s, i);
    }
    if (!call->status) {
        s.result.lower_levels = schedule(&s, false);
        s.result.upper_levels = schedule(&s, true);
        s.result.count = COLUMNS * (n + 1) + s.entries;
    }
    free(s.fills);
    batchlas_block_free(&lists);
    batchlas_block_free(&transposed);
    return s.result;
}

void batchlas_place_factors(const batchlas_factor_pattern *p, const int32_t *copy,
                            batchlas_approximate_inverse *m) {
    const int64_t step = p->n + 1;
    m->offsets = copy + OFFSETS * step;
    m->diagonals = copy + DIAGONALS * step;
    m->columns = copy + COLUMNS * step;
    m->lower = (batchlas_levels){p->lower_levels, copy + LOWER_STARTS * step, copy + LOWER_ROWS * step};
    m->upper = (batchlas_levels){p->upper_levels, copy + UPPER_STARTS * step, copy + UPPER_ROWS * step};
    m->item_values = p->count - COLUMNS * step;
}
