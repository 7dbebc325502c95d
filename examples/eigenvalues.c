/* Prints the eigenvalues of a symmetric or Hermitian Matrix Market file in ascending order, one a line. */
#include <batchlas/batchlas.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool library_failed(void) {
    fprintf(stderr, "eigenvalues: %s\n", batchlas_last_error());
    return false;
}

static batchlas_c128 value_at(const void *values, batchlas_type type, int64_t at) {
    return type == BATCHLAS_C128 ? ((const batchlas_c128 *)values)[at]
                                 : (batchlas_c128){((const double *)values)[at], 0};
}

/* The reader sorts each row's columns. */
static batchlas_c128 sparse_entry(batchlas_csr_view a, int64_t row, int32_t col) {
    for (int32_t low = a.offsets[row], high = a.offsets[row + 1]; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (a.columns[middle] == col)
            return value_at(a.values, a.type, middle);
        if (a.columns[middle] < col)
            low = middle + 1;
        else
            high = middle;
    }
    return (batchlas_c128){0, 0};
}

static const char *property_of(batchlas_type type) { return type == BATCHLAS_C128 ? "Hermitian" : "symmetric"; }

static bool check_square(const char *path, batchlas_type type, int64_t rows, int64_t cols) {
    if (rows != cols)
        fprintf(stderr, "eigenvalues: %s is not %s: it is %" PRId64 " x %" PRId64 "\n", path, property_of(type),
                rows, cols);
    return rows == cols;
}

/* The library trusts that the two triangles agree, so the file's entry (i, j) is compared with its mirror here.
 */
static bool check_pair(const char *path, batchlas_type type, int64_t i, int64_t j, batchlas_c128 x,
                       batchlas_c128 mirror) {
    const bool finite = isfinite(x.re) && isfinite(x.im), mirrored = x.re == mirror.re && x.im == -mirror.im;
    if (!finite)
        fprintf(stderr, "eigenvalues: %s is not finite in row %" PRId64 ", column %" PRId64 "\n", path, i + 1,
                j + 1);
    else if (!mirrored)
        fprintf(stderr, "eigenvalues: %s is not %s: see row %" PRId64 ", column %" PRId64 "\n", path,
                property_of(type), i + 1, j + 1);
    return finite && mirrored;
}

static bool check_dense(const char *path, batchlas_view a) {
    bool good = check_square(path, a.type, a.rows, a.cols);
    for (int64_t j = 0; good && j < a.cols; j++)
        for (int64_t i = j; good && i < a.rows; i++)
            good = check_pair(path, a.type, i, j, value_at(a.data, a.type, j * a.ld + i),
                              value_at(a.data, a.type, i * a.ld + j));
    return good;
}

static bool check_sparse(const char *path, batchlas_csr_view a) {
    bool good = check_square(path, a.type, a.rows, a.cols);
    for (int32_t i = 0; good && i < a.rows; i++)
        for (int32_t at = a.offsets[i]; good && at < a.offsets[i + 1]; at++)
            good = check_pair(path, a.type, i, a.columns[at], value_at(a.values, a.type, at),
                              sparse_entry(a, a.columns[at], i));
    return good;
}

/* Waits for the call that returned `status`, and frees w. */
static bool print_values(batchlas_queue *queue, batchlas_status status, batchlas_vector *w) {
    const bool solved = !status && !batchlas_queue_wait(queue);
    for (int64_t i = 0; solved && i < w->view.size; i++)
        printf("%.16e\n", ((const double *)w->view.data)[i]);
    batchlas_vector_free(w);
    return solved || library_failed();
}

static bool print_all(batchlas_queue *queue, const char *path) {
    batchlas_matrix a = batchlas_matrix_read(queue, path, NULL);
    bool done = a.view.error.status ? library_failed() : check_dense(path, a.view);
    if (done) {
        batchlas_vector w = batchlas_vector_create(queue, BATCHLAS_F64, a.view.rows, batchlas_batch(1), NULL);
        done = print_values(
            queue, batchlas_syev(queue, a.view, w.view, &(batchlas_syev_options){.job = BATCHLAS_VALUES_ONLY}),
            &w);
    }
    batchlas_matrix_free(&a);
    return done;
}

/* A value is wrong by no more than its residual, so the tolerance is near what double allows. Where the wanted
 * values are too close to the rest for the iteration, a matrix of modest size goes to the dense solver. */
static batchlas_status find_few(batchlas_queue *queue, batchlas_csr_view a, batchlas_which which,
                                batchlas_vector_view w) {
    const bool modest = a.rows <= 5000;
    batchlas_eigsh_options options = {which, BATCHLAS_VALUES_ONLY, .relative_tolerance = 1e-13,
                                      .most_steps = modest ? 10000 : 200000};
    batchlas_status status =
        batchlas_eigsh(queue, batchlas_operator_of_csr(a), w, (batchlas_view){0}, &options);
    status = status ? status : batchlas_queue_wait(queue);
    if (status != BATCHLAS_NUMERICAL_FAILURE || !modest)
        return status;
    options.method = BATCHLAS_EIGSH_DENSE;
    return batchlas_eigsh(queue, batchlas_operator_of_csr(a), w, (batchlas_view){0}, &options);
}

static bool print_few(batchlas_queue *queue, const char *path, batchlas_which which, int64_t count) {
    batchlas_csr a = batchlas_csr_read(queue, path, NULL);
    bool done = a.view.error.status ? library_failed() : check_sparse(path, a.view);
    if (done && count > a.view.rows) {
        fprintf(stderr, "eigenvalues: %s has only %" PRId64 " eigenvalues\n", path, a.view.rows);
        done = false;
    }
    if (done) {
        batchlas_vector w = batchlas_vector_create(queue, BATCHLAS_F64, count, batchlas_batch(1), NULL);
        done = print_values(queue, find_few(queue, a.view, which, w.view), &w);
    }
    batchlas_csr_free(&a);
    return done;
}

typedef struct request {
    const char *path;
    batchlas_which which; /* 0 for all */
    int64_t count;
} request;

static bool parse(int argc, char **argv, request *r) {
    for (int i = 1; i < argc; i++) {
        const bool lowest = !strcmp(argv[i], "--lowest");
        if (!lowest && strcmp(argv[i], "--highest") != 0) {
            if (r->path)
                return false;
            r->path = argv[i];
            continue;
        }
        char *end = NULL;
        r->count = i + 1 < argc ? strtoll(argv[i + 1], &end, 10) : 0;
        if (r->which || r->count < 1 || *end) {
            fputs("eigenvalues: give one of --lowest and --highest, with a whole number of 1 or more\n",
                  stderr);
            return false;
        }
        r->which = lowest ? BATCHLAS_LOWEST : BATCHLAS_HIGHEST;
        i++;
    }
    return r->path;
}

int main(int argc, char **argv) {
    const bool help = argc == 2 && !strcmp(argv[1], "--help");
    request r = {0};
    if (help || !parse(argc, argv, &r)) {
        fputs("Usage: eigenvalues [--lowest K | --highest K] FILE.mtx\n"
              "Prints the eigenvalues of a symmetric or Hermitian Matrix Market file, ascending, one a line.\n"
              "With an option it finds only so many, and keeps a large matrix sparse.\n",
              help ? stdout : stderr);
        return help ? 0 : 2;
    }
    batchlas_queue *queue = NULL;
    const bool done = batchlas_queue_create_default(&queue) ? library_failed()
                      : r.which                             ? print_few(queue, r.path, r.which, r.count)
                                                            : print_all(queue, r.path);
    batchlas_queue_destroy(queue);
    if (fflush(stdout) || ferror(stdout)) {
        perror("eigenvalues: cannot write the result");
        return 1;
    }
    return !done;
}
