/* Tridiagonal and banded solves with one right-hand side. The problem's `b` holds it, and then the solution. */
#include "machine.h"
#include "operands.h"
#include "support/band_ratios.h"

static void raise_by(const problem *p, batchlas_view entries, double amount) {
    const batchlas_view constant = new_operand(p, p->type, entries.rows, entries.cols);
    must(batchlas_fill(p->queue, constant, batchlas_real(amount)));
    must(batchlas_add(p->queue, batchlas_real(1), constant, batchlas_real(1), entries, NULL));
}

static void finish_preparing(problem *p) {
    p->a = new_operand(p, p->type, p->original.rows, p->original.cols);
    p->original_b = random_operand(p, p->n, 1, 2);
    p->b = new_operand(p, p->type, p->n, 1);
    p->c = new_operand(p, p->type, 0, 0); /* every output starts as an input */
    p->bytes = (double)(operand_bytes(p->a) + 2 * operand_bytes(p->b));
}

static void restore(problem *p) {
    this_machine->copy(p->a.data, p->original.data, operand_bytes(p->a));
    this_machine->copy(p->b.data, p->original_b.data, operand_bytes(p->b));
}

/* The entries from `begin` to `end` of one of the arrays that follow each other in `memory`. */
static batchlas_vector_view vectors_in(const problem *p, batchlas_view memory, int which, int64_t begin,
                                       int64_t end) {
    const bool interleaved = p->op->variant & BAND_INTERLEAVED;
    const int64_t inc = interleaved ? p->batch : 1;
    char *data = (char *)system_array(p, memory, which) + (size_t)(begin * inc) * batchlas_type_size(p->type);
    return batchlas_vector_view_strided(batchlas_ptr_as(data, p->type), end - begin, batchlas_batch(p->batch),
                                        batchlas_inc(inc), batchlas_stride(interleaved ? 1 : p->n));
}

static double complex *fetch_vector(const problem *p, batchlas_view memory, int which, int64_t item) {
    const batchlas_view row = batchlas_view_item(batchlas_as_row(vectors_in(p, memory, which, 0, p->n)), item);
    const batchlas_view copy = batchlas_view_packed(batchlas_ptr_as(host_memory(operand_bytes(row)), p->type),
                                                    1, p->n, batchlas_batch(1));
    must(batchlas_copy(p->queue, row, copy));
    double complex *wide = host_memory((size_t)p->n * sizeof *wide);
    for (int64_t i = 0; i < p->n; i++)
        wide[i] = entry_get(&copy, 0, i, 0);
    return wide;
}

static cyclic_band zero_band(int64_t n, int64_t width) {
    return (cyclic_band){n, width, width, host_memory((size_t)(n * (2 * width + 1)) * sizeof(double complex))};
}

static double solution_error(const problem *p, cyclic_band a, int64_t item) {
    return band_ratio(p->type, a, BATCHLAS_NO_TRANS, fetch_vector(p, p->b, 0, item),
                      fetch_vector(p, p->original_b, 0, item));
}

/* As cuSPARSE takes them: three arrays with an entry for each row, and zeros for the corners. */
static void prepare_tridiagonal(problem *p) {
    p->original = random_operand(p, p->n, 3, 1);
    must(batchlas_fill(p->queue, batchlas_as_row(vectors_in(p, p->original, 0, 0, 1)), batchlas_real(0)));
    must(batchlas_fill(p->queue, batchlas_as_row(vectors_in(p, p->original, 2, p->n - 1, p->n)),
                       batchlas_real(0)));
    if (p->op->variant & BAND_DOMINANT)
        raise_by(p, batchlas_as_row(vectors_in(p, p->original, 1, 0, p->n)), 4);
    finish_preparing(p);
}

static batchlas_status call_tridiagonal(problem *p) {
    return batchlas_gtsv(p->queue, vectors_in(p, p->a, 0, 1, p->n), vectors_in(p, p->a, 1, 0, p->n),
                         vectors_in(p, p->a, 2, 0, p->n - 1), batchlas_as_row(vectors_in(p, p->b, 0, 0, p->n)),
                         &(batchlas_gtsv_options){.order = BATCHLAS_ROW_MAJOR});
}

static double tridiagonal_error(problem *p, int64_t item) {
    const cyclic_band a = zero_band(p->n, 1);
    for (int which = 0; which < 3; which++) {
        const double complex *diagonal = fetch_vector(p, p->original, which, item);
        for (int64_t row = 0; row < p->n; row++)
            *band_at(a, row, which - 1) = diagonal[row];
    }
    return solution_error(p, a, item);
}

static bool is_definite(const problem *p) { return p->op->variant & BAND_DOMINANT; }

static void prepare_band(problem *p) {
    const int64_t k = p->op->depth;
    p->original = random_operand(p, (is_definite(p) ? k : 3 * k) + 1, p->n, 1);
    if (is_definite(p))
        raise_by(p, batchlas_view_rows(p->original, batchlas_range(0, 1)), (double)(3 * k + 2));
    p->pivots = batchlas_view_row(new_operand(p, BATCHLAS_I32, 1, p->n), 0, batchlas_all());
    finish_preparing(p);
    p->bytes += (double)operand_bytes(p->a) / (double)p->a.rows * (double)((is_definite(p) ? k : 2 * k) + 1);
    p->flops =
        (double)(p->batch * p->n * k * k) * (is_definite(p) ? 1 : 4) * (type_is_complex(p->type) ? 4 : 1);
}

static batchlas_status call_band(problem *p) {
    return is_definite(p) ? batchlas_pbsv(p->queue, p->a, p->b, NULL)
                          : batchlas_gbsv(p->queue, batchlas_kl(p->op->depth), batchlas_ku(p->op->depth), p->a,
                                          p->pivots, p->b, NULL);
}

static double band_error(problem *p, int64_t item) {
    const batchlas_view ab = fetch_item(p, p->original, item);
    const cyclic_band a = zero_band(p->n, p->op->depth);
    FOR_EACH_IN_BAND(a, row, d) {
        if (row + d < 0 || row + d >= p->n)
            continue;
        *band_at(a, row, d) = !is_definite(p) ? entry_get(&ab, 2 * a.kl - d, row + d, 0)
                              : d < 0         ? entry_get(&ab, -d, row + d, 0)
                              : d > 0         ? conj(entry_get(&ab, d, row, 0))
                                              : creal(entry_get(&ab, 0, row, 0));
    }
    return solution_error(p, a, item);
}

static int64_t usual_batch(int64_t n) { return clamped((1 << 21) / n, 1, 1 << 20); }

#define SYSTEMS                                                                                                \
    .most_items = 1 << 20, .usual_batch = usual_batch, .usual_sizes = (const int[]){32, 128, 512, 0},          \
    .restore = restore
#define TRIDIAGONAL                                                                                            \
    SYSTEMS, .prepare = prepare_tridiagonal, .call = call_tridiagonal, .error = tridiagonal_error,             \
             .compete = ON_GPU(compete_tridiagonal)
#define BAND SYSTEMS, .prepare = prepare_band, .call = call_band, .error = band_error

const operation gtsv_op = {.name = "gtsv",
                           .summary = "diagonally dominant tridiagonal systems",
                           .variant = BAND_DOMINANT,
                           TRIDIAGONAL};

const operation gtsv_interleaved_op = {.name = "gtsv_interleaved",
                                       .summary = "the same with a batch stride of 1",
                                       .variant = BAND_DOMINANT | BAND_INTERLEAVED,
                                       TRIDIAGONAL};

const operation gtsv_pivoting_op = {
    .name = "gtsv_pivoting", .summary = "random tridiagonal systems, which need pivoting", TRIDIAGONAL};

const operation gtsv_pivoting_interleaved_op = {.name = "gtsv_pivoting_interleaved",
                                                .summary = "the same with a batch stride of 1",
                                                .variant = BAND_INTERLEAVED,
                                                TRIDIAGONAL};

const operation gbsv_op = {
    .name = "gbsv_kK", .summary = "random bands with K diagonals on each side: gbsv_k8", BAND};

const operation pbsv_op = {
    .name = "pbsv_kK", .summary = "positive definite bands of that width", .variant = BAND_DOMINANT, BAND};
