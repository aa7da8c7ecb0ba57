file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_library(LintIR STATIC ${Sources})
target_link_libraries(LintIR PUBLIC LintApi UsesLLVMHeaders)
