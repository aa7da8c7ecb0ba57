#include "Driver/Project/CheckGlobs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace cublas_lint::driver {

std::vector<std::string> splitGlobs(StringRef List) {
  SmallVector<StringRef> Globs;
  SplitString(List, Globs, ", \t\r\n");
  return {Globs.begin(), Globs.end()};
}

bool matchesGlob(StringRef Glob, StringRef Name) {
  std::optional<GlobPattern> Pattern =
      expectedToOptional(GlobPattern::create(Glob));
  return Pattern && Pattern->match(Name);
}

bool isCheckEnabled(ArrayRef<std::string> Globs, StringRef Name,
                    ArrayRef<std::string> Overrides) {
  std::vector<std::string> All = Globs;
  if (!All.empty() && All.back() != "-*" &&
      none_of(All, [](StringRef Glob) { return Glob.starts_with("cublas"); }))
    erase(All, "-*");
  append_range(All, Overrides);
  for (StringRef Glob : reverse(All))
    if (bool Disables = Glob.consume_front("-"); matchesGlob(Glob, Name))
      return !Disables;
  return true;
}

} // namespace cublas_lint::driver
