/* What <batchlas/device.cuh> makes of bad items. census_test.c runs its census. */
#include "device/calls.h"
#include "support/general_matrices.h"

#include <string.h>

enum { GOOD, BROKEN, SINGULAR, SMALLER, LAST, BATCH };

/* The shape and the type of each of the routine's operands after a; 0 where there is none. */
static batchlas_view operand_like(const device_shape *s, device_routine routine, int which) {
    static const char *const letters[DEVICE_ROUTINES] = {"xb",  "b", "b",  "bp", "t", "ww",
                                                         "wun", "n", "bx", "un", "n", "b"};
    const char letter = which < (int)strlen(letters[routine]) ? letters[routine][which] : 0;
    const bool vector = strchr("ptw", letter);
    return (batchlas_view){.type = !letter         ? 0
                                   : letter == 'p' ? BATCHLAS_I32
                                   : letter == 'w' ? type_real(s->type)
                                                   : s->type,
                           .rows = vector                 ? 1
                                   : strchr("bu", letter) ? s->m
                                                          : s->n,
                           .cols = strchr("bx", letter) ? DEVICE_RHS : s->n};
}

static void test_bad_items(batchlas_queue *queue, const device_shape *s, device_routine routine) {
    test_case("routine %d, %s, %d x %d, group %d", routine, type_name(s->type), s->m, s->n, s->group);
    operand *all[4] = {operand_new(queue, s->type, s->m, s->n, BATCH, random_layout())},
            *info = operand_new(queue, BATCHLAS_I32, 1, 1, BATCH, PADDED);
    const dense a = dense_random(s->type, s->m, s->n);
    for (int k = 0; k < s->n; k++)
        AT(a, k, k) = 2 * s->n;
    for (int item = 0; item < BATCH; item++)
        operand_set_item(all[0], item, item == SINGULAR ? dense_zeros(s->m, s->n) : a);
    operand_set(all[0], s->n - 1, s->n - 1, BROKEN, NAN);
    operand_send(all[0]);
    const int32_t rows[BATCH] = {s->m, s->m, s->m, s->m - 1, s->m},
                  cols[BATCH] = {s->n, s->n, s->n, s->n, s->n};
    device_call call = {routine,
                        random_int(0, 1),
                        {batchlas_view_with_active(all[0]->view, device_ints(queue, rows, BATCH),
                                                   device_ints(queue, cols, BATCH))},
                        operand_vector(info)};
    for (int k = 1; k < 4; k++) {
        const batchlas_view like = operand_like(s, routine, k - 1);
        all[k] =
            like.type ? operand_random(queue, like.type, like.rows, like.cols, BATCH, random_layout()) : NULL;
        call.operands[k] = all[k] ? all[k]->view : like;
    }
    assert_ok(s->run(queue, &call));
    for (int k = 0; k < 4 && all[k]; k++)
        assert_canaries(all[k]);
    assert_canaries(info);
    const bool solves =
        routine != DEVICE_EXPM && routine != DEVICE_POLAR && (routine < DEVICE_GEQRF || routine > DEVICE_GESVD);
    const int wanted[BATCH] = {0, BATCHLAS_INFO_NOT_FINITE, solves,
                               s->group ? BATCHLAS_INFO_SHAPES_DISAGREE : BATCHLAS_INFO_NOT_FINITE, 0};
    const operand *result = all[routine == DEVICE_GELS ? 2 : 1];
    for (int item = 0; item < BATCH; item++) {
        const bool spoilt = wanted[item] && wanted[item] != BATCHLAS_INFO_SHAPES_DISAGREE;
        assert_that(operand_get(info, 0, 0, item) == wanted[item], "item %d has the info %g", item,
                    creal(operand_get(info, 0, 0, item)));
        assert_that(!isnan(creal(operand_get(result, 0, 0, item))) == !spoilt,
                    "item %d has the wrong kind of result", item);
    }
    assert_true(operand_kept(all[0], 0, 0, SMALLER));
    test_release();
}

DEVICE_TEST(smoke_test_of_device_functions_with_bad_items) {
    FOR_EACH_DEVICE_SHAPE(s)
    for (device_routine routine = DEVICE_TRSM; routine < DEVICE_ROUTINES; routine++)
        if (device_shape_takes(s, routine))
            test_bad_items(queue, s, routine);
}
