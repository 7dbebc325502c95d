/* The QR routines by panels, whose reflectors act together as I - V T V^H through gemm. */
#include "cuda/blas/blas.h"
#include "cuda/operations.h"
#include "cuda/qr/job.h"

void batchlas_qr_run_on_chip(batchlas_qr_job *job, const batchlas_qr_task *task, batchlas_qr_step step) {
    static batchlas_qr_kernel *const kernels[] = {BATCHLAS_EACH_TYPE(batchlas_qr_on_chip)};
    step.threads = batchlas_qr_group_threads(job->gpu, &task->a);
    BATCHLAS_STEP(job, kernels[batchlas_type_index(task->a.type)](job->gpu, task, &step));
}

void batchlas_qr_clear(batchlas_qr_job *job, batchlas_view view, bool identity) {
    const batchlas_fill_task task = {.a = view, .diagonals[2] = {identity, 0}, .uniform = !identity};
    if (!batchlas_view_is_empty(&view))
        BATCHLAS_STEP(job, batchlas_cuda_fill(&job->gpu->base, &task));
}

/* c = op(a) op(b), or c -= that. */
static void multiply(batchlas_qr_job *job, batchlas_view a, bool a_adjoint, batchlas_view b, bool b_adjoint,
                     batchlas_view c, bool subtract) {
    const batchlas_gemm_task task = {.a = a,
                                     .b = b,
                                     .c = c,
                                     .alpha = {subtract ? -1 : 1, 0},
                                     .beta = {subtract, 0},
                                     .trans_a = a_adjoint ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS,
                                     .trans_b = b_adjoint ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS,
                                     .k = a_adjoint ? a.rows : a.cols};
    BATCHLAS_STEP(
        job, batchlas_inner_gemm_in_blocks(&job->gpu->base, &task, job->apply_route == BATCHLAS_QR_CUBLAS));
}

/* A packed matrix in each item of a buffer in the workspace, `skipped` entries in. */
static batchlas_view shaped(batchlas_view buffer, int64_t skipped, batchlas_axis rows, batchlas_axis cols) {
    buffer.ld = rows.length;
    return batchlas_leading_block(batchlas_block_at(buffer, skipped, 0, 0, 0), rows, cols);
}

/* The task of the reflectors from `first` on, at most `width` of them, and of the rows that they touch. */
static batchlas_qr_task panel_of(const batchlas_qr_task *t, int64_t first, int64_t width) {
    batchlas_qr_task panel = *t;
    panel.tau = batchlas_block_at(t->tau, 0, first, 1, batchlas_min(width, t->tau.cols - first));
    panel.a = batchlas_block_at(t->a, first, first, t->a.rows - first, panel.tau.cols);
    return panel;
}

static void gather_reflectors(batchlas_qr_job *job, const batchlas_qr_task *panel) {
    const batchlas_axis k = batchlas_cols_of(&panel->tau);
    batchlas_view a = panel->a, tau = panel->tau, v = shaped(job->v, 0, batchlas_rows_of(&a), k),
                  t = shaped(job->triangle, 0, k, k);
    if (job->shares_q)
        a.batch = tau.batch = v.batch = t.batch = 1;
    BATCHLAS_STEP(job, batchlas_qr_expose(job->gpu, &a, panel->conjugated, &v));
    multiply(job, v, true, v, false, t, false);
    BATCHLAS_STEP(job, batchlas_qr_triangle(job->gpu, &tau, panel->conjugated, &t));
}

/* Applies the block reflector that was last gathered to the panel's c. */
static void reflect(batchlas_qr_job *job, const batchlas_qr_task *panel) {
    const batchlas_view c = panel->c;
    const batchlas_axis k = batchlas_cols_of(&panel->tau), rows = panel->right ? batchlas_rows_of(&c) : k,
                        cols = panel->right ? k : batchlas_cols_of(&c);
    const batchlas_view v = shaped(job->v, 0, batchlas_rows_of(&panel->a), k),
                        t = shaped(job->triangle, 0, k, k), w = shaped(job->products, 0, rows, cols),
                        tw = shaped(job->products, job->products.rows, rows, cols);
    if (panel->right) {
        multiply(job, c, false, v, false, w, false);
        multiply(job, w, false, t, panel->adjoint, tw, false);
        multiply(job, tw, false, v, true, c, true);
    } else {
        multiply(job, v, true, c, false, w, false);
        multiply(job, t, panel->adjoint, w, false, tw, false);
        multiply(job, v, false, tw, false, c, true);
    }
}

/* A panel that is too tall for the chip is itself cut into panels, which are streamed from global memory. */
static void factor(batchlas_qr_job *job, const batchlas_qr_task *t, int64_t width) {
    for (int64_t j = 0; j < t->tau.cols; j += width) {
        batchlas_qr_task panel = panel_of(t, j, width);
        if (panel.a.rows <= batchlas_qr_chip_rows(job->gpu))
            batchlas_qr_run_on_chip(job, &panel, (batchlas_qr_step){.kind = BATCHLAS_QR_FACTOR, .quiet = true});
        else if (panel.a.cols > BATCHLAS_QR_STREAMED_COLUMNS)
            factor(job, &panel, BATCHLAS_QR_STREAMED_COLUMNS);
        else
            BATCHLAS_STEP(job, batchlas_qr_stream(job->gpu, &panel.a, &panel.tau, NULL));
        const int64_t next = j + panel.a.cols;
        panel.c = batchlas_block_at(t->a, j, next, panel.a.rows, t->a.cols - next);
        panel.adjoint = true;
        if (panel.c.cols) {
            gather_reflectors(job, &panel);
            reflect(job, &panel);
        }
    }
}

/* From the last panel to the first, each of which becomes part of the identity once it has been gathered. */
static void form(batchlas_qr_job *job, const batchlas_qr_task *t, int64_t width) {
    const int64_t m = t->a.rows, n = t->a.cols, k = t->tau.cols;
    batchlas_qr_clear(job, batchlas_block_at(t->a, 0, k, k, n - k), false);
    batchlas_qr_clear(job, batchlas_block_at(t->a, k, k, m - k, n - k), true);
    for (int64_t j = batchlas_round_up(k, width) - width; j >= 0; j -= width) {
        batchlas_qr_task panel = panel_of(t, j, width);
        panel.c = batchlas_block_at(t->a, j, j, m - j, n - j);
        gather_reflectors(job, &panel);
        batchlas_qr_clear(job, batchlas_block_at(t->a, 0, j, j, panel.a.cols), false);
        batchlas_qr_clear(job, panel.a, true);
        reflect(job, &panel);
    }
}

static void apply(batchlas_qr_job *job, const batchlas_qr_task *t, int64_t width) {
    const int64_t panels = batchlas_ceil_div(t->tau.cols, width);
    for (int64_t turn = 0; turn < panels; turn++) {
        const int64_t j = width * (t->adjoint != t->right ? turn : panels - 1 - turn);
        batchlas_qr_task panel = panel_of(t, j, width);
        panel.c = t->right ? batchlas_block_at(t->c, 0, j, t->c.rows, panel.a.rows)
                           : batchlas_block_at(t->c, j, 0, panel.a.rows, t->c.cols);
        gather_reflectors(job, &panel);
        reflect(job, &panel);
    }
}

void batchlas_qr_blocked(batchlas_qr_job *job, const batchlas_qr_task *task, batchlas_qr_kind kind) {
    (kind == BATCHLAS_QR_FACTOR ? factor
     : kind == BATCHLAS_QR_FORM ? form
                                : apply)(job, task, batchlas_max(job->v.cols, 1));
}
