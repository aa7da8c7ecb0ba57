// Wraps the driver's functions that allocate and free memory, capture streams,
// and make and launch graphs. A program reaches the driver by linking to it, by
// dlsym, or by cuGetProcAddress, as the CUDA runtime does; each way leads to a
// wrapper.

#ifndef CUBLAS_LINT_RUNTIME_INTERPOSE_DRIVERHOOKS_H
#define CUBLAS_LINT_RUNTIME_INTERPOSE_DRIVERHOOKS_H

#include <string_view>

namespace cublas_lint::runtime {

bool isHooked(std::string_view Symbol);

/// What to give a program that looked up \p Name and would have got \p Found.
void *hookFor(std::string_view Name, void *Found);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_INTERPOSE_DRIVERHOOKS_H
