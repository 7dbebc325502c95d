#include "core/error.h"

#include <batchlas/version.h>

#include <stdio.h>

static _Thread_local char message[1024];
static _Thread_local const char *call_name;
static _Thread_local bool muted;

#define TEXT(x) #x
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *batchlas_version(void) {
    return VERSION(BATCHLAS_VERSION_MAJOR, BATCHLAS_VERSION_MINOR, BATCHLAS_VERSION_PATCH);
}

const char *batchlas_status_name(batchlas_status status) {
    static const char *const names[] = {"success",          "invalid argument", "out of range",
                                        "unsupported",      "out of memory",    "numerical failure",
                                        "back-end failure", "I/O error",        "internal error"};
    return (unsigned)status <= BATCHLAS_INTERNAL_ERROR ? names[status] : "not a status";
}

const char *batchlas_last_error(void) { return message; }

const char *batchlas_swap_call_name(const char *name) {
    const char *previous = call_name;
    call_name = name;
    return previous;
}

bool batchlas_mute_errors(bool mute) {
    const bool previous = muted;
    muted = mute;
    return previous;
}

static void BATCHLAS_PRINTF(2, 0) set_message(const char *name, const char *format, va_list args) {
    if (muted)
        return;
    const int used = snprintf(message, sizeof message, "%s: ", call_name ? call_name : name);
    vsnprintf(message + used, sizeof message - (size_t)used, format, args);
}

batchlas_status batchlas_vfail(batchlas_status status, const char *format, va_list args) {
    set_message("batchlas", format, args);
    return status;
}

batchlas_status batchlas_fail(batchlas_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    batchlas_vfail(status, format, args);
    va_end(args);
    return status;
}

batchlas_error batchlas_current_error(batchlas_status status) {
    batchlas_error error = {.status = status};
    snprintf(error.reason, sizeof error.reason, "%.*s", (int)sizeof error.reason - 1, message);
    return error;
}

batchlas_error batchlas_refusal(const char *name, batchlas_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    set_message(name, format, args);
    va_end(args);
    return batchlas_current_error(status);
}

batchlas_status batchlas_map_info(const char *routine, int info) {
    enum { WORK_MEMORY_ERROR = -1010, TRANSPOSE_MEMORY_ERROR = -1011 };
    if (info == WORK_MEMORY_ERROR || info == TRANSPOSE_MEMORY_ERROR)
        return batchlas_fail(BATCHLAS_OUT_OF_MEMORY, "%s could not allocate its workspace", routine);
    if (info < 0)
        return batchlas_fail(BATCHLAS_INTERNAL_ERROR, "%s refused its argument %d", routine, -info);
    return BATCHLAS_OK;
}
