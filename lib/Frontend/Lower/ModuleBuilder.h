// Numbers the functions, globals, fields and classes of one module, and lowers
// each function that gets a number.

#ifndef CUBLAS_LINT_FRONTEND_LOWER_MODULEBUILDER_H
#define CUBLAS_LINT_FRONTEND_LOWER_MODULEBUILDER_H

#include "IR/IR.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <deque>

namespace cublas_lint::frontend {

/// The routine that Function declares, if it is one of cuBLAS's own.
const api::Routine *routineOf(const clang::FunctionDecl &Function);

class ModuleBuilder {
public:
  using BrokenTest = llvm::function_ref<bool(const clang::FunctionDecl &)>;

  ModuleBuilder(clang::ASTContext &Context, flow::Module &Out,
                BrokenTest IsBroken);

  /// Where Loc stands in a file; for a macro's own tokens, where it is used.
  flow::Place place(clang::SourceLocation Loc);
  int32_t function(const clang::FunctionDecl &Function);
  /// A function with no body, which the interpreter knows by name.
  int32_t intrinsic(llvm::StringRef Name);
  int32_t global(const clang::VarDecl &Variable);
  /// The flag that says whether a static local has been initialised.
  int32_t guard(const clang::VarDecl &Variable);
  int32_t field(const clang::FieldDecl &Field);
  int32_t virtualTable(const clang::CXXRecordDecl &Class);
  /// The same for a virtual function and all that override it.
  std::string virtualKey(const clang::CXXMethodDecl &Method);
  int32_t typeName(clang::QualType T);
  int32_t exception(clang::QualType Thrown);
  /// Lowers all that has been named, and all that this names in turn.
  void drain();

  clang::ASTContext &Context;
  flow::Module &Out;

private:
  int32_t macroPlaces(clang::SourceLocation Loc);
  std::string mangle(const clang::NamedDecl &D);
  void describe(const clang::FunctionDecl &Function, flow::Function &Described);

  BrokenTest IsBroken;
  std::unique_ptr<clang::MangleContext> Mangler;
  llvm::DenseMap<clang::FileID, uint32_t> Files;
  llvm::DenseMap<clang::FileID, bool> HasNolint;
  llvm::DenseMap<const clang::Decl *, int32_t> Numbers, Guards;
  llvm::StringMap<int32_t> Intrinsics, TypeNames;
  /// Functions, and the variables whose initialisers become functions.
  std::deque<std::pair<const clang::Decl *, int32_t>> Pending;
};

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LOWER_MODULEBUILDER_H
