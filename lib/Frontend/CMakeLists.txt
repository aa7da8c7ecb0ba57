file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
add_library(LintFrontend STATIC ${Sources})
# Clang's AST headers take longer to compile than all of these files together.
set_target_properties(LintFrontend PROPERTIES UNITY_BUILD ON
                                              UNITY_BUILD_BATCH_SIZE 0)
# The matchers' headers are heavy too, and their macros leave parameters unused.
set_source_files_properties(
  Match/Calls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                             COMPILE_OPTIONS -Wno-unused-parameter)
target_link_libraries(LintFrontend PUBLIC LintIR UsesClang)
