#include "Flow/Link/Taint.h"

#include "IR/Limits.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace cublas_lint::flow {
namespace {

/// What a holder has, if the value is not zero.
enum class Form : uint8_t { Raw, True, False, Derived };

struct Walk {
  int32_t At = 0;
  /// Registers, and slots as negative numbers.
  std::map<int64_t, Form> Holders;
  bool HasRepeated = false, IsSuccessPath = false, HasFailed = false,
       IsHandled = false;

  auto operator<=>(const Walk &) const = default;
};

class Tracer {
public:
  Tracer(const Program &Code, const LinkedFunction &In, int32_t Start)
      : Code(Code), In(In), Source(Start - 1) {}

  Trace run(Walk First) {
    size_t Steps = 0;
    for (Work.push_back(std::move(First)); !Work.empty();) {
      Walk Path = Work.pop_back_val();
      while (!Path.Holders.empty() && step(Path, In.body().Code[Path.At])) {
        ++Path.At;
        if (++Steps == Limit.StatusSteps) {
          Result.Reads.push_back(Source);
          return Result;
        }
      }
      Result.IsLostInLoop |= Path.Holders.empty() && Path.HasRepeated;
    }
    return Result;
  }

private:
  static int64_t slotKey(Operand Slot) { return -1 - Slot.Value; }

  static std::optional<Form> held(const Walk &Path, int64_t Key) {
    const auto Found = Path.Holders.find(Key);
    return Found == Path.Holders.end() ? std::nullopt
                                       : std::optional(Found->second);
  }
  static std::optional<Form> held(const Walk &Path, Operand Used) {
    if (Used.Kind == OperandKind::Slot)
      return held(Path, slotKey(Used));
    return Used.isRegister() ? held(Path, Used.Value) : std::nullopt;
  }

  void set(Walk &Path, int64_t Key, std::optional<Form> To, bool IsVariable) {
    if (To)
      Path.Holders[Key] = *To;
    else if (Path.Holders.erase(Key) != 0 && IsVariable &&
             Result.OverwrittenAt == None)
      Result.OverwrittenAt = Path.At;
    Result.IsStored |= To && IsVariable;
  }

  static void release(Walk &Path, int64_t Registers) {
    Path.Holders.erase(Path.Holders.lower_bound(Registers), Path.Holders.end());
  }

  void fork(Walk Path, int32_t Target) {
    Path.At = Target;
    Work.push_back(std::move(Path));
  }

  void branch(const Walk &Path, const Instruction &Next,
              std::optional<Form> Test) {
    for (const bool Holds : {true, false}) {
      Walk Taken = Path;
      if (Test && *Test != Form::Derived)
        (Holds == (*Test != Form::False) ? Taken.HasFailed
                                         : Taken.IsSuccessPath) = true;
      fork(std::move(Taken), Holds ? Next.Target : Next.Index);
    }
  }

  void call(Walk &Path, const Instruction &Next) {
    const Call &Written = In.body().Calls[Next.Index];
    for (const auto [Index, Passed] : llvm::enumerate(Written.Arguments))
      if (const std::optional<Form> Given = held(Path, Passed.Value)) {
        Result.Reads.push_back(Path.At);
        Path.IsHandled = true;
        if (Given == Form::Raw && Passed.Value.isRegister())
          Result.Passes.emplace_back(Path.At, Index);
      }
    const FunctionId Callee = Program::directCallee(In, Written);
    const Model *Does =
        Callee == None ? nullptr : Code.Functions[Callee].Modelled;
    Path.IsHandled |=
        Path.HasFailed && Does && Does->Does == Behaviour::Inspects;
    Path.HasRepeated |= Path.At == Source;
    release(Path, Next.Immediate);
    if (Next.Target != None)
      fork(Path, Next.Target);
  }

  static std::optional<Form> derive(const Instruction &Next,
                                    std::optional<Form> A,
                                    std::optional<Form> B) {
    if (!A && !B)
      return std::nullopt;
    if (Next.Op == Opcode::Mark || Next.Op == Opcode::Convert ||
        Next.Op == Opcode::Move || Next.Op == Opcode::Load)
      return A;
    const Form Tested = A ? *A : *B;
    const bool ComparesWithZero =
        (Next.Op == Opcode::Equal || Next.Op == Opcode::NotEqual) &&
        (A ? Next.B : Next.A) == Operand::integer(0);
    if (!ComparesWithZero || Tested == Form::Derived)
      return Form::Derived;
    return (Tested == Form::False) == (Next.Op == Opcode::Equal) ? Form::True
                                                                 : Form::False;
  }

  /// False where this path ends, or goes on elsewhere.
  bool step(Walk &Path, const Instruction &Next) {
    const std::optional<Form> A = held(Path, Next.A);
    const std::optional<Form> B = held(Path, Next.B);
    const bool IsOnSlot = Next.A.Kind == OperandKind::Slot;
    const auto Read = [&](bool Does) {
      if (Does)
        Result.Reads.push_back(Path.At);
    };
    switch (Next.Op) {
    case Opcode::Label:
      release(Path, Next.Immediate);
      return Seen.insert(Path).second;
    case Opcode::Branch:
      Read(A.has_value());
      branch(Path, Next, A);
      return false;
    case Opcode::Return:
      Read(A.has_value());
      if (A && !Path.IsHandled && !Path.IsSuccessPath)
        (A == Form::Raw ? Result.IsReturnedRaw : Result.IsReturned) = true;
      return false;
    case Opcode::Jump:
    case Opcode::Throw:
    case Opcode::Stop:
      if (Next.Target != None)
        fork(Path, Next.Target);
      return false;
    case Opcode::Call:
      call(Path, Next);
      return true;
    case Opcode::AsCudaError:
      if (A == Form::Raw && !llvm::is_contained(Result.Conversions, Path.At))
        Result.Conversions.push_back(Path.At);
      return true;
    case Opcode::StartLifetime:
    case Opcode::EndLifetime:
      Path.Holders.erase(slotKey(Next.A));
      return true;
    case Opcode::Store:
      // A pointer to a variable may exist already, so what it holds counts as
      // read.
      Read(B && (!IsOnSlot || isExposed(Next.A)));
      if (IsOnSlot)
        set(Path, slotKey(Next.A), B, true);
      return true;
    default:
      Read((Next.Dest == None || (IsOnSlot && Next.Op != Opcode::Load) ||
            (Next.Op == Opcode::Load && !IsOnSlot)) &&
           (A || B));
      if (Next.Dest != None)
        set(Path, Next.Dest, derive(Next, A, B), Next.Op == Opcode::Move);
      return true;
    }
  }

  /// Whether the slot's address is copied, by a lambda's capture for example.
  bool isExposed(Operand Slot) const {
    if (In.body().Slots[Slot.Value].Name.empty() ||
        Source >= static_cast<int64_t>(Limit.StatusLookBack))
      return true;
    const llvm::ArrayRef<Instruction> Before =
        llvm::ArrayRef(In.body().Code).take_front(Source + 1);
    return llvm::any_of(Before, [&](const Instruction &Each) {
      if (Each.Op == Opcode::Call)
        return llvm::any_of(
            In.body().Calls[Each.Index].Arguments, [&](const Argument &Passed) {
              return Passed.Value == Slot && !Passed.IsReadOnly &&
                     !In.body().Calls[Each.Index].HasStatusType;
            });
      return Each.B == Slot || (Each.A == Slot && (Each.Op == Opcode::Convert ||
                                                   Each.Op == Opcode::Move));
    });
  }

  const Program &Code;
  const LinkedFunction &In;
  int32_t Source;
  Trace Result;
  llvm::SmallVector<Walk> Work;
  std::set<Walk> Seen;
};

} // namespace

Trace trace(const Program &Code, const LinkedFunction &In, int32_t Start,
            int32_t Register) {
  return Tracer(Code, In, Start).run({Start, {{Register, Form::Raw}}});
}

} // namespace cublas_lint::flow
