// Results in each output format. Paths and source text stay text in all.
#ifndef CUBLAS_LINT_REPORT_PRINT_H
#define CUBLAS_LINT_REPORT_PRINT_H

#include "Report/Coverage.h"
#include "Report/Finding.h"
#include "Report/Selection.h"
#include "Report/Sources.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdint>
#include <string>

namespace cublas_lint::report {

enum class Format : std::uint8_t { Text, Json, Sarif, GitHub, GitLab };

struct PrintOptions {
  /// Paths under this folder are printed relative to it: the working directory
  /// for text, projectRoot() for the CI formats. JSON keeps absolute paths.
  std::string Root;
  /// Text only: show the source line under each finding and note.
  bool Excerpts = true;
  /// SARIF only: the severity of a check, for its rule.
  std::function<Severity(llvm::StringRef)> SeverityOf;
  /// JSON only.
  const Coverage *Calls = nullptr;
};

/// Text is coloured if OS.colors_enabled(). It holds the findings alone, and
/// goes with printGaps(); the other formats hold the gaps too.
void print(const Results &All, Format Kind, const PrintOptions &Options,
           Sources &Code, llvm::raw_ostream &OS);

/// One line for each gap: "a.c:3:1: error: 'f' was not analysed: ...".
void printGaps(llvm::ArrayRef<Gap> Gaps, const PrintOptions &Options,
               llvm::raw_ostream &OS);

/// The count of findings by check, what became of the others, and the count by
/// severity.
void printSummary(const Results &All, const Tally &Run, llvm::raw_ostream &OS);

/// The text of --stats.
void printStatistics(const Statistics &Stats, llvm::raw_ostream &OS);

/// "advice", "warning" or "error".
llvm::StringRef nameOf(Severity Level);

/// Text as one line of valid UTF-8, with control characters spelled out.
std::string printable(llvm::StringRef Text);

/// "'f' was not analysed: ...", the same in every format.
std::string describe(const Gap &Lost);

} // namespace cublas_lint::report

#endif
