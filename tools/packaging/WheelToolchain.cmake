# The toolchain of the wheels: conda-forge's Clang, LLVM and glibc 2.28.
# `tools/dev toolchain` installs them on first use, without root, which is how
# `pip install` of the sources works on a machine that has none of them.

# CMake reads this file again for each of its test projects.
if(NOT DEFINED ENV{CUBLAS_LINT_TOOLCHAIN})
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env "PYTHON=${Python3_EXECUTABLE}"
            ${CMAKE_CURRENT_LIST_DIR}/../dev toolchain
    OUTPUT_VARIABLE Folders
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(ENV{CUBLAS_LINT_TOOLCHAIN} "${Folders}")
endif()
string(REPLACE "\n" ";" Folders "$ENV{CUBLAS_LINT_TOOLCHAIN}")
list(POP_FRONT Folders Toolchain CudaHeaders)

set(CMAKE_C_COMPILER ${Toolchain}/bin/clang)
set(CMAKE_CXX_COMPILER ${Toolchain}/bin/clang++)
set(CMAKE_CXX_COMPILER_LAUNCHER ${Toolchain}/bin/ccache CACHE FILEPATH "")
set(CMAKE_SYSROOT ${Toolchain}/x86_64-conda-linux-gnu/sysroot)
list(PREPEND CMAKE_PREFIX_PATH ${Toolchain})
set(CUDA_INCLUDE_DIR ${CudaHeaders} CACHE PATH "")

# Clang's configuration files would add the toolchain to each program's RPATH.
set(CMAKE_C_FLAGS_INIT --no-default-config)
set(CMAKE_CXX_FLAGS_INIT --no-default-config)
foreach(Kind EXE SHARED MODULE)
  set(CMAKE_${Kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
endforeach()
