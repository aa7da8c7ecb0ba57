// What became of each cuBLAS call in the text of the linted files.
#ifndef CUBLAS_LINT_REPORT_COVERAGE_H
#define CUBLAS_LINT_REPORT_COVERAGE_H

#include "Report/Finding.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace cublas_lint::report {

/// The best first.
enum class Fate : unsigned char {
  Analysed,
  NotCublas, ///< It calls a function of the program's own, of the same name.
  Blurred,   ///< Analysed, amid errors, undeclared names or unknown types.
  Failed,    ///< A crash, a timeout or a budget.
  CompileError,
  Template, ///< In a part that only an instance would have lowered.
  Unused,
  Unreadable,
  NeedsMacros, ///< Which the user's or the database's flags do not define.
  TurnedOff,   ///< By "#if 0", or a macro that the source sets.
  OtherPlatform,
};

struct UnanalysedCall {
  Location Where;
  std::string Routine;
  Fate Reason = Fate::Unused;
  std::string Detail; ///< The compile error, or the flags that it needs.
};

struct Coverage {
  unsigned Analysed = 0;
  unsigned Blurred = 0; ///< Among those.
  /// Functions that ran over a budget, and were analysed with less context.
  unsigned Simplified = 0;
  std::vector<UnanalysedCall> Unanalysed;
  /// The flags of each configuration that was read besides the given one.
  std::vector<std::string> Configurations;
  std::vector<std::string> MissingHeaders;
  /// Sentences on what else was assumed about the build.
  std::vector<std::string> Remarks;
};

/// The value of "coverage" in the JSON format.
llvm::json::Value coverageJson(const Coverage &Counted);

/// One line: how many calls were analysed, and why the others were not. A line
/// before it names the macros that were defined to reach some of them.
void printCoverage(const Coverage &Counted, llvm::raw_ostream &OS);

/// For --stats: a line for each call that was not analysed.
void printUnanalysedCalls(const Coverage &Counted, llvm::StringRef Root,
                          llvm::raw_ostream &OS);

} // namespace cublas_lint::report

#endif
