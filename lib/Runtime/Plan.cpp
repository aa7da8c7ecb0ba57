#include "Runtime/Plan.h"

#include "Runtime/Deep/Deep.h"
#include "Runtime/Host.h"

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

struct Plan {
  static constexpr size_t MaxDemands = 10;

  /// Sets of parameters: the scalars that the plan depends on, and those of
  /// them that were known to be zero, or known not to be.
  uint32_t Asked, Zero, NonZero;
  uint32_t Count;
  Demand Demands[MaxDemands];
};

constinit Registry<Plan> Plans;

} // namespace

/// Covers all that a formula can see except scalars: of a pointer, only whether
/// it is null. A test holds the table to that.
static uint64_t shapeOf(const Call &Now) {
  uint64_t Key = reinterpret_cast<uintptr_t>(&Now.From);
  for (uint32_t Pointers = Now.From.Pointers; int64_t Value : Now.Arguments) {
    Key = mix(Key, Pointers & 1 ? Value != 0 : Value);
    Pointers >>= 1;
  }
  for (const Call::LiveObject &Each : Now.objects())
    Key = mix(Key, Each.State->Fingerprint + Each.Parameter);
  return Key;
}

static bool fitsScalars(Call &Now, const Plan &Made) {
  for (uint32_t Rest = Made.Asked; Rest; Rest &= Rest - 1) {
    const int Parameter = std::countr_zero(Rest);
    const Number IsZero = Now.scalarIsZero(Parameter);
    if ((IsZero == 1) != (Made.Zero >> Parameter & 1) ||
        (IsZero == 0) != (Made.NonZero >> Parameter & 1))
      return false;
  }
  return true;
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
    Around = deep::isOn() ? findAllocation(Address) : findBounds(Address);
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
  New.Asked = Now.AskedScalars;
  for (uint32_t Rest = New.Asked; Rest; Rest &= Rest - 1) {
    const int Parameter = std::countr_zero(Rest);
    if (const Number IsZero = Now.scalarIsZero(Parameter))
      (*IsZero ? New.Zero : New.NonZero) |= uint32_t(1) << Parameter;
  }
  Plans.insert(Key, [&](Plan &Stored) { Stored = New; });
}

} // namespace cublas_lint::runtime
