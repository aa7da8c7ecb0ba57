// Turns the cuBLAS checks on, with no configuration.

#include "Hooks.h"

#include "Checks/Analysis.h"
#include "Driver/Project/CheckGlobs.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cublas_lint::clangd {
namespace {

/// List, followed by the cuBLAS checks that it means to cublas-lint.
std::string withCublasChecks(std::string List) {
  std::vector<std::string> Globs = driver::splitGlobs(List);
  // clangd ends every list with the checks that it cannot run.
  erase_if(Globs, [](StringRef Glob) {
    return Glob.consume_front("-") && !Glob.starts_with("cublas") &&
           !Glob.starts_with("*");
  });
  for (StringRef Name : checks::checkNames())
    if (driver::isCheckEnabled(Globs, Name))
      List += "," + Name.str();
  return List;
}

} // namespace

std::optional<bool> isFastTidyCheck(StringRef Check) {
  return Check.starts_with("cublas-") ? true : real::isFastTidyCheck(Check);
}

TidyOptions getTidyOptionsForFile(TidyProvider Provider, StringRef File) {
  TidyOptions Options = real::getTidyOptionsForFile(Provider, File);
  Options.Checks = withCublasChecks(Options.Checks.value_or(""));
  return Options;
}

} // namespace cublas_lint::clangd
