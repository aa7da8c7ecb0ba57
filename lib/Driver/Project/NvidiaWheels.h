// The CUDA headers that NVIDIA publishes as Python wheels, one for each part of
// the toolkit. pip unpacks CUDA 12's into nvidia/PART/include, and all of CUDA
// 13's into nvidia/cu13/include.
#ifndef CUBLAS_LINT_DRIVER_PROJECT_NVIDIAWHEELS_H
#define CUBLAS_LINT_DRIVER_PROJECT_NVIDIAWHEELS_H

#include "Driver/Project/Toolkit.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>

namespace cublas_lint::driver {

/// The include folder of a wheel of the CUDA runtime, by preference one that
/// lacks no other part. Place is a Python environment, its site-packages or the
/// nvidia folder in that; without it, the environments in use are searched.
std::optional<std::string> findRuntimeWheel(llvm::StringRef Place = "");

bool isInWheel(llvm::StringRef IncludeFolder);

/// Adds to Cuda, whose runtime is a wheel's, the wheels beside that one. What
/// a parse still lacks is taken from other environments, or from Spare. The
/// error gives the command that installs the rest.
llvm::Error addOtherWheels(Toolkit &Cuda, llvm::ArrayRef<std::string> Spare);

/// A command that installs all the headers where they will be found.
std::string commandToGetHeaders();

} // namespace cublas_lint::driver

#endif
