#include "report.h"
#include "options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static FILE *csv;

void report_open(const char *csv_path) {
    if (!csv_path)
        return;
    csv = fopen(csv_path, "w");
    if (!csv)
        refuse("--csv: cannot write %s: %s", csv_path, strerror(errno));
    setvbuf(csv, NULL, _IOLBF, 0);
}

static void describe_run(FILE *to, const char *prefix, const char *machine_description, const ceilings *limits,
                         const input *file) {
    fprintf(to, "%sBatchLAS %s on %s\n", prefix, batchlas_version(), machine_description);
    fprintf(to, "%sCeilings: copy %.0f GB/s, float %.3g TFLOP/s, double %.3g TFLOP/s\n", prefix,
            limits->bytes_per_ms / 1e6, limits->single_flops_per_ms / 1e9, limits->double_flops_per_ms / 1e9);
    if (file)
        fprintf(to, "%sInput: %s, %" PRId64 " x %" PRId64 "\n", prefix, file->path, file->matrix.view.rows,
                file->matrix.view.cols);
}

void report_heading(const char *machine_description, const ceilings *limits, const input *file) {
    describe_run(stdout, "", machine_description, limits, file);
    printf("\n%-20s %4s %4s %8s %9s %9s %8s %7s %6s %8s  %-8s %s\n", "op", "type", "n", "batch", "ms",
           "vendor ms", "speed-up", "floor", "error", "host us", "route", "vendor");
    if (!csv)
        return;
    describe_run(csv, "# ", machine_description, limits, file);
    fputs("op,type,n,batch,route,ms,vendor,vendor_ms,floor_ms,workspace_bytes,error\n", csv);
}

void report_result(const problem *p, const result *r) {
    char vendor_ms[32] = "", speedup[32] = "-";
    if (p->vendor) {
        snprintf(vendor_ms, sizeof vendor_ms, "%.4f", p->vendor_ms);
        snprintf(speedup, sizeof speedup, "%.2fx", p->vendor_ms / r->ms);
    }
    printf("%-20s %4c %4" PRId64 " %8" PRId64 " %9.4f %9s %8s %6.2fx %6.3g %8.1f  %-8s %s\n", p->op->name,
           type_letter(p->type), p->n, p->batch, r->ms, p->vendor ? vendor_ms : "-", speedup,
           r->ms / r->floor_ms, r->error, 1e3 * p->host_ms, r->route, p->vendor ? p->vendor : "-");
    if (csv)
        fprintf(csv, "%s,%c,%" PRId64 ",%" PRId64 ",%s,%.5g,%s,%s,%.5g,%zu,%.3g\n", p->op->name,
                type_letter(p->type), p->n, p->batch, r->route, r->ms, p->vendor ? p->vendor : "", vendor_ms,
                r->floor_ms, r->workspace_bytes, r->error);
}

void report_absence(const bench_case *c, const char *what, const char *why) {
    printf("%-20s %4c %4" PRId64 " %8" PRId64 "  %s: %s\n", c->op->name, type_letter(c->type), c->n, c->batch,
           what, why);
    if (csv)
        fprintf(csv, "# %s,%c,%" PRId64 ",%" PRId64 " %s: %s\n", c->op->name, type_letter(c->type), c->n,
                c->batch, what, why);
}

bool report_is_written(void) {
    if (!csv || !ferror(csv))
        return true;
    fputs("batchlas_bench: the CSV file could not be written in full\n", stderr);
    return false;
}
