/* Clang's CUDA wrapper includes "cuda.h" and means the toolkit's, even in a
   project that has a cuda.h of its own. */
#ifdef __CUBLAS_LINT_IN_WRAPPER
#include __CUBLAS_LINT_CUDA_H
#else
#include_next "cuda.h"
#endif
