/* Every band and Krylov solver on the public matrices: each succeeds where it suits, and never lies. */
#include "support/krylov_problem.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum character { DEFINITE, REGULAR, NO_DIAGONAL, SKEW } character; /* the last may be singular */

static const struct {
    const char *name;
    character is;
} files[] = {{"LFAT5", DEFINITE},         {"bcsstk01", DEFINITE}, {"bcsstk02", DEFINITE},
             {"nos4", DEFINITE},          {"complex", REGULAR},   {"full", REGULAR},
             {"full_symmetric", REGULAR}, {"can___24", REGULAR},  {"young1c", REGULAR},
             {"west0067", NO_DIAGONAL},   {"skew_int32", SKEW},   {"plskz362", SKEW}};

/* Returns whether the matrix is small enough for this place. */
static bool load(batchlas_queue *queue, int file, krylov_problem *p) {
    char name[64];
    snprintf(name, sizeof name, "collection/%s.mtx", files[file].name);
    const batchlas_csr_view read = held_csr(batchlas_csr_read(queue, test_data(name), NULL))->view;
    krylov_adopt(queue, p, csr_mirror(queue, read));
    krylov_send(queue, p);
    test_case("%s, method %d", name, p->method);
    return p->n <= by_place(400, 1000, 50);
}

TEST(krylov_solvers_on_the_data_files) {
    for (int file = 0; file < COUNT(files); file++) {
        FOR_EACH_METHOD(method) {
            krylov_problem p = {.method = method};
            const character is = files[file].is;
            for (int kind = load(queue, file, &p) ? 0 : 3; kind < 3; kind++) {
                batchlas_krylov_options options = {.relative_tolerance = 1e-7,
                                                   .most_steps = (int32_t)by_place(3000, 3000, 200),
                                                   .restart = 500,
                                                   .jacobi = kind == 1};
                const operand *set_up = operand_new(queue, BATCHLAS_I32, 1, 1, 1, PACKED);
                if (kind == 2)
                    options.preconditioner =
                        krylov_preconditioner(queue, &p,
                                              (batchlas_preconditioner_options){
                                                  .kind = BATCHLAS_ILU, .info = operand_vector(set_up)});
                krylov_solve(queue, &p, options);
                if (kind && is >= NO_DIAGONAL)
                    assert_int_equal(integer_in(p.info, 0), 2);
                else if (!integer_in(p.info, 0) || (is == DEFINITE && kind) ||
                         (method == BY_GMRES && !kind && is != DEFINITE && is != SKEW))
                    krylov_check(&p, 0);
                else
                    assert_true(krylov_residual(&p, 0) > 0.5 * p.tolerance);
            }
            test_release();
        }
    }
}

static int64_t half_width(const batchlas_csr_view *a) {
    int64_t width = 0;
    for (int64_t row = 0; row < a->rows; row++)
        for (int32_t slot = a->offsets[row]; slot < a->offsets[row + 1]; slot++)
            width = llabs(a->columns[slot] - row) > width ? llabs(a->columns[slot] - row) : width;
    return width;
}

static int32_t solve_as_band(batchlas_queue *queue, const krylov_problem *p, bool definite) {
    const int64_t width = half_width(&p->host);
    const batchlas_kl_tag kl = batchlas_kl(width);
    const batchlas_ku_tag ku = batchlas_ku(definite ? 0 : width);
    const batchlas_view ab = operand_new(queue, p->type, (definite ? 1 : 3) * width + 1, p->n, 1, PADDED)->view;
    const batchlas_vector_view pivots = operand_vector(operand_new(queue, BATCHLAS_I32, 1, p->n, 1, PACKED));
    operand *info = operand_new(queue, BATCHLAS_I32, 1, 1, 1, PACKED);
    assert_ok(batchlas_csr_to_band(queue, p->a.sparse, kl, ku, ab,
                                   &(batchlas_csr_to_band_options){.drop_outside = definite}));
    assert_ok(batchlas_copy(queue, p->b->view, p->x->view));
    assert_ok(definite
                  ? batchlas_pbsv(queue, ab, p->x->view, &(batchlas_pbsv_options){.info = operand_vector(info)})
                  : batchlas_gbsv(queue, kl, ku, ab, pivots, p->x->view,
                                  &(batchlas_gbsv_options){.info = operand_vector(info)}));
    assert_ok(batchlas_queue_wait(queue));
    operand_fetch(p->x);
    operand_fetch(info);
    return integer_in(info, 0);
}

TEST(band_solvers_on_the_data_files) {
    for (int file = 0; file < COUNT(files); file++) {
        krylov_problem p = {0};
        const character is = files[file].is;
        if (load(queue, file, &p) && is != SKEW)
            assert_true(!solve_as_band(queue, &p, false) && krylov_residual(&p, 0) < 1e-9);
        if (is == DEFINITE)
            assert_true(!solve_as_band(queue, &p, true) && krylov_residual(&p, 0) < 1e-9);
        else if (is != REGULAR && p.n < 100)
            assert_int_equal(solve_as_band(queue, &p, true), 1);
        test_release();
    }
}
