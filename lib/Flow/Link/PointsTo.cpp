// Builds the graph from the instructions, and solves it.
#include "Flow/Link/PointsTo.h"

#include "IR/Limits.h"

#include <numeric>

namespace cublas_lint::flow {

NodeId PointsTo::node(uint8_t Bits, Site Allocation) {
  Nodes.push_back({.Bits = Bits, .Allocation = Allocation});
  return Nodes.size() - 1;
}

/// A place that is open can be set by code that is not in the program.
NodeId PointsTo::declared(Space Where, bool IsOpen) {
  const NodeId Id = node(Where != Space::Unknown ? bit(Where) | UntrackedBit
                         : IsOpen                ? Anything
                                                 : 0);
  Nodes[Id].IsDeclared = Where != Space::Unknown;
  Nodes[Id].IsOpen = IsOpen;
  Nodes[Id].Accepts = Nodes[Id].IsDeclared ? 0 : UINT8_MAX;
  return Id;
}

NodeId PointsTo::pointerTo(NodeId Target, Space Where, Site Allocation) {
  const NodeId Id = node(bit(Where), Allocation);
  Nodes[Id].Targets.set(Target);
  return Id;
}

NodeId PointsTo::fieldAddress(NodeId Object, NodeId Field) {
  NodeId &Id = FieldAddresses[{Object, Field}];
  if (Id != 0)
    return Id;
  Id = node();
  Node &Address = Nodes[Id];
  Address.Accepts = static_cast<uint8_t>(~UntrackedBit);
  Address.TakesTargets = false;
  Address.Object = Nodes[Object].Object != 0 ? Nodes[Object].Object : Object;
  Address.Targets.set(Field);
  flow(Object, Id);
  return Id;
}

void PointsTo::enqueue(NodeId Id) {
  if (!std::exchange(Nodes[Id].IsQueued, true))
    Queue.push_back(Id);
}

void PointsTo::escape(NodeId Id) {
  if (!std::exchange(Nodes[Id].Escapes, true))
    enqueue(Id);
}

void PointsTo::propagate(NodeId From, NodeId To) {
  Node &Into = Nodes[To];
  const uint8_t Bits = Into.Bits | (Nodes[From].Bits & Into.Accepts);
  if (Into.Allocation == 0 && Into.Accepts != 0)
    Into.Allocation = Nodes[From].Allocation;
  const bool HasNewTargets =
      Into.TakesTargets && (Into.Targets |= Nodes[From].Targets);
  if (std::exchange(Into.Bits, Bits) != Bits || HasNewTargets)
    enqueue(To);
}

bool PointsTo::addEdge(NodeId From, NodeId To) {
  constexpr size_t Searched = 16;
  auto &Successors = Nodes[From].Successors;
  if (llvm::is_contained(llvm::ArrayRef(Successors).take_front(Searched), To) ||
      (Successors.size() >= Searched && !LaterEdges.insert({From, To}).second))
    return false;
  Successors.push_back(To);
  return true;
}

void PointsTo::flow(NodeId From, NodeId To) {
  if (From != Nothing && From != To && To != Unknown && addEdge(From, To))
    propagate(From, To);
}

PointsTo::Dereferences &PointsTo::dereference(NodeId Address) {
  enqueue(Address);
  if (!Nodes[Address].Through)
    Nodes[Address].Through = std::make_unique<Dereferences>();
  Nodes[Address].Through->Handled.clear();
  return *Nodes[Address].Through;
}

NodeId PointsTo::load(NodeId Address) {
  const NodeId Loaded = node();
  Nodes[Loaded].IsLoaded = true;
  dereference(Address).Loads.push_back(Loaded);
  return Loaded;
}

void PointsTo::store(NodeId Address, NodeId Value) {
  dereference(Address).Stores.push_back(Value);
}

/// A field of a wide integer type may hold a CUdeviceptr.
static bool mayBeAddress(Type Ty) {
  return Ty.isPointer() ||
         (Ty.Kind == TypeKind::Unsigned && Ty.Bytes == PointerType.Bytes);
}

void PointsTo::assign(const Instruction &Next, NodeId Address, Site Where) {
  // Any number may share a union with a pointer.
  const NodeId Value = mayBeAddress(Next.Ty) ? operand(Next.B) : Unknown;
  if (Next.Index != None) {
    const int32_t Number = Current->Home->Fields[Next.Index];
    const Field &Member = *Code.Fields[Number].Code;
    flow(Value, Fields[Number]);
    if (Value != Unknown && Next.Ty.isPointer() && !Member.IsSystem &&
        Code.seesAllUses(Code.Fields[Number]))
      Assignments.push_back(
          {Where, Value, Fields[Number], Nodes[Address].Object, Member.Name});
  } else if (Next.Ty.isPointer()) {
    store(Address, Value);
    if (const Global *Variable = ClosedGlobals.lookup(Address))
      Assignments.push_back(
          {Where, Value,
           static_cast<NodeId>(Nodes[Address].Targets.find_first()), Address,
           Variable->Name});
  } else if (mayBeAddress(Next.Ty) && Value != Nothing) {
    store(Address, Unknown);
  }
}

NodeId PointsTo::operand(Operand Used) {
  if (Used.Kind == OperandKind::Slot)
    return Slots[Used.Value];
  if (Used.isRegister() && static_cast<size_t>(Used.Value) < Registers.size())
    return Registers[Used.Value];
  if (Used.Kind == OperandKind::Function) {
    const FunctionId Id = Current->Home->Functions[Used.Value];
    const auto [Entry, IsNew] = FunctionPointers.try_emplace(Id);
    if (IsNew) {
      const NodeId Target = node();
      PointedFunctions[Target] = Id;
      Entry->second = node(UntrackedBit);
      Nodes[Entry->second].Targets.set(Target);
    }
    return Entry->second;
  }
  return Used == Operand::integer(0) ? Nothing : Unknown;
}

void PointsTo::listPredecessors() {
  PredecessorEnds.resize(Nodes.size() + 1);
  for (const Node &Each : Nodes)
    for (const NodeId To : Each.Successors)
      ++PredecessorEnds[To + 1];
  // Until its list is filled, a node's entry says where that starts.
  std::partial_sum(PredecessorEnds.begin(), PredecessorEnds.end(),
                   PredecessorEnds.begin());
  Predecessors.resize(PredecessorEnds.back());
  for (const auto [From, Each] : llvm::enumerate(Nodes))
    for (const NodeId To : Each.Successors)
      Predecessors[PredecessorEnds[To]++] = From;
}

llvm::ArrayRef<NodeId> PointsTo::predecessors(NodeId Id) const {
  return llvm::ArrayRef(Predecessors)
      .take_front(PredecessorEnds[Id])
      .drop_front(Id == 0 ? 0 : PredecessorEnds[Id - 1]);
}

NodeId PointsTo::instruction(const Instruction &Next, Site Where) {
  const Unit &Home = *Current->Home;
  const NodeId A = operand(Next.A);
  switch (Next.Op) {
  case Opcode::Label:
    for (const auto &[Register, Variable] : Assigned)
      Registers[Register] = Variable;
    Assigned.clear();
    return Unknown;
  case Opcode::Declare:
    return Next.Ty.isPointer() ? node() : Unknown;
  case Opcode::Move:
    // Up to the next label, a variable holds only what it was last given.
    if (static_cast<size_t>(Next.Dest) >= Registers.size())
      return Unknown;
    flow(A,
         Assigned.try_emplace(Next.Dest, Registers[Next.Dest]).first->second);
    return A;
  case Opcode::Convert:
    if (Next.Ty.Kind == TypeKind::Bool)
      return Unknown;
    // What arithmetic makes of the number is not followed.
    if (!Next.Ty.isPointer())
      noteAccess(A);
    return A;
  case Opcode::Mark:
  case Opcode::Offset:
    return A;
  case Opcode::Add:
    return mayBeAddress(Next.Ty) && A != Nothing ? A : Unknown;
  case Opcode::AssumeSpace: {
    if (Code.ReplacesNew && static_cast<Space>(Next.Immediate) == Space::Host)
      return A;
    const NodeId Assumed = declared(static_cast<Space>(Next.Immediate), false);
    Nodes[Assumed].IsDeclared = false;
    flow(A, Assumed);
    return Assumed;
  }
  case Opcode::FieldAddress:
    return fieldAddress(A, Fields[Home.Fields[Next.Index]]);
  case Opcode::GlobalAddress:
    return Globals[Home.Globals[Next.Index]];
  case Opcode::Load:
    noteAccess(A);
    if (Next.Index != None && mayBeAddress(Next.Ty))
      return Fields[Home.Fields[Next.Index]];
    return Next.Ty.isPointer() ? load(A) : Unknown;
  case Opcode::Store:
    noteAccess(A);
    assign(Next, A, Where);
    return Unknown;
  case Opcode::Zero:
    noteAccess(A);
    return Unknown;
  case Opcode::Copy:
    noteAccess(A);
    noteAccess(operand(Next.B));
    store(A, load(operand(Next.B)));
    return Unknown;
  case Opcode::Call:
    return call(Next, Where);
  case Opcode::Return:
    if (Next.Ty.isPointer())
      flow(A, CurrentResult);
    return Unknown;
  default:
    return Unknown;
  }
}

/// One set of nodes for `std::swap` would mix all that the program swaps.
bool PointsTo::isCopied(const LinkedFunction &Function) {
  if (!Function.Code->IsSystem || !Function.hasBody() || Function.isMethod() ||
      Function.IsAddressTaken || !Function.Callees.empty() ||
      Function.HasIndirectCall || Function.Code->size() > Limit.AccessorSize)
    return false;
  const auto [Entry, IsNew] = Copied.try_emplace(&Function);
  if (IsNew)
    Entry->second =
        llvm::any_of(Function.body().Code, [](const Instruction &Each) {
          return Each.Op == Opcode::Store && Each.Ty.isPointer();
        });
  return Entry->second;
}

void PointsTo::noteResult(Site Where, NodeId Id) {
  if (!Copied.lookup(Current)) {
    Results.emplace_back(Where, Id);
    return;
  }
  const auto [Entry, IsNew] = ResultsOfCopies.try_emplace(Where);
  if (IsNew)
    Results.emplace_back(Where, Entry->second = node());
  flow(Id, Entry->second);
}

/// First is the node of its first parameter, which follows that of its result.
void PointsTo::addBody(const LinkedFunction &Function, NodeId First,
                       const llvm::BitVector &Omitted) {
  Current = &Function;
  CurrentResult = First - 1;
  Registers.clear();
  Assigned.clear();
  Slots.clear();
  FieldAddresses.clear();
  for (size_t Index = 0; Index != Function.Code->Parameters.size(); ++Index)
    Registers.push_back(Function.Code->Parameters[Index].Ty.isPointer()
                            ? First + Index
                            : Unknown);
  for (const Slot &Local : Function.body().Slots)
    Slots.push_back(Function.Code->IsDeviceOnly ? Unknown
                    : Local.Element == api::Address
                        ? pointerTo(node(), Space::Host, 0)
                        : node(bit(Space::Host) | UntrackedBit));
  for (const auto [Index, Next] : llvm::enumerate(Function.body().Code)) {
    if (Next.Op != Opcode::Label && !Omitted.empty() &&
        Omitted[Function.First + Index]) {
      // The engine knows a field's value by the first load of it on any path.
      if (Next.Op == Opcode::Load && Next.Index != None && Next.Ty.isPointer())
        noteResult(Function.First + Index,
                   Fields[Function.Home->Fields[Next.Index]]);
      continue;
    }
    const NodeId Result = instruction(Next, Function.First + Index);
    if (Next.Ty.isPointer() && Next.Op == Opcode::Move &&
        Assigned.contains(Next.Dest))
      noteResult(Function.First + Index, Assigned.at(Next.Dest));
    if (Next.Dest == None)
      continue;
    Registers.resize(std::max<size_t>(Registers.size(), Next.Dest + 1),
                     Unknown);
    Registers[Next.Dest] = Result;
    if (Next.Op != Opcode::Move)
      Assigned.erase(Next.Dest);
    if (Next.Ty.isPointer() &&
        (Next.Op == Opcode::Load || Next.Op == Opcode::Call))
      noteResult(Function.First + Index, Result);
  }
  Function.releaseBody();
}

PointsTo::PointsTo(const Program &Code, const llvm::BitVector &Omitted)
    : Code(Code) {
  for (const LinkedField &Each : Code.Fields)
    Fields.push_back(declared(Each.Declared, !Code.seesAllUses(Each)));
  // A file with a main and no callee defined elsewhere is a program by itself.
  const bool IsClosed =
      Code.IsWhole ||
      (llvm::all_of(Code.Units,
                    [](const Unit &Each) { return Each.HasMain; }) &&
       llvm::all_of(Code.Functions, [](const LinkedFunction &Each) {
         return Each.hasBody() || Each.Code->IsSystem ||
                Each.Code->IsDeviceOnly;
       }));
  for (const LinkedGlobal &Each : Code.Globals) {
    // A library exports a pointer to a function for its users to replace.
    const bool IsForUsers =
        Each.Code->IsHook && !Each.Code->IsConstant && !Each.Home->HasMain;
    const bool IsOpen =
        !Each.Code->IsDefined || Each.HasUnseenUses ||
        ((!IsClosed || IsForUsers) && Each.Code->Link == Linkage::External);
    Globals.push_back(
        pointerTo(declared(Each.Declared, IsOpen), Each.Code->Location, 0));
    if (!IsOpen)
      ClosedGlobals[Globals.back()] = Each.Code;
  }
  std::vector<bool> IsInitializer(Code.Functions.size());
  for (const LinkedGlobal &Each : Code.Globals)
    if (Each.Initializer != None)
      IsInitializer[Each.Initializer] = true;
  for (const auto [Id, Each] : llvm::enumerate(Code.Functions)) {
    FirstParameter.push_back(declared(Each.Declared, !Each.hasBody()) + 1);
    const bool IsOpen = Each.IsAddressTaken || Each.Callers.empty() ||
                        (!IsClosed && Each.Code->Link != Linkage::Internal);
    Nodes.back().MayBeUsedByHost = IsOpen;
    const bool MayBeDispatched = IsClosed && Each.isMethod() &&
                                 Each.Callers.empty() && !Each.IsAddressTaken &&
                                 !Each.LeadsToCublas;
    for (const Space Where : Each.DeclaredParameters) {
      const NodeId Parameter =
          declared(Where, IsOpen && !IsInitializer[Id] && !MayBeDispatched);
      if (MayBeDispatched && Where == Space::Unknown)
        DispatchedParameters.push_back(Parameter);
    }
  }
  for (const auto [Each, Address] : llvm::zip(Code.Globals, Globals))
    if (Each.Initializer != None)
      flow(Address, FirstParameter[Each.Initializer]);

  for (const auto [Each, First] : llvm::zip(Code.Functions, FirstParameter))
    if (!isCopied(Each))
      addBody(Each, First, Omitted);
  for (const auto &[Function, First] : Copies)
    addBody(*Function, First, Omitted);
  do
    solve();
  while (bindPointedFunctions(false) || openDispatchedParameters() ||
         bindPointedFunctions(true));
  for (const Unit &Each : Code.Units)
    noteLostCalls(Each);
  UnseenCodeMaySetMode |= llvm::any_of(GivenToUnknownCode, [&](NodeId Id) {
    return Nodes[Id].Bits & HandleBit;
  });
  SetsPointerMode = UnseenCodeMaySetMode ||
                    llvm::any_of(HandleUses, [](const HandleUse &Each) {
                      return Each.Does == HandleUse::SetsDeviceMode ||
                             Each.Does == HandleUse::SetsUnknownMode;
                    });
  LaterEdges = {};
  if (Code.IsWhole) {
    listPredecessors();
    settleByUse();
  }
}

void PointsTo::resolve(Node &Address) {
  auto &[Loads, Stores, Handled] = *Address.Through;
  for (const NodeId Target : Address.Targets - Handled) {
    Handled.set(Target);
    for (const NodeId Loaded : Loads)
      flow(Target, Loaded);
    for (const NodeId Stored : Stores)
      flow(Stored, Target);
  }
  if (!(Address.Bits & UntrackedBit))
    return;
  for (const NodeId Loaded : Loads)
    flow(Unknown, Loaded);
  for (const NodeId Stored : Stores)
    escape(Stored);
}

void PointsTo::solve() {
  for (; !Queue.empty(); Queue.pop_front()) {
    const NodeId Id = Queue.front();
    Node &Next = Nodes[Id];
    Next.IsQueued = false;
    if (Next.Through)
      resolve(Next);
    if (Next.Escapes)
      for (const NodeId Target : Next.Targets) {
        flow(Unknown, Target);
        Nodes[Target].MayBeUsedByHost = true;
      }
    for (const NodeId Successor : Next.Successors)
      propagate(Id, Successor);
  }
}

Fact PointsTo::fact(NodeId Id) const {
  const Node &Known = Nodes[Id];
  const auto Bits = static_cast<uint8_t>(Known.Bits & ~UntrackedBit);
  Fact Found{.Allocation = Known.Allocation,
             .IsHostModeHandle = Bits == HandleBit && !SetsPointerMode};
  if (Bits == 0 || (Bits & HandleBit))
    return Found;
  Found.Origins = {};
  for (const Space Where : {Space::Unknown, Space::Host, Space::Device,
                            Space::Shared, Space::Symbol})
    if (Bits & bit(Where))
      Found.Origins |= {Where};
  if (Found.Origins.has(Space::Host) && Code.RegistersMemory &&
      !Known.IsDeclared)
    Found.Origins |= {Space::Shared};
  Found.Where = Found.Origins.only();
  Found.IsDeclared = Known.IsDeclared;
  return Found;
}

} // namespace cublas_lint::flow
