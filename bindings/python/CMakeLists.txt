# The Python extension. The build folder also gets links to the package's sources, so that it can be imported there.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(Threads REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/batchlas)
file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(_native MODULE ${sources})
set_target_properties(_native PROPERTIES PREFIX "" SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package}
                                         C_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(_native PRIVATE Py_LIMITED_API=0x030A0000
                                           BATCHLAS_WITH_CUDA=$<BOOL:${BATCHLAS_WITH_CUDA}>)
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(_native PRIVATE batchlas::batchlas Python::Module Threads::Threads)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _native LIBRARY DESTINATION batchlas COMPONENT python EXCLUDE_FROM_ALL)

set(cuda_major 0)
if(BATCHLAS_WITH_CUDA)
  set(cuda_major ${CUDAToolkit_VERSION_MAJOR})
endif()
file(CONFIGURE OUTPUT ${package}/_build.py CONTENT "CUDA_MAJOR = ${cuda_major}\n")
install(FILES ${package}/_build.py DESTINATION batchlas COMPONENT python EXCLUDE_FROM_ALL)

if(bundled_openblas) # see cmake/Lapack.cmake
  set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN/openblas)
  file(GLOB bundled ${bundled_openblas}/lib/*.so* ${bundled_openblas}-*.dist-info/licenses/*)
  install(FILES ${bundled} DESTINATION batchlas/openblas COMPONENT python EXCLUDE_FROM_ALL)
endif()

file(GLOB_RECURSE modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS batchlas/*.py)
foreach(module ${modules})
  get_filename_component(folder ${module} DIRECTORY)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()

if(BATCHLAS_TESTS)
  # In two parts, which can run side by side.
  set(pytest ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  add_test(NAME python COMMAND ${pytest} -k "not jax")
  add_test(NAME python_jax COMMAND ${pytest} -k jax)
  set_tests_properties(python python_jax PROPERTIES ENVIRONMENT
                                                    "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};OPENBLAS_NUM_THREADS=1")
  add_test(NAME python_wheel COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/wheel.sh ${Python_EXECUTABLE})
endif()
