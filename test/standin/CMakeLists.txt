# The stand-in for CUDA, and the whole library compiled for it.
enable_language(CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(Threads REQUIRED)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

# Not instrumented itself: it is where the time goes, and it switches stacks.
add_library(standin STATIC block.cpp fibre.cpp memory.cpp runtime.cpp streams.cpp)
target_include_directories(standin BEFORE PUBLIC include)
target_compile_options(standin PRIVATE -O2 -g1 -fcf-protection=none -fno-semantic-interposition)
# -Og compiles the kernels in half the time of -O1, and they run only a little slower.
target_compile_options(standin INTERFACE -Og -g1 ${sanitizers} -fno-strict-aliasing -Wno-unknown-pragmas
                                         -ffp-contract=off $<$<COMPILE_LANGUAGE:CXX>:-mfma>)
target_compile_definitions(standin INTERFACE BATCHLAS_STANDIN)
target_link_options(standin INTERFACE ${sanitizers})
target_link_libraries(standin PUBLIC Threads::Threads)

batchlas_kernel_units(kernel_units cpp)
file(GLOB fake_vendor_sources CONFIGURE_DEPENDS vendor/*.c)
add_library(batchlas_standin STATIC ${batchlas_common_sources} ${batchlas_host_sources} ${batchlas_runtime_sources}
                                    ${fake_vendor_sources} ${kernel_units})
target_include_directories(batchlas_standin PUBLIC include ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(batchlas_standin PRIVATE BATCHLAS_WITH_HOST=1 BATCHLAS_WITH_CUDA=1 ${batchlas_kernel_definitions})
target_link_libraries(batchlas_standin PUBLIC standin ${BATCHLAS_LAPACKE_LIBRARY} ${BATCHLAS_CBLAS_LIBRARY} m)

add_executable(planted_bugs planted_bugs.cpp)
target_link_libraries(planted_bugs PRIVATE standin)
add_test(NAME planted_bugs COMMAND planted_bugs)
set_tests_properties(planted_bugs PROPERTIES ENVIRONMENT ASAN_OPTIONS=symbolize=0)

# CUDA 13 changed the signatures of the hints for managed memory.
add_library(hints_for_cuda_12 OBJECT ${PROJECT_SOURCE_DIR}/src/cuda/runtime/memory.c)
target_include_directories(hints_for_cuda_12 PRIVATE include ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(hints_for_cuda_12 PRIVATE CUDART_VERSION=12060)
