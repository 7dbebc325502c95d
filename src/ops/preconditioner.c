#include "csr/csr.h"
#include "csr/incomplete.h"
#include "ops/iterative.h"
#include "ops/ops.h"

#include <stdlib.h>

enum { LARGEST_BLOCK = 128 };

static const int32_t *upload(batchlas_call *call, const int32_t *integers, int64_t count,
                             batchlas_block *block) {
    batchlas_allocate(call, count, sizeof *integers, BATCHLAS_DEVICE, block);
    BATCHLAS_STEP(call, call->queue->backend->transfer(call->queue, block->data, integers,
                                                       (size_t)count * sizeof *integers));
    return block->data;
}

static const int32_t *listed_sizes(batchlas_call *call, const batchlas_preconditioner_options *o,
                                   batchlas_block *block) {
    batchlas_check_carried(call, "block_sizes", &o->block_sizes.error);
    if (!o->block_sizes.type)
        return NULL;
    batchlas_check_type(call, "block_sizes", o->block_sizes.type, BATCHLAS_I32);
    batchlas_require(call, !o->block_size, "give either block_size or block_sizes, not both");
    return batchlas_download(call, batchlas_span_as_column(o->block_sizes), block).data;
}

static void analyse_blocks(batchlas_call *call, batchlas_preconditioner *p,
                           const batchlas_preconditioner_options *o) {
    const int64_t n = p->shape.rows, usual = o->block_size ? o->block_size : 1;
    batchlas_block given = {0}, host = {0};
    const int32_t *sizes = listed_sizes(call, o, &given);
    batchlas_allocate_host(call, 2 * n + 1, sizeof(int32_t), &host);
    int32_t *block_of_row = host.data, row = 0, count = 0;
    p->m.block = 1;
    for (; !call->status && (o->block_sizes.type ? count < o->block_sizes.size : row < n); count++) {
        const int64_t size = sizes ? sizes[count] : batchlas_min(usual, n - row);
        batchlas_require(call, size > 0 && size <= LARGEST_BLOCK,
                         "block %d has %" PRId64 " rows, outside 1 to %d", count, size, LARGEST_BLOCK);
        if (!batchlas_require(call, size <= n - row, "the blocks have more rows than the %" PRId64 " of a", n))
            break;
        p->m.block = (int32_t)batchlas_max(p->m.block, size);
        for (int64_t i = 0; i < size; i++)
            block_of_row[row++] = count;
        block_of_row[n + count + 1] = row;
    }
    batchlas_require(call, row == n, "the blocks have %d rows, but a has %" PRId64, row, n);
    p->m.block_of_row = upload(call, block_of_row, n + count + 1, &p->integers);
    p->m.block_starts = call->status ? NULL : p->m.block_of_row + n;
    p->m.block_count = count;
    p->m.item_values = (int64_t)count * p->m.block * p->m.block;
    batchlas_block_free(&given);
    batchlas_block_free(&host);
}

static void check_factorable(batchlas_call *call, const batchlas_csr_view *a) {
    if (!a->type || (a->batch > 1 && !batchlas_shares_pattern(a)))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "incomplete factors need CSR items with a shared pattern");
}

static void analyse_factors(batchlas_call *call, batchlas_preconditioner *p, const batchlas_csr_view *a,
                            int32_t level) {
    check_factorable(call, a);
    batchlas_require(call, level >= 0, "the level is %d, and must not be negative", level);
    if (call->status || !a->batch)
        return;
    batchlas_block blocks[2] = {0};
    const batchlas_csr_view host = batchlas_download_pattern(call, *a, blocks);
    const batchlas_factor_pattern pattern =
        batchlas_analyse_factors(call, &host, p->m.kind == BATCHLAS_IC, level);
    const int32_t *copy = upload(call, pattern.integers, pattern.count, &p->integers);
    if (!call->status)
        batchlas_place_factors(&pattern, copy, &p->m);
    free(pattern.integers);
    batchlas_block_free(&blocks[0]);
    batchlas_block_free(&blocks[1]);
}

static void set_up(batchlas_call *call, const batchlas_preconditioner *p, const batchlas_operator *a,
                   batchlas_report report) {
    batchlas_queue *queue = call->queue;
    if (!batchlas_ready(call, p->shape.batch > 0))
        return;
    batchlas_setup_task t = {
        BATCHLAS_FACTOR_INCOMPLETELY, *a,    p->m, p->shape.type, p->shape.rows, p->shape.batch,
        p->m.infos + p->shape.batch,  report};
    if (p->m.kind == BATCHLAS_JACOBI) {
        const batchlas_batch_tag count = batchlas_batch(t.batch * p->m.block_count);
        const batchlas_view blocks =
            batchlas_view_packed(batchlas_ptr_as(p->m.values, t.type), p->m.block, p->m.block, count);
        const batchlas_inverse_options options = {
            .info = batchlas_vector_view_packed(BATCHLAS_PTR(t.block_infos), 1, count)};
        t.step = BATCHLAS_GATHER_BLOCKS;
        BATCHLAS_STEP(call, batchlas_fill_identity(queue, blocks));
        BATCHLAS_STEP(call, queue->backend->set_up(queue, &t));
        BATCHLAS_STEP(call, batchlas_inverse(queue, blocks, blocks, &options));
        t.step = BATCHLAS_MERGE_BLOCK_INFOS;
    }
    BATCHLAS_STEP(call, queue->backend->set_up(queue, &t));
}

batchlas_status batchlas_preconditioner_create(batchlas_queue *queue, batchlas_operator a,
                                               const batchlas_preconditioner_options *options,
                                               batchlas_preconditioner **preconditioner) {
    static const batchlas_preconditioner_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_may_wait(&call);
    batchlas_require(&call, preconditioner != NULL, "the place for the preconditioner is NULL");
    const batchlas_view shape = batchlas_check_stored_operator(&call, &a);
    const batchlas_report report =
        batchlas_check_info(&call, &options->info, shape.batch, BATCHLAS_ROUTINE_PRECONDITIONER_REFRESH);
    const batchlas_preconditioning kind = BATCHLAS_FLAG(&call, options->kind, BATCHLAS_JACOBI, BATCHLAS_IC);
    batchlas_preconditioner *p = call.status ? NULL : calloc(1, sizeof *p);
    if (p) {
        *p = (batchlas_preconditioner){.m = {.kind = kind, .shared = shape.batch == 1}, .shape = shape};
        if (kind == BATCHLAS_JACOBI)
            analyse_blocks(&call, p, options);
        else
            analyse_factors(&call, p, &a.sparse, options->level);
        batchlas_allocate(&call, shape.batch,
                          (size_t)batchlas_max(p->m.item_values, 1) * batchlas_type_size(shape.type),
                          BATCHLAS_DEVICE, &p->values);
        batchlas_allocate(&call, shape.batch, (size_t)(p->m.block_count + 1) * sizeof(int32_t), BATCHLAS_DEVICE,
                          &p->infos);
        p->m.values = p->values.data;
        p->m.infos = p->infos.data;
        set_up(&call, p, &a, report);
        BATCHLAS_STEP(&call, queue->backend->wait(queue));
    } else {
        batchlas_refuse(&call, BATCHLAS_OUT_OF_MEMORY, "no host memory for a preconditioner");
    }
    if (call.status)
        batchlas_preconditioner_destroy(p);
    if (preconditioner)
        *preconditioner = call.status ? NULL : p;
    return batchlas_end(&call);
}

void batchlas_preconditioner_destroy(batchlas_preconditioner *preconditioner) {
    if (!preconditioner)
        return;
    batchlas_block_free(&preconditioner->values);
    batchlas_block_free(&preconditioner->integers);
    batchlas_block_free(&preconditioner->infos);
    free(preconditioner);
}

void batchlas_check_preconditioner(batchlas_call *call, const batchlas_preconditioner *p,
                                   const batchlas_view *b) {
    const char *const name = "the preconditioner";
    batchlas_check_type(call, name, p->shape.type, b->type);
    batchlas_check_equal(call, name, p->shape.rows, "rows", "the system", b->rows, "rows");
    if (!p->m.shared)
        batchlas_check_equal(call, name, p->shape.batch, "items", "the system", b->batch, "items");
    if (p->shape.batch)
        batchlas_check_address(call, name, p->m.infos);
}

batchlas_status batchlas_preconditioner_refresh(batchlas_queue *queue, batchlas_preconditioner *preconditioner,
                                                batchlas_operator a,
                                                const batchlas_preconditioner_refresh_options *options) {
    static const batchlas_preconditioner_refresh_options defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_view shape = batchlas_check_stored_operator(&call, &a);
    const batchlas_report report = batchlas_check_info(&call, &(options ? options : &defaults)->info,
                                                       shape.batch, BATCHLAS_ROUTINE_PRECONDITIONER_REFRESH);
    if (batchlas_require(&call, preconditioner != NULL, "the preconditioner is NULL")) {
        batchlas_check_preconditioner(&call, preconditioner, &shape);
        batchlas_check_alike(&call, "a", &shape, "the preconditioner", &preconditioner->shape);
        if (preconditioner->m.kind != BATCHLAS_JACOBI)
            check_factorable(&call, &a.sparse);
        set_up(&call, preconditioner, &a, report);
    }
    return batchlas_end(&call);
}

batchlas_status batchlas_preconditioner_apply(batchlas_queue *queue,
                                              const batchlas_preconditioner *preconditioner, batchlas_view b,
                                              batchlas_view x,
                                              const batchlas_preconditioner_apply_options *options) {
    static const batchlas_preconditioner_apply_options defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_system(&call, "b", &b, &b, &x);
    const batchlas_report report = batchlas_check_info(&call, &(options ? options : &defaults)->info, b.batch,
                                                       BATCHLAS_ROUTINE_PRECONDITIONER_APPLY);
    if (batchlas_require(&call, preconditioner != NULL, "the preconditioner is NULL")) {
        batchlas_check_preconditioner(&call, preconditioner, &b);
        if (batchlas_ready(&call, b.batch > 0))
            call.status = queue->backend->precondition(
                queue, &(batchlas_precondition_task){preconditioner->m, b, x, .report = report});
    }
    return batchlas_end(&call);
}
