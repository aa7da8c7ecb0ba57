#include "Report/Selection.h"

#include "Report/Baseline.h"
#include "Report/Diff.h"
#include "Report/Suppression.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace cublas_lint::report {

SmallVector<const Location *> placesOf(const Finding &Found) {
  SmallVector<const Location *> Places{&Found.Where};
  if (Found.About)
    Places.push_back(&Found.About->Where);
  for (const Note &Step : Found.Notes)
    Places.push_back(&Step.Where);
  return Places;
}

static bool isAskedFor(const Finding &Found, const Selection &Wanted) {
  if (Wanted.IsExcluded && Wanted.IsExcluded(Found.Where.File))
    return false;
  for (const Location *Place : placesOf(Found))
    if (auto File = Wanted.Checks.find(Place->File);
        File != Wanted.Checks.end())
      return is_contained(File->second, Found.Check);
  return false;
}

static std::vector<Finding>
unusedNolints(const Results &All, const Selection &Wanted, Sources &Code) {
  // Where code was lost, a NOLINT may yet be needed.
  auto Searched = Wanted.Checks;
  for (const Gap &Lost : All.Gaps)
    Searched.erase(Lost.Where.File);
  return unusedSuppressions(Searched, All.Findings, Code);
}

void keepOnePerFault(std::vector<Finding> &Findings, bool IsNolintApplied) {
  std::set<
      std::tuple<Location, std::string, std::string, std::vector<Location>>>
      Seen;
  erase_if(Findings, [&](const Finding &Found) {
    // The caller of a wrapper in another file is one fault for all its calls.
    bool IsAtCall = Found.About && Found.About->Where.File == Found.Where.File;
    return !Seen.emplace(Found.Where, Found.Check,
                         IsAtCall ? Found.About->Operand : "",
                         IsNolintApplied ? std::vector<Location>()
                                         : Found.Where.InMacros)
                .second;
  });
  sort(Findings);
}

Error select(Results &All, const Selection &Wanted, Sources &Code,
             Tally &Count) {
  std::vector<Finding> &Findings = All.Findings;
  erase_if(Findings,
           [&](const Finding &Found) { return !isAskedFor(Found, Wanted); });

  std::vector<Finding> Unused;
  if (Wanted.ReportsUnusedNolint)
    Unused = unusedNolints(All, Wanted, Code);
  std::vector<Finding> Suppressed = takeSuppressed(Findings, Code);

  // Several programs can reach one fault in a header, each by its own path.
  sort(Findings);
  keepOnePerFault(Findings, /*IsNolintApplied=*/true);
  keepOnePerFault(Suppressed, /*IsNolintApplied=*/true);
  append_range(Findings, Unused);
  sort(Findings);
  Count.Suppressed = Suppressed.size();

  if (!Wanted.Baseline.empty())
    if (Error Failure = removeInBaseline(Wanted.Baseline, Findings, Code)
                            .moveInto(Count.InBaseline))
      return Failure;
  if (Wanted.Change)
    Count.OutsideDiff = Wanted.Change->removeOld(Findings, Code);

  Count.LessSevere = std::erase_if(Findings, [&](const Finding &Found) {
    return Found.Level < Wanted.Least;
  });
  return Error::success();
}

} // namespace cublas_lint::report
