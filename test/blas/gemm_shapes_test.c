/* Thin, long and shared products, which have kernels and tiles of their own. */
#include "support/product.h"
#include "support/routes.h"
#include "support/structured.h"

static void test_shape(batchlas_queue *queue, batchlas_type type, const int64_t shape[3], int64_t batch,
                       bool shared) {
    product p = random_product(type, 1, batch);
    p.m = shape[0];
    p.n = shape[1];
    p.k = shape[2];
    p.broadcast_a |= shared;
    p.row_major &= !shared;
    if (random_int(0, 1))
        p.layout_a = p.layout_b = p.layout_c = PACKED;
    product_test(queue, p);
}

ROUTE_TEST(gemm_on_thin_and_long_shapes) {
    static const int64_t shapes[][3] = {{992, 1, 1},   {1000, 3, 3}, {3, 1500, 2}, {216, 5, 5}, {8, 64, 8},
                                        {56, 9, 35},   {1, 1, 129},  {4, 4, 1000}, {7, 8, 161}, {9, 2, 700},
                                        {100, 100, 1}, {1, 3000, 1}, {2, 2, 127}};
    for (int round = 0; round < by_place(4, 8, is_vendor(route) ? 1 : 2) * COUNT(shapes); round++)
        test_shape(queue, type_for(round + random_int(0, 3)), shapes[round % COUNT(shapes)],
                   random_int(1, by_place(3, 40, 3)), false);
}

DEVICE_TEST(smoke_test_of_the_kernels_for_shared_and_long_operands) {
    static const int64_t shapes[][3] = {{20, 1, 20},   {56, 9, 35}, {125, 3, 64}, {33, 1, 101},
                                        {12, 17, 128}, {4, 1, 4},   {5, 3, 300}};
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    for (int round = 0; round < 2 * COUNT(shapes); round++)
        test_shape(queue, BATCHLAS_F64, shapes[round % COUNT(shapes)], random_int(1, by_place(0, 200, 19)),
                   true);
    for (int64_t n = 3; n <= 48; n += 9)
        structured_test(queue, random_structured(SYRK, BATCHLAS_F64, n, random_int(64, 450), 2));
}
