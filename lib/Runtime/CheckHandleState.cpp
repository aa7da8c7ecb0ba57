// A handle's settings: raced on by threads, or discarded.
#include "Runtime/Checks.h"
#include "Runtime/Ledger.h"
#include "Runtime/Protocol.h"

#include <cinttypes>
#include <iterator>

namespace cublas_lint::runtime {

using namespace api;

namespace {

/// What this thread set for its next computation.
struct Setting {
  const Object *Handle;
  const Site *Setter;
  int64_t Value;
};

constexpr const char *SettingNames[] = {"pointer mode", "stream"};
static_assert(HandlePointerMode == 0 && HandleStream == 1);
thread_local Setting Pending[std::size(SettingNames)];

/// One lost setting may be a handle that was lent to a thread and came back.
constexpr unsigned LostSettingsForARace = 3;

} // namespace

static bool noteSettings(Call &Now, const Object &Handle) {
  bool IsChange = false;
  for (const Assignment &Each : Now.Brief.assignments()) {
    const int64_t Value = Each.value(Now.Arguments);
    IsChange = IsChange || Handle.get(Each.Id) != Value;
    if (Each.Id < std::size(Pending))
      Pending[Each.Id] = {&Handle, &Now.From, Value};
  }
  return IsChange;
}

static void checkSettingsSurvived(Call &Now, Object &Handle) {
  for (size_t Id = 0; Id < std::size(Pending); ++Id) {
    Setting &Mine = Pending[Id];
    if (Mine.Handle != &Handle)
      continue;
    Mine.Handle = nullptr;
    const int64_t Actual = Handle.get(int64_t(Id)).value_or(Mine.Value);
    if (Actual != Mine.Value &&
        Handle.LostSettings.add(1) + 1 >= LostSettingsForARace)
      observe({.Check = check::SharedHandle,
               .Call = &Now.From,
               .Cause = Mine.Setter,
               .CauseText = "this thread set it here"},
              "another thread changed the handle's %s from %#" PRIx64
              " to %#" PRIx64 " before this thread's %s",
              SettingNames[Id], Mine.Value, Actual, Now.Routine.Name);
  }
}

static uintptr_t thisThread() { return reinterpret_cast<uintptr_t>(Pending); }

// Plain loads and stores may miss an overlap, but never invent one.
void enterHandle(Call &Now) {
  Object *Handle = Now.handle();
  if (!Handle || Now.Brief.IsCleanup)
    return;
  const bool IsChange = noteSettings(Now, *Handle);
  const uintptr_t Other = Handle->Visitor;
  if (Other && (IsChange || Other & 1))
    observe({.Check = check::SharedHandle, .Call = &Now.From},
            IsChange ? "%s changes a handle that another thread is using"
                     : "%s uses a handle that another thread is changing",
            Now.Routine.Name);
  Handle->Visitor = thisThread() + IsChange;
  if (Now.Brief.IsCompute)
    checkSettingsSurvived(Now, *Handle);
}

void leaveHandle(Call &Now) {
  if (Object *Handle = Now.handle();
      Handle && (Handle->Visitor & ~uintptr_t(1)) == thisThread())
    Handle->Visitor = 0;
}

void checkWorkspace(Call &Now) {
  Object *Handle = Now.handle();
  if (!Handle || !Handle->WorkspaceSet || !Now.Brief.IsCompute)
    return;
  Observation Seen{.Call = Handle->WorkspaceDiscarded,
                   .Cause = Handle->WorkspaceSet,
                   .CauseText = "the workspace was set here"};
  if (Seen.Call) {
    // A workspace that has served may have been meant for those calls only.
    Seen.Kind = Handle->IsWorkspaceUsed ? Weight::Evidence : Weight::Fault;
    Seen.Check = check::WorkspaceReset;
    Seen.IsPast = true;
    Handle->WorkspaceSet = nullptr;
    observe(Seen, "%s discarded the handle's workspace, so %s ran without it",
            Seen.Call->Routine->Name, Now.Routine.Name);
    return;
  }
  Handle->IsWorkspaceUsed = true;
  const int64_t Workspace = Handle->get(HandleWorkspace).value_or(0);
  if (!Now.From.rechecksWorkspace() || recallBounds(Workspace).Size ||
      findAllocation(Workspace).Kind != MemoryKind::Foreign ||
      mayBeCapturing(Now.stream().value_or(0)))
    return;
  // cuBLAS does not say which calls use the workspace.
  Seen.Kind = std::ranges::any_of(Now.Routine.Operands, &Operand::IsMatrix)
                  ? Weight::Fault
                  : Weight::Evidence;
  Seen.Check = check::UseAfterFree;
  Now.fault(Seen, "%s runs with a workspace (%#" PRIx64 ") that was freed",
            Now.Routine.Name, Workspace);
}

} // namespace cublas_lint::runtime
