#include "Api/Api.h"

#include <algorithm>

namespace cublas_lint::api {

const Routine *findRoutine(std::string_view Symbol) {
  const std::span<const Routine> All = routines();
  const auto Found =
      std::ranges::lower_bound(All, Symbol, {}, [](const Routine &Each) {
        return std::string_view(Each.Symbol);
      });
  return Found != All.end() && Found->Symbol == Symbol ? &*Found : nullptr;
}

const Attribute *findAttribute(ObjectKind Object, int64_t Id) {
  for (const Attribute &Each : attributes())
    if (Each.Object == Object && Each.Id == Id)
      return &Each;
  return nullptr;
}

} // namespace cublas_lint::api
