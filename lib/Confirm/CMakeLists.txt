# GPU nodes have no LLVM, so its parts are linked statically. They name
# libraries that this program does not call, which --as-needed leaves out.
llvm_map_components_to_libnames(StaticLLVM Symbolize Object Demangle Support)

add_library(
  LintConfirm STATIC
  Describe.cpp
  Launch.cpp
  Log.cpp
  Places.cpp
  Print.cpp
  Signs.cpp
  Symbolize.cpp
  Verdict.cpp)
target_link_libraries(LintConfirm PUBLIC LintApi LintReport ${StaticLLVM})
target_link_options(LintConfirm INTERFACE LINKER:--as-needed,--gc-sections)
