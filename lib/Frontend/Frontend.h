// From Clang's AST to the flow IR. Needs no AST header, so that including it
// stays cheap.
#ifndef CUBLAS_LINT_FRONTEND_FRONTEND_H
#define CUBLAS_LINT_FRONTEND_FRONTEND_H

#include "IR/IR.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace clang {
class ASTContext;
class Decl;
class Preprocessor;
} // namespace clang

namespace cublas_lint::frontend {

struct CompileError {
  clang::SourceLocation Where;
  std::string Message;
};

/// Lowers the functions of TopLevel outside system headers, and what they call.
/// Stand-ins take the place of the statements that Errors broke, and the
/// module's gaps say which cuBLAS code that affects.
flow::Module lower(clang::ASTContext &Context, clang::Preprocessor &Macros,
                   llvm::ArrayRef<clang::Decl *> TopLevel,
                   llvm::ArrayRef<CompileError> Errors);

/// False for a function whose body lower() would never look at. It is the
/// negation of ASTConsumer::shouldSkipFunctionBody.
bool needsBody(const clang::Decl &Function);

} // namespace cublas_lint::frontend

#endif
