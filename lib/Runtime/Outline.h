// What every call needs of its routine's entry in the API table, in a few
// bytes. The entry itself is spread over many pages, and between two calls a
// framework runs enough code to push them all out of the caches.

#ifndef CUBLAS_LINT_RUNTIME_OUTLINE_H
#define CUBLAS_LINT_RUNTIME_OUTLINE_H

#include "Api/Api.h"

#include <span>

namespace cublas_lint::runtime {

/// An attribute that a routine sets to one of its arguments, or to a constant.
struct Assignment {
  uint8_t Id;
  int8_t Parameter, Constant;

  int64_t value(std::span<const int64_t> Arguments) const {
    return Parameter == api::NoParameter ? Constant : Arguments[Parameter];
  }
};

/// What a routine does to a handle or descriptor, besides its assignments.
enum class Change : uint8_t {
  None,
  Create,
  Initialize,
  Destroy,
  SetFromMemory,
  SetWorkspace,
  DiscardWorkspace,
};

struct ObjectParameter {
  uint8_t Index;
  api::ObjectKind Kind;
};

class Outline {
public:
  /// A test holds the table to all that an outline assumes.
  static constexpr size_t MaxObjects = 8, MaxAssignments = 6;

  Outline() = default;
  explicit Outline(const api::Routine &Whole);

  std::span<const ObjectParameter> objects() const {
    return {Objects, ObjectCount};
  }
  std::span<const Assignment> assignments() const {
    return {Assignments, AssignmentCount};
  }

  /// The parameters of which a formula sees only whether they are null.
  uint32_t Pointers = 0;
  /// The operands that must lie apart from some other.
  uint32_t Outputs = 0;
  api::Interface Family{};
  bool ReturnsStatus = false, IsCompute = false, IsTransfer = false,
       IsCleanup = false;
  bool DemandsNothing = false; ///< Except that its objects are alive.

  /// Changes and assignments are to the first parameter.
  Change Does = Change::None;
  api::ObjectKind SubjectKind = api::ObjectKind::None;
  /// The parameters that say which attribute, from where, and how many bytes.
  int8_t Attribute = api::NoParameter, Source = api::NoParameter,
         Bytes = api::NoParameter;

private:
  void add(const api::Effect &Step);

  uint8_t ObjectCount = 0, AssignmentCount = 0;
  ObjectParameter Objects[MaxObjects] = {};
  Assignment Assignments[MaxAssignments] = {};
};

/// BLAS's own options, to which no release of cuBLAS adds.
bool isClosed(const api::Enumeration &Values);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_OUTLINE_H
