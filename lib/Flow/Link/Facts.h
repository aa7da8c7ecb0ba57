// What holds of pointers on every path of the whole program. A field is one
// place, whichever object it is in. The interpreter asks where it knows
// nothing.

#ifndef CUBLAS_LINT_FLOW_LINK_FACTS_H
#define CUBLAS_LINT_FLOW_LINK_FACTS_H

#include "Flow/Link/StrayStores.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/bit.h"

namespace cublas_lint::flow {

/// The spaces that a pointer's memory may be in. Space::Unknown stands for
/// memory from code that is not seen.
class SpaceSet {
public:
  constexpr SpaceSet(std::initializer_list<Space> Members) {
    for (const Space Each : Members)
      Bits |= 1U << llvm::to_underlying(Each);
  }

  SpaceSet &operator|=(SpaceSet Other) {
    Bits |= Other.Bits;
    return *this;
  }
  bool operator==(const SpaceSet &) const = default;
  bool has(Space Where) const { return (Bits & SpaceSet{Where}.Bits) != 0; }
  bool isWithin(SpaceSet Other) const { return (Bits & ~Other.Bits) == 0; }
  /// Its one member, or else Space::Unknown.
  Space only() const {
    return llvm::has_single_bit(Bits)
               ? static_cast<Space>(llvm::countr_zero(Bits))
               : Space::Unknown;
  }

private:
  uint8_t Bits = 0;
};

struct Fact {
  Space Where = Space::Unknown;
  Site Allocation = 0; ///< One of the places where the memory comes from.
  bool IsDeclared = false;
  /// A handle that the program created, and whose pointer mode it never sets.
  bool IsHostModeHandle = false;
  /// Where is their only member, if it is known.
  SpaceSet Origins{Space::Unknown};
  /// Of a cuBLAS call whose handle is in device mode: a call that sets that.
  Site DeviceModeSet = 0;

  bool operator==(const Fact &) const = default;
};

class Facts {
public:
  explicit Facts(const Program &Code);

  /// Of the pointer that a load or a call gives, or the variable that a move
  /// sets.
  Fact ofResult(Site Where) const { return Results.lookup(Where); }
  Fact ofParameter(const LinkedFunction &Function, size_t Index) const {
    return Parameters.lookup({Function.First, Index});
  }

  /// The same, in the runs that use the GPU (see GpuSwitch.h), if that shows
  /// more.
  Fact ofResultWithGpu(Site Where) const {
    return ResultsWithGpu.lookup(Where);
  }
  /// Whether only those runs get to the instruction.
  bool needsGpu(Site Where) const { return !WithGpu.empty() && WithGpu[Where]; }

  /// The functions that a virtual call, or one through a pointer, may run.
  /// Empty if code that is not seen may supply another.
  llvm::ArrayRef<FunctionId> targetsOf(Site Where) const;

  std::vector<StrayStore> StrayStores;
  /// The indirect calls that can only run one function.
  llvm::MapVector<Site, FunctionId> SoleTargets;

private:
  void addAllRuns(const Program &Code, const PointsTo &Solved);
  void addRunsWithGpu(const Program &Code);

  llvm::BitVector WithGpu;
  llvm::DenseMap<Site, Fact> Results, ResultsWithGpu;
  llvm::DenseMap<std::pair<Site, size_t>, Fact> Parameters;
  llvm::DenseMap<Site, llvm::SmallVector<FunctionId, 1>> Targets;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_FACTS_H
