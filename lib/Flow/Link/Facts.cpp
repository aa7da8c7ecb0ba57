#include "Flow/Link/Facts.h"

#include "Flow/Link/PointsTo.h"

namespace cublas_lint::flow {

Facts::Facts(const Program &Code) {
  const PointsTo Solved(Code);
  const auto Record = [&](auto &Table, auto Key, NodeId Id) {
    if (const Fact Found = Solved.fact(Id);
        Found.Where != Space::Unknown || Found.IsHostModeHandle)
      Table[Key] = Found;
  };
  for (const auto &[Where, Id] : Solved.Results)
    Record(Results, Where, Id);
  for (const auto [Each, First] :
       llvm::zip(Code.Functions, Solved.FirstParameter))
    for (size_t Index = 0;
         Each.hasBody() && Index != Each.Code->Parameters.size(); ++Index)
      Record(Parameters, std::pair(Each.First, Index), First + Index);
  StrayStores = findStrayStores(Code, Solved);
}

} // namespace cublas_lint::flow
