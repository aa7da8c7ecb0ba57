// The bytes that an operand covers, and whether two operands share any.

#ifndef CUBLAS_LINT_RUNTIME_MEMORY_FOOTPRINT_H
#define CUBLAS_LINT_RUNTIME_MEMORY_FOOTPRINT_H

#include <cstdint>

namespace cublas_lint::runtime {

/// Count things, Step bytes apart. Step is not negative.
struct Progression {
  int64_t Count = 1, Step = 0;

  int64_t reach() const { return (Count - 1) * Step; }
};

/// A batch of matrices, each made of runs of RunBytes bytes.
struct Footprint {
  int64_t Begin, RunBytes;
  Progression Runs, Batch;

  int64_t matrixBytes() const { return Runs.reach() + RunBytes; }
  int64_t end() const { return Begin + Batch.reach() + matrixBytes(); }
};

/// True only if a byte is in both. Columns and batches may interleave without
/// sharing one; after some thousand steps of such a search the answer is no.
bool overlap(const Footprint &First, const Footprint &Second);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_MEMORY_FOOTPRINT_H
