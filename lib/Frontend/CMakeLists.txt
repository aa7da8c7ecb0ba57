add_library(
  LintFrontend STATIC
  BodyPolicy.cpp
  Calls.cpp
  Cleanups.cpp
  Containers.cpp
  Emitter.cpp
  Expressions.cpp
  Holders.cpp
  Lower.cpp
  ModuleBuilder.cpp
  Objects.cpp
  SharedPointers.cpp
  SourceText.cpp
  Statements.cpp
  Types.cpp)
# Clang's AST headers take longer to compile than all of these files together.
set_target_properties(LintFrontend PROPERTIES UNITY_BUILD ON
                                              UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(LintFrontend PUBLIC LintFlow UsesClang)
