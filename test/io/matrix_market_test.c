/* The Matrix Market reader and writer. Every text goes through both the dense and the CSR reader. */
#include "support/csr_mirror.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MM "%%MatrixMarket matrix "
#define REAL MM "coordinate real general\n"

static void remove_file(void *path) { unlink(path); }

static const char *file_of_bytes(const char *bytes, size_t length) {
    static const char pattern[] = P_tmpdir "/batchlas_test_XXXXXX";
    char *path = memcpy(test_memory(1, sizeof pattern), pattern, sizeof pattern);
    const int descriptor = mkstemp(path);
    assert_true(descriptor >= 0);
    test_defer(remove_file, path);
    assert_true(write(descriptor, bytes, length) == (ssize_t)length && !close(descriptor));
    return path;
}

static const char *file_of(const char *text) {
    test_case("%.200s", text);
    return file_of_bytes(text, strlen(text));
}

typedef struct contents {
    batchlas_view dense;
    batchlas_csr_view sparse;
} contents;

/* Host copies of what the two readers make of a file. They must agree. */
static contents read_both(batchlas_queue *queue, const char *path, batchlas_type type) {
    const batchlas_read_options options = {type, BATCHLAS_DEVICE};
    const contents c = {downloaded(queue, held_matrix(batchlas_matrix_read(queue, path, &options))->view),
                        csr_mirror(queue, held_csr(batchlas_csr_read(queue, path, &options))->view)};
    assert_true(c.dense.type == c.sparse.type && c.dense.rows == c.sparse.rows &&
                c.dense.cols == c.sparse.cols);
    assert_true(c.dense.batch == 1 && c.sparse.batch == 1 &&
                c.sparse.offsets[c.sparse.rows] == c.sparse.capacity);
    assert_canonical(&c.sparse);
    for (int64_t j = 0; j < c.dense.cols; j++)
        for (int64_t i = 0; i < c.dense.rows; i++)
            assert_that(same_entry(entry_get(&c.dense, i, j, 0), csr_entry(&c.sparse, i, j, 0)),
                        "the readers differ at (%" PRId64 ", %" PRId64 ")", i, j);
    return c;
}

typedef struct sample {
    const char *text;
    int rows, cols, stored;
    double complex by_rows[9];
} sample;

static void assert_reads_as(batchlas_queue *queue, const sample *s, batchlas_type type) {
    const contents c = read_both(queue, file_of(s->text), type);
    assert_int_equal(c.dense.type, type ? type : strstr(s->text, "complex") ? BATCHLAS_C128 : BATCHLAS_F64);
    assert_true(c.dense.rows == s->rows && c.dense.cols == s->cols);
    assert_int_equal(c.sparse.capacity, s->stored);
    for (int k = 0; k < s->rows * s->cols; k++)
        assert_that(entry_get(&c.dense, k / s->cols, k % s->cols, 0) == s->by_rows[k], "entry %d is wrong", k);
}

TEST(market_reads_every_format_field_and_symmetry) {
    static const sample samples[] = {
        {REAL "2 3 3\n2 3 -1.5\n1 2 2e1\n2 1 .25\n", 2, 3, 3, {0, 20, 0, .25, 0, -1.5}},
        {MM "coordinate real symmetric\n2 2 2\n2 1 3\n2 2 4\n", 2, 2, 3, {0, 3, 3, 4}},
        {MM "coordinate real symmetric\n2 2 2\n1 2 3\n2 2 4\n", 2, 2, 3, {0, 3, 3, 4}},
        {MM "coordinate real skew-symmetric\n2 2 1\n2 1 3\n", 2, 2, 2, {0, -3, 3, 0}},
        {MM "coordinate real hermitian\n2 2 1\n2 1 3\n", 2, 2, 2, {0, 3, 3, 0}},
        {MM "coordinate integer general\n1 2 1\n1 2 -7\n", 1, 2, 1, {0, -7}},
        {MM "coordinate integer symmetric\n2 2 1\n2 1 +7\n", 2, 2, 2, {0, 7, 7, 0}},
        {MM "coordinate integer skew-symmetric\n2 2 1\n1 2 7\n", 2, 2, 2, {0, 7, -7, 0}},
        {MM "coordinate pattern general\n2 2 2\n1 2\n2 2\n", 2, 2, 2, {0, 1, 0, 1}},
        {MM "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", 2, 2, 3, {1, 1, 1, 0}},
        {MM "coordinate complex general\n2 1 1\n2 1 1 -2\n", 2, 1, 1, {0, 1 - 2 * I}},
        {MM "coordinate complex symmetric\n2 2 2\n1 1 0 1\n2 1 1 2\n", 2, 2, 3, {I, 1 + 2 * I, 1 + 2 * I, 0}},
        {MM "coordinate complex skew-symmetric\n2 2 1\n2 1 1 2\n", 2, 2, 2, {0, -1 - 2 * I, 1 + 2 * I, 0}},
        {MM "coordinate complex hermitian\n2 2 2\n1 1 5 0\n2 1 1 2\n", 2, 2, 3, {5, 1 - 2 * I, 1 + 2 * I, 0}},
        {MM "array real general\n2 3\n1\n2\n0\n4\n5\n6\n", 2, 3, 5, {1, 0, 5, 2, 4, 6}},
        {MM "array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", 3, 3, 9, {1, 2, 3, 2, 4, 5, 3, 5, 6}},
        {MM "array integer skew-symmetric\n3 3\n1\n2\n3\n", 3, 3, 6, {0, -1, -2, 1, 0, -3, 2, 3, 0}},
        {MM "array complex general\n1 2\n1 2\n0 4\n", 1, 2, 2, {1 + 2 * I, 4 * I}},
        {MM "array complex symmetric\n2 2\n1 1\n2 3\n4 0\n", 2, 2, 4, {1 + I, 2 + 3 * I, 2 + 3 * I, 4}},
        {MM "array complex skew-symmetric\n2 2\n2 3\n", 2, 2, 2, {0, -2 - 3 * I, 2 + 3 * I, 0}},
        {MM "array complex hermitian\n2 2\n1 0\n2 3\n4 0\n", 2, 2, 4, {1, 2 - 3 * I, 2 + 3 * I, 4}},
        /* Duplicates add up, and explicit zeros stay. */
        {REAL "2 2 5\n1 2 1\n2 1 5\n1 2 .5\n2 1 -5\n1 1 0\n", 2, 2, 3, {0, 1.5, 0, 0}},
        {MM "coordinate pattern symmetric\n2 2 4\n2 1\n2 2\n2 1\n2 2\n", 2, 2, 3, {0, 2, 2, 2}},
        /* Nothing to store. */
        {REAL "2 2 0\n", 2, 2, 0, {0}},
        {REAL "0 0 0\n", 0, 0, 0, {0}},
        {MM "array real general\n0 3\n", 0, 3, 0, {0}},
        {MM "array real general\n3 0\n", 3, 0, 0, {0}},
        {MM "array real skew-symmetric\n1 1\n", 1, 1, 0, {0}},
    };
    for (int k = 0; k < COUNT(samples); k++) {
        assert_reads_as(queue, &samples[k], 0);
        FOR_EACH_TYPE(type) {
            if (type_is_complex(type) || !strstr(samples[k].text, "complex"))
                assert_reads_as(queue, &samples[k], type);
        }
        test_release();
    }
}

TEST(market_reads_files_as_people_and_programs_write_them) {
    char long_comment[4000];
    snprintf(long_comment, sizeof long_comment, "%s%%%3000s\n2 2 2\n1 1 1.5\n2 1 -20\n", REAL, "x");
    const char *const texts[] = {
        "%%matrixmarket MATRIX Coordinate REAL General\n2 2 2\n1 1 1.5\n2 1 -2E+1\n",
        MM "coordinate real general\r\n%\r\n2 2 2\r\n1 1 1.5\r\n2 1 -20\r\n",
        MM "coordinate real general\r2 2 2\r1 1 1.5\r2 1 -20\r",
        "\xEF\xBB\xBF" REAL "% caf\xE9\n2 2 2\n1 1 1.5\n2 1 -20",
        "\n" REAL "\n \t\n2 2 2\n\n1 1 1.5\n% between\n2 1 -20 % after\n\n\n",
        "  " MM "\tcoordinate  real general \n\t2\t2\t2\t\n  01  1   +1.5  \n2 1 -20.\n",
        REAL "2 2 2\n1 1 0.15D+01\n2 1 -2d1\n",
        REAL "2 2 2\n1 1 0.15+001\n2 1 -200.0-001\n",
        REAL "2 2 3\n1 1 1.5\n2 1 -20\n2 1 1e-999\n",
        "%MatrixMarket matrix coordinate double general\n2 2 2\n1 1 1.5\n2 1 -20\n",
        long_comment,
    };
    for (int k = 0; k < COUNT(texts); k++)
        assert_reads_as(queue, &(sample){texts[k], 2, 2, 2, {1.5, 0, -20, 0}}, 0);
    assert_reads_as(queue, &(sample){MM "array unsigned-integer general\n1 1\n7\n", 1, 1, 1, {7}}, 0);
}

static void assert_refused(batchlas_queue *queue, const char *path, batchlas_type type, batchlas_status status,
                           const char *message) {
    const batchlas_read_options options = {type, BATCHLAS_DEVICE};
    const batchlas_matrix dense = batchlas_matrix_read(queue, path, &options);
    assert_status(dense.view.error.status, status, message);
    const batchlas_csr sparse = batchlas_csr_read(queue, path, &options);
    assert_status(sparse.view.error.status, status, message);
    assert_true(!dense.storage && !sparse.storage && strstr(sparse.view.error.reason, message));
}

TEST(market_gives_the_line_and_the_cause) {
    char long_line[4000];
    snprintf(long_line, sizeof long_line, "%s1 1 1\n1 1 %03000d\n", REAL, 1);
    const char *const cases[][2] = {
        {"", "line 1: the file is empty"},
        {REAL "2 2 1\n1 1 1\xC2\xA0\n", "not a number; the line has invisible or non-ASCII characters"},
        {"2 2 1\n1 1 1\n", "line 1: the file does not begin with %%MatrixMarket"},
        {"%%MatrixMarket vector coordinate real general\n", "line 1: the object is \"vector\""},
        {MM "sparse real general\n", "line 1: the format is \"sparse\"; known: coordinate, array"},
        {MM "array quaternion general\n", "line 1: the field is \"quaternion\""},
        {MM "array real\n", "line 1: the symmetry is missing"},
        {MM "array pattern general\n", "line 1: a pattern can be neither"},
        {MM "coordinate pattern skew-symmetric\n", "line 1: a pattern can be neither"},
        {REAL "% only\n", "line 2: the file ends before its size"},
        {REAL "2 2\n", "line 2: the number of entries is missing"},
        {REAL "2 -2 1\n", "line 2: the number of columns is \"-2\""},
        {REAL "99999999999999999999 2 1\n", "line 2: the number of rows is"},
        {MM "array real general\n2 2 4\n", "line 2: \"4\" follows"},
        {MM "array real symmetric\n2 3\n", "line 2: the size is 2 x 3"},
        {REAL "2 2 1\n0 1 1\n", "line 3: the row is 0, outside 1 to 2"},
        {REAL "2 2 1\r\n%\r\n\r\n1 3 1\r\n", "line 5: the column is 3, outside 1 to 2"},
        {REAL "2 2 1\n1.5 1 1\n", "line 3: the row is \"1.5\""},
        {REAL "2 2 1\n1 1\n", "line 3: the value is missing"},
        {REAL "2 2 1\n1 1 1,5\n", "line 3: the value is \"1,5\", not a number; the decimal mark is a point"},
        {REAL "2 2 1\n1 1 1.5e\n", "line 3: the value is \"1.5e\""},
        {REAL "2 2 1\n1 1 1.5dx\n", "line 3: the value is \"1.5dx\""},
        {REAL "2 2 1\n1 1 1e999\n", "line 3: the value is \"1e999\", too large for F64"},
        {REAL "2 2 1\n1 1 1 2\n", "line 3: \"2\" follows"},
        {MM "coordinate pattern general\n2 2 1\n1 1 7\n", "line 3: \"7\" follows"},
        {MM "coordinate complex general\n2 2 1\n1 1 7\n", "line 3: the imaginary part is missing"},
        {REAL "2 2 2\n1 1 1\n", "line 3: the file ends after 1 of its 2 entries"},
        {REAL "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more than the 1 entries"},
        {MM "array real symmetric\n2 2\n1\n2\n2\n3\n", "line 6: there are more than the 3 entries"},
        {MM "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", "line 4: both triangles"},
        {MM "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "line 3: the diagonal of a skew-symmetric"},
        {MM "array complex hermitian\n1 1\n1 1\n", "line 3: the diagonal of a Hermitian"},
        {REAL "2 2 3\n2 1 1e308\n2 1 1e308\n1 1 1\n", "the entries at row 2, column 1 add up to more than F64"},
        {long_line, "line 3: the line is longer than 1024"},
    };
    for (int k = 0; k < COUNT(cases); k++)
        assert_refused(queue, file_of(cases[k][0]), 0, BATCHLAS_IO_ERROR, cases[k][1]);
    assert_refused(queue, file_of_bytes("\xFF\xFE%\0%\0", 6), 0, BATCHLAS_IO_ERROR, "UTF-16");
    assert_refused(queue, file_of(REAL "1 1 1\n1 1 1e39\n"), BATCHLAS_F32, BATCHLAS_IO_ERROR,
                   "too large for F32");
    assert_refused(queue, file_of(MM "array complex general\n1 1\n1 1\n"), BATCHLAS_F64,
                   BATCHLAS_INVALID_ARGUMENT, "the file is complex");
    assert_refused(queue, file_of(REAL "1 1 0\n"), BATCHLAS_I32, BATCHLAS_INVALID_ARGUMENT, "type");
    assert_refused(queue, "no/such.mtx", 0, BATCHLAS_IO_ERROR, "no/such.mtx");
    assert_refused(queue, P_tmpdir, 0, BATCHLAS_IO_ERROR, "directory");
    assert_refused(queue, NULL, 0, BATCHLAS_INVALID_ARGUMENT, "the path is NULL");
}

/* The line after each size is bad, so any other message means that entries were read first. */
TEST(market_refuses_impossible_sizes_at_once) {
    const char *const texts[] = {
        REAL "3000000000 3000000000 1\nx\n",
        REAL "9223372036854775807 9223372036854775807 1\nx\n",
        REAL "2000000000 2000000000 9223372036854775807\nx\n",
        MM "array real general\n2000000000 2000000000\nx\n",
        MM "array complex hermitian\n1000000 1000000\nx\n",
    };
    for (int k = 0; k < COUNT(texts); k++)
        assert_refused(queue, file_of(texts[k]), 0, BATCHLAS_OUT_OF_MEMORY, "line 2: ");
}

/* Its dense form would take terabytes, and its keys need every pass of the sort. */
TEST(market_reads_a_large_sparse_matrix_without_a_dense_detour) {
    enum { ROWS = 300000, COLS = 2000000000, ENTRIES = 4000 };
    char *text = test_memory(ENTRIES + 2, 48), *end = text;
    end += sprintf(end, "%s%d %d %d\n", REAL, ROWS, COLS, ENTRIES);
    for (int k = 0; k < ENTRIES; k++) {
        const int entry = k * 1237 % ENTRIES; /* each of them once, out of order */
        end += sprintf(end, "%d %d %d\n", entry / 4 * 300 + 1, COLS - (ENTRIES - entry) * 499999, entry);
    }
    const char *path = file_of(text);
    const batchlas_csr_view v = csr_mirror(queue, held_csr(batchlas_csr_read(queue, path, NULL))->view);
    assert_int_equal(v.capacity, ENTRIES);
    assert_canonical(&v);
    for (int entry = 0; entry < ENTRIES; entry++)
        assert_true(csr_entry(&v, entry / 4 * 300, COLS - (ENTRIES - entry) * 499999 - 1, 0) == entry);
    assert_status(batchlas_matrix_read(queue, path, NULL).view.error.status, BATCHLAS_OUT_OF_MEMORY,
                  "line 2: ");
}

TEST(market_round_trips_exactly) {
    FOR_EACH_TYPE(type) {
        const bool single = type_is_single(type);
        const double extremes[] = {-0.0, 0.1, INFINITY, single ? FLT_MAX : DBL_MAX,
                                   single ? FLT_TRUE_MIN : DBL_TRUE_MIN};
        operand *a = operand_random(queue, type, 5, 7, 2, PADDED);
        for (int k = 0; k < COUNT(extremes); k++)
            operand_set(a, k, 1, 1, CMPLX(extremes[k], -extremes[k]));
        operand_send(a);
        const batchlas_view item = batchlas_view_item(a->view, 1);
        const batchlas_csr *sparse = held_csr(
            batchlas_csr_from_dense(queue, a->view, &(batchlas_sparsify_options){.keep_nonzeros = true}, NULL));
        const char *dense_path = file_of(""), *sparse_path = file_of("");
        test_case("%s", type_name(type));
        assert_ok(batchlas_view_write(queue, item, dense_path));
        assert_ok(batchlas_csr_view_write(queue, batchlas_csr_view_item(sparse->view, 1), sparse_path));

        const contents from_dense = read_both(queue, dense_path, type),
                       from_sparse = read_both(queue, sparse_path, type);
        const size_t size = batchlas_type_size(type);
        assert_int_equal(from_sparse.sparse.capacity, 34); /* without the -0, and without the spare slot */
        for (int k = 0; k < 35; k++) {
            assert_memory_equal(batchlas_view_at(from_dense.dense, k % 5, k / 5, 0),
                                batchlas_view_at(a->sent, k % 5, k / 5, 1), size);
            assert_true(entry_get(&from_sparse.dense, k % 5, k / 5, 0) == operand_sent(a, k % 5, k / 5, 1));
        }
    }
}

static void assert_file_holds(const char *path, const char *wanted) {
    char text[256] = "";
    FILE *stream = fopen(path, "r");
    assert_non_null(stream);
    assert_true(fread(text, 1, sizeof text - 1, stream) < sizeof text - 1 && !fclose(stream));
    assert_string_equal(text, wanted);
}

TEST(market_writes_the_format) {
    const char *path = file_of("");
    assert_ok(batchlas_csr_view_write(queue, batchlas_csr_view_item(uneven_sample(BATCHLAS_C64), 2), path));
    assert_file_holds(path, MM "coordinate complex general\n3 4 3\n1 2 6 -12\n2 1 7 -14\n3 4 8 -16\n");
    assert_ok(batchlas_csr_view_write(queue, batchlas_csr_view_item(uneven_sample(BATCHLAS_F32), 1), path));
    assert_file_holds(path, REAL "3 4 0\n");

    operand *a = operand_new(queue, BATCHLAS_F64, 3, 3, 1, PADDED);
    operand_set(a, 0, 0, 0, 0.1);
    operand_set(a, 0, 1, 0, NAN);
    operand_send(a);
    const batchlas_view active = batchlas_view_with_active(a->view, device_ints(queue, (int32_t[]){1}, 1),
                                                           device_ints(queue, (int32_t[]){2}, 1));
    assert_ok(batchlas_view_write(queue, active, path));
    assert_file_holds(path, MM "array real general\n1 2\n0.10000000000000001\nnan\n");
    const contents back = read_both(queue, path, 0);
    assert_true(isnan(creal(csr_entry(&back.sparse, 0, 1, 0))));
}

TEST(market_writer_fails_without_harming_the_file) {
    const char *path = file_of("kept");
    const batchlas_csr_view sparse = uneven_sample(BATCHLAS_F64), first = batchlas_csr_view_item(sparse, 0);
    const batchlas_view dense = operand_random(queue, BATCHLAS_F64, 2, 2, 2, PACKED)->view;
    assert_invalid(batchlas_view_write(queue, dense, path), "2 items");
    assert_invalid(batchlas_csr_view_write(queue, sparse, path), "3 items");
    assert_status(batchlas_view_write(queue, batchlas_view_item(dense, 0), "no/such.mtx"), BATCHLAS_IO_ERROR,
                  "no/such.mtx");
    assert_status(batchlas_csr_view_write(queue, first, "/dev/full"), BATCHLAS_IO_ERROR, "No space");
    sparse.columns[0] = 9;
    assert_invalid(batchlas_csr_view_write(queue, first, path), "column 9");
    assert_file_holds(path, "kept");
}

/* The figures are SciPy's. Entry (i, j), counted from 1, has the weight i + 2 j in the sum. */
TEST(market_reads_the_collection) {
    static const struct {
        const char *name;
        int64_t rows, cols, stored;
        double complex weighted_sum;
    } files[] = {
        {"LFAT5", 14, 14, 46, 226563569.22157022},
        {"ash219", 219, 85, 438, 84096.0},
        {"bcsstk01", 48, 48, 400, 3689553393502.8545},
        {"bcsstk02", 66, 66, 4356, 315175.14890337735},
        {"can___24", 24, 24, 160, 5907.0},
        {"complex", 3, 3, 9, 25.143 + 31.729999999999997 * I},
        {"full", 3, 3, 9, 25.143},
        {"full_symmetric", 4, 4, 16, 2069.398142337799},
        {"nos4", 100, 100, 594, 23.581225685999925},
        {"plskz362", 362, 362, 1760, 982.5381954723844},
        {"skew_int32", 6, 6, 20, -120000218.0},
        {"west0067", 67, 67, 294, 5074.67869719},
        {"young1c", 841, 841, 4089, 24478440.21198473 - 7965311.4120000005 * I},
    };
    for (int k = 0; k < COUNT(files); k++) {
        char name[64];
        snprintf(name, sizeof name, "collection/%s.mtx", files[k].name);
        test_case("%s", name);
        const batchlas_csr_view v = read_both(queue, test_data(name), 0).sparse;
        assert_true(v.rows == files[k].rows && v.cols == files[k].cols && v.capacity == files[k].stored);
        double complex sum = 0;
        double size = 0;
        for (int64_t row = 0; row < v.rows; row++) {
            for (int64_t slot = v.offsets[row]; slot < v.offsets[row + 1]; slot++) {
                const double complex term = csr_value(&v, slot, 0) * (double)(row + 2 * v.columns[slot] + 3);
                sum += term;
                size += cabs(term);
            }
        }
        assert_that(cabs(sum - files[k].weighted_sum) <= 1e-13 * size, "the sum is %.17g", creal(sum));
        test_release();
    }
}

TEST(matrix_market_takes_fortrans_exponents_of_three_digits) {
    const contents c =
        read_both(queue, file_of(REAL "1 2 2\n1 1 0.1500000000000000-119\n1 2 -0.25+121\n"), BATCHLAS_F64);
    assert_true(entry_get(&c.dense, 0, 0, 0) == 1.5e-120 && entry_get(&c.dense, 0, 1, 0) == -2.5e120);
    assert_status(batchlas_matrix_read(queue, file_of(REAL "1 1 1\n1 1 2-1\n"), NULL).view.error.status,
                  BATCHLAS_IO_ERROR, "not a number");
}
