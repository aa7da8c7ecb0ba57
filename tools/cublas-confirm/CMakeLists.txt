add_executable(cublas-confirm Main.cpp)
target_compile_definitions(cublas-confirm
                           PRIVATE CUBLAS_LINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(cublas-confirm PRIVATE LintConfirm)
add_dependencies(cublas-confirm cublas-shim cublas-shim-static)
