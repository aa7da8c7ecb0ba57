// The shim's own declarations of CUPTI's structures agree with CUPTI's headers.
// REQUIRES: cupti-headers
// RUN: %compile -I %root/lib -fsyntax-only %s
#include "Runtime/Deep/Cupti.h"

#include <cupti.h>

using namespace cublas_lint::runtime::cupti;

#define SAME(Ours, Member, Theirs, member)                                     \
  static_assert(offsetof(Ours, Member) == offsetof(Theirs, member) &&          \
                sizeof(Ours::Member) == sizeof(Theirs::member))

static_assert(DriverDomain == CUPTI_CB_DOMAIN_DRIVER_API && OnEntry == CUPTI_API_ENTER);
SAME(CallbackData, Site, CUpti_CallbackData, callbackSite);
SAME(CallbackData, FunctionName, CUpti_CallbackData, functionName);
SAME(CallbackData, Parameters, CUpti_CallbackData, functionParams);
SAME(CallbackData, Result, CUpti_CallbackData, functionReturnValue);
SAME(Allocate, Bytes, cuMemAlloc_v2_params, bytesize);
SAME(Allocate, Stream, cuMemAllocAsync_params, hStream);
SAME(AllocateFromPool, Stream, cuMemAllocFromPoolAsync_params, hStream);
SAME(AllocatePitch, Pitch, cuMemAllocPitch_v2_params, pPitch);
SAME(AllocatePitch, Rows, cuMemAllocPitch_v2_params, Height);
SAME(Copy, Stream, cuMemcpyAsync_params, hStream);
SAME(Copy, To, cuMemcpyHtoDAsync_v2_params, dstDevice);
SAME(Copy, From, cuMemcpyDtoHAsync_v2_params, srcDevice);
SAME(Copy, Bytes, cuMemcpyDtoDAsync_v2_params, ByteCount);
SAME(Fill, Count, cuMemsetD8Async_params, N);
SAME(Fill, Stream, cuMemsetD32Async_params, hStream);
SAME(Fill, Count, cuMemsetD16_v2_params, N);
SAME(Fill2D, Height, cuMemsetD2D8_v2_params, Height);
SAME(Fill2D, Stream, cuMemsetD2D32Async_params, hStream);
SAME(Launch, Stream, cuLaunchKernel_params, hStream);
SAME(Launch, Arguments, cuLaunchKernel_params, kernelParams);
SAME(Launch, Arguments, cuLaunchCooperativeKernel_params, kernelParams);
SAME(LaunchEx, Kernel, cuLaunchKernelEx_params, f);
SAME(LaunchEx, Arguments, cuLaunchKernelEx_params, kernelParams);
SAME(LaunchConfiguration, Stream, CUlaunchConfig, hStream);
SAME(Handles, Second, cuEventRecord_params, hStream);
SAME(Handles, Second, cuStreamWaitEvent_params, hEvent);
