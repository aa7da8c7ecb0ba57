#include "Editing.h"

#include "Options.h"

#include "Report/Fixes.h"
#include "Report/Print.h"
#include "Report/Suppression.h"
#include "Report/Writing.h"

using namespace llvm;

namespace cublas_lint::command {
namespace {

cl::opt<bool> Fix("fix", cl::cat(Output),
                  cl::desc("Apply the fixes that are certainly right"));
cl::opt<bool> AddNolint("add-nolint", cl::cat(Output),
                        cl::desc("Suppress today's findings in the source"));

/// A fix can uncover a fault that has a fix of its own.
constexpr unsigned MaxRoundsOfFixes = 4;

using Linter = function_ref<Expected<std::unique_ptr<Pass>>()>;

/// It grows if an edit does not compile.
size_t lossesOf(const Pass &Done) {
  return count_if(Done.Result.All.Gaps, std::mem_fn(&report::Gap::IsFailure)) +
         Done.Result.Calls.Blurred + Done.Result.Calls.Unanalysed.size();
}

/// Applies the fixes of Findings and returns how many. They are taken back if
/// they do not compile.
Expected<unsigned> applyAndLint(ArrayRef<report::Finding> Findings,
                                std::unique_ptr<Pass> &Done, Linter LintAgain) {
  Expected<report::Edited> Edits = report::applyFixes(Findings, Done->Code);
  if (!Edits)
    return Edits.takeError();
  if (Edits->Findings == 0)
    return 0;
  Expected<std::unique_ptr<Pass>> Next = LintAgain();
  if (!Next)
    return Next.takeError();
  if (lossesOf(**Next) > lossesOf(*Done)) {
    report::printGaps((*Next)->Result.All.Gaps, {report::realPath(".")},
                      errs());
    if (Error Failure = report::replaceFiles(Edits->Originals))
      return Failure;
    return createStringError("the edits did not compile, and were taken back");
  }
  Done = std::move(*Next);
  return Edits->Findings;
}

} // namespace

bool editsFiles() { return Fix || AddNolint; }

Error edit(std::unique_ptr<Pass> &Done, Linter LintAgain) {
  unsigned Fixed = 0;
  for (unsigned Round = 0; Fix && Round < MaxRoundsOfFixes; ++Round) {
    Expected<unsigned> Count =
        applyAndLint(Done->Result.All.Findings, Done, LintAgain);
    if (!Count)
      return Count.takeError();
    Fixed += *Count;
  }
  if (AddNolint)
    if (Error Failure = applyAndLint(report::withNolintFixes(
                                         Done->Result.All.Findings, Done->Code),
                                     Done, LintAgain)
                            .takeError())
      return Failure;
  Done->Count.Fixed = Fixed;
  return Error::success();
}

} // namespace cublas_lint::command
