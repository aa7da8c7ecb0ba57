#include "Driver/Accounting.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cublas_lint::driver {

using report::Fate;

Accounting::Accounting(const Project &Whole) : Whole(Whole) {
  for (report::UnanalysedCall Call : Whole.Calls) {
    Written.insert(Call.Where);
    // A variant that was tried has shown that its macros are not enough.
    if (!Call.Detail.empty() &&
        none_of(Whole.Variants, [&](const Variant &Tried) {
          return all_of(split(Call.Detail, ' '), [&](StringRef Flag) {
            return is_contained(split(Tried.Flags, ' '), Flag);
          });
        }))
      Call.Reason = Fate::NeedsMacros;
    else
      Call.Detail.clear();
    Calls[Call.Where].Call = Call;
  }
}

void Accounting::add(const Unit &File, const Lowered &Parsed,
                     bool IsInVariant) {
  for (const ParsedCall &Seen : Parsed.Calls) {
    // A name that a macro pastes or renames counts where the macro is used.
    bool IsWritten = Written.contains(Seen.Spelled);
    if (!IsWritten && (!Whole.isRequested(Seen.Where.File) ||
                       File.Config->excludes(Seen.Where.File)))
      continue;
    const report::Location &Where = IsWritten ? Seen.Spelled : Seen.Where;
    auto [Known, IsNew] = Calls.try_emplace(Where);
    report::UnanalysedCall &Call = Known->second.Call;
    if (!ParsedCalls.insert(Where).second && Call.Reason <= Seen.Outcome)
      continue;
    Known->second = {
        {Where, IsNew ? Seen.Symbol : Call.Routine, Seen.Outcome, Seen.Error},
        Seen.Function,
        IsInVariant};
  }
  for (report::Note Header : Parsed.MissingHeaders) {
    // A flag names it.
    if (Header.Where.File.empty())
      Header.Where.File = File.Compile.File;
    report::Location &First =
        MissingHeaders.try_emplace(Header.Message, Header.Where).first->second;
    First = std::min(First, Header.Where);
  }
}

report::Coverage Accounting::settle(std::vector<report::Gap> &Gaps) {
  std::set<std::pair<std::string, std::string>> Failed;
  for (const report::Gap &Lost : Gaps)
    if (Lost.IsFailure)
      Failed.emplace(Lost.Where.File, Lost.Function);

  report::Coverage Result;
  std::set<std::pair<std::string, std::string>> Reported;
  for (auto &[Where, Known] : Calls) {
    report::UnanalysedCall &Call = Known.Call;
    if (Call.Reason == Fate::NotCublas)
      continue;
    if ((Call.Reason <= Fate::Blurred && !Known.Function.empty() &&
         Failed.contains({Where.File, Known.Function})) ||
        (!ParsedCalls.contains(Where) && Call.Reason == Fate::Unused &&
         Failed.contains({Where.File, ""})))
      Call.Reason = Fate::Failed;
    if (Call.Reason <= Fate::Blurred) {
      ++Result.Analysed;
      Result.Blurred += Call.Reason == Fate::Blurred;
      continue;
    }
    if (Call.Reason == Fate::CompileError &&
        !Failed.contains({Where.File, ""}) &&
        Reported.emplace(Where.File, Known.Function).second)
      Gaps.push_back(
          {Where, Known.Function,
           (Known.Function.empty() ? "it" : "its call of " + Call.Routine) +
               " does not compile" +
               (Call.Detail.empty() ? "" : ": " + Call.Detail),
           /*IsFailure=*/!Known.IsInVariant});
    Result.Unanalysed.push_back(Call);
  }
  if (!Calls.empty())
    for (const auto &[Name, Where] : MissingHeaders) {
      Result.MissingHeaders.push_back(Name);
      Gaps.push_back(
          {Where, "",
           "'" + Name + "' is missing; give its folder with --extra-arg=-I",
           /*IsFailure=*/false});
    }
  for (const Variant &Each : Whole.Variants)
    Result.Configurations.push_back(Each.Flags);
  Result.Remarks = Whole.Remarks;
  return Result;
}

} // namespace cublas_lint::driver
