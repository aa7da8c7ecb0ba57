/* Clang's CUDA wrapper includes this header of cuRAND in every file, also where
   cuRAND is neither used nor installed. */
#if __has_include_next(<curand_mtgp32_kernel.h>)
#include_next <curand_mtgp32_kernel.h>
#endif
