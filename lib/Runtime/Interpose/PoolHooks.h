// Learns of the blocks that memory pools hand out, with no rebuild of the
// program. Each pool is reached in its own way; docs/runtime-internals.md
// compares them.

#ifndef CUBLAS_LINT_RUNTIME_INTERPOSE_POOLHOOKS_H
#define CUBLAS_LINT_RUNTIME_INTERPOSE_POOLHOOKS_H

namespace cublas_lint::runtime {

/// Does nothing unless PyTorch is loaded. Called whenever it may just have
/// been: when Python loads an extension module, and when a CUDA runtime starts.
void attachToPyTorch();

/// Called, with the GIL held, when Python is about to start the extension
/// module whose entry point is \p InitFunction.
void attachToCuPy(const char *InitFunction);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_INTERPOSE_POOLHOOKS_H
