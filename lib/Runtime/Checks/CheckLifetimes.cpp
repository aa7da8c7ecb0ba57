// Handles and descriptors used when dead, created over and over, or leaked.
#include "Runtime/Checks/Checks.h"
#include "Runtime/Protocol.h"
#include "Runtime/Support/Host.h"

#include <cinttypes>

namespace cublas_lint::runtime {

using namespace api;

/// A few turns of a loop confirm a static finding. Without one they may be a
/// test that runs a few times, so only many are a fault.
static constexpr unsigned FewTurns = 3, ManyTurns = 32;

/// cuBLAS takes handles from the heap. A descriptor may be a copy anywhere.
static bool couldBe(ObjectKind Kind, uint64_t Address) {
  if (isHandle(Kind) && (Address % alignof(void *) != 0 || isOnStack(Address)))
    return false;
  return isKnownReadable(Address) || isReadable(Address);
}

static bool fits(const Object *Known, ObjectKind Wanted) {
  return Known &&
         (Known->Kind == Wanted || (Known->Kind == ObjectKind::Handle &&
                                    Wanted == ObjectKind::LtHandle));
}

[[gnu::cold, gnu::noinline]] static void reportNotAlive(Call &Now, int Index,
                                                        const Object *Known) {
  const Parameter &Declared = Now.Routine.Parameters[Index];
  const int64_t Address = Now.Arguments[Index];
  if (!Address && Declared.MayBeNull)
    return;
  Observation Seen{.Check = check::HandleLifetime, .Operand = Declared.Name};
  const char *Routine = Now.Routine.Name, *Noun = nounFor(Declared.Object);
  if (fits(Known, Declared.Object)) {
    Seen.Cause = Known->Destroyed;
    Seen.CauseText = "destroyed here";
    Now.fault(Seen, "'%s' of %s is a %s that was already destroyed",
              Declared.Name, Routine, Noun);
  } else if (Known && !Known->Destroyed && !Known->OwnBytes) {
    Seen.Cause = Known->Created;
    Seen.CauseText = "created here";
    Now.fault(Seen, "'%s' of %s must be a %s, but its address holds a %s",
              Declared.Name, Routine, Noun, nounFor(Known->Kind));
  } else if (!couldBe(Declared.Object, Address)) {
    // Cleaning up what was never created is common, and does no harm.
    if (!Address && Now.Routine.IsCleanup)
      Seen.Kind = Weight::Evidence;
    Now.fault(Seen, "'%s' of %s is %#" PRIx64 ", not a %s that was created",
              Declared.Name, Routine, Address, Noun);
  } else {
    observe({.Kind = Weight::Unchecked, .Call = &Now.From},
            "the creation of '%s' was not seen", Declared.Name);
  }
}

static void checkLifetime(Call &Now, int Index, ObjectKind Kind, bool IsUse) {
  Object *Known = findObject(Now.Arguments[Index]);
  if (!fits(Known, Kind) || Known->Destroyed) [[unlikely]]
    return reportNotAlive(Now, Index, Known);
  Now.addObject(Index, Known);
  if (IsUse) [[likely]]
    Known->IsUsed = true;
  Known->IsSuperseded = false;
}

void checkLifetimes(Call &Now, const Outline &Brief) {
  for (const auto [Index, Kind] : Brief.objects())
    checkLifetime(Now, Index, Kind, !Brief.IsCleanup);
  // After the handle come an operation's descriptor, and then the others.
  const std::span<const ObjectParameter> All = Brief.objects();
  for (size_t Nth = 1; All.size() > 2 && Nth < All.size(); ++Nth) {
    Object *Each = Now.object(All[Nth].Index);
    const Object *Other = Now.object(All[Nth == 1 ? 2 : 1].Index);
    if (Each && Other) {
      Each->Companion = Other;
      Each->CompanionGeneration = uint32_t(Other->Generation);
    }
  }
}

namespace {

/// The handles that one thread has created through one chain of calls.
struct Series {
  Relaxed<Object *> Last;
  Relaxed<const Site *> Creator;
  Relaxed<unsigned> Turns;
  /// Counted at exit.
  unsigned Leaked, LeakedFromGlobal;
};

constinit Registry<Series> AllSeries;

} // namespace

[[gnu::cold, gnu::noinline]] void checkChurn(Call &Now, Object &New,
                                             uint64_t Variable) {
  static thread_local char Thread;
  const uint64_t Origin =
      mix(mix(captureStack(Now.From.ReturnAddress).hash(), currentContext()),
          reinterpret_cast<uintptr_t>(&Thread));
  Series *Same = AllSeries.insert(Origin);
  if (!Same)
    return;
  Object *Previous = Same->Last;
  const bool PreviousLives = Previous && Previous != &New &&
                             Previous->Origin == Origin && !Previous->Destroyed;
  New.Origin = Origin;
  New.Variable = Variable;
  New.IsInLocal = isOnStack(Variable);
  Same->Last = &New;
  Same->Creator = &Now.From;
  if (PreviousLives) {
    Previous->IsSuperseded = Previous->IsUsed && Previous->Variable == Variable;
    if (!Previous->IsSuperseded)
      return; // A pool is being filled.
  }
  const unsigned Turns = Same->Turns.add(1) + 1;
  const bool IsFault = Turns == ManyTurns && !PreviousLives;
  if (Turns == FewTurns || IsFault)
    observe({.Kind = IsFault ? Weight::Fault : Weight::Evidence,
             .Check = check::HandleChurn,
             .Call = &Now.From},
            "%s has created %u handles here, each in place of the one before",
            Now.Routine.Name, Turns);
}

void noteSuccessor(Call &Now, Object &New, uint64_t Variable) {
  auto *Previous =
      static_cast<Object *>(static_cast<void *>(Now.From.LastCreated));
  New.Variable = Variable;
  Now.From.LastCreated = &New;
  if (Previous && Previous != &New && !Previous->Destroyed &&
      Previous->Created == &Now.From)
    Previous->IsSuperseded = Previous->IsUsed && Previous->Variable == Variable;
}

/// Another descriptor may have taken the companion's address since.
static bool outlivedCompanion(const Object &Descriptor) {
  const Object *Other = Descriptor.Companion;
  return Other && (Other->Destroyed ||
                   Other->Generation != Descriptor.CompanionGeneration);
}

/// Frameworks keep descriptors in caches that they never empty, and each entry
/// passes through one local variable. So only equal descriptors are counted,
/// and it takes very many unless another descriptor of the same call was
/// destroyed.
static void checkDescriptorLeaks() {
  constexpr unsigned MoreThanACacheHolds = 1024;
  struct Copies {
    const Object *One;
    unsigned Count, Orphans;
  };
  static constinit Registry<Copies> Leaked;
  allObjects().forEach([](const Object &Each) {
    if (Each.Destroyed || !Each.IsSuperseded || isHandle(Each.Kind))
      return;
    const Site *Creator = Each.Created;
    if (Copies *Same = Leaked.insert(
            mix(Each.fingerprint(), reinterpret_cast<uintptr_t>(Creator))))
      *Same = {&Each, Same->Count + 1, Same->Orphans + outlivedCompanion(Each)};
  });
  Leaked.forEach([](const Copies &Each) {
    if (Each.Orphans >= ManyTurns || Each.Count >= MoreThanACacheHolds)
      observe({.Check = check::HandleLifetime,
               .Call = Each.One->Created,
               .IsPast = true},
              "a %s created here was overwritten by the next %u times, and "
              "never destroyed",
              nounFor(Each.One->Kind), Each.Count);
  });
}

void checkLeaksAtExit() {
  checkDescriptorLeaks();
  allObjects().forEach([](const Object &Each) {
    if (Each.Destroyed || Each.OwnBytes || Each.Kind == ObjectKind::None)
      return;
    observe({.Kind = Weight::Evidence,
             .Check = check::HandleLifetime,
             .Call = Each.Created,
             .IsPast = true},
            "a %s created here was never destroyed", nounFor(Each.Kind));
    if (Series *Same = AllSeries.find(Each.Origin); Same && Each.IsSuperseded) {
      ++Same->Leaked;
      Same->LeakedFromGlobal += !Each.IsInLocal;
    }
  });
  AllSeries.forEach([](const Series &Each) {
    // A local variable may only be a handle's way into a cache.
    if (Each.LeakedFromGlobal >= FewTurns || Each.Leaked >= ManyTurns)
      observe({.Check = check::HandleLifetime,
               .Call = Each.Creator,
               .IsPast = true},
              "%u handles created here were each overwritten by the next, and "
              "never destroyed",
              Each.Leaked);
  });
}

} // namespace cublas_lint::runtime
