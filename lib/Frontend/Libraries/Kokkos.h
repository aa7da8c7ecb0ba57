// Kokkos::View, as a pointer, a count of owners, its dynamic extents and the
// strides that its type leaves open. All of that is in the object, which
// Kokkos's functions take as const, so they leave it known.

#ifndef CUBLAS_LINT_FRONTEND_LIBRARIES_KOKKOS_H
#define CUBLAS_LINT_FRONTEND_LIBRARIES_KOKKOS_H

#include "Frontend/Libraries/Models.h"

namespace cublas_lint::frontend {

struct KokkosView {
  enum Word : uint8_t { Data, Owners, Extents };
  using Numbers = llvm::SmallVector<Operand, 2>;

  clang::QualType Element;
  flow::Space Where = flow::Space::Unknown;
  llvm::StringRef Layout;
  size_t DynamicRank = 0;
  llvm::SmallVector<int64_t, 2> FixedExtents; ///< They follow the dynamic ones.
  /// One for each axis of a LayoutStride. Otherwise only that of the second
  /// fastest axis, which may be padded, if the object has room for it.
  size_t KeptStrides = 0;
  Operand Self;

  size_t rank() const { return DynamicRank + FixedExtents.size(); }
  int64_t words() const {
    return Extents + static_cast<int64_t>(DynamicRank + KeptStrides);
  }
  bool isStrided() const { return Layout == "LayoutStride"; }
  Operand data(FunctionBuilder &B) const;
  Operand owners(FunctionBuilder &B) const;
  Operand extent(FunctionBuilder &B, size_t Axis) const;
  Operand product(FunctionBuilder &B, size_t First, size_t End) const;
  Operand stride(FunctionBuilder &B, size_t Axis) const;
  /// With no Strides, its elements lie side by side.
  void setShape(FunctionBuilder &B, llvm::ArrayRef<Operand> Lengths,
                llvm::ArrayRef<Operand> Strides = {}) const;
  /// Gives it memory of its own, for the shape that it has.
  void allocate(FunctionBuilder &B) const;
  /// Tells the checks how its elements lie, if it is a matrix.
  void announce(FunctionBuilder &B) const;
};

std::optional<KokkosView> kokkosViewOf(FunctionBuilder &B, clang::QualType T);
// KokkosFunctions.cpp
LibraryModel modelKokkosFunction;

} // namespace cublas_lint::frontend

#endif // CUBLAS_LINT_FRONTEND_LIBRARIES_KOKKOS_H
