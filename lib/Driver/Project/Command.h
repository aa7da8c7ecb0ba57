// What a compile command says about how its file parses on the host side.
//
// A command is data. Only options known to change the parse are kept, so none
// that names a program, a plugin or an output ever reaches Clang.
#ifndef CUBLAS_LINT_DRIVER_PROJECT_COMMAND_H
#define CUBLAS_LINT_DRIVER_PROJECT_COMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace cublas_lint::driver {

enum class Language : std::uint8_t { Other, C, Cxx, Cuda };

/// By its extension; headers too.
Language languageOf(llvm::StringRef File);
bool isHeader(llvm::StringRef File);

/// Defined only while a CUDA compiler reads CUDA.
bool isCudaCompilerMacro(llvm::StringRef Macro);

/// Whether this option of NVIDIA's HPC compilers makes malloc and new return
/// managed memory, as -gpu=managed does.
bool makesHeapManaged(llvm::StringRef Option);

/// Paths are absolute.
struct Command {
  std::string File;
  Language Lang = Language::Other;
  std::string Compiler;
  std::string Standard; ///< "c++17", or empty.
  std::vector<std::string> QuoteFolders, Folders, SystemFolders;
  std::vector<std::string> ForcedIncludes;
  std::vector<std::string> Flags; ///< Macros and dialect, as Clang spells them.
  std::string CudaPath;
  std::string Output;
  bool Links = true;
  bool ManagesHeap = false;
  std::vector<unsigned> Architectures; ///< The GPUs it names, as in sm_90.
  std::vector<std::string> UnreadOptionFiles;
  /// What it was read from.
  std::vector<std::string> Words;
  std::string Directory;

  /// Reads more options of nvcc, gcc or Clang.
  void append(llvm::ArrayRef<std::string> Options, llvm::StringRef Directory);

  /// By file first.
  auto operator<=>(const Command &) const = default;
};

bool isNvcc(llvm::ArrayRef<std::string> CommandLine);

Command readCommand(llvm::ArrayRef<std::string> CommandLine,
                    llvm::StringRef Directory, llvm::StringRef File);

} // namespace cublas_lint::driver

#endif
