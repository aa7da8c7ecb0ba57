#include "Report/Selection.h"

#include "Report/Baseline.h"
#include "Report/Diff.h"
#include "Report/Suppression.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cublas_lint::report {

static bool isAskedFor(const Finding &Found, const Selection &Wanted) {
  if (Wanted.IsExcluded && Wanted.IsExcluded(Found.Where.File))
    return false;
  SmallVector<const Location *> Places{&Found.Where};
  if (Found.About)
    Places.push_back(&Found.About->Where);
  for (const Note &Step : Found.Notes)
    Places.push_back(&Step.Where);
  for (const Location *Place : Places)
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

/// Several programs can reach one fault in a header, each by its own path.
static void sortAndRemoveRepeats(std::vector<Finding> &Findings) {
  sort(Findings);
  auto IsSame = [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Check, A.Message) ==
           std::tie(B.Where, B.Check, B.Message);
  };
  Findings.erase(llvm::unique(Findings, IsSame), Findings.end());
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
  append_range(Findings, Unused);

  sortAndRemoveRepeats(Findings);
  sortAndRemoveRepeats(Suppressed);
  Count.Suppressed = Suppressed.size();

  if (!Wanted.Baseline.empty())
    if (Error Failure = removeInBaseline(Wanted.Baseline, Findings, Code)
                            .moveInto(Count.InBaseline))
      return Failure;
  if (Wanted.Change)
    Count.OutsideDiff = Wanted.Change->removeUntouched(Findings);

  Count.LessSevere = std::erase_if(Findings, [&](const Finding &Found) {
    return Found.Level < Wanted.Least;
  });
  return Error::success();
}

} // namespace cublas_lint::report
