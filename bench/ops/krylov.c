/* Krylov solvers on CSR items with a shared pattern, from x = 0 to the default tolerance. docs/performance.md
 * gives the matrices. The problem's `c` is x. */
#include "operands.h"

#include <math.h>

enum { THREE_POINT, FIVE_POINT, NINE_POINT, IRREGULAR, PATTERNS = 3 };
enum { BY_CG = 4, BY_GMRES = 8, INCOMPLETE = 16 };
enum { GRID_WIDTH = 32, LONG_ROW = 150, VALUE_PERIOD = 16 * 17, RHS_PERIOD = 11 };

static batchlas_preconditioner *factors; /* of the latest case that has any */

/* The pattern, and the entries beside the diagonal before each item scales them. */
typedef struct stencil {
    int32_t *offsets, *columns;
    double *weights;
    int32_t count;
} stencil;

static void add_entry(stencil *s, int64_t col, double weight) {
    s->columns[s->count] = (int32_t)col;
    s->weights[s->count++] = weight;
}

static void add_grid_row(stencil *s, int pattern, int64_t n, int64_t row) {
    const int64_t width = pattern == THREE_POINT ? n : GRID_WIDTH;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            const int64_t x = row % width + dx, col = row + dy * width + dx;
            if (x >= 0 && x < width && col >= 0 && col < n && !(pattern == FIVE_POINT && dx && dy))
                add_entry(s, col, pattern == FIVE_POINT ? 1 : 1 + 0.3 * dx + 0.2 * dy);
        }
}

/* Two to twelve scattered neighbours, and many more in one row of 128. Their weights add up to 8 at most. */
static void add_irregular_row(stencil *s, int64_t n, int64_t row) {
    const int64_t count = row % 128 == 64 ? LONG_ROW : 2 + row * 7 % 11;
    add_entry(s, row, 0);
    for (int64_t k = 1; k <= count; k++) {
        const int64_t col = (row * 48271 + k * k * 7919 + k * row) % n;
        if (col != row)
            add_entry(s, col, 8 / (double)count);
    }
}

static stencil make_stencil(int pattern, int64_t n) {
    const size_t room = (size_t)(16 * n + LONG_ROW);
    stencil s = {host_memory((size_t)(n + 1) * sizeof(int32_t)), host_memory(room * sizeof(int32_t)),
                 host_memory(room * sizeof(double)), 0};
    for (int64_t row = 0; row < n; s.offsets[++row] = s.count)
        if (pattern == IRREGULAR)
            add_irregular_row(&s, n, row);
        else
            add_grid_row(&s, pattern, n, row);
    return s;
}

static double *item_values(const stencil *s, int pattern, int64_t n, int64_t items) {
    double *values = host_memory((size_t)(s->count * items) * sizeof *values), *to = values;
    for (int64_t item = 0; item < items; item++)
        for (int64_t row = 0; row < n; row++) {
            const double shift = 0.5 + (double)(item % 16) / 16,
                         w = 1 + (double)((7 * row + 13 * item) % 17) / 17;
            const double diagonal =
                pattern == FIVE_POINT ? 4 + 0.1 * shift * w : w * ((pattern == THREE_POINT ? 2 : 8) + shift);
            for (int32_t k = s->offsets[row]; k < s->offsets[row + 1]; k++)
                *to++ = s->columns[k] == row ? diagonal : -s->weights[k] * (pattern == FIVE_POINT ? 1 : w);
        }
    return values;
}

/* Columns that repeat the `period` given ones. */
static batchlas_view periodic_columns(const problem *p, const double *columns, int64_t size, int64_t period) {
    const batchlas_view all = new_operand(p, p->type, size, 1);
    int64_t done = smaller(period, p->batch);
    must(batchlas_copy(p->queue, batchlas_view_packed(BATCHLAS_PTR(columns), size, 1, batchlas_batch(done)),
                       batchlas_view_items(all, batchlas_range(0, done))));
    for (; done < p->batch; done *= 2) {
        const int64_t count = smaller(done, p->batch - done);
        must(batchlas_copy(p->queue, batchlas_view_items(all, batchlas_range(0, count)),
                           batchlas_view_items(all, batchlas_range(done, done + count))));
    }
    return all;
}

static void prepare(problem *p) {
    const int pattern = p->op->variant & PATTERNS;
    const stencil s = make_stencil(pattern, p->n);
    p->a = periodic_columns(p, item_values(&s, pattern, p->n, smaller(VALUE_PERIOD, p->batch)), s.count,
                            VALUE_PERIOD);
    p->sparse = batchlas_csr_view_of(
        batchlas_ptr_as(p->a.data, p->type),
        batchlas_ptr_as(device_copy(p, s.offsets, (size_t)(p->n + 1) * sizeof(int32_t)), BATCHLAS_I32),
        batchlas_ptr_as(device_copy(p, s.columns, (size_t)s.count * sizeof(int32_t)), BATCHLAS_I32), p->n, p->n,
        batchlas_nnz(s.count), batchlas_batch(p->batch), &(batchlas_csr_layout){.shared_pattern = true});
    double *b = host_memory((size_t)(p->n * RHS_PERIOD) * sizeof *b);
    for (int64_t at = 0; at < p->n * RHS_PERIOD; at++)
        b[at] = 1 + (double)((5 * (at % p->n) + 3 * (at / p->n)) % 11) / 11;
    p->b = periodic_columns(p, b, p->n, RHS_PERIOD);
    p->c = new_operand(p, p->type, p->n, 1);
    p->bytes = (double)(operand_bytes(p->a) + 2 * operand_bytes(p->b));
    batchlas_preconditioner_destroy(factors);
    factors = NULL;
    const batchlas_preconditioner_options options = {.kind =
                                                         p->op->variant & BY_CG ? BATCHLAS_IC : BATCHLAS_ILU};
    if (p->op->variant & INCOMPLETE)
        must(batchlas_preconditioner_create(p->queue, batchlas_operator_of_csr(p->sparse), &options, &factors));
}

/* The time includes the numeric factorisation, as each step of a simulation would. */
static batchlas_status call(problem *p) {
    const batchlas_operator a = batchlas_operator_of_csr(p->sparse);
    const batchlas_status status =
        factors ? batchlas_preconditioner_refresh(p->queue, factors, a, NULL) : BATCHLAS_OK;
    return status ? status
                  : (p->op->variant & BY_CG      ? batchlas_cg
                     : p->op->variant & BY_GMRES ? batchlas_gmres
                                                 : batchlas_bicgstab)(
                        p->queue, a, p->b, p->c,
                        &(batchlas_krylov_options){.jacobi = !factors, .preconditioner = factors});
}

/* The norms of all the items, as a host row. */
static batchlas_view norms_of(const problem *p, batchlas_view columns) {
    const batchlas_view norms = new_operand(p, type_real(p->type), 1, 1);
    must(batchlas_column_norms(p->queue, columns, batchlas_view_row(norms, 0, batchlas_all())));
    return fetch_item(
        p, batchlas_view_packed(batchlas_ptr_as(norms.data, norms.type), 1, p->batch, batchlas_batch(1)), 0);
}

/* The last item answers for all: the worst true residual, over the tolerance. */
static double error(problem *p, int64_t item) {
    if (item != p->batch - 1)
        return 0;
    const batchlas_view residual = new_operand(p, p->type, p->n, 1);
    must(batchlas_copy(p->queue, p->b, residual));
    must(batchlas_spmm(p->queue, batchlas_real(-1), p->sparse, p->c, batchlas_real(1), residual, NULL));
    const batchlas_view errors = norms_of(p, residual), sizes = norms_of(p, p->b);
    double worst = 0;
    for (int64_t i = 0; i < p->batch && !isnan(worst); i++) {
        const double ratio = creal(entry_get(&errors, 0, i, 0)) / creal(entry_get(&sizes, 0, i, 0));
        worst = ratio <= worst ? worst : ratio;
    }
    return worst / (type_is_single(p->type) ? 1e-5 : 1e-10);
}

static int64_t usual_batch(int64_t n) { return clamped((1 << 23) / n, 1, 1 << 20); }

#define KRYLOV(label, bits, text)                                                                              \
    {                                                                                                          \
        .name = #label, .summary = (text), .variant = (bits), .most_items = 1 << 17,                           \
        .usual_batch = usual_batch, .usual_sizes = (const int[]){64, 992, 0}, .prepare = prepare,              \
        .call = call, .error = error                                                                           \
    }

const operation bicgstab_3pt_op = KRYLOV(bicgstab_3pt, THREE_POINT, "BiCGSTAB with Jacobi on a line");
const operation bicgstab_9pt_op = KRYLOV(bicgstab_9pt, NINE_POINT, "the same on a grid 32 points wide");
const operation bicgstab_irregular_op =
    KRYLOV(bicgstab_irregular, IRREGULAR, "the same on scattered rows of 3 to 151 entries");
const operation bicgstab_ilu_op =
    KRYLOV(bicgstab_ilu_9pt, NINE_POINT | INCOMPLETE, "ILU(0) of that grid, and then BiCGSTAB");
const operation gmres_9pt_op = KRYLOV(gmres_9pt, NINE_POINT | BY_GMRES, "GMRES(30) with Jacobi on that grid");
const operation cg_5pt_op = KRYLOV(cg_5pt, FIVE_POINT | BY_CG, "CG with Jacobi on a shifted Laplacian");
const operation cg_ic_op = KRYLOV(cg_ic_5pt, FIVE_POINT | BY_CG | INCOMPLETE, "IC(0) of it, and then CG");
