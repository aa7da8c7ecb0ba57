// The types that the generated "Api/Routines.inc" needs. That file invokes
//
//   CUBLAS_ROUTINE(Index, Symbol, ReturnType, (Parameters), (Arguments))
//
// for each exported routine, and then undefines the macro. Index is the place
// in routines(). Every pointer, handle and stream is a `void *`, and every
// enumeration an `int`, so no CUDA header is needed.
#ifndef CUBLAS_LINT_API_ABI_H
#define CUBLAS_LINT_API_ABI_H

#include <cstddef>
#include <cstdint>

namespace cublas_lint::api {

/// Passed by value as cuComplex is.
struct alignas(8) ComplexFloat {
  float Real, Imaginary;
};

/// Passed by value as cuDoubleComplex is.
struct alignas(16) ComplexDouble {
  double Real, Imaginary;
};

} // namespace cublas_lint::api

#endif
