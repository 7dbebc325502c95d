# The library's sources, by part. The tests compile the same lists a second time, for the stand-in.
function(batchlas_glob variable)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

batchlas_glob(batchlas_common_sources *.c core/*.c csr/*.c ops/*.c linalg/*.c io/*.c)
batchlas_glob(batchlas_host_sources host/*.c)
batchlas_glob(batchlas_vendor_sources cuda/vendor/*.c)
batchlas_glob(batchlas_runtime_sources device/*.c cuda/*/*.c)
list(REMOVE_ITEM batchlas_runtime_sources ${batchlas_vendor_sources})

# These keep <complex>, and the special functions of libstdc++'s <cmath>, out of the kernels' translation units. Parsing
# them would take an eighth of the library's build.
set(batchlas_kernel_definitions BATCHLAS_DETAIL_KERNELS _GLIBCXX_BITS_SPECFUN_H)

# Lists the kernels' translation units as files with the given extension: one for each source, and four for each
# source whose name ends in .typed.cu.
function(batchlas_kernel_units variable extension)
  batchlas_glob(plain ptrarray/*.cu cuda/*/*.cu)
  batchlas_glob(typed cuda/*/*.typed.cu)
  list(REMOVE_ITEM plain ${typed})
  set(folder ${PROJECT_BINARY_DIR}/kernels)
  set(suffixes f32 f64 c64 c128)
  set(scalars float double Complex<float> Complex<double>)
  foreach(source ${typed})
    get_filename_component(name ${source} NAME_WE)
    foreach(suffix scalar IN ZIP_LISTS suffixes scalars)
      file(CONFIGURE OUTPUT ${folder}/${name}_${suffix}.${extension} CONTENT
           "#define BATCHLAS_SCALAR ${scalar}\n#define BATCHLAS_SUFFIX ${suffix}\n#include \"${source}\"\n")
      list(APPEND units ${folder}/${name}_${suffix}.${extension})
    endforeach()
  endforeach()
  foreach(source ${plain})
    get_filename_component(name ${source} NAME_WE)
    file(CONFIGURE OUTPUT ${folder}/${name}.${extension} CONTENT "#include \"${source}\"\n")
    list(APPEND units ${folder}/${name}.${extension})
  endforeach()
  set(${variable} ${units} PARENT_SCOPE)
endfunction()
