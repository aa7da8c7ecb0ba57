// Follows what calls do to handles and descriptors.
#include "Runtime/Checks.h"
#include "Runtime/Host.h"

namespace cublas_lint::runtime {

using namespace api;

void applyDestruction(Call &Now) {
  for (const Change &Each : Now.Brief.changes())
    if (Each.Kind == EffectKind::Destroy)
      if (Object *Doomed = Now.objectIn(Each.Object))
        Doomed->Destroyed = &Now.From;
}

static Object *create(Call &Now, const Change &Step) {
  const bool IsInOwnMemory = Step.Kind == EffectKind::Initialize;
  int64_t Address = Now.Arguments[Step.Object];
  if (!IsInOwnMemory && !readHostInteger(Address, sizeof Address, Address))
    Address = 0;
  Object *New = createObject(Address, Step.Subject, Now.From,
                             IsInOwnMemory ? Now.value(Step.Value) : 0);
  if (New && isHandle(Step.Subject))
    checkChurn(Now, *New, Now.Arguments[Step.Object]);
  return New;
}

static void set(Call &Now, const Change &Step, Object &Changed) {
  const int64_t Id = Now.value(Step.Id), Value = Now.value(Step.Value);
  if (Step.Subject == ObjectKind::Handle && Id == HandleWorkspace) {
    if (Step.Value.Parameter != NoParameter) {
      Changed.WorkspaceSet = Value ? &Now.From : nullptr;
      Changed.WorkspaceDiscarded = nullptr;
      Changed.IsWorkspaceUsed = false;
    } else if (!Changed.WorkspaceDiscarded) {
      Changed.WorkspaceDiscarded = &Now.From;
    }
  }
  // A workspace of no bytes only turns the default one off.
  if (Step.Subject == ObjectKind::Handle && Id == HandleWorkspaceSize &&
      Step.Value.Parameter != NoParameter && Value <= 0)
    Changed.WorkspaceSet = nullptr;
  Changed.set(Id, Value);
}

static void setFrom(Call &Now, const Change &Step, Object &Changed) {
  int64_t Value = 0;
  const bool IsRead = readHostInteger(Now.Arguments[Step.Pointer],
                                      Now.value(Step.Value), Value);
  Changed.set(Now.value(Step.Id), IsRead ? Number(Value) : std::nullopt);
  refreshDigest(Changed, Now.Arguments[Step.Object]);
}

void applyEffects(Call &Now) {
  if (Now.Brief.Family == Interface::Legacy && Now.Arguments.size() == 1 &&
      Now.Routine.Parameters.front().Kind == Role::Stream)
    setLegacyStream(Now.Arguments.front());
  Object *New = nullptr;
  for (const Change &Each : Now.Brief.changes()) {
    if (Each.Kind == EffectKind::Create || Each.Kind == EffectKind::Initialize)
      New = create(Now, Each);
    else if (Object *Changed = New ? New : Now.objectIn(Each.Object); !Changed)
      return;
    else if (Each.Kind == EffectKind::Set)
      set(Now, Each, *Changed);
    else if (Each.Kind == EffectKind::SetFrom)
      setFrom(Now, Each, *Changed);
  }
}

} // namespace cublas_lint::runtime
