// An inclusion-based points-to analysis of the whole program. A node holds the
// spaces that a pointer may be in, and the variables, fields and functions that
// it may point at. A field is one node, whichever object it is in.

#ifndef CUBLAS_LINT_FLOW_LINK_POINTSTO_H
#define CUBLAS_LINT_FLOW_LINK_POINTSTO_H

#include "Flow/Link/Facts.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SparseBitVector.h"

#include <deque>

namespace cublas_lint::flow {

using NodeId = uint32_t;

class PointsTo {
public:
  static constexpr uint8_t bit(Space Where) {
    return 1U << llvm::to_underlying(Where);
  }
  static constexpr uint8_t HandleBit = 1U << 5;
  /// It may point at memory whose contents have no node.
  static constexpr uint8_t UntrackedBit = 1U << 6;
  /// Space::Unknown's bit, and untracked.
  static constexpr uint8_t Anything = 1U | UntrackedBit;

  /// Few of a program's nodes are loaded from or stored through.
  struct Dereferences {
    llvm::SmallVector<NodeId, 2> Loads, Stores;
    llvm::SparseBitVector<> Handled;
  };

  struct Node {
    uint8_t Bits = 0;
    uint8_t Accepts = UINT8_MAX;
    bool IsQueued = false, IsDeclared = false;
    bool Escapes = false; ///< Unknown code may store through it.
    bool TakesTargets = true;
    uint8_t Uses = 0; ///< The sides that copies and kernels take it to be on.
    /// The same for its own uses, and not those of where it flows. Here cuBLAS
    /// counts too.
    uint8_t OwnUses = 0;
    bool MayBeUsedByHost = false;
    bool IsOpen = false;   ///< Code that is not seen may set it.
    bool IsLoaded = false; ///< It is read through a pointer, and is no field.
    Site Allocation = 0;
    NodeId Object = 0; ///< Of a field's address: the outermost object's.
    llvm::SparseBitVector<> Targets;
    llvm::SmallVector<NodeId, 2> Successors;
    std::unique_ptr<Dereferences> Through;
  };

  /// A store to a field or global that only the program's own code can see.
  struct Assignment {
    Site Where = 0;
    NodeId Value = 0, Place = 0, Object = 0;
    llvm::StringRef Name;
  };

  /// A virtual call, or one through a pointer.
  struct IndirectCall {
    const LinkedFunction *Caller = nullptr;
    Call Made;
    Site Where = 0;
    NodeId Result = 0;
    llvm::SmallVector<NodeId> Arguments;
    NodeId Pointer = 0; ///< To the function, unless the call is virtual.
    llvm::SmallVector<FunctionId, 1> Targets;
    bool IsOpen = false; ///< It may also run code that is not seen.
  };

  /// A call that creates a handle, computes with it, or sets its pointer mode.
  struct HandleUse {
    enum Purpose : uint8_t {
      Creates,
      Computes,
      SetsHostMode,
      SetsDeviceMode,
      SetsUnknownMode
    };
    Site Where = 0;
    NodeId Handle = 0;
    Purpose Does = Computes;
  };

  /// The instructions at the Omitted sites are taken never to run.
  explicit PointsTo(const Program &Code, const llvm::BitVector &Omitted = {});
  Fact fact(NodeId Id) const;
  /// The nodes that flow into it. Only a whole program has them listed.
  llvm::ArrayRef<NodeId> predecessors(NodeId Id) const;

  std::deque<Node> Nodes;
  std::vector<std::pair<Site, NodeId>> Results;
  std::vector<NodeId> FirstParameter; ///< The result's node is the one before.
  std::vector<Assignment> Assignments;
  std::vector<IndirectCall> IndirectCalls;
  std::vector<HandleUse> HandleUses;
  std::vector<NodeId> GivenToUnknownCode;
  bool UnseenCodeMaySetMode = false;
  bool AsksForMode = false;
  NodeId Nothing = node(), Unknown = node(Anything);

private:
  NodeId node(uint8_t Bits = 0, Site Allocation = 0);
  NodeId declared(Space Where, bool IsOpen);
  NodeId pointerTo(NodeId Target, Space Where, Site Allocation);
  NodeId fieldAddress(NodeId Object, NodeId Field);
  void enqueue(NodeId Id);
  void escape(NodeId Id);
  /// False if it was there already.
  bool addEdge(NodeId From, NodeId To);
  void flow(NodeId From, NodeId To);
  void propagate(NodeId From, NodeId To);
  Dereferences &dereference(NodeId Address);
  void resolve(Node &Address);
  NodeId load(NodeId Address);
  void store(NodeId Address, NodeId Value);
  void assign(const Instruction &Next, NodeId Address, Site Where);
  NodeId operand(Operand Used);
  NodeId instruction(const Instruction &Next, Site Where);
  void addBody(const LinkedFunction &Function, NodeId First,
               const llvm::BitVector &Omitted);
  void noteResult(Site Where, NodeId Id);
  /// Whether each call gets a copy of the function's nodes.
  bool isCopied(const LinkedFunction &Function);
  NodeId call(const Instruction &Next, Site Where);
  /// Passes the arguments and the result. False if Target's code is not seen.
  bool bind(FunctionId Target, const Call &Made,
            llvm::MutableArrayRef<NodeId> Arguments, NodeId Result, Site Where);
  void giveToUnknownCode(const Call &Made, llvm::ArrayRef<NodeId> Arguments,
                         bool IsSystem);
  /// False if there was nothing new to bind.
  bool bindPointedFunctions(bool AreAllFound);
  /// False if none was left to open.
  bool openDispatchedParameters();
  NodeId libraryCall(const LinkedFunction &Callee, const Call &Made,
                     llvm::ArrayRef<NodeId> Arguments, Site Where);
  void solve();
  void listPredecessors();
  void noteAccess(NodeId Address);
  void noteLostCalls(const Unit &In);
  void noteUses(const Call &Made, llvm::ArrayRef<NodeId> Arguments,
                const LinkedFunction *Callee, Site Where);
  void settleByUse();
  void spreadUnknownAgain();

  const Program &Code;
  std::deque<NodeId> Queue;
  /// The edges past a node's first few, which are too many to search.
  llvm::DenseSet<std::pair<NodeId, NodeId>> LaterEdges;
  /// The lists of all nodes in a row, and where each ends.
  std::vector<NodeId> Predecessors, PredecessorEnds;
  std::vector<NodeId> Fields, Globals, Registers, Slots;
  /// The functions whose address is taken: by number the pointer to each, and
  /// by the node that it points at the number.
  llvm::DenseMap<FunctionId, NodeId> FunctionPointers;
  llvm::DenseMap<NodeId, FunctionId> PointedFunctions;
  /// The globals that no unseen code can name, by the node of their address.
  llvm::DenseMap<NodeId, const Global *> ClosedGlobals;
  /// The nodes of all values of the variables that this block has assigned.
  llvm::DenseMap<int32_t, NodeId> Assigned;
  /// Those that this function has taken, by object and field.
  llvm::DenseMap<std::pair<NodeId, NodeId>, NodeId> FieldAddresses;
  /// Of methods that nothing calls by name, while they count as closed.
  std::vector<NodeId> DispatchedParameters;
  llvm::DenseMap<const LinkedFunction *, bool> Copied;
  /// The copies that are still to be added, each with its first parameter.
  std::vector<std::pair<const LinkedFunction *, NodeId>> Copies;
  /// For an instruction of such a function, what it gives in any copy.
  llvm::DenseMap<Site, NodeId> ResultsOfCopies;
  const LinkedFunction *Current = nullptr;
  NodeId CurrentResult = 0;
  bool SetsPointerMode = false;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_POINTSTO_H
