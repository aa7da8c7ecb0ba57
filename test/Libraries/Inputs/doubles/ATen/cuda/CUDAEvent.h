// A test double of PyTorch's header, and of the guards that it includes.
#pragma once
#include <ATen/cuda/CUDAContext.h>

namespace c10::cuda {
struct CUDAGuard {
  explicit CUDAGuard(int8_t device);
  ~CUDAGuard();
  int8_t bytes_[4];
};

struct CUDAStreamGuard {
  explicit CUDAStreamGuard(Stream);
  ~CUDAStreamGuard();
  void reset_stream(Stream);
  int64_t words_[7];
};

struct OptionalCUDAStreamGuard {
  explicit OptionalCUDAStreamGuard(Stream);
  ~OptionalCUDAStreamGuard();
  int64_t words_[8];
};

struct CUDAEvent {
  CUDAEvent();
  ~CUDAEvent();
  operator cudaEvent_t() const;
  void record();
  void record(const CUDAStream &);
  void recordOnce(const CUDAStream &);
  void block(const CUDAStream &);
  void synchronize() const;
  int64_t words_[2];
};
} // namespace c10::cuda
