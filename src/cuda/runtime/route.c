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
