// What always holds of a class's pointer field, so that a method can be checked
// with no caller: `data` is device memory while `onGpu` is true, it has
// `4*rows*cols` bytes, and `stride == rows`.
//
// Each function that may store to the fields is run by itself, on an unknown
// object. A formula is kept if, wherever one of them returns, the formula
// holds, or the pointer is null, or all its fields have the values that one
// object had before, as after a move or a swap.

#ifndef CUBLAS_LINT_FLOW_ENGINE_INVARIANTS_H
#define CUBLAS_LINT_FLOW_ENGINE_INVARIANTS_H

#include "Flow/Engine/Aftermath.h"
#include "Flow/Engine/PaddedRows.h"

namespace cublas_lint::flow {

class Summaries;

/// A test that chooses where a pointer's memory is allocated.
struct SideSwitch {
  /// The integer is in this global, or with None in the pointer's object.
  int32_t Global = None;
  int64_t Offset = 0;
  Type Ty;
  Opcode Comparison = Opcode::Equal;
  int64_t With = 0;
  std::array<Fact, 2> Memory; ///< If the test is false, and if it is true.
};

Value fieldAt(Memory &Heap, Value Object, int64_t Offset);
/// Of the integer that is tested.
Value addressOf(Memory &Heap, const SideSwitch &Test, Value Object);
Truth outcome(Memory &Heap, State &S, const SideSwitch &Test, Value Object);

/// `First - Second == Gap`, as a stride is a row count and some padding.
struct Difference {
  Member First, Second;
  std::optional<int64_t> Gap; ///< Empty until a writer has shown it.
};

/// About one pointer field, while it is not null.
struct Invariant {
  int64_t Offset = 0; ///< Of the pointer.
  Fact Memory;
  std::optional<SideSwitch> Switch;
  /// The memory has Scale bytes times the product of the Factors. With a Scale
  /// of 0 its size is not known.
  int64_t Scale = 0;
  std::vector<Member> Factors;
  /// There are two factors, and the class lets its user choose each freely.
  bool IsAnyShape = false;
  std::vector<Difference> Differences;
  /// The fields that a user chooses with no effect on the size.
  std::vector<Member> Unrelated;
  std::optional<PaddedRows> Padded;
};

/// Empty if the field's writers are too many, or one of them did not end.
std::optional<Invariant> inferInvariant(Summaries &Whole, int32_t PointerField);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_INVARIANTS_H
