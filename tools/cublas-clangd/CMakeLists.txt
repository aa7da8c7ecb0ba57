if(NOT TARGET clangdMain)
  message(WARNING "This LLVM lacks clangd's libraries: no cublas-clangd")
  return()
endif()

file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_executable(cublas-clangd ${Sources})

# By file, because these two targets would bring in gRPC and a second, static
# copy of Clang. Nothing refers to a tweak: each registers itself.
target_link_libraries(
  cublas-clangd
  PRIVATE LintTidy
          LintFlags
          $<TARGET_FILE:clangdMain>
          -Wl,--whole-archive
          $<TARGET_FILE:clangDaemonTweaks>
          -Wl,--no-whole-archive
          clangDaemon)

# Hooks.h names the functions of clangd that this program stands in front of.
set_property(
  DIRECTORY
  APPEND
  PROPERTY CMAKE_CONFIGURE_DEPENDS Hooks.h)
file(READ Hooks.h Hooks)
string(REGEX REPLACE "\"[ \n]+\"" "" Hooks "${Hooks}")
string(REGEX MATCHALL "_Z[A-Za-z0-9_]+" Symbols "${Hooks}")
list(TRANSFORM Symbols PREPEND LINKER:--wrap=)
target_link_options(cublas-clangd PRIVATE ${Symbols})
