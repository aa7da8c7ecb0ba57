#include "Queries.h"

#include "Completion.h"
#include "Options.h"

#include "Checks/Analysis.h"
#include "Driver/Project/Version.h"
#include "Report/CheckDocs.h"

using namespace llvm;

namespace cublas_lint::command {
namespace {

cl::opt<bool> ListChecks("list-checks", cl::cat(Output),
                         cl::desc("List the checks, and stop"));
cl::opt<std::string> Explain("explain", cl::cat(Output),
                             cl::value_desc("check"),
                             cl::desc("Describe a check, and stop"));
Choice<Shell>
    Completion("completion", cl::cat(Work),
               cl::desc("Print a shell's completion script"),
               cl::values(clEnumValN(Shell::Bash, "bash", "For Bash"),
                          clEnumValN(Shell::Zsh, "zsh", "For Zsh"),
                          clEnumValN(Shell::Fish, "fish", "For fish")));

} // namespace

void printVersion(raw_ostream &OS) {
  driver::printVersion(OS, CUBLAS_LINT_VERSION);
}

Expected<bool> answerQuery() {
  if (ListChecks) {
    report::listChecks(checks::checkNames(), outs());
    return true;
  }
  if (Explain.getNumOccurrences()) {
    if (Error Failure = report::explainCheck(Explain, outs()))
      return Failure;
    return true;
  }
  if (Completion.getNumOccurrences()) {
    printCompletion(Completion, outs());
    return true;
  }
  return false;
}

} // namespace cublas_lint::command
