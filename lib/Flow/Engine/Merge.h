// Bringing states together: where paths meet, and where a loop goes round.

#ifndef CUBLAS_LINT_FLOW_ENGINE_MERGE_H
#define CUBLAS_LINT_FLOW_ENGINE_MERGE_H

#include "Flow/Domains/Memory.h"

#include "llvm/ADT/DenseSet.h"

namespace cublas_lint::flow {

/// Changes Mine to cover Theirs too.
void join(Memory &Heap, State &Mine, const State &Theirs);

/// Merges the states that differ only in their conditions, and then the closest
/// ones until at most Most are left.
void reduce(Memory &Heap, Batch &States, size_t Most);

/// Finds a state that covers every turn of a loop. A value that grows by the
/// same amount on each turn becomes a polynomial in Turn; any other that
/// changes is blurred.
class Widening {
public:
  Widening(Memory &Heap, Symbol Turn) : Heap(Heap), Turn(Turn) {}
  /// Makes Head cover Next, its state one turn later. False if it already did.
  bool cover(State &Head, const State &Next);

private:
  friend class Merger;
  Memory &Heap;
  Symbol Turn;
  bool IsFirst = true;
  /// The symbols, regions and sources that stand for any value.
  llvm::SmallDenseSet<uint32_t> WideSymbols, WideRegions, WideSources;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_ENGINE_MERGE_H
