// A compile database is data. Clang's driver acts on some options as soon as it
// reads them: -MJ writes a file, and --offload-arch=native runs a program.

#ifndef CUBLAS_LINT_TOOLS_CUBLAS_CLANGD_SAFEOPTIONS_H
#define CUBLAS_LINT_TOOLS_CUBLAS_CLANGD_SAFEOPTIONS_H

#include <string>
#include <vector>

namespace cublas_lint::clangd {

/// Removes each option with a value, unless it is known only to shape the
/// parse. CommandLine starts with the compiler.
void keepSafeOptions(std::vector<std::string> &CommandLine);

} // namespace cublas_lint::clangd

#endif // CUBLAS_LINT_TOOLS_CUBLAS_CLANGD_SAFEOPTIONS_H
