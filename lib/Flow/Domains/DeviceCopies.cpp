#include "Flow/Domains/DeviceCopies.h"

namespace cublas_lint::flow {

constexpr Reach Overwrites{.Keeps = false, .Leaves = SymbolKind::Unknown};

/// Whether no unseen code can have given the global a copy.
static bool isFreshGlobal(Memory &Heap, const State &S, const Region &Shape) {
  if (Shape.Kind != RegionKind::Global || S.PublicEpoch != 0)
    return false;
  const Global &Variable = *Heap.Code.Globals[Shape.Index].Code;
  return Variable.IsDefined && !Variable.MayHaveDeviceCopy;
}

static bool isParameter(Memory &Heap, const State &S, Value Host) {
  return Host.isPointer() &&
         Heap.region(Host.Region).Kind == RegionKind::Foreign &&
         Heap.region(Host.Region).Index != None &&
         llvm::is_contained({Space::Host, Space::Unknown},
                            Heap.space(S, Host)) &&
         !Heap.object(S, Host.Region).HasEscaped;
}

static bool isTracked(Memory &Heap, const State &S, Value Host) {
  if (isParameter(Heap, S, Host))
    return Heap.object(S, Host.Region).DeviceCopy.isPointer();
  if (Heap.space(S, Host) != Space::Host || Heap.isDead(S, Host.Region))
    return false;
  const RegionKind Kind = Heap.region(Host.Region).Kind;
  const Object &Contents = Heap.object(S, Host.Region);
  return (Kind == RegionKind::Heap || Kind == RegionKind::Slot ||
          isFreshGlobal(Heap, S, Heap.region(Host.Region))) &&
         !Contents.HasEscaped && !Contents.IsMany;
}

static std::optional<Value> knownCopy(Memory &Heap, const State &S,
                                      Value Host) {
  if (!isTracked(Heap, S, Host))
    return std::nullopt;
  Value Copy = Heap.object(S, Host.Region).DeviceCopy;
  if (!Copy.isPointer() || Heap.region(Copy.Region).Kind != RegionKind::Heap)
    return std::nullopt;
  Copy.Number = Heap.Math.add(Copy.Number, Host.Number);
  Copy.Element = Host.Element;
  return Copy;
}

static void loseCopy(Memory &Heap, State &S, Value Host) {
  if (!Host.isPointer() || Heap.isDead(S, Host.Region))
    return;
  Heap.clobber(S, Heap.object(S, Host.Region).DeviceCopy, {});
  const Value Unknown = Heap.opaque();
  Heap.edit(S, Host.Region).DeviceCopy = Unknown;
}

static bool isWholeCopy(Memory &Heap, const State &S, Value Copy,
                        const Section &Host) {
  return Copy.Number.is(0) &&
         (!Host.Bytes || Host.Bytes == Heap.object(S, Copy.Region).Bytes);
}

bool enterData(Memory &Heap, State &S, const Section &Host, Entering How,
               Site Where) {
  if (const std::optional<Value> Copy = knownCopy(Heap, S, Host.Start);
      Copy && How != Entering::ForGood && isWholeCopy(Heap, S, *Copy, Host)) {
    // Nothing is copied, unless this is another GPU with a table of its own.
    if (Host.IsCopied)
      Heap.clobber(S, *Copy, Overwrites);
    return false;
  }
  // A section of one element is a way to name memory that is present.
  const bool IsCallers =
      How == Entering::CopyingRegion && isParameter(Heap, S, Host.Start) &&
      Host.Bytes != Polynomial{api::typeSize(Host.Start.Element)};
  // A second copy of one object, or a second reference to it, is not counted.
  if (!(IsCallers || isTracked(Heap, S, Host.Start)) ||
      Host.Bytes == Polynomial() ||
      !Heap.object(S, Host.Start.Region).DeviceCopy.isZero()) {
    loseCopy(Heap, S, Host.Start);
    return false;
  }
  const Region Shape{.Kind = RegionKind::Heap,
                     .Where = Space::Device,
                     .Element = Heap.region(Host.Start.Region).Element,
                     .Alignment = Heap.region(Host.Start.Region).Alignment,
                     .Allocation = Where};
  Value Copy = Heap.allocate(S, Shape, Host.Bytes, {});
  if (Host.IsCopied)
    Heap.copy(S, Copy, Host.Start, Host.Bytes);
  Copy.Number = Heap.Math.sub({}, Host.Start.Number);
  Heap.edit(S, Host.Start.Region).DeviceCopy = Copy;
  return true;
}

void exitData(Memory &Heap, State &S, const Section &Host, bool Frees,
              Site Where) {
  const std::optional<Value> Copy = knownCopy(Heap, S, Host.Start);
  if (Copy && Frees && Copy->Number.is(0)) {
    if (Host.IsCopied)
      Heap.copy(S, Host.Start, *Copy, Host.Bytes);
    Heap.release(S, *Copy, Where);
    Heap.edit(S, Host.Start.Region).DeviceCopy = Value::integer({});
    return;
  }
  if (Host.IsCopied)
    Heap.fill(S, Host.Start, Host.Bytes, Heap.opaque(SymbolKind::Unknown));
  if (Frees)
    loseCopy(Heap, S, Host.Start);
}

Value deviceAddress(Memory &Heap, State &S, Value Host, Site Where) {
  const Space Side = Heap.space(S, Host);
  if (Host.isZero() || Side == Space::Device || Side == Space::Shared)
    return Host;
  if (const std::optional<Value> Copy = knownCopy(Heap, S, Host))
    return *Copy;
  // With managed memory, what is written there is written to the host's.
  loseCopy(Heap, S, Host);
  Heap.fill(S, Host, std::nullopt, Heap.opaque(SymbolKind::Unknown));
  Value Copy = Heap.foreign(
      {Side == Space::Host ? Space::Device : Space::Shared, Where}, Where);
  Copy.Element = Host.Element;
  return Copy;
}

} // namespace cublas_lint::flow
