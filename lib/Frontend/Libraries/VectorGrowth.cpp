// What happens to a vector's elements when it outgrows its capacity.
#include "Frontend/BodyPolicy.h"
#include "Frontend/Libraries/Models.h"

namespace cublas_lint::frontend {
using namespace clang;

const CXXConstructorDecl *growthCopier(const Container &Box) {
  const CXXRecordDecl *Class = Box.Element->getAsCXXRecordDecl();
  if (!Class || !Box.Element.isDestructedType() ||
      Box.Where != flow::Space::Host || Box.Allocate || isLibrary(*Class))
    return nullptr;
  const CXXConstructorDecl *Found = nullptr;
  for (const CXXConstructorDecl *Each : Class->ctors())
    if (Each->isMoveConstructor() && !Each->isDeleted())
      return Each->isTrivial() ? Each : nullptr;
    else if (Each->isCopyConstructor())
      Found = Each;
  return Found && Found->isDefaulted() && !Found->isDeleted() &&
                 (Found->isTrivial() || Found->hasBody())
             ? Found
             : nullptr;
}

static void relocateElements(FunctionBuilder &B, const Container &Box) {
  const Operand Old = elements(B, Box);
  const Operand Count = elementCount(B, Box);
  const Operand Bytes =
      B.apply(Opcode::Mul, Count, Operand::integer(Box.ElementBytes));
  const flow::Type Ty = pointerTo(B.Context, Box.Element);
  const Operand New = B.callIntrinsic(
      flow::intrinsic::Allocate,
      {Bytes, Operand::integer(llvm::to_underlying(Box.Where))}, Ty);
  if (const CXXConstructorDecl *Copier = growthCopier(Box);
      Copier && !Copier->isTrivial())
    B.forEach(Null, Count, [&](Operand Index) {
      B.callWith(B.functionOperand(*Copier),
                 {B.offset(New, Index, Box.ElementBytes),
                  B.offset(Old, Index, Box.ElementBytes)});
    });
  else
    B.callIntrinsic(flow::intrinsic::Copy, {New, Old, Bytes});
  destroyElements(B, Box);
  B.callIntrinsic(flow::intrinsic::Release, {Old});
  B.store(Box.Self, New, Ty);
}

/// How much room a vector takes when it grows is up to its library, so after
/// that only `reserve` makes the capacity known again.
void makeRoom(FunctionBuilder &B, const Container &Box, Operand Count,
              bool IsExact) {
  if (!Box.Relocates)
    return;
  const bool IsCopied = growthCopier(Box) != nullptr;
  const Operand Capacity = loadWord(B, Box.Self, CapacityWord);
  const Operand Grows =
      known(B, B.apply(Opcode::Less, Capacity, Count), Operand::integer(-1));
  const Operand MustGrow = B.apply(Opcode::Equal, Grows, True);
  B.when(Grows, [&] {
    // But no library takes more than one element's room for the first.
    const Operand Taken =
        IsExact    ? Count
        : IsCopied ? select(B, certainlyEqual(B, Count, True), True, {})
                   : Operand();
    setCapacity(B, Box, select(B, MustGrow, Taken, {}));
  });
  // Other elements are moved by their constructors.
  if (IsCopied ||
      (!Box.Allocate && Box.Element.isTriviallyCopyableType(B.Context)))
    B.when(B.apply(Opcode::And, MustGrow,
                   B.apply(Opcode::NotEqual, known(B, Capacity, True), Null)),
           [&] { relocateElements(B, Box); });
}

} // namespace cublas_lint::frontend
