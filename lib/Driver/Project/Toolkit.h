// Where the headers are: CUDA's, Clang's and this tool's own.
#ifndef CUBLAS_LINT_DRIVER_PROJECT_TOOLKIT_H
#define CUBLAS_LINT_DRIVER_PROJECT_TOOLKIT_H

#include "Driver/Project/Command.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace cublas_lint::driver {

/// The CUDA headers. No program or library of the toolkit is needed.
struct Toolkit {
  std::string RuntimeFolder;
  /// That and those of the parts installed apart, in the order to search.
  std::vector<std::string> Folders;
  unsigned Major = 0, Minor = 0;
};

/// The toolkit at CudaPath, if that is given. Otherwise the one that Compile
/// uses, the one that this machine has, or NVIDIA's wheels.
llvm::Expected<Toolkit> findToolkit(const Command &Compile,
                                    llvm::StringRef CudaPath = "");

/// Such as "13.1 in /usr/local/cuda/include".
std::string describeCublas(const Toolkit &Cuda);

const std::string &executablePath();

/// The folder that holds this program's bin, lib and share.
const std::string &installPrefix();

/// The resource folder of the Clang library in use.
const std::string &resourceFolder();

/// The headers that make code for nvcc and gcc parse.
const std::string &compatibilityFolder();

} // namespace cublas_lint::driver

#endif
