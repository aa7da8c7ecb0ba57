# Programs find these headers relative to themselves, built or installed.
set(Compatibility share/cublas-lint/include)
foreach(Header __cublas_lint_compatibility.h complex.h omp.h shadow/cuda.h)
  configure_file(include/${Header}
                 ${PROJECT_BINARY_DIR}/${Compatibility}/${Header} COPYONLY)
endforeach()
install(DIRECTORY include/ DESTINATION ${Compatibility} COMPONENT linter)

add_library(LintFlags STATIC CheckGlobs.cpp Command.cpp Flags.cpp Paths.cpp
                             Toolkit.cpp)
target_link_libraries(LintFlags PUBLIC UsesClang ${CMAKE_DL_LIBS})
set_property(
  SOURCE Toolkit.cpp
  PROPERTY COMPILE_DEFINITIONS
           CUBLAS_LINT_CUDA_INCLUDE_DIR="${CUDA_INCLUDE_DIR}"
           CUBLAS_LINT_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

add_library(
  LintDriver STATIC
  BodyEnd.cpp
  Cache.cpp
  Configuration.cpp
  Database.cpp
  Files.cpp
  Groups.cpp
  IncludeGuess.cpp
  Lint.cpp
  Modules.cpp
  Outline.cpp
  Parse.cpp
  Preambles.cpp
  Project.cpp
  RecordingFileSystem.cpp
  Workers.cpp)
target_link_libraries(LintDriver PUBLIC LintChecks LintFlags LintFrontend
                                        LintReport)

# Precompiled headers depend on these files, and outlive changes to others.
set(PreambleSources ${PROJECT_VERSION})
foreach(Source Driver/BodyEnd.cpp Driver/Parse.cpp Driver/Records.h
               Frontend/BodyPolicy.cpp Frontend/SourceText.cpp)
  set(Source ${PROJECT_SOURCE_DIR}/lib/${Source})
  file(MD5 ${Source} Hash)
  string(APPEND PreambleSources ${Hash})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${Source})
endforeach()
set_property(
  SOURCE Preambles.cpp
  PROPERTY COMPILE_DEFINITIONS CUBLAS_LINT_PREAMBLE_SOURCES="${PreambleSources}")
