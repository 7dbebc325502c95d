#include "layouts/routines.h"

static const batchlas_scalar alpha = {0.75, 0}, beta = {-0.5, 0};

#define CALL(name, expression)                                                                                 \
    static batchlas_status name(batchlas_queue *q, const arguments *x) { return expression; }
#define V(k) x->v[k]
#define VECTOR(k) scattered_vector(x->v[k])
#define WITH(name, ...)                                                                                        \
    &(batchlas_##name##_options) { .info = x->info, __VA_ARGS__ }
#define TRANS(k) (x->flags[k] ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS)
#define UPLO(k) (x->flags[k] ? BATCHLAS_UPPER : BATCHLAS_LOWER)
#define JOB(k) (x->flags[k] ? BATCHLAS_VALUES_ONLY : BATCHLAS_VECTORS)
#define SIDE (x->flags[0] ? BATCHLAS_RIGHT : BATCHLAS_LEFT)

CALL(fill, batchlas_fill_tridiagonal(q, V(0), alpha, beta, alpha))
CALL(diagonal, V(1).rows &&V(1).cols ? batchlas_fill_diagonal(q, V(1), VECTOR(0), 0) : BATCHLAS_OK)
CALL(copy, batchlas_copy(q, V(0), V(1)))
CALL(add, batchlas_add(q, alpha, V(0), beta, V(1), &(batchlas_add_options){.trans_a = TRANS(0)}))
CALL(transpose, batchlas_transpose(q, V(0), V(1)))
CALL(mirror, x->flags[1] ? batchlas_hermitize(q, V(0), UPLO(2))
                         : batchlas_triangularize(q, V(0), UPLO(2), BATCHLAS_UNIT))
CALL(norm, batchlas_norm(q, V(0), VECTOR(1),
                         &(batchlas_norm_options){BATCHLAS_NORM_FROBENIUS + x->flags[1] + x->flags[2]}))
CALL(scale_rows, batchlas_scale_rows(q, VECTOR(0), V(1)))
CALL(scale_columns, batchlas_scale_columns(q, VECTOR(0), V(1)))
CALL(entries, batchlas_multiply_entries(q, V(0), V(1), V(2)))
CALL(column_dots, batchlas_column_dots(q, V(0), V(1), VECTOR(2), NULL))
CALL(column_norms, batchlas_column_norms(q, V(0), VECTOR(1)))

CALL(gemm, batchlas_gemm(q, alpha, V(0), V(1), x->flags[1] ? beta : batchlas_real(0), V(2),
                         WITH(gemm, .trans_a = TRANS(0))))
CALL(gemm_by_b, batchlas_gemm(q, alpha, V(1), V(0), beta, V(2), WITH(gemm, .trans_b = TRANS(0))))
CALL(gemv, batchlas_gemv(q, alpha, V(0), VECTOR(1), beta, VECTOR(2), WITH(gemv, .trans = TRANS(0))))
CALL(trmm,
     batchlas_trmm(q, alpha, V(0), V(1), V(1), WITH(trmm, .side = SIDE, .uplo = UPLO(1), .trans = TRANS(2))))
CALL(hemm, batchlas_hemm(q, alpha, V(0), V(1), beta, V(2), WITH(hemm, .side = SIDE, .uplo = UPLO(1))))
CALL(herk, batchlas_herk(q, alpha, V(0), beta, V(1), WITH(herk, .uplo = UPLO(1), .trans = TRANS(0))))
CALL(her2k, batchlas_her2k(q, alpha, V(0), V(1), beta, V(2), WITH(her2k, .uplo = UPLO(1), .trans = TRANS(0))))

CALL(trsm, batchlas_trsm(q, alpha, V(0), V(1), WITH(trsm, .side = SIDE, .uplo = UPLO(1), .trans = TRANS(2))))
CALL(potrf, batchlas_potrf(q, V(0), WITH(potrf, .uplo = UPLO(1))))
CALL(potrs, batchlas_potrs(q, V(0), V(1), WITH(potrs, .uplo = UPLO(1))))
CALL(posv, batchlas_posv(q, V(0), V(1), WITH(posv, .uplo = UPLO(1))))

CALL(getrf, batchlas_getrf(q, V(0), VECTOR(1), WITH(getrf)))
CALL(getrf_in_order, batchlas_getrf(q, V(0), VECTOR(1), WITH(getrf, .no_pivoting = true)))
CALL(getrs, batchlas_getrs(q, V(0), VECTOR(1), V(2), WITH(getrs, .trans = TRANS(1))))
CALL(getri, batchlas_getri(q, V(0), VECTOR(1), WITH(getri)))
CALL(gesv, batchlas_gesv(q, V(0), VECTOR(1), V(2), WITH(gesv)))
CALL(inverse, batchlas_inverse(q, V(0), V(1), WITH(inverse)))
CALL(logdet, batchlas_logdet(q, V(0), VECTOR(1), VECTOR(2), VECTOR(3), WITH(logdet)))

CALL(geqrf, batchlas_geqrf(q, V(0), VECTOR(1), WITH(geqrf)))
CALL(orgqr, batchlas_orgqr(q, V(0), VECTOR(1), WITH(orgqr)))
CALL(ormqr, batchlas_ormqr(q, V(0), VECTOR(1), V(2), WITH(ormqr, .side = SIDE, .trans = TRANS(1))))
CALL(gels, batchlas_gels(q, V(0), V(1), WITH(gels)))

CALL(syev, batchlas_syev(q, V(0), VECTOR(1), WITH(syev, .job = JOB(1), .uplo = UPLO(2))))
CALL(syevx, batchlas_syevx(q, V(0), VECTOR(1), V(2), WITH(syevx, .uplo = UPLO(2))))
CALL(stev, batchlas_stev(q, VECTOR(0), VECTOR(1), VECTOR(2), V(3), WITH(stev, .job = JOB(1))))
CALL(sygv, batchlas_sygv(q, V(0), V(1), VECTOR(2), WITH(sygv, .job = BATCHLAS_VALUES_ONLY, .uplo = UPLO(2))))
CALL(power, batchlas_hermitian_power(q, V(0), -0.5, V(1), WITH(hermitian_power, .uplo = UPLO(2))))
CALL(gesvd, batchlas_gesvd(q, V(0), VECTOR(1), V(2), V(3), WITH(gesvd, .job = JOB(1))))
CALL(full_gesvd, batchlas_gesvd(q, V(0), VECTOR(1), V(2), V(3), WITH(gesvd, .full = true)))
CALL(gelss, batchlas_gelss(q, V(0), V(1), V(2), WITH(gelss, .singular_values = VECTOR(3), .rank = VECTOR(4))))
CALL(pinv, batchlas_pinv(q, V(0), V(1), WITH(pinv)))
CALL(ortho, batchlas_ortho(q, V(0), WITH(ortho)))
CALL(ortho_against, batchlas_ortho(q, V(1), WITH(ortho, .against = V(0))))

CALL(two_norm, batchlas_norm(q, V(0), VECTOR(1), &(batchlas_norm_options){BATCHLAS_NORM_TWO}))
CALL(cond, batchlas_cond(q, V(0), VECTOR(1), WITH(cond)))
CALL(pocon, batchlas_pocon(q, V(0), VECTOR(1), VECTOR(2), WITH(pocon, .uplo = UPLO(1))))
CALL(interval,
     batchlas_syevx(q, V(0), VECTOR(1), V(2),
                    WITH(syevx, .uplo = UPLO(2), .counts = VECTOR(3), .low = -INFINITY, .high = INFINITY)))
CALL(sygv_product,
     batchlas_sygv(q, V(0), V(1), VECTOR(2),
                   WITH(sygv, .job = BATCHLAS_VALUES_ONLY, .uplo = UPLO(2), .form = BATCHLAS_ABX_LAMBDA_X)))

CALL(geev, batchlas_geev(q, V(0), VECTOR(1), WITH(geev, .right = V(2), .left = V(3))))
CALL(gees, batchlas_gees(q, V(0), VECTOR(1), WITH(gees, .vectors = V(2), .counts = VECTOR(3))))
CALL(expm, batchlas_expm(q, V(0), V(2), WITH(expm, .times = VECTOR(1), .phi1 = V(3))))
CALL(hetrf, batchlas_hetrf(q, V(0), VECTOR(1), WITH(hetrf, .uplo = UPLO(1))))
CALL(hetrs, batchlas_hetrs(q, V(0), VECTOR(1), V(2), WITH(hetrs, .uplo = UPLO(1))))
CALL(hesv, batchlas_hesv(q, V(0), VECTOR(1), V(2), WITH(hesv, .uplo = UPLO(1), .inertia = VECTOR(3))))
CALL(polar, batchlas_polar(q, V(0), V(1), WITH(polar, .p = V(2))))
CALL(rotation, batchlas_polar(q, V(0), V(1), WITH(polar, .p = V(2), .rotation = true)))

/* clang-format off */
#define IN(shape, content) {shape, content, false, 0}
#define UPDATED(shape, content) {shape, content, true, 0}
#define OUT(shape) {shape, BLANK, true, 0}
#define REALS(shape) {shape, BLANK, true, BATCHLAS_F64}
#define COMPLEXES(shape) {shape, BLANK, true, BATCHLAS_C128}
#define INTEGERS(shape, written) {shape, BLANK, written, BATCHLAS_I32}
#define ROUTINE(name, ...) {#name, name, .operands = __VA_ARGS__}

const routine routines[] = {
    ROUTINE(fill, {OUT("mn")}, .entrywise = true),
    ROUTINE(diagonal, {IN("vk", RANDOM), UPDATED("mn", RANDOM)}, .entrywise = true, .shared = 1),
    ROUTINE(copy, {IN("mn", RANDOM), OUT("mn")}, .entrywise = true, .shared = 1),
    ROUTINE(add, {IN("MN", RANDOM), UPDATED("mn", RANDOM)}, .entrywise = true, .shared = 1),
    ROUTINE(transpose, {IN("nm", RANDOM), OUT("mn")}, .entrywise = true),
    ROUTINE(mirror, {UPDATED("mm", RANDOM)}, .entrywise = true),
    ROUTINE(norm, {IN("mn", RANDOM), REALS("v1")}, .entrywise = true),
    ROUTINE(scale_rows, {IN("vm", RANDOM), UPDATED("mn", RANDOM)}, .entrywise = true, .shared = 1),
    ROUTINE(scale_columns, {{"vn", RANDOM, false, BATCHLAS_F64}, UPDATED("mn", RANDOM)}, .entrywise = true),
    ROUTINE(entries, {IN("mn", RANDOM), IN("mn", RANDOM), OUT("mn")}, .entrywise = true, .shared = 1),
    ROUTINE(column_dots, {IN("mn", RANDOM), IN("mn", RANDOM), OUT("vn")}, .entrywise = true, .shared = 1),
    ROUTINE(column_norms, {IN("mn", RANDOM), REALS("vn")}, .entrywise = true),

    ROUTINE(gemm, {IN("MN", RANDOM), IN("nr", RANDOM), UPDATED("mr", RANDOM)}, .shared = 1),
    ROUTINE(gemm_by_b, {IN("RN", RANDOM), IN("mr", RANDOM), UPDATED("mn", RANDOM)}, .shared = 1),
    ROUTINE(gemv, {IN("MN", RANDOM), IN("vn", RANDOM), UPDATED("vm", RANDOM)}, .shared = 1),
    ROUTINE(trmm, {IN("mm", RANDOM), UPDATED("MR", RANDOM)}, .shared = 1),
    ROUTINE(hemm, {IN("mm", RANDOM), IN("MR", RANDOM), UPDATED("MR", RANDOM)}, .shared = 1),
    ROUTINE(herk, {IN("NM", RANDOM), UPDATED("nn", RANDOM)}, .shared = 1),
    ROUTINE(her2k, {IN("MR", RANDOM), IN("MR", RANDOM), UPDATED("mm", RANDOM)}),

    ROUTINE(trsm, {IN("mm", DOMINANT), UPDATED("MR", RANDOM)}, .shared = 1),
    ROUTINE(potrf, {UPDATED("mm", GRADED)}),
    ROUTINE(potrs, {IN("mm", GRADED), UPDATED("mr", RANDOM)}, .prepare = potrf, .shared = 1),
    ROUTINE(posv, {UPDATED("mm", GRADED), UPDATED("mr", RANDOM)}),

    ROUTINE(getrf, {UPDATED("mn", SHUFFLED), INTEGERS("vk", true)}),
    ROUTINE(getrf_in_order, {UPDATED("mn", DOMINANT), INTEGERS("vk", true)}),
    ROUTINE(getrs, {IN("mm", SHUFFLED), INTEGERS("vm", false), UPDATED("mr", RANDOM)}, .prepare = getrf, .shared = 2),
    ROUTINE(getri, {UPDATED("mm", SHUFFLED), INTEGERS("vm", false)}, .prepare = getrf),
    ROUTINE(gesv, {UPDATED("mm", SHUFFLED), INTEGERS("vm", true), UPDATED("mr", RANDOM)}),
    ROUTINE(inverse, {IN("mm", SHUFFLED), OUT("mm")}, .shared = 1),
    ROUTINE(logdet, {IN("mm", SHUFFLED), INTEGERS("vm", false), REALS("v1"), OUT("v1")}, .prepare = getrf),

    ROUTINE(geqrf, {UPDATED("mn", DOMINANT), OUT("vk")}),
    ROUTINE(orgqr, {UPDATED("mn", DOMINANT), IN("vn", BLANK)}, .prepare = geqrf, .tall = true),
    ROUTINE(ormqr, {IN("mn", DOMINANT), IN("vk", BLANK), UPDATED("MR", RANDOM)}, .prepare = geqrf, .shared = 2),
    ROUTINE(gels, {UPDATED("mn", DOMINANT), UPDATED("xr", RANDOM)}, .idles = true),

    ROUTINE(syev, {UPDATED("mm", GRADED), REALS("vm")}, .moduli = true),
    ROUTINE(syevx, {IN("mm", GRADED), REALS("vn"), OUT("mn")}, .moduli = true, .tall = true),
    ROUTINE(stev, {IN("vm", GRADED), IN("ve", RANDOM), OUT("vm"), OUT("mm")}, .moduli = true, .real = true),
    ROUTINE(sygv, {IN("mm", GRADED), UPDATED("mm", DOMINANT), REALS("vm")}),
    ROUTINE(power, {IN("mm", GRADED), OUT("mm")}),
    ROUTINE(gesvd, {IN("mn", GRADED), REALS("vk"), OUT("mk"), OUT("kn")}, .moduli = true),
    ROUTINE(full_gesvd, {IN("mn", GRADED), REALS("vk"), OUT("mm"), OUT("nn")}, .full_svd = true),
    ROUTINE(gelss, {IN("mn", DOMINANT), IN("mr", RANDOM), OUT("nr"), REALS("vk"), INTEGERS("v1", true)}),
    ROUTINE(pinv, {IN("mn", DOMINANT), OUT("nm")}),
    ROUTINE(two_norm, {IN("mn", RANDOM), REALS("v1")}, .entrywise = true, .flags_extents = true),
    ROUTINE(cond, {IN("mn", DOMINANT), REALS("v1")}),
    ROUTINE(pocon, {IN("mm", GRADED), {"v1", GRADED, false, BATCHLAS_F64}, REALS("v1")}, .prepare = potrf),
    ROUTINE(interval, {IN("nn", GRADED), REALS("vn"), OUT("nn"), INTEGERS("v1", true)}, .moduli = true),
    ROUTINE(sygv_product, {IN("mm", GRADED), UPDATED("mm", DOMINANT), REALS("vm")}),
    ROUTINE(ortho, {UPDATED("mn", DOMINANT)}, .tall = true),
    ROUTINE(ortho_against, {IN("mr", RANDOM), UPDATED("mn", DOMINANT)}, .prepare = ortho, .tall = true, .shared = 1),

    ROUTINE(geev, {IN("mm", TRIANGLE), COMPLEXES("vm"), COMPLEXES("mm"), COMPLEXES("mm")}, .moduli = true, .own_only = true),
    ROUTINE(gees, {UPDATED("mm", TRIANGLE), COMPLEXES("vm"), OUT("mm"), INTEGERS("v1", true)}, .own_only = true),
    ROUTINE(expm, {IN("mm", DOMINANT), {"v1", RANDOM, false, BATCHLAS_F64}, OUT("mm"), OUT("mm")}, .shared = 1, .own_only = true),
    ROUTINE(hetrs, {IN("mm", GRADED), INTEGERS("vm", false), UPDATED("mr", RANDOM)}, .prepare = hetrf, .shared = 2, .own_only = true),
    ROUTINE(hesv, {UPDATED("mm", GRADED), INTEGERS("vm", true), UPDATED("mr", RANDOM), INTEGERS("v3", true)}, .own_only = true),
    ROUTINE(polar, {IN("mn", DOMINANT), OUT("mn"), OUT("nn")}, .tall = true),
    ROUTINE(rotation, {IN("mm", DOMINANT), OUT("mm"), OUT("mm")}, .real = true, .shared = 1),
    {0},
};
/* clang-format on */
