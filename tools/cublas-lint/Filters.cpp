#include "Filters.h"

#include "Options.h"

#include "Report/Baseline.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cublas_lint::command {
namespace {

cl::opt<std::string> Baseline("baseline", cl::cat(Output),
                              cl::value_desc("file"),
                              cl::desc("Leave out the findings listed here"));
cl::opt<std::string>
    WriteBaseline("write-baseline", cl::cat(Output), cl::value_desc("file"),
                  cl::desc("Accept today's findings, and list them here"));
cl::opt<std::string>
    DiffBase("diff", cl::cat(Output), cl::value_desc("rev"),
             cl::desc("Report only what changed since this git revision"));
cl::opt<bool> UnusedNolint("unused-nolint", cl::cat(Output),
                           cl::desc("Report NOLINTs that suppress nothing"));
Choice<report::Severity>
    MinSeverity("min-severity", cl::cat(Output),
                cl::init(report::Severity::Advice),
                cl::desc("Report only this level and above"),
                cl::values(clEnumValN(report::Severity::Advice, "advice",
                                      "Everything (default)"),
                           clEnumValN(report::Severity::Warning, "warning",
                                      "Also dropped statuses, leaks and churn"),
                           clEnumValN(report::Severity::Error, "error",
                                      "Crashes and wrong results")));

Error checkBaselines() {
  if (!WriteBaseline.empty())
    return report::checkBaselineReplaceable(WriteBaseline);
  if (Baseline.empty())
    return Error::success();
  std::vector<report::Finding> None;
  report::Sources Code;
  return report::removeInBaseline(Baseline, None, Code).takeError();
}

} // namespace

Expected<Filters> Filters::create(bool EditsFiles) {
  if (!WriteBaseline.empty() && (EditsFiles || !DiffBase.empty()))
    return createStringError("--write-baseline cannot be combined with --fix, "
                             "--add-nolint or --diff");
  if (Error Failure = checkBaselines())
    return Failure;
  Filters New;
  if (DiffBase.empty())
    return New;
  std::string Place = report::realPath(Paths.empty() ? "." : Paths.front());
  if (Error Failure =
          report::Diff::since(DiffBase, sys::fs::is_regular_file(Place)
                                            ? sys::path::parent_path(Place)
                                            : StringRef(Place))
              .moveInto(New.Change))
    return Failure;
  return New;
}

Error Filters::apply(Pass &Done, driver::Configurations &Configs) {
  report::Selection Wanted{.ReportsUnusedNolint = UnusedNolint,
                           .Baseline =
                               WriteBaseline.empty() ? Baseline.getValue() : "",
                           .Change = Change ? &*Change : nullptr,
                           .Least = MinSeverity};
  Wanted.IsExcluded = [&](StringRef File) { return Configs.excludes(File); };
  for (const auto &[File, Config] : Done.Result.Files)
    Wanted.Checks[File] = Config->Enabled;
  report::Results &All = Done.Result.All;
  if (Error Failure = report::select(All, Wanted, Done.Code, Done.Count))
    return Failure;
  if (WriteBaseline.empty())
    return Error::success();
  Error Failure = report::writeBaseline(WriteBaseline, All, Done.Code);
  Done.Count.InBaseline = std::exchange(All.Findings, {}).size();
  return Failure;
}

} // namespace cublas_lint::command
