// Follows the contents of buffers through copies, and collects what the
// program's own indexing shows of how they are laid out.
//
// Inside nested loops, the address that one instruction touches on the first
// turn is compared with those on the second turn of each loop. For
// `a[i*cols + j]` the differences are `cols` elements and one element: the
// rows are `cols` apart. In a kernel, the factors of threadIdx and blockIdx in
// the address say the same.

#ifndef CUBLAS_LINT_CHECKS_LAYOUT_MATRICES_H
#define CUBLAS_LINT_CHECKS_LAYOUT_MATRICES_H

#include "Checks/Wording.h"

#include <map>

namespace cublas_lint::checks {

/// One filling of a buffer, and all copies of it.
using MatrixId = uint32_t;

/// How far an address moves with one index, and how many values that index has.
struct IndexStep {
  Polynomial Bytes;
  std::optional<Polynomial> Count;
};

/// How one instruction, or one type, steps through a matrix.
struct Indexing {
  MatrixId Of = 0;
  Site Where = 0;
  Polynomial Start;
  llvm::SmallVector<IndexStep, 3> Steps;
  enum class Use : uint8_t { Read, Write, Type } Kind = Use::Read;
  /// The run of the innermost loop, or of the kernel, that it is part of.
  int64_t Nest = 0;
  /// A write's values depend on the position; a read's loop does more with the
  /// indices than visit each element.
  bool DependsOnPosition = false;
  flow::Conditions Path; ///< On which it was seen.
};

class Matrices {
public:
  /// What the memory holds on this path.
  MatrixId in(const flow::State &Path, flow::RegionId Memory);
  /// The memory gets new contents.
  MatrixId renew(flow::State &Path, flow::RegionId Memory, Site By);
  void copy(const flow::Moment &At, Value To, Value From);
  /// cuBLAS has seen it, so that a later store starts another matrix.
  void seal(MatrixId Id) { Sealed.insert(Id); }

  void access(const flow::Moment &At, const flow::ElementAccess &Use);
  void call(const flow::Moment &At, const flow::ExternalCall &Call);
  /// Whether to run the kernel that call() has just been shown.
  bool wantsKernel() const { return Kernel.has_value(); }

  /// Every indexing of the matrix.
  llvm::SmallVector<const Indexing *> indexings(MatrixId Id) const;
  /// False where the order of the elements cannot matter to the program: it
  /// fills them at random, or treats each alike.
  bool showsLayout(const Indexing &Use) const;

private:
  /// The first turn's access, to compare later ones with.
  struct FirstAccess {
    size_t Index = 0; ///< In Indexings.
    Value Stored;
    bool IsRandom = false;
    llvm::SmallVector<int64_t, 4> Loops; ///< When each started.
  };
  struct Launch {
    llvm::SmallVector<Polynomial> Sizes;
    /// What the buffers that it writes held before.
    std::map<flow::RegionId, MatrixId> Overwritten;
    int64_t Started = 0;
  };

  void launch(const flow::Moment &At, const flow::ExternalCall &Call);
  FirstAccess begin(const flow::Moment &At, const flow::ElementAccess &Use);
  void addThreadSteps(flow::Algebra &Math, Indexing &To) const;
  MatrixId original(MatrixId Id) const;

  /// By region, what it held before, and the site that renewed it.
  std::map<std::tuple<flow::RegionId, MatrixId, Site>, MatrixId> Numbers;
  /// A kernel that updates a matrix in place keeps its layout.
  llvm::DenseMap<MatrixId, MatrixId> UpdateOf;
  llvm::DenseSet<MatrixId> Sealed;
  std::vector<Indexing> Indexings;
  /// By region and stack of sites.
  std::map<std::vector<uint32_t>, FirstAccess> Firsts;
  std::optional<Launch> Kernel;
  llvm::DenseMap<Site, unsigned> KernelRuns;
  int64_t LatestRandom = -1; ///< By the clock.
};

} // namespace cublas_lint::checks

#endif // CUBLAS_LINT_CHECKS_LAYOUT_MATRICES_H
