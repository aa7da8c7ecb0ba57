// What the functions of CUDA, libc, OpenACC and OpenMP do to memory, streams
// and devices. The data is generated from the tables in models/.
#ifndef CUBLAS_LINT_API_MODELS_H
#define CUBLAS_LINT_API_MODELS_H

#include "Api/Api.h"

namespace cublas_lint::api {

/// The comments name the members of Model that each behaviour reads.
enum class Behaviour : uint8_t {
  /// Writes only to what it is given, and does not wait for the GPU.
  Nothing,
  /// The same, but it may wait for the GPU or order its streams.
  MayWait,

  /// Size * Count bytes, returned or stored at Pointer. The pool Source, or the
  /// Side that Flags gives, replaces Where.
  Allocates,
  AllocatesPitched, ///< Count rows of Size bytes; the pitch goes to Source.
  Reallocates,
  Frees,
  Copies, ///< Size bytes from Source to Pointer.
  CopiesRows,
  SetsBytes, ///< Size elements at Pointer become Source.
  Registers,
  Unregisters,
  MapsToDevice,     ///< *Pointer = the GPU's address of Source.
  FindsSymbol,      ///< *Pointer = the address of the __device__ Source.
  DescribesPointer, ///< *Pointer = the attributes of Source.
  /// *Pointer = a pool with the properties Source, or else a device's own.
  CreatesPool,

  CreatesStream, ///< At Pointer, with Flags.
  DestroysStream,
  CreatesEvent,
  RecordsEvent,  ///< The event Source, on Stream.
  WaitsForEvent, ///< Stream waits for the event Source.
  Synchronizes,  ///< With the stream or event Stream, or with everything.
  Polls,
  Enqueues, ///< Work on Stream that may touch all that it is given.

  SelectsDevice, ///< Device, or one that is not known.
  GetsDevice,
  CountsDevices,
  ResetsDevice,
  /// *Pointer = the attribute Flags of a device, or else all its properties.
  DescribesDevice,
  /// Lets the current GPU use the memory of Device, or any GPU that of any.
  SharesMemory,

  StartsCapture, ///< Of Stream, in the mode Flags.
  EndsCapture,   ///< Of Stream; *Pointer = the graph.
  AsksAboutCapture,
  CopiesGraph, ///< *Pointer = the graph Source, or its executable form.
  EditsGraph,  ///< A graph may come to use other memory.
  LaunchesGraph,

  Locks, ///< A mutex of the host's threads.
  Unlocks,

  ReturnsInput, ///< Any value that the program's user likes.
  ScansInput,   ///< Stores such values.
  /// Tells a thread or process which of several it is, counting from 0.
  NumbersWorker,
  Inspects, ///< Only reads its arguments, to print or explain them.
  /// The result depends only on the arguments and on what they point to.
  Pure,
  UpperCase,
  LowerCase,
  Absolute,
  Escapes, ///< Keeps Pointer for later.

  /// Returns a cuBLAS handle that the library keeps and reuses. Unless Flags is
  /// false, it is bound to the library's current stream.
  LendsHandle,
  LendsQueue, ///< Returns the stream of the queue whose number is Source.
  RebindsQueue,
  NamesHost,   ///< Returns the number that stands for the host as a Device.
  NamesThread, ///< Returns the identity of the calling thread.

  // Only for the intrinsics of IR.h, which describes them.
  Resizes,
  StatesType,
  Fills,
  FindsEntry,
  Unshares,
  Forgets,
  Locates,
  StatesRows,
  StatesStep,
  BeginsThreads,
  EndsThreads,
  Proves,
  MakesDeviceCopy,
  FreesDeviceCopy,
  FindsDeviceCopy,
  QueuesRead,
  QueuesWrite,
  LendsCurrentStream,
  LendsPoolStream,
  SelectsStream,
  StatesDevice,
};

/// Where memory is. Shared is pinned or managed: valid on both sides.
enum class Side : uint8_t { Unknown, Host, Device, Shared };

struct Model {
  Behaviour Does = Behaviour::Nothing;
  Side Where = Side::Unknown;
  /// The positions of the arguments that play these roles.
  int8_t Pointer = NoParameter, Source = NoParameter, Size = NoParameter,
         Count = NoParameter, Stream = NoParameter, Flags = NoParameter,
         Device = NoParameter;
  int8_t Direction = NoParameter; ///< A cudaMemcpyKind.
  int8_t ElementBytes = 1;        ///< The unit of Size.
  bool Zeroes = false;
  bool HasContents = false;   ///< The memory that it gives is already written.
  bool IsReplaceable = false; ///< It gets its memory from operator new.
  bool UsesGpu = false;       ///< It is ordered with the GPU's work.
  bool ReturnsStatus = false; ///< A result of int's size is 0 on success.
  bool ReadsEnvironment = false; ///< So its result is the user's choice.
  bool ReadsStream = false;      ///< Which is its first argument.
  /// It assigns to none of them, although it takes them by reference.
  bool CopiesArguments = false;
  /// Of a pure function: another one, which is true exactly when this is not.
  const char *Opposite = nullptr;
};

/// A function as the program declares it.
struct Declaration {
  std::string_view Name; ///< Qualified, without template arguments.
  size_t Parameters = 0;
  bool HasCLinkage = false;
  bool IsSystem = false; ///< A system or toolkit header declares it.
};

/// Null for a function of the program's own, or of an unknown library.
const Model *findModel(const Declaration &Function);
/// Whether this is the name that a CUDA function gets in a file that is
/// compiled with the per-thread default stream.
bool usesPerThreadStream(std::string_view Name);

} // namespace cublas_lint::api

#endif
