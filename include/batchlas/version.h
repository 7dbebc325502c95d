/* The library's version. */
#ifndef BATCHLAS_VERSION_H
#define BATCHLAS_VERSION_H

#ifdef __cplusplus
extern "C" {
#endif

#define BATCHLAS_VERSION_MAJOR 0
#define BATCHLAS_VERSION_MINOR 2
#define BATCHLAS_VERSION_PATCH 0

/* The version of the archive that was linked, as "major.minor.patch". */
const char *batchlas_version(void);

#ifdef __cplusplus
}
#endif
#endif
