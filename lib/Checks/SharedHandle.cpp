// Only a run shows which threads meet, so the shim reports this check.
#include "Checks/Check.h"

namespace cublas_lint::checks {

std::unique_ptr<Check> makeSharedHandle() { return std::make_unique<Check>(); }

} // namespace cublas_lint::checks
