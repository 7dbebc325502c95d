/* Samples the linear plants x' = A x, each at its own period t, which gives x(k + 1) = exp(t A) x(k). A mode is
 * stable in the left half plane before, and inside the unit disc after. The program fails unless both Schur
 * forms count the same stable modes. */
#include <batchlas/batchlas.h>

#include <stdio.h>
#include <stdlib.h>

enum { STATES = 6, PLANTS = 1000 };

static void must(batchlas_status status) {
    if (status) {
        fprintf(stderr, "sampled_plants: %s\n", batchlas_last_error());
        exit(1);
    }
}

int main(void) {
    const batchlas_batch_tag batch = batchlas_batch(PLANTS);
    batchlas_queue *queue = NULL;
    must(batchlas_queue_create_default(&queue));
    batchlas_matrix plants = batchlas_matrix_random(queue, BATCHLAS_F64, STATES, STATES, batch, 1, NULL, NULL),
                    sampled = batchlas_matrix_create(queue, BATCHLAS_F64, STATES, STATES, batch, NULL),
                    counts = batchlas_matrix_create(queue, BATCHLAS_I32, 2, 1, batch, NULL);
    batchlas_vector periods = batchlas_vector_create(queue, BATCHLAS_F64, 1, batch, NULL),
                    poles = batchlas_vector_create(queue, BATCHLAS_C128, STATES, batch, NULL);
    must(periods.view.error.status);
    for (int p = 0; p < PLANTS; p++)
        ((double *)periods.view.data)[p] = 0.1 * (1 + p % 10);

    must(batchlas_expm(queue, plants.view, sampled.view, &(batchlas_expm_options){.times = periods.view}));
    must(batchlas_gees(queue, plants.view, poles.view,
                       &(batchlas_gees_options){.sort = BATCHLAS_LEFT_HALF_PLANE,
                                                .counts = batchlas_view_row(counts.view, 0, batchlas_all())}));
    must(batchlas_gees(queue, sampled.view, poles.view,
                       &(batchlas_gees_options){.sort = BATCHLAS_UNIT_DISC,
                                                .counts = batchlas_view_row(counts.view, 1, batchlas_all())}));
    must(batchlas_queue_wait(queue));

    const int32_t(*stable)[2] = counts.view.data;
    int modes = 0, disagreeing = 0;
    for (int p = 0; p < PLANTS; p++) {
        modes += stable[p][0];
        disagreeing += stable[p][0] != stable[p][1];
    }
    printf("%d of %d modes are stable. Sampling changes that in %d plants.\n", modes, PLANTS * STATES,
           disagreeing);

    batchlas_matrix_free(&plants);
    batchlas_matrix_free(&sampled);
    batchlas_matrix_free(&counts);
    batchlas_vector_free(&periods);
    batchlas_vector_free(&poles);
    batchlas_queue_destroy(queue);
    return disagreeing || !modes;
}
