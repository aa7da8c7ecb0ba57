// What always holds of a class's fields, so that a method can be checked with
// no caller: `data` has `4*rows*cols` bytes, and `stride == rows`.
//
// Each function that may store to the fields is run by itself, on an unknown
// object. A formula is kept if, wherever one of them returns, the formula
// holds, or none of its fields has changed, or the pointer is null.

#ifndef CUBLAS_LINT_FLOW_ENGINE_INVARIANTS_H
#define CUBLAS_LINT_FLOW_ENGINE_INVARIANTS_H

#include "Flow/Domains/Memory.h"

#include "llvm/ADT/StringMap.h"

#include <set>

namespace cublas_lint::flow {

/// A field of the program, and where it lies in its class.
struct Member {
  int32_t Field = None;
  int64_t Offset = 0;
  Type Ty;

  bool operator==(const Member &Other) const { return Field == Other.Field; }
  auto operator<=>(const Member &Other) const { return Field <=> Other.Field; }
};

/// About one pointer field, while it is not null.
struct Invariant {
  int64_t Offset = 0; ///< Of the pointer.
  /// The memory has Scale bytes times the product of the Factors.
  int64_t Scale = 0;
  std::vector<Member> Factors;
  /// There are two factors, and the class lets its user choose each freely.
  bool IsAnyShape = false;
  std::vector<std::pair<Member, Member>> Equal;
};

/// What is left when a function that ran by itself returns.
struct Aftermath {
  Memory &Heap;
  Batch &Returned;
  /// By field, the objects of which it was taken.
  const std::map<int32_t, std::vector<Value>> &Objects;
};

class Invariants {
public:
  Invariants(const Program &Code, const Facts &Known)
      : Code(Code), Known(Known) {}

  /// Null if nothing holds. The program must show every store to the field.
  const Invariant *of(int32_t PointerField);

private:
  struct Class {
    std::map<int32_t, Member> Members;
    std::map<int32_t, std::set<FunctionId>> Writers; ///< By field.
  };

  void findWriters();
  std::optional<Invariant> infer(const Class &Of, const Member &Pointer);

  const Program &Code;
  const Facts &Known;
  std::optional<llvm::StringMap<Class>> Classes;
  std::map<int32_t, std::optional<Invariant>> Inferred;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_INVARIANTS_H
