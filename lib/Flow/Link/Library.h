// What the functions of libc, C++ and CUDA do to memory and streams.

#ifndef CUBLAS_LINT_FLOW_LINK_LIBRARY_H
#define CUBLAS_LINT_FLOW_LINK_LIBRARY_H

#include "IR/IR.h"

#include "llvm/ADT/StringRef.h"

namespace cublas_lint::flow {

enum class Behaviour : uint8_t {
  Allocates, ///< Returns the memory, or stores it at Pointer.
  AllocatesPitched,
  Reallocates,
  Frees,
  Copies,
  CopiesRows,
  SetsBytes,
  Registers,
  Unregisters,
  MapsToDevice,
  FindsSymbol,
  DescribesPointer,
  CreatesStream, ///< Source is the argument with its flags.
  CreatesEvent,
  RecordsEvent,
  WaitsForEvent,
  Synchronizes, ///< With the stream or event Stream, or with everything.
  Polls,
  SelectsDevice,
  StartsCapture,
  ReturnsInput,
  ScansInput,
  Inspects, ///< Only reads its arguments.
  Resizes,
  Fills,
  FindsEntry,
  Unshares,
  Forgets,
  Escapes,
};

/// The numbers are those of arguments, or None.
struct Model {
  Behaviour Does;
  Space Where = Space::Unknown;
  int8_t Pointer = None, Source = None, Size = None, Count = None,
         Stream = None;
  bool Zeroes = false;
  bool IsMapped = false; ///< The memory comes with contents.
  bool UsesGpu = false;  ///< It is ordered with the GPU's work.
};

const Model *findModel(llvm::StringRef Name);
/// A function of the CUDA toolkit whose int-sized result is 0 on success.
bool isToolkitCall(llvm::StringRef Name);
/// A system function that knows nothing of the GPU, and so waits for nothing.
bool isHostLibraryCall(llvm::StringRef Name);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_LIBRARY_H
