#include "Checks/CheckingMacros.h"

#include <set>

namespace cublas_lint::checks {

CheckingMacros::CheckingMacros(const flow::Program &Code,
                               const flow::Statuses &Fates) {
  for (const flow::Unit &Each : Code.Units)
    for (const flow::BareCall &Call : Each.Code->Checking.Bare)
      Bare.emplace(Call.Where, &Call);
  if (Bare.empty())
    return;
  std::set<report::Location> Checked;
  for (const flow::StatusSource &Each : Fates.sources())
    if (Each.End == flow::Fate::Read && Each.Conversions.empty())
      Checked.insert(Code.locate(Each.Call));
  for (const flow::Unit &Each : Code.Units)
    for (const flow::WrappedCall &Call : Each.Code->Checking.Wrapped)
      if (Checked.contains(Call.Where))
        Uses.emplace(Call.Macro, &Call);
}

const flow::WrappedCall *
CheckingMacros::macroFor(const flow::BareCall &Call) const {
  auto Known = llvm::make_filter_range(
      Call.Macros, [&](flow::MacroKey Key) { return Uses.contains(Key); });
  if (!llvm::hasSingleElement(Known))
    return nullptr;
  for (const auto &[Key, Use] :
       llvm::make_range(Uses.equal_range(*Known.begin())))
    if (Use->IsReusable && (Call.IsInBlock || !Use->NeedsBlock) &&
        (Use->Returns.empty() || Use->Returns == Call.Returns))
      return Use;
  return nullptr;
}

std::vector<report::Fix>
CheckingMacros::wrap(const report::Location &Where) const {
  std::vector<report::Fix> Edits;
  for (const auto &[Place, Call] : llvm::make_range(Bare.equal_range(Where))) {
    const flow::WrappedCall *Macro = macroFor(*Call);
    if (!Macro || (!Edits.empty() && Edits[0].Replacement != Macro->Name + "("))
      return {};
    Edits = {{Call->Begin, 0, Macro->Name + "("}, {Call->End, 0, ")"}};
  }
  return Edits;
}

} // namespace cublas_lint::checks
