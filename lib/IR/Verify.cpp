#include "IR/Verify.h"

#include "IR/Serialize.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cublas_lint::flow {

template <class T>
static bool isIndex(int64_t Index, const std::vector<T> &In) {
  return Index >= 0 && static_cast<size_t>(Index) < In.size();
}

static bool endsBlock(Opcode Op) {
  return llvm::is_contained({Opcode::Jump, Opcode::Branch, Opcode::Return,
                             Opcode::Throw, Opcode::Stop},
                            Op);
}

static bool givesValue(Opcode Op) {
  return !endsBlock(Op) &&
         !llvm::is_contained({Opcode::Store, Opcode::Copy, Opcode::Zero,
                              Opcode::StartLifetime, Opcode::EndLifetime,
                              Opcode::Discard, Opcode::Assume,
                              Opcode::AsCudaError, Opcode::Label},
                             Op);
}

namespace {

/// Each of its checks returns what is wrong, or null.
class BodyVerifier {
public:
  BodyVerifier(const Module &Code, const Body &In) : Code(Code), In(In) {}

  /// To be called for each position, in order.
  const char *check(int32_t At) {
    const Instruction &Next = In.Code[At];
    if (!isIndex(Next.Where.File, Code.Files))
      return "its place names no file";
    if (givesValue(Next.Op) ? Next.Dest < 0 : Next.Dest != None)
      return "it must have a destination exactly if it gives a value";
    if (!exists(Next.A) || !exists(Next.B))
      return "an operand does not exist";
    if (!isIndex(At + 1, In.Code) && !endsBlock(Next.Op))
      return "control runs off the end of the function";
    if (const char *Fault = checkReferences(Next))
      return Fault;
    if (Next.Op == Opcode::Label)
      return checkLoop(At, Next.Target);
    if (Next.Op == Opcode::Branch)
      if (const char *Fault = checkJump(At, Next.Index))
        return Fault;
    return Next.Target != None || Next.Op == Opcode::Jump ||
                   Next.Op == Opcode::Branch
               ? checkJump(At, Next.Target)
               : nullptr;
  }

private:
  bool exists(Operand Used) const {
    switch (Used.Kind) {
    case OperandKind::Register:
      return Used.Value >= 0;
    case OperandKind::Slot:
      return isIndex(Used.Value, In.Slots);
    case OperandKind::Function:
      return isIndex(Used.Value, Code.Functions);
    case OperandKind::Class:
      return isIndex(Used.Value, Code.Classes);
    default:
      return true;
    }
  }

  const char *checkReferences(const Instruction &Next) const {
    const auto Demand = [](bool Holds, const char *Fault) {
      return Holds ? nullptr : Fault;
    };
    switch (Next.Op) {
    case Opcode::Load:
    case Opcode::Store:
      if (Next.Index == None)
        return nullptr;
      [[fallthrough]];
    case Opcode::FieldAddress:
      return Demand(isIndex(Next.Index, Code.Fields),
                    "its field does not exist");
    case Opcode::GlobalAddress:
      return Demand(isIndex(Next.Index, Code.Globals),
                    "its global does not exist");
    case Opcode::StartLifetime:
    case Opcode::EndLifetime:
    case Opcode::IsAlive:
      return Demand(Next.A.Kind == OperandKind::Slot,
                    "only a slot has a lifetime");
    case Opcode::Throw:
      return Demand(Next.Index == None || isIndex(Next.Index, Code.Exceptions),
                    "its exception does not exist");
    case Opcode::Catches:
      return Demand(isIndex(Next.Index, Code.TypeNames),
                    "its type does not exist");
    case Opcode::Call:
      return isIndex(Next.Index, In.Calls) ? checkCall(In.Calls[Next.Index])
                                           : "its call does not exist";
    default:
      return nullptr;
    }
  }

  const char *checkCall(const Call &Made) const {
    if (!exists(Made.Callee) || !exists(Made.Stream) ||
        !llvm::all_of(Made.Arguments,
                      [&](const Argument &Each) { return exists(Each.Value); }))
      return "an operand does not exist";
    if (Made.StandsFor != Omission::Nothing && Made.Callee != Operand())
      return "a stand-in has a callee";
    if (!Made.VirtualKey.empty() &&
        (Made.Arguments.empty() || Made.Callee.Kind != OperandKind::Function))
      return "a virtual call needs a method and an object";
    return nullptr;
  }

  const char *checkJump(int32_t From, int32_t To) const {
    if (!isIndex(To, In.Code) || In.Code[To].Op != Opcode::Label)
      return "its target is not a label";
    return To <= From && In.Code[To].Target < From
               ? "it jumps backwards, but not to the head of a loop around it"
               : nullptr;
  }

  const char *checkLoop(int32_t Head, int32_t End) {
    if (End == None)
      return nullptr;
    if (End <= Head || !isIndex(End, In.Code))
      return "the loop's end does not follow its head";
    while (!OpenLoops.empty() && OpenLoops.back() < Head)
      OpenLoops.pop_back();
    if (!OpenLoops.empty() && OpenLoops.back() < End)
      return "the loop overlaps another without nesting in it";
    OpenLoops.push_back(End);
    return nullptr;
  }

  const Module &Code;
  const Body &In;
  llvm::SmallVector<int32_t> OpenLoops; ///< Their ends, outermost first.
};

} // namespace

llvm::Error verify(const Module &Code) {
  for (const Global &Each : Code.Globals)
    if (Each.Initializer != None && !isIndex(Each.Initializer, Code.Functions))
      return llvm::createStringError("invalid IR: the initializer of '" +
                                     Each.Name + "' does not exist");
  for (const std::vector<Override> &Table : Code.Classes)
    for (const Override &Each : Table)
      if (!isIndex(Each.Function, Code.Functions))
        return llvm::createStringError("invalid IR: the overrider of '" +
                                       Each.Key + "' does not exist");
  for (const Function &Each : Code.Functions) {
    const Body In = Each.Packed.empty() ? Each.Lowered : unpack(Each.Packed);
    BodyVerifier Verifier(Code, In);
    for (int32_t At = 0; isIndex(At, In.Code); ++At)
      if (const char *Fault = Verifier.check(At))
        return llvm::createStringError(llvm::formatv(
            "invalid IR: instruction {0} of '{1}': {2}", At, Each.Name, Fault));
  }
  return llvm::Error::success();
}

void assertValid([[maybe_unused]] const Module &Code) {
#ifndef NDEBUG
  if (llvm::Error Failure = verify(Code))
    llvm::reportFatalInternalError(std::move(Failure));
#endif
}

} // namespace cublas_lint::flow
