// What the shim and cublas-confirm agree on. docs/runtime-formats.md describes
// the log.

#ifndef CUBLAS_LINT_RUNTIME_PROTOCOL_H
#define CUBLAS_LINT_RUNTIME_PROTOCOL_H

namespace cublas_lint::runtime {

inline constexpr const char *LogFormat = "cublas-shim-log";
inline constexpr unsigned LogVersion = 1;

inline constexpr const char *LogVariable = "CUBLAS_SHIM_LOG";
inline constexpr const char *OnFaultVariable = "CUBLAS_SHIM_ON_FAULT";
inline constexpr const char *PageableVariable = "CUBLAS_SHIM_PAGEABLE_ACCESS";
inline constexpr const char *NanVariable = "CUBLAS_SHIM_NAN";
inline constexpr const char *PoolsVariable = "CUBLAS_SHIM_POOLS";
/// The path of a log that cublas-confirm will finish with an "end" record.
inline constexpr const char *LaunchedVariable = "CUBLAS_SHIM_LAUNCHED";
inline constexpr const char *CuptiVariable = "CUBLAS_SHIM_CUPTI";
/// The driver's own: naming the shim here turns the deep checks on.
inline constexpr const char *InjectionVariable = "CUDA_INJECTION64_PATH";

/// The checks that a run can report, under the names that cublas-lint gives
/// them.
namespace check {
inline constexpr const char *AliasedOutput = "cublas-aliased-output";
inline constexpr const char *BufferOverrun = "cublas-buffer-overrun";
inline constexpr const char *CharArgument = "cublas-char-argument";
inline constexpr const char *DevicePointer = "cublas-device-pointer";
inline constexpr const char *DeviceSymbol = "cublas-device-symbol";
inline constexpr const char *GraphCapture = "cublas-graph-capture";
inline constexpr const char *HandleChurn = "cublas-handle-churn";
inline constexpr const char *HandleLifetime = "cublas-handle-lifetime";
inline constexpr const char *HostPointer = "cublas-host-pointer";
inline constexpr const char *InvalidArgument = "cublas-invalid-argument";
inline constexpr const char *Misaligned = "cublas-misaligned";
inline constexpr const char *MissingSync = "cublas-missing-sync";
inline constexpr const char *NonFinite = "cublas-non-finite"; // Run time only.
inline constexpr const char *PitchIgnored = "cublas-pitch-ignored";
inline constexpr const char *PointerMode = "cublas-pointer-mode";
inline constexpr const char *SharedHandle = "cublas-shared-handle";
inline constexpr const char *SizeOverflow = "cublas-size-overflow";
inline constexpr const char *StatusType = "cublas-status-type";
inline constexpr const char *StreamOrder = "cublas-stream-order";
inline constexpr const char *TypeMismatch = "cublas-type-mismatch";
inline constexpr const char *UncheckedStatus = "cublas-unchecked-status";
inline constexpr const char *UninitializedRead = "cublas-uninitialized-read";
inline constexpr const char *UseAfterFree = "cublas-use-after-free";
inline constexpr const char *WorkspaceReset = "cublas-workspace-reset";
inline constexpr const char *WrongDevice = "cublas-wrong-device";
} // namespace check

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_PROTOCOL_H
