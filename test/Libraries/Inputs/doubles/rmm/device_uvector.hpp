// A test double: the few declarations of RMM that the tests use.
#pragma once

namespace rmm {
struct cuda_stream_view {
  void *stream_;
};

template <class T> struct device_uvector {
  device_uvector(unsigned long, cuda_stream_view);
  device_uvector(device_uvector &&);
  ~device_uvector();
  void resize(unsigned long, cuda_stream_view);
  unsigned long size() const;
  T *data();
  void *words_[4];
};
} // namespace rmm
