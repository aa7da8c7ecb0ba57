file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_executable(cublas-lint ${Sources})
target_link_libraries(cublas-lint PRIVATE LintDriver)
target_compile_definitions(cublas-lint
                           PRIVATE CUBLAS_LINT_VERSION="${PROJECT_VERSION}")
install(TARGETS cublas-lint COMPONENT linter)
