#include "census/algebra.h"

#include "core/backend.h"

#include <cuda_runtime_api.h>
#include <float.h>

void *census_take(census *c, size_t bytes) {
    char *data = (char *)c->arena.view.data + c->used;
    c->used += (size_t)batchlas_round_up((int64_t)bytes, 256);
    assert_that(c->used <= (size_t)c->arena.view.size * sizeof(double), "the census's memory is used up");
    return data;
}

static void *zeroed(census *c, size_t bytes) {
    void *data = census_take(c, bytes);
    assert_int_equal(cudaMemsetAsync(data, 0, bytes, batchlas_queue_stream(c->queue)), cudaSuccess);
    return data;
}

static census_items items_of(const census *c) {
    const int traits = c->at.routine->traits;
    return (census_items){c->at.type, c->at.seed, c->at.step,
                          traits & CENSUS_SUBNORMALS &&
                              !(traits & CENSUS_FIXED_SHAPES && census_device_flushes(c))};
}

static batchlas_view new_view(census *c, batchlas_type type, int64_t rows, int64_t cols) {
    const size_t bytes = (size_t)(rows * cols * c->at.batch) * batchlas_type_size(type);
    void *data = c->watched >= 0 ? zeroed(c, bytes) : census_take(c, bytes);
    return batchlas_view_packed(batchlas_ptr_as(data, type), rows, cols, batchlas_batch(c->at.batch));
}

static batchlas_view new_reference(census *c, int64_t rows, int64_t cols) {
    return new_view(c, census_reference_type(&c->at), rows, cols);
}

batchlas_view output_of(census *c, batchlas_type type, int64_t rows, int64_t cols) {
    assert_true(c->operand_count < COUNT(c->operands));
    return c->operands[c->operand_count++] = new_view(c, type, rows, cols);
}

batchlas_view output(census *c, int64_t rows, int64_t cols) { return output_of(c, c->at.type, rows, cols); }

batchlas_vector_view output_vector(census *c, batchlas_type type, int64_t size) {
    return batchlas_view_row(output_of(c, type, 1, size), 0, batchlas_all());
}

/* Rounds `wide` into an operand, and the operand back into `wide`. */
static input rounded(census *c, batchlas_view wide, census_part part, double power) {
    const input in = {output(c, wide.rows, wide.cols), wide};
    assert_ok(census_convert(c->queue, items_of(c), wide, in.operand,
                             (census_conversion){.part = part, .power = power}));
    assert_ok(census_convert(c->queue, items_of(c), in.operand, wide, (census_conversion){.power = -power}));
    return in;
}

static batchlas_view generated(census *c, census_structure structure, int64_t rows, int64_t cols) {
    const batchlas_view wide = new_reference(c, rows, cols);
    assert_ok(census_generate(c->queue, items_of(c), structure, wide));
    return wide;
}

input make_input(census *c, census_structure structure, census_part part, double power, int64_t rows,
                 int64_t cols) {
    return c->dry ? (input){.operand = output(c, rows, cols)}
                  : rounded(c, generated(c, structure, rows, cols), part, power);
}

input family_input(census *c, census_structure structure, int64_t rows, int64_t cols) {
    return make_input(c, structure, CENSUS_WHOLE, 1, rows, cols);
}

input definite_input(census *c) {
    if (c->dry)
        return (input){.operand = output(c, c->n, c->n)};
    const batchlas_view root = generated(c, CENSUS_GENERAL, c->n, c->n);
    return rounded(c, product(c, root, 'N', root, 'C'), CENSUS_DEFINITE, 1);
}

input band_input(census *c, census_structure structure, census_band band) {
    if (c->dry)
        return (input){.operand = output(c, c->n, c->n)};
    const batchlas_view wide = new_reference(c, c->n, c->n);
    assert_ok(census_keep_band(c->queue, generated(c, structure, c->n, c->n), wide, band));
    return rounded(c, wide, CENSUS_WHOLE, 1);
}

static void digest_operands(census *c) {
    for (int i = 0; i < c->operand_count; i++) {
        const batchlas_view item = batchlas_view_item(c->operands[i], c->watched);
        const size_t bytes = batchlas_item_bytes(&item);
        unsigned char *copy = test_malloc(bytes + 1);
        const batchlas_status status = c->queue->backend->transfer(c->queue, copy, item.data, bytes);
        for (size_t at = 0; at < bytes; at++)
            c->digest = (c->digest ^ copy[at]) * 0x100000001b3U;
        test_free(copy);
        assert_ok(status);
    }
}

bool called(census *c, batchlas_status status) {
    assert_ok(status);
    if (c->watched >= 0)
        digest_operands(c);
    return !c->dry;
}

batchlas_view converted(census *c, batchlas_view from, int64_t rows, int64_t cols,
                        census_conversion conversion) {
    const batchlas_view to = new_reference(c, rows, cols);
    assert_ok(census_convert(c->queue, items_of(c), from, to, conversion));
    return to;
}

batchlas_view widened(census *c, batchlas_view result, double power) {
    return converted(c, result, result.rows, result.cols, (census_conversion){.power = -power});
}

batchlas_view adjoint(census *c, batchlas_view a) {
    return converted(c, a, a.cols, a.rows, (census_conversion){.adjoint = true});
}

batchlas_view identity(census *c, int64_t n) {
    return converted(c, (batchlas_view){0}, n, n, (census_conversion){.part = CENSUS_IDENTITY});
}

batchlas_view scaled(census *c, batchlas_view a, batchlas_view scales) {
    return converted(c, a, a.rows, a.cols, (census_conversion){.scales = scales});
}

static batchlas_view multiply(census *c, double alpha, batchlas_view a, char op_a, batchlas_view b, char op_b,
                              double beta, batchlas_view to) {
    const batchlas_gemm_options options = {.trans_a = trans_of(op_a), .trans_b = trans_of(op_b)};
    assert_ok(batchlas_gemm(c->checker, batchlas_real(alpha), a, b, batchlas_real(beta), to, &options));
    return to;
}

batchlas_view product(census *c, batchlas_view a, char op_a, batchlas_view b, char op_b) {
    return multiply(c, 1, a, op_a, b, op_b, 0,
                    new_reference(c, op_a == 'N' ? a.rows : a.cols, op_b == 'N' ? b.cols : b.rows));
}

batchlas_view less_product(census *c, batchlas_view from, batchlas_view a, char op_a, batchlas_view b,
                           char op_b) {
    return multiply(c, -1, a, op_a, b, op_b, 1, from);
}

batchlas_view less(census *c, batchlas_view from, batchlas_view a) {
    assert_ok(batchlas_add(c->checker, batchlas_real(-1), a, batchlas_real(1), from, NULL));
    return from;
}

static const double *norms_of(census *c, batchlas_view a, bool of_adjoint) {
    double *norms = zeroed(c, (size_t)a.batch * sizeof *norms);
    assert_ok(census_norms(c->queue, a, of_adjoint, norms));
    return norms;
}

const double *norm(census *c, batchlas_view a) { return norms_of(c, a, false); }
const double *adjoint_norm(census *c, batchlas_view a) { return norms_of(c, a, true); }

void measure(census *c, const char *name, batchlas_view error, census_scale scale, int64_t order) {
    assert_true(c->measure_count < CENSUS_MOST_MEASURES);
    const double unit = (double)order * batchlas_epsilon(c->at.type);
    assert_ok(census_ratios(c->queue, items_of(c), c->at.batch, norm(c, error), scale, unit, c->info.data,
                            c->at.routine->traits & CENSUS_MAY_FLAG, &c->tallies[c->measure_count]));
    c->measures[c->measure_count++] = name;
}

void measure_orthogonality(census *c, const char *name, batchlas_view q, int64_t order) {
    measure(c, name, less_product(c, identity(c, q.cols), q, 'C', q, 'N'), (census_scale){0}, order);
}

void measure_solution(census *c, batchlas_view a, char op, batchlas_view x, batchlas_view b) {
    const census_scale scale = {.a = op == 'N' ? norm(c, a) : adjoint_norm(c, a), .b = norm(c, x)};
    measure(c, "residual", less_product(c, b, a, op, x, 'N'), scale, batchlas_max(a.rows, a.cols));
}

void measure_least_squares(census *c, batchlas_view a, batchlas_view x, batchlas_view b) {
    const census_scale scale = {norm(c, a), norm(c, x), norm(c, b), adjoint_norm(c, a)};
    measure(c, "normal equations", product(c, a, 'C', less_product(c, b, a, 'N', x, 'N'), 'N'), scale,
            batchlas_max(a.rows, a.cols));
}

batchlas_csr_view compressed(census *c, input a, int64_t width) {
    const int64_t capacity = c->n * batchlas_min(2 * width + 1, c->n);
    const size_t items = (size_t)c->at.batch, slots = items * (size_t)capacity;
    void *values = census_take(c, slots * batchlas_type_size(c->at.type));
    int32_t *offsets = census_take(c, items * (size_t)(c->n + 1) * sizeof(int32_t)),
            *columns = census_take(c, slots * sizeof(int32_t));
    const batchlas_csr_view sparse =
        batchlas_csr_view_of(batchlas_ptr_as(values, c->at.type), BATCHLAS_PTR(offsets), BATCHLAS_PTR(columns),
                             c->n, c->n, batchlas_nnz(capacity), batchlas_batch(c->at.batch), NULL);
    if (!c->dry)
        assert_ok(batchlas_sparsify(c->checker, a.operand, sparse,
                                    &(batchlas_sparsify_options){.keep_nonzeros = true}));
    return sparse;
}
