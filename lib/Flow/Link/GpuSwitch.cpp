#include "Flow/Link/GpuSwitch.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace cublas_lint::flow {
namespace {

/// An expression of globals, constants and calls that take nothing else. It is
/// spelt alike in every function.
using Spelling = std::vector<int64_t>;

/// A branch on such an expression.
struct SwitchTest {
  int32_t Position = 0;
  bool IsNegated = false;
};
using SwitchTests = std::map<Spelling, std::vector<SwitchTest>>;

} // namespace

/// The position of what gave Used its value in the block that ends at Before.
static int32_t definitionOf(const Body &In, Operand Used, int32_t Before) {
  for (int32_t At = Before - 1;
       Used.isRegister() && At >= 0 && In.Code[At].Op != Opcode::Label; --At)
    if (In.Code[At].Dest == Used.Value) {
      if (!llvm::is_contained({Opcode::Mark, Opcode::Move, Opcode::Convert},
                              In.Code[At].Op))
        return At;
      Used = In.Code[At].A;
    }
  return None;
}

static bool spell(const LinkedFunction &In, Operand Used, int32_t Before,
                  Spelling &Into) {
  if (Used.Kind == OperandKind::Integer) {
    llvm::append_values(Into, None, Used.Value);
    return true;
  }
  const int32_t At = definitionOf(In.body(), Used, Before);
  if (At == None)
    return false;
  const Instruction &Next = In.body().Code[At];
  Into.push_back(llvm::to_underlying(Next.Op));
  switch (Next.Op) {
  case Opcode::GlobalAddress:
    Into.push_back(In.Home->Globals[Next.Index]);
    return true;
  case Opcode::FieldAddress:
    Into.push_back(Next.Immediate);
    return spell(In, Next.A, At, Into);
  case Opcode::Load:
    return spell(In, Next.A, At, Into);
  case Opcode::Equal:
  case Opcode::NotEqual:
  case Opcode::Less:
  case Opcode::LessEqual:
    return spell(In, Next.A, At, Into) && spell(In, Next.B, At, Into);
  case Opcode::Call: {
    const Call &Made = In.body().Calls[Next.Index];
    Into.push_back(Program::directCallee(In, Made));
    return Into.back() != None &&
           llvm::all_of(Made.Arguments, [&](const Argument &Each) {
             return spell(In, Each.Value, At, Into);
           });
  }
  default:
    return false;
  }
}

static SwitchTests testsIn(const LinkedFunction &In) {
  SwitchTests Found;
  for (const auto [Position, Branch] : llvm::enumerate(In.body().Code)) {
    if (Branch.Op != Opcode::Branch || Branch.Immediate)
      continue;
    SwitchTest Test{static_cast<int32_t>(Position)};
    Operand Tested = Branch.A;
    int32_t Before = Test.Position;
    // `!x` and `x != 0` are tests of x.
    for (int32_t At = definitionOf(In.body(), Tested, Before); At != None;
         At = definitionOf(In.body(), Tested, Before)) {
      const Instruction &Next = In.body().Code[At];
      if ((Next.Op != Opcode::Equal && Next.Op != Opcode::NotEqual) ||
          Next.B != Operand::integer(0))
        break;
      Test.IsNegated ^= Next.Op == Opcode::Equal;
      std::tie(Tested, Before) = std::pair(Next.A, At);
    }
    if (Spelling Text; Tested.isRegister() && spell(In, Tested, Before, Text))
      Found[Text].push_back(Test);
  }
  return Found;
}

/// The instructions that can run from Start on, if all the Tests have this
/// Result.
static llvm::BitVector reachable(const Body &In,
                                 llvm::ArrayRef<SwitchTest> Tests, bool Result,
                                 int32_t Start = 0) {
  llvm::BitVector Seen(In.Code.size());
  for (llvm::SmallVector<int32_t> Work{Start}; !Work.empty();) {
    const int32_t At = Work.pop_back_val();
    if (At == None || std::cmp_equal(At, In.Code.size()) || Seen[At])
      continue;
    Seen.set(At);
    const Instruction &Next = In.Code[At];
    const SwitchTest *Test = llvm::find_if(
        Tests, [&](const SwitchTest &Each) { return Each.Position == At; });
    if (Test != Tests.end())
      Work.push_back(Result != Test->IsNegated ? Next.Target : Next.Index);
    else if (Next.Op == Opcode::Branch)
      Work.append({Next.Target, Next.Index});
    else if (Next.Op == Opcode::Jump || Next.Op == Opcode::Throw)
      Work.push_back(Next.Target);
    else if (Next.Op == Opcode::Call)
      Work.append({Next.Target, At + 1});
    else if (Next.Op != Opcode::Return && Next.Op != Opcode::Stop)
      Work.push_back(At + 1);
  }
  return Seen;
}

/// The instructions that can only run if all the Tests have this Result.
static llvm::BitVector needing(const Body &In, llvm::ArrayRef<SwitchTest> Tests,
                               bool Result) {
  llvm::BitVector Only = reachable(In, Tests, Result);
  return Only.reset(reachable(In, Tests, !Result));
}

/// Whether the function goes on with this Result. It does not after a failed
/// check, such as that of `cudaGetLastError()`.
static bool accepts(const Body &In, llvm::ArrayRef<SwitchTest> Tests,
                    bool Result) {
  const llvm::BitVector Rest =
      reachable(In, Tests, Result, Tests.front().Position);
  return llvm::any_of(Rest.set_bits(), [&](unsigned At) {
    return In.Code[At].Op == Opcode::Return;
  });
}

static bool computes(const Program &Code, const LinkedFunction &In,
                     const llvm::BitVector &Part) {
  return llvm::any_of(Part.set_bits(), [&](unsigned At) {
    const Instruction &Next = In.body().Code[At];
    const FunctionId Callee =
        Next.Op == Opcode::Call
            ? Program::directCallee(In, In.body().Calls[Next.Index])
            : None;
    return Callee != None && Code.Functions[Callee].Computes;
  });
}

/// The expression, and the result that most functions need in order to compute.
static std::optional<std::pair<Spelling, bool>> elect(const Program &Code) {
  // Fewer may be a test of something else, such as an option to print results.
  constexpr int LeastMajority = 3;
  std::map<std::pair<Spelling, bool>, int> Majorities;
  for (const LinkedFunction &Each : Code.Functions) {
    if (!Each.Computes || !Each.hasBody())
      continue;
    for (const auto &[Text, Tests] : testsIn(Each))
      for (const bool Result : {false, true})
        if (computes(Code, Each, needing(Each.body(), Tests, Result)) &&
            accepts(Each.body(), Tests, !Result)) {
          ++Majorities[{Text, Result}];
          --Majorities[{Text, !Result}];
        }
    Each.releaseBody();
  }
  const auto Best = llvm::max_element(Majorities, llvm::less_second());
  return Best != Majorities.end() && Best->second >= LeastMajority
             ? std::optional(Best->first)
             : std::nullopt;
}

std::optional<GpuSwitch> findGpuSwitch(const Program &Code) {
  const auto Elected = Code.IsWhole ? elect(Code) : std::nullopt;
  if (!Elected)
    return std::nullopt;
  const auto &[Text, WithGpu] = *Elected;
  GpuSwitch Found{llvm::BitVector(Code.SiteCount),
                  llvm::BitVector(Code.SiteCount)};
  for (const LinkedFunction &Each : Code.Functions) {
    if (!Each.hasBody() || Each.Code->IsSystem)
      continue;
    if (const SwitchTests Tests = testsIn(Each); Tests.contains(Text))
      for (const auto &[Result, Sites] : {std::pair(WithGpu, &Found.WithGpu),
                                          {!WithGpu, &Found.WithoutGpu}}) {
        const llvm::BitVector Part =
            needing(Each.body(), Tests.at(Text), Result);
        for (const unsigned At : Part.set_bits())
          Sites->set(Each.First + At);
      }
    Each.releaseBody();
  }
  return Found;
}

} // namespace cublas_lint::flow
