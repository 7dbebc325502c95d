#include "standin/heap.h"

#include <stdbool.h>
#include <stddef.h>

static _Thread_local int64_t countdown, live_blocks;
static _Thread_local const char *failed;

void heap_fail_allocation(int64_t nth) {
    countdown = nth;
    failed = NULL;
}

const char *heap_end_failure(void) {
    countdown = 0;
    return failed;
}

int64_t heap_live_blocks(void) { return live_blocks; }

static bool must_fail(const char *name) {
    if (!countdown || --countdown)
        return false;
    failed = name;
    return true;
}

static void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t bytes);
int __real_posix_memalign(void **block, size_t alignment, size_t bytes);
void __real_free(void *block);

void *__wrap_malloc(size_t bytes) { return must_fail("malloc") ? NULL : counted(__real_malloc(bytes)); }

void *__wrap_calloc(size_t count, size_t size) {
    return must_fail("calloc") ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t bytes) {
    return !block ? __wrap_malloc(bytes) : must_fail("realloc") ? NULL : __real_realloc(block, bytes);
}

/* The stand-in's device memory, which fails by its own plan. */
int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes) {
    const int error = __real_posix_memalign(block, alignment, bytes);
    live_blocks += !error;
    return error;
}

void __wrap_free(void *block) {
    live_blocks -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */
