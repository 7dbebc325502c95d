/* One step of a local ensemble transform Kalman filter, with the grid's points split among MPI ranks.
 *
 * At each point x holds the members' deviations in the state, and y those in the observations, scaled by their
 * errors. With k members the step is x <- x (I + y^T y / (k - 1))^(-1/2). Points are independent, so the ranks
 * exchange only their totals. */
#include <batchlas/batchlas.h>
#include <mpi.h>
#if WITH_CUDA
#include <cuda_runtime_api.h>
#endif

#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MEMBERS = 16, OBSERVATIONS = 24, VARIABLES = 5, MOST_POINTS = 100000000 };

static const char usage[] =
    "Usage: mpirun -n RANKS ensemble [--host] [--points COUNT] [--spoil POINT]...\n"
    "  --host    use host queues, even where there is a GPU\n"
    "  --points  the size of the grid, from 1 to 100000000; 10000 by default\n"
    "  --spoil   put a NaN in the observations of this point, counted from 0; up to 8 times\n";

typedef struct settings {
    bool host;
    int64_t points, spoiled[8];
    int spoiled_count;
} settings;

typedef struct totals {
    double squares[2]; /* of the deviations before and after, at the points that did not fail */
    int64_t failed, first_failed;
} totals;

/* The other ranks may be waiting for this one, so a failure ends them all. */
static void check(batchlas_status status) {
    if (status) {
        fprintf(stderr, "ensemble: %s\n", batchlas_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* The ranks of a node take its GPUs in turn. Returns -1 where it has none. */
static int device_of_this_rank(void) {
    MPI_Comm node;
    int local_rank = 0, devices = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local_rank);
    MPI_Comm_free(&node);
#if WITH_CUDA
    if (cudaGetDeviceCount(&devices))
        devices = 0;
#endif
    return devices ? local_rank % devices : -1;
}

/* The step itself. It only enqueues. */
static void analyse(batchlas_queue *queue, batchlas_view x, batchlas_view y, batchlas_view transform,
                    batchlas_view analysis, batchlas_vector_view info) {
    check(batchlas_fill_identity(queue, transform));
    check(batchlas_syrk(queue, batchlas_real(1.0 / (MEMBERS - 1)), y, batchlas_real(1), transform,
                        &(batchlas_syrk_options){.trans = BATCHLAS_TRANS}));
    check(batchlas_hermitian_power(queue, transform, -0.5, transform,
                                   &(batchlas_hermitian_power_options){.info = info}));
    check(batchlas_gemm(queue, batchlas_real(1), x, transform, batchlas_real(0), analysis, NULL));
}

static batchlas_matrix on_device(batchlas_queue *queue, int64_t rows, int64_t count) {
    return batchlas_matrix_create(queue, BATCHLAS_F64, rows, MEMBERS, batchlas_batch(count),
                                  &(batchlas_matrix_options){.memory = BATCHLAS_DEVICE});
}

/* Runs the points from `first` on. There may be none. */
static totals run_points(batchlas_queue *queue, const settings *s, int64_t first, int64_t count) {
    batchlas_matrix x = on_device(queue, VARIABLES, count), y = on_device(queue, OBSERVATIONS, count),
                    transform = on_device(queue, MEMBERS, count), analysis = on_device(queue, VARIABLES, count);
    const batchlas_vector_options for_the_host = {.memory = BATCHLAS_PINNED};
    batchlas_vector info = batchlas_vector_create(queue, BATCHLAS_I32, 1, batchlas_batch(count), &for_the_host),
                    norms =
                        batchlas_vector_create(queue, BATCHLAS_F64, 2, batchlas_batch(count), &for_the_host);

    /* With first_item, a point gets the same numbers whichever rank it falls to. */
    const batchlas_random_options part = {.first_item = first};
    check(batchlas_fill_random(queue, x.view, 1, &part));
    check(batchlas_fill_random(queue, y.view, 2, &part));
    for (int i = 0; i < s->spoiled_count; i++)
        if (s->spoiled[i] >= first && s->spoiled[i] < first + count)
            check(batchlas_fill(queue, batchlas_view_item(y.view, s->spoiled[i] - first), batchlas_real(NAN)));

    analyse(queue, x.view, y.view, transform.view, analysis.view, info.view);
    check(batchlas_norm(queue, x.view, batchlas_vector_view_slice(norms.view, batchlas_range(0, 1)), NULL));
    check(batchlas_norm(queue, analysis.view, batchlas_vector_view_slice(norms.view, batchlas_from(1)), NULL));
    check(batchlas_queue_wait(queue));

    totals mine = {.first_failed = s->points};
    for (int64_t item = count - 1; item >= 0; item--) {
        const double *norm = batchlas_vector_view_at(norms.view, 0, item);
        if (((const int32_t *)info.view.data)[item]) {
            mine.failed++;
            mine.first_failed = first + item;
        } else {
            mine.squares[0] += norm[0] * norm[0];
            mine.squares[1] += norm[1] * norm[1];
        }
    }
    batchlas_vector_free(&norms);
    batchlas_vector_free(&info);
    batchlas_matrix_free(&analysis);
    batchlas_matrix_free(&transform);
    batchlas_matrix_free(&y);
    batchlas_matrix_free(&x);
    return mine;
}

static void run(const settings *s, int rank, int ranks) {
    const int device = device_of_this_rank();
    int on_gpu = !s->host && device >= 0;
    batchlas_queue *queue = NULL;
    check(on_gpu ? batchlas_queue_create_cuda(&queue, device) : batchlas_queue_create_host(&queue));
    const int64_t first = s->points * rank / ranks, end = s->points * (rank + 1) / ranks;
    totals t = run_points(queue, s, first, end - first);
    batchlas_queue_destroy(queue);

    MPI_Allreduce(MPI_IN_PLACE, &on_gpu, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, t.squares, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &t.failed, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &t.first_failed, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
    if (rank)
        return;
    const double freedom = (double)(s->points - t.failed) * VARIABLES * (MEMBERS - 1);
    printf("Ranks: %d, of which %d on a GPU\n", ranks, on_gpu);
    if (t.failed < s->points)
        printf("Spread: %.15f before, %.15f after\n", sqrt(t.squares[0] / freedom),
               sqrt(t.squares[1] / freedom));
    printf("Failed points: %" PRId64 " of %" PRId64, t.failed, s->points);
    if (t.failed)
        printf(", the first at %" PRId64, t.first_failed);
    putchar('\n');
}

/* -1 for anything but a number from 0 to MOST_POINTS. */
static int64_t number(const char *text) {
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    return end == text || *end || value < 0 || value > MOST_POINTS ? -1 : value;
}

static bool parse(int argc, char **argv, settings *s) {
    static const struct option options[] = {{"host", no_argument, NULL, 'h'},
                                            {"points", required_argument, NULL, 'p'},
                                            {"spoil", required_argument, NULL, 's'},
                                            {0}};
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'h')
            s->host = true;
        else if (option == 'p')
            s->points = number(optarg);
        else if (option == 's' && s->spoiled_count < (int)(sizeof s->spoiled / sizeof *s->spoiled))
            s->spoiled[s->spoiled_count++] = number(optarg);
        else
            return false;
    }
    for (int i = 0; i < s->spoiled_count; i++)
        if (s->spoiled[i] < 0 || s->spoiled[i] >= s->points)
            return false;
    return s->points > 0 && optind == argc;
}

int main(int argc, char **argv) {
    int rank = 0, ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    settings s = {.points = 10000};
    const bool understood = parse(argc, argv, &s);
    if (understood)
        run(&s, rank, ranks);
    else if (!rank)
        fputs(usage, stderr);
    MPI_Finalize();
    return understood ? 0 : 2;
}
