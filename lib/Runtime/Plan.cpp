#include "Runtime/Plan.h"

#include "Runtime/Deep/Deep.h"
#include "Runtime/Host.h"
#include "Runtime/Ledger.h"

#include <bit>

namespace cublas_lint::runtime {

using namespace api;

namespace {

struct Demand {
  uint8_t Operand;
  bool IsOnHost, IsSurelyUsed, IsWorkspace;
  int8_t Parameter; ///< Or NoParameter, for the pointer in a descriptor.
  int32_t AlignmentMask;
  int64_t Pointer;
  Reach Bytes;
};

/// A scalar on the host that a formula has looked at, and what it found.
struct Scalar {
  uint8_t Parameter, Size;
  int8_t IsZero; ///< Or -1, if that was not known.
};

struct Plan {
  static constexpr size_t MaxScalars = 3, MaxDemands = 10;

  uint8_t ScalarCount, Count;
  Scalar Scalars[MaxScalars];
  Demand Demands[MaxDemands];
};

constinit Registry<Plan> Plans;

} // namespace

/// Covers all that a formula can see except scalars: of a pointer, only whether
/// it is null. A test holds the table to that.
static uint64_t shapeOf(const Call &Now) {
  uint64_t Key = reinterpret_cast<uintptr_t>(&Now.From);
  for (uint32_t Pointers = Now.Brief.Pointers; int64_t Value : Now.Arguments) {
    Key = mix(Key, Pointers & 1 ? Value != 0 : Value);
    Pointers >>= 1;
  }
  for (const Call::LiveObject &Each : Now.objects())
    Key = mix(Key, Each.State->fingerprint() + Each.Parameter);
  return Key;
}

static int8_t isZero(const Call &Now, const Scalar &Each) {
  return int8_t(
      hostScalarIsZero(Now.Arguments[Each.Parameter], Each.Size).value_or(-1));
}

static bool fitsScalars(const Call &Now, const Plan &Made) {
  return std::ranges::all_of(
      std::span(Made.Scalars, Made.ScalarCount),
      [&](const Scalar &Each) { return isZero(Now, Each) == Each.IsZero; });
}

static bool isMet(Call &Now, const Demand &Each, Allocation &Around) {
  const int64_t Address = Each.Parameter == NoParameter
                              ? Each.Pointer
                              : Now.Arguments[Each.Parameter];
  if (Each.IsOnHost)
    return isKnownReadable(Address) && !Now.isBelowCaller(Address);
  if (Each.IsWorkspace && !Now.From.rechecksWorkspace())
    return true;
  if (!Around.contains(Address))
    Around = deep::isOn() ? findAllocation(Address) : recallBounds(Address);
  const Placement Found{Address, Address + Each.Bytes.Begin,
                        Address + Each.Bytes.End, Around};
  if (Address & Each.AlignmentMask || !Around.contains(Found.Begin) ||
      !Around.contains(Found.End - 1))
    return false;
  if (Each.IsSurelyUsed)
    Now.place(Each.Operand, Found);
  return true;
}

bool followPlan(Call &Now, uint64_t &Key) {
  Key = shapeOf(Now);
  const Plan *Made = Plans.find(Key);
  while (Made && !fitsScalars(Now, *Made))
    Made = Plans.find(Key = mix(Key, 1));
  Allocation Around{};
  if (!Made)
    return false;
  for (const Demand &Each : std::span(Made->Demands, Made->Count))
    if (!isMet(Now, Each, Around))
      return false;
  return true;
}

/// False for an operand that a plan cannot describe.
static bool addDemand(Call &Now, size_t Index, Plan &New) {
  const Operand &Each = Now.Routine.Operands[Index];
  const Number Used = Now.value(Each.Used, 1), Where = Now.value(Each.Where),
               Address = Now.value(Each.Address);
  if (Used == 0 || Address == 0)
    return true;
  const bool IsOnHost = Where == int64_t(Space::Host);
  const std::optional<Reach> Bytes = IsOnHost ? Reach() : Now.reach(Each);
  const int64_t Alignment = Now.value(Each.Alignment).value_or(1);
  if (!Address || !Bytes || Each.IsTable || New.Count == Plan::MaxDemands ||
      !std::has_single_bit(uint64_t(Alignment)) ||
      (IsOnHost ? Each.Kind == OperandKind::Data
                : Where != int64_t(Space::Device)))
    return false;
  New.Demands[New.Count++] = {
      uint8_t(Index),
      IsOnHost,
      Used.has_value(),
      Each.Kind == OperandKind::Workspace,
      int8_t(Each.Address->Kind == Op::Argument ? Each.Parameter : NoParameter),
      int32_t(Alignment - 1),
      *Address,
      *Bytes};
  return true;
}

[[gnu::noinline]] void makePlan(Call &Now, uint64_t Key) {
  if (Now.Routine.GroupCount || Plans.isFull() || Plans.find(Key))
    return;
  Plan New{};
  for (size_t Index = 0; Index < Now.Routine.Operands.size(); ++Index)
    if (!addDemand(Now, Index, New))
      return;
  for (uint32_t Rest = Now.AskedScalars; Rest; Rest &= Rest - 1) {
    if (New.ScalarCount == Plan::MaxScalars)
      return;
    Scalar &Each = New.Scalars[New.ScalarCount++];
    Each.Parameter = std::countr_zero(Rest);
    Each.Size = *Now.value(Now.operandIn(Each.Parameter).ElementSize);
    Each.IsZero = isZero(Now, Each);
  }
  Plans.insert(Key, [&](Plan &Stored) { Stored = New; });
}

} // namespace cublas_lint::runtime
