// Headers that a build generates from a template, such as config.h.in.

#ifndef CUBLAS_LINT_DRIVER_PROJECT_TEMPLATES_H
#define CUBLAS_LINT_DRIVER_PROJECT_TEMPLATES_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace cublas_lint::driver {

/// The path of the header that the file at Path is a template for, or "".
std::string generatedFrom(llvm::StringRef Path);

/// The header as a build with no options would write it. A line that needs a
/// value from the build is left out, so that its macro stays unknown.
std::string fillTemplate(llvm::StringRef Text);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PROJECT_TEMPLATES_H
