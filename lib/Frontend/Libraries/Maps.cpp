// std::map and std::unordered_map.
#include "Frontend/Libraries/Models.h"

#include "llvm/Support/DJB.h"

namespace cublas_lint::frontend {
using namespace clang;

/// A map of plain values is a zeroed table, in which a number or the text of a
/// literal picks an entry. Any other use is an unknown call, which forgets it.
std::optional<Operand> modelMap(FunctionBuilder &B, const LibraryCall &Call) {
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Call.Callee).getParent();
  const QualType Mapped = templateArgument(Class, 1);
  if (Mapped.isNull() || !Mapped.isTrivialType(B.Context))
    return std::nullopt;
  if (!Call.Object && Call.Arguments.empty()) {
    const Operand Table = B.callIntrinsic(
        flow::intrinsic::Allocate,
        {{}, Operand::integer(llvm::to_underlying(flow::Space::Host))},
        flow::PointerType);
    B.emit({.Op = Opcode::Zero, .A = Table});
    B.store(Call.Result, Table, flow::PointerType);
    return Call.Result;
  }
  if (Call.Callee.getOverloadedOperator() != OO_Subscript &&
      simpleName(&Call.Callee) != "at")
    return std::nullopt;
  const Operand Table = B.load(self(B, Call), flow::PointerType);
  const auto *Text =
      dyn_cast<StringLiteral>(Call.Arguments[0]->IgnoreUnlessSpelledInSource());
  Operand Key = scalarArgument(B, Call.Arguments[0]);
  if (Text)
    Key = Operand::integer(llvm::djbHash(Text->getBytes()));
  return B.callIntrinsic(flow::intrinsic::Entry,
                         {Table, Key, Operand::integer(B.bytes(Mapped))},
                         pointerTo(B.Context, Mapped));
}

} // namespace cublas_lint::frontend
