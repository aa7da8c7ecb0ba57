// The steps of the command, and its exit code. docs/command-line.md describes
// it.
#include "Describe.h"
#include "DumpIR.h"
#include "Editing.h"
#include "Filters.h"
#include "Options.h"
#include "Queries.h"
#include "Reporting.h"
#include "Trace.h"
#include "WriteDatabase.h"

#include "Report/Print.h"

#include "llvm/Support/Process.h"

#include <csignal>

using namespace llvm;
using namespace cublas_lint;
using namespace cublas_lint::command;

namespace {

enum ExitCode : uint8_t { Clean = 0, HasFindings = 1, Failed = 2 };

cl::opt<bool> ExitZero("exit-zero", cl::cat(Output),
                       cl::desc("Exit with 0 though there are findings"));

Expected<std::unique_ptr<Pass>> lintOnce(driver::Configurations &Configs,
                                         Filters &Chosen) {
  Expected<std::unique_ptr<Pass>> Done = load(request(), Configs);
  if (!Done)
    return Done;
  if (Error Failure = lint(**Done))
    return Failure;
  if (Error Failure = Chosen.apply(**Done, Configs))
    return Failure;
  return Done;
}

Expected<ExitCode> lintAndReport(driver::Configurations &Configs) {
  Expected<Filters> Chosen = Filters::create(editsFiles());
  if (!Chosen)
    return Chosen.takeError();
  auto Lint = [&] { return lintOnce(Configs, *Chosen); };
  std::unique_ptr<Pass> Done;
  if (Error Failure = Lint().moveInto(Done))
    return Failure;
  if (Error Failure = edit(Done, Lint))
    return Failure;
  printResults(*Done);
  const report::Results &All = Done->Result.All;
  if (any_of(All.Gaps, std::mem_fn(&report::Gap::IsFailure)))
    return Failed;
  return All.Findings.empty() || ExitZero ? Clean : HasFindings;
}

Expected<ExitCode> run() {
  Expected<bool> IsAnswered = answerQuery();
  if (!IsAnswered)
    return IsAnswered.takeError();
  if (*IsAnswered)
    return Clean;
  Expected<driver::Configurations> Configs = readConfigurations();
  if (!Configs)
    return Configs.takeError();
  if (!writesDatabase() && !dumpsIR() && !traces() && !describes())
    return lintAndReport(*Configs);
  Expected<std::unique_ptr<Pass>> Loaded = load(request(), *Configs);
  if (!Loaded)
    return Loaded.takeError();
  if (Error Failure = dumpsIR()     ? dumpIR(**Loaded)
                      : traces()    ? trace(**Loaded)
                      : describes() ? describe(**Loaded)
                                    : writeDatabase((*Loaded)->Whole))
    return Failure;
  return Clean;
}

void printError(Error Failure) {
  handleAllErrors(std::move(Failure), [](const ErrorInfoBase &Each) {
    errs() << "cublas-lint: error: " << report::printable(Each.message())
           << '\n';
  });
}

/// After a failed write LLVM's streams would exit with 1, which means findings.
void failIfOutputWasLost() {
  outs().flush();
  if (outs().has_error())
    printError(createFileError("standard output", outs().error()));
  if (outs().has_error() || errs().has_error())
    std::_Exit(Failed);
}

} // namespace

int main(int Count, char **Words) {
  // A file size limit then makes a write fail, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // Were standard output closed, the next file to be opened would become it.
  if (sys::Process::FixupStandardFileDescriptors())
    return Failed;
  // Registered after the streams are made, it runs before their destructors,
  // also when --help exits.
  outs().flush();
  errs().flush();
  std::atexit(failIfOutputWasLost);

  if (!parseOptions(Count, Words))
    return Failed;
  Expected<ExitCode> Exit = run();
  if (Exit)
    return *Exit;
  printError(Exit.takeError());
  return Failed;
}
