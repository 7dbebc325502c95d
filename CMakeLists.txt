cmake_minimum_required(VERSION 3.24)
project(batchlas VERSION 0.1.0 LANGUAGES C)

option(BATCHLAS_CUDA "Build the CUDA back end, if nvcc is found" ON)
option(BATCHLAS_HOST "Build the host back end, on CBLAS and LAPACKE" ON)
option(BATCHLAS_TESTS "Build the tests, which need cmocka" OFF)
option(BATCHLAS_BENCH "Build the benchmark" OFF)
option(BATCHLAS_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(BATCHLAS_PYTHON "Build the Python extension, which needs nanobind" OFF)
option(BATCHLAS_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_DEFAULT_SOURCE)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wno-unused-parameter;-Wno-unused-value>")
if(BATCHLAS_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

include(cmake/Cuda.cmake)
if(NOT BATCHLAS_WITH_CUDA AND NOT BATCHLAS_HOST)
  message(FATAL_ERROR "There is no back end to build: set BATCHLAS_HOST=ON, or provide what CUDA lacks")
endif()

if(BATCHLAS_EXAMPLES OR BATCHLAS_TESTS)
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  else()
    message(NOTICE "Skipping the Fortran example and tests: install gfortran")
    unset(CMAKE_Fortran_COMPILER CACHE) # so that the next run looks again
  endif()
endif()

include(cmake/Sources.cmake)
add_library(batchlas STATIC ${batchlas_common_sources})
add_library(batchlas::batchlas ALIAS batchlas)
target_include_directories(batchlas PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_compile_definitions(batchlas PRIVATE BATCHLAS_WITH_HOST=$<BOOL:${BATCHLAS_HOST}>
                                            BATCHLAS_WITH_CUDA=$<BOOL:${BATCHLAS_WITH_CUDA}>)
target_link_libraries(batchlas PRIVATE m)

if(BATCHLAS_HOST)
  find_library(BATCHLAS_LAPACKE_LIBRARY lapacke REQUIRED)
  find_library(BATCHLAS_CBLAS_LIBRARY NAMES openblas cblas REQUIRED)
  # Headers are looked for beside their library first, since a conda or module prefix is on no default path.
  foreach(name LAPACKE CBLAS)
    string(TOLOWER ${name}.h header)
    get_filename_component(folder ${BATCHLAS_${name}_LIBRARY} DIRECTORY)
    find_path(BATCHLAS_${name}_INCLUDE_DIR ${header} HINTS ${folder}/../include PATH_SUFFIXES openblas REQUIRED)
    include_directories(SYSTEM ${BATCHLAS_${name}_INCLUDE_DIR})
  endforeach()
  target_sources(batchlas PRIVATE ${batchlas_host_sources})
  target_link_libraries(batchlas PRIVATE ${BATCHLAS_LAPACKE_LIBRARY} ${BATCHLAS_CBLAS_LIBRARY})
endif()

if(BATCHLAS_WITH_CUDA)
  batchlas_kernel_units(kernel_units cu)
  target_sources(batchlas PRIVATE ${batchlas_runtime_sources} ${batchlas_vendor_sources} ${kernel_units})
  # Without exceptions and guarded statics the archive needs no C++ runtime, so gcc and gfortran link it.
  target_compile_options(
    batchlas PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-exceptions,-fno-threadsafe-statics>"
                     "$<$<COMPILE_LANGUAGE:CUDA>:--diag-suppress=177>")
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    target_compile_options(batchlas PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>")
  endif()
  target_link_libraries(batchlas PRIVATE CUDA::cusolver CUDA::cusparse CUDA::cublas CUDA::cudart ${CMAKE_DL_LIBS})
  # nvcc gives some of what is in anonymous namespaces external linkage, and NVTX's header defines globals.
  add_custom_command(
    TARGET batchlas POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --wildcard --localize-symbol=*_GLOBAL__N_* --localize-symbol=nvtx*
            --localize-symbol=*Nvtx2* $<TARGET_FILE:batchlas>
    VERBATIM)
endif()

include(cmake/batchlas-fortran.cmake)
batchlas_add_fortran(${PROJECT_SOURCE_DIR}/bindings/fortran)
include(cmake/Install.cmake)

if(BATCHLAS_EXAMPLES)
  add_subdirectory(examples)
endif()
if(BATCHLAS_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
if(BATCHLAS_BENCH)
  add_subdirectory(bench)
endif()
if(BATCHLAS_PYTHON)
  add_subdirectory(bindings/python)
endif()
