/* gesvd of a few very long items, which are cut into slabs. */
#include "support/svd_problem.h"

/* Several blocks share the copies of such an item, and on a GPU the stack of its triangles is cut again. */
DEVICE_TEST(gesvd_of_one_very_long_item) {
    const int64_t length = by_place(0, 400000, 45000), width = by_place(0, 13, 3);
    svd_test(queue, (svd_problem){BATCHLAS_F64, length, width, .batch = 1, .kind = SVD_HUGE});
    svd_test(queue, (svd_problem){BATCHLAS_F32, width, length, .batch = 1, .kind = SVD_GRADED_COLUMNS});
}

/* In slabs of 1024, the last would be whole, too short for its triangle, or just long enough. */
DEVICE_TEST(gesvd_by_slabs_of_every_kind) {
    for (int i = 0; i < by_place(0, 2 * SVD_KIND_COUNT, 3); i++) {
        const int64_t width = i % 8 == 7 ? 40 : 5, rests[] = {0, width - 1, width}, batch = 1 + (i % 5 == 4);
        const int64_t length = 16384 * batch + rests[i % 3];
        svd_problem p =
            random_svd_problem(type_for(i + i / 4), i % 2 ? width : length, i % 2 ? length : width, batch);
        p.kind = (svd_kind)(i % SVD_KIND_COUNT);
        p.form = i % 7 == 2 ? SVD_VALUES : SVD_THIN;
        svd_test(queue, p);
    }
}
