#include "cuda/runtime/route.h"

batchlas_choice batchlas_choose_route(const batchlas_queue *queue, batchlas_routes routes) {
    const bool forced = queue->route != BATCHLAS_ROUTE_AUTO;
    const bool vendor = forced ? queue->route != BATCHLAS_ROUTE_OWN
                               : routes.own_obstacle || (routes.vendor_is_faster && !routes.vendor_obstacle);
    const char *obstacle = vendor ? routes.vendor_obstacle : routes.own_obstacle;
    return (batchlas_choice){obstacle ? batchlas_fail(BATCHLAS_UNSUPPORTED, "%s", obstacle) : BATCHLAS_OK,
                             vendor, forced, queue->route == BATCHLAS_ROUTE_VENDOR_POINTERS};
}

static bool suits_vendor(const batchlas_view *v) {
    return !batchlas_view_is_mixed(v) && !v->indirection.ld_is_listed && !batchlas_view_is_interleaved(v) &&
           batchlas_fits_int(v);
}

const char *batchlas_dense_obstacle(const batchlas_view *a, const batchlas_view *b, const batchlas_view *c) {
    return suits_vendor(a) && suits_vendor(b) && suits_vendor(c)
               ? NULL
               : "the vendor takes neither mixed sizes, nor an ld for each item, nor dimensions past 32 bits";
}

const char *batchlas_lockstep_obstacle(const batchlas_view *a) {
    return a->rows > 2048 ? "our own kernels serve n up to 2048" : NULL;
}

batchlas_status batchlas_choose_lockstep(const batchlas_queue *queue, const batchlas_view *a) {
    const char *obstacle = batchlas_lockstep_obstacle(a);
    return batchlas_choose_route(
               queue, (batchlas_routes){.own_obstacle = obstacle,
                                        .vendor_obstacle =
                                            obstacle ? obstacle : "the vendor has no such batched routine"})
        .status;
}
