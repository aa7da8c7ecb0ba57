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
inline constexpr Operand True{flow::OperandKind::Integer, 1};
inline constexpr Operand SecondWord{flow::OperandKind::Integer, WordBytes};
inline constexpr Operand OnHost{flow::OperandKind::Integer,
                                llvm::to_underlying(flow::Space::Host)};

// Models.cpp: calls and types.
/// The class of a constructor or of a method that has an object; else null.
clang::QualType classOf(const LibraryCall &Call);
/// Of the object that E is or points to.
clang::QualType objectType(const clang::Expr *E);
bool isStandardClass(clang::QualType T,
                     std::initializer_list<llvm::StringRef> Names);
/// Whether its first parameter is an rvalue reference, as in a move.
bool takesRvalue(const LibraryCall &Call);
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
/// What `T()` makes, or unknown bytes if its constructor is not at hand.
void constructDefault(FunctionBuilder &B, Operand Into, clang::QualType T);
/// Emits Call as an unknown one, which reaches its arguments and Reached, but
/// not its object.
Operand callUnmodelled(FunctionBuilder &B, const LibraryCall &Call,
                       llvm::ArrayRef<Operand> Reached = {});
/// The same, once Site has the arguments.
Operand finishUnmodelled(FunctionBuilder &B, const LibraryCall &Call,
                         flow::Call Site);

/// Queues a read or a write of Memory, which findings attribute to Spelling.
void queueAccess(FunctionBuilder &B, llvm::StringRef Intrinsic, Operand Memory,
                 Operand Stream, llvm::StringRef Spelling);

// Models.cpp: tests. A model that branched on an unknown value would make up a
// path that the program may not have, so it asks what the path proves.
/// The constant that Value must be on this path, or else Otherwise.
Operand known(FunctionBuilder &B, Operand Value, Operand Otherwise);
/// 1 if the path proves that Test is not zero, or else 0.
Operand certainly(FunctionBuilder &B, Operand Test);
Operand certainlyEqual(FunctionBuilder &B, Operand One, Operand Other);
void either(FunctionBuilder &B, Operand Test, llvm::function_ref<void()> Then,
            llvm::function_ref<void()> Else);
Operand select(FunctionBuilder &B, Operand Test, Operand IfTrue,
               Operand IfFalse);

// Models.cpp: memory.
Operand loadWord(FunctionBuilder &B, Operand Object, int64_t Word,
                 flow::Type Ty = flow::SizeType);
void storeWord(FunctionBuilder &B, Operand Object, int64_t Word, Operand Value,
               flow::Type Ty = flow::SizeType);
/// Host memory for a model's own use, with unknown contents. Bytes may be None.
Operand allocateRecord(FunctionBuilder &B, int64_t Bytes);
Operand assumeSpace(FunctionBuilder &B, Operand Pointer, flow::Space Where,
                    flow::Type Ty = {});
/// An assignment may reuse the old memory, which is then neither freed nor
/// known.
void mayReuse(FunctionBuilder &B, Operand Old);
/// Tells the checks how a matrix lies at Start. Strides count elements.
void noteLayout(FunctionBuilder &B, Operand Start, Operand ElementBytes,
                std::array<Operand, 2> Extents, std::array<Operand, 2> Strides);
/// The same for a vector. Gives the pointer that the program is to get.
Operand noteStep(FunctionBuilder &B, Operand Start, Operand Count,
                 Operand Stride);
/// The address of a count of 1. Unknown code that reaches it makes it unknown.
Operand newOwnerCount(FunctionBuilder &B);
void addOwner(FunctionBuilder &B, Operand Count);
/// The last owner frees Memory.
void dropOwner(FunctionBuilder &B, Operand Count, Operand Memory);

// Vectors.cpp
inline constexpr int64_t CapacityWord = 2;
struct Container {
  clang::QualType Element;
  flow::Space Where = flow::Space::Unknown;
  /// Of the program's own allocator.
  const clang::CXXMethodDecl *Allocate = nullptr;
  int64_t ElementBytes = 0;
  /// Its elements move when it grows, and its third word is its capacity.
  bool Relocates = false;
  Operand Self;
};
std::optional<Container> containerOf(FunctionBuilder &B, clang::QualType T);
std::optional<Operand> modelContainer(FunctionBuilder &B,
                                      const LibraryCall &Call, Container Box);
Operand elements(FunctionBuilder &B, const Container &Box);
Operand elementCount(FunctionBuilder &B, const Container &Box);
int64_t modelledBytes(const Container &Box);
void setCapacity(FunctionBuilder &B, const Container &Box, Operand Capacity);
void allocateElements(FunctionBuilder &B, const Container &Box, Operand Count);
void resizeElements(FunctionBuilder &B, const Container &Box, Operand Count);
void destroyElements(FunctionBuilder &B, const Container &Box);
void releaseElements(FunctionBuilder &B, const Container &Box);

// VectorGrowth.cpp
/// The compiler's constructor by which growth copies each element, before it
/// destroys the old one. Null if the elements are moved, or have no destructor.
const clang::CXXConstructorDecl *growthCopier(const Container &Box);
/// Moves the elements if Count certainly exceeds the capacity, which ends the
/// old pointers to them.
void makeRoom(FunctionBuilder &B, const Container &Box, Operand Count,
              bool IsExact);

// Ranges.cpp
/// Elements that lie side by side.
struct ElementRange {
  clang::QualType Element;
  Operand Start, Count;
};
/// Empty, with nothing emitted, unless both are pointers or wrap one.
std::optional<ElementRange>
rangeOf(FunctionBuilder &B, const clang::Expr *First, const clang::Expr *Last);

// Thrust.cpp
/// What T points to, if it is a pointer or plain iterator of Thrust's.
clang::QualType thrustPointee(clang::QualType T);

// SharedPointers.cpp
bool isSharedPointer(clang::QualType T);
std::optional<Operand> modelSharedPointer(FunctionBuilder &B,
                                          const LibraryCall &Call);
std::optional<Operand> makeShared(FunctionBuilder &B, const LibraryCall &Call);
std::optional<Operand> modelSharedFromThis(FunctionBuilder &B,
                                           const LibraryCall &Call);
void dropOwnership(FunctionBuilder &B, Operand Owners);

// Callables.cpp
std::optional<Operand> modelFunction(FunctionBuilder &B,
                                     const LibraryCall &Call);
std::optional<Operand> callOnce(FunctionBuilder &B, const LibraryCall &Call);

// The other files, each named after what it models.
using LibraryModel = std::optional<Operand>(FunctionBuilder &,
                                            const LibraryCall &);
LibraryModel modelAtomic, modelCopy, modelEigen, modelIterator, modelKokkos,
    modelMap, modelNumber, modelOffloadRoutine, modelRmm, modelString,
    modelThreadId, modelThrustPointer, modelTorch, modelWeakPointer,
    startThread, modelPosixThread;
/// Starts the thread that `emplace_back` makes from these arguments. False if
/// Element is no thread, or if its code cannot be followed.
bool emplaceThread(FunctionBuilder &B, clang::QualType Element,
                   llvm::ArrayRef<const clang::Expr *> Written,
                   llvm::ArrayRef<Operand> Addresses);
/// A future that was moved from has no thread to wait for.
void noteMovedFuture(FunctionBuilder &B, Operand Address, clang::QualType T);
/// False if T is not the library's, and then nothing is emitted.
using DestructorModel = bool(FunctionBuilder &, Operand, clang::QualType);
DestructorModel destroyEigenMatrix, destroyKokkosView, destroyRmmBuffer,
    destroyFuture, destroyTensor, destroyTorchStreamObject;

/// Whether a copy of a T has the same bytes, and is only one more owner.
bool isCountedHandle(clang::QualType T);

/// `detail` is where PyTorch's dispatch macros find their helper.
inline bool isTorchNamespace(llvm::StringRef Name) {
  return llvm::is_contained({"at", "c10", "caffe2", "detail", "torch"}, Name);
}

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LIBRARIES_MODELS_H
