# Finds CBLAS and LAPACKE for the host back end.

# A wheel carries the OpenBLAS of the package scipy-openblas32, if its build has that. There every name begins with
# scipy_, so headers of our own rename them.
if(SKBUILD AND NOT BATCHLAS_CBLAS_LIBRARY)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import scipy_openblas32 as blas; print(*blas.__path__)"
                  OUTPUT_VARIABLE bundled_openblas OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(bundled_openblas)
  foreach(header cblas.h lapacke.h)
    file(READ ${bundled_openblas}/include/${header} text)
    string(REGEX MATCHALL "scipy_(cblas|LAPACKE)_[a-z0-9_]+" names "${text}")
    list(REMOVE_DUPLICATES names)
    list(TRANSFORM names REPLACE "^scipy_(.+)$" "#define \\1 scipy_\\1")
    list(JOIN names "\n" renames)
    file(CONFIGURE OUTPUT openblas/${header} CONTENT "#include \"${bundled_openblas}/include/${header}\"\n${renames}\n")
  endforeach()
  include_directories(SYSTEM ${PROJECT_BINARY_DIR}/openblas)
  set(BATCHLAS_CBLAS_LIBRARY ${bundled_openblas}/lib/libscipy_openblas.so)
  set(BATCHLAS_LAPACKE_LIBRARY ${BATCHLAS_CBLAS_LIBRARY})
  return()
endif()

find_library(BATCHLAS_LAPACKE_LIBRARY lapacke REQUIRED)
find_library(BATCHLAS_CBLAS_LIBRARY NAMES openblas cblas REQUIRED)
# Headers are looked for beside their library first, since a conda or module prefix is on no default path.
foreach(name LAPACKE CBLAS)
  string(TOLOWER ${name}.h header)
  get_filename_component(folder ${BATCHLAS_${name}_LIBRARY} DIRECTORY)
  find_path(BATCHLAS_${name}_INCLUDE_DIR ${header} HINTS ${folder}/../include PATH_SUFFIXES openblas REQUIRED)
  include_directories(SYSTEM ${BATCHLAS_${name}_INCLUDE_DIR})
endforeach()
