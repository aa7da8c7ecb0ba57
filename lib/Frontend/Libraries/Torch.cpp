// The life of a tensor, the questions that it answers, and the thousands of
// operations that have no model of their own.
#include "Frontend/Libraries/Torch.h"

#include "llvm/ADT/StringSet.h"

namespace cublas_lint::frontend {
using namespace clang;
using torch::isTensor;
using torch::Tensor;

static std::optional<Operand> assignTensor(FunctionBuilder &B,
                                           const LibraryCall &Call) {
  // `x[0] = y` copies elements.
  if (cast<CXXMethodDecl>(Call.Callee).getRefQualifier() == RQ_RValue ||
      Call.Arguments.size() > 1 ||
      (!Call.Arguments.empty() && !isTensor(Call.Arguments[0]->getType())))
    return std::nullopt;
  Operand Record = Null;
  if (!Call.Arguments.empty()) {
    const Operand Source = B.evaluate(Call.Arguments[0]);
    Record = B.load(Source, flow::PointerType);
    if (takesRvalue(Call))
      B.store(Source, Null, flow::PointerType);
    else
      Tensor(B, Record).retain();
  }
  const Operand Self = self(B, Call);
  if (Call.Object)
    Tensor::at(B, Self).release();
  B.store(Self, Record, flow::PointerType);
  return Self;
}

static std::optional<Operand> askTensor(FunctionBuilder &B,
                                        const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const auto Asked = [&] { return Tensor::at(B, self(B, Call)); };
  const auto Settled = [&] {
    const Tensor Found = Asked();
    Found.settle();
    return Found;
  };
  const bool IsPlain =
      llvm::all_of(Call.Arguments, llvm::IsaPred<CXXDefaultArgExpr>);
  const Tensor::Field List =
      Name.starts_with("size") ? Tensor::Sizes : Tensor::Strides;
  if ((Name.ends_with("data_ptr") || Name == "data") &&
      Call.Callee.getReturnType()->isPointerType())
    return Asked().data(Call.Callee.getReturnType()->getPointeeType());
  if (Name == "dim" || Name == "ndimension")
    return Asked().get(Tensor::Dimensions);
  if (Name == "numel")
    return Settled().get(Tensor::Count);
  if (Name == "is_contiguous" && IsPlain)
    return B.apply(Opcode::NotEqual, Asked().get(Tensor::IsContiguous), Null);
  if (Name == "defined")
    return B.apply(Opcode::NotEqual, Asked().Record, Null, flow::PointerType);
  if (Name == "type")
    return Asked().Record;
  if ((Name == "size" || Name == "stride") &&
      Call.Arguments[0]->getType()->isIntegerType()) {
    const Tensor Found = Name == "size" ? Asked() : Settled();
    const Operand Axis = Found.axis(B.value(Call.Arguments[0]));
    return select(B, B.apply(Opcode::LessEqual, Null, Axis),
                  B.load(Found.entry(List, Axis), flow::SizeType), {});
  }
  if (Name == "sizes" || Name == "strides") {
    // A copy, so that unseen code that is given the list cannot reach the
    // record.
    const Tensor Found = Settled();
    const int64_t Bytes = (Tensor::Strides - Tensor::Sizes) * WordBytes;
    const Operand Copy = B.callIntrinsic(flow::intrinsic::Allocate,
                                         {{}, OnHost}, flow::PointerType);
    B.copy(Copy, Found.entry(List, Null), Bytes);
    storeWord(B, Call.Result, 0, Copy, flow::PointerType);
    storeWord(B, Call.Result, 1, Found.get(Tensor::Dimensions));
    return Call.Result;
  }
  if (llvm::is_contained({"element_size", "itemsize", "nbytes",
                          "storage_offset", "is_contiguous",
                          "is_floating_point", "is_complex", "is_pinned",
                          "is_sparse", "requires_grad", "record_stream"},
                         Name)) {
    Asked();
    for (const Expr *Each : Call.Arguments)
      B.evaluate(Each);
    return Operand();
  }
  return std::nullopt;
}

/// Whether the call may give one of its tensors another shape or storage.
static bool changesMetadata(const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
  return (Call.Object && !Method->isConst() &&
          !Call.Callee.isOverloadedOperator()) ||
         Name.contains("resize") || Name.starts_with("set_") ||
         Name.starts_with("unsafe") || Name.contains("Impl") ||
         Name.contains("Intrusive") ||
         llvm::is_contained({"t_", "transpose_", "squeeze_", "unsqueeze_",
                             "as_strided_", "swapaxes_", "swapdims_",
                             "storage"},
                            Name) ||
         llvm::any_of(Call.Callee.parameters(), [](const ParmVarDecl *Each) {
           return isTensor(Each->getType()) &&
                  Each->getType()->isReferenceType() &&
                  !Each->getType().getNonReferenceType().isConstQualified();
         });
}

/// An operation's result is on the device of its operands, unless it is told
/// otherwise or is one of PyTorch's own helpers.
static bool keepsDevice(const LibraryCall &Call) {
  const llvm::StringRef Name = simpleName(&Call.Callee);
  return !Name.starts_with("_") && !Name.starts_with("to") &&
         !llvm::is_contained({"hip", "meta", "metal", "ve", "vulkan"}, Name) &&
         llvm::none_of(Call.Arguments, [](const Expr *Each) {
           const Expr *Given = torch::givenValue(Each);
           return Given && llvm::is_contained(
                               {"TensorOptions", "Device", "optional"},
                               simpleName(Given->getType()->getAsTagDecl()));
         });
}

/// Whether the call certainly reads the elements of all its tensors. Its result
/// is then no view of them.
static bool computes(const LibraryCall &Call) {
  llvm::StringRef Name = simpleName(&Call.Callee);
  Name.consume_back("_");
  // clang-format off
  static const llvm::StringSet<> Names{
      "abs", "add", "bmm", "div", "dot", "exp", "gelu", "item", "log",
      "log_softmax", "matmul", "max", "mean", "min", "mm", "mul", "mv", "neg",
      "norm", "pow", "relu", "sigmoid", "silu", "softmax", "sqrt", "sub", "sum",
      "tanh"};
  // clang-format on
  return Names.contains(Name) ||
         llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash, OO_PlusEqual,
                             OO_MinusEqual, OO_StarEqual, OO_SlashEqual},
                            Call.Callee.getOverloadedOperator());
}

/// Finds the variables in a list or an optional that is made for a call, as in
/// `cat({x, y})`.
static void findWrappedTensors(const Stmt *Node,
                               llvm::SmallVectorImpl<const Expr *> &Found) {
  if (const auto *Named = dyn_cast_or_null<DeclRefExpr>(Node);
      Named && isTensor(Named->getType()))
    Found.push_back(Named);
  else if (isa_and_nonnull<CXXConstructExpr, InitListExpr, ImplicitCastExpr,
                           CXXStdInitializerListExpr, CXXBindTemporaryExpr,
                           MaterializeTemporaryExpr>(Node))
    for (const Stmt *Child : Node->children())
      findWrappedTensors(Child, Found);
}

/// Gives Call's result the device of its first operand.
static void placeResult(FunctionBuilder &B, const LibraryCall &Call,
                        const Tensor &First, bool IsAlone) {
  const Tensor Made = Tensor::make(B);
  B.store(Call.Result, Made.Record, flow::PointerType);
  if (computes(Call))
    Made.set(Tensor::Owners, newOwnerCount(B));
  // A number on the CPU may be combined with a tensor on the GPU.
  B.when(IsAlone ? True
                 : certainlyEqual(B, First.get(Tensor::Device), torch::Cuda),
         [&] {
           Made.take(First, Tensor::Device, Tensor::DType);
           Made.take(First, Tensor::IsPinned, Tensor::Offset);
         });
}

/// An unknown call would forget the whole record of each tensor. This forgets
/// only the elements and the number of owners.
static std::optional<Operand> applyOperation(FunctionBuilder &B,
                                             const LibraryCall &Call) {
  llvm::SmallVector<const Expr *> Others;
  llvm::SmallVector<const Expr *> Wrapped;
  for (const Expr *Each : Call.Arguments)
    if (!isTensor(Each->getType()))
      findWrappedTensors(Others.emplace_back(Each), Wrapped);
  if (changesMetadata(Call) || (Call.Object && !isTensor(classOf(Call))) ||
      (!Call.Object && Others.size() == Call.Arguments.size() &&
       (Wrapped.empty() || !isTensor(Call.Callee.getReturnType()))))
    return std::nullopt;
  llvm::SmallVector<Operand> Objects;
  if (Call.Object)
    Objects.push_back(self(B, Call));
  for (const Expr *Each : Call.Arguments)
    if (isTensor(Each->getType()))
      Objects.push_back(B.evaluate(Each));
  // The call reaches these records, so what it leaves alone is put back.
  llvm::SmallVector<std::pair<Tensor, Tensor>> Saved;
  for (const Expr *Each : Wrapped) {
    Saved.emplace_back(Tensor::at(B, B.evaluate(Each)), Tensor::make(B));
    Saved.back().second.take(Saved.back().first, Tensor::Device,
                             Tensor::Offset);
  }
  flow::Call Site{.Callee = B.functionOperand(Call.Callee),
                  .KeepsStream = true};
  B.addArguments(Site, Others);
  if (computes(Call) || (Call.Object && simpleName(&Call.Callee) == "copy_"))
    for (const Operand Each : llvm::drop_begin(Objects, !computes(Call)))
      Tensor::at(B, Each).queue(flow::intrinsic::QueueRead, Call);
  const Operand Value = finishUnmodelled(B, Call, std::move(Site));
  for (const auto &[Reached, Before] : Saved)
    Reached.take(Before, Tensor::Device, Tensor::Offset);
  for (const Operand Each : Objects)
    Tensor::at(B, Each).expose();
  const QualType Result = Call.Callee.getReturnType();
  if (!isTensor(Result))
    return Value;
  // An operation in place gives its first operand.
  if (Result->isReferenceType())
    return !Objects.empty() && (simpleName(&Call.Callee).ends_with("_") ||
                                Call.Callee.isOverloadedOperator())
               ? Objects[0]
               : Value;
  const bool IsAlone =
      Objects.size() == 1 && llvm::none_of(Others, [](const Expr *Each) {
        return Each->getType()->isRecordType() &&
               !torch::isIntegerList(Each->getType()) &&
               !isa<CXXDefaultArgExpr>(Each) &&
               simpleName(Each->getType()->getAsTagDecl()) != "Scalar";
      });
  if (keepsDevice(Call))
    placeResult(B, Call,
                Objects.empty() ? Saved[0].first : Tensor::at(B, Objects[0]),
                IsAlone);
  return Call.Result;
}

std::optional<Operand> modelTorch(FunctionBuilder &B, const LibraryCall &Call) {
  const bool IsMember = isTensor(classOf(Call));
  const bool Constructs = isa<CXXConstructorDecl>(Call.Callee);
  if (IsMember &&
      (Constructs || Call.Callee.getOverloadedOperator() == OO_Equal))
    if (const std::optional<Operand> Self = assignTensor(B, Call);
        Self || Constructs)
      return Self;
  if (IsMember && Call.Object)
    if (const std::optional<Operand> Answer = askTensor(B, Call))
      return Answer;
  if (const std::optional<Operand> Value = torch::modelStreams(B, Call))
    return Value;
  if (const std::optional<Operand> Made = torch::modelOperation(B, Call))
    return Made;
  if (const std::optional<Operand> Value = torch::modelValue(B, Call))
    return Value;
  return Constructs ? std::nullopt : applyOperation(B, Call);
}

bool isCountedHandle(QualType T) { return isTensor(T); }

bool destroyTensor(FunctionBuilder &B, Operand Address, QualType T) {
  if (isTensor(T))
    Tensor::at(B, Address).release();
  return isTensor(T);
}

} // namespace cublas_lint::frontend
