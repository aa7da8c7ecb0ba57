// Destructors and ends of lifetimes, on every way out of a scope.
#include "Frontend/Lower/FunctionBuilder.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cublas_lint::frontend {
using namespace clang;

void FunctionBuilder::pushCleanup(Operand Slot, QualType T) {
  Cleanups.push_back({.Slot = Slot,
                      .Type = T,
                      .IsConditional = ConditionalDepth != 0,
                      .Scope = CurrentScope});
}

void FunctionBuilder::destroy(Operand Address, QualType T) {
  if (T.isDestructedType() != QualType::DK_cxx_destructor)
    return;
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(T)) {
    constructEach(
        Address, Operand::integer(static_cast<int64_t>(Array->getZExtSize())),
        Array->getElementType(),
        [&](Operand Element) { destroy(Element, Array->getElementType()); });
    return;
  }
  if (!lowerLibraryDestruction(*this, Address, T))
    callDestructor(Address, T);
}

void FunctionBuilder::callDestructor(Operand Address, QualType T) {
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
      Class && Class->getDestructor())
    emitCall({.Callee = functionOperand(*Class->getDestructor()),
              .Arguments = {objectArgument(Address, T)}},
             {});
}

void FunctionBuilder::finalize(const VarDecl &Variable) {
  const llvm::SaveAndRestore NoUnwinding(Cleanups, {});
  if (Variable.isInvalidDecl() || !Variable.hasAttr<CleanupAttr>())
    standIn(flow::Omission::CompileError, {});
  else
    callWith(
        functionOperand(*Variable.getAttr<CleanupAttr>()->getFunctionDecl()),
        {variable(Variable).Where});
}

void FunctionBuilder::runCleanup(size_t Index) {
  const Cleanup Leaving = Cleanups[Index];
  if (Leaving.IsHandler || !IsReachable)
    return;
  const llvm::SaveAndRestore Height(Registers);
  if (Leaving.Finalized)
    return finalize(*Leaving.Finalized);
  if (Leaving.Type.isDestructedType()) {
    // What a destructor throws ends the program: it unwinds nothing here.
    const llvm::SaveAndRestore NoUnwinding(Cleanups, {});
    when(Leaving.IsConditional
             ? compute({.Op = Opcode::IsAlive, .A = Leaving.Slot})
             : Operand::integer(1),
         [&] { destroy(Leaving.Slot, Leaving.Type); });
  }
  emit({.Op = Opcode::EndLifetime, .A = Leaving.Slot});
}

void FunctionBuilder::leave(Exit Through) {
  for (size_t Index = Cleanups.size(); Index > Through.Depth; --Index)
    // Returning ends the lifetime of every slot by itself.
    if (Through.To != None || Cleanups[Index - 1].runsCode())
      runCleanup(Index - 1);
  if (Through.To != None)
    jump(Through.To);
}

Label FunctionBuilder::landing(size_t Depth) {
  size_t At = Depth;
  while (At != 0 && !Cleanups[At - 1].runsCode())
    At = std::min(At - 1, Cleanups[At - 1].IdleFrom);
  if (At != Depth)
    Cleanups[Depth - 1].IdleFrom = At;
  if (At == 0)
    return None;
  if (Cleanups[At - 1].Landing == None)
    Cleanups[At - 1].Landing = newLabel();
  return Cleanups[At - 1].Landing;
}

void FunctionBuilder::popCleanups(size_t Depth) {
  for (; Cleanups.size() > Depth; Cleanups.pop_back()) {
    const size_t Last = Cleanups.size() - 1;
    runCleanup(Last);
    if (Cleanups[Last].Landing == None)
      continue;
    // The pad stands here, after every call that unwinds to it.
    const Label Past = newLabel();
    jump(Past);
    bind(Cleanups[Last].Landing);
    runCleanup(Last);
    emit({.Op = Opcode::Throw, .Target = landing(Last)});
    bind(Past);
  }
}

} // namespace cublas_lint::frontend
