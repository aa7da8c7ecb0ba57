// What the shim remembers of handles and descriptors.

#ifndef CUBLAS_LINT_RUNTIME_CHECKS_OBJECTS_H
#define CUBLAS_LINT_RUNTIME_CHECKS_OBJECTS_H

#include "Runtime/Support/Site.h"

#include <optional>

namespace cublas_lint::runtime {

/// The handle or descriptor that is, or last was, at one address.
class Object {
public:
  static constexpr int64_t MaxAttributes = 48;

  std::optional<int64_t> get(int64_t Id) const;
  void set(int64_t Id, std::optional<int64_t> Value);
  /// Equal for objects of one kind that were given the same attributes.
  uint64_t fingerprint() const {
    return mix(mix(0, Changed), Lost) + WeightedSum;
  }

  Relaxed<api::ObjectKind> Kind;
  Relaxed<bool> IsUsed;
  /// Another object was created into its variable after its last use.
  Relaxed<bool> IsSuperseded;
  /// Counts the objects that have had this address.
  Relaxed<uint32_t> Generation;
  Relaxed<const Site *> Created, Destroyed;
  /// The thread that is in a call with this handle, plus 1 if that call changes
  /// an attribute. Of several threads, the last to come.
  Relaxed<uintptr_t> Visitor;

  /// For a descriptor in the program's own memory, which the program may
  /// overwrite unseen: its size, and a digest of its bytes as last seen.
  Relaxed<int64_t> OwnBytes;
  Relaxed<uint64_t> Digest;

  /// Where the program stored a handle, and a hash of who created it.
  Relaxed<uint64_t> Variable, Origin;
  Relaxed<bool> IsInLocal;
  /// Another descriptor of the last call that took this one among several,
  /// and its Generation at that time.
  Relaxed<uint32_t> CompanionGeneration;
  Relaxed<const Object *> Companion;

  /// The device of a handle. 0 if there is only one, or it is not known.
  Relaxed<int> DevicePlusOne;

  Relaxed<const Site *> WorkspaceSet, WorkspaceDiscarded;
  Relaxed<bool> IsWorkspaceUsed;

  /// How often a thread's setting was replaced before that thread used it.
  Relaxed<unsigned> LostSettings;

private:
  /// Sets of attributes: those that were set, and those whose value is lost.
  Relaxed<uint64_t> Changed, Lost;
  /// Of the values that were set, each times a number of its own.
  Relaxed<uint64_t> WeightedSum;

  /// Not cleared, since descriptors are created for each call.
  mutable int64_t Values[MaxAttributes];
};

/// Null if nothing is known of \p Address.
Object *findObject(uint64_t Address);

/// An object with default attributes; null if there are too many.
Object *createObject(uint64_t Address, api::ObjectKind Kind,
                     const Site &Creator, int64_t OwnBytes);

/// Notes the bytes of a descriptor in the program's memory after a change.
void refreshDigest(Object &Changed, uint64_t Address);

Registry<Object> &allObjects();

/// "handle", "matrix layout" and so on.
const char *nounFor(api::ObjectKind Kind);

bool isHandle(api::ObjectKind Kind);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_CHECKS_OBJECTS_H
