// The entry point of each library's model, and what the models share.
//
// A model keeps its state in the first words of the library's real object, so
// that copies, members and arrays of such objects need no special care. Each
// modelX function returns the call's value, or nothing if it emitted nothing.

#ifndef CUBLAS_LINT_FRONTEND_LIBRARIES_MODELS_H
#define CUBLAS_LINT_FRONTEND_LIBRARIES_MODELS_H

#include "Frontend/Libraries/Libraries.h"
#include "Frontend/Lower/FunctionBuilder.h"

namespace cublas_lint::frontend {

using ExprList = llvm::ArrayRef<const clang::Expr *>;

inline constexpr int64_t WordBytes = flow::PointerType.Bytes;
inline constexpr Operand Null{flow::OperandKind::Integer, 0};
inline constexpr Operand SecondWord{flow::OperandKind::Integer, WordBytes};
inline constexpr Operand OnHost{flow::OperandKind::Integer,
                                llvm::to_underlying(flow::Space::Host)};

// Models.cpp
/// The address of the object that Call is made on, or that it constructs.
Operand self(FunctionBuilder &B, const LibraryCall &Call);
/// A scalar's value, even if it is passed by reference; else the address.
Operand scalarArgument(FunctionBuilder &B, const clang::Expr *E);
/// Returns Pointer from Call, also where a class wraps it, as an iterator does.
Operand givePointer(FunctionBuilder &B, const LibraryCall &Call,
                    Operand Pointer);
/// Constructs a T at Into by the helper that Library instantiated for it.
void constructLike(FunctionBuilder &B, const clang::FunctionDecl &Library,
                   Operand Into, clang::QualType T,
                   llvm::ArrayRef<Operand> Arguments);

// Vectors.cpp
struct Container {
  clang::QualType Element;
  flow::Space Where = flow::Space::Unknown;
  /// Of the program's own allocator.
  const clang::CXXMethodDecl *Allocate = nullptr;
  int64_t ElementBytes = 0;
  Operand Self;
};
std::optional<Container> containerOf(FunctionBuilder &B, clang::QualType T);
std::optional<Operand> modelContainer(FunctionBuilder &B,
                                      const LibraryCall &Call, Container Box);
void releaseElements(FunctionBuilder &B, const Container &Box);

// SharedPointers.cpp
bool isSharedPointer(clang::QualType T);
std::optional<Operand> modelSharedPointer(FunctionBuilder &B,
                                          const LibraryCall &Call);
std::optional<Operand> makeShared(FunctionBuilder &B, const LibraryCall &Call);
void dropOwnership(FunctionBuilder &B, Operand Owners);

// Callables.cpp
std::optional<Operand> modelFunction(FunctionBuilder &B,
                                     const LibraryCall &Call);
std::optional<Operand> callOnce(FunctionBuilder &B, const LibraryCall &Call);

// Maps.cpp, Numbers.cpp, OffloadData.cpp and Thrust.cpp
std::optional<Operand> modelOffloadRoutine(FunctionBuilder &B,
                                           const LibraryCall &Call);
std::optional<Operand> modelMap(FunctionBuilder &B, const LibraryCall &Call);
std::optional<Operand> modelNumber(FunctionBuilder &B, const LibraryCall &Call);
std::optional<Operand> modelThrustPointer(FunctionBuilder &B,
                                          const LibraryCall &Call);

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LIBRARIES_MODELS_H
