#include "Flow/Engine/Forks.h"

namespace cublas_lint::flow {

// What follows an instruction is one of these, or else the position of the
// latest return that it reaches with nothing done.
constexpr int32_t OnlyFails = -1;
constexpr int32_t DoesWork = INT32_MAX;

llvm::BitVector leadsTo(const Body &In, int32_t First, int32_t Goal) {
  llvm::BitVector Leads(Goal + 1);
  Leads.set(Goal);
  for (int32_t At = Goal - 1; At >= First; --At) {
    const Instruction &Next = In.Code[At];
    const auto Via = [&](int32_t Target) {
      if (Target == None)
        return false;
      // Going round a loop that has ended is a way to what follows it.
      if (Target <= At)
        Target = In.Code[Target].Target + 1;
      return Target > At && Target <= Goal && Leads[Target];
    };
    switch (Next.Op) {
    case Opcode::Branch:
      Leads[At] = Via(Next.Target) || Via(Next.Index);
      break;
    case Opcode::Jump:
    case Opcode::Throw:
      Leads[At] = Via(Next.Target);
      break;
    case Opcode::Return:
    case Opcode::Stop:
      break;
    default:
      Leads[At] =
          Leads[At + 1] || (Next.Op == Opcode::Call && Via(Next.Target));
    }
  }
  return Leads;
}

std::optional<bool> armPastSetup(const Program &Code, const LinkedFunction &In,
                                 const Instruction &Branch) {
  if (!In.Code->Parameters.empty() || In.Computes || !In.CallsCublas ||
      In.isMain())
    return std::nullopt;
  const Body &Lowered = In.body();
  const auto SetsUp = [&](int32_t Label) {
    for (const Instruction &Each : llvm::drop_begin(Lowered.Code, Label + 1)) {
      if (Each.Op == Opcode::Label || Each.Op == Opcode::Branch)
        break;
      const FunctionId Id =
          Each.Op == Opcode::Call
              ? Program::directCallee(In, Lowered.Calls[Each.Index])
              : None;
      if (Id != None && Code.Functions[Id].CallsCublas &&
          Code.Functions[Id].body().Code.size() > Limit.SetupSize)
        return true;
    }
    return false;
  };
  const bool IfFalse = SetsUp(Branch.Index);
  return SetsUp(Branch.Target) == IfFalse ? std::nullopt
                                          : std::optional(IfFalse);
}

bool EarlyExits::isWork(const LinkedFunction &In,
                        const Instruction &Next) const {
  if (Next.Op == Opcode::Store || Next.Op == Opcode::Copy)
    return Next.A.Kind != OperandKind::Slot;
  if (Next.Op != Opcode::Call)
    return false;
  const Call &Written = In.body().Calls[Next.Index];
  const FunctionId Id = Program::directCallee(In, Written);
  if (Id == None)
    return true;
  const LinkedFunction &Callee = Code.Functions[Id];
  if (Callee.Routine)
    return Callee.Routine->IsCompute || Callee.Routine->IsTransfer;
  const bool IsDestructor = llvm::StringRef(Callee.Code->Name).contains("::~");
  if (IsDestructor ||
      (Callee.Modelled && (Callee.Modelled->Does == Behaviour::Inspects ||
                           Callee.Modelled->Does == Behaviour::Frees)))
    return false;
  return Callee.Computes ||
         llvm::any_of(Written.Arguments, [](const Argument &Each) {
           return Each.Ty.isPointer() && !Each.IsReadOnly;
         });
}

/// Unlike `return 0`, it may be the result of doing the work another way.
static bool returnsComputedNumber(llvm::ArrayRef<Instruction> Body,
                                  int32_t At) {
  const Instruction &Return = Body[At];
  const bool IsConverted =
      At != 0 && Body[At - 1].Op == Opcode::Convert &&
      Return.A == Operand{OperandKind::Register, Body[At - 1].Dest};
  return Return.Ty.Kind == TypeKind::Real &&
         !llvm::is_contained({OperandKind::Integer, OperandKind::Real},
                             Body[At - IsConverted].A.Kind);
}

const std::vector<int32_t> &EarlyExits::outcomes(const LinkedFunction &In) {
  const auto [Entry, IsNew] = Outcomes.try_emplace(&In);
  std::vector<int32_t> &After = Entry->second;
  if (!IsNew)
    return After;
  const std::vector<Instruction> &Body = In.body().Code;
  After.assign(Body.size() + 1, DoesWork);
  for (auto At = static_cast<int32_t>(Body.size()); At-- != 0;) {
    const Instruction &Next = Body[At];
    if (Next.Op == Opcode::Stop || Next.Op == Opcode::Throw)
      After[At] = OnlyFails;
    else if (Next.Op == Opcode::Return)
      After[At] = returnsComputedNumber(Body, At) ? DoesWork : At;
    else if (Next.Op == Opcode::Jump)
      After[At] = After[Next.Target];
    else if (Next.Op == Opcode::Branch)
      After[At] = std::max(After[Next.Target], After[Next.Index]);
    else if (After[At + 1] == OnlyFails || !isWork(In, Next))
      After[At] = After[At + 1];
  }
  return After;
}

/// `n <= 0` or `n == 0`, as opposed to a flag.
static bool comparesSize(const Instruction &Test) {
  return Test.Op == Opcode::Less || Test.Op == Opcode::LessEqual ||
         (Test.Op == Opcode::Equal && Test.B == Operand::integer(0));
}

bool EarlyExits::skipsEmptyWork(Site Where) {
  const LinkedFunction &In = Code.functionAt(Where);
  const Instruction &Branch = Code.instruction(Where);
  return Branch.Op == Opcode::Branch && Where != In.First &&
         comparesSize(*(&Branch - 1)) &&
         std::min(outcomes(In)[Branch.Target], outcomes(In)[Branch.Index]) !=
             DoesWork;
}

bool EarlyExits::onlyFails(const LinkedFunction &In, int32_t Position,
                           bool Arm) {
  const Instruction &Branch = In.body().Code[Position];
  return outcomes(In)[Arm ? Branch.Target : Branch.Index] == OnlyFails;
}

bool EarlyExits::givesUp(const LinkedFunction &In, int32_t Position, bool Arm,
                         int32_t Goal) {
  const std::vector<Instruction> &Body = In.body().Code;
  const int32_t Start = Arm ? Body[Position].Target : Body[Position].Index;
  const int32_t Outcome = outcomes(In)[Start];
  if (Outcome == OnlyFails)
    return true;
  if (Outcome < Goal)
    return Body[Outcome].Ty.Kind != TypeKind::Void ||
           (Position != 0 && comparesSize(Body[Position - 1]));
  // A break jumps to the label that follows its loop's jump back.
  const Instruction *Leaving =
      llvm::find_if(llvm::ArrayRef(Body).drop_front(Start), [](const auto &I) {
        return I.Op == Opcode::Jump || I.Op == Opcode::Branch ||
               I.Op == Opcode::Return;
      });
  if (Leaving == Body.data() + Body.size() || Leaving->Op != Opcode::Jump ||
      Leaving->Target <= Position)
    return false;
  const Instruction &Last = Body[Leaving->Target - 1];
  return (Last.Op == Opcode::Jump || Last.Op == Opcode::Branch) &&
         Last.Target <= Position;
}

} // namespace cublas_lint::flow
