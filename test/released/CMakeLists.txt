# Each folder is a release's examples, unchanged. They must keep building and working against today's library.
add_test(NAME released_examples COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} ${BATCHLAS_WITH_CUDA})
set_tests_properties(released_examples PROPERTIES ENVIRONMENT
                     "CMAKE_GENERATOR=${CMAKE_GENERATOR};OPENBLAS_NUM_THREADS=1;CUDACXX=${CMAKE_CUDA_COMPILER}")
