#include "Confirm/Describe.h"

#include "Confirm/Places.h"

using namespace llvm;

namespace cublas_lint::confirm {

static bool isUsersLine(const Frame &Each) {
  return Each.Where.Line && !isInLibrary(Each);
}

/// The innermost line that the user wrote, or else the innermost frame.
static Frame placeOf(const Stack &Frames) {
  if (auto Lined = find_if(Frames, isUsersLine); Lined != Frames.end())
    return *Lined;
  // A program that is installed as a package, or was given on the command line.
  if (auto Python =
          find_if(Frames, [](const Frame &Each) { return Each.IsPython; });
      Python != Frames.end())
    return *Python;
  auto Found = find_if_not(Frames, isInLibrary);
  if (Found == Frames.end())
    Found = Frames.begin();
  Frame Bare = Found == Frames.end() ? Frame() : *Found;
  Bare.Where = {Bare.Module};
  return Bare;
}

static std::string quoted(const Frame &Each) {
  return Each.Function.empty() ? "an unnamed function"
                               : "'" + Each.Function + "'";
}

static void addCallers(const Stack &Frames, report::Finding &Found) {
  constexpr size_t MostCallers = 6;
  const bool HasLines = any_of(Frames, isUsersLine);
  bool IsPastPlace = false, HasPythonLine = false;
  for (const Frame &Each : Frames) {
    // The innermost Python line is shown, however many frames come before it.
    const bool IsFirstPythonLine = Each.IsPython && isUsersLine(Each) &&
                                   !std::exchange(HasPythonLine, true);
    if (Found.Notes.size() >= MostCallers && !IsFirstPythonLine)
      continue;
    if (isUsersLine(Each)) {
      if (std::exchange(IsPastPlace, true))
        Found.Notes.push_back({Each.Where, "called from " + quoted(Each)});
    } else if (&Each == &Frames.front() && !Each.Where.Line) {
      Found.Notes.push_back({{Each.Module}, "in " + quoted(Each)});
    } else if (!HasLines && !Each.Function.empty() && !isInLibrary(Each)) {
      Found.Notes.push_back({{Each.Module}, "called from " + quoted(Each)});
    }
    if (Each.Function == "main" && !Each.IsPython)
      break;
  }
}

std::vector<report::Finding> describe(ArrayRef<const Event *> Events) {
  std::vector<report::Finding> All;
  std::set<std::tuple<report::Location, std::string, StringRef, StringRef,
                      StringRef>>
      Described;
  for (const Event *Each : Events) {
    const Stack &Frames = Each->Access.empty() ? Each->Call : Each->Access;
    const Frame Place = placeOf(Frames), Caller = placeOf(Each->Call);
    if (!Described
             .emplace(Place.Where, Place.Function, Each->Symbol, Each->Check,
                      Each->Operand)
             .second)
      continue;
    report::Finding &Found = All.emplace_back(report::Finding{
        Place.Where, Each->Check, Each->Message, Place.Function});
    addCallers(Frames, Found);
    if (!Each->Cause.empty())
      Found.Notes.push_back({placeOf(Each->Cause).Where, Each->CauseText});
    Found.About = {Caller.Where, Caller.Where.Line, Each->Symbol,
                   Caller.Function, Each->Operand};
  }
  return All;
}

} // namespace cublas_lint::confirm
