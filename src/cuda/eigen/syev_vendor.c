/* syev through cuSOLVER, which sees only packed, scaled and finite copies, a chunk of the batch at a time. */
#include "cuda/eigen/syev_vendor.h"
#include "cuda/blas/blas.h"
#include "cuda/operations.h"
#include "cuda/vendor/solver.h"

/* cuSOLVER fails from 65,536 items, and counts the entries of the batch and of its workspace in 32 bits. */
enum { MOST_ITEMS = 16384, MOST_ENTRIES = 1 << 28, LARGEST_ORDER = 46340 };

/* The order up to which XsyevBatched has been replayed from a graph, with CUDA 13.0. So has syevjBatched, at
 * the orders that it serves. */
enum { CAPTURED_ORDER = 200 };

enum { ARRAYS = 5 };

/* The workspace, laid out for a chunk. */
typedef struct layout {
    batchlas_syev_chunk chunk;
    void *work;
    size_t work_bytes;
} layout;

/* XsyevBatched's vectors lose orthogonality where many entries are equal, as in the Laplacian of a star. */
static bool is_refined(batchlas_eigenproblems p) { return p.vectors && !p.jacobi; }

/* cuSOLVER's need is not linear in the batch. The request follows a line that covers it at one item and at the
 * whole chunk, and solve_chunk takes fewer items wherever that falls short in between. */
static batchlas_chunks acquire(batchlas_queue *queue, int64_t batch, batchlas_eigenproblems problems,
                               layout *buffers) {
    const size_t n = (size_t)problems.n, most = (size_t)problems.count;
    size_t for_most = 0, for_one = 0;
    batchlas_status status = batchlas_cusolver_syev_bytes(queue, problems, &for_most);
    problems.count = 1;
    if (!status)
        status = batchlas_cusolver_syev_bytes(queue, problems, &for_one);
    if (status)
        return (batchlas_chunks){.status = status};
    const size_t a = n * n * batchlas_type_size(problems.type),
                 w = n * batchlas_type_size(batchlas_real_type(problems.type)),
                 maxima = sizeof(double) * (size_t)batchlas_syev_blocks_per_item(problems.n);
    const size_t slope = (size_t)batchlas_max((int64_t)((for_most + most - 1) / most),
                                              is_refined(problems) ? 2 * (int64_t)a : 0);
    const size_t intercept = for_one > slope ? for_one - slope : 0;
    const batchlas_chunks chunks = batchlas_acquire(
        queue, (batchlas_need){batch, (int64_t)most, intercept,
                               a + w + sizeof(int32_t) + sizeof(double) + maxima + slope, ARRAYS});
    const size_t items = (size_t)chunks.capacity;
    char *cursor = chunks.workspace;
    buffers->chunk.a = batchlas_carve(&cursor, items * a);
    buffers->chunk.w = batchlas_carve(&cursor, items * w);
    buffers->chunk.info = batchlas_carve(&cursor, items * sizeof(int32_t));
    buffers->chunk.largest = batchlas_carve(&cursor, items * sizeof(double));
    buffers->chunk.of_blocks = batchlas_carve(&cursor, items * maxima);
    buffers->work = cursor;
    buffers->work_bytes = intercept + items * slope;
    return chunks;
}

/* One Newton-Schulz step towards the nearest unitary matrix: V += V (I - V^H V) / 2. */
static void refine_vectors(batchlas_chunks *chunks, batchlas_eigenproblems p, const layout *buffers) {
    batchlas_queue *queue = chunks->queue;
    const batchlas_view v =
        batchlas_view_packed(batchlas_ptr_as(buffers->chunk.a, p.type), p.n, p.n, batchlas_batch(p.count));
    const batchlas_view defect = batchlas_packed_at(v, buffers->work),
                        change = batchlas_packed_at(v, batchlas_entry(&defect, 0, 0, p.count));
    const batchlas_gemm_task gram = {
        v, v, defect, {-0.5, 0}, {1, 0}, BATCHLAS_CONJ_TRANS, BATCHLAS_NO_TRANS, .k = p.n};
    const batchlas_gemm_task product = {
        v, defect, change, {1, 0}, {0, 0}, BATCHLAS_NO_TRANS, BATCHLAS_NO_TRANS, .k = p.n};
    BATCHLAS_STEP(chunks,
                  batchlas_cuda_fill(queue, &(batchlas_fill_task){.a = defect, .diagonals[2] = {0.5, 0}}));
    BATCHLAS_STEP(chunks, batchlas_inner_gemm_in_blocks(queue, &gram, false));
    BATCHLAS_STEP(chunks, batchlas_inner_gemm(queue, &product));
    BATCHLAS_STEP(chunks, batchlas_cuda_add(queue, &(batchlas_add_task){
                                                       change, v, {1, 0}, {1, 0}, .trans = BATCHLAS_NO_TRANS}));
}

/* Solves as many of the chunk's items as fit, and leaves the rest to the next. */
static void solve_chunk(batchlas_chunks *chunks, const batchlas_syevx_task *t, batchlas_eigenproblems problems,
                        layout *buffers) {
    batchlas_queue *queue = chunks->queue;
    batchlas_syev_chunk *chunk = &buffers->chunk;
    problems.count = (int)chunks->count;
    size_t bytes = 0;
    while (!BATCHLAS_STEP(chunks, batchlas_cusolver_syev_bytes(queue, problems, &bytes)) &&
           bytes > buffers->work_bytes)
        problems.count -= (problems.count + 7) / 8;
    chunk->first = chunks->first;
    chunk->count = chunks->count = problems.count;
    BATCHLAS_STEP(chunks, batchlas_syev_pack(queue, t, chunk));
    BATCHLAS_STEP(chunks,
                  batchlas_cusolver_syev(queue, problems, chunk->a, chunk->w, chunk->info, buffers->work));
    if (is_refined(problems))
        refine_vectors(chunks, problems, buffers);
    BATCHLAS_STEP(chunks, batchlas_syev_unpack(queue, t, chunk));
}

batchlas_status batchlas_syev_by_vendor(batchlas_queue *queue, const batchlas_syevx_task *t, bool jacobi,
                                        bool one_by_one) {
    queue->last_route = "cusolver";
    const int64_t n = t->a.cols;
    if (!n)
        return batchlas_syev_unpack(queue, t, &(batchlas_syev_chunk){.count = t->a.batch});
    if (n > LARGEST_ORDER)
        return batchlas_fail(BATCHLAS_UNSUPPORTED, "n is %" PRId64 ", above cuSOLVER's limit of %d", n,
                             LARGEST_ORDER);
    if (n > CAPTURED_ORDER && !queue->sizing && queue->backend->capturing(queue))
        return batchlas_fail(BATCHLAS_UNSUPPORTED, "n is %" PRId64 ", but graph capture needs n <= %d", n,
                             CAPTURED_ORDER);

    /* syevjBatched stops too early for an item that is much smaller than its padding. */
    jacobi = jacobi && !batchlas_view_is_mixed(&t->a);
    const int64_t most = batchlas_min(one_by_one ? 1 : MOST_ITEMS, batchlas_max(1, MOST_ENTRIES / (n * n)));
    const batchlas_eigenproblems problems = {t->a.type, (int)n, (int)batchlas_min(most, t->a.batch), t->vectors,
                                             jacobi};
    layout buffers = {0};
    batchlas_chunks chunks = acquire(queue, t->a.batch, problems, &buffers);
    while (batchlas_next_chunk(&chunks))
        solve_chunk(&chunks, t, problems, &buffers);
    return chunks.status;
}
