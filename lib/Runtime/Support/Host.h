// Looks at the program's own memory without risk of a crash.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_HOST_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_HOST_H

#include <cstddef>
#include <cstdint>

namespace cublas_lint::runtime {

/// Whether \p Address lies in the calling thread's stack, in use or not.
bool isOnStack(uint64_t Address);

/// Whether this thread has lately seen that the host can read \p Address.
bool isKnownReadable(uint64_t Address);

/// Whether the host can read \p Address now; true where the kernel won't say.
bool isReadable(uint64_t Address);

/// False if the host cannot read the first or the last byte.
bool readHost(uint64_t Address, void *Into, size_t Size);

/// A signed integer of 1, 4 or 8 bytes.
bool readHostInteger(uint64_t Address, int64_t Size, int64_t &Value);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_HOST_H
