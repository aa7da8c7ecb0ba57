# Links LLVM, Clang, their compression libraries and the C++ runtime into each
# program, which then needs only the C library.
#
# LLVM's CMake files make every Clang library depend on the shared libLLVM and
# libclang-cpp. So those targets are pointed at linker scripts that name the
# archives, and no other CMake file has to know how LLVM is linked.

function(link_archives_for Target)
  list(JOIN ARGN "\"\n\"" Archives)
  string(MAKE_C_IDENTIFIER ${Target} Name)
  set(Script ${PROJECT_BINARY_DIR}/archives/${Name}.ld)
  file(CONFIGURE OUTPUT ${Script} CONTENT "GROUP(\"${Archives}\")\n")
  set_target_properties(${Target} PROPERTIES IMPORTED_LOCATION ${Script}
                                             IMPORTED_LOCATION_RELEASE ${Script})
endfunction()

file(GLOB LLVMArchives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
file(GLOB ClangArchives ${LLVM_LIBRARY_DIR}/libclang*.a)
# These are not part of libclang-cpp, and their users link them by name.
list(FILTER ClangArchives EXCLUDE REGEX "/libclang(Tidy|Daemon|d)[^/]*$")
find_library(ZlibArchive libz.a REQUIRED)
find_library(ZstdArchive libzstd.a REQUIRED)

link_archives_for(LLVM ${LLVMArchives} ${ZlibArchive} ${ZstdArchive})
link_archives_for(clang-cpp ${ClangArchives})
link_archives_for(ZLIB::ZLIB ${ZlibArchive})
link_archives_for(zstd::libzstd_shared ${ZstdArchive})

set(CMAKE_SKIP_RPATH ON)
# Before glibc 2.34 these three are libraries of their own.
link_libraries(pthread dl rt)
add_link_options(-static-libstdc++ -static-libgcc
                 LINKER:--as-needed,--gc-sections)

# No LLVM is installed where the programs will run, so they bring its headers.
file(COPY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include
     DESTINATION ${PROJECT_BINARY_DIR}/share/cublas-lint/clang)
