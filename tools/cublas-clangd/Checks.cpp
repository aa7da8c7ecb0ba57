// Turns the cuBLAS checks on, with no configuration.

#include "Hooks.h"

#include "Driver/Project/CheckGlobs.h"

#include "clang-tidy/ClangTidyOptions.h"

using namespace llvm;

namespace cublas_lint::clangd {

std::optional<bool> isFastTidyCheck(StringRef Check) {
  return Check.starts_with("cublas-") ? true : real::isFastTidyCheck(Check);
}

TidyOptions getTidyOptionsForFile(TidyProvider Provider, StringRef File) {
  TidyOptions Options = real::getTidyOptionsForFile(Provider, File);
  std::string List = Options.Checks.value_or("");
  for (StringRef Name : driver::enabledChecks(driver::withDefaultChecks(List)))
    List += "," + Name.str();
  Options.Checks = List;
  return Options;
}

} // namespace cublas_lint::clangd
