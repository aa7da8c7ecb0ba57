// The calls that make a tensor: factories, views and conversions. Each exists
// as a method or as a function that takes the tensor first, and often as both.
#include "Frontend/Libraries/Torch.h"

#include "llvm/ADT/StringSwitch.h"

namespace cublas_lint::frontend::torch {
using namespace clang;

namespace {

class Operation {
public:
  Operation(FunctionBuilder &B, const LibraryCall &Call)
      : B(B), Call(Call), Name(simpleName(&Call.Callee)), Rest(Call.Arguments) {
    if (Call.Object)
      Subject = Call.Object;
    else if (!Rest.empty() && isTensor(Rest[0]->getType()))
      Subject = Rest.consume_front();
  }

  /// False if it emitted nothing.
  bool lower() {
    llvm::StringRef Factory = Name;
    const bool HasModel =
        Factory.consume_front("new_") || Factory.consume_back("_like");
    if (llvm::is_contained({"empty", "zeros", "ones", "full", "rand", "randn"},
                           Factory) &&
        HasModel == (Subject != nullptr) &&
        (Name.ends_with("_like") || startsWithList())) {
      create(Factory != "empty");
      return true;
    }
    if (Name == "from_blob" && Rest.size() > 1 &&
        isIntegerList(Rest[1]->getType())) {
      wrap();
      return true;
    }
    if (!Subject && !Rest.empty() && takesOnlyOptions()) {
      createFromNumbers();
      return true;
    }
    if (!Subject)
      return false;
    const bool TakesNumbers = llvm::all_of(Rest, [](const Expr *Each) {
      return !givenValue(Each) || givenValue(Each)->getType()->isIntegerType();
    });
    using Lowering = void (Operation::*)(const Tensor &);
    const Lowering How =
        llvm::StringSwitch<Lowering>(
            Call.Callee.getOverloadedOperator() == OO_Subscript ? "select"
                                                                : Name)
            .Cases({"t", "mT", "transpose"},
                   TakesNumbers ? &Operation::transpose : nullptr)
            .Cases({"narrow", "slice", "select"},
                   TakesNumbers ? &Operation::slice : nullptr)
            .Cases({"squeeze", "unsqueeze", "detach", "alias"},
                   TakesNumbers ? &Operation::rename : nullptr)
            .Cases({"view", "reshape"},
                   startsWithList() ? &Operation::reshape : nullptr)
            .Cases({"expand", "broadcast_to"},
                   startsWithList() ? &Operation::expand : nullptr)
            .Case("permute", startsWithList() ? &Operation::permute : nullptr)
            .Cases({"contiguous", "clone"}, &Operation::pack)
            .Cases({"to", "toType", "type_as", "cpu", "cuda", "pin_memory"},
                   &Operation::convert)
            .Default(nullptr);
    if (How)
      (this->*How)(Tensor::at(B, B.evaluate(Subject)));
    return How != nullptr;
  }

private:
  bool startsWithList() const {
    return !Rest.empty() && isIntegerList(Rest[0]->getType());
  }
  Operand nextNumber(Operand Default) {
    const Expr *Given =
        Rest.empty() ? nullptr : givenValue(Rest.consume_front());
    return Given ? B.value(Given) : Default;
  }
  Operand read(const Tensor &Of, Tensor::Field List, Operand Axis) {
    return B.load(Of.entry(List, Axis), flow::SizeType);
  }
  void write(const Tensor &To, Tensor::Field List, Operand Axis,
             Operand Value) {
    B.store(To.entry(List, Axis), Value, flow::SizeType);
  }
  Operand isValid(Operand Axis) {
    return B.apply(Opcode::LessEqual, Null, Axis);
  }
  /// 1 if the path proves it, and otherwise unknown.
  Operand contiguousIf(Operand Proved) { return select(B, Proved, True, {}); }

  Tensor result() {
    const Tensor Made = Tensor::make(B);
    B.store(Call.Result, Made.Record, flow::PointerType);
    return Made;
  }
  void giveSame(const Tensor &Source) {
    Source.retain();
    B.store(Call.Result, Source.Record, flow::PointerType);
  }
  /// Shares the storage of Source, and has an unknown shape.
  Tensor view(const Tensor &Source) {
    Source.ensureStorage();
    Source.settle();
    Source.retain();
    const Tensor Made = result();
    Made.take(Source, Tensor::Data, Tensor::Count);
    return Made;
  }
  /// Has the sizes of Source, and no storage yet.
  Tensor twin(const Tensor &Source) {
    const Tensor Made = result();
    Made.take(Source, Tensor::Device, Tensor::Strides);
    Made.set(Tensor::IsContiguous,
             contiguousIf(certainly(B, Source.get(Tensor::IsContiguous))));
    return Made;
  }

  /// Calls Each with the entries of the IntArrayRef at List, if they fit.
  void takeDimensions(const Tensor &To, Operand List,
                      llvm::function_ref<void(Operand, Operand)> Each) {
    To.set(Tensor::Dimensions, loadWord(B, List, 1));
    const Operand Start = loadWord(B, List, 0, flow::PointerType);
    B.forEach(Null, To.knownDimensions(), [&](Operand Axis) {
      Each(Axis, B.load(B.offset(Start, Axis, WordBytes), flow::SizeType));
    });
  }
  void takeList(const Tensor &To, Tensor::Field Which) {
    takeDimensions(
        To, B.evaluate(Rest.consume_front()),
        [&](Operand Axis, Operand Value) { write(To, Which, Axis, Value); });
  }

  Options takeOptions(Options Base) {
    for (const Expr *Each : Rest)
      Base.add(B, Each);
    return Base;
  }

  void create(bool IsWritten) {
    const bool IsLike = Name.ends_with("_like");
    // The program may have changed the default dtype.
    Options Base{.Device = Cpu, .DType = {}};
    std::optional<Tensor> Model;
    if (Subject)
      Base = Model.emplace(Tensor::at(B, B.evaluate(Subject))).options();
    const Tensor Made = IsLike ? twin(*Model) : result();
    if (!IsLike) {
      takeList(Made, Tensor::Sizes);
      Made.set(Tensor::IsContiguous, True);
    }
    if (Name.contains("full"))
      B.evaluate(Rest.consume_front());
    const Options Wanted = takeOptions(Base);
    Made.setOptions(Wanted);
    B.when(
        B.apply(Opcode::Equal, certainlyEqual(B, Wanted.IsUnusual, Null), Null),
        [&] { Made.set(Tensor::IsContiguous, {}); });
    Made.allocate(IsWritten);
    if (IsWritten)
      B.when(certainlyEqual(B, Wanted.Device, Cuda),
             [&] { Made.queue(flow::intrinsic::QueueWrite, Call); });
  }

  /// As `arange`, `eye` and `empty_strided` do: the rest are numbers.
  bool takesOnlyOptions() const {
    return simpleName(Rest.back()->getType()->getAsTagDecl()) ==
               "TensorOptions" &&
           llvm::all_of(Rest.drop_back(), [](const Expr *Each) {
             return Each->getType()->isArithmeticType() ||
                    isIntegerList(Each->getType()) ||
                    simpleName(Each->getType()->getAsTagDecl()) == "Scalar";
           });
  }
  void createFromNumbers() {
    while (Rest.size() > 1)
      B.evaluate(Rest.consume_front());
    const Tensor Made = result();
    Made.setOptions(takeOptions({.Device = Cpu, .DType = {}}));
    Made.allocate(/*IsWritten=*/true);
  }

  void wrap() {
    const Tensor Made = result();
    const Operand Memory = B.value(Rest.consume_front());
    takeList(Made, Tensor::Sizes);
    if (startsWithList())
      takeList(Made, Tensor::Strides);
    else
      Made.set(Tensor::IsContiguous, True);
    // A deleter, or an offset.
    const bool IsPlain =
        Rest.size() == 1 &&
        simpleName(Rest[0]->getType()->getAsTagDecl()) == "TensorOptions";
    if (!IsPlain)
      B.callIntrinsic(flow::intrinsic::Escape, {Memory});
    Made.setOptions(takeOptions({.Device = Cpu, .DType = {}}));
    Made.set(Tensor::Data, Memory);
    Made.set(Tensor::Offset, IsPlain ? Null : Operand());
    Made.set(Tensor::Storage, Operand::integer(Tensor::FromBlob));
  }

  void transpose(const Tensor &Source) {
    const Tensor Made = view(Source);
    const Operand One = Source.axis(nextNumber(Operand::integer(-2)));
    const Operand Other = Source.axis(nextNumber(Unset));
    B.when(isValid(B.apply(Opcode::Min, One, Other)), [&] {
      Made.take(Source, Tensor::Count, Tensor::Words);
      for (const Tensor::Field List : {Tensor::Sizes, Tensor::Strides}) {
        write(Made, List, One, read(Source, List, Other));
        write(Made, List, Other, read(Source, List, One));
      }
      // Swapping an axis of length 1 can leave a tensor contiguous. A length
      // that is not known can be greater.
      const auto IsLong = [&](Operand Axis) {
        return B.apply(
            Opcode::Less, True,
            known(B, read(Source, Tensor::Sizes, Axis), Operand::integer(2)));
      };
      const Operand Scatters =
          B.apply(Opcode::And, B.apply(Opcode::And, IsLong(One), IsLong(Other)),
                  B.apply(Opcode::And, B.apply(Opcode::NotEqual, One, Other),
                          certainly(B, Source.get(Tensor::IsContiguous))));
      Made.set(Tensor::IsContiguous, select(B, Scatters, Null, {}));
    });
  }

  void permute(const Tensor &Source) {
    const Tensor Made = view(Source);
    Made.set(Tensor::Count, Source.get(Tensor::Count));
    takeDimensions(
        Made, B.evaluate(Rest[0]), [&](Operand Axis, Operand Written) {
          const Operand From = Source.axis(Written);
          B.when(isValid(From), [&] {
            for (const Tensor::Field List : {Tensor::Sizes, Tensor::Strides})
              write(Made, List, Axis, read(Source, List, From));
          });
        });
  }

  /// The same elements, each of them repeated: no more memory than before.
  void expand(const Tensor &Source) {
    for (const Expr *Each : Rest)
      B.evaluate(Each);
    view(Source);
  }

  /// `narrow(dim, start, length)`, `slice(dim, start, end, step)`, `select(dim,
  /// index)` and `[index]`.
  void slice(const Tensor &Source) {
    const Tensor Made = view(Source);
    const bool Removes = Name != "narrow" && Name != "slice";
    const Operand Axis = Source.axis(Name.empty() ? Null : nextNumber(Null));
    const Operand First = nextNumber(Null);
    const bool IsToEnd = Rest.empty() || !givenValue(Rest[0]);
    const Operand Second = nextNumber({});
    const Operand Step = nextNumber(True);
    Made.set(Tensor::Offset, {});
    B.when(isValid(B.apply(Opcode::Min, Axis, Source.knownDimensions())), [&] {
      const Operand Size = read(Source, Tensor::Sizes, Axis);
      const auto FromFront = [&](Operand Index) {
        return select(B, certainly(B, B.apply(Opcode::Less, Index, Null)),
                      B.apply(Opcode::Add, Index, Size), Index);
      };
      const Operand Start = FromFront(First);
      const Operand Stride = read(Source, Tensor::Strides, Axis);
      Made.take(Source, Tensor::Dimensions, Tensor::Words);
      Made.set(Tensor::Offset, B.apply(Opcode::Add, Source.get(Tensor::Offset),
                                       B.apply(Opcode::Mul, Start, Stride)));
      const Operand IsRun = certainlyEqual(B, Step, True);
      Made.set(
          Tensor::IsContiguous,
          contiguousIf(B.apply(
              Opcode::And,
              B.apply(Opcode::And, IsRun, B.apply(Opcode::Equal, Axis, Null)),
              certainly(B, Source.get(Tensor::IsContiguous)))));
      if (Removes)
        return removeAxis(Made, Axis);
      const Operand End =
          IsToEnd ? Size : B.apply(Opcode::Min, FromFront(Second), Size);
      write(Made, Tensor::Sizes, Axis,
            Name == "narrow"
                ? Second
                : select(B, IsRun, B.apply(Opcode::Sub, End, Start), {}));
      write(Made, Tensor::Strides, Axis, B.apply(Opcode::Mul, Stride, Step));
    });
  }

  void removeAxis(const Tensor &From, Operand Removed) {
    const Operand Left = B.apply(Opcode::Sub, From.knownDimensions(), True);
    B.forEach(Removed, Left, [&](Operand Axis) {
      for (const Tensor::Field List : {Tensor::Sizes, Tensor::Strides})
        write(From, List, Axis,
              read(From, List, B.apply(Opcode::Add, Axis, True)));
    });
    From.set(Tensor::Dimensions, Left);
  }

  /// The same elements in the same order.
  void rename(const Tensor &Source) {
    for (const Expr *Each : Rest)
      B.evaluate(Each);
    view(Source).take(Source, Tensor::Count,
                      Name.contains("squeeze") ? Tensor::Dimensions
                                               : Tensor::Words);
  }

  void reshape(const Tensor &Source) {
    const Operand List = B.evaluate(Rest[0]);
    const Operand IsPacked = certainly(B, Source.get(Tensor::IsContiguous));
    const Tensor Made = view(Source);
    Made.set(Tensor::Count, Source.get(Tensor::Count));
    Made.set(Tensor::IsContiguous, contiguousIf(IsPacked));
    const Operand Others = B.declare(flow::SizeType);
    const Operand Inferred = B.declare(flow::SizeType);
    B.move(Others, True);
    B.move(Inferred, Unset);
    takeDimensions(Made, List, [&](Operand Axis, Operand Size) {
      write(Made, Tensor::Sizes, Axis, Size);
      either(
          B, certainlyEqual(B, Size, Unset), [&] { B.move(Inferred, Axis); },
          [&] { B.move(Others, B.apply(Opcode::Mul, Others, Size)); });
    });
    B.when(isValid(Inferred), [&] {
      write(Made, Tensor::Sizes, Inferred,
            B.apply(Opcode::Div, Source.get(Tensor::Count), Others));
    });
    // Where no view can have that shape, reshape copies.
    if (Name == "reshape")
      B.when(B.apply(Opcode::Equal, IsPacked, Null), [&] {
        Source.expose();
        Made.set(Tensor::Storage, Operand::integer(Tensor::NotYet));
      });
  }

  /// Takes away the ownership of a temporary Source, and tells whether nothing
  /// else owned its storage.
  Operand wasLastOwner(const Tensor &Source) {
    const Expr *Written = Subject->IgnoreParenImpCasts();
    if (!Written->isPRValue() || !isTensor(Written->getType()))
      return Null;
    return B.callIntrinsic(flow::intrinsic::Unshare,
                           {Source.get(Tensor::Owners)}, flow::BoolType);
  }

  /// Gives Source itself, or a copy that Adjust describes. If the path proves
  /// neither, no owner is known to free the result's memory, unless that is the
  /// result's alone either way.
  void sameOrCopy(const Tensor &Source, Operand IsSame, Operand IsCopy,
                  llvm::function_ref<void(const Tensor &)> Adjust) {
    either(
        B, IsSame, [&] { giveSame(Source); },
        [&] {
          const Tensor Made = twin(Source);
          Adjust(Made);
          B.when(Name == "cpu" ? True : IsCopy,
                 [&] { Source.queue(flow::intrinsic::QueueRead, Call); });
          B.callIntrinsic(flow::intrinsic::Wait, {});
          either(
              B, IsCopy, [&] { Made.allocate(/*IsWritten=*/true); },
              [&] {
                B.when(wasLastOwner(Source),
                       [&] { Made.set(Tensor::Owners, newOwnerCount(B)); });
                Source.expose();
              });
        });
  }

  void pack(const Tensor &Source) {
    const bool IsClone = Name == "clone";
    const Operand IsUsual = certainlyEqual(B, takeOptions({}).IsUnusual, Null);
    const Operand Was = Source.get(Tensor::IsContiguous);
    sameOrCopy(
        Source,
        IsClone ? Null : B.apply(Opcode::And, IsUsual, certainly(B, Was)),
        IsClone ? True
                : B.apply(Opcode::And, IsUsual, certainlyEqual(B, Was, Null)),
        [&](const Tensor &Made) {
          Made.set(Tensor::IsContiguous,
                   contiguousIf(IsClone ? B.apply(Opcode::And, IsUsual,
                                                  certainly(B, Was))
                                        : IsUsual));
        });
  }

  void convert(const Tensor &Source) {
    const Options Old = Source.options();
    Options New = Old;
    if (Name == "cpu" || Name == "cuda")
      New.Device = Name == "cpu" ? Cpu : Cuda;
    // `non_blocking` may give pinned memory, and `copy` forces a copy.
    Operand HasFlag = Operand::integer(Name == "pin_memory");
    for (const Expr *Each : Rest)
      if (Each->getType()->isBooleanType())
        HasFlag = B.apply(Opcode::Or, HasFlag, B.value(Each));
      else if (Name != "pin_memory")
        New.add(B, Each);
    const Operand IsPlain =
        certainlyEqual(B, B.apply(Opcode::Or, HasFlag, New.IsUnusual), Null);
    Operand IsSame = IsPlain;
    for (const auto Member :
         {&Options::Device, &Options::Index, &Options::DType})
      IsSame = B.apply(Opcode::And, IsSame,
                       certainlyEqual(B, Old.*Member, New.*Member));
    const auto Differs = [&](Operand Options::*Member) {
      return certainly(B, B.apply(Opcode::NotEqual, Old.*Member, New.*Member));
    };
    sameOrCopy(Source, IsSame,
               B.apply(Opcode::Or, Differs(&Options::Device),
                       Differs(&Options::DType)),
               [&](const Tensor &Made) {
                 New.IsPinned = Name == "pin_memory"
                                    ? True
                                    : select(B, IsPlain, New.IsPinned, {});
                 New.Index =
                     select(B, certainlyEqual(B, Old.Device, New.Device),
                            New.Index, {});
                 Made.setOptions(New);
                 B.when(B.apply(Opcode::Equal,
                                certainlyEqual(B, New.IsUnusual, Null), Null),
                        [&] { Made.set(Tensor::IsContiguous, {}); });
               });
  }

  FunctionBuilder &B;
  const LibraryCall &Call;
  llvm::StringRef Name;
  const Expr *Subject = nullptr;
  ExprList Rest; ///< The arguments that have not been evaluated.
};

} // namespace

std::optional<Operand> modelOperation(FunctionBuilder &B,
                                      const LibraryCall &Call) {
  const QualType Result = Call.Callee.getReturnType();
  if (!isTensor(Result) || Result->isReferenceType() ||
      (Call.Object && !isTensor(classOf(Call))) || !Operation(B, Call).lower())
    return std::nullopt;
  return Call.Result;
}

} // namespace cublas_lint::frontend::torch
