#include "Flow/Link/Makers.h"

#include "llvm/ADT/STLExtras.h"

namespace cublas_lint::flow {

/// The parameters in which the function names a field of the class.
static std::set<size_t> parametersOfClass(const LinkedFunction &Function,
                                          const Class &Of) {
  llvm::DenseMap<int64_t, size_t> Copies;
  for (size_t Index = 0; Index != Function.Code->Parameters.size(); ++Index)
    Copies[static_cast<int64_t>(Index)] = Index;
  std::set<size_t> Found;
  for (const Instruction &Next : Function.body().Code) {
    const bool IsOfParameter =
        Next.A.Kind == OperandKind::Register && Copies.contains(Next.A.Value);
    const size_t Parameter = Copies.lookup(Next.A.Value);
    if (IsOfParameter && Next.Op == Opcode::FieldAddress &&
        Next.Index != None &&
        Of.Members.contains(Function.Home->Fields[Next.Index]))
      Found.insert(Parameter);
    if (IsOfParameter && Next.Dest != None &&
        llvm::is_contained({Opcode::Mark, Opcode::Move, Opcode::Convert},
                           Next.Op))
      Copies[Next.Dest] = Parameter;
    else
      Copies.erase(Next.Dest);
  }
  return Found;
}

std::optional<Binding> bindingOf(Classes &Layouts, const LinkedFunction &Maker,
                                 FunctionId Stored, const Program &Code) {
  for (const Instruction &Next : Maker.body().Code) {
    if (Next.Op != Opcode::Store || Next.Index == None ||
        Next.B.Kind != OperandKind::Function ||
        Maker.Home->Functions[Next.B.Value] != Stored)
      continue;
    const int32_t Field = Maker.Home->Fields[Next.Index];
    const Class &Of = Layouts.ofField(Field);
    if (const std::set<size_t> Takers =
            parametersOfClass(Code.Functions[Stored], Of);
        Takers.size() == 1)
      return Binding{&Of, Of.Members.at(Field).Offset, *Takers.begin()};
  }
  return std::nullopt;
}

std::map<FunctionId, std::vector<FunctionId>> findMakers(const Program &Code,
                                                         Classes &Layouts) {
  std::map<FunctionId, std::vector<FunctionId>> Makers;
  for (const LinkedFunction &Each : Code.Functions)
    for (const FunctionId Id : Each.Mentions)
      if (const LinkedFunction &Named = Code.Functions[Id];
          Named.Computes && Named.hasBody() && !Named.isMethod() &&
          Each.MayGiveGpuMemory && !Each.isMain() &&
          bindingOf(Layouts, Each, Id, Code))
        Makers[Id].push_back(Code.idOf(Each));
  return Makers;
}

} // namespace cublas_lint::flow
