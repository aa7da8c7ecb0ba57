# Read by CPack for each generator. Two .deb files may not share a file, while a
# tarball is used alone.
if(CPACK_GENERATOR STREQUAL DEB)
  set(CPACK_COMPONENTS_ALL linter runtime)
else()
  set(CPACK_COMPONENTS_ALL ${CPACK_CUBLAS_LINT_TARBALLS})
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
