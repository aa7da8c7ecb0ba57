#include "Frontend/Lower/Emitter.h"

#include "IR/Fold.h"

#include "llvm/ADT/STLExtras.h"

namespace cublas_lint::frontend {

void Emitter::emit(flow::Instruction Next) {
  if (!IsReachable)
    return;
  if (Next.Where.Line == 0)
    Next.Where = Here;
  if (Next.Target != None)
    Labels[Next.Target].IsUsed = true;
  if (Next.Op == Opcode::Branch)
    Labels[Next.Index].IsUsed = true;
  IsReachable =
      !llvm::is_contained({Opcode::Jump, Opcode::Branch, Opcode::Return,
                           Opcode::Throw, Opcode::Stop},
                          Next.Op);
  Out.Lowered.Code.push_back(Next);
}

Operand Emitter::compute(flow::Instruction Next) {
  Next.Dest = Registers++;
  emit(Next);
  return {flow::OperandKind::Register, Next.Dest};
}

Operand Emitter::apply(Opcode Op, Operand A, Operand B, flow::Type Ty) {
  // Small results cannot wrap, so the interpreter need not see them.
  if (A.Kind == flow::OperandKind::Integer && B.Kind == A.Kind &&
      A.Value >= 0 && B.Value >= 0)
    if (const std::optional<int64_t> Result = flow::fold(Op, A.Value, B.Value);
        Result >= 0 && Result <= INT32_MAX)
      return Operand::integer(*Result);
  return compute({.Op = Op, .Ty = Ty, .A = A, .B = B});
}

Operand Emitter::offset(Operand Base, Operand Index, int64_t Scale) {
  if (Index == Operand::integer(0))
    return Base;
  return compute({.Op = Opcode::Offset,
                  .A = Base,
                  .B = Scale == None ? Operand() : Index,
                  .Immediate = std::max<int64_t>(Scale, 1)});
}

Operand Emitter::load(Operand Address, flow::Type Ty, int32_t Field) {
  return compute({.Op = Opcode::Load, .Ty = Ty, .Index = Field, .A = Address});
}

void Emitter::store(Operand Address, Operand Value, flow::Type Ty,
                    int32_t Field) {
  emit({.Op = Opcode::Store,
        .Ty = Ty,
        .Index = Field,
        .A = Address,
        .B = Value});
}

void Emitter::copy(Operand To, Operand From, int64_t Bytes) {
  if (Bytes > 0)
    emit({.Op = Opcode::Copy, .A = To, .B = From, .Immediate = Bytes});
}

Operand Emitter::declare(flow::Type Ty) {
  return compute({.Op = Opcode::Declare, .Ty = Ty});
}

void Emitter::move(Operand Variable, Operand Value, flow::Type Ty) {
  emit({.Op = Opcode::Move,
        .Ty = Ty,
        .Dest = static_cast<int32_t>(Variable.Value),
        .A = Value});
}

Operand Emitter::newSlot(flow::Slot Shape) {
  const Operand Address{flow::OperandKind::Slot,
                        static_cast<int64_t>(Out.Lowered.Slots.size())};
  Out.Lowered.Slots.push_back(std::move(Shape));
  emit({.Op = Opcode::StartLifetime, .A = Address});
  return Address;
}

Label Emitter::newLabel() {
  Labels.emplace_back();
  return static_cast<Label>(Labels.size() - 1);
}

void Emitter::bind(Label Here, bool IsEntry) {
  if (!Labels[Here].IsUsed && !IsEntry)
    return;
  IsReachable = true;
  Labels[Here].Position = static_cast<int32_t>(Out.Lowered.Code.size());
  emit({.Op = Opcode::Label, .Immediate = Registers});
}

void Emitter::jump(Label To) { emit({.Op = Opcode::Jump, .Target = To}); }

void Emitter::branch(Operand Test, Label IfTrue, Label IfFalse, bool IsLoopTest,
                     bool IsImplicit) {
  if (Test.Kind == flow::OperandKind::Integer)
    jump(Test.Value != 0 ? IfTrue : IfFalse);
  else
    emit({.Op = Opcode::Branch,
          .Index = IfFalse,
          .Target = IfTrue,
          .A = Test,
          .B = IsImplicit ? Operand::integer(1) : Operand(),
          .Immediate = IsLoopTest});
}

void Emitter::when(Operand Test, llvm::function_ref<void()> Then) {
  const Label Body = newLabel();
  const Label End = newLabel();
  branch(Test, Body, End, /*IsLoopTest=*/false, /*IsImplicit=*/true);
  bind(Body);
  Then();
  bind(End);
}

void Emitter::forEach(Operand First, Operand End,
                      llvm::function_ref<void(Operand)> Body) {
  const Operand Index = declare(flow::SizeType);
  const Label Head = newLabel();
  const Label Turn = newLabel();
  const Label Exit = newLabel();
  move(Index, First);
  bind(Head, IsReachable);
  branch(apply(Opcode::Less, Index, End), Turn, Exit, true);
  bind(Turn);
  Body(Index);
  move(Index, apply(Opcode::Add, Index, Operand::integer(1)));
  jump(Head);
  bind(Exit);
}

void Emitter::finish() {
  emit({.Op = Opcode::Return});
  std::vector<flow::Instruction> &Code = Out.Lowered.Code;
  const auto Size = static_cast<int32_t>(Code.size());
  std::vector<int32_t> LoopEnds(Size, None);
  for (int32_t At = 0; At != Size; ++At) {
    const auto Resolve = [&](int32_t &To) {
      To = Labels[To].Position;
      if (To == None)
        Code[At] = {};
      else if (To <= At)
        LoopEnds[To] = At;
    };
    if (Code[At].Target != None)
      Resolve(Code[At].Target);
    if (Code[At].Op == Opcode::Branch)
      Resolve(Code[At].Index);
  }
  // Loops made of gotos may overlap: the outer one grows to hold the inner.
  for (int32_t Head = Size - 1; Head >= 0; --Head) {
    for (int32_t At = Head + 1; At <= LoopEnds[Head]; ++At)
      LoopEnds[Head] = std::max(LoopEnds[Head], LoopEnds[At]);
    if (LoopEnds[Head] != None)
      Code[Head].Target = LoopEnds[Head];
  }
}

} // namespace cublas_lint::frontend
