file(GLOB Pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
list(FILTER Pages EXCLUDE REGEX "/README\\.md$")
add_custom_command(
  OUTPUT CheckDocs.inc
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/embed_docs.py
          CheckDocs.inc ${Pages}
  DEPENDS embed_docs.py ${Pages}
  VERBATIM)

file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_library(LintReport STATIC ${Sources} CheckDocs.inc)
# The files are small, and share most of their headers.
set_target_properties(LintReport PROPERTIES UNITY_BUILD ON
                                            UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(LintReport PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(LintReport
                           PRIVATE CUBLAS_LINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(LintReport PUBLIC UsesLLVMHeaders)
