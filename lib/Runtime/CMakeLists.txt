file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
add_library(cublas-shim SHARED ${Sources})
target_include_directories(cublas-shim SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
target_link_libraries(cublas-shim PRIVATE LintApi ${CMAKE_DL_LIBS})

# Optimised in every kind of build: dlsym must forward by a tail call.
target_compile_options(
  cublas-shim PRIVATE -O2 -fno-exceptions -fno-rtti -fno-threadsafe-statics
                      -fno-plt -ftls-model=initial-exec -U_GLIBCXX_ASSERTIONS)
# Only whole-program LTO joins the checks of a call into one run of code.
target_compile_options(cublas-shim
                       PRIVATE $<$<CXX_COMPILER_ID:Clang>:-flto=full>)
# Nothing of the C++ runtime is used, so --as-needed leaves it out.
target_link_options(cublas-shim PRIVATE -O2 LINKER:--no-undefined,--as-needed
                    LINKER:--exclude-libs,ALL)
set_target_properties(
  cublas-shim
  PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON
             CXX_VISIBILITY_PRESET hidden
             VISIBILITY_INLINES_HIDDEN ON)
