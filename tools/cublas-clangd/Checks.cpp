// Turns the cuBLAS checks on, with no configuration.

#include "Hooks.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cublas_lint::clangd {
namespace {

/// As for cublas-lint, a list such as "-*,bugprone-*" that enables none of
/// these checks by name was written with no thought of them, and leaves them
/// on.
std::string withCublasChecks(StringRef List) {
  SmallVector<StringRef> Globs;
  SplitString(List, Globs, ", \t\r\n");
  auto *AfterReset = find(reverse(Globs), "-*").base();
  auto Enables = [](StringRef Glob) { return !Glob.starts_with("-"); };
  auto Chooses = [](StringRef Glob) { return Glob.starts_with("cublas"); };
  bool IgnoresReset =
      none_of(Globs, Chooses) && std::any_of(AfterReset, Globs.end(), Enables);
  Globs.insert(IgnoresReset ? AfterReset : Globs.begin(), "cublas-*");
  return join(Globs, ",");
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
