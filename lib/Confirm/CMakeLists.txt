# GPU nodes have no LLVM, so its parts are linked statically. They name
# libraries that this program does not call, which --as-needed leaves out.
llvm_map_components_to_libnames(StaticLLVM Symbolize Object Demangle Support)

# Debian's LLVM is built for the C and C++ libraries of its own release, which
# are newer than those of many clusters. Then the program takes them along.
if(LLVM_TOOLS_BINARY_DIR MATCHES "^/usr/lib/llvm-")
  execute_process(
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-config --link-static --libfiles
            symbolize COMMAND_ERROR_IS_FATAL ANY
    OUTPUT_VARIABLE StaticLLVM)
  separate_arguments(StaticLLVM UNIX_COMMAND "${StaticLLVM} -static -lz -lzstd")
endif()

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
set_target_properties(LintConfirm PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(LintConfirm PUBLIC LintApi LintReport ${StaticLLVM})
target_link_options(LintConfirm INTERFACE LINKER:--as-needed,--gc-sections)
