#include "Filters.h"

#include "Options.h"

#include "Driver/Project/Paths.h"
#include "Report/Baseline.h"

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
             cl::desc("Report only what is new since this git revision"));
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

report::Selection selectionFor(const Pass &Done,
                               driver::Configurations &Configs) {
  report::Selection Wanted{
      .IsExcluded = [&](StringRef File) { return Configs.excludes(File); },
      .ReportsUnusedNolint = UnusedNolint,
      .Baseline = WriteBaseline.empty() ? Baseline.getValue() : "",
      .Least = MinSeverity};
  for (const auto &[File, Config] : Done.Result.Files)
    Wanted.Checks[File] = Config->Enabled;
  return Wanted;
}

/// The same command, run on Base.
Expected<std::unique_ptr<Pass>> lintAt(const driver::Revision &Base,
                                       driver::Configurations &Configs) {
  driver::Request Wanted = request();
  // A named file that is new may be a deleted one under another name.
  if (std::erase_if(Wanted.Paths, [&](StringRef Path) {
        return Base.lacks(driver::canonicalFile(Path));
      }) > 0) {
    copy_if(Base.deletedFiles(), std::back_inserter(Wanted.Paths),
            [](StringRef File) {
              return driver::languageOf(File) != driver::Language::Other;
            });
    if (Wanted.Paths.empty())
      return createStringError("there was nothing to lint");
  }
  Expected<std::unique_ptr<Pass>> Loaded = load(Wanted, Configs, Base.files());
  if (!Loaded)
    return Loaded;
  Pass &Then = **Loaded;
  auto IsNew = [&](const driver::Unit &Each) {
    return Base.lacks(Each.Compile.File);
  };
  erase_if(Then.Whole.Units, IsNew);
  for (driver::Variant &Each : Then.Whole.Variants)
    erase_if(Each.Units, IsNew);
  if (Error Failure = lint(Then))
    return Failure;
  erase_if(Then.Result.All.Findings, [&](const report::Finding &Found) {
    return Base.lacks(Found.Where.File);
  });
  if (Error Failure = report::select(
          Then.Result.All, selectionFor(Then, Configs), Then.Code, Then.Count))
    return Failure;
  return Loaded;
}

/// What cannot be linted at Base excuses no finding.
report::Diff findingsAt(const driver::Revision &Base,
                        driver::Configurations &Configs) {
  std::unique_ptr<Pass> Then = expectedToOptional(lintAt(Base, Configs))
                                   .value_or(std::make_unique<Pass>());
  return {Then->Result.All.Findings, Then->Code};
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
  if (Error Failure =
          driver::Revision::read(
              DiffBase, Paths.empty() ? std::vector<std::string>{"."}
                                      : std::vector<std::string>(Paths))
              .moveInto(New.Base))
    return Failure;
  return New;
}

Error Filters::apply(Pass &Done, driver::Configurations &Configs) {
  report::Selection Wanted = selectionFor(Done, Configs);
  if (Base && !Change && (UnusedNolint || !Done.Result.All.Findings.empty()))
    Change = findingsAt(*Base, Configs);
  Wanted.Change = Change ? &*Change : nullptr;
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
