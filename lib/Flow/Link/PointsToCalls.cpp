// How pointers flow through calls: of libraries, by name, and indirect ones.
#include "Flow/Link/PointsTo.h"

namespace cublas_lint::flow {

static bool usesPointerMode(const api::Routine &Routine,
                            const api::Effect &Effect, api::EffectKind How) {
  return Effect.Kind == How &&
         Routine.Parameters[Effect.Object].Object == api::ObjectKind::Handle &&
         Effect.Id->Value == api::HandlePointerMode;
}

static PointsTo::HandleUse::Purpose settingOf(const Call &Made,
                                              const api::Effect &Effect) {
  using enum PointsTo::HandleUse::Purpose;
  const auto Index = static_cast<size_t>(Effect.Value->Value);
  const Operand Mode =
      Index < Made.Arguments.size() ? Made.Arguments[Index].Value : Operand();
  if (Mode == Operand::integer(0))
    return SetsHostMode;
  return Mode == Operand::integer(1) ? SetsDeviceMode : SetsUnknownMode;
}

NodeId PointsTo::libraryCall(const LinkedFunction &Callee, const Call &Made,
                             llvm::ArrayRef<NodeId> Arguments, Site Where) {
  const auto At = [&](int Index) {
    return static_cast<size_t>(Index) < Arguments.size() ? Arguments[Index]
                                                         : Unknown;
  };
  const auto Memory = [&](Space In) {
    return Current->Code->IsDeviceOnly ? Unknown
                                       : node(bit(In) | UntrackedBit, Where);
  };
  if (Callee.Routine) {
    for (const api::Effect &Effect : Callee.Routine->Effects) {
      if (Effect.Kind == api::EffectKind::Create)
        store(At(Effect.Object), node(HandleBit, Where));
      else if (Effect.Kind == api::EffectKind::Allocate)
        store(At(Effect.Pointer), Memory(Space::Device));
      else if (Effect.Kind == api::EffectKind::Get ||
               Effect.Kind == api::EffectKind::GetInto)
        store(At(Effect.Pointer), Unknown);
      else if (usesPointerMode(*Callee.Routine, Effect, api::EffectKind::Set))
        HandleUses.push_back(
            {Where, At(Effect.Object), settingOf(Made, Effect)});
      if (Effect.Kind == api::EffectKind::Create &&
          Callee.Routine->Parameters[Effect.Object].Object ==
              api::ObjectKind::Handle)
        HandleUses.push_back({Where, Unknown, HandleUse::Creates});
      AsksForMode |=
          usesPointerMode(*Callee.Routine, Effect, api::EffectKind::Get);
    }
    if (Callee.Routine->IsCompute &&
        Callee.Routine->Family == api::Interface::V2)
      HandleUses.push_back({Where, At(0)});
    return Unknown;
  }
  const Model &Does = *Callee.Modelled;
  switch (Does.Does) {
  case Behaviour::Allocates:
  case Behaviour::AllocatesPitched:
  case Behaviour::Reallocates:
  case Behaviour::MapsToDevice:
  case Behaviour::FindsSymbol: {
    const NodeId Given = Memory(
        Code.spaceOf(Does, Does.Flags == None ||
                                   Made.Arguments[Does.Flags].Value.isRegister()
                               ? 0
                               : Made.Arguments[Does.Flags].Value.Value));
    if (Does.Pointer != None)
      store(At(Does.Pointer), Given);
    if (Does.Does == Behaviour::Reallocates)
      escape(At(Does.Source));
    return Given;
  }
  case Behaviour::Copies:
  case Behaviour::CopiesRows:
    store(At(Does.Pointer), load(At(Does.Source)));
    return At(Does.Pointer);
  case Behaviour::Fills:
    store(At(Does.Pointer), At(Does.Source));
    return Unknown;
  case Behaviour::CreatesPool:
  case Behaviour::CreatesStream:
  case Behaviour::CreatesEvent:
  case Behaviour::EndsCapture:
  case Behaviour::CopiesGraph:
    store(At(Does.Pointer), Unknown);
    return Unknown;
  case Behaviour::Escapes:
  case Behaviour::Forgets:
  case Behaviour::ScansInput:
  case Behaviour::SelectsDevice:
  case Behaviour::AsksAboutCapture:
    llvm::for_each(Arguments, [&](NodeId Id) { escape(Id); });
    return Unknown;
  default:
    return Unknown;
  }
}

/// Code that did not compile is taken to call each function that it names.
void PointsTo::noteLostCalls(const Unit &In) {
  for (const std::string &Name : In.Code->LostNames) {
    for (const std::string &Symbol : {Name, Name + "_v2"})
      if (const api::Routine *Routine = api::findRoutine(Symbol))
        for (const api::Effect &Effect : Routine->Effects)
          UnseenCodeMaySetMode |=
              usesPointerMode(*Routine, Effect, api::EffectKind::Set);
  }
}

bool PointsTo::bind(FunctionId Target, const Call &Made,
                    llvm::MutableArrayRef<NodeId> Arguments, NodeId Result,
                    Site Where) {
  const LinkedFunction &Callee = Code.Functions[Target];
  if (Callee.Routine || Callee.Modelled) {
    flow(libraryCall(Callee, Made, Arguments, Where), Result);
    return true;
  }
  NodeId First = FirstParameter[Target];
  if (isCopied(Callee)) {
    First = node() + 1;
    for (size_t Left = Callee.Code->Parameters.size(); Left != 0; --Left)
      node();
    Copies.emplace_back(&Callee, First);
  }
  flow(First - 1, Result);
  for (const auto [Index, Given] :
       llvm::enumerate(Arguments.take_front(Callee.Code->Parameters.size())))
    if (Callee.DeclaredParameters[Index] != Space::Unknown &&
        Callee.Code->Parameters[Index].Ty.Element == api::Address) {
      store(Given, declared(Callee.DeclaredParameters[Index], false));
      Given = Unknown;
    } else if (Callee.hasBody()) {
      flow(Given, First + Index);
    }
  return Callee.hasBody() || Made.IsLaunch ||
         (Callee.Listed && Callee.Listed->CopiesArguments);
}

void PointsTo::giveToUnknownCode(const Call &Made,
                                 llvm::ArrayRef<NodeId> Arguments,
                                 bool IsSystem) {
  if (!IsSystem)
    llvm::append_range(GivenToUnknownCode, Arguments);
  for (const auto [Passed, Id] : llvm::zip(Made.Arguments, Arguments))
    if (!Passed.IsReadOnly && !Passed.IsByValue)
      escape(Id);
}

NodeId PointsTo::call(const Instruction &Next, Site Where) {
  const Call &Made = Current->body().Calls[Next.Index];
  llvm::SmallVector<NodeId> Arguments;
  for (const Argument &Passed : Made.Arguments)
    Arguments.push_back(Passed.Ty.isPointer() ? operand(Passed.Value)
                                              : Unknown);
  const LinkedFunction *Named =
      Made.Callee.Kind == OperandKind::Function
          ? &Code.Functions[Current->Home->Functions[Made.Callee.Value]]
          : nullptr;
  noteUses(Made, Arguments, Named, Where);
  const NodeId Result =
      Next.Ty.isPointer()
          ? declared(Named ? Named->Declared : Space::Unknown, false)
          : Unknown;
  if (Made.Callee.isRegister()) {
    IndirectCalls.push_back(
        {Current, Made, Where, Result, Arguments, operand(Made.Callee)});
    return Result;
  }
  const auto Targets = Code.targets(*Current, Made);
  const bool IsVirtual = !Made.VirtualKey.empty();
  bool IsOpen =
      Targets.empty() || (IsVirtual && !Code.seesAllOverriders(*Current, Made));
  if (IsOpen)
    flow(Unknown, Result);
  else if (IsVirtual)
    IndirectCalls.push_back({.Made = {.VirtualKey = Made.VirtualKey},
                             .Where = Where,
                             .Targets = Targets});
  for (const FunctionId Id : Targets)
    IsOpen |= !bind(Id, Made, Arguments, Result, Where);
  if (IsOpen)
    giveToUnknownCode(Made, Arguments, Named && Named->Code->IsSystem);
  return Result;
}

bool PointsTo::bindPointedFunctions(bool AreAllFound) {
  bool HasChanged = false;
  for (IndirectCall &Each : IndirectCalls) {
    if (!Each.Made.VirtualKey.empty())
      continue;
    Current = Each.Caller;
    bool IsOpen = Nodes[Each.Pointer].Bits & bit(Space::Unknown);
    // Binding may add to the targets.
    for (const NodeId Target :
         llvm::SparseBitVector(Nodes[Each.Pointer].Targets)) {
      const FunctionId Id = PointedFunctions.lookup_or(Target, None);
      if (Id == None || llvm::is_contained(Each.Targets, Id))
        continue;
      Each.Targets.push_back(Id);
      IsOpen |= !bind(Id, Each.Made, Each.Arguments, Each.Result, Each.Where);
      HasChanged = true;
    }
    // A callback that the program never sets is left to its users.
    if ((IsOpen || (AreAllFound && Each.Targets.empty())) &&
        !std::exchange(Each.IsOpen, true)) {
      flow(Unknown, Each.Result);
      giveToUnknownCode(Each.Made, Each.Arguments, /*IsSystem=*/false);
      HasChanged = true;
    }
  }
  return HasChanged;
}

/// What virtual calls pass is all that a method gets, as when a pool is given
/// its memory back. Host memory may be meant for another overrider, though.
bool PointsTo::openDispatchedParameters() {
  return std::erase_if(DispatchedParameters, [&](NodeId Id) {
           if (Nodes[Id].Bits != 0 && !(Nodes[Id].Bits & bit(Space::Host)))
             return false;
           Nodes[Id].IsOpen = true;
           flow(Unknown, Id);
           return true;
         }) != 0;
}

} // namespace cublas_lint::flow
