#include "io/parser.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char blanks[] = " \t\f\v";

static void BATCHLAS_PRINTF(2, 3) reject(batchlas_parser *p, const char *format, ...) {
    char cause[256];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    batchlas_refuse(p->call, BATCHLAS_IO_ERROR, "line %" PRId64 ": %s%s (%s)", batchlas_max(p->line_number, 1),
                    cause, p->has_odd_bytes ? "; the line has invisible or non-ASCII characters" : "",
                    p->file.path);
}

/* Reads a line that ends in LF, CR or both. A comment may be of any length. */
static bool read_line(batchlas_parser *p) {
    FILE *stream = p->file.stream;
    int c = p->call->status ? EOF : getc_unlocked(stream);
    p->has_odd_bytes = false;
    if (c == EOF) {
        if (!p->call->status && ferror(stream))
            batchlas_refuse(p->call, BATCHLAS_IO_ERROR, "%s: %s", strerror(errno), p->file.path);
        return false;
    }
    p->line_number++;
    size_t length = 0;
    for (; c != EOF && c != '\n' && c != '\r' && !p->call->status; c = getc_unlocked(stream)) {
        p->has_odd_bytes |= c > '~' || c == '\033';
        if (!c)
            reject(p, "there is a NUL byte; the file must be plain text, not compressed or UTF-16");
        else if (length < sizeof p->line - 1)
            p->line[length++] = (char)c;
        else if (p->line[strspn(p->line, blanks)] != '%')
            reject(p, "the line is longer than 1024 characters");
    }
    if (c == '\r' && (c = getc_unlocked(stream)) != '\n')
        ungetc(c, stream);
    p->line[length] = 0;
    p->rest = p->line;
    return !p->call->status;
}

static bool line_is_spent(batchlas_parser *p) {
    p->rest += strspn(p->rest, blanks);
    return !*p->rest || *p->rest == '%';
}

/* Moves to the next line that is neither blank nor a comment. */
static bool read_data_line(batchlas_parser *p) {
    while (read_line(p))
        if (!line_is_spent(p))
            return true;
    return false;
}

static char *take_word(batchlas_parser *p, const char *what) {
    char *word = p->rest + strspn(p->rest, blanks);
    p->rest = word + strcspn(word, blanks);
    if (*p->rest)
        *p->rest++ = 0;
    if (!*word)
        reject(p, "%s is missing", what);
    return word;
}

static void expect_end(batchlas_parser *p) {
    if (!line_is_spent(p))
        reject(p, "\"%.40s\" follows all that the header says a line holds", p->rest);
}

static int64_t take_count(batchlas_parser *p, const char *what) {
    char *word = take_word(p, what), *end = NULL;
    errno = 0;
    const long long value = strtoll(word, &end, 10);
    if (*end || value < 0 || errno)
        reject(p, "%s is \"%.40s\", not a whole number from 0 to 2^63 - 1", what, word);
    return p->call->status ? 0 : value;
}

static int64_t take_index(batchlas_parser *p, const char *what, int64_t length) {
    const int64_t index = take_count(p, what);
    if (index < 1 || index > length)
        reject(p, "%s is %" PRId64 ", outside 1 to %" PRId64, what, index, length);
    return index - 1;
}

static double take_number(batchlas_parser *p, const char *what) {
    enum { MOST_DIGITS = 1024 }; /* the format's longest line */
    char *word = take_word(p, what), *end = NULL;
    errno = 0;
    double value = strtod(word, &end);
    const bool lettered = *end == 'D' || *end == 'd',
               bare = (*end == '+' || *end == '-') && strspn(end + 1, "0123456789") == 3 && !end[4];
    if (end > word && (lettered || bare) && end - word < MOST_DIGITS) {
        /* Fortran marks an exponent with a D, and drops the letter from one of three digits. */
        char respelt[MOST_DIGITS + 16];
        const int length =
            snprintf(respelt, sizeof respelt, "%.*se%.12s", (int)(end - word), word, end + lettered);
        char *stop = NULL;
        value = strtod(respelt, &stop);
        if (stop == respelt + length && strlen(end) <= 12)
            end += strlen(end);
    }
    if (*end)
        reject(p, "%s is \"%.40s\", not a number%s", what, word,
               *end == ',' ? "; the decimal mark is a point" : "");
    else if ((isinf(value) && errno) || (batchlas_is_single(p->type) && isfinite(value) && isinf((float)value)))
        reject(p, "%s is \"%.40s\", too large for %s", what, word, batchlas_type_name(p->type));
    return value;
}

/* The position of the next word among `choices`, which end with NULL. */
static int take_choice(batchlas_parser *p, const char *what, const char *const *choices) {
    const char *word = take_word(p, what);
    for (int k = 0; choices[k]; k++)
        if (!strcasecmp(word, choices[k]))
            return k;
    char known[80] = "";
    for (int k = 0; choices[k]; k++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", k ? ", " : "", choices[k]);
    reject(p, "%s is \"%.30s\"; known: %s", what, word, known);
    return 0;
}

static void read_header(batchlas_parser *p) {
    bool found = false;
    while (!found && read_line(p)) {
        if (!strncmp(p->rest, "\xEF\xBB\xBF", 3)) /* a byte order mark */
            p->rest += 3;
        found = p->rest[strspn(p->rest, blanks)];
    }
    const char *banner = found ? take_word(p, "the header") : "";
    /* A printf of the banner loses one of its two percent signs. */
    if (strcasecmp(banner, "%%MatrixMarket") != 0 && strcasecmp(banner, "%MatrixMarket") != 0) {
        reject(p, found ? "the file does not begin with %%%%MatrixMarket" : "the file is empty");
        return;
    }
    take_choice(p, "the object", (const char *const[]){"matrix", NULL});
    p->is_array = take_choice(p, "the format", (const char *const[]){"coordinate", "array", NULL});
    /* The last two are not in the format, but SciPy and others write them. They are read as reals. */
    const int field = take_choice(
        p, "the field",
        (const char *const[]){"real", "integer", "complex", "pattern", "double", "unsigned-integer", NULL});
    p->field = field <= BATCHLAS_FIELD_PATTERN ? (batchlas_field)field : BATCHLAS_FIELD_REAL;
    p->symmetry = take_choice(
        p, "the symmetry", (const char *const[]){"general", "symmetric", "skew-symmetric", "hermitian", NULL});
    expect_end(p);
    if (p->field == BATCHLAS_FIELD_PATTERN && (p->is_array || p->symmetry == BATCHLAS_SYMMETRY_SKEW))
        reject(p, "a pattern can be neither an array nor skew-symmetric");
}

static void refuse_size(batchlas_parser *p, const char *what) {
    batchlas_refuse(p->call, BATCHLAS_OUT_OF_MEMORY,
                    "line %" PRId64 ": %" PRId64 " x %" PRId64 "%s is too large to hold (%s)", p->line_number,
                    p->rows, p->cols, what, p->file.path);
}

void batchlas_parser_reserve(batchlas_parser *p, int64_t count, size_t size, const char *what,
                             batchlas_block *block) {
    if (!p->call->status &&
        (count > INT64_MAX / (int64_t)size || batchlas_host_block((size_t)count * size, block)))
        refuse_size(p, what);
}

static void read_size(batchlas_parser *p) {
    if (!read_data_line(p)) {
        reject(p, "the file ends before its size");
        return;
    }
    p->rows = take_count(p, "the number of rows");
    p->cols = take_count(p, "the number of columns");
    if (!p->is_array)
        p->declared = take_count(p, "the number of entries");
    expect_end(p);
    if (p->symmetry && p->rows != p->cols)
        reject(p, "the size is %" PRId64 " x %" PRId64 ", but only a general matrix may be rectangular",
               p->rows, p->cols);
    if (p->rows >= INT32_MAX || p->cols >= INT32_MAX)
        refuse_size(p, "");
    else if (p->is_array)
        p->declared = !p->symmetry ? p->rows * p->cols
                                   : p->rows * (p->rows + (p->symmetry == BATCHLAS_SYMMETRY_SKEW ? -1 : 1)) / 2;
    p->latest.row = p->symmetry == BATCHLAS_SYMMETRY_SKEW ? 0 : -1;
}

void batchlas_parser_open(batchlas_parser *p, batchlas_call *call, const char *path, batchlas_type type) {
    if (type)
        BATCHLAS_FLAG(call, type, BATCHLAS_F32, BATCHLAS_C128);
    *p = (batchlas_parser){.call = call, .file = batchlas_file_open(call, path, "rb")};
    read_header(p);
    const bool is_complex = p->field == BATCHLAS_FIELD_COMPLEX;
    p->type = type ? type : is_complex ? BATCHLAS_C128 : BATCHLAS_F64;
    batchlas_require(call, !is_complex || batchlas_is_complex(p->type),
                     "the file is complex, but the type is %s (%s)", batchlas_type_name(type), path);
    read_size(p);
}

static void take_position(batchlas_parser *p, batchlas_triplet *e) {
    if (!p->is_array) {
        e->row = take_index(p, "the row", p->rows);
        e->col = take_index(p, "the column", p->cols);
    } else if (++e->row == p->rows) {
        e->col++;
        e->row = !p->symmetry ? 0 : e->col + (p->symmetry == BATCHLAS_SYMMETRY_SKEW);
    }
}

static void check_symmetry(batchlas_parser *p, const batchlas_triplet *e) {
    const int side = (e->row > e->col) - (e->row < e->col);
    if (side * p->side < 0)
        reject(p, "both triangles have entries, so mirroring would count them twice; call the matrix general");
    p->side = side ? side : p->side;
    if (!side && p->symmetry == BATCHLAS_SYMMETRY_SKEW && !batchlas_is_zero(e->value))
        reject(p, "the diagonal of a skew-symmetric matrix must be zero");
    if (!side && p->symmetry == BATCHLAS_SYMMETRY_HERMITIAN && e->value.im != 0)
        reject(p, "the diagonal of a Hermitian matrix must be real");
    p->mirror_is_due = side;
}

static batchlas_triplet mirror_of(const batchlas_triplet *e, batchlas_symmetry symmetry) {
    const double sign = symmetry == BATCHLAS_SYMMETRY_SKEW ? -1 : 1;
    return (batchlas_triplet){
        e->col,
        e->row,
        {sign * e->value.re, symmetry == BATCHLAS_SYMMETRY_SYMMETRIC ? e->value.im : -e->value.im}};
}

bool batchlas_parser_next(batchlas_parser *p, batchlas_triplet *entry) {
    batchlas_triplet *e = &p->latest;
    if (p->mirror_is_due) {
        p->mirror_is_due = false;
        *entry = mirror_of(e, p->symmetry);
        return !p->call->status;
    }
    const bool more = read_data_line(p);
    if (more && p->taken == p->declared)
        reject(p, "there are more than the %" PRId64 " entries that the size promises", p->declared);
    if (!more && p->taken < p->declared)
        reject(p, "the file ends after %" PRId64 " of its %" PRId64 " entries", p->taken, p->declared);
    if (!more || p->call->status)
        return false;
    p->taken++;
    take_position(p, e);
    e->value.re = p->field == BATCHLAS_FIELD_PATTERN ? 1 : take_number(p, "the value");
    e->value.im = p->field == BATCHLAS_FIELD_COMPLEX ? take_number(p, "the imaginary part") : 0;
    expect_end(p);
    if (p->symmetry)
        check_symmetry(p, e);
    *entry = *e;
    return !p->call->status;
}

static bool is_finite(batchlas_scalar x) { return isfinite(x.re) && isfinite(x.im); }

void batchlas_parser_accumulate(batchlas_parser *p, void *entry, const batchlas_triplet *e) {
    const batchlas_scalar old = batchlas_load(p->type, entry), value = e->value;
    /* A first value is stored as it is, so that -0 keeps its sign. */
    batchlas_store(p->type, entry,
                   batchlas_is_zero(old) ? value : batchlas_complex(old.re + value.re, old.im + value.im));
    if (is_finite(old) && is_finite(value) && !is_finite(batchlas_load(p->type, entry)))
        batchlas_refuse(p->call, BATCHLAS_IO_ERROR,
                        "the entries at row %" PRId64 ", column %" PRId64 " add up to more than %s holds (%s)",
                        e->row + 1, e->col + 1, batchlas_type_name(p->type), p->file.path);
}
