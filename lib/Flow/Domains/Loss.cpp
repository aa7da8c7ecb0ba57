#include "Flow/Domains/Loss.h"

#include "llvm/Support/ErrorHandling.h"

namespace cublas_lint::flow {

llvm::StringRef describe(LossKind Why) {
  switch (Why) {
  case LossKind::Nothing:
    return "the program's input";
  case LossKind::NoDefinition:
    return "a definition that was not found";
  case LossKind::SeveralDefinitions:
    return "a name with several definitions";
  case LossKind::CompileError:
    return "code that does not compile";
  case LossKind::Assembly:
    return "an asm statement";
  case LossKind::Pragma:
    return "a pragma that is not understood";
  case LossKind::Unsupported:
    return "a construct that is not followed";
  case LossKind::IndirectCall:
    return "a call whose target is not known";
  case LossKind::LibraryCall:
    return "a library function that is not followed";
  case LossKind::UnseenCaller:
    return "a caller that is not known";
  case LossKind::Budget:
    return "a call that was past the budget";
  case LossKind::Join:
    return "paths that were joined";
  case LossKind::Loop:
    return "a loop that changes it";
  case LossKind::UncertainIndex:
    return "an array index that is not constant";
  case LossKind::Untracked:
    return "data that is not followed";
  case LossKind::HelperTest:
    return "a helper's test, which says nothing of its caller";
  case LossKind::RelatedConditions:
    return "conditions that may exclude each other";
  case LossKind::MayNotReturn:
    return "a call that may not return";
  case LossKind::SkippedLoop:
    return "a loop that runs no turn";
  case LossKind::SomePathsOnly:
    return "a step that only some paths lack";
  case LossKind::RunTimeType:
    return "a type that is chosen at run time";
  }
  llvm_unreachable("every kind is listed");
}

} // namespace cublas_lint::flow
