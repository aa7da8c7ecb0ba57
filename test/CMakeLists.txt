find_package(GTest REQUIRED)

# add_unit_tests(Flow SOURCES SolverTest.cpp LIBRARIES LintFlow) builds
# FlowTests, which lit finds and runs.
function(add_unit_tests Name)
  cmake_parse_arguments(PARSE_ARGV 1 Arg "" "" "SOURCES;LIBRARIES")
  add_executable(${Name}Tests ${Arg_SOURCES})
  target_link_libraries(${Name}Tests PRIVATE ${Arg_LIBRARIES} GTest::gmock
                                             GTest::gtest_main)
  # Tests take longer to optimise than to run.
  target_compile_options(${Name}Tests PRIVATE -O0)
  set_target_properties(${Name}Tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${PROJECT_BINARY_DIR}/test/Unit)
endfunction()

file(CONFIGURE OUTPUT paths.json CONTENT [[{
  "llvm_bin": "@LLVM_TOOLS_BINARY_DIR@",
  "cuda_include": "@CUDA_INCLUDE_DIR@",
  "cc": "@CMAKE_C_COMPILER@",
  "cxx": "@CMAKE_CXX_COMPILER@"
}
]])

file(GLOB Suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(Suite ${Suites})
  cmake_path(GET Suite PARENT_PATH Folder)
  add_subdirectory(${Folder})
endforeach()
