#include "Driver/Project/CheckGlobs.h"

#include "Checks/Analysis.h"
#include "Report/Suppression.h"

#include "clang-tidy/GlobList.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using clang::tidy::GlobList;

namespace cublas_lint::driver {

static bool matchesACheck(const Regex &Glob) {
  return any_of(checks::checkNames(),
                [&](StringRef Name) { return Glob.match(Name); });
}

static bool enablesAdvice(const GlobList &Globs, StringRef Name,
                          bool WithAdvice) {
  bool IsOn = WithAdvice;
  for (const auto &Glob : Globs.getItems())
    if (Glob.Text == Name)
      IsOn = Glob.IsPositive;
    else if (!Glob.IsPositive && !WithAdvice && Glob.Regex.match(Name))
      IsOn = false;
  return IsOn;
}

std::vector<StringRef> enabledChecks(StringRef List, bool WithAdvice) {
  GlobList Globs(List);
  std::vector<StringRef> Enabled;
  for (StringRef Name : checks::checkNames())
    if (checks::severityOf(Name) == report::Severity::Advice
            ? enablesAdvice(Globs, Name, WithAdvice)
            : Globs.contains(Name))
      Enabled.push_back(Name);
  return Enabled;
}

std::vector<std::string> checksOtherThan(ArrayRef<StringRef> Enabled) {
  std::vector<std::string> Others;
  for (StringRef Name : checks::checkNames())
    if (!is_contained(Enabled, Name))
      Others.push_back(Name.str());
  return Others;
}

std::string withDefaultChecks(StringRef List) {
  GlobList Globs(List);
  std::string Default = "cublas-*";
  bool EndsWithAllOff = false;
  for (const auto &Glob : Globs.getItems()) {
    if (Glob.IsPositive && matchesACheck(Glob.Regex))
      return List.str();
    if (Glob.IsPositive)
      EndsWithAllOff &= Glob.Text.empty();
    else if (Glob.Text == "*")
      EndsWithAllOff = true;
    else
      Default += ",-" + Glob.Text.str();
  }
  return EndsWithAllOff ? List.str() : Default;
}

std::vector<std::string> unknownChecks(StringRef List) {
  GlobList Globs(List);
  std::vector<std::string> Unknown;
  for (const auto &Glob : Globs.getItems())
    if (Glob.Text.starts_with("cublas-") && !matchesACheck(Glob.Regex) &&
        Glob.Text != report::UnusedNolintCheck)
      Unknown.push_back(Glob.Text.str());
  return Unknown;
}

} // namespace cublas_lint::driver
