/* The workspace of a routine that reserves arrays while it calls others. The routine here checks addresses
 * alone.
 */
#include "core/chunks.h"
#include "support/operand.h"

enum { RESERVED = 1024, ACQUIRED = 512, BATCH = 100 };

/* What the chunks saw. Each reserves RESERVED bytes for an item, and then runs `inner` or acquires ACQUIRED for
 * an item.
 */
typedef struct tally {
    struct tally *inner;
    int64_t fail_at; /* the chunk with this item fails, unless it is 0 */
    int64_t chunks, items, next;
    char *floor, *end; /* what the enclosing chunk holds up to; the highest byte in use */
} tally;

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    tally *t = *(tally *const *)context;
    char *odd = batchlas_reserve(queue, 1), *reserved = batchlas_reserve(queue, (size_t)count * RESERVED);
    batchlas_chunks scratch = {0};
    if (t->inner)
        t->inner->floor = reserved ? reserved + count * RESERVED : NULL;
    else
        scratch = batchlas_acquire(queue, (batchlas_need){.batch = count, .per_item = ACQUIRED});
    const batchlas_status status =
        t->inner ? batchlas_in_chunks(queue, count, run_chunk, &t->inner) : scratch.status;
    if (status || queue->sizing) {
        assert_true(status || (!odd && !reserved && !scratch.workspace));
        return status;
    }
    assert_true((uintptr_t)odd % (test_place() == ON_HOST ? 16 : 256) == 0 && reserved == odd + 256 &&
                (!t->floor || odd == t->floor));
    assert_true(t->inner || (scratch.workspace == reserved + count * RESERVED && scratch.capacity == count));
    assert_int_equal(first, t->floor ? 0 : t->next);
    char *end = t->inner ? t->inner->end : scratch.workspace + count * ACQUIRED;
    t->end = !t->end || end > t->end ? end : t->end;
    t->next = first + count;
    t->items += count;
    t->chunks++;
    return t->fail_at && t->fail_at < t->next ? batchlas_fail(BATCHLAS_BACKEND_FAILURE, "a chunk failed")
                                              : BATCHLAS_OK;
}

static batchlas_status run(batchlas_queue *queue, tally *t) {
    return batchlas_in_chunks(queue, BATCH, run_chunk, &t);
}

static size_t need_for(int64_t items, int depth) {
    return (size_t)(depth * (256 + items * RESERVED) + items * ACQUIRED);
}

TEST(chunks_are_as_long_as_the_cap_allows_at_any_depth) {
    static const int64_t lengths[] = {1, 7, 34, BATCH};
    for (int depth = 1; depth <= 3; depth++) {
        for (int i = 0; i < COUNT(lengths); i++) {
            test_case("depth %d, %d items a chunk", depth, (int)lengths[i]);
            tally levels[3] = {{0}};
            for (int level = 1; level < depth; level++)
                levels[level - 1].inner = &levels[level];
            size_t bytes = 0;
            assert_ok(batchlas_queue_set_workspace_cap(queue, i ? need_for(lengths[i], depth) : 1));
            assert_ok(batchlas_queue_begin_sizing(queue));
            assert_ok(run(queue, levels));
            assert_ok(batchlas_queue_end_sizing(queue, &bytes));
            assert_int_equal(bytes, need_for(lengths[i], depth));
            assert_int_equal(levels[0].chunks, 0);

            assert_ok(run(queue, levels));
            for (int level = 0; level < depth; level++) {
                assert_int_equal(levels[level].items, BATCH);
                assert_int_equal(levels[level].chunks, (BATCH + lengths[i] - 1) / lengths[i]);
            }
            assert_ptr_equal(levels[0].end, (char *)queue->workspace.own.data + bytes);
            assert_true(bytes <= batchlas_queue_workspace_bytes(queue));
        }
    }
}

TEST(chunks_fit_a_supplied_workspace_or_run_none) {
    const size_t bytes = need_for(25, 2);
    char *room = operand_new(queue, BATCHLAS_F32, (int64_t)bytes / 4, 1, 1, PACKED)->view.data;
    tally inner = {0}, outer = {.inner = &inner};
    assert_ok(batchlas_queue_set_workspace(queue, room, need_for(1, 2) - 1));
    assert_status(run(queue, &outer), BATCHLAS_OUT_OF_MEMORY, "the supplied workspace has");
    assert_int_equal(outer.chunks + inner.chunks, 0);
    assert_ok(batchlas_queue_set_workspace(queue, room, bytes));
    assert_ok(run(queue, &outer));
    assert_int_equal(outer.chunks, 4);
    assert_ptr_equal(outer.end, room + bytes);
    assert_int_equal(batchlas_queue_workspace_bytes(queue), bytes);
}

TEST(chunks_stop_at_a_failure_and_give_the_workspace_back) {
    const size_t cap = need_for(10, 1);
    tally t = {.fail_at = 25};
    assert_ok(batchlas_queue_set_workspace_cap(queue, cap));
    assert_status(run(queue, &t), BATCHLAS_BACKEND_FAILURE, "a chunk failed");
    assert_int_equal(t.chunks, 3);
    const batchlas_chunks scratch =
        batchlas_acquire(queue, (batchlas_need){.batch = (int64_t)cap * 3, .per_item = 1});
    assert_ok(scratch.status);
    assert_ptr_equal(scratch.workspace, queue->workspace.own.data);
    assert_int_equal(scratch.capacity, cap);
}

TEST(workspace_in_use_cannot_be_acquired_again) {
    const batchlas_need need = {.batch = 4, .per_item = 8};
    batchlas_chunks outer = batchlas_acquire(queue, need);
    assert_true(batchlas_next_chunk(&outer));
    assert_status(batchlas_acquire(queue, need).status, BATCHLAS_INTERNAL_ERROR, "while it was in use");
    assert_false(batchlas_next_chunk(&outer));
    assert_ok(batchlas_acquire(queue, need).status);
}

#if TEST_WITH_CUDA
#include "support/graph.h"

DEVICE_TEST(chunks_settle_for_the_workspace_there_is_during_capture) {
    tally cold = {0}, warm_up = {0}, warm = {0};
    begin_capture(queue);
    batchlas_status status = run(queue, &cold);
    end_capture(queue);
    assert_status(status, BATCHLAS_UNSUPPORTED, "cannot grow during graph capture");

    assert_ok(batchlas_queue_set_workspace_cap(queue, need_for(25, 1)));
    assert_ok(run(queue, &warm_up));
    assert_ok(batchlas_queue_set_workspace_cap(queue, 0));
    begin_capture(queue);
    status = run(queue, &warm);
    end_capture(queue);
    assert_ok(status);
    assert_int_equal(warm.chunks, 4);
    assert_true(queue->workspace.captured);
}
#endif
