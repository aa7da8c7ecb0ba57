// Defines __NVCC__ in the project's own files only. Thrust, CUB and libcu++
// would take it as leave to use nvcc's built-ins, which Clang lacks.

#ifndef CUBLAS_LINT_DRIVER_PARSING_NVCCMACRO_H
#define CUBLAS_LINT_DRIVER_PARSING_NVCCMACRO_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace cublas_lint::driver {

/// From now on, __NVCC__ is undefined while Source is in a system header.
void hideNvccFromSystemHeaders(clang::Preprocessor &Source);

} // namespace cublas_lint::driver

#endif // CUBLAS_LINT_DRIVER_PARSING_NVCCMACRO_H
