// Accounts for every cuBLAS call in the text of the linted files, once, however
// many programs and configurations include it.

#ifndef CUBLAS_LINT_DRIVER_ACCOUNTING_H
#define CUBLAS_LINT_DRIVER_ACCOUNTING_H

#include "Driver/Cache/Records.h"
#include "Driver/Project/Project.h"
#include "Report/Coverage.h"

#include <map>
#include <set>

namespace cublas_lint::driver {

class Accounting {
public:
  explicit Accounting(const Project &Whole);

  /// What the parse of a linted file saw. The best outcome of a call counts.
  void add(const Unit &File, const Lowered &Parsed, bool IsInVariant);

  /// Gaps holds the failures of the run. It gains one for each function whose
  /// calls a compile error cost, and a note for each missing header.
  report::Coverage settle(std::vector<report::Gap> &Gaps);

private:
  struct Entry {
    report::UnanalysedCall Call;
    std::string Function;
    /// Nobody may build that configuration, so its errors fail no run.
    bool IsInVariant = false;
  };

  const Project &Whole;
  std::map<report::Location, Entry> Calls;
  /// Those of Calls that the outlines found.
  std::set<report::Location> Written;
  /// Those of Calls that reached a parser.
  std::set<report::Location> ParsedCalls;
  std::map<std::string, report::Location> MissingHeaders;
};

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_ACCOUNTING_H
