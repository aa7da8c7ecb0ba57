cmake_minimum_required(VERSION 3.22)
project(cublas-lint VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

option(BUILD_TESTING "Build the tests, which need GoogleTest" ON)
option(CUBLAS_LINT_STATIC_LLVM "Make programs that need only the C library" OFF)

include(GNUInstallDirs)
find_package(LLVM 22.1 REQUIRED CONFIG)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/clang)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_path(CUDA_INCLUDE_DIR cublas_v2.h REQUIRED HINTS /usr/local/cuda/include)

if(CUBLAS_LINT_STATIC_LLVM)
  include(tools/packaging/StaticLLVM.cmake)
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR}/lib)

# For libraries whose users choose between the shared and the static LLVM.
add_library(UsesLLVMHeaders INTERFACE)
target_include_directories(UsesLLVMHeaders SYSTEM INTERFACE
                           ${LLVM_INCLUDE_DIRS})
add_library(UsesLLVM INTERFACE)
target_link_libraries(UsesLLVM INTERFACE LLVM UsesLLVMHeaders)
add_library(UsesClang INTERFACE)
target_include_directories(UsesClang SYSTEM INTERFACE ${CLANG_INCLUDE_DIRS})
target_link_libraries(UsesClang INTERFACE clang-cpp UsesLLVM)

file(GLOB Components CONFIGURE_DEPENDS lib/*/CMakeLists.txt
     tools/*/CMakeLists.txt)
foreach(Component ${Components})
  cmake_path(GET Component PARENT_PATH Folder)
  add_subdirectory(${Folder})
endforeach()
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
