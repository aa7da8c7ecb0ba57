// The record of a tensor. Its code branches only on what a path proves, so it
// never splits one.
#include "Frontend/Libraries/Torch.h"

namespace cublas_lint::frontend::torch {
using namespace clang;

constexpr Operand MostDimensions{flow::OperandKind::Integer,
                                 Tensor::Strides - Tensor::Sizes};

static flow::Type typeOfField(Tensor::Field Which) {
  return Which <= Tensor::Owners ? flow::PointerType : flow::SizeType;
}

Tensor Tensor::at(FunctionBuilder &B, Operand Address) {
  return {B, B.load(Address, flow::PointerType)};
}

Tensor Tensor::make(FunctionBuilder &B) {
  return {B, allocateRecord(B, Words * WordBytes)};
}

Operand Tensor::get(Field Which) const {
  return loadWord(B, Record, Which, typeOfField(Which));
}

void Tensor::set(Field Which, Operand To) const {
  storeWord(B, Record, Which, To, typeOfField(Which));
}

Operand Tensor::entry(Field List, Operand Axis) const {
  return B.offset(Record, B.apply(Opcode::Add, Axis, Operand::integer(List)),
                  WordBytes);
}

void Tensor::take(const Tensor &From, Field First, Field End) const {
  const Operand Start = Operand::integer(First * WordBytes);
  B.copy(B.offset(Record, Start), B.offset(From.Record, Start),
         (End - First) * WordBytes);
}

Options Tensor::options() const {
  return {get(Device), get(Index), get(DType)};
}

void Tensor::setOptions(const Options &From) const {
  set(Device, From.Device);
  set(Index, From.Index);
  set(DType, From.DType);
  set(IsPinned, From.IsPinned);
}

Operand Tensor::knownDimensions() const {
  const Operand Proved = known(B, get(Dimensions), Unset);
  return select(B, B.apply(Opcode::LessEqual, Proved, MostDimensions), Proved,
                Unset);
}

Operand Tensor::axis(Operand Written) const {
  const Operand Far = Operand::integer(-Words);
  Operand Axis = known(B, Written, Far);
  if (Written.Kind != flow::OperandKind::Integer || Written.Value < 0)
    Axis = select(B, B.apply(Opcode::Less, Axis, Null),
                  B.apply(Opcode::Add, Axis, knownDimensions()), Axis);
  return select(B, B.apply(Opcode::Less, Axis, MostDimensions),
                B.apply(Opcode::Max, Axis, Unset), Unset);
}

void Tensor::settle() const {
  const Operand Last = B.apply(Opcode::Add, knownDimensions(), Unset);
  B.when(B.apply(Opcode::LessEqual, Unset, Last), [&] {
    const Operand IsPacked = certainly(B, get(IsContiguous));
    const Operand Product = B.declare(flow::SizeType);
    B.move(Product, True);
    B.forEach(Null, B.apply(Opcode::Add, Last, True), [&](Operand Turn) {
      const Operand Axis = B.apply(Opcode::Sub, Last, Turn);
      B.when(IsPacked,
             [&] { B.store(entry(Strides, Axis), Product, flow::SizeType); });
      B.move(Product, B.apply(Opcode::Mul, Product,
                              B.load(entry(Sizes, Axis), flow::SizeType)));
    });
    set(Count, Product);
  });
}

Operand Tensor::space() const {
  const auto Of = [](flow::Space Where) {
    return Operand::integer(llvm::to_underlying(Where));
  };
  const Operand Pinned = known(B, get(IsPinned), Unset);
  const Operand IfCpu =
      select(B, B.apply(Opcode::Equal, Pinned, Unset), Of(flow::Space::Unknown),
             select(B, Pinned, Of(flow::Space::Shared), OnHost));
  const Operand Kind = get(Device);
  return select(
      B, certainlyEqual(B, Kind, Cuda), Of(flow::Space::Device),
      select(B, certainlyEqual(B, Kind, Cpu), IfCpu, Of(flow::Space::Unknown)));
}

/// The size in bytes waits for data(), which may be what tells the dtype.
static void giveStorage(const Tensor &To, Operand Space, bool IsWritten) {
  FunctionBuilder &B = To.B;
  To.settle();
  To.set(Tensor::Data,
         B.callIntrinsic(IsWritten ? flow::intrinsic::Allocate
                                   : flow::intrinsic::AllocateUnwritten,
                         {{}, Space}, flow::PointerType));
  B.when(B.apply(Opcode::Equal, Space, Null), [&] {
    B.callIntrinsic(flow::intrinsic::PlacedBy,
                    {To.get(Tensor::Data), To.get(Tensor::Device)});
  });
  To.set(Tensor::Offset, Null);
  To.set(Tensor::Capacity, select(B, certainly(B, To.get(Tensor::IsContiguous)),
                                  To.get(Tensor::Count), {}));
  // A later check may still tell the device.
  To.set(Tensor::Storage, select(B, Space, Operand::integer(Tensor::Modelled),
                                 Operand::integer(Tensor::NotYet)));
}

void Tensor::allocate(bool IsWritten) const {
  giveStorage(*this, space(), IsWritten);
  set(Owners, newOwnerCount(B));
}

void Tensor::ensureStorage() const {
  B.when(B.apply(Opcode::Equal, known(B, get(Storage), Null), Null),
         [&] { giveStorage(*this, space(), /*IsWritten=*/true); });
}

Operand Tensor::data(QualType Element) const {
  // By the values of c10::ScalarType. Bytes serve as memory of any type.
  static constexpr std::pair<int64_t, api::DataType> Types[] = {
      {0, api::Untyped},    {1, api::Real8I},      {3, api::Real32I},
      {5, api::Real16F},    {6, api::Real32F},     {7, api::Real64F},
      {9, api::Complex32F}, {10, api::Complex64F}, {15, api::Real16BF}};
  ensureStorage();
  settle();
  const Operand Start = B.declare(flow::PointerType);
  const Operand Bytes = B.declare(flow::SizeType);
  const auto Choose = [&](api::DataType Type, Operand Size) {
    B.move(Start, B.compute({.Op = Opcode::Convert,
                             .Ty = {flow::TypeKind::Pointer, WordBytes, Type},
                             .A = get(Data)}));
    B.move(Bytes, Size);
  };
  if (Element->isVoidType()) {
    Choose(api::Untyped, {});
    const Operand Proved = known(B, get(DType), Unset);
    for (const auto &Each : Types)
      B.when(B.apply(Opcode::Equal, Proved, Operand::integer(Each.first)), [&] {
        Choose(Each.second, Operand::integer(std::max<int64_t>(
                                api::typeSize(Each.second), 1)));
      });
  } else {
    Choose(elementType(B.Context, Element), Operand::integer(B.bytes(Element)));
  }
  const auto InBytes = [&](Operand Elements) {
    return B.apply(Opcode::Mul, Elements, Bytes);
  };
  B.when(certainlyEqual(B, get(Storage), Operand::integer(Modelled)), [&] {
    B.callIntrinsic(flow::intrinsic::Resize, {Start, InBytes(get(Capacity))});
  });
  // A blob's memory may be given to other tensors, with other types.
  B.when(certainly(B, B.apply(Opcode::NotEqual, get(Storage),
                              Operand::integer(FromBlob))),
         [&] { B.callIntrinsic(flow::intrinsic::Holds, {Start}); });
  const Operand First = B.offset(Start, InBytes(get(Offset)));
  B.when(certainlyEqual(B, get(Dimensions), Operand::integer(2)), [&] {
    const auto Both = [&](Field List) {
      return std::array{loadWord(B, Record, List),
                        loadWord(B, Record, List + 1)};
    };
    noteLayout(B, First, Bytes, Both(Sizes), Both(Strides));
  });
  B.move(Start, First);
  B.when(certainlyEqual(B, get(Dimensions), True),
         [&] { B.move(Start, noteStep(B, First, get(Sizes), get(Strides))); });
  return Start;
}

void Tensor::retain() const { addOwner(B, get(Owners)); }

void Tensor::release() const { dropOwner(B, get(Owners), get(Data)); }

void Tensor::expose() const {
  B.store(get(Owners), {}, flow::SizeType);
  B.callIntrinsic(flow::intrinsic::Forget, {get(Data)});
}

} // namespace cublas_lint::frontend::torch
