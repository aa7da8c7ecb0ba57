// A loop mostly makes the very same calls in each turn. One that a plan has
// cleared is cleared again without a look at its operands, until the program
// frees any memory.

#ifndef CUBLAS_LINT_RUNTIME_CHECKS_REPEATS_H
#define CUBLAS_LINT_RUNTIME_CHECKS_REPEATS_H

#include "Runtime/Checks/Call.h"
#include "Runtime/Memory/Ledger.h"

namespace cublas_lint::runtime {

class Repeat {
public:
  /// Whether a scalar is in a live frame depends on where this call's frame is.
  Repeat(const Call &Now, uint64_t PlanKey, uint64_t Addresses)
      : Hash(
            extend(extend(extend(mix(0, PlanKey), Addresses), countOfEndings()),
                   reinterpret_cast<uintptr_t>(Now.Arguments.data()))) {}

  bool wasCleared() const { return slot() == tag(); }
  void noteCleared() const { slot() = tag(); }

private:
  static constexpr unsigned SlotBits = 12;

  /// Calls that share a slot displace each other.
  Relaxed<uint32_t> &slot() const {
    static constinit Relaxed<uint32_t> Cleared[1 << SlotBits];
    return Cleared[Hash >> (64 - SlotBits)];
  }
  uint32_t tag() const { return uint32_t(Hash >> (32 - SlotBits)); }

  const uint64_t Hash;
};

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_CHECKS_REPEATS_H
