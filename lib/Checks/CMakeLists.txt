file(GLOB_RECURSE  Sources CONFIGURE_DEPENDS *.cpp)
add_library(LintChecks STATIC ${Sources})
# The checks are small, and share all their headers.
set_target_properties(LintChecks PROPERTIES UNITY_BUILD ON
                                            UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(LintChecks PUBLIC LintFlow LintReport)
target_link_libraries(LintChecks PRIVATE WithAsserts)
