#include "Describe.h"

#include "Options.h"

#include "Report/Print.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace cublas_lint::command {

static cl::opt<bool>
    Describe("describe", cl::cat(Output),
             cl::desc("Print what each call computes, and stop"));

bool describes() { return Describe; }

llvm::Error describe(Pass &Loaded) {
  Loaded.Run.Describes = true;
  if (llvm::Error Failure = lint(Loaded))
    return Failure;
  const report::Results &All = Loaded.Result.All;
  const std::string Here = report::realPath(".");
  for (const report::Note &Each :
       std::set(All.Descriptions.begin(), All.Descriptions.end())) {
    if (!Loaded.Result.Files.contains(Each.Where.File))
      continue;
    llvm::StringRef File = Each.Where.File;
    File.consume_front(Here + "/");
    llvm::outs() << report::printable(File) << ':' << Each.Where.Line << ':'
                 << Each.Where.Column << ": ";
    llvm::interleave(
        llvm::split(Each.Message, '\n'), llvm::outs(),
        [](llvm::StringRef Row) { llvm::outs() << report::printable(Row); },
        "\n  ");
    llvm::outs() << '\n';
  }
  report::printGaps(All.Gaps, {Here}, llvm::errs());
  return llvm::Error::success();
}

} // namespace cublas_lint::command
