# find_package(CublasLint) defines the target CublasLint::cublas-lint, and
#
#   cublas_lint_add_target(<name> [ALL] [PATHS <path>...] [OPTIONS <option>...])
#
# which adds a target that lints PATHS, by default the project's source folder.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(CublasLint_FOUND FALSE)
  set(CublasLint_NOT_FOUND_MESSAGE "CublasLint needs CMake 3.20 or later")
  return()
endif()

if(NOT TARGET CublasLint::cublas-lint)
  get_filename_component(_cublas_lint ../../../bin/cublas-lint ABSOLUTE
                         BASE_DIR "${CMAKE_CURRENT_LIST_DIR}")
  add_executable(CublasLint::cublas-lint IMPORTED)
  set_property(TARGET CublasLint::cublas-lint PROPERTY IMPORTED_LOCATION
                                                       "${_cublas_lint}")
  unset(_cublas_lint)
endif()

function(_cublas_lint_export_commands Folder)
  get_directory_property(Targets DIRECTORY "${Folder}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${Targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(Children DIRECTORY "${Folder}" SUBDIRECTORIES)
  foreach(Child ${Children})
    _cublas_lint_export_commands("${Child}")
  endforeach()
endfunction()

function(cublas_lint_add_target Name)
  cmake_parse_arguments(PARSE_ARGV 1 Arg ALL "" "PATHS;OPTIONS")
  if(DEFINED Arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cublas_lint_add_target: unknown arguments: "
                        "${Arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "cublas_lint_add_target needs compile_commands.json, "
                        "which only the Ninja and Makefile generators write")
  endif()
  if(NOT DEFINED Arg_PATHS)
    set(Arg_PATHS "${PROJECT_SOURCE_DIR}")
  endif()
  set(All "")
  if(Arg_ALL)
    set(All ALL)
  endif()

  # Deferred, to reach the targets before this call and after it.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL
                 _cublas_lint_export_commands "${CMAKE_SOURCE_DIR}")
  add_custom_target(
    ${Name} ${All}
    COMMAND CublasLint::cublas-lint -p "${CMAKE_BINARY_DIR}" ${Arg_PATHS}
            ${Arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Running cublas-lint"
    USES_TERMINAL VERBATIM)
endfunction()
