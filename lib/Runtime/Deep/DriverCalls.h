// Follows the driver calls that allocate, write, or order work.

#ifndef CUBLAS_LINT_RUNTIME_DEEP_DRIVERCALLS_H
#define CUBLAS_LINT_RUNTIME_DEEP_DRIVERCALLS_H

#include "Runtime/Deep/Cupti.h"

namespace cublas_lint::runtime::deep {

void onDriverCall(void *User, int Domain, uint32_t Id,
                  const cupti::CallbackData *Data);

} // namespace cublas_lint::runtime::deep

#endif // CUBLAS_LINT_RUNTIME_DEEP_DRIVERCALLS_H
