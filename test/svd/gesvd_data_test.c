/* gesvd on public symmetric matrices, whose singular values are the moduli of their eigenvalues. */
#include "support/eigen_file.h"
#include "support/svd_problem.h"

#include <stdlib.h>

static int by_falling_modulus(const void *x, const void *y) {
    const double a = fabs(*(const double *)x), b = fabs(*(const double *)y);
    return (a < b) - (a > b);
}

static void solve(batchlas_queue *queue, const eigen_file *file, batchlas_type type, bool hidden,
                  svd_form form) {
    const int64_t n = file->n;
    double complex *a = test_memory((size_t)(n * n), sizeof *a);
    for (int64_t at = 0; at < n * n; at++)
        a[at] = file->entries[at];
    if (hidden)
        svd_hide(type, n, n, a);
    test_case("%s, %s", file->path, hidden ? "hidden" : "plain");
    svd_problem p = {type, n, n, 1, form, .given = a};
    svd_solve(queue, &p);
    svd_check_values(&p, 0, file->values, 1e-13);
}

/* Checks cost n^3 on the host, and the stand-in is slow. So a larger file gets one type, and the largest are
 * only hidden, with values only. */
SVD_TEST(gesvd_on_the_data_files) {
    const bool quick = test_place() == ON_STANDIN && !is_vendor(route);
    const int64_t all_types = quick ? 16 : 64,
                  largest = quick ? 74 : by_place(200, is_vendor(route) ? 128 : 500, 64);
    eigen_file file;
    for (size_t i = 0; read_eigen_file(i, &file); i++) {
        qsort(file.values, (size_t)file.n, sizeof *file.values, by_falling_modulus);
        for (int64_t j = 0; j < file.n; j++)
            file.values[j] = fabs(file.values[j]);
        FOR_EACH_TYPE(type) {
            const bool chosen = file.n <= all_types || (file.n <= largest && (type + i) % 4 == 0);
            for (int hidden = file.n > 250; chosen && hidden < 2; hidden++)
                solve(queue, &file, eigen_file_fits(&file, type) ? type : BATCHLAS_F64, hidden,
                      file.n > 200 ? SVD_VALUES : SVD_THIN);
        }
        test_release();
    }
}
