#include "Report/Diff.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace cublas_lint::report {

Diff::Keys Diff::keysOf(const Finding &Found, Sources &Code) {
  auto CodeAt = [&](const Location &Where, int Below = 0) {
    return withoutLayout(Code.line({Where.File, Where.Line + Below}));
  };
  const Location &Where = Found.Where;
  std::string Fault = join_items('\n', Found.Check, CodeAt(Where),
                                 Found.About ? Found.About->Operand : "");
  for (const Note &Step : Found.Notes)
    Fault += '\n' + CodeAt(Step.Where);
  std::string InPlace = join_items('\0', Fault, Where.File, Found.Function);
  // Of two equal lines, the new one is the one with new neighbours.
  return {join_items('\0', InPlace, Found.Message, CodeAt(Where, -1),
                     CodeAt(Where, 1)),
          InPlace, join_items('\0', Fault, Where.File),
          join_items('\0', Fault, Found.Function)};
}

Diff::Diff(ArrayRef<Finding> Before, Sources &Code) {
  for (const Finding &Found : Before)
    Old.push_back(keysOf(Found, Code));
}

unsigned Diff::removeOld(std::vector<Finding> &Findings, Sources &Code) const {
  std::vector<Keys> New;
  New.reserve(Findings.size());
  for (const Finding &Found : Findings)
    New.push_back(keysOf(Found, Code));
  BitVector IsSpent(Old.size()), IsOld(New.size());
  for (size_t Sense = 0; Sense < Keys().size(); ++Sense) {
    std::multimap<StringRef, size_t> Unspent;
    for (auto [Index, Each] : enumerate(Old))
      if (!IsSpent[Index])
        Unspent.emplace(Each[Sense], Index);
    for (auto [Index, Each] : enumerate(New))
      if (auto Match = Unspent.find(Each[Sense]);
          !IsOld[Index] && Match != Unspent.end()) {
        IsOld[Index] = IsSpent[Match->second] = true;
        Unspent.erase(Match);
      }
  }
  std::vector<Finding> All = std::exchange(Findings, {});
  for (auto [Index, Found] : enumerate(All))
    if (!IsOld[Index])
      Findings.push_back(std::move(Found));
  return IsOld.count();
}

} // namespace cublas_lint::report
