#include "Flow/Link/Library.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace cublas_lint::flow {

// NOLINTNEXTLINE(readability-function-size): it is a table.
static llvm::StringMap<Model> buildModels() {
  using enum Behaviour;
  llvm::StringMap<Model> Models;
  const auto Add = [&](llvm::StringRef Names, Model Shared) {
    for (const llvm::StringRef Name : llvm::split(Names, ","))
      Models[Name.trim()] = Shared;
  };
  Add("malloc, valloc, pvalloc, alloca, operator new, operator new[], "
      "operator_new, _mm_malloc, mkl_malloc, MKL_malloc, fftw_malloc, "
      "fftwf_malloc",
      {Allocates, Space::Host, None, None, 0});
  Add("aligned_alloc, memalign", {Allocates, Space::Host, None, None, 1});
  Add("calloc", {.Does = Allocates,
                 .Where = Space::Host,
                 .Size = 1,
                 .Count = 0,
                 .Zeroes = true});
  Add("posix_memalign", {Allocates, Space::Host, 0, None, 2});
  Add("cudaMalloc, cudaMallocAsync, cudaMallocFromPoolAsync, cuMemAlloc, "
      "cuMemAllocAsync, cuMemAllocFromPoolAsync, cuMemAddressReserve",
      {Allocates, Space::Device, 0, None, 1});
  Add("cudaMallocHost, cudaHostAlloc, cudaMallocManaged, cuMemAllocHost, "
      "cuMemHostAlloc, cuMemAllocManaged",
      {Allocates, Space::Shared, 0, None, 1});
  Add("cudaMalloc3D, cudaGraphicsResourceGetMappedPointer, "
      "cuGraphicsResourceGetMappedPointer, cudaIpcOpenMemHandle, "
      "cuIpcOpenMemHandle, "
      "cudaExternalMemoryGetMappedBuffer, cuModuleGetGlobal",
      {.Does = Allocates,
       .Where = Space::Device,
       .Pointer = 0,
       .IsMapped = true});
  Add("mmap, mmap64",
      {.Does = Allocates, .Where = Space::Host, .Size = 1, .IsMapped = true});
  Add(intrinsic::Allocate, {.Does = Allocates, .Source = 1, .Size = 0});
  Add("cudaMallocPitch, cuMemAllocPitch",
      {AllocatesPitched, Space::Device, 0, 1, 2, 3});
  Add("realloc", {Reallocates, Space::Host, None, 0, 1});
  Add("free, operator delete, operator delete[], operator_delete, _mm_free, "
      "mkl_free, MKL_free, fftw_free, fftwf_free",
      {Frees, Space::Unknown, 0});
  Add(intrinsic::Release, {Frees, Space::Unknown, 0});
  Add("cudaFree, cudaFreeHost, cuMemFree, cuMemFreeHost",
      {.Does = Frees, .Pointer = 0, .UsesGpu = true});
  Add("cudaFreeAsync, cuMemFreeAsync",
      {.Does = Frees, .Pointer = 0, .Stream = 1, .UsesGpu = true});

  Add("memcpy, memmove", {Copies, Space::Host, 0, 1, 2});
  Add(intrinsic::Copy, {Copies, Space::Unknown, 0, 1, 2});
  Add("cudaMemcpy, cuMemcpy, cuMemcpyHtoD, cuMemcpyDtoH, cuMemcpyDtoD",
      {.Does = Copies, .Pointer = 0, .Source = 1, .Size = 2, .UsesGpu = true});
  Add("cudaMemcpyAsync", {.Does = Copies,
                          .Pointer = 0,
                          .Source = 1,
                          .Size = 2,
                          .Stream = 4,
                          .UsesGpu = true});
  Add("cuMemcpyAsync, cuMemcpyHtoDAsync, cuMemcpyDtoHAsync, cuMemcpyDtoDAsync",
      {.Does = Copies,
       .Pointer = 0,
       .Source = 1,
       .Size = 2,
       .Stream = 3,
       .UsesGpu = true});
  Add("cudaMemcpy2D",
      {.Does = CopiesRows, .Pointer = 0, .Source = 2, .UsesGpu = true});
  Add("cudaMemcpy2DAsync", {.Does = CopiesRows,
                            .Pointer = 0,
                            .Source = 2,
                            .Stream = 7,
                            .UsesGpu = true});
  Add("memset", {SetsBytes, Space::Host, 0, 1, 2});
  Add("cudaMemset", {.Does = SetsBytes,
                     .Pointer = 0,
                     .Source = 1,
                     .Size = 2,
                     .UsesGpu = true});
  Add("cudaMemsetAsync", {.Does = SetsBytes,
                          .Pointer = 0,
                          .Source = 1,
                          .Size = 2,
                          .Stream = 3,
                          .UsesGpu = true});

  Add("cudaHostRegister, cuMemHostRegister", {Registers, Space::Shared, 0});
  Add("cudaHostUnregister, cuMemHostUnregister", {Unregisters, Space::Host, 0});
  Add("cudaHostGetDevicePointer, cuMemHostGetDevicePointer",
      {MapsToDevice, Space::Shared, 0, 1});
  Add("cudaGetSymbolAddress", {FindsSymbol, Space::Device, 0, 1});
  Add("cudaPointerGetAttributes", {DescribesPointer, Space::Unknown, 0, 1});

  Add("cudaStreamCreate", {CreatesStream, Space::Unknown, 0});
  Add("cudaStreamCreateWithFlags, cudaStreamCreateWithPriority, "
      "cuStreamCreate, cuStreamCreateWithPriority",
      {CreatesStream, Space::Unknown, 0, 1});
  Add("cudaEventCreate, cudaEventCreateWithFlags, cuEventCreate",
      {CreatesEvent, Space::Unknown, 0});
  Add("cudaEventRecord, cudaEventRecordWithFlags, cuEventRecord",
      {.Does = RecordsEvent, .Source = 0, .Stream = 1});
  Add("cudaStreamWaitEvent, cuStreamWaitEvent",
      {.Does = WaitsForEvent, .Source = 1, .Stream = 0});
  Add("cudaStreamSynchronize, cudaEventSynchronize, cuStreamSynchronize, "
      "cuEventSynchronize",
      {.Does = Synchronizes, .Stream = 0});
  Add("cudaDeviceSynchronize, cudaThreadSynchronize, cuCtxSynchronize",
      {Synchronizes});
  Add("cudaStreamQuery, cudaEventQuery, cuStreamQuery, cuEventQuery", {Polls});
  Add("cudaSetDevice, cudaDeviceReset, cuCtxSetCurrent, cuCtxPushCurrent, "
      "cuCtxCreate",
      {SelectsDevice});
  Add("cudaStreamBeginCapture, cudaStreamBeginCaptureToGraph, "
      "cuStreamBeginCapture",
      {StartsCapture});

  Add("rand, random, atoi, atol, atoll, strtol, strtoll, strtoul, strtoull, "
      "std::stoi, std::stol, std::stoll, std::stoul, std::stoull",
      {ReturnsInput});
  Add("scanf, fscanf, sscanf, std::basic_istream::operator>>", {ScansInput});
  Add("printf, fprintf, puts, fputs, fwrite, memcmp, strcmp, strncmp, strlen, "
      "std::basic_ostream::operator<<, std::operator<<, "
      "cudaGetLastError, cudaPeekAtLastError, cudaGetErrorString, "
      "cudaGetErrorName, cudaStreamDestroy, cudaEventDestroy, "
      "cudaMemAdvise, cudaMemPrefetchAsync",
      {Inspects});

  Add(intrinsic::Resize, {Resizes, Space::Unknown, 0, None, 1});
  Add(intrinsic::Fill, {Fills, Space::Unknown, 0, 1, 2});
  Add(intrinsic::Entry, {FindsEntry, Space::Host, 0, 1, 2});
  Add(intrinsic::Unshare, {Unshares, Space::Host, 0});
  Add(intrinsic::Forget, {Forgets, Space::Unknown, 0});
  Add(intrinsic::Escape, {Escapes, Space::Unknown, 0});
  return Models;
}

const Model *findModel(llvm::StringRef Name) {
  static const llvm::StringMap<Model> Models = buildModels();
  // The headers rename functions by version and by the default stream in use.
  Name.consume_front("__builtin_");
  for (const llvm::StringRef Suffix : {"_ptds", "_ptsz", "_v2", "_v3", "_v4"})
    Name.consume_back(Suffix);
  const auto Found = Models.find(Name);
  return Found == Models.end() ? nullptr : &Found->second;
}

bool isToolkitCall(llvm::StringRef Name) {
  return llvm::any_of(
      std::initializer_list<llvm::StringRef>{"cu", "cuda", "curand", "cusolver",
                                             "cusparse", "cudnn", "cufft",
                                             "cutensor", "nccl"},
      [&](llvm::StringRef Prefix) {
        return Name.size() > Prefix.size() && Name.starts_with(Prefix) &&
               llvm::isUpper(Name[Prefix.size()]);
      });
}

bool isHostLibraryCall(llvm::StringRef Name) {
  if (Name.contains("::"))
    return Name.starts_with("std::") || Name.starts_with("__");
  // libc's names are in lower case, unlike those of CUDA's libraries and MPI.
  return llvm::none_of(Name, llvm::isUpper) &&
         !Name.contains_insensitive("sync") && !Name.starts_with("magma");
}

} // namespace cublas_lint::flow
