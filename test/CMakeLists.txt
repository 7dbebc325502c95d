# One cmocka program for each flavour of the library. Tests register themselves: see support/test.h.
if(NOT BATCHLAS_HOST)
  message(FATAL_ERROR "The tests take their references from LAPACKE: set BATCHLAS_HOST=ON")
endif()
find_library(BATCHLAS_CMOCKA_LIBRARY cmocka REQUIRED)
find_package(Threads REQUIRED)
file(GLOB suite CONFIGURE_DEPENDS support/*.c layouts/routines.c */*_test.c)
list(FILTER suite EXCLUDE REGEX "/(census|standin)/[^/]*$")
file(GLOB census CONFIGURE_DEPENDS census/*.c)

function(batchlas_test_program name library with_cuda)
  add_executable(${name} ${suite} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/test ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${name} PRIVATE TEST_WITH_CUDA=$<BOOL:${with_cuda}>)
  target_link_libraries(${name} PRIVATE ${library} ${BATCHLAS_CMOCKA_LIBRARY} ${BATCHLAS_LAPACKE_LIBRARY}
                                        ${BATCHLAS_CBLAS_LIBRARY} Threads::Threads m)
endfunction()

# Further arguments are settings of the environment.
function(batchlas_test_entry name program pattern)
  add_test(NAME ${name} COMMAND ${program} ${pattern} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "OPENBLAS_NUM_THREADS=1;${ARGN}")
endfunction()

batchlas_test_program(batchlas_tests batchlas ${BATCHLAS_WITH_CUDA})
if(BATCHLAS_WITH_CUDA)
  file(GLOB user_kernels CONFIGURE_DEPENDS core/*.cu device/*.cu)
  target_sources(batchlas_tests PRIVATE ${user_kernels} ${census} census/kernels.cu)
  set_source_files_properties(census/kernels.cu PROPERTIES COMPILE_OPTIONS --diag-suppress=177)
  set_source_files_properties(device/fast_math.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
  target_link_libraries(batchlas_tests PRIVATE CUDA::cudart)
endif()
batchlas_test_entry(host batchlas_tests "host/*")
batchlas_test_entry(gpu batchlas_tests "gpu/*")
batchlas_test_entry(gpu_alone batchlas_tests "gpu/alone_*")
set_tests_properties(gpu_alone PROPERTIES RUN_SERIAL ON)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/standin/CMakeLists.txt)
  enable_language(CXX)
  add_subdirectory(standin)
  file(GLOB standin_suite CONFIGURE_DEPENDS standin/*_test.c)
  foreach(unit census/kernels device/threads device/groups device/fast_math)
    file(CONFIGURE OUTPUT ${unit}.cpp CONTENT "#include \"${unit}.cu\"\n")
    list(APPEND standin_suite ${CMAKE_CURRENT_BINARY_DIR}/${unit}.cpp)
  endforeach()
  batchlas_test_program(batchlas_standin_tests batchlas_standin ON standin/heap.c ${standin_suite} ${census})
  set_target_properties(batchlas_standin_tests PROPERTIES CXX_EXTENSIONS OFF) # so that clang-tidy sees -std
  target_include_directories(batchlas_standin_tests BEFORE PRIVATE standin/include)
  target_link_options(batchlas_standin_tests PRIVATE
                      LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign,--wrap=free)
  batchlas_test_entry(standin batchlas_standin_tests "standin/*")
  batchlas_test_entry(host_sanitized batchlas_standin_tests "host/*")
  foreach(card sm80 sm86)
    batchlas_test_entry(standin_${card} batchlas_standin_tests "standin/alone_plans_*;standin/smoke_*"
                        BATCHLAS_TEST_CARD=${card})
  endforeach()
endif()

add_executable(device_on_the_host device/on_the_host.cpp)
target_link_libraries(device_on_the_host PRIVATE batchlas::device)
add_test(NAME device_on_the_host COMMAND device_on_the_host)

# Scripts build these into programs. Here they get the warnings and the linter.
add_library(built_by_scripts OBJECT fuzz/matrix_market.c package/installed/consumer.cpp)
target_link_libraries(built_by_scripts PRIVATE batchlas)

foreach(folder compile docs fortran package released)
  add_subdirectory(${folder})
endforeach()
