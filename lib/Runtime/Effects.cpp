// Follows what calls do to handles and descriptors.
#include "Runtime/Checks.h"
#include "Runtime/Host.h"

namespace cublas_lint::runtime {

using namespace api;

void applyDestruction(Call &Now) {
  if (Now.Brief.Does == Change::Destroy && Now.subject())
    Now.subject()->Destroyed = &Now.From;
}

static Object *create(Call &Now) {
  const Outline &Brief = Now.Brief;
  const int64_t Variable = Now.Arguments.front();
  int64_t Address = Variable;
  if (Brief.Does == Change::Create &&
      !readHostInteger(Variable, sizeof Address, Address))
    Address = 0;
  Object *New =
      createObject(Address, Brief.SubjectKind, Now.From,
                   Brief.Bytes == NoParameter ? 0 : Now.Arguments[Brief.Bytes]);
  if (New && isHandle(Brief.SubjectKind))
    checkChurn(Now, *New, Variable);
  return New;
}

static void setFromMemory(Call &Now, Object &Changed) {
  int64_t Value = 0;
  const bool IsRead = readHostInteger(Now.Arguments[Now.Brief.Source],
                                      Now.Arguments[Now.Brief.Bytes], Value);
  Changed.set(Now.Arguments[Now.Brief.Attribute],
              IsRead ? Number(Value) : std::nullopt);
  refreshDigest(Changed, Now.Arguments.front());
}

static void noteWorkspace(Call &Now, Object &Handle) {
  // A workspace of no bytes only turns the default one off.
  const bool IsReal =
      Handle.get(HandleWorkspace) != 0 && Handle.get(HandleWorkspaceSize) > 0;
  Handle.WorkspaceSet = IsReal ? &Now.From : nullptr;
  Handle.WorkspaceDiscarded = nullptr;
  Handle.IsWorkspaceUsed = false;
}

void applyEffects(Call &Now) {
  if (Now.Brief.Family == Interface::Legacy && Now.Arguments.size() == 1 &&
      Now.Routine.Parameters.front().Kind == Role::Stream) [[unlikely]]
    setLegacyStream(Now.Arguments.front());
  const Change Does = Now.Brief.Does;
  Object *Changed = Does == Change::Create || Does == Change::Initialize
                        ? create(Now)
                        : Now.subject();
  if (!Changed)
    return;
  for (const Assignment &Each : Now.Brief.assignments())
    Changed->set(Each.Id, Each.value(Now.Arguments));
  if (Does == Change::SetFromMemory)
    setFromMemory(Now, *Changed);
  else if (Does == Change::SetWorkspace)
    noteWorkspace(Now, *Changed);
  else if (Does == Change::DiscardWorkspace && !Changed->WorkspaceDiscarded)
    Changed->WorkspaceDiscarded = &Now.From;
}

} // namespace cublas_lint::runtime
