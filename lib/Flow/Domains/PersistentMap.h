// A map from small integers whose copies share structure, so that forking a
// state is free and comparing two costs only what differs.
#ifndef CUBLAS_LINT_FLOW_DOMAINS_PERSISTENTMAP_H
#define CUBLAS_LINT_FLOW_DOMAINS_PERSISTENTMAP_H

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <array>
#include <cstdint>
#include <utility>

namespace cublas_lint::flow {

template <class T> class PersistentMap {
  static constexpr unsigned Bits = 4, Fanout = 1U << Bits, Levels = 6;

  template <unsigned Level> struct Node : llvm::RefCountedBase<Node<Level>> {
    std::array<llvm::IntrusiveRefCntPtr<Node<Level - 1>>, Fanout> Children;
  };
  template <unsigned Level>
    requires(Level == 0)
  struct Node<Level> : llvm::RefCountedBase<Node<0>> {
    T Item;
  };
  template <unsigned Level> using Link = llvm::IntrusiveRefCntPtr<Node<Level>>;

public:
  static constexpr uint32_t Capacity = 1U << (Bits * Levels);

  const T *find(uint32_t Key) const { return find(Root.get(), Key); }
  /// The item, default-constructed if new, and shared with no other map.
  T &operator[](uint32_t Key) { return edit(Root, Key); }
  void erase(uint32_t Key) {
    if (find(Key))
      erase(Root, Key);
  }

  /// Calls Visit(Key, Mine, Theirs) where the maps may differ, with null for a
  /// missing item, until it returns false.
  template <class Visitor>
  bool differences(const PersistentMap &Other, Visitor &&Visit) const {
    return differences(Root.get(), Other.Root.get(), 0, Visit);
  }
  template <class Visitor> void forEach(Visitor &&Visit) const {
    differences(PersistentMap(), [&](uint32_t Key, const T *Item, const T *) {
      Visit(Key, *Item);
      return true;
    });
  }

private:
  static unsigned digit(uint32_t Key, unsigned Level) {
    return (Key >> (Bits * (Level - 1))) % Fanout;
  }

  template <unsigned Level>
  static const T *find(const Node<Level> *At, uint32_t Key) {
    if (!At)
      return nullptr;
    if constexpr (Level == 0)
      return &At->Item;
    else
      return find(At->Children[digit(Key, Level)].get(), Key);
  }

  template <unsigned Level> static void makeOwn(Link<Level> &At) {
    if (!At)
      At = llvm::makeIntrusiveRefCnt<Node<Level>>();
    else if (At.useCount() > 1)
      At = llvm::makeIntrusiveRefCnt<Node<Level>>(*At);
  }

  template <unsigned Level> static T &edit(Link<Level> &At, uint32_t Key) {
    makeOwn(At);
    if constexpr (Level == 0)
      return At->Item;
    else
      return edit(At->Children[digit(Key, Level)], Key);
  }

  template <unsigned Level> static void erase(Link<Level> &At, uint32_t Key) {
    if constexpr (Level != 0) {
      makeOwn(At);
      erase(At->Children[digit(Key, Level)], Key);
      for (const auto &Child : At->Children)
        if (Child)
          return;
    }
    At = nullptr;
  }

  template <unsigned Level, class Visitor>
  static bool differences(const Node<Level> *A, const Node<Level> *B,
                          uint32_t Key, Visitor &Visit) {
    if (A == B)
      return true;
    if constexpr (Level == 0) {
      return Visit(Key, A ? &A->Item : nullptr, B ? &B->Item : nullptr);
    } else {
      for (unsigned I = 0; I != Fanout; ++I)
        if (!differences(A ? A->Children[I].get() : nullptr,
                         B ? B->Children[I].get() : nullptr, (Key * Fanout) + I,
                         Visit))
          return false;
      return true;
    }
  }

  Link<Levels> Root;
};

} // namespace cublas_lint::flow

#endif
