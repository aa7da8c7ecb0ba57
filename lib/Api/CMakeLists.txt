set(Generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB TableInputs CONFIGURE_DEPENDS table/*.table generator/*.py)

add_custom_command(
  OUTPUT ${Generated}/Api/Data.inc ${Generated}/Api/Table.cpp
         ${Generated}/Api/Routines.inc
  COMMAND Python3::Interpreter -B -m generator table ${Generated}/Api
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${TableInputs}
  COMMENT "Generating the API table")

add_library(LintApi STATIC Api.cpp ${Generated}/Api/Table.cpp)
target_include_directories(LintApi PUBLIC ${Generated})
# The shim links this library, and must not need the C++ runtime.
target_compile_options(LintApi PRIVATE -fno-exceptions -fno-rtti
                                       -U_GLIBCXX_ASSERTIONS)
set_target_properties(LintApi PROPERTIES CXX_VISIBILITY_PRESET hidden)
