// One path's view of the program. A Region is the unchanging identity of a
// piece of memory, a handle or a stream; an Object is its contents on one path.

#ifndef CUBLAS_LINT_FLOW_DOMAINS_STATE_H
#define CUBLAS_LINT_FLOW_DOMAINS_STATE_H

#include "Flow/Domains/Conditions.h"
#include "Flow/Domains/GpuContext.h"
#include "Flow/Domains/LibraryContext.h"
#include "Flow/Domains/PathNotes.h"
#include "Flow/Domains/PersistentMap.h"
#include "Flow/Domains/Streams.h"
#include "Flow/Link/Facts.h"

namespace cublas_lint::flow {

enum class ValueKind : uint8_t {
  Undefined,
  /// Unknown bytes. Region numbers a Source of them, and Number is the position
  /// in it, so that reading the same bytes twice gives the same symbol.
  Opaque,
  Integer, ///< Also the null pointer.
  Real,    ///< A constant is the bits of a double.
  Pointer, ///< Number is the offset in bytes.
  Function,
  Class, ///< Region is the unit.
};

struct Value {
  ValueKind Kind = ValueKind::Undefined;
  Origin From = Origin::Plain;
  /// What a pointer points to, or what opaque bytes hold.
  api::DataType Element = api::Untyped;
  RegionId Region = 0;
  Polynomial Number;
  Site Cause = 0;     ///< Of its Origin, or of the call that set an attribute.
  uint32_t Block = 0; ///< That a pool gave this pointer; see Memory::block.

  static Value integer(Polynomial Number) {
    return {.Kind = ValueKind::Integer, .Number = Number};
  }
  static Value pointer(RegionId Region, api::DataType Element = api::Untyped) {
    return {.Kind = ValueKind::Pointer, .Element = Element, .Region = Region};
  }
  bool isInteger() const { return Kind == ValueKind::Integer; }
  bool isPointer() const { return Kind == ValueKind::Pointer; }
  bool isUndefined() const { return Kind == ValueKind::Undefined; }
  bool isZero() const {
    return (isInteger() || Kind == ValueKind::Real) && Number.is(0);
  }
  std::optional<int64_t> constant() const {
    return isInteger() && Number.isConstant() ? std::optional(Number.Constant)
                                              : std::nullopt;
  }
  bool operator==(const Value &Other) const {
    return Kind == Other.Kind && Region == Other.Region &&
           Number == Other.Number && From == Other.From &&
           Element == Other.Element && Block == Other.Block;
  }
};

enum class RegionKind : uint8_t {
  Slot,
  Global,
  Heap,
  Foreign, ///< Behind a pointer of unknown origin.
  Choice,  ///< One of Members, after paths were merged.
  Library, ///< A cuBLAS handle or descriptor.
  Stream,
  Event,
};

struct Region {
  RegionKind Kind = RegionKind::Foreign;
  Space Where = Space::Unknown;
  api::DataType Element = api::Untyped;
  api::ObjectKind Object = api::ObjectKind::None;
  bool IsInferred = false; ///< Where comes from program-wide facts.
  bool IsDeclared = false;
  bool IsHostModeHandle = false;
  bool IsBorrowed = false; ///< A handle or stream that a library only lends.
  bool IsNonBlocking = false;
  bool IsUsedByCublas = false;
  bool IsStreamOrdered = false; ///< It comes from cudaMallocAsync or its kin.
  int16_t Alignment = 1;
  Site Allocation = 0;
  /// For a slot, its function's first site; for a foreign region, the load or
  /// call that gave the pointer, or the function that has it as a parameter.
  Site Owner = 0;
  int32_t Index = None; ///< Of the slot, global or parameter.
  /// Zero if the pointer is null. It is the constant 1 where that cannot be.
  Polynomial Address{1};
  Polynomial Pitch, RowBytes;
  /// The two sides of the matrix that its class keeps in it, if any shape is
  /// allowed. With a Pitch, the second is the width.
  std::array<Polynomial, 2> Sides;
  /// The GPU that this memory, handle or stream belongs to.
  std::optional<Polynomial> Device;
  /// The spaces that a foreign region or a choice may be in.
  SpaceSet Origins{Space::Unknown};
  Loss Lost; ///< Why a foreign region or a choice is not known better.
  llvm::SmallVector<RegionId, 0> Members;
};

/// Stands for the rest of an object, whatever its size.
inline constexpr int64_t Endless = int64_t{1} << 60;

struct Cell {
  int64_t Offset = 0, Bytes = 0;
  Value Content;

  int64_t end() const { return Offset + Bytes; }
  bool operator==(const Cell &) const = default;
};

/// A store at an offset that is not constant, such as `table[i] = p`.
struct Spread {
  Polynomial Offset;
  int64_t Bytes = 0;
  Value Content;
  bool IsLatest = true; ///< Nothing can have overwritten it.

  bool operator==(const Spread &) const = default;
};

struct Object {
  std::optional<Polynomial> Bytes;
  Value Fill; ///< What is in the bytes that no cell covers.
  llvm::SmallVector<Cell, 1> Cells; ///< Sorted and disjoint.
  llvm::SmallVector<Spread, 0> Spreads;
  Space Where = Space::Unknown;
  bool HasEscaped = false; ///< Unknown code may hold a pointer to it.
  bool IsMany = false; ///< It stands for those made by every turn of a loop.
  Site Freed = 0;
  Value DeviceCopy = Value::integer({}); ///< See DeviceCopies.h.

  bool operator==(const Object &) const = default;
};

/// A sorted set that is cheap to copy while it is small.
class RegionSet {
public:
  bool contains(RegionId Id) const { return llvm::binary_search(Ids, Id); }
  void insert(RegionId Id) {
    if (auto *At = llvm::lower_bound(Ids, Id); At == Ids.end() || *At != Id)
      Ids.insert(At, Id);
  }
  void erase(RegionId Id) { llvm::erase(Ids, Id); }
  void unite(const RegionSet &Other) {
    if (Ids == Other.Ids)
      return;
    llvm::SmallVector<RegionId, 2> Both;
    std::ranges::set_union(Ids, Other.Ids, std::back_inserter(Both));
    Ids = std::move(Both);
  }
  bool empty() const { return Ids.empty(); }
  const RegionId *begin() const { return Ids.begin(); }
  const RegionId *end() const { return Ids.end(); }

private:
  llvm::SmallVector<RegionId, 2> Ids;
};

struct State {
  std::vector<Value> Registers; ///< Of all running functions.
  /// A slot is missing once it is dead; any other region, until it changes.
  PersistentMap<Object> Objects;
  Conditions Path;
  Streams Work;
  GpuContext Gpu;
  LibraryContext Libraries;
  /// Changed globals and escaped objects: what an unknown call can reach.
  RegionSet Exposed;
  RegionSet Handles; ///< Live ones, and foreign ones that were set.
  /// Number the unknown calls that could change globals: those that other files
  /// can name, and the rest. 0 while they have their initial values.
  uint32_t PublicEpoch = 0, PrivateEpoch = 0;
  uint8_t Locks = 0; ///< That the running thread may hold.
  PathNotes Notes;
  Value Result;
  const Unit *Thrower = nullptr;
  int32_t Exception = None;
  /// Reasons, other than its conditions, why the program may never get here
  /// this way. The latest are kept.
  llvm::SmallVector<Loss, 0> Doubts;
  /// It ran no turn of a loop whose length is unknown. Programs are seldom
  /// meant to, so it reports nothing by itself, but it can speak against a
  /// finding.
  bool HasSkippedLoop = false;

  /// Where a function starts that is not the program's main.
  static State ofUnseenCaller() {
    return {.PublicEpoch = 1, .PrivateEpoch = 1};
  }
  void doubt(Loss Why) {
    llvm::erase(Doubts, Why);
    if (Doubts.size() >= Limit.Doubts)
      Doubts.erase(Doubts.begin());
    Doubts.push_back(Why);
  }
};

/// std::vector would copy the states as it grows, since their moves may throw.
using Batch = llvm::SmallVector<State, 0>;

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_DOMAINS_STATE_H
