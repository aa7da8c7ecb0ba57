#include "Flow/Link/Fingerprints.h"

#include "IR/Limits.h"
#include "IR/Serialize.h"

#include "llvm/ADT/StableHashing.h"

namespace cublas_lint::flow {

class Fingerprints::Digest {
public:
  template <class... T> Digest &add(const T &...Parts) {
    (addOne(Parts), ...);
    return *this;
  }
  uint64_t result() const { return llvm::stable_hash_combine(Words); }

private:
  template <class T> void addOne(const T &Part) {
    if constexpr (std::is_convertible_v<T, llvm::StringRef>) {
      Words.push_back(llvm::xxh3_64bits(llvm::StringRef(Part)));
    } else if constexpr (std::is_scalar_v<T>) {
      Words.push_back(static_cast<uint64_t>(Part));
    } else {
      static_assert(std::has_unique_object_representations_v<T>);
      Words.push_back(llvm::xxh3_64bits(
          {reinterpret_cast<const uint8_t *>(&Part), sizeof(T)}));
    }
  }
  void addOne(const report::Location &Where) {
    add(Where.File, Where.Line, Where.Column);
    for (const report::Location &Each : Where.InMacros)
      addOne(Each);
  }
  /// Which file it is, whatever it holds.
  void addOne(const Unit &File) {
    add(File.Code->MainFile, File.Target, File.IsLinted, File.HasMain,
        File.HasPerThreadStream);
  }
  void addOne(const LinkedField &Member) {
    add(hashOf(*Member.Code), Member.Declared, Member.HasUnseenUses,
        Member.ToUsers);
  }

  llvm::SmallVector<llvm::stable_hash, 32> Words;
};

Fingerprints::Fingerprints(const Program &Code, const Facts &Known)
    : Code(Code), Known(Known), Units(Code.Units.size()),
      Surroundings(Code.Functions.size()), Declarations(Code.Functions.size()) {
  std::vector<uint64_t> Files;
  Files.reserve(Code.Units.size());
  for (const Unit &Each : Code.Units)
    Files.push_back(Digest().add(Each).result());
  // The instances of a static template share one symbol, so they are counted.
  llvm::DenseMap<uint64_t, unsigned> Namesakes(Code.Functions.size());
  for (const LinkedFunction &Each : Code.Functions) {
    const uint64_t Name =
        Digest()
            .add(Files[Each.Home - Code.Units.data()], Each.Code->Symbol)
            .result();
    Names.push_back(Name + Namesakes[Name]++);
  }
}

uint64_t Fingerprints::ofProgram() const {
  return Digest()
      .add(Code.IsWhole, Code.ReplacesNew, Code.RegistersMemory,
           Code.HasThreadLocals)
      .result();
}

void Fingerprints::addGlobal(const LinkedGlobal &Variable, Digest &Into) const {
  Into.add(hashOf(*Variable.Code), *Variable.Home,
           Variable.Home->Code->locate(Variable.Code->Where), Variable.Declared,
           Variable.HasUnseenUses, Variable.Initializer != None);
}

/// Its module, and what the globals and fields there are linked to.
uint64_t Fingerprints::ofUnit(const Unit &File) {
  uint64_t &Print = Units[&File - Code.Units.data()];
  if (Print != 0)
    return Print;
  Digest All;
  All.add(File.Key, File);
  for (const int32_t Number : File.Globals)
    addGlobal(Code.Globals[Number], All);
  for (const int32_t Number : File.Fields)
    All.add(Code.Fields[Number]);
  // A virtual call names a method that it does not count among its callees.
  for (const FunctionId Id : File.Functions)
    All.add(Code.Functions[Id].hasBody(), Code.Functions[Id].Doubt);
  return Print = All.result();
}

/// This and the next hash what a number of the module means, and erase it.
void Fingerprints::takeOperand(const Unit &Home, Operand &Used, Digest &Into) {
  if (Used.Kind == OperandKind::Function)
    Into.add(ofDeclaration(Home.Functions[std::exchange(Used.Value, 0)]));
  else if (Used.Kind == OperandKind::Class)
    for (const Override &Each :
         Home.Code->Classes[std::exchange(Used.Value, 0)])
      Into.add(Each.Key, ofDeclaration(Home.Functions[Each.Function]));
}

void Fingerprints::takeIndex(const Unit &Home, Instruction &Next,
                             Digest &Into) const {
  if (Next.Index == None)
    return;
  switch (Next.Op) {
  case Opcode::FieldAddress:
  case Opcode::Load:
  case Opcode::Store:
    Into.add(Code.Fields[Home.Fields[Next.Index]]);
    break;
  case Opcode::GlobalAddress:
    addGlobal(Code.Globals[Home.Globals[Next.Index]], Into);
    break;
  case Opcode::Throw:
    for (const int32_t Catcher : Home.Code->Exceptions[Next.Index])
      Into.add(Home.Code->TypeNames[Catcher]);
    break;
  case Opcode::Catches:
    Into.add(Home.Code->TypeNames[Next.Index]);
    break;
  default:
    return;
  }
  Next.Index = 0;
}

uint64_t Fingerprints::ofPlace(const LinkedFunction &Function) {
  const Unit &Home = *Function.Home;
  return Digest()
      .add(ofUnit(Home), Function.Code - Home.Code->Functions.data())
      .result();
}

uint64_t Fingerprints::ofCode(const LinkedFunction &Function) {
  const Unit &Home = *Function.Home;
  Digest All;
  const auto TakePlace = [&](Place &Where) {
    for (Place At = std::exchange(Where, {});;
         At = Home.Code->MacroPlaces[At.InMacro]) {
      All.add(Home.Code->Files[At.File], At.Line, At.Column);
      if (At.InMacro == None)
        return;
    }
  };
  Body Plain = Function.body();
  for (Instruction &Each : Plain.Code) {
    TakePlace(Each.Where);
    takeOperand(Home, Each.A, All);
    takeOperand(Home, Each.B, All);
    takeIndex(Home, Each, All);
  }
  for (Slot &Each : Plain.Slots)
    TakePlace(Each.Where);
  for (Call &Each : Plain.Calls) {
    takeOperand(Home, Each.Callee, All);
    for (Argument &Passed : Each.Arguments) {
      TakePlace(Passed.Where);
      takeOperand(Home, Passed.Value, All);
    }
  }
  Function.releaseBody();
  return All.add(Home.Code->locate(Function.Code->Where), hashOf(Plain))
      .result();
}

uint64_t Fingerprints::ofDeclaration(FunctionId Id) {
  if (Declarations[Id] != 0)
    return Declarations[Id];
  const LinkedFunction &Function = Code.Functions[Id];
  Digest All;
  // Of a function that it does not enter, the engine asks only how small it is.
  const auto Capped = [](size_t Count) {
    return std::min<size_t>(Count, Limit.AccessorSize + 1);
  };
  All.add(hashOfDeclaration(*Function.Code), Names[Id],
          static_cast<const Traits &>(Function), Capped(Function.Code->size()),
          Capped(Function.Callees.size()), Function.Listed != nullptr,
          Function.Callers.empty(),
          Function.Callers.size() == 1 && Function.simpleName() == "operator()"
              ? Names[Function.Callers.front()]
              : 0);
  for (const Space Where : Function.DeclaredParameters)
    All.add(Where);
  return Declarations[Id] = All.result();
}

void Fingerprints::addFact(const Fact &Holds, Digest &Into) const {
  const auto &[Where, Allocation, IsDeclared, IsHostModeHandle, Origins,
               DeviceModeSet] = Holds;
  Into.add(Where, IsDeclared, IsHostModeHandle, Origins, DeviceModeSet != 0);
  for (const Site Each : {Allocation, DeviceModeSet})
    if (Each != 0) {
      const LinkedFunction &Owner = Code.functionAt(Each);
      Into.add(Names[Code.idOf(Owner)], Each - Owner.First);
    }
}

uint64_t Fingerprints::ofSurroundings(FunctionId Id) {
  if (Surroundings[Id] != 0)
    return Surroundings[Id];
  const LinkedFunction &Function = Code.Functions[Id];
  Digest All;
  All.add(ofDeclaration(Id));
  for (const FunctionId Named :
       llvm::concat<const FunctionId>(Function.Callees, Function.Mentions))
    All.add(ofDeclaration(Named));
  for (size_t Index = 0; Index != Function.Code->Parameters.size(); ++Index)
    addFact(Known.ofParameter(Function, Index), All);
  for (Site Offset = 0; Offset != Function.Code->size(); ++Offset) {
    const Site Where = Function.First + Offset;
    if (const Fact Holds = Known.ofResult(Where); Holds != Fact())
      addFact(Holds, All.add(Offset));
    if (const Fact Holds = Known.ofResultWithGpu(Where); Holds != Fact())
      addFact(Holds, All.add(Offset, true));
    if (Known.needsGpu(Where))
      All.add(Offset);
    if (Function.HasIndirectCall)
      for (const FunctionId Target : Known.targetsOf(Where))
        All.add(Offset, ofDeclaration(Target),
                Known.SoleTargets.contains(Where));
  }
  // The constructors of globals run before it.
  if (Function.isMain())
    for (const LinkedGlobal &Each : Code.Globals)
      if (Each.Initializer != None &&
          Code.Functions[Each.Initializer].Code->RunsAtStart)
        addGlobal(Each, All.add(ofDeclaration(Each.Initializer)));
  return Surroundings[Id] = All.result();
}

uint64_t Fingerprints::ofClass(const Class &Of) const {
  Digest All;
  for (const Member &Each : llvm::make_second_range(Of.Members)) {
    All.add(Code.Fields[Each.Field], Each.Offset, Each.Ty.Kind, Each.Ty.Bytes,
            Each.Ty.Element);
    for (const auto *Users : {&Of.Writers, &Of.Visitors}) {
      All.add(Users == &Of.Writers);
      if (const auto Found = Users->find(Each.Field); Found != Users->end())
        for (const FunctionId Id : Found->second)
          All.add(Names[Id]);
    }
  }
  for (const FunctionId Id : Of.Methods) {
    All.add(Names[Id], Code.Functions[Id].Callers.size());
    for (const FunctionId Caller : Code.Functions[Id].Callers)
      All.add(Code.Functions[Caller].Code->Name);
  }
  return All.result();
}

} // namespace cublas_lint::flow
