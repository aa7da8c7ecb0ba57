/* Tells cublas-confirm about the blocks of your own memory pool, so that it
 * checks each cuBLAS operand against its block and not against the whole pool.
 *
 *   void *block = take_from_pool(bytes);
 *   cublas_shim_pool_allocated(block, bytes);
 *   ...
 *   cublas_shim_pool_freed(block);
 *   return_to_pool(block);
 *
 * Report every block of a pool, or none: freed bytes count as freed until they
 * are reported again or returned to CUDA. Without cublas-confirm both calls do
 * nothing. They are thread-safe. Before glibc 2.34, link with -ldl.
 */
#ifndef CUBLAS_SHIM_H
#define CUBLAS_SHIM_H

#include <dlfcn.h>
#include <stddef.h>

/* NOLINTBEGIN: C, in the style of C. */

/* Not part of the interface. A size of (size_t)-1 reports a free. */
static inline void cublas_shim_report_(const void *block, size_t bytes) {
  typedef void report_function(const void *, size_t);
  static void *cached = &cached;
  void *found = __atomic_load_n(&cached, __ATOMIC_RELAXED);
  if (found == &cached) {
    found = dlsym(/* RTLD_DEFAULT */ NULL, "cublasShimReportBlock");
    if (!found)
      dlerror();
    __atomic_store_n(&cached, found, __ATOMIC_RELAXED);
  }
  if (found)
    (__extension__(report_function *) found)(block, bytes);
}

/* Call after taking a block from the pool, with the size that was asked for. */
static inline void cublas_shim_pool_allocated(const void *block, size_t bytes) {
  cublas_shim_report_(block, bytes);
}

/* Call before the block can be handed out again. */
static inline void cublas_shim_pool_freed(const void *block) {
  cublas_shim_report_(block, (size_t)-1);
}

/* NOLINTEND */

#endif /* CUBLAS_SHIM_H */
