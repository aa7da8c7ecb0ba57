file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_library(LintFlow STATIC ${Sources})
target_link_libraries(LintFlow PUBLIC LintApi UsesLLVMHeaders)
