// From a command for nvcc, gcc or Clang to one with which Clang parses the host
// side of the same file. The library LintFlags; it needs no AST.
#ifndef CUBLAS_LINT_DRIVER_PROJECT_FLAGS_H
#define CUBLAS_LINT_DRIVER_PROJECT_FLAGS_H

#include "Driver/Project/Command.h"
#include "Driver/Project/Toolkit.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cublas_lint::driver {

/// Among the arguments of a file that nvcc would compile. See NvccMacro.h for
/// why it is not __NVCC__ itself.
inline constexpr llvm::StringLiteral CompiledByNvcc = "-D__CUBLAS_LINT_NVCC";

/// The compiler and its options, without the file. Files that parse alike get
/// equal arguments, which hold in any working directory.
std::vector<std::string> clangArguments(const Command &Compile,
                                        const Toolkit &Cuda);

/// All steps in one; the result ends with "-c" and the file. CommandLine may
/// be empty. Fails if there are no CUDA headers.
llvm::Expected<std::vector<std::string>>
translateCommand(llvm::ArrayRef<std::string> CommandLine,
                 llvm::StringRef Directory, llvm::StringRef File,
                 llvm::StringRef CudaPath = "");

} // namespace cublas_lint::driver

#endif
