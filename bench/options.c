#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SIZE = 46340 }; /* n * n fits the vendor's int */

static const char usage[] =
    "Usage: batchlas_bench [OPTION...]\n"
    "Times BatchLAS beside the vendor's fastest routine, by default on gemm and syev. Without a GPU it times\n"
    "the host back end. A LIST is separated by commas, and every combination is run.\n\n"
    "  --op LIST          operations, from those below\n"
    "  --type LIST        s, d, c, z: float, double and their complex types (default: all)\n"
    "  --size LIST        matrix sizes; 8-12 is a range\n"
    "  --batch LIST       numbers of items; fill means 256 MiB per operand\n"
    "  --route LIST       auto (the default), own, vendor, pointers: forces the library's choice\n"
    "  --input FILE.mtx   a batch of copies of this Matrix Market matrix, in place of random ones\n"
    "  --suite[=LIST]     the cases with a speed target, in the groups main, model, sparse, factor, spectral,\n"
    "                     layouts, systems, eigenpairs, general, device, peers (default: all); --op,\n"
    "                     --type and --size select among them\n"
    "  --csv FILE         also write the results there, as they come\n"
    "  --no-vendor        do not time the vendor's routines\n"
    "  --time-limit SECS  give up on a case after this long (default: 120)\n"
    "  --no-fork          run in one process, for debuggers and profilers; a crash then ends the run\n"
    "  --help             show this text\n\n"
    "Columns: ms is the median time of the whole batch; speed-up is the vendor's time over ours; floor is our\n"
    "time over the least that memory and arithmetic allow; error is the worst LAPACK-style ratio in a sample\n"
    "of items, and passes under 30 (for a Krylov solver, the worst residual over the tolerance); host us is\n"
    "how soon our call returns. The exit status is 1 if a case fails, and 2 for a bad command line.\n\n"
    "Operations:\n";

void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("batchlas_bench: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs("\nTry --help.\n", stderr);
    exit(2);
}

static void append(list *to, const char *option, int64_t value) {
    if (to->count == LIST_CAPACITY)
        refuse("%s takes at most %d values", option, LIST_CAPACITY);
    to->values[to->count++] = value;
}

/* Appends each word's index in `names`, plus `first`. */
static void parse_names(list *to, const char *option, char *text, const char *const *names, int first) {
    for (const char *word; (word = strsep(&text, ","));) {
        char choices[1024] = "";
        int i = 0;
        for (; names[i] && strcmp(word, names[i]) != 0; i++)
            snprintf(strchr(choices, 0), sizeof choices - strlen(choices), "%s%s", i ? ", " : "", names[i]);
        if (!names[i])
            refuse("%s: \"%s\" is not one of %s", option, word, choices);
        append(to, option, first + i);
    }
}

static int64_t parse_number(const char *option, const char *word, long long most) {
    char *end;
    errno = 0;
    const long long value = strtoll(word, &end, 10);
    if (errno || end == word || *end || value < 1 || value > most)
        refuse("%s: \"%s\" is not a whole number from 1 to %lld", option, word, most);
    return value;
}

static void parse_sizes(list *to, char *text) {
    for (char *word; (word = strsep(&text, ","));) {
        char *dash = *word ? strchr(word + 1, '-') : NULL;
        if (dash)
            *dash = 0;
        const int64_t first = parse_number("--size", word, LARGEST_SIZE),
                      last = dash ? parse_number("--size", dash + 1, LARGEST_SIZE) : first;
        if (last < first)
            refuse("--size: the range %s-%s is empty", word, dash + 1);
        for (int64_t n = first; n <= last; n++)
            append(to, "--size", n);
    }
}

static void parse_batches(list *to, char *text) {
    for (const char *word; (word = strsep(&text, ","));)
        append(to, "--batch", strcmp(word, "fill") ? parse_number("--batch", word, INT32_MAX) : BATCH_FILL);
}

static void parse_operations(list *to, char *text) {
    for (const char *word; (word = strsep(&text, ","));) {
        const int index = operation_named(word);
        if (index < 0)
            refuse("--op: \"%s\" is not an operation", word);
        append(to, "--op", index);
    }
}

static _Noreturn void show_help(void) {
    fputs(usage, stdout);
    for (int i = 0; operations[i]; i++)
        printf("  %-18s %s\n", operations[i]->name, operations[i]->summary);
    exit(0);
}

static void apply(options *o, int key, const char *as_typed) {
    static const char *const types[] = {"s", "d", "c", "z", NULL};
    static const char *const routes[] = {"auto", "own", "vendor", "pointers", NULL};
    switch (key) {
    case 'o':
        parse_operations(&o->ops, optarg);
        break;
    case 't':
        parse_names(&o->types, "--type", optarg, types, BATCHLAS_F32);
        break;
    case 'n':
        parse_sizes(&o->sizes, optarg);
        break;
    case 'b':
        parse_batches(&o->batches, optarg);
        break;
    case 'r':
        parse_names(&o->routes, "--route", optarg, routes, BATCHLAS_ROUTE_AUTO);
        break;
    case 's':
        o->suite = true;
        parse_names(&o->groups, "--suite", optarg, groups, 0);
        break;
    case 'i':
        o->input_path = optarg;
        break;
    case 'c':
        o->csv_path = optarg;
        break;
    case 'l':
        o->time_limit_s = (unsigned)parse_number("--time-limit", optarg, 86400);
        break;
    case 'v':
        o->no_vendor = true;
        break;
    case 'f':
        o->no_fork = true;
        break;
    case 'h':
        show_help();
    case ':':
        refuse("%s needs a value", as_typed);
    default:
        refuse("%s is not an option", as_typed);
    }
}

void parse_options(int argc, char **argv, options *o) {
    static const struct option known[] = {{"op", required_argument, NULL, 'o'},
                                          {"type", required_argument, NULL, 't'},
                                          {"size", required_argument, NULL, 'n'},
                                          {"batch", required_argument, NULL, 'b'},
                                          {"route", required_argument, NULL, 'r'},
                                          {"suite", optional_argument, NULL, 's'},
                                          {"input", required_argument, NULL, 'i'},
                                          {"time-limit", required_argument, NULL, 'l'},
                                          {"csv", required_argument, NULL, 'c'},
                                          {"no-vendor", no_argument, NULL, 'v'},
                                          {"no-fork", no_argument, NULL, 'f'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    *o = (options){.time_limit_s = 120};
    for (int at = optind, key; (key = getopt_long(argc, argv, "+:h", known, NULL)) != -1; at = optind)
        apply(o, key, argv[at]);
    if (optind < argc)
        refuse("unexpected \"%s\": lists take commas, groups follow --suite=, and a matrix follows --input",
               argv[optind]);
    if (o->suite && (o->batches.count || o->input_path))
        refuse("--suite has its own batches and matrices, so it takes neither --batch nor --input");
    if (o->input_path && o->sizes.count)
        refuse("--input sets the size, so it does not take --size");
}
