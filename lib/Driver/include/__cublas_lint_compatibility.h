/* Included first in every file: what nvcc and older toolkits provide, and Clang
   with today's headers does not. */
#ifndef __CUBLAS_LINT_COMPATIBILITY_H
#define __CUBLAS_LINT_COMPATIBILITY_H

#include <__cublas_lint_stand_ins.h>

#if __CUBLAS_LINT_CUDA_MAJOR >= 13
#define cudaThreadExit cudaDeviceReset
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadSynchronize cudaDeviceSynchronize
#endif

#ifdef __CUDA__

/* A third of the time for Clang's CUDA headers goes to fetching textures, which
   only device code does. */
#if defined(__CUBLAS_LINT_SKIPS_BODIES) && __cplusplus >= 201103L
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
#define __nv_tex_surf_handler(...)
#endif

#define __CUBLAS_LINT_IN_WRAPPER
#include <__clang_cuda_runtime_wrapper.h>
#undef __CUBLAS_LINT_IN_WRAPPER

/* nvcc's own first header brings these. */
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ __CUBLAS_LINT_CUDA_MAJOR
#define __CUDACC_VER_MINOR__ __CUBLAS_LINT_CUDA_MINOR
#define __CUDACC_VER_BUILD__ 0
#endif

#if __cplusplus >= 201103L
/* Templates, so that any min or max of the program's own is preferred. */
template <class _A, class _B,
          bool = (__is_arithmetic(_A) || __is_enum(_A)) &&
                 (__is_arithmetic(_B) || __is_enum(_B))>
struct __cublas_lint_number {};
template <class _A, class _B> struct __cublas_lint_number<_A, _B, true> {
  typedef decltype(_A() + _B()) type;
};
template <class _A, class _B>
__host__ inline typename __cublas_lint_number<_A, _B>::type min(_A __a,
                                                                _B __b) {
  return __b < __a ? __b : __a;
}
template <class _A, class _B>
__host__ inline typename __cublas_lint_number<_A, _B>::type max(_A __a,
                                                                _B __b) {
  return __a < __b ? __b : __a;
}
#endif

/* Loads and stores with a cache hint. */
template <class _T> __device__ _T __ldca(const _T *);
template <class _T> __device__ _T __ldcg(const _T *);
template <class _T> __device__ _T __ldcs(const _T *);
template <class _T> __device__ _T __ldcv(const _T *);
template <class _T> __device__ _T __ldlu(const _T *);
template <class _T, class _V> __device__ void __stcg(_T *, _V);
template <class _T, class _V> __device__ void __stcs(_T *, _V);
template <class _T, class _V> __device__ void __stwb(_T *, _V);
template <class _T, class _V> __device__ void __stwt(_T *, _V);

#endif
#endif
