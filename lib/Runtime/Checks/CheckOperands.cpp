// Each operand is on the right side, alive, aligned and long enough.
#include "Runtime/Checks/Checks.h"
#include "Runtime/Memory/Pools.h"
#include "Runtime/Protocol.h"
#include "Runtime/Support/Host.h"
#include "Runtime/Support/Modes.h"
#include "Runtime/Support/Options.h"
#include "Runtime/Support/Phrase.h"

#include <cinttypes>
#include <cstring>

namespace cublas_lint::runtime {

using namespace api;

namespace {

/// Checks one pointer: an operand, a pointer table, or an entry of a table.
class PointerCheck {
public:
  static constexpr int64_t NoEntry = -1;

  PointerCheck(Call &Now, const Operand &Described, int64_t Address,
               int64_t Entry, Allocation &Around)
      : Now(Now), Described(Described), Address(Address), Entry(Entry),
        Around(Around), IsTableItself(Described.IsTable && Entry == NoEntry) {}

  /// Whether the pointer is in CUDA's memory, and may be.
  bool checkSide();
  bool checkAlignment();
  std::optional<Placement> checkExtent();

private:
  void checkHostOperand();
  void checkForeign(Space Wanted);
  void noteOddScalar();
  void reportWrongSide(bool IsOnDevice);
  void reportOverrun(const Placement &Wanted, const Allocation &Room,
                     const char *Limit);
  bool measure(Placement &Wanted);
  bool checkInBlock(const Placement &Wanted, const Block &Piece);

  Phrase name() const {
    return Entry == NoEntry
               ? Phrase("'%s'", Described.Name)
               : Phrase("entry %" PRId64 " of '%s'", Entry, Described.Name);
  }
  const char *verb() const {
    return !IsTableItself && Now.value(Described.Writes) == 1 ? "writes"
                                                              : "reads";
  }
  Observation about(const char *Check) const {
    return {.Check = Check, .Operand = Described.Name};
  }

  Call &Now;
  const Operand &Described;
  const int64_t Address, Entry;
  Allocation &Around;
  const bool IsTableItself;
};

} // namespace

void PointerCheck::reportWrongSide(bool IsOnDevice) {
  const char *Is = IsOnDevice ? "device" : "host";
  const char *Side = IsOnDevice ? "on the host" : "on the GPU";
  const bool ByMode = Described.PointerMode;
  Now.fault(about(ByMode       ? check::PointerMode
                  : IsOnDevice ? check::DevicePointer
                               : check::HostPointer),
            "%s is %s memory (%#" PRIx64 "), but %s %s it %s%s", name().Text,
            Is, Address, Now.Routine.Name, verb(), Side,
            ByMode ? ", as the pointer mode says" : "");
}

/// A call that runs in no stream, such as cublasSetWorkspace, may prepare for
/// any capture that is open.
static bool mayServeCapture(Call &Now) {
  return Now.Routine.Stream || Now.Routine.IsCompute
             ? mayBeCapturing(Now.stream().value_or(0))
             : isOn(Mode::Capture);
}

void PointerCheck::checkForeign(Space Wanted) {
  if (isOnStack(Address) || isReadable(Address)) {
    if (Wanted == Space::Device && !options().PageableAccess)
      reportWrongSide(/*IsOnDevice=*/false);
    else
      checkHostOperand();
  } else if (Wanted != Space::Host && mayServeCapture(Now)) {
    Now.leaveUnchecked(Described.Name, "a graph may be going to allocate it");
  } else {
    Now.fault(about(check::UseAfterFree),
              "%s %s %s at %#" PRIx64 ", where no memory is allocated: it was "
              "freed, never set, or is outside its buffer",
              Now.Routine.Name, verb(), name().Text, Address);
  }
}

/// A wider scalar than cuBLAS expects, such as 1.0f for a half, mostly reads as
/// 0; a narrower one or an integer as a denormal. Either may also be meant.
void PointerCheck::noteOddScalar() {
  const int64_t Type = Now.value(Described.Type).value_or(Untyped);
  const int64_t Size = typeSize(Type);
  uint64_t Bits = 0;
  if (Size == 0 || Size > 8 || !readHost(Address, &Bits, Size))
    return;
  const bool IsDenormal = (Type == Real32F && (Bits & 0x7F800000) == 0) ||
                          (Type == Real64F && (Bits & 0x7FF0000000000000) == 0);
  if (Bits != 0 && !IsDenormal)
    return;
  Observation Seen = about(check::TypeMismatch);
  Seen.Kind = Weight::Evidence;
  Now.fault(Seen, "%s reads %s as a %.*s, and finds %s", Now.Routine.Name,
            name().Text, int(typeName(Type).size()), typeName(Type).data(),
            Bits ? "a denormal" : "0");
}

void PointerCheck::checkHostOperand() {
  if (Now.isBelowCaller(Address)) {
    Now.fault(about(check::UseAfterFree),
              "%s %s %s at %#" PRIx64
              ", a local variable of a function that has returned",
              Now.Routine.Name, verb(), name().Text, Address);
  } else if (Described.Kind == OperandKind::Scalar) {
    if (&Described == Now.Routine.Operands.data() &&
        Now.value(Described.Writes) == 0)
      noteOddScalar();
  } else if (Placement Wanted; Described.Kind == OperandKind::Data &&
                               Now.HasSizes && measure(Wanted)) {
    // The size of a host buffer is unknown; only leaving its mapping shows.
    if (!isKnownReadable(Wanted.End - 1) && !isReadable(Wanted.End - 1) &&
        findAllocation(Wanted.End - 1).Kind == MemoryKind::Foreign)
      reportOverrun(Wanted, Around, "no memory is mapped at the last of them");
  }
}

bool PointerCheck::checkSide() {
  if (Address == 0) {
    // With a scalar on the device, a null operand is taken at its word.
    if (!Now.Proviso)
      Now.fault(about(check::InvalidArgument), "%s is null, but %s %s it",
                name().Text, Now.Routine.Name, verb());
    return false;
  }
  const Number Where = Now.value(Described.Where);
  if (!Where)
    return false;
  const auto Wanted = Space(*Where);
  if (Wanted != Space::Device && isKnownReadable(Address)) {
    checkHostOperand();
    return false;
  }
  if (!Around.contains(Address))
    Around = findAllocation(Address);
  if (Around.Kind == MemoryKind::Unknown && Wanted == Space::Device)
    Now.leaveUnchecked(Described.Name, "the driver did not describe it");
  else if (Around.Kind == MemoryKind::Foreign)
    checkForeign(Wanted);
  else if (Around.Kind == MemoryKind::Device && Wanted == Space::Host)
    reportWrongSide(/*IsOnDevice=*/true);
  return Around.contains(Address) &&
         !(Around.Kind == MemoryKind::Device && Wanted == Space::Host);
}

bool PointerCheck::checkAlignment() {
  const int64_t Needed =
      IsTableItself ? 8 : Now.value(Described.Alignment).value_or(1);
  if (Needed <= 1 || Address % Needed == 0)
    return true;
  Now.fault(about(check::Misaligned),
            "%s (%#" PRIx64 ") is aligned to %" PRId64
            " bytes, but %s needs %" PRId64,
            name().Text, Address, Address & -Address, Now.Routine.Name, Needed);
  return false;
}

/// False if the operand is empty or its size unknown.
bool PointerCheck::measure(Placement &Wanted) {
  std::optional<Reach> Bytes = Now.reach(Described);
  if (IsTableItself) {
    const int64_t Count = Now.value(Described.BatchCount).value_or(0);
    Bytes = {0, std::clamp<int64_t>(Count, 0, INT64_MAX / 64) * 8};
  }
  if (!Bytes || Bytes->End == 0)
    return false;
  Wanted = {Address, Address + Bytes->Begin, Address + Bytes->End, Around};
  return true;
}

void PointerCheck::reportOverrun(const Placement &Wanted,
                                 const Allocation &Room, const char *Limit) {
  auto Value = [&](const Formula *Node) { return Now.value(Node).value_or(0); };
  const int64_t Size = Value(Described.ElementSize);
  const int64_t Count = Described.IsTable ? 0 : Value(Described.BatchCount);
  const Phrase Batch(", in each of %" PRId64 " batches %" PRId64 " apart",
                     Count, Value(Described.BatchStride));
  const Phrase Shape =
      IsTableItself
          ? Phrase("%" PRId64 " pointers", Value(Described.BatchCount))
      : Described.IsMatrix
          ? Phrase("%" PRId64 " x %" PRId64 " elements of %" PRId64
                   " bytes with leading dimension %" PRId64,
                   Value(Described.Rows), Value(Described.Columns), Size,
                   Value(Described.Leading))
      : Described.LeadingParameter != NoParameter
          ? Phrase("%" PRId64 " elements of %" PRId64 " bytes, %" PRId64
                   " apart",
                   Value(Described.Columns), Size, Value(Described.Leading))
      : Size == 1 ? Phrase("as it is told")
                  : Phrase("%" PRId64 " elements of %" PRId64 " bytes",
                           Value(Described.Extent), Size);
  const bool IsBefore = Wanted.Begin < Address && !Room.contains(Wanted.Begin);
  Observation Seen = about(check::BufferOverrun);
  if (Described.LeadingParameter != NoParameter)
    Seen.OtherOperand = Now.Routine.Parameters[Described.LeadingParameter].Name;
  Now.fault(Seen, "%s %s %" PRId64 " bytes %s %s (%s%s), but %s",
            Now.Routine.Name, verb(),
            IsBefore ? Address - Wanted.Begin : Wanted.End - Address,
            IsBefore ? "before" : "of", name().Text, Shape.Text,
            Count > 1 ? Batch.Text : "", Limit);
}

/// Says where an operand lies in the memory that it overruns.
static Phrase describeRoom(const Placement &Wanted, const char *Noun,
                           const Allocation &Room) {
  if (const auto Before = int64_t(Wanted.Address - Room.Base))
    return Phrase("it is %" PRId64 " bytes into %s %s of %" PRIu64, Before,
                  strchr("aR", *Noun) ? "an" : "a", Noun, Room.Size);
  return Phrase("its %s %s %" PRIu64 " bytes", Noun,
                Wanted.Begin < Wanted.Address ? "starts there, and has" : "has",
                Room.Size);
}

bool PointerCheck::checkInBlock(const Placement &Wanted, const Block &Piece) {
  if (Piece.IsFreed) {
    Now.fault(about(check::UseAfterFree),
              "%s %s %s at %#" PRIx64
              ", but the %s that was there has been freed",
              Now.Routine.Name, verb(), name().Text, Address, Piece.noun());
    return false;
  }
  if (Piece.bounds().contains(Wanted.Begin) &&
      Piece.bounds().contains(Wanted.End - 1))
    return true;
  reportOverrun(Wanted, Piece.bounds(),
                describeRoom(Wanted, Piece.noun(), Piece.bounds()).Text);
  return false;
}

std::optional<Placement> PointerCheck::checkExtent() {
  Placement Wanted;
  if (!measure(Wanted))
    return std::nullopt;
  if (const std::optional<Block> Piece = findBlock(Address)) {
    Wanted.Around = Piece->bounds(Around.Kind);
    return checkInBlock(Wanted, *Piece) ? std::optional(Wanted) : std::nullopt;
  }
  Now.LooseOperands += Wanted.isLoose();
  // The driver's range for memory mapped by hand includes what is only
  // reserved.
  if (Around.Kind == MemoryKind::Device && Entry == NoEntry)
    if (const Allocation Mapped = findBounds(Address); Mapped.contains(Address))
      Around = {Around.Kind, Mapped.Base, Mapped.Size};
  const bool StartsInside = Around.contains(Wanted.Begin);
  const int64_t Outer = StartsInside ? Wanted.End - 1 : Wanted.Begin;
  // The host may run on past the part of a buffer that was registered.
  if (Around.contains(Outer) ||
      (Around.Kind == MemoryKind::Pinned &&
       Now.value(Described.Where) != int64_t(Space::Device) &&
       isReadable(Outer)) ||
      (isMappedByHand(Address) && isMappedByHand(Outer)))
    return Wanted;
  reportOverrun(Wanted, Around,
                describeRoom(Wanted, "allocation", Around).Text);
  return std::nullopt;
}

static std::optional<Placement> checkPointer(PointerCheck Check,
                                             bool HasSizes) {
  if (Check.checkSide() && Check.checkAlignment() && HasSizes)
    return Check.checkExtent();
  return std::nullopt;
}

bool checkEntry(Call &Now, const Operand &Table, int64_t Index, int64_t Address,
                Allocation &Around) {
  return checkPointer({Now, Table, Address, Index, Around}, true).has_value();
}

void checkOperands(Call &Now) {
  Now.forgetPlacements();
  Allocation Around{};
  for (size_t Index = 0; Index < Now.Routine.Operands.size(); ++Index) {
    const Operand &Each = Now.Routine.Operands[Index];
    const Number Used = Now.value(Each.Used, 1);
    if (Used == 0)
      continue;
    const Number Address = Now.value(Each.Address);
    if (!Address)
      continue;
    Now.Proviso = Used ? nullptr : Each.Used;
    const std::optional<Placement> Found = checkPointer(
        {Now, Each, *Address, PointerCheck::NoEntry, Around}, Now.HasSizes);
    if (Found && Used)
      Now.place(Index, *Found);
  }
  Now.Proviso = nullptr;
}

} // namespace cublas_lint::runtime
