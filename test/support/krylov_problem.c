#include "support/krylov_problem.h"

static int64_t link_count(const krylov_problem *p) { return p->n * p->links + (p->long_row ? p->n / 2 : 0); }

/* Gives each link's two slots, in rows that end with their diagonal entry. Returns how many links there are. */
static int64_t draw_pattern(const krylov_problem *p, int64_t item, int32_t (*slots)[2]) {
    int32_t *offsets = p->host.offsets + item * p->host.offset_stride,
            *columns = p->host.columns + item * p->host.column_stride;
    int32_t *filled = test_memory((size_t)p->n, sizeof *filled);
    const int64_t hub = random_int(0, p->n - 1);
    int64_t count = 0;
    for (int64_t k = 0; k < link_count(p); k++) {
        const int32_t i = (int32_t)(k < p->n * p->links ? k % p->n : hub), j = (int32_t)random_int(0, p->n - 1);
        if (i != j && random_int(0, 15))
            slots[count][0] = i, slots[count++][1] = j, offsets[i + 1]++, offsets[j + 1]++;
    }
    for (int32_t row = 0; row < p->n; row++) {
        offsets[row + 1] += offsets[row] + 1;
        columns[offsets[row + 1] - 1] = row;
    }
    for (int64_t k = 0; k < count; k++) {
        const int32_t i = slots[k][0], j = slots[k][1];
        columns[slots[k][0] = offsets[i] + filled[i]++] = j;
        columns[slots[k][1] = offsets[j] + filled[j]++] = i;
    }
    return count;
}

void krylov_set_value(const krylov_problem *p, int64_t slot, int64_t item, double complex value) {
    entry_set(&(batchlas_view){.data = p->host.values, .type = p->type, .stride = p->host.value_stride}, slot,
              0, item, value);
}

static void draw_values(const krylov_problem *p, int64_t item, int32_t (*slots)[2], int64_t count) {
    for (int64_t k = 0; k < count; k++) {
        const double complex x = random_entry(p->type);
        krylov_set_value(p, slots[k][0], item, x);
        krylov_set_value(p, slots[k][1], item, p->method == BY_CG ? conj(x) : random_entry(p->type));
    }
    for (int64_t row = 0; row < p->n; row++) {
        const int32_t last = csr_offset(&p->host, row + 1, item) - 1;
        double sum = 0.5;
        for (int32_t slot = csr_offset(&p->host, row, item); slot < last; slot++)
            sum += cabs(csr_value(&p->host, slot, item));
        krylov_set_value(p, last, item, sum * (p->dominance ? p->dominance : 1.25));
    }
    for (int64_t slot = csr_offset(&p->host, p->n, item); slot < p->host.capacity; slot++)
        krylov_set_value(p, slot, item, NAN);
}

static void draw_vectors(batchlas_queue *queue, krylov_problem *p) {
    test_case("method %d, %s, n %" PRId64 ", %" PRId64 " sides, batch %" PRId64 ", %" PRId64
              " links, long row %d, shared %d, from 1 %d, dense %d",
              p->method, type_name(p->type), p->n, p->rhs_count, p->batch, p->links, p->long_row,
              p->shared_pattern, p->one_based, p->as_dense);
    p->b = operand_random(queue, p->type, p->n, p->rhs_count, p->batch, random_layout());
    p->x = operand_new(queue, p->type, p->n, p->rhs_count, p->batch, random_layout());
}

void krylov_draw(batchlas_queue *queue, krylov_problem *p) {
    const int64_t capacity = p->n + 2 * link_count(p);
    const size_t patterns = p->shared_pattern ? 1 : (size_t)p->batch;
    p->host = batchlas_csr_view_of(
        batchlas_ptr_as(test_memory((size_t)(capacity * p->batch), batchlas_type_size(p->type)), p->type),
        batchlas_ptr_as(test_memory(patterns * (size_t)(p->n + 1), sizeof(int32_t)), BATCHLAS_I32),
        batchlas_ptr_as(test_memory(patterns * (size_t)capacity, sizeof(int32_t)), BATCHLAS_I32), p->n, p->n,
        batchlas_nnz(capacity), batchlas_batch(p->batch),
        &(batchlas_csr_layout){.shared_pattern = p->shared_pattern});
    int32_t(*slots)[2] = test_memory((size_t)link_count(p) + 1, sizeof *slots);
    for (int64_t item = 0, count = 0; item < p->batch; item++) {
        count = (size_t)item < patterns ? draw_pattern(p, item, slots) : count;
        draw_values(p, item, slots, count);
    }
    draw_vectors(queue, p);
}

void krylov_adopt(batchlas_queue *queue, krylov_problem *p, batchlas_csr_view item) {
    p->host = item;
    p->type = item.type, p->n = item.rows, p->rhs_count = p->batch = 1;
    draw_vectors(queue, p);
}

dense krylov_matrix(const krylov_problem *p, int64_t item) {
    const dense a = dense_zeros(p->n, p->n);
    for (int64_t row = 0; row < p->n; row++)
        for (int32_t slot = csr_offset(&p->host, row, item); slot < csr_offset(&p->host, row + 1, item); slot++)
            AT(a, row, csr_column(&p->host, slot, item)) += csr_value(&p->host, slot, item);
    return a;
}

static int32_t *plus_one(const int32_t *from, int64_t count) {
    int32_t *to = test_memory((size_t)count, sizeof *to);
    for (int64_t i = 0; i < count; i++)
        to[i] = from[i] + 1;
    return to;
}

static batchlas_operator dense_operator(batchlas_queue *queue, const krylov_problem *p) {
    operand *o = operand_new(queue, p->type, p->n, p->n, p->batch, random_layout());
    for (int64_t item = 0; item < p->batch; item++) {
        const dense a = krylov_matrix(p, item);
        for (int64_t at = 0; at < p->n * p->n; at++)
            operand_set(o, at % p->n, at / p->n, item, a.at[at]);
    }
    operand_send(o);
    return batchlas_operator_of_dense(o->view);
}

void krylov_send(batchlas_queue *queue, krylov_problem *p) {
    batchlas_csr_view v = p->host;
    if (p->one_based) {
        v.offsets = plus_one(v.offsets, (v.batch - 1) * v.offset_stride + v.rows + 1);
        v.columns = plus_one(v.columns, (v.batch - 1) * v.column_stride + v.capacity);
        v = batchlas_csr_view_one_based(v);
    }
    p->a = p->as_dense ? dense_operator(queue, p) : batchlas_operator_of_csr(csr_on_queue(queue, v));
    operand_send(p->b);
    operand_send(p->x);
}

static void destroy(void *preconditioner) { batchlas_preconditioner_destroy(preconditioner); }

batchlas_preconditioner *krylov_preconditioner(batchlas_queue *queue, const krylov_problem *p,
                                               batchlas_preconditioner_options options) {
    batchlas_preconditioner *m;
    assert_ok(batchlas_preconditioner_create(queue, p->a, &options, &m));
    test_defer(destroy, m);
    return m;
}

void krylov_solve(batchlas_queue *queue, krylov_problem *p, batchlas_krylov_options options) {
    p->steps = operand_new(queue, BATCHLAS_I32, 1, p->rhs_count, p->batch, random_layout());
    p->residuals = operand_new(queue, type_real(p->type), 1, p->rhs_count, p->batch, random_layout());
    p->info = operand_new(queue, BATCHLAS_I32, 1, 1, p->batch, random_layout());
    p->tolerance = options.relative_tolerance ? options.relative_tolerance
                   : type_is_single(p->type)  ? 1e-5
                                              : 1e-10;
    options.steps = operand_vector(p->steps);
    options.residuals = operand_vector(p->residuals);
    options.info = operand_vector(p->info);
    assert_ok((p->method == BY_CG         ? batchlas_cg
               : p->method == BY_BICGSTAB ? batchlas_bicgstab
                                          : batchlas_gmres)(queue, p->a, p->b->view, p->x->view, &options));
    assert_untouched(p->b);
    assert_canaries(p->x);
    assert_canaries(p->steps);
    assert_canaries(p->residuals);
    assert_canaries(p->info);
}

/* |b - A x| and |b|, in a range in which no square overflows. */
static void measure(const krylov_problem *p, int64_t col, int64_t item, long double norms[2]) {
    long double error = 0, size = 0;
    for (int64_t row = 0; row < p->n; row++) {
        long double complex r = operand_sent(p->b, row, col, item);
        size += creall(r * conjl(r));
        assert_true(isfinite(cabsl(operand_get(p->x, row, col, item))));
        for (int32_t slot = csr_offset(&p->host, row, item); slot < csr_offset(&p->host, row + 1, item); slot++)
            r -= (long double complex)csr_value(&p->host, slot, item) *
                 operand_get(p->x, csr_column(&p->host, slot, item), col, item);
        error += creall(r * conjl(r));
    }
    norms[0] = sqrtl(error), norms[1] = sqrtl(size);
}

double krylov_residual(const krylov_problem *p, int64_t item) {
    long double worst = 0, norms[2];
    for (int64_t col = 0; col < p->rhs_count; col++) {
        measure(p, col, item, norms);
        worst = norms[0] ? fmaxl(worst, norms[0] / norms[1]) : worst;
    }
    return (double)worst;
}

/* The solver rounds as it forms the residual, which may cost half of the tolerance. */
void krylov_check(const krylov_problem *p, int64_t item) {
    assert_that(!integer_in(p->info, item), "item %" PRId64 " has the info %d after %d steps", item,
                integer_in(p->info, item), integer_in(p->steps, item));
    for (int64_t col = 0; col < p->rhs_count; col++) {
        long double norms[2];
        measure(p, col, item, norms);
        const double reported = creal(operand_get(p->residuals, 0, col, item));
        assert_that(norms[0] <= 1.5 * p->tolerance * norms[1] &&
                        fabsl(reported - norms[0]) <= 0.5 * p->tolerance * norms[1],
                    "item %" PRId64 ": the residual is %Lg of %Lg, and is reported as %g", item, norms[0],
                    norms[1], reported);
    }
}

void krylov_test(batchlas_queue *queue, krylov_problem *p, batchlas_krylov_options options) {
    krylov_draw(queue, p);
    krylov_send(queue, p);
    krylov_solve(queue, p, options);
    for (int64_t item = 0; item < p->batch; item++)
        krylov_check(p, item);
}
