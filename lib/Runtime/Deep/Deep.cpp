#include "Runtime/Deep/Deep.h"

#include "Runtime/Deep/HostAccess.h"
#include "Runtime/Protocol.h"
#include "Runtime/Support/Host.h"

#include <cinttypes>

namespace cublas_lint::runtime::deep {

using namespace api;

/// Next to 0 in every floating-point type, so that a program which counts on
/// fresh memory being clear computes what it did before.
static constexpr uint32_t Poison = 0x0005000B;

void poison(uint64_t Address, uint64_t Bytes, std::optional<uint64_t> Stream) {
  if (Stream)
    fillInStream(*Stream, Address, Poison, Bytes / sizeof Poison);
  else
    fillNow(Address, Poison, Bytes / sizeof Poison);
}

namespace {

/// An operand that the call reads.
struct Input {
  Call &Now;
  const Operand &Described;
  const Placement &Where;
  Footprint Bytes;
  uint64_t Stream;

  Observation about(const char *Check, bool IsFault) const {
    return {.Kind = IsFault ? Weight::Fault : Weight::Evidence,
            .Check = Check,
            .Call = &Now.From,
            .Operand = Described.Name};
  }
};

} // namespace

static bool checkPitch(Call &Now, const Operand &Each, const Placement &Where) {
  const Pitch Rows = pitchOf(Where.Around.Base);
  if (!Each.IsMatrix || Each.IsTable || Rows.Step == Rows.RowBytes)
    return true;
  const int64_t Size = Now.value(Each.ElementSize).value_or(0);
  const int64_t Leading = Now.value(Each.Leading).value_or(0);
  if (Leading * Size % Rows.Step == 0 || Now.value(Each.Columns) <= 1 ||
      uint64_t(Now.value(Each.Extent).value_or(0) * Size) <= Rows.RowBytes)
    return true;
  Now.fault({.Check = check::PitchIgnored,
             .Operand = Each.Name,
             .OtherOperand =
                 Each.LeadingParameter == NoParameter
                     ? ""
                     : Now.Routine.Parameters[Each.LeadingParameter].Name},
            "%s takes the columns of '%s' to be %" PRId64
            " bytes apart (%" PRId64
            " elements), but it was allocated with a pitch of %" PRIu64,
            Now.Routine.Name, Each.Name, Leading * Size, Leading, Rows.Step);
  return false;
}

/// A digest of the start of the input's first run and the end of its last.
static std::optional<uint64_t> sample(const Input &Read) {
  uint64_t Words[512] = {}, Digest = 0;
  const int64_t Size = std::min<int64_t>(Read.Bytes.RunBytes, sizeof Words);
  for (int64_t Start : {Read.Bytes.Begin, Read.Bytes.end() - Size}) {
    if (!readDevice(Read.Stream, Start, Words, Size))
      return std::nullopt;
    for (uint64_t Word : Words)
      Digest = mix(Digest, Word);
  }
  return Digest;
}

/// Whether a kernel writes cannot be seen, but whether the input changes can.
static bool changesDuring(const Input &Read, Moment Kernel) {
  const uint64_t Other = streamOf(Kernel);
  const std::optional<uint64_t> Before = Other ? sample(Read) : std::nullopt;
  return Before && awaitStream(Other) &&
         sample(Read).value_or(*Before) != Before;
}

static bool checkOrder(const Input &Read, Moment Start) {
  const Write *Guess = nullptr;
  for (const Write &Each : writes()) {
    if (precedes(Each.When, Start) || !overlap(Each.Bytes, Read.Bytes))
      continue;
    if (Each.IsGuess) {
      Guess = &Each;
      continue;
    }
    Observation Seen = Read.about(check::StreamOrder, /*IsFault=*/true);
    Seen.Cause = Each.Call;
    Seen.CauseText = "written here";
    observe(Seen,
            "%s reads '%s' in stream %#" PRIx64
            ", with no order after %s that writes it in another stream",
            Read.Now.Routine.Name, Read.Described.Name, Read.Stream,
            Each.Writer);
    return false;
  }
  if (!Guess)
    return true;
  const bool Changes = changesDuring(Read, Guess->When);
  observe(Read.about(check::StreamOrder, Changes),
          "%s reads '%s' in stream %#" PRIx64
          ", with no order after a kernel in another stream that %s",
          Read.Now.Routine.Name, Read.Described.Name, Read.Stream,
          Changes ? "was still writing it" : "was given its address");
  return false;
}

static void checkWritten(const Input &Read) {
  int Unwritten = 0;
  for (int64_t Byte : {Read.Bytes.Begin, Read.Bytes.end() - 1}) {
    const int64_t Start =
        Byte / int64_t(sizeof Poison) * int64_t(sizeof Poison);
    uint32_t Word = 0;
    if (Read.Where.Around.contains(Start + sizeof Word - 1) &&
        !readDevice(Read.Stream, Start, &Word, sizeof Word))
      return Read.Now.leaveUnchecked(Read.Described.Name,
                                     "its stream did not finish in time");
    Unwritten += Word == Poison;
  }
  // Padding, whose products are never looked at, is often left unwritten.
  if (Unwritten)
    observe(Read.about(check::UninitializedRead, Unwritten == 2),
            "%s reads '%s' (%#" PRIx64 "), but %s since it was allocated",
            Read.Now.Routine.Name, Read.Described.Name, Read.Where.Address,
            Unwritten == 2
                ? "neither its first nor its last element has been written"
                : "one end of it has not been written");
}

static std::optional<Footprint> bytesOf(Call &Now, size_t Index) {
  const Placement *Where = Now.placement(Index);
  const Operand &Each = Now.Routine.Operands[Index];
  if (!Where || Each.Kind == OperandKind::Workspace ||
      Each.Kind == OperandKind::Setting || Now.Routine.GroupCount)
    return std::nullopt;
  if (Each.IsTable)
    return Footprint{Where->Begin, Where->End - Where->Begin};
  return Now.footprint(Each, Where->Address);
}

/// Xt works in streams of its own, and returns when they have finished.
static std::optional<uint64_t> followedStream(Call &Now) {
  if (!(Now.Routine.IsCompute || Now.Routine.IsTransfer) ||
      Now.Routine.Family == Interface::Xt)
    return std::nullopt;
  const Number Stream = Now.stream();
  if (Stream && !mayBeCapturing(*Stream))
    return *Stream;
  observe({.Kind = Weight::Unchecked,
           .Check = check::StreamOrder,
           .Call = &Now.From},
          "its stream is being captured, or is not known");
  return std::nullopt;
}

void checkInputs(Call &Now) {
  const std::optional<uint64_t> Stream = followedStream(Now);
  if (!Stream)
    return;
  const Lock Held;
  const Moment Start = enqueue(*Stream);
  for (size_t Index = 0; Index < Now.Routine.Operands.size(); ++Index) {
    const Operand &Each = Now.Routine.Operands[Index];
    const std::optional<Footprint> Bytes = bytesOf(Now, Index);
    if (!Bytes || !checkPitch(Now, Each, *Now.placement(Index)) ||
        (!Each.IsTable && Now.value(Each.Reads) != 1))
      continue;
    const Input Read{Now, Each, *Now.placement(Index), *Bytes, *Stream};
    if (checkOrder(Read, Start) && !Now.IsFaulty &&
        Read.Where.Around.Kind == MemoryKind::Device)
      checkWritten(Read);
  }
}

void noteOutputs(Call &Now) {
  for (const Effect &Each : Now.Routine.Effects)
    if (int64_t Address = 0;
        Each.Kind == EffectKind::Allocate &&
        readHostInteger(Now.Arguments[Each.Pointer], sizeof Address, Address))
      poison(Address, Now.value(Each.Value).value_or(0), std::nullopt);
  const std::optional<uint64_t> Stream = followedStream(Now);
  if (!Stream)
    return;
  const Lock Held;
  const Moment When = enqueue(*Stream);
  if (Now.Routine.IsBlocking || Now.hostResult())
    hostAwaitsStream(*Stream);
  for (size_t Index = 0; Index < Now.Routine.Operands.size(); ++Index) {
    const Operand &Each = Now.Routine.Operands[Index];
    const std::optional<Footprint> Bytes = bytesOf(Now, Index);
    if (!Bytes || Each.IsTable || Now.value(Each.Writes) != 1)
      continue;
    const MemoryKind Kind = Now.placement(Index)->Around.Kind;
    const Write Result{.When = When,
                       .Bytes = *Bytes,
                       .Writer = "a cuBLAS call",
                       .Call = &Now.From,
                       .Operand = Each.Name,
                       .IsOnDevice = Kind == MemoryKind::Device};
    noteWrite(Result);
    if (Kind == MemoryKind::Pinned && !isAwaited(When))
      guard(Result);
  }
  releaseAwaitedGuards();
}

} // namespace cublas_lint::runtime::deep
