#include "Flow/Domains/PureResults.h"

namespace cublas_lint::flow {

Value PureResults::answer(Memory &Heap, const State &S,
                          llvm::StringRef Function,
                          llvm::ArrayRef<Value> Arguments,
                          llvm::function_ref<Value()> Fresh) {
  Question Asked{Function, {}};
  std::vector<Object> Pointees;
  for (const Value &Each : Arguments) {
    if (Each.isUndefined())
      return Fresh();
    Asked.second.emplace_back(Each.Kind, Each.Region, Each.Number);
    if (Each.isPointer())
      Pointees.push_back(Heap.object(S, Each.Region));
  }
  const auto [Entry, IsNew] = Answers.try_emplace(std::move(Asked));
  if (IsNew || Entry->second.Pointees != Pointees)
    Entry->second = {std::move(Pointees), Fresh()};
  return Entry->second.Result;
}

} // namespace cublas_lint::flow
