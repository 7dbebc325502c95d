# What must compile and what must not, in C and in C++. Each test runs the compiler on one file.
enable_language(CXX)
set(common -fsyntax-only -I${PROJECT_SOURCE_DIR}/include)
set(strict -Wall -Wextra -Wpedantic -Werror)
set(compile_c ${CMAKE_C_COMPILER} -std=c11 -x c ${common})
set(compile_cxx ${CMAKE_CXX_COMPILER} -std=c++17 -x c++ ${common})
set(misuse ${CMAKE_CURRENT_SOURCE_DIR}/misuse.c)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/batchlas/*.h)

# Each header is a translation unit of its own.
foreach(header ${headers})
  get_filename_component(name ${header} NAME_WE)
  file(CONFIGURE OUTPUT alone/${name}.c CONTENT "#include <batchlas/${name}.h>\nint after_the_header;\n")
  list(APPEND units ${CMAKE_CURRENT_BINARY_DIR}/alone/${name}.c)
endforeach()

# Without -Werror: a mistake has to be an error for every user.
function(batchlas_must_not_compile name)
  foreach(language c cxx)
    add_test(NAME compile_${language}_refuses_${name} COMMAND ${compile_${language}} ${ARGN} ${misuse})
    set_tests_properties(compile_${language}_refuses_${name} PROPERTIES WILL_FAIL ON
                                                                        FIXTURES_REQUIRED control_${language})
  endforeach()
endfunction()

foreach(language c cxx)
  add_test(NAME compile_${language}_headers_alone COMMAND ${compile_${language}} ${strict} ${units})
  add_test(NAME compile_${language}_control COMMAND ${compile_${language}} ${strict} "-DLD=batchlas_ld(8)" ${misuse})
  set_tests_properties(compile_${language}_control PROPERTIES FIXTURES_SETUP control_${language})
endforeach()

if(BATCHLAS_WITH_CUDA)
  # The front end alone, for the device and for the host. It is slow, so it takes the header that includes all the
  # others, and those that have functions for kernels.
  set(cuda_units ${units})
  list(FILTER cuda_units INCLUDE REGEX "/(batchlas|kernel_view|slice|tags)[.]c$")
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cuda)
  add_test(NAME compile_cuda_headers_alone WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cuda
           COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 -x cu --cuda --Werror=all-warnings
                   -I${PROJECT_SOURCE_DIR}/include ${cuda_units})
endif()

foreach(tag batch ld stride inc nnz)
  string(TOUPPER ${tag} macro)
  batchlas_must_not_compile(bare_${tag} -D${macro}=4)
endforeach()
batchlas_must_not_compile(swapped_ld_and_stride "-DLD=batchlas_stride(16)" "-DSTRIDE=batchlas_ld(4)")
batchlas_must_not_compile(ld_for_inc "-DINC=batchlas_ld(2)")
batchlas_must_not_compile(batch_for_nnz "-DNNZ=batchlas_batch(6)")
batchlas_must_not_compile(unknown_entry_type -DENTRY=short)

add_test(NAME compile_cxx_refuses_a_large_matrix COMMAND ${compile_cxx} -DTOO_LARGE
                                                         ${PROJECT_SOURCE_DIR}/test/device/on_the_host.cpp)
set_tests_properties(compile_cxx_refuses_a_large_matrix PROPERTIES PASS_REGULAR_EXPRESSION "matrices of up to 8 x 8")

if(TARGET CUDA::nvrtc)
  add_executable(device_by_nvrtc device_by_nvrtc.c)
  target_link_libraries(device_by_nvrtc PRIVATE CUDA::nvrtc)
  add_test(NAME compile_device_by_nvrtc COMMAND device_by_nvrtc ${PROJECT_SOURCE_DIR}/include)
endif()
