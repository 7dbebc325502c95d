# Installs the library and its headers, with a CMake package and a pkg-config file.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/batchlas)

install(TARGETS batchlas batchlas_device EXPORT batchlas-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/batchlas TYPE INCLUDE)
set(fortran_folder ${CMAKE_INSTALL_DATADIR}/batchlas/fortran)
install(DIRECTORY bindings/fortran/ DESTINATION ${fortran_folder} FILES_MATCHING PATTERN *.f90 PATTERN *.inc)
install(FILES LICENSE TYPE DOC)

install(EXPORT batchlas-targets NAMESPACE batchlas:: DESTINATION ${package_folder})
configure_package_config_file(cmake/batchlas-config.cmake.in batchlas-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS fortran_folder)
write_basic_package_version_file(batchlas-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/batchlas-config.cmake ${PROJECT_BINARY_DIR}/batchlas-config-version.cmake
              cmake/batchlas-fortran.cmake DESTINATION ${package_folder})

# The library is static by default, so its dependencies belong in Libs itself.
set(pc_dependencies "")
if(BATCHLAS_WITH_CUDA)
  list(APPEND pc_dependencies -L${CUDAToolkit_LIBRARY_DIR} -Wl,-rpath,${CUDAToolkit_LIBRARY_DIR} -lcusolver
       -lcusparse -lcublas -lcudart -ldl)
endif()
if(BATCHLAS_HOST)
  list(APPEND pc_dependencies ${BATCHLAS_LAPACKE_LIBRARY} ${BATCHLAS_CBLAS_LIBRARY})
endif()
list(JOIN pc_dependencies " " pc_dependencies)
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH pc_datadir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_DATADIR})
configure_file(cmake/batchlas.pc.in batchlas.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/batchlas.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
