// What an analysis returns, as plain data. Front ends only print it.
#ifndef CUBLAS_LINT_REPORT_FINDING_H
#define CUBLAS_LINT_REPORT_FINDING_H

#include <compare>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace cublas_lint::report {

/// A place in a file, never in a macro. Lines and byte columns start at 1.
struct Location {
  std::string File; ///< Absolute.
  unsigned Line = 0;
  unsigned Column = 0;
  /// Where the token stands in the macros that brought it here, as far as a
  /// NOLINT may cover those places. Comparisons leave it out.
  std::vector<Location> InMacros;

  auto operator<=>(const Location &Other) const {
    return std::tie(File, Line, Column) <=>
           std::tie(Other.File, Other.Line, Other.Column);
  }
  bool operator==(const Location &Other) const {
    return (*this <=> Other) == 0;
  }
};

struct Note {
  Location Where;
  std::string Message;

  auto operator<=>(const Note &) const = default;
};

/// Replaces Length bytes at Where.
struct Fix {
  Location Where;
  unsigned Length = 0;
  std::string Replacement;

  auto operator<=>(const Fix &) const = default;
};

/// The cuBLAS call that a finding is about, by which a run can confirm it.
struct Call {
  Location Where;
  unsigned LastLine = 0;
  std::string Symbol;   ///< "cublasSgemm_v2".
  std::string Function; ///< The qualified name of the function that calls it.
  std::string Operand;  ///< The parameter or operand at fault; may be empty.

  auto operator<=>(const Call &) const = default;
};

enum class Severity : unsigned char {
  Advice,
  Warning, ///< A dropped status, a leak or wasted time.
  Error,   ///< A crash or a wrong result.
};

struct Finding {
  Location Where;
  std::string Check; ///< With its prefix: "cublas-host-pointer".
  std::string Message;
  std::string Function; ///< The qualified name of the function around Where.
  std::vector<Note> Notes;
  std::vector<Fix> Fixes; ///< Applied together.
  std::optional<Call> About;
  Severity Level = Severity::Error;

  auto operator<=>(const Finding &) const = default;
};

/// cuBLAS code that was not analysed.
struct Gap {
  Location Where;
  std::string Function; ///< Empty for a whole file.
  std::string Reason;
  /// False where nothing was lost that could run, or the code was still
  /// analysed with less context: it is said, and leaves the exit code alone.
  bool IsFailure = true;

  auto operator<=>(const Gap &) const = default;
};

/// Where undecided pointers come from: a candidate for a declaration.
struct UnknownSource {
  /// The tensors that the function Name is given. It should check them.
  static constexpr const char *Tensor = "tensor";

  std::string Kind; ///< "function", "field", "global", "parameter" or Tensor.
  std::string Name; ///< As a declaration would spell it.
  unsigned Arguments = 0;
};

/// How much went undecided for one reason.
struct Lost {
  std::string Reason;
  unsigned Pointers = 0;
  unsigned Suspicions = 0; ///< Faults on a path that may not be real.
};

struct Statistics {
  unsigned Calls = 0;
  /// Pointer arguments, by whether they are on the side that cuBLAS needs.
  unsigned Right = 0, Wrong = 0, Undecided = 0;
  unsigned Functions = 0, Skipped = 0, OverBudget = 0;
  std::vector<UnknownSource> UnknownSources; ///< Most arguments first.
  std::vector<Lost> Losses; ///< A reason may stand more than once.
};

struct Results {
  std::vector<Finding> Findings; ///< Sorted.
  std::vector<Gap> Gaps;         ///< Sorted.
  Statistics Stats;
  std::vector<Note> Descriptions; ///< For --describe: what each call computes.
  std::vector<Note> Traces; ///< For --trace: a line, and what is known there.
};

} // namespace cublas_lint::report

#endif
