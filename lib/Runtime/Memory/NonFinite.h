// Recognises Inf and NaN in the floating-point types of cuBLAS.

#ifndef CUBLAS_LINT_RUNTIME_MEMORY_NONFINITE_H
#define CUBLAS_LINT_RUNTIME_MEMORY_NONFINITE_H

#include "Api/Api.h"

#include <cstring>
#include <optional>

namespace cublas_lint::runtime {

/// The bits of a real type, or of each half of a complex one.
struct FloatFormat {
  int Bytes, Parts;
  uint64_t NonFinite; ///< All of these bits are set in Inf and in NaN.
  uint64_t Fraction;  ///< None of these is set in Inf.

  /// "NaN" or "Inf", or null for a finite element.
  const char *classify(const char *Element) const {
    for (int Part = 0; Part < Parts; ++Part, Element += Bytes) {
      const uint64_t Bits = Bytes == 4   ? load<uint32_t>(Element)
                            : Bytes == 2 ? load<uint16_t>(Element)
                            : Bytes == 8 ? load<uint64_t>(Element)
                                         : load<uint8_t>(Element);
      if ((Bits & NonFinite) == NonFinite)
        return Bits & Fraction ? "NaN" : "Inf";
    }
    return nullptr;
  }

private:
  template <class T> static uint64_t load(const char *From) {
    T Bits;
    memcpy(&Bits, From, sizeof Bits);
    return Bits;
  }
};

/// Nothing for a type whose values are all finite, or that is not known.
inline std::optional<FloatFormat> floatFormat(int64_t Type) {
  using enum api::DataType;
  switch (Type) {
  case Real16F:
  case Complex16F:
    return FloatFormat{2, Type == Real16F ? 1 : 2, 0x7C00, 0x03FF};
  case Real16BF:
  case Complex16BF:
    return FloatFormat{2, Type == Real16BF ? 1 : 2, 0x7F80, 0x007F};
  case Real32F:
  case Complex32F:
    return FloatFormat{4, Type == Real32F ? 1 : 2, 0x7F800000, 0x007FFFFF};
  case Real64F:
  case Complex64F:
    return FloatFormat{8, Type == Real64F ? 1 : 2, 0x7FF0000000000000,
                       0x000FFFFFFFFFFFFF};
  case Real8FE5M2:
    return FloatFormat{1, 1, 0x7C, 0x03};
  case Real8FE4M3: // It has no Inf.
    return FloatFormat{1, 1, 0x7F, 0x07};
  default:
    return std::nullopt;
  }
}

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_MEMORY_NONFINITE_H
