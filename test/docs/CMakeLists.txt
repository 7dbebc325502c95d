add_test(NAME reference COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reference.sh)

# The manual's samples in C, CUDA and Fortran. The Python package's tests run those in Python.
find_package(MPI QUIET COMPONENTS C)
find_package(Python QUIET COMPONENTS Interpreter)
if(NOT (BATCHLAS_WITH_CUDA AND MPI_C_FOUND AND Python_FOUND AND TARGET batchlas::fortran))
  message(NOTICE "Skipping the manual's samples, which need nvcc, MPI, Python and gfortran")
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(samples samples.c samples.cpp samples.cu samples.f90)
add_custom_command(
  OUTPUT ${samples}
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/samples.py ${CMAKE_CURRENT_BINARY_DIR} ${pages}
  DEPENDS samples.py ${pages}
  VERBATIM)
add_library(manual_samples OBJECT ${samples})
target_include_directories(manual_samples PRIVATE .)
target_link_libraries(manual_samples PRIVATE batchlas::batchlas batchlas::fortran MPI::MPI_C CUDA::cudart)
target_compile_options(manual_samples PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:-Wno-unused;-Wno-missing-field-initializers>"
                                              "$<$<COMPILE_LANGUAGE:CUDA>:--diag-suppress=177,550>")
target_compile_definitions(manual_samples PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
set_target_properties(manual_samples PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # fragments are not for the linter
