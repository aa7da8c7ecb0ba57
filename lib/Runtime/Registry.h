// Shared state without locks, so that fork and signals cannot deadlock on it.

#ifndef CUBLAS_LINT_RUNTIME_REGISTRY_H
#define CUBLAS_LINT_RUNTIME_REGISTRY_H

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace cublas_lint::runtime {

/// A field that a faulty program may race on, without harm to the shim.
template <class T> class Relaxed {
public:
  operator T() const { return Value.load(std::memory_order_relaxed); }
  Relaxed &operator=(T New) {
    Value.store(New, std::memory_order_relaxed);
    return *this;
  }
  /// Returns the old value.
  T add(T Amount) { return Value.fetch_add(Amount, std::memory_order_relaxed); }

private:
  std::atomic<T> Value{};
};

inline uint64_t mix(uint64_t Seed, uint64_t Value) {
  const uint64_t Product = (Seed ^ Value) * 0x9E3779B97F4A7C15;
  return Product ^ (Product >> 29);
}

/// A map whose entries never move or go away.
template <class Entry> class Registry {
public:
  static constexpr unsigned Capacity = 1 << 16;

  bool isFull() const { return Size >= Capacity; }

  Entry *find(uint64_t Key) { return search(bucket(Key).load(), Key); }

  /// \p Fill sets up a new entry before others can see it. Null when full.
  Entry *insert(uint64_t Key, auto Fill) {
    std::atomic<Node *> &Bucket = bucket(Key);
    Node *Head = Bucket.load();
    if (Entry *Found = search(Head, Key))
      return Found;
    void *Memory = isFull() ? nullptr : malloc(sizeof(Node));
    if (!Memory)
      return nullptr;
    Node *Added = new (Memory) Node{Head, Key, {}};
    Fill(Added->Value);
    while (!Bucket.compare_exchange_weak(Added->Next, Added))
      if (Entry *Rival = search(Added->Next, Key)) {
        free(Added);
        return Rival;
      }
    Size.add(1);
    return &Added->Value;
  }
  Entry *insert(uint64_t Key) {
    return insert(Key, [](Entry &) {});
  }

  void forEach(auto Visit) {
    for (std::atomic<Node *> &Bucket : Buckets)
      for (Node *Each = Bucket.load(); Each; Each = Each->Next)
        Visit(Each->Value);
  }

private:
  struct Node {
    Node *Next;
    uint64_t Key;
    Entry Value;
  };
  static constexpr unsigned BucketCount = 4096;

  std::atomic<Node *> &bucket(uint64_t Key) {
    return Buckets[(mix(0, Key) >> 32) % BucketCount];
  }
  static Entry *search(Node *Each, uint64_t Key) {
    while (Each && Each->Key != Key)
      Each = Each->Next;
    return Each ? &Each->Value : nullptr;
  }

  std::atomic<Node *> Buckets[BucketCount] = {};
  Relaxed<unsigned> Size;
};

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_REGISTRY_H
