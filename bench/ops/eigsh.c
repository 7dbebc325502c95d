/* The lowest pairs of a grid with a random diagonal, from a random start. docs/performance.md gives the matrix.
 * The problem's `c` holds the vectors, and its `b` the values. */
#include "operands.h"

#include <math.h>

enum { PAIRS = 8, GRID_WIDTH = 32, SAMPLE_TO = 4096 };
enum { AS_DENSE = 1 << 10, WITH_IC = 1 << 11, METHOD = AS_DENSE - 1 };

static batchlas_preconditioner *factors; /* of the latest case that has any */

static double tolerance_of(const problem *p) { return type_is_single(p->type) ? 1e-4 : 1e-8; }
static int64_t pairs_of(const problem *p) { return smaller(p->op->depth ? p->op->depth : PAIRS, p->n); }

/* The diagonal's slots hold 4.5 + r / 2, where r is uniform in [-1, 1). */
static void make_grids(problem *p) {
    const int64_t n = p->n;
    int32_t *offsets = host_memory((size_t)(n + 1) * sizeof *offsets),
            *columns = host_memory((size_t)(5 * n) * sizeof *columns), count = 0;
    double *means = host_memory((size_t)(5 * n) * sizeof *means),
           *spreads = host_memory((size_t)(5 * n) * sizeof *spreads);
    for (int64_t row = 0; row < n; offsets[++row] = count) {
        const int64_t x = row % GRID_WIDTH,
                      neighbours[] = {row - GRID_WIDTH, x ? row - 1 : -1, row,
                                      x + 1 < GRID_WIDTH ? row + 1 : -1, row + GRID_WIDTH};
        for (int k = 0; k < COUNT(neighbours); k++) {
            if (neighbours[k] < 0 || neighbours[k] >= n)
                continue;
            means[count] = neighbours[k] == row ? 4.5 : -1;
            spreads[count] = neighbours[k] == row ? 0.5 : 0;
            columns[count++] = (int32_t)neighbours[k];
        }
    }
    const batchlas_type real = type_real(p->type);
    const batchlas_view values = new_operand(p, real, count, 1);
    must(batchlas_fill_random(p->queue, values, 1, NULL));
    must(batchlas_multiply_entries(p->queue, values, repeated_column(p, real, BATCHLAS_PTR(spreads), count),
                                   values));
    must(batchlas_add(p->queue, batchlas_real(1), repeated_column(p, real, BATCHLAS_PTR(means), count),
                      batchlas_real(1), values, NULL));
    p->a = new_operand(p, p->type, count, 1);
    must(batchlas_copy(p->queue, values, p->a));
    p->sparse = batchlas_csr_view_of(
        batchlas_ptr_as(p->a.data, p->type),
        batchlas_ptr_as(device_copy(p, offsets, (size_t)(n + 1) * sizeof *offsets), BATCHLAS_I32),
        batchlas_ptr_as(device_copy(p, columns, (size_t)count * sizeof *columns), BATCHLAS_I32), n, n,
        batchlas_nnz(count), batchlas_batch(p->batch), &(batchlas_csr_layout){.shared_pattern = true});
}

static void prepare(problem *p) {
    make_grids(p);
    if (p->op->variant & AS_DENSE)
        must(batchlas_densify(p->queue, p->sparse, p->a = new_operand(p, p->type, p->n, p->n)));
    p->b = new_operand(p, type_real(p->type), 1, pairs_of(p));
    p->c = new_operand(p, p->type, p->n, pairs_of(p));
    p->bytes = (double)(operand_bytes(p->a) + operand_bytes(p->c));
    batchlas_preconditioner_destroy(factors);
    factors = NULL;
    if (p->op->variant & WITH_IC)
        must(batchlas_preconditioner_create(p->queue, batchlas_operator_of_csr(p->sparse),
                                            &(batchlas_preconditioner_options){.kind = BATCHLAS_IC}, &factors));
}

static batchlas_vector_view values_of(const problem *p) { return batchlas_view_row(p->b, 0, batchlas_all()); }

static batchlas_status call(problem *p) {
    return batchlas_eigsh(p->queue,
                          p->op->variant & AS_DENSE ? batchlas_operator_of_dense(p->a)
                                                    : batchlas_operator_of_csr(p->sparse),
                          values_of(p), p->c,
                          &(batchlas_eigsh_options){.method = p->op->variant & METHOD,
                                                    .absolute_tolerance = tolerance_of(p),
                                                    .preconditioner = factors});
}

static double largest_entry(const problem *p, batchlas_view packed) {
    const batchlas_view all = batchlas_view_packed(batchlas_ptr_as(packed.data, packed.type),
                                                   packed.rows * packed.cols * packed.batch, 1,
                                                   batchlas_batch(1)),
                        norm = batchlas_view_item(new_operand(p, packed.type, 1, 1), 0);
    must(batchlas_norm(p->queue, all, batchlas_view_row(norm, 0, batchlas_all()),
                       &(batchlas_norm_options){BATCHLAS_NORM_MAX}));
    const batchlas_view fetched = fetch_item(p, norm, 0);
    return creal(entry_get(&fetched, 0, 0, 0));
}

/* Any pairs have small residuals, so one item's values are also held against syevx's. */
static double distance_from_syevx(const problem *p) {
    problem one = *p;
    one.batch = 1;
    const batchlas_view entries = new_operand(&one, p->type, p->n, p->n),
                        w = new_operand(&one, p->b.type, 1, p->b.cols);
    must(batchlas_densify(p->queue, batchlas_csr_view_item(p->sparse, p->batch - 1), entries));
    must(batchlas_syevx(p->queue, entries, batchlas_view_row(w, 0, batchlas_all()), entries,
                        &(batchlas_syevx_options){.job = BATCHLAS_VALUES_ONLY}));
    must(batchlas_add(p->queue, batchlas_real(-1), batchlas_view_item(p->b, p->batch - 1), batchlas_real(1), w,
                      NULL));
    return largest_entry(&one, w);
}

/* The last item answers for all: the worst true residual, over the tolerance. */
static double error(problem *p, int64_t item) {
    if (item != p->batch - 1)
        return 0;
    const batchlas_view residuals = new_operand(p, p->type, p->n, p->c.cols),
                        norms = new_operand(p, p->b.type, 1, p->b.cols);
    must(batchlas_copy(p->queue, p->c, residuals));
    must(batchlas_scale_columns(p->queue, values_of(p), residuals));
    must(batchlas_spmm(p->queue, batchlas_real(1), p->sparse, p->c, batchlas_real(-1), residuals, NULL));
    must(batchlas_column_norms(p->queue, residuals, batchlas_view_row(norms, 0, batchlas_all())));
    const double worst = largest_entry(p, norms), distance = p->n <= SAMPLE_TO ? distance_from_syevx(p) : 0;
    return (distance > worst ? distance : worst) / tolerance_of(p);
}

static int64_t usual_batch(int64_t n) { return clamped(512000 / n, 1, 1 << 16); }

#define EIGSH(label, bits, text)                                                                               \
    {                                                                                                          \
        .name = (label), .summary = (text), .variant = (bits), .most_items = 1 << 12,                          \
        .usual_batch = usual_batch, .usual_sizes = (const int[]){256, 1024, 0}, .prepare = prepare,            \
        .call = call, .error = error                                                                           \
    }

const operation lowest_op =
    EIGSH("lowest_5pt", BATCHLAS_EIGSH_AUTO, "the lowest 8 eigenpairs of a grid 32 points wide");
const operation lobpcg_op = EIGSH("lobpcg_5pt", BATCHLAS_EIGSH_LOBPCG, "the same by LOBPCG");
const operation lobpcg_ic_op =
    EIGSH("lobpcg_ic_5pt", BATCHLAS_EIGSH_LOBPCG | WITH_IC, "the same, preconditioned by IC(0)");
const operation eigsh_chebyshev_op =
    EIGSH("chebyshev_kK", BATCHLAS_EIGSH_CHEBYSHEV, "the lowest K by Chebyshev's filter");
const operation eigsh_lobpcg_op = EIGSH("lobpcg_kK", BATCHLAS_EIGSH_LOBPCG, "the lowest K by LOBPCG");
const operation eigsh_dense_op =
    EIGSH("densified_kK", BATCHLAS_EIGSH_DENSE, "the lowest K by the dense solver");
const operation eigsh_stored_densely_op = EIGSH("chebyshev_dense_kK", BATCHLAS_EIGSH_CHEBYSHEV | AS_DENSE,
                                                "the filter on that grid as a dense matrix");
