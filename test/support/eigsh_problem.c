#include "support/eigsh_problem.h"

#include <lapacke.h>
#include <stdlib.h>

krylov_problem random_hermitian_items(batchlas_queue *queue, batchlas_type type, int64_t n, int64_t batch,
                                      int64_t links) {
    krylov_problem p = {BY_CG, type, n, 1, batch, .links = links, .shared_pattern = random_int(0, 1)};
    krylov_draw(queue, &p);
    return p;
}

krylov_problem items_of_matrices(batchlas_queue *queue, batchlas_type type, const dense *matrices,
                                 int64_t batch) {
    const int64_t n = matrices[0].rows;
    int32_t *offsets = test_memory((size_t)n + 1, sizeof *offsets),
            *columns = test_memory((size_t)(n * n), sizeof *columns), count = 0;
    for (int64_t i = 0; i < n; offsets[++i] = count) {
        for (int32_t j = 0; j < n; j++) {
            bool present = i == j;
            for (int64_t item = 0; item < batch; item++)
                present |= AT(matrices[item], i, j) != 0;
            if (present)
                columns[count++] = j;
        }
    }
    krylov_problem p = {BY_CG, .shared_pattern = true};
    krylov_adopt(queue, &p,
                 batchlas_csr_view_of(
                     batchlas_ptr_as(test_memory((size_t)(count * batch), batchlas_type_size(type)), type),
                     BATCHLAS_PTR(offsets), BATCHLAS_PTR(columns), n, n, batchlas_nnz(count),
                     batchlas_batch(batch), &(batchlas_csr_layout){.shared_pattern = true}));
    p.batch = batch;
    for (int64_t item = 0; item < batch; item++)
        for (int64_t i = 0; i < n; i++)
            for (int32_t slot = offsets[i]; slot < offsets[i + 1]; slot++)
                krylov_set_value(&p, slot, item, AT(matrices[item], i, columns[slot]));
    return p;
}

static int ascending(const void *x, const void *y) {
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

dense grid_laplacian(int64_t width, int64_t height, double *values) {
    const dense a = dense_zeros(width * height, width * height);
    for (int64_t i = 0; i < a.rows; i++) {
        const int64_t x = i % width, y = i / width;
        AT(a, i, i) = 4;
        if (x)
            AT(a, i, i - 1) = AT(a, i - 1, i) = -1;
        if (y)
            AT(a, i, i - width) = AT(a, i - width, i) = -1;
        values[i] = 4 - 2 * cos(M_PI * (double)(x + 1) / (double)(width + 1)) -
                    2 * cos(M_PI * (double)(y + 1) / (double)(height + 1));
    }
    qsort(values, (size_t)a.rows, sizeof *values, ascending);
    return a;
}

typedef struct hidden_matrix {
    batchlas_csr_view items;
    int64_t *products;
} hidden_matrix;

static batchlas_status multiply(batchlas_queue *queue, const batchlas_product_request *request, void *context) {
    const hidden_matrix *a = context;
    for (int64_t item = 0; a->products && item < request->x.batch; item++)
        *a->products += ((const int32_t *)request->wanted.data)[item] ? request->x.cols : 0;
    return batchlas_spmm(
        queue, batchlas_real(1),
        batchlas_csr_view_items(a->items,
                                batchlas_range(request->first_item, request->first_item + request->x.batch)),
        request->x, batchlas_real(0), request->y, NULL);
}

batchlas_operator operator_in_form(batchlas_queue *queue, krylov_problem *items, operator_form form,
                                   int64_t *products) {
    items->one_based = form == FROM_ONE;
    items->as_dense = form == AS_DENSE;
    krylov_send(queue, items);
    if (form != AS_CALLBACK)
        return items->a;
    hidden_matrix *a = test_memory(1, sizeof *a);
    *a = (hidden_matrix){items->a.sparse, products};
    return batchlas_operator_of_callback(multiply, a, items->type, items->n, batchlas_batch(items->batch));
}

void eigsh_solve(batchlas_queue *queue, eigsh_problem *p) {
    const batchlas_type type = p->a.type;
    const int64_t batch = p->a.batch;
    batchlas_eigsh_options options = p->options;
    test_case("%s, n %" PRId64 ", k %" PRId64 ", batch %" PRId64
              ", method %d, which %d, form %d, with b %d, preconditioned %d",
              type_name(type), p->a.n, p->k, batch, options.method, options.which, p->form, p->b.type != 0,
              options.preconditioner != NULL);
    p->w = operand_new(queue, type_real(type), 1, p->k, batch, random_layout());
    p->v = operand_new(queue, type, p->a.n, p->k, batch, random_layout());
    p->residuals = operand_new(queue, type_real(type), 1, p->k, batch, random_layout());
    p->steps = operand_new(queue, BATCHLAS_I32, 1, 1, batch, random_layout());
    p->info = operand_new(queue, BATCHLAS_I32, 1, 1, batch, random_layout());
    options.residuals = operand_vector(p->residuals);
    options.steps = operand_vector(p->steps);
    options.info = operand_vector(p->info);
    if (p->b.type)
        options.b = operator_in_form(queue, &p->b, p->form, NULL);
    assert_ok(batchlas_eigsh(queue, operator_in_form(queue, &p->a, p->form, NULL), operand_vector(p->w),
                             p->v->view, &options));
    assert_ok(batchlas_queue_wait(queue));
    operand *const outputs[] = {p->w, p->v, p->residuals, p->steps, p->info};
    for (int i = 0; i < COUNT(outputs); i++)
        assert_canaries(outputs[i]);
    if (options.job == BATCHLAS_VALUES_ONLY)
        assert_untouched(p->v);
}

double *eigsh_reference(batchlas_queue *queue, const eigsh_problem *p, int64_t item) {
    const int n = (int)p->a.n;
    const dense a = krylov_matrix(&p->a, item);
    double *values = test_memory((size_t)n, sizeof *values);
    if (p->b.type) {
        assert_false(
            LAPACKE_zhegv(LAPACK_COL_MAJOR, 1, 'N', 'L', n, a.at, n, krylov_matrix(&p->b, item).at, n, values));
    } else if (n <= 600) {
        assert_false(LAPACKE_zheev(LAPACK_COL_MAJOR, 'N', 'L', n, a.at, n, values));
    } else {
        const batchlas_view copy =
            held_matrix(batchlas_matrix_create(queue, BATCHLAS_C128, n, n, batchlas_batch(1), ON_DEVICE))->view;
        operand *w = operand_new(queue, BATCHLAS_F64, 1, n, 1, PACKED);
        assert_ok(batchlas_copy(
            queue, batchlas_view_packed(batchlas_ptr_as(a.at, BATCHLAS_C128), n, n, batchlas_batch(1)), copy));
        assert_ok(batchlas_syev(queue, copy, operand_vector(w),
                                &(batchlas_syev_options){.job = BATCHLAS_VALUES_ONLY}));
        operand_fetch(w);
        for (int i = 0; i < n; i++)
            values[i] = creal(operand_get(w, 0, i, 0));
    }
    return values;
}

/* A x, or x itself where there is no A. */
static dense image_of(const krylov_problem *a, int64_t item, dense x) {
    if (!a->type)
        return x;
    const dense y = dense_zeros(x.rows, x.cols);
    for (int64_t j = 0; j < x.cols; j++)
        for (int64_t i = 0; i < x.rows; i++)
            for (int32_t slot = csr_offset(&a->host, i, item); slot < csr_offset(&a->host, i + 1, item); slot++)
                AT(y, i, j) += csr_value(&a->host, slot, item) * AT(x, csr_column(&a->host, slot, item), j);
    return y;
}

static double one_norm(const krylov_problem *a, int64_t item) {
    double norm = 0;
    for (int64_t i = 0; a->type && i < a->n; i++) {
        double sum = 0;
        for (int32_t slot = csr_offset(&a->host, i, item); slot < csr_offset(&a->host, i + 1, item); slot++)
            sum += cabs(csr_value(&a->host, slot, item));
        norm = fmax(norm, sum);
    }
    return norm;
}

static double scale_of(const eigsh_problem *p, int64_t item, double value) {
    return one_norm(&p->a, item) + fabs(value) * one_norm(&p->b, item);
}

static double relative_tolerance(const eigsh_problem *p) {
    const batchlas_eigsh_options *o = &p->options;
    return o->relative_tolerance || o->absolute_tolerance ? o->relative_tolerance
           : type_is_single(p->a.type)                    ? 1e-5
                                                          : 1e-10;
}

static double safe_norm(dense x) {
    return ldexp(dense_norm(dense_shifted(x, -dense_exponent(x))), dense_exponent(x));
}

double eigsh_check_pairs(const eigsh_problem *p, int64_t item) {
    const double eps = type_epsilon(p->a.type);
    const dense x = dense_of(&p->v->fetched, item, p->a.n, p->k), ax = image_of(&p->a, item, x),
                bx = image_of(&p->b, item, x);
    const double loss = dense_norm(dense_difference(dense_product(dense_adjoint(x), bx), dense_identity(p->k)));
    assert_that(loss <= 30 * (double)p->a.n * eps, "item %" PRId64 " is %g from orthonormal", item, loss);
    double worst = 0;
    for (int64_t j = 0; j < p->k; j++) {
        const double value = creal(operand_get(p->w, 0, j, item)),
                     reported = creal(operand_get(p->residuals, 0, j, item)), scale = scale_of(p, item, value);
        const double residual = safe_norm(dense_difference(dense_columns(ax, j, 1),
                                                           dense_weighed(dense_columns(bx, j, 1), &value))) /
                                safe_norm(dense_columns(x, j, 1));
        assert_that(fabs(reported - residual) <= 10 * eps * scale + 1e-3 * residual,
                    "item %" PRId64 ": a residual is %g, and is reported as %g", item, residual, reported);
        assert_true(!j || value >= creal(operand_get(p->w, 0, j - 1, item)));
        worst = residual
                    ? fmax(worst, residual / fmax(p->options.absolute_tolerance, relative_tolerance(p) * scale))
                    : worst;
    }
    return worst;
}

void eigsh_check(const eigsh_problem *p, int64_t item, const double *reference) {
    assert_that(!integer_in(p->info, item), "item %" PRId64 " has the info %d after %d steps", item,
                integer_in(p->info, item), integer_in(p->steps, item));
    const int64_t n = p->a.n, first = p->options.which == BATCHLAS_HIGHEST ? n - p->k : 0;
    const double norm = p->b.type ? fmax(fabs(reference[0]), fabs(reference[n - 1])) : one_norm(&p->a, item),
                 allowed =
                     sqrt((double)p->k) * fmax(p->options.absolute_tolerance, relative_tolerance(p) * norm) +
                     30 * type_epsilon(p->a.type) * sqrt((double)n) * norm;
    for (int64_t j = 0; j < p->k; j++)
        assert_that(fabs(creal(operand_get(p->w, 0, j, item)) - reference[first + j]) <= allowed,
                    "item %" PRId64 ": value %" PRId64 " is %.16g, not %.16g", item, j,
                    creal(operand_get(p->w, 0, j, item)), reference[first + j]);
    const double worst = p->options.job == BATCHLAS_VALUES_ONLY ? 0 : eigsh_check_pairs(p, item);
    assert_that(worst <= 1.5, "item %" PRId64 " has %g times the residual that it may", item, worst);
}

void eigsh_test(batchlas_queue *queue, eigsh_problem *p) {
    eigsh_solve(queue, p);
    for (int64_t item = 0; item < p->a.batch; item++)
        eigsh_check(p, item, eigsh_reference(queue, p, item));
}
