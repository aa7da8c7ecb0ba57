#include "Driver/Project/Conditions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cublas_lint::driver {
namespace {

using report::Fate;

/// Never defined for the host side of a build with CUDA on Linux.
bool isForeign(StringRef Macro) {
  static const Regex Names("(^|_)(WIN(32|64|DOWS)?|MSC|APPLE|MACH|MINGW(32|64)|"
                           "CYGWIN|ANDROID|HIP(CC)?|ROCM|CUDACC_RTC)(_|$)|"
                           "^__CUDA_ARCH__$");
  return Names.match(Macro);
}

/// Defined by the compiler or a system header, with a value not known here.
bool isPredefined(StringRef Macro) {
  static const Regex Names(
      "^_*(CUDA|CUDACC|CUDART|CUDA_API|CUBLAS|CUSPARSE|CUSOLVER|THRUST|STDC)_"
      "VER|^__(cplusplus|cpp_|linux|unix|GNU|clang|x86_64|aarch64|LP64|has_)|"
      "^(linux|unix)$|_H_*$");
  return Names.match(Macro);
}

std::optional<int64_t> numberIn(StringRef Text) {
  int64_t Number = 0;
  if (Text == "true" || Text == "false")
    return Text == "true";
  if (Text.trim("()").rtrim("uUlL").getAsInteger(0, Number))
    return std::nullopt;
  return Number;
}

/// The index of the first Operator outside parentheses, or else the size.
size_t findOutermost(ArrayRef<StringRef> Words, StringRef Operator) {
  int Depth = 0;
  for (auto [Index, Word] : enumerate(Words)) {
    Depth += (Word == "(") - (Word == ")");
    if (Depth == 0 && Word == Operator)
      return Index;
  }
  return Words.size();
}

std::optional<bool> holds(int64_t Left, StringRef Operator, int64_t Right) {
  for (auto [Name, Result] : {std::pair("==", Left == Right),
                              {"!=", Left != Right},
                              {"<", Left < Right},
                              {"<=", Left <= Right},
                              {">", Left > Right},
                              {">=", Left >= Right}})
    if (Operator == Name)
      return Result;
  return std::nullopt;
}

Way easier(const Way &First, const Way &Second) {
  return Second.isEasierThan(First) ? Second : First;
}

} // namespace

bool Way::isEasierThan(const Way &Other) const {
  return std::pair(Obstacle, Defined.size()) <
         std::pair(Other.Obstacle, Other.Defined.size());
}

Way Way::operator&(const Way &Other) const {
  Way Both = *this;
  Both.Obstacle = std::max(Obstacle, Other.Obstacle);
  Both.TestsPlatform |= Other.TestsPlatform;
  Both.Undefined.insert(Other.Undefined.begin(), Other.Undefined.end());
  Both.Defined.insert(Other.Defined.begin(), Other.Defined.end());
  for (const auto &[Name, Value] : Both.Defined)
    if (!Both.Obstacle &&
        (Both.Undefined.contains(Name) ||
         (Other.Defined.contains(Name) && Other.Defined.at(Name) != Value)))
      Both.Obstacle = Fate::TurnedOff;
  return Both;
}

std::string asFlags(const Macros &Defined) {
  std::vector<std::string> Flags;
  for (const auto &[Name, Value] : Defined)
    Flags.push_back("-D" + Name + (Value == "1" ? "" : "=" + Value));
  return join(Flags, " ");
}

Conditions::Conditions(const Command &Compile, Outlines &Shapes)
    : Compile(Compile), Shapes(Shapes) {
  Shapes.anyFile(Compile, [&](StringRef File, const Outline &Shape) {
    Included.push_back(File);
    for (const Include &Each : Shape.Includes)
      Includers[Shapes.resolve(Each, File, Compile)].emplace_back(File,
                                                                  Each.Branch);
    for (const MacroDefinition &Each : Shape.Definitions)
      Definitions[Each.Name].emplace_back(File, &Each);
    for (const Branch &Each : Shape.Branches)
      Tested.insert_range(Each.Condition);
    return false;
  });
}

std::optional<int64_t> Conditions::valueOf(StringRef Text) const {
  StringSet<> Seen;
  while (Definitions.contains(Text) && Seen.insert(Text).second)
    Text = Definitions.at(Text).front().second->Value;
  return numberIn(Text);
}

Way Conditions::wayTo(StringRef File, int Branch) {
  // A way that leads through itself is none.
  auto [Entry, IsNew] =
      Known.try_emplace({File, Branch}, Way{.Obstacle = Fate::TurnedOff});
  if (IsNew)
    Entry->second = enter(File, Branch);
  return Entry->second;
}

Way Conditions::enter(StringRef File, int Branch) {
  if (Branch == NoBranch) {
    auto From = Includers.find(File);
    if (File == Compile.File || From == Includers.end())
      return {};
    Way Best = std::apply([&](auto... Where) { return wayTo(Where...); },
                          From->second.front());
    for (auto [Includer, Inside] : From->second)
      if (!Best.isFree())
        Best = easier(Best, wayTo(Includer, Inside));
    return Best;
  }
  ArrayRef<driver::Branch> All = Shapes.of(File).Branches;
  Way Result = wayTo(File, All[Branch].Parent);
  for (int Each = Branch; Each != NoBranch; Each = All[Each].Earlier)
    Result = Result & make(All[Each].Condition, Each == Branch);
  return Result;
}

Way Conditions::make(Words Condition, bool Truth) {
  if (Condition.empty())
    return {};
  for (StringRef Operator : {"||", "&&"})
    if (size_t At = findOutermost(Condition, Operator); At < Condition.size()) {
      Way Left = make(Condition.take_front(At), Truth);
      Way Right = make(Condition.drop_front(At + 1), Truth);
      return (Operator == "||") == Truth ? easier(Left, Right) : Left & Right;
    }
  if (Condition.front() == "!")
    return make(Condition.drop_front(), !Truth);
  if (Condition.size() > 1 && Condition.front() == "(" &&
      findOutermost(Condition, ")") == Condition.size() - 1)
    return make(Condition.drop_front().drop_back(), Truth);
  if (Condition.front() == "defined" &&
      is_contained<size_t>({2, 4}, Condition.size()))
    return choose(
        Condition[Condition.size() / 2],
        [&](std::optional<int64_t> Value) {
          return Value.has_value() == Truth;
        },
        1);
  if (Condition.size() == 1)
    return compare({Condition.front(), "!=", "0"}, Truth);
  return compare(Condition, Truth);
}

Way Conditions::compare(Words Condition, bool Truth) {
  if (Condition.size() != 3 || !holds(0, Condition[1], 0))
    return {.TestsPlatform = any_of(Condition, isPredefined)};
  std::optional<int64_t> Right = valueOf(Condition[2]);
  if (!Right)
    return {};
  auto Accepts = [&](std::optional<int64_t> Left) {
    return holds(Left.value_or(0), Condition[1], *Right) == Truth;
  };
  if (std::optional<int64_t> Left = numberIn(Condition[0]))
    return Accepts(Left) ? Way() : Way{.Obstacle = Fate::TurnedOff};
  return choose(Condition[0], Accepts, std::min(*Right, INT64_MAX - 1));
}

Way Conditions::choose(StringRef Macro, Test Accepts, int64_t Near) {
  if (isPredefined(Macro))
    return {.TestsPlatform = Macro.contains("_VER")};
  if (Compile.Lang == Language::Cuda && isCudaCompilerMacro(Macro))
    return Accepts(1) ? Way() : Way{.Obstacle = Fate::OtherPlatform};
  std::optional<StringRef> Given;
  bool IsGiven = false;
  for (StringRef Flag : Compile.Flags)
    if (auto [Name, Value] = Flag.split('='); Name.substr(2) == Macro) {
      IsGiven = true;
      Given = Name.starts_with("-D") ? std::optional(Value) : std::nullopt;
    }
  if (IsGiven)
    return Accepts(Given ? std::optional(valueOf(*Given).value_or(1))
                         : std::nullopt)
               ? Way()
               : Way{.Obstacle = Fate::NeedsMacros};

  Way Best{.Obstacle = Fate::TurnedOff};
  if (Accepts(std::nullopt))
    Best = {.Undefined = {Macro.str()}};
  else if (isForeign(Macro))
    return {.Obstacle = Fate::OtherPlatform};
  bool IsFixed = false;
  if (auto Own = Definitions.find(Macro);
      Own != Definitions.end() && Best.Obstacle)
    for (auto [File, Definition] : Own->second) {
      Way There = wayTo(File, Definition->Branch);
      std::optional<int64_t> Value = valueOf(Definition->Value);
      if (!Value || Accepts(Value))
        Best = easier(Best, There);
      // A default under #ifndef gives way to a flag.
      IsFixed |= There.Obstacle == Fate::NeedsMacros ||
                 (There.isFree() && !There.Undefined.contains(Macro.str()));
    }
  if (Best.Obstacle && !IsFixed)
    for (int64_t Value : {Near, Near + 1})
      if (Accepts(Value))
        return {.Defined = {{Macro.str(), std::to_string(Value)}}};
  return Best;
}

} // namespace cublas_lint::driver
