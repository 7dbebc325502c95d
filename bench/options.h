/* The command line, and the cases that it asks for. Anything wrong with it ends the program with status 2. */
#pragma once

#include "bench.h"

enum { LIST_CAPACITY = 1024 };

typedef struct list {
    int count; /* 0 where the option was not given */
    int64_t values[LIST_CAPACITY];
} list;

typedef struct options {
    list ops, groups; /* indices into `operations` and `groups` */
    list types, sizes, batches, routes;
    const char *input_path, *csv_path;
    bool suite, no_vendor, no_fork;
    unsigned time_limit_s;
} options;

typedef struct plan {
    bench_case *cases;
    int count;
} plan;

enum { MOST_OPERATIONS = 1024 };

/* Both end with NULL. */
extern const operation *operations[];
extern const char *const groups[];

/* The index of an operation, or -1. A name with numbers in it, such as gemm_8x64x8, adds one to the list. */
int operation_named(const char *name);

void parse_options(int argc, char **argv, options *o);
input read_input(const char *path);
plan make_plan(const options *o, const input *file);

_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
