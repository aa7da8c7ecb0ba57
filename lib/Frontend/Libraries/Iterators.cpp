// The iterators of libstdc++'s lists, deques and maps, as plain pointers. Those
// of a vector are followed into their real code.
#include "Frontend/Libraries/Models.h"

namespace cublas_lint::frontend {
using namespace clang;

static bool isSequenceIterator(QualType T) {
  return isStandardClass(
      T, {"_List_iterator", "_List_const_iterator", "_Deque_iterator"});
}

static bool isNodeIterator(QualType T) {
  return isSequenceIterator(T) ||
         isStandardClass(T, {"_Rb_tree_iterator", "_Rb_tree_const_iterator",
                             "_Node_iterator", "_Node_const_iterator",
                             "_Node_iterator_base"});
}

std::optional<Operand> modelIterator(FunctionBuilder &B,
                                     const LibraryCall &Call) {
  const OverloadedOperatorKind Operator = Call.Callee.getOverloadedOperator();
  const auto Read = [&](const Expr *Iterator) {
    return B.load(B.evaluate(Iterator), flow::PointerType);
  };
  const bool TakesIterators =
      !Call.Arguments.empty() &&
      llvm::all_of(Call.Arguments, [](const Expr *Each) {
        return isNodeIterator(Each->getType());
      });
  if ((Operator == OO_EqualEqual || Operator == OO_ExclaimEqual) &&
      TakesIterators && Call.Arguments.size() == 2) {
    const Operand Left = Read(Call.Arguments[0]);
    return B.apply(Operator == OO_EqualEqual ? Opcode::Equal : Opcode::NotEqual,
                   Left, Read(Call.Arguments[1]), flow::PointerType);
  }
  const QualType Class = classOf(Call);
  if (!isNodeIterator(Class))
    return std::nullopt;
  if (!Call.Object) {
    if (!TakesIterators)
      return std::nullopt;
    B.store(Call.Result, Read(Call.Arguments[0]), flow::PointerType);
    return Call.Result;
  }
  if (Operator == OO_Star || Operator == OO_Arrow)
    return B.load(self(B, Call), B.typeOf(Call.Callee.getReturnType()));
  if (!isSequenceIterator(Class) ||
      (Operator != OO_PlusPlus && Operator != OO_MinusMinus))
    return std::nullopt;
  const Operand Self = self(B, Call);
  const Operand Before = B.load(Self, flow::PointerType);
  const QualType Element = templateArgument(Class->getAsCXXRecordDecl(), 0);
  B.store(Self,
          B.offset(Before, Operand::integer(Operator == OO_PlusPlus ? 1 : -1),
                   B.bytes(Element)),
          flow::PointerType);
  return Call.Arguments.empty() ? Self : givePointer(B, Call, Before);
}

} // namespace cublas_lint::frontend
