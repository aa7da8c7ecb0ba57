#include "Flow/Domains/GpuContext.h"

#include "llvm/ADT/STLExtras.h"

namespace cublas_lint::flow {

bool Capture::excludes(Queue Stream) const {
  // The legacy default stream cannot be captured, but the per-thread one can.
  const auto IsOld = [](Queue Each) {
    return Each.IsParameter || Each == PerThreadStream;
  };
  return !includes(Stream) && !(IsOld(Stream) && llvm::any_of(Members, IsOld));
}

bool Capture::blocksDefaultStream() const {
  return llvm::any_of(Members, std::mem_fn(&Queue::IsBlocking));
}

void GpuContext::order(std::optional<Queue> Earlier,
                       std::optional<Queue> Later) {
  if (!Capturing || (Earlier && Capturing->excludes(*Earlier)))
    return;
  if (!Earlier || !Later || !Capturing->includes(*Earlier))
    Capturing.reset();
  else if (!Capturing->includes(*Later))
    Capturing->Members.push_back(*Later);
}

bool GpuContext::intersect(const GpuContext &Other) {
  if (*this == Other)
    return false;
  const GpuContext Before = *this;
  if (Device != Other.Device)
    Device.reset();
  MayShareMemory |= Other.MayShareMemory;
  if (Capturing != Other.Capturing || GraphOperands != Other.GraphOperands)
    Capturing.reset();
  llvm::erase_if(GraphOperands, [&](const GraphOperand &Each) {
    return !llvm::is_contained(Other.GraphOperands, Each);
  });
  return *this != Before;
}

} // namespace cublas_lint::flow
