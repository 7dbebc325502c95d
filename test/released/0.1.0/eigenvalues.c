/* Prints the eigenvalues of a symmetric or Hermitian Matrix Market file in ascending order, one a line. */
#include <batchlas/batchlas.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool library_failed(void) {
    fprintf(stderr, "eigenvalues: %s\n", batchlas_last_error());
    return false;
}

static batchlas_c128 entry(batchlas_view a, int64_t row, int64_t col) {
    const int64_t at = col * a.ld + row;
    return a.type == BATCHLAS_C128 ? ((const batchlas_c128 *)a.data)[at]
                                   : (batchlas_c128){((const double *)a.data)[at], 0};
}

/* batchlas_syev reads one triangle and trusts the other, so the file's two are compared here. */
static bool check_hermitian(const char *path, batchlas_view a) {
    const char *property = a.type == BATCHLAS_C128 ? "Hermitian" : "symmetric";
    if (a.rows != a.cols) {
        fprintf(stderr, "eigenvalues: %s is not %s: it is %" PRId64 " x %" PRId64 "\n", path, property, a.rows,
                a.cols);
        return false;
    }
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = j; i < a.rows; i++) {
            const batchlas_c128 x = entry(a, i, j), y = entry(a, j, i);
            if (!isfinite(x.re) || !isfinite(x.im)) {
                fprintf(stderr, "eigenvalues: %s is not finite in row %" PRId64 ", column %" PRId64 "\n", path,
                        i + 1, j + 1);
                return false;
            }
            if (x.re != y.re || x.im != -y.im) {
                fprintf(stderr, "eigenvalues: %s is not %s: see row %" PRId64 ", column %" PRId64 "\n", path,
                        property, i + 1, j + 1);
                return false;
            }
        }
    return true;
}

static bool print_eigenvalues(batchlas_queue *queue, batchlas_view a) {
    batchlas_vector w = batchlas_vector_create(queue, BATCHLAS_F64, a.rows, batchlas_batch(1), NULL);
    const batchlas_syev_options options = {.job = BATCHLAS_VALUES_ONLY};
    const bool solved = !batchlas_syev(queue, a, w.view, &options) && !batchlas_queue_wait(queue);
    for (int64_t i = 0; solved && i < a.rows; i++)
        printf("%.16e\n", ((const double *)w.view.data)[i]);
    batchlas_vector_free(&w);
    return solved || library_failed();
}

static bool run(batchlas_queue *queue, const char *path) {
    batchlas_matrix a = batchlas_matrix_read(queue, path, NULL);
    if (a.view.error.status)
        return library_failed();
    const bool done = check_hermitian(path, a.view) && print_eigenvalues(queue, a.view);
    batchlas_matrix_free(&a);
    return done;
}

int main(int argc, char **argv) {
    const bool help = argc == 2 && !strcmp(argv[1], "--help");
    if (help || argc != 2) {
        fputs("Usage: eigenvalues FILE.mtx\n"
              "Prints the eigenvalues of a symmetric or Hermitian Matrix Market file, ascending, one a line.\n",
              help ? stdout : stderr);
        return help ? 0 : 2;
    }
    batchlas_queue *queue = NULL;
    const bool done = batchlas_queue_create_default(&queue) ? library_failed() : run(queue, argv[1]);
    batchlas_queue_destroy(queue);
    if (fflush(stdout) || ferror(stdout)) {
        perror("eigenvalues: cannot write the result");
        return 1;
    }
    return !done;
}
