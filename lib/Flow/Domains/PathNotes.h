// Numbers that checks attach to one path, such as "this buffer was uploaded at
// that call". The engine copies and joins them with the rest of the state, and
// gives them no meaning.
#ifndef CUBLAS_LINT_FLOW_DOMAINS_PATHNOTES_H
#define CUBLAS_LINT_FLOW_DOMAINS_PATHNOTES_H

#include "llvm/ADT/ArrayRef.h"

#include <memory>
#include <optional>
#include <vector>

namespace cublas_lint::flow {

/// A check defines one constant of this type for each kind of note it keeps.
/// The constant's address tells the kinds apart.
struct NoteKind {
  /// What is left of a note where two paths are joined.
  enum class Join : uint8_t {
    IfEqual,
    LeastIfBoth,
    GreatestOfEither,
  };
  Join Joined = Join::IfEqual;
  /// Paths that differ in this note are joined only when there are too many.
  bool KeepsPathsApart = false;
};

class PathNotes {
public:
  /// Key is a region, a site, or 0 for a note about the whole path.
  std::optional<int64_t> get(const NoteKind &Kind, uint32_t Key = 0) const;
  void set(const NoteKind &Kind, uint32_t Key, int64_t Value);
  void erase(const NoteKind &Kind, uint32_t Key = 0);
  void eraseAll(const NoteKind &Kind);

  void join(const PathNotes &Other);
  /// Whether they differ in a note that keeps paths apart.
  bool differsFrom(const PathNotes &Other) const;

private:
  struct Note {
    const NoteKind *Kind;
    uint32_t Key;
    int64_t Value;

    bool operator==(const Note &) const = default;
    bool operator<(const Note &Other) const {
      return std::less()(Kind, Other.Kind) ||
             (Kind == Other.Kind && Key < Other.Key);
    }
  };

  llvm::ArrayRef<Note> notes() const {
    return Shared ? llvm::ArrayRef(*Shared) : llvm::ArrayRef<Note>();
  }
  std::vector<Note> &own();

  /// Sorted, and shared between paths until one of them changes it.
  std::shared_ptr<std::vector<Note>> Shared;
};

} // namespace cublas_lint::flow

#endif
