# Programs find these headers relative to themselves, built or installed.
set(Compatibility share/cublas-lint/include)
foreach(Header __cublas_lint_compatibility.h complex.h omp.h shadow/cuda.h)
  configure_file(include/${Header}
                 ${PROJECT_BINARY_DIR}/${Compatibility}/${Header} COPYONLY)
endforeach()
install(DIRECTORY include/ DESTINATION ${Compatibility} COMPONENT linter)

add_library(LintFlags STATIC Command.cpp Flags.cpp Paths.cpp Toolkit.cpp)
target_link_libraries(LintFlags PUBLIC UsesClang ${CMAKE_DL_LIBS})
set_property(
  SOURCE Toolkit.cpp
  PROPERTY COMPILE_DEFINITIONS
           CUBLAS_LINT_CUDA_INCLUDE_DIR="${CUDA_INCLUDE_DIR}"
           CUBLAS_LINT_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
