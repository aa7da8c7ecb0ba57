// Follows what calls do to handles and descriptors.
#include "Runtime/Checks.h"
#include "Runtime/Deep/Deep.h"
#include "Runtime/Host.h"

namespace cublas_lint::runtime {

using namespace api;

void applyDestruction(Call &Now) {
  for (const Effect &Each : Now.Routine.Effects)
    if (Each.Kind == EffectKind::Destroy)
      if (Object *Doomed = Now.objectIn(Each.Object))
        Doomed->Destroyed = &Now.From;
}

/// The address of the object that \p Change is about.
static int64_t addressOf(Call &Now, const Effect &Change, bool IsCreated) {
  int64_t Address = Now.Arguments[Change.Object];
  if (IsCreated && !readHostInteger(Address, sizeof Address, Address))
    return 0;
  return Address;
}

static Object *create(Call &Now, const Effect &Change, int64_t Address) {
  const ObjectKind Kind = Now.Routine.Parameters[Change.Object].Object;
  const bool IsInOwnMemory = Change.Kind == EffectKind::Initialize;
  const int64_t OwnBytes =
      IsInOwnMemory ? Now.value(Change.Value).value_or(0) : 0;
  Object *New = createObject(Address, Kind, Now.From, OwnBytes);
  if (New && isHandle(Kind))
    checkChurn(Now, *New, Now.Arguments[Change.Object]);
  return New;
}

static void set(Call &Now, const Effect &Change, Object &Changed) {
  const int64_t Id = Now.value(Change.Id).value_or(-1);
  const Number Value = Now.value(Change.Value);
  if (Changed.Kind == ObjectKind::Handle && Id == HandleWorkspace) {
    if (Change.Value->Kind != Op::Constant) {
      // A workspace of no bytes only turns the default one off.
      const bool IsReal = Now.value(Now.Routine.Operands.front().Used) == 1;
      Changed.WorkspaceSet = IsReal ? &Now.From : nullptr;
      Changed.WorkspaceDiscarded = nullptr;
      Changed.IsWorkspaceUsed = false;
    } else if (!Changed.WorkspaceDiscarded) {
      Changed.WorkspaceDiscarded = &Now.From;
    }
  }
  Changed.set(Id, Value);
}

static void setFrom(Call &Now, const Effect &Change, Object &Changed) {
  int64_t Value = 0;
  const bool IsRead =
      readHostInteger(Now.Arguments[Change.Pointer],
                      Now.value(Change.Value).value_or(0), Value);
  Changed.set(Now.value(Change.Id).value_or(-1),
              IsRead ? Number(Value) : std::nullopt);
  refreshDigest(Changed, Now.Arguments[Change.Object]);
}

[[gnu::noinline]] void applyEffects(Call &Now) {
  const Routine &Called = Now.Routine;
  if (Called.Family == Interface::Legacy && Called.Parameters.size() == 1 &&
      Called.Parameters.front().Kind == Role::Stream)
    setLegacyStream(Now.Arguments.front());
  Object *New = nullptr;
  for (const Effect &Each : Called.Effects) {
    if (Each.Kind == EffectKind::Create ||
        Each.Kind == EffectKind::Initialize) {
      New = create(Now, Each,
                   addressOf(Now, Each, Each.Kind == EffectKind::Create));
    } else if (Each.Kind == EffectKind::Set ||
               Each.Kind == EffectKind::SetFrom) {
      if (Object *Changed = New ? New : Now.objectIn(Each.Object))
        (Each.Kind == EffectKind::Set ? set : setFrom)(Now, Each, *Changed);
    } else if (int64_t Address = 0;
               Each.Kind == EffectKind::Allocate && deep::isOn() &&
               readHostInteger(Now.Arguments[Each.Pointer], 8, Address)) {
      deep::poison(Address, Now.value(Each.Value).value_or(0), std::nullopt);
    }
  }
}

} // namespace cublas_lint::runtime
