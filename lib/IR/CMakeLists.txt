# Builds with tests check the invariants of the IR, the engine and the checks.
# Code that includes Clang's headers must be built as Clang itself was.
add_library(WithAsserts INTERFACE)
target_compile_options(WithAsserts INTERFACE $<$<BOOL:${BUILD_TESTING}>:-UNDEBUG>)

file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_library(LintIR STATIC ${Sources})
target_link_libraries(LintIR PUBLIC LintApi UsesLLVMHeaders)
target_link_libraries(LintIR PRIVATE WithAsserts)
