// The branches at which paths parted, and which of them decide whether an
// instruction is reached.

#ifndef CUBLAS_LINT_FLOW_ENGINE_FORKS_H
#define CUBLAS_LINT_FLOW_ENGINE_FORKS_H

#include "Flow/Domains/Conditions.h"
#include "Flow/Link/Program.h"

#include "llvm/ADT/BitVector.h"

namespace cublas_lint::flow {

/// A branch at which paths went both ways. Arms are numbered by the truth of
/// its test.
struct Fork {
  /// The tests that paths could not decide, so that they took both arms.
  llvm::SmallVector<Condition, 1> Open;
  /// The paths that could take only one arm.
  std::array<llvm::SmallVector<Conditions, 0>, 2> Decided;
};

/// The instructions from First on that lead to Goal, without going round a loop
/// that holds Goal.
llvm::BitVector leadsTo(const Body &In, int32_t First, int32_t Goal);

/// For `if (!ready) setUp();` in a singleton's accessor, the result of the test
/// that passes by the call. Empty for other branches, and if setUp is short.
std::optional<bool> armPastSetup(const Program &Code, const LinkedFunction &In,
                                 const Instruction &Branch);

/// Tells the arms that give up from those that do the work another way.
class EarlyExits {
public:
  explicit EarlyExits(const Program &Code) : Code(Code) {}

  /// Whether the arm of the branch at Position only fails, leaves a loop, or
  /// returns early with nothing done. Programs are meant to pass such a test.
  /// An early return stands before Goal.
  bool givesUp(const LinkedFunction &In, int32_t Position, bool Arm,
               int32_t Goal);

  /// Whether that arm always throws or ends the program.
  bool onlyFails(const LinkedFunction &In, int32_t Position, bool Arm);

  /// Whether the instruction is a branch like `if (n == 0) return;`.
  bool skipsEmptyWork(Site Where);

private:
  const std::vector<int32_t> &outcomes(const LinkedFunction &In);
  bool isWork(const LinkedFunction &In, const Instruction &Next) const;

  const Program &Code;
  llvm::DenseMap<const LinkedFunction *, std::vector<int32_t>> Outcomes;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_FORKS_H
