// The few declarations of CUDA, cuBLAS and libc that generated projects use.
// The real headers would take longer to parse than the programs to analyse.
#pragma once

using size_t = decltype(sizeof 0);
using cublasHandle_t = struct cublasContext *;
using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;
enum cudaError_t { cudaSuccess };
enum cublasStatus_t { CUBLAS_STATUS_SUCCESS };
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T };
enum cublasPointerMode_t {
  CUBLAS_POINTER_MODE_HOST,
  CUBLAS_POINTER_MODE_DEVICE
};
enum { cudaStreamNonBlocking = 1, cudaMemAttachGlobal = 1 };

extern "C" {
[[noreturn]] void abort();
[[noreturn]] void exit(int);
int rand();
int abs(int);
void *calloc(size_t, size_t);

cudaError_t cudaMalloc(void **, size_t);
cudaError_t cudaMallocManaged(void **, size_t, unsigned);
cudaError_t cudaHostRegister(void *, size_t, unsigned);
cudaError_t cudaFree(void *);
cudaError_t cudaMemset(void *, int, size_t);
cudaError_t cudaMemsetAsync(void *, int, size_t, cudaStream_t);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *, unsigned);
cudaError_t cudaStreamSynchronize(cudaStream_t);
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned);
cudaError_t cudaEventCreate(cudaEvent_t *);
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t);

cublasStatus_t cublasCreate_v2(cublasHandle_t *);
cublasStatus_t cublasDestroy_v2(cublasHandle_t);
cublasStatus_t cublasSetStream_v2(cublasHandle_t, cudaStream_t);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t, cublasPointerMode_t);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t, cublasPointerMode_t *);
cublasStatus_t cublasSscal_v2(cublasHandle_t, int, const float *, float *, int);
cublasStatus_t cublasSgemv_v2(cublasHandle_t, cublasOperation_t, int, int,
                              const float *, const float *, int, const float *,
                              int, const float *, float *, int);
}

#define OK(call) ((call) ? abort() : void())

// Each gives its argument back, in a library that the linter cannot see.
__attribute__((const)) bool sameConst(bool);
__attribute__((pure)) bool samePure(bool);
bool same(bool);
