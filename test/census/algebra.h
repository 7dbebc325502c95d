/* What a routine of the census is written in. Operands have the type under test and each item's scale;
 * references are wide and unscaled. Everything lasts to the end of the batch. */
#pragma once

#include "census/census.h"

/* Uninitialised operands. */
batchlas_view output(census *c, int64_t rows, int64_t cols);
batchlas_view output_of(census *c, batchlas_type type, int64_t rows, int64_t cols);
batchlas_vector_view output_vector(census *c, batchlas_type type, int64_t size);

/* An operand, and the reference that holds exactly the same. */
typedef struct input {
    batchlas_view operand, reference;
} input;

/* The `part` of generated items, times a `power` of their scale. */
input make_input(census *c, census_structure structure, census_part part, double power, int64_t rows,
                 int64_t cols);
input family_input(census *c, census_structure structure, int64_t rows, int64_t cols);
input definite_input(census *c);
input band_input(census *c, census_structure structure, census_band band);

/* An operand as CSR items, with room for so many diagonals on each side. */
batchlas_csr_view compressed(census *c, input a, int64_t width);

/* Asserts that the call succeeded. Returns whether its results are to be measured. */
bool called(census *c, batchlas_status status);

/* A new reference of the given shape. */
batchlas_view converted(census *c, batchlas_view from, int64_t rows, int64_t cols,
                        census_conversion conversion);

/* The reference for a result that carries a `power` of the scale. */
batchlas_view widened(census *c, batchlas_view result, double power);
batchlas_view adjoint(census *c, batchlas_view a);
batchlas_view identity(census *c, int64_t n);

/* a times the diagonal matrix that has the row `scales`. */
batchlas_view scaled(census *c, batchlas_view a, batchlas_view scales);

/* op(a) op(b), where op is 'N', 'T' or 'C'. */
batchlas_view product(census *c, batchlas_view a, char op_a, batchlas_view b, char op_b);

/* Overwrites `from` with from - op(a) op(b), or with from - a, and returns it. */
batchlas_view less_product(census *c, batchlas_view from, batchlas_view a, char op_a, batchlas_view b,
                           char op_b);
batchlas_view less(census *c, batchlas_view from, batchlas_view a);

/* Each item's 1-norm, and that of its adjoint. */
const double *norm(census *c, batchlas_view a);
const double *adjoint_norm(census *c, batchlas_view a);

/* Records |error| / (scale order eps) under `name`. */
void measure(census *c, const char *name, batchlas_view error, census_scale scale, int64_t order);

/* Of q's columns. */
void measure_orthogonality(census *c, const char *name, batchlas_view q, int64_t order);

/* Of x as a solution of op(a) x = b, and as one of least squares. Both overwrite b. */
void measure_solution(census *c, batchlas_view a, char op, batchlas_view x, batchlas_view b);
void measure_least_squares(census *c, batchlas_view a, batchlas_view x, batchlas_view b);

/* Of the operands that a routine gave for the reference a. Some of these overwrite a. */
void measure_eigenpairs(census *c, batchlas_view a, batchlas_vector_view w, batchlas_view vectors);
void measure_values(census *c, batchlas_view a, batchlas_vector_view alone, batchlas_vector_view w);
void measure_svd(census *c, batchlas_view a, batchlas_vector_view s, batchlas_view u, batchlas_view vh);
void measure_polar(census *c, batchlas_view a, batchlas_view unitary, batchlas_view hermitian, bool rotation);

/* For an a whose 1-norm is 2^squarings. Returns the reference of its exponential. */
batchlas_view measure_exponential(census *c, batchlas_view a, batchlas_view result, int squarings);

/* Each item's time makes its 1-norm nearly `size`. Returns the times as references. */
batchlas_view set_times(census *c, input a, batchlas_vector_view times, double size);

/* Multiplies each packed item by its own factor. */
void scale_items(census *c, batchlas_vector_view factors, batchlas_view items);

/* For a routine of fixed shapes. */
bool census_device_flushes(const census *c);

static inline bool variant_bit(const census *c, int bit) { return c->at.variant >> bit & 1; }
static inline batchlas_uplo variant_uplo(const census *c) {
    return variant_bit(c, 0) ? BATCHLAS_UPPER : BATCHLAS_LOWER;
}
static inline char variant_op(const census *c, int bit) { return variant_bit(c, bit) ? 'C' : 'N'; }

static inline batchlas_trans trans_of(char op) {
    return op == 'N' ? BATCHLAS_NO_TRANS : op == 'T' ? BATCHLAS_TRANS : BATCHLAS_CONJ_TRANS;
}

/* For the runner. */
void *census_take(census *c, size_t bytes);
