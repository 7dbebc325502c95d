# Keeps names that are not the library's own out of the archive, and all but the public ones out of a shared library.
if(BUILD_SHARED_LIBS)
  set_target_properties(batchlas PROPERTIES VERSION ${PROJECT_VERSION} INSTALL_RPATH_USE_LINK_PATH ON
                                            SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(BATCHLAS_TESTS OR BATCHLAS_PYTHON) # they call internal functions
    return()
  endif()
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/batchlas/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(names "")
  foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\n[a-z][a-zA-Z0-9_ ]* \\**batchlas_[a-z0-9_]+\\(" declarations "${text}")
    list(FILTER declarations EXCLUDE REGEX "^\nstatic")
    list(TRANSFORM declarations REPLACE ".*[ *](batchlas_[a-z0-9_]+)\\($" "\\1")
    list(APPEND names ${declarations})
  endforeach()
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${names}; local: *; };\n")
  target_link_options(batchlas PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
elseif(BATCHLAS_WITH_CUDA)
  # nvcc gives some of what is in anonymous namespaces external linkage, and NVTX's header defines globals.
  add_custom_command(
    TARGET batchlas POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --wildcard --localize-symbol=*_GLOBAL__N_* --localize-symbol=nvtx*
            --localize-symbol=*Nvtx2* $<TARGET_FILE:batchlas>
    VERBATIM)
endif()
