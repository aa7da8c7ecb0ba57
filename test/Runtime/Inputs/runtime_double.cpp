// The one function of the CUDA runtime that agreement.test needs, on top of the
// driver's test double.
#include <cuda.h>

extern "C" int cudaMalloc(CUdeviceptr *address, size_t bytes) { return cuMemAlloc(address, bytes); }
