# The installed tree and the packages. The programs find their other files
# relative to themselves, so the layout is that of the build folder.

include(CMakePackageConfigHelpers)
set(PackageFolder share/cmake/CublasLint)
configure_file(CublasLintConfig.cmake
               ${PROJECT_BINARY_DIR}/${PackageFolder}/CublasLintConfig.cmake COPYONLY)
write_basic_package_version_file(
  ${PROJECT_BINARY_DIR}/${PackageFolder}/CublasLintConfigVersion.cmake
  COMPATIBILITY SameMinorVersion
  ARCH_INDEPENDENT)

# Each shell finds these by itself under a prefix such as /usr or ~/.local.
set(Shells bash zsh fish)
set(Scripts bash-completion/completions/cublas-lint zsh/site-functions/_cublas-lint
            fish/vendor_completions.d/cublas-lint.fish)
list(TRANSFORM Scripts PREPEND ${PROJECT_BINARY_DIR}/share/)
foreach(Shell Script IN ZIP_LISTS Shells Scripts)
  cmake_path(GET Script PARENT_PATH Folder)
  file(MAKE_DIRECTORY ${Folder})
  add_custom_command(
    OUTPUT ${Script}
    COMMAND cublas-lint --completion ${Shell} > ${Script}
    DEPENDS cublas-lint
    VERBATIM)
endforeach()
add_custom_target(completions ALL DEPENDS ${Scripts})

# install_in(COMPONENT FOLDER WHAT...) takes WHAT as install() does. Everything is
# also in the component "complete", which is the full tarball.
function(install_in Component Folder)
  install(${ARGN} DESTINATION ${Folder} COMPONENT complete EXCLUDE_FROM_ALL)
  # pip puts a wheel's scripts in the environment's bin, and its data beside that.
  if(SKBUILD AND Folder STREQUAL bin)
    set(Folder ${SKBUILD_SCRIPTS_DIR})
  elseif(SKBUILD)
    set(Folder ${SKBUILD_DATA_DIR}/${Folder})
  endif()
  install(${ARGN} DESTINATION ${Folder} COMPONENT ${Component})
endfunction()

# The LLVM that was built against may be outside the loader's path.
file(REAL_PATH ${LLVM_LIBRARY_DIR}/libclang-cpp.so ClangLibrary)
cmake_path(GET ClangLibrary PARENT_PATH ClangFolder)

function(install_built Component Folder Target)
  if(TARGET ${Target})
    install_in(${Component} ${Folder} TARGETS ${Target})
    if(Component STREQUAL linter
       AND NOT ClangFolder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
      set_property(TARGET ${Target} PROPERTY INSTALL_RPATH ${ClangFolder})
    endif()
  endif()
endfunction()

set(Root ${PROJECT_SOURCE_DIR})
install_built(linter bin cublas-lint)
if(CUBLAS_LINT_STATIC_LLVM)
  # No plugin: it must share its LLVM with the clang-tidy that loads it.
  install_built(clangd bin cublas-clangd)
  install_in(linter share/doc/cublas-lint FILES NOTICE)
else()
  install_built(linter bin cublas-clangd)
  install_built(linter lib cublas-tidy)
endif()
install_in(linter share DIRECTORY ${PROJECT_BINARY_DIR}/share/)
install_in(linter share/doc/cublas-lint DIRECTORY ${Root}/docs)
install_in(linter share/doc/cublas-lint FILES ${Root}/README.md ${Root}/LICENSE)

install_built(runtime bin cublas-confirm)
install_built(runtime lib cublas-shim)
install_built(runtime lib cublas-shim-static)
install_in(runtime lib FILES
           ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cublas-shim-static.options)
install_in(runtime include DIRECTORY ${PROJECT_BINARY_DIR}/include/)
install_in(runtime share/doc/cublas-lint-runtime FILES ${Root}/LICENSE)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND NOT CUBLAS_LINT_STATIC_LLVM)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/Components.cmake)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The cublas-lint project"
    CACHE STRING "The maintainer of the packages")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds misuse of NVIDIA cuBLAS")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(Release ${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_FILE_NAME cublas-lint-${Release})
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_ARCHIVE_COMPLETE_FILE_NAME cublas-lint-${Release})
set(CPACK_ARCHIVE_RUNTIME_FILE_NAME cublas-lint-runtime-${Release})
set(CPACK_CUBLAS_LINT_TARBALLS complete runtime)
if(CUBLAS_LINT_STATIC_LLVM)
  set(CPACK_CUBLAS_LINT_TARBALLS complete)
  set(CPACK_PACKAGE_FILE_NAME cublas-lint-standalone-${Release})
  set(CPACK_ARCHIVE_COMPLETE_FILE_NAME ${CPACK_PACKAGE_FILE_NAME})
endif()

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_LINTER_PACKAGE_NAME cublas-lint)
set(CPACK_DEBIAN_LINTER_DESCRIPTION
    "The linter, its clang-tidy plugin and clangd with its checks.")
# What no shared library shows: parsing needs Clang's and the system's headers.
set(CPACK_DEBIAN_LINTER_PACKAGE_DEPENDS
    "libclang-common-${LLVM_VERSION_MAJOR}-dev, libstdc++-12-dev | libstdc++-dev"
)
set(CPACK_DEBIAN_LINTER_PACKAGE_RECOMMENDS "cublas-lint-runtime, git")
set(CPACK_DEBIAN_LINTER_PACKAGE_SUGGESTS clang-tidy-${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME cublas-lint-runtime)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
    "cublas-confirm and its shim, which check the calls of a running program.")
include(CPack)
