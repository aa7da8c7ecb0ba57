#include "Api/Evaluate.h"
#include "Checks/Syntax.h"
#include "Checks/Wording.h"

#include "llvm/ADT/StringExtras.h"

namespace cublas_lint::checks {

static std::string quoted(int64_t Character) {
  return Character > 0 && llvm::isPrint(static_cast<char>(Character))
             ? formatv("'{0}'", static_cast<char>(Character)).str()
             : std::to_string(Character);
}

static void offerFix(flow::Suspicion &On, const auto &Passed,
                     std::string Replacement) {
  if (Passed.IsEditable)
    On.Finding.Fixes.push_back({On.Finding.Where,
                                static_cast<unsigned>(Passed.Text.size()),
                                std::move(Replacement)});
}

static bool
isListed(const api::Enumeration *Values,
         llvm::function_ref<bool(const api::Enumerator &)> Matches) {
  return Values && llvm::any_of(Values->Values, Matches);
}

static void checkLetter(CublasCall &Call, int Index, Suspicions &Found) {
  const api::Parameter &Wanted = Call.Routine.Parameters[Index];
  const flow::Argument &Passed = Call.Written.Arguments[Index];
  const std::optional<int64_t> Given = Call.Arguments[Index].constant();
  const auto Meant =
      llvm::find_if(Wanted.Values->Values, [&](const api::Enumerator &Each) {
        return Each.Value == Given && Each.Letter;
      });
  if (Meant == Wanted.Values->Values.end())
    return;
  flow::Suspicion &Made =
      reportOn(Call, Index,
               formatv("{0} is {1}, but the legacy {2} takes a letter for "
                       "'{3}', such as {4}",
                       argumentName(Call, Index),
                       Call.Arguments[Index].From == flow::Origin::LibraryEnum
                           ? "an enumerator"
                           : "a number",
                       routineName(Call), Wanted.Name, quoted(Meant->Letter)),
               Found);
  if (Passed.Text == Meant->Name)
    offerFix(Made, Passed, quoted(Meant->Letter));
  Call.HasBadSize = true;
}

static bool takesNumber(const api::Parameter &Wanted) {
  using enum api::Role;
  return llvm::is_contained(
      {Enum, Size, LeadingDimension, Increment, Stride, ElementSize},
      Wanted.Kind);
}

static std::string wrongCharacter(llvm::StringRef Argument,
                                  llvm::StringRef Text,
                                  std::optional<int64_t> Code,
                                  llvm::StringRef Routine, llvm::StringRef Name,
                                  const api::Enumeration *Values) {
  const std::string Is =
      !Code ? "a char"
      : Text == quoted(*Code)
          ? formatv("a character (code {0})", *Code).str()
          : formatv("the character {0} (code {1})", quoted(*Code), *Code).str();
  return formatv(
      "{0} is {1}, but {2} takes {3} for '{4}'", Argument, Is, Routine,
      Values ? formatv("a {0}", Values->Name).str() : "a number", Name);
}

static void offerEnumerator(flow::Suspicion &On, const auto &Passed,
                            int64_t Code, const api::Enumeration *Values) {
  if (const api::Number Meant = Values && Passed.Text == quoted(Code)
                                    ? api::letterValue(*Values, Code)
                                    : std::nullopt)
    offerFix(On, Passed, enumeratorName(Values, *Meant));
}

static void checkWritten(const WrittenCall &Call,
                         const flow::MatchedArgument &Passed,
                         Suspicions &Found) {
  if (!Passed.Character || *Passed.Character < ' ' ||
      Passed.Position >= Call.Routine.Parameters.size())
    return;
  const api::Parameter &Wanted = Call.Routine.Parameters[Passed.Position];
  if (!takesNumber(Wanted) ||
      isListed(Wanted.Values, [&](const api::Enumerator &Each) {
        return Each.Value == Passed.Character;
      }))
    return;
  flow::Suspicion &Made = Call.suspect(
      Passed.Where, Wanted.Name,
      wrongCharacter(argumentName(Passed.Text, Wanted), Passed.Text,
                     Passed.Character, Call.Match.Spelling, Wanted.Name,
                     Wanted.Values),
      Found);
  offerEnumerator(Made, Passed, *Passed.Character, Wanted.Values);
}

static void checkNumber(CublasCall &Call, int Index, Value Given,
                        llvm::StringRef Name, const api::Enumeration *Values,
                        Suspicions &Found) {
  const flow::Argument &Passed = Call.Written.Arguments[Index];
  const std::optional<int64_t> Code = Given.constant();
  const bool IsCharacter =
      Code ? Given.From == flow::Origin::Character && *Code >= ' '
           : Passed.IsCharacter &&
                 isListed(Values, [](const api::Enumerator &Each) {
                   return Each.Letter != 0;
                 });
  if (!IsCharacter || isListed(Values, [&](const api::Enumerator &Each) {
        return Each.Value == Code;
      }))
    return;
  flow::Suspicion &Made =
      reportOn(Call, Index,
               wrongCharacter(argumentName(Call, Index), Passed.Text, Code,
                              routineName(Call), Name, Values),
               Found);
  if (Code)
    offerEnumerator(Made, Passed, *Code, Values);
  if (Code && Passed.Text != quoted(*Code))
    note(Made, Call.At.Heap.Code, Given.Cause, "the character is written here");
  Call.HasBadSize = true;
}

namespace {

class CharArgument final : public Check {
  void cublasCall(CublasCall &Call, Suspicions &Found) override {
    for (const auto [Index, Wanted] : llvm::enumerate(Call.Routine.Parameters))
      if (Wanted.Kind == api::Role::Letter)
        checkLetter(Call, static_cast<int>(Index), Found);
      else if (takesNumber(Wanted))
        checkNumber(Call, static_cast<int>(Index), Call.Arguments[Index],
                    Wanted.Name, Wanted.Values, Found);
    if (const std::optional<flow::AttributeAccess> Set = Call.attributeAccess())
      checkNumber(Call, Set->Parameter, Set->Given, Set->Described->Name,
                  Set->Described->Values, Found);
  }

  void program(const Analysed &Whole, Suspicions &Found) override {
    for (const WrittenCall &Call : writtenCalls(Whole.Code))
      for (const flow::MatchedArgument &Passed : Call.Match.Arguments)
        checkWritten(Call, Passed, Found);
  }
};

} // namespace

std::unique_ptr<Check> makeCharArgument() {
  return std::make_unique<CharArgument>();
}

} // namespace cublas_lint::checks
