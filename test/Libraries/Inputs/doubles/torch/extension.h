// A test double: the few declarations of PyTorch that the tests use.
#pragma once
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

namespace c10 {
enum class DeviceType : int8_t { CPU, CUDA };
enum class ScalarType : int8_t { Half = 5, Float, Double };
enum class MemoryFormat : int8_t { Contiguous, Preserve };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
constexpr ScalarType kHalf = ScalarType::Half, kFloat = ScalarType::Float,
                     kDouble = ScalarType::Double;

struct Device {
  Device(DeviceType type, int8_t index = -1);
  bool operator==(const Device &) const;
  bool is_cuda() const;
  DeviceType type_;
  int8_t index_;
};

template <class T> struct ArrayRef {
  ArrayRef(const std::initializer_list<T> &);
  ArrayRef(const std::vector<T> &);
  const T &operator[](std::size_t) const;
  const T *data_;
  std::size_t length_;
};
using IntArrayRef = ArrayRef<int64_t>;

struct TensorOptions {
  TensorOptions();
  TensorOptions(DeviceType);
  TensorOptions(ScalarType);
  TensorOptions device(Device) const;
  TensorOptions dtype(std::optional<ScalarType>) const;
  TensorOptions pinned_memory(std::optional<bool>) const;
  char bytes_[8];
};

[[noreturn]] void torchCheckFail();
} // namespace c10

#define TORCH_CHECK(condition, ...)                                            \
  if (!(condition))                                                            \
  c10::torchCheckFail()

namespace at {
using namespace c10;

class Tensor {
public:
  Tensor();
  Tensor(const Tensor &);
  Tensor(Tensor &&);
  ~Tensor();
  Tensor &operator=(const Tensor &) &;

  bool is_cuda() const;
  bool is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
  Device device() const;
  ScalarType scalar_type() const;
  TensorOptions options() const;
  int64_t dim() const;
  int64_t numel() const;
  int64_t size(int64_t) const;
  int64_t stride(int64_t) const;
  IntArrayRef sizes() const;
  void *data_ptr() const;
  template <class T> T *data_ptr() const;

  Tensor t() const;
  Tensor view(IntArrayRef) const;
  Tensor expand(IntArrayRef, bool = false) const;
  Tensor select(int64_t, int64_t) const;
  Tensor narrow(int64_t, int64_t, int64_t) const;
  Tensor operator[](int64_t) const;
  Tensor contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
  Tensor cpu() const;
  Tensor cuda() const;
  Tensor to(ScalarType, bool non_blocking = false, bool copy = false) const;
  Tensor sum() const;
  Tensor relu() const;
  Tensor mm(const Tensor &) const;
  int8_t get_device() const;
  Tensor flatten() const;
  Tensor &zero_() const;
  const Tensor &resize_(IntArrayRef) const;

private:
  void *impl_;
};

Tensor empty(IntArrayRef, TensorOptions = {});
Tensor zeros(IntArrayRef, TensorOptions = {});
Tensor eye(int64_t, TensorOptions = {});
Tensor zeros_like(const Tensor &, TensorOptions = {});
Tensor from_blob(void *, IntArrayRef, const TensorOptions & = {});
} // namespace at

namespace torch {
using namespace at;
} // namespace torch
