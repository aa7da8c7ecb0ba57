// What the IR keeps of C++ types and names.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_TYPES_H
#define CUBLAS_LINT_FRONTEND_LOWER_TYPES_H

#include "IR/IR.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

namespace cublas_lint::frontend {

/// Whether values of T live in memory rather than in registers.
bool isAggregate(clang::QualType T);
/// Whether the driver binds undeclared names to D (Driver/Parsing/StandIns.h).
bool isInvented(const clang::NamedDecl &D);
/// Whether T, or a part of it, rests on an unknown type, for which Clang puts
/// an int and the driver an invented type.
bool isGuessedType(clang::QualType T);
/// flow::None if it is not known at compile time.
int64_t sizeOf(const clang::ASTContext &Context, clang::QualType T);
/// Of T, or of its elements if it is an array.
api::DataType elementType(const clang::ASTContext &Context, clang::QualType T);
flow::Type scalarType(const clang::ASTContext &Context, clang::QualType T);
flow::Type pointerTo(const clang::ASTContext &Context, clang::QualType T);
bool isCudaError(clang::QualType T);
bool isCublasStatus(clang::QualType T);

/// Empty for an operator, a constructor or an unnamed declaration.
llvm::StringRef simpleName(const clang::NamedDecl *D);
/// Without template arguments, inline namespaces and unnamed scopes.
std::string qualifiedName(const clang::NamedDecl &D);
/// The outermost namespace around D; empty for the global one.
llvm::StringRef rootNamespace(const clang::Decl &D);
/// Null unless Class has a type as that template argument.
clang::QualType templateArgument(const clang::CXXRecordDecl *Class,
                                 unsigned Index);
flow::Space annotatedSpace(const clang::Decl &D);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_TYPES_H
