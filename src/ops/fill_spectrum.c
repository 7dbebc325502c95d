/* Random items with a given spectrum: U diag(s) V^H, where U and V are random blocks made orthonormal. */
#include "ops/composite.h"

typedef struct problem {
    batchlas_view a, spectrum; /* the latter is absent where it is to be graded */
    double condition;
    uint64_t seed;
    batchlas_spectrum_options options;
} problem;

static batchlas_view random_basis(batchlas_call *call, const problem *p, int64_t rows, uint64_t seed,
                                  int64_t first, int64_t count) {
    const batchlas_view q =
        batchlas_reserve_view(call->queue, p->a.type, rows, batchlas_min(p->a.rows, p->a.cols), count);
    BATCHLAS_STEP(
        call, batchlas_fill_random(call->queue, q, seed,
                                   &(batchlas_random_options){.first_item = p->options.first_item + first}));
    BATCHLAS_STEP(call, batchlas_ortho(call->queue, q, NULL));
    return q;
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const problem *p = context;
    const bool hermitian = p->options.structure == BATCHLAS_HERMITIAN;
    batchlas_call call = {.queue = queue};
    const batchlas_view a = batchlas_view_chunk(&p->a, first, count),
                        u = random_basis(&call, p, a.rows, p->seed, first, count),
                        v = hermitian ? u : random_basis(&call, p, a.cols, ~p->seed, first, count),
                        scaled = hermitian ? batchlas_reserve_like(queue, &u) : u;
    batchlas_view spectrum = batchlas_view_chunk(&p->spectrum, first, count);
    if (!spectrum.type) {
        spectrum = batchlas_reserve_view(queue, batchlas_real_type(a.type), 1, u.cols, 1);
        BATCHLAS_RUN(&call, fill_graded, &(batchlas_graded_task){spectrum, p->condition});
        spectrum = batchlas_view_broadcast(spectrum, batchlas_batch(count));
    }
    batchlas_scale_lines(&call, &(batchlas_scale_lines_task){.from = u, .to = scaled, .factors = spectrum});
    batchlas_multiply(&call, 1, batchlas_plain(scaled), batchlas_adjoint(v), 0, a);
    if (hermitian)
        BATCHLAS_STEP(&call, batchlas_hermitize(queue, a, BATCHLAS_LOWER));
    return call.status;
}

static void check_items(batchlas_call *call, problem *p, const batchlas_spectrum_options *options) {
    static const batchlas_spectrum_options defaults;
    options = options ? options : &defaults;
    p->options = *options;
    batchlas_check_view(call, "a", &p->a, BATCHLAS_WRITE);
    if (BATCHLAS_FLAG(call, options->structure, BATCHLAS_GENERAL, BATCHLAS_HERMITIAN) == BATCHLAS_HERMITIAN)
        batchlas_check_square(call, "a", p->a.rows, p->a.cols);
    batchlas_require(call, options->first_item >= 0, "first_item is %" PRId64 ", and must not be negative",
                     options->first_item);
    if (batchlas_view_is_mixed(&p->a))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "a has active extents, but must have one size");
}

static batchlas_status run(batchlas_call *call, const problem *p) {
    if (!batchlas_view_is_empty(&p->a))
        BATCHLAS_STEP(call, batchlas_in_chunks(call->queue, p->a.batch, run_chunk, p));
    return batchlas_end(call);
}

batchlas_status batchlas_fill_spectrum(batchlas_queue *queue, batchlas_view a, batchlas_vector_view spectrum,
                                       uint64_t seed, const batchlas_spectrum_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    problem p = {a, .seed = seed};
    check_items(&call, &p, options);
    p.spectrum = batchlas_check_row(&call, "spectrum", spectrum, BATCHLAS_READ, batchlas_real_type(a.type),
                                    batchlas_min(a.rows, a.cols), spectrum.batch == 1 ? 1 : a.batch);
    batchlas_check_distinct(&call, "a", &a, "spectrum", &p.spectrum);
    if (!call.status && spectrum.batch != a.batch) {
        p.spectrum = batchlas_view_broadcast(p.spectrum, batchlas_batch(a.batch));
        batchlas_adopt(&call, &p.spectrum.error);
    }
    return run(&call, &p);
}

batchlas_status batchlas_fill_conditioned(batchlas_queue *queue, batchlas_view a, double condition,
                                          uint64_t seed, const batchlas_spectrum_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    problem p = {a, .condition = condition, .seed = seed};
    check_items(&call, &p, options);
    batchlas_require(&call, condition >= 1 && isfinite(condition),
                     "the condition is %g, but must be finite and at least 1", condition);
    return run(&call, &p);
}
