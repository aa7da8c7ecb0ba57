// Guesses what an undeclared name is from the tokens around it. The guess only
// decides whether the parse goes on: no stand-in proves anything.

#ifndef CUBLAS_LINT_DRIVER_PARSING_NAMEUSE_H
#define CUBLAS_LINT_DRIVER_PARSING_NAMEUSE_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace cublas_lint::driver {

struct NameUse {
  enum Role : uint8_t {
    Value,
    Function,
    Type,
    BaseClass,
    TypeOrValue,    ///< As in "f(name * x)".
    Decoration,     ///< A macro such as EXPORT, before a declaration.
    DeclaringMacro, ///< "REGISTER(x);" outside a function.
    DefiningMacro,  ///< "TEST(a, b) { ... }" outside a function.
  };
  Role Is = Value;
  bool HasTemplateArguments = false;
  /// The last word of each template argument that is a name, and "0" for each
  /// that is a number or an expression.
  llvm::SmallVector<llvm::StringRef> TemplateArguments;
};

/// Text starts with the name, and ends with a null character. Before is the
/// token before the name and its qualifiers.
NameUse guessUse(llvm::StringRef Text, clang::tok::TokenKind Before,
                 bool IsInFunction);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PARSING_NAMEUSE_H
