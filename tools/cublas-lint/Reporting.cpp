#include "Reporting.h"

#include "Options.h"

#include "Checks/Analysis.h"
#include "Report/Print.h"

using namespace llvm;

namespace cublas_lint::command {
namespace {

Choice<report::Format> Format(
    "format", cl::cat(Output), cl::desc("How to print the findings"),
    cl::values(
        clEnumValN(report::Format::Text, "text", "For people (default)"),
        clEnumValN(report::Format::Json, "json", "For programs"),
        clEnumValN(report::Format::Sarif, "sarif", "SARIF 2.1.0"),
        clEnumValN(report::Format::GitHub, "github", "GitHub annotations"),
        clEnumValN(report::Format::GitLab, "gitlab", "GitLab Code Quality")));

void printFindings(Pass &Done, const std::string &Here) {
  bool IsText = Format == report::Format::Text;
  report::print(Done.Result.All, Format,
                {.Root = IsText ? Here : report::projectRoot(Here),
                 .SeverityOf = checks::severityOf,
                 .Calls = &Done.Result.Calls},
                Done.Code, outs());
  outs().flush();
}

} // namespace

void printResults(Pass &Done) {
  report::Results &All = Done.Result.All;
  std::string Here = report::realPath(".");
  // The line on calls stands for the notes on single functions.
  if (!wantsStatistics() && Format != report::Format::Json)
    erase_if(All.Gaps, [](const report::Gap &Lost) {
      return !Lost.IsFailure && !Lost.Function.empty();
    });
  // On a terminal what comes last stays on the screen, so the errors do.
  bool EndsWithErrors = Format == report::Format::Text && outs().is_displayed();
  if (!EndsWithErrors)
    printFindings(Done, Here);
  report::printGaps(All.Gaps, {Here}, errs());
  if (wantsStatistics()) {
    report::printUnanalysedCalls(Done.Result.Calls, Here, errs());
    report::printStatistics(All.Stats, errs());
  }
  if (EndsWithErrors) {
    sort(All.Findings, [](const report::Finding &A, const report::Finding &B) {
      return std::tie(A.Level, A) < std::tie(B.Level, B);
    });
    printFindings(Done, Here);
  }
  if (Quiet)
    return;
  report::printCoverage(Done.Result.Calls, errs());
  report::printSummary(All, Done.Count, errs());
}

} // namespace cublas_lint::command
