file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
add_library(LintFlow STATIC ${Sources})
target_link_libraries(LintFlow PUBLIC LintIR LintModels)
# These files share nearly all their headers.
set_target_properties(LintFlow PROPERTIES UNITY_BUILD ON
                                          UNITY_BUILD_BATCH_SIZE 7)
target_link_libraries(LintFlow PRIVATE WithAsserts)
