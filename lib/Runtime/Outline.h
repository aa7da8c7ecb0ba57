// What every call needs of its routine's entry in the API table, in two cache
// lines. The entry itself is spread over many pages, and between two calls a
// framework runs enough code to push them all out of the caches.

#ifndef CUBLAS_LINT_RUNTIME_OUTLINE_H
#define CUBLAS_LINT_RUNTIME_OUTLINE_H

#include "Api/Api.h"

#include <span>

namespace cublas_lint::runtime {

/// A formula that is one argument or a small constant.
struct Term {
  int8_t Parameter = api::NoParameter;
  int8_t Constant = 0;
};

/// An effect that creates, changes or destroys a handle or descriptor.
struct Change {
  api::EffectKind Kind;
  api::ObjectKind Subject;
  int8_t Object, Pointer;
  Term Id, Value;
};

struct ObjectParameter {
  uint8_t Index;
  api::ObjectKind Kind;
};

class Outline {
public:
  /// A test holds the table to these, and to the limits of a Term.
  static constexpr size_t MaxObjects = 8, MaxChanges = 8;

  Outline() = default;
  explicit Outline(const api::Routine &Whole);

  std::span<const ObjectParameter> objects() const {
    return {Objects, ObjectCount};
  }
  std::span<const Change> changes() const { return {Changes, ChangeCount}; }

  /// The parameters of which a formula sees only whether they are null.
  uint32_t Pointers = 0;
  /// The operands that must lie apart from some other.
  uint32_t Outputs = 0;
  api::Interface Family{};
  bool ReturnsStatus = false, IsCompute = false, IsTransfer = false,
       IsCleanup = false;
  bool DemandsNothing = false; ///< Except that its objects are alive.

private:
  uint8_t ObjectCount = 0, ChangeCount = 0;
  ObjectParameter Objects[MaxObjects] = {};
  Change Changes[MaxChanges] = {};
};

bool changesAnObject(api::EffectKind Kind);

/// BLAS's own options, to which no release of cuBLAS adds.
bool isClosed(const api::Enumeration &Values);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_OUTLINE_H
