// PyTorch's tensors.
//
// A Tensor is one word, which points to a record of its metadata and memory.
// Copies share the record, and views get their own. The record of a parameter
// is unknown memory, so `x.is_cuda()` gives an unknown number that is the same
// each time, and what TORCH_CHECK establishes is an ordinary condition of the
// path.

#ifndef CUBLAS_LINT_FRONTEND_LIBRARIES_TORCH_H
#define CUBLAS_LINT_FRONTEND_LIBRARIES_TORCH_H

#include "Frontend/Libraries/Models.h"

namespace cublas_lint::frontend::torch {

/// The values of c10::DeviceType, and what stands for an option that is not
/// set.
inline constexpr Operand Cpu{flow::OperandKind::Integer, 0};
inline constexpr Operand Cuda{flow::OperandKind::Integer, 1};
inline constexpr Operand Unset{flow::OperandKind::Integer, -1};

/// Empty unless T is one of PyTorch's classes or enumerations.
llvm::StringRef typeName(clang::QualType T);
bool isTensor(clang::QualType T);
/// An IntArrayRef, which is a pointer and a length.
bool isIntegerList(clang::QualType T);
/// What was written for a std::optional parameter. Null if it holds nothing.
const clang::Expr *givenValue(const clang::Expr *Argument);

/// The model of TensorOptions.
struct Options {
  Operand Device = Unset, Index = Unset, DType = Unset, IsPinned = Null;
  /// It asks for another layout or memory format than the usual one.
  Operand IsUnusual = Null;

  /// Takes what a device, a dtype, a tensor or other options say.
  void add(FunctionBuilder &B, const clang::Expr *Argument);
  void override(FunctionBuilder &B, const Options &With);
  void store(FunctionBuilder &B, Operand Address) const;
};

class Tensor {
public:
  /// The words of the record. Sizes and strides count elements.
  enum Field : uint8_t {
    Data,     ///< The start of the storage.
    Owners,   ///< Points to the number of tensors that share the storage.
    Storage,  ///< A Backing.
    Capacity, ///< Of the storage.
    Device,
    Index,
    DType,
    IsPinned,
    Offset,
    Count,
    IsContiguous,
    Dimensions,
    Sizes,
    Strides = Sizes + 8,
    Words = Strides + 8,
  };
  enum Backing : uint8_t { NotYet, Modelled, FromBlob };

  Tensor(FunctionBuilder &B, Operand Record) : B(B), Record(Record) {}
  /// The one whose Tensor object is at Address.
  static Tensor at(FunctionBuilder &B, Operand Address);
  /// Nothing is known of it yet.
  static Tensor make(FunctionBuilder &B);

  Operand get(Field Which) const;
  void set(Field Which, Operand To) const;
  /// The address of one of Sizes or Strides.
  Operand entry(Field List, Operand Axis) const;
  /// Copies the words from First up to End.
  void take(const Tensor &From, Field First, Field End) const;
  Options options() const;
  void setOptions(const Options &From) const;

  /// The number of dimensions if the path proves it and it fits, or else -1.
  Operand knownDimensions() const;
  /// A constant that counts from the front, or else -1.
  Operand axis(Operand Written) const;
  /// Derives Count, and the strides of a contiguous tensor, from its sizes.
  void settle() const;
  /// Gives it memory of its own, which its last owner frees.
  void allocate(bool IsWritten) const;
  /// Gives a tensor that came from unseen code some memory, on its device.
  void ensureStorage() const;
  /// What data_ptr gives. A void Element stands for the tensor's dtype.
  Operand data(clang::QualType Element) const;
  void retain() const;
  void release() const;
  /// Unseen code may have written to the storage, and may keep it alive.
  void expose() const;
  /// Call reads or writes its elements, on the current stream of its device.
  void queue(llvm::StringRef Intrinsic, const LibraryCall &Call) const;

  FunctionBuilder &B;
  Operand Record;

private:
  Operand space() const;
};

// TorchValues.cpp
std::optional<Operand> modelValue(FunctionBuilder &B, const LibraryCall &Call);
// TorchStreams.cpp
std::optional<Operand> modelStreams(FunctionBuilder &B,
                                    const LibraryCall &Call);
// TorchOperations.cpp
/// A call that makes a tensor: a factory, a view or a conversion.
std::optional<Operand> modelOperation(FunctionBuilder &B,
                                      const LibraryCall &Call);

} // namespace cublas_lint::frontend::torch

#endif // CUBLAS_LINT_FRONTEND_LIBRARIES_TORCH_H
