// Forgetting what unknown code could have changed.
#include "Flow/Domains/Memory.h"

#include "llvm/ADT/DenseSet.h"

namespace cublas_lint::flow {

void Memory::forEachValue(const Object &Contents,
                          llvm::function_ref<void(const Value &)> Visit) {
  Visit(Contents.Fill);
  Visit(Contents.DeviceCopy);
  for (const Cell &Each : Contents.Cells)
    Visit(Each.Content);
  for (const Spread &Each : Contents.Spreads)
    Visit(Each.Content);
}

void Memory::escape(State &S, Value Pointer) {
  llvm::SmallVector<RegionId> Work;
  const auto Add = [&](const Value &Next) {
    if (Next.isPointer())
      Work.push_back(Next.Region);
  };
  for (Add(Pointer); !Work.empty();) {
    const RegionId Id = Work.pop_back_val();
    llvm::append_range(Work, region(Id).Members);
    const Object *Contents = S.Objects.find(Id);
    if (!Contents || Contents->HasEscaped)
      continue;
    Object &Escaped = edit(S, Id);
    Escaped.HasEscaped = true;
    S.Exposed.insert(Id);
    forEachValue(Escaped, Add);
  }
}

void Memory::clobber(State &S, Value Pointer, Reach How) {
  if (!Pointer.isPointer() || How.Bytes == 0)
    return;
  llvm::SmallVector<RegionId> Work;
  llvm::SmallDenseSet<RegionId> Seen{Pointer.Region};
  const auto Add = [&](RegionId Id) {
    if (Seen.insert(Id).second)
      Work.push_back(Id);
  };
  const auto Follow = [&](const Value &Next) {
    if (Next.isPointer())
      Add(Next.Region);
    else if (Next.Kind == ValueKind::Opaque)
      for (const RegionId Pointee : Sources[Next.Region].Pointees)
        if (S.Objects.find(Pointee))
          Add(Pointee);
  };
  const auto Visit = [&](RegionId Id, Reach Within, Polynomial Offset) {
    const Region &Shape = region(Id);
    ++Effort;
    llvm::for_each(Shape.Members, Add);
    if (isDead(S, Id) || Shape.Kind == RegionKind::Stream ||
        Shape.Kind == RegionKind::Event)
      return;
    const bool IsPart = Within.Bytes != None && Offset.isConstant() &&
                        std::abs(Offset.Constant) < Endless &&
                        Shape.Kind != RegionKind::Library;
    if (IsPart) {
      Follow(object(S, Id).DeviceCopy);
      for (const Cell &Each : object(S, Id).Cells)
        if (Each.end() > Offset.Constant &&
            Each.Offset < Offset.Constant + Within.Bytes)
          Follow(Each.Content);
    } else {
      forEachValue(object(S, Id), Follow);
    }
    if (Within.IsReadOnly || (Shape.Kind == RegionKind::Global &&
                              Code.Globals[Shape.Index].Code->IsConstant))
      return;
    Object &Contents = edit(S, Id);
    if (Shape.Kind == RegionKind::Global)
      S.Exposed.insert(Id);
    S.Work.forget(Id);
    if (IsPart)
      return put(S, Contents,
                 {Offset.Constant, Within.Bytes, opaque(Within.Leaves)});
    if (How.MayRegister && Contents.Where == Space::Host)
      Contents.Where = Space::Unknown;
    Contents.Fill = opaque(Within.Leaves);
    Contents.Cells.clear();
    Contents.Spreads.clear();
    Contents.HasEscaped |= Within.Keeps || Shape.Kind == RegionKind::Library;
  };
  Visit(Pointer.Region, How, Pointer.Number);
  while (!Work.empty())
    Visit(Work.pop_back_val(), {}, {});
}

void Memory::clobberEscapedPointers(State &S) {
  for (const RegionId Id : llvm::to_vector(S.Exposed)) {
    const Object *Contents = S.Objects.find(Id);
    if (!Contents || !Contents->HasEscaped ||
        region(Id).Kind == RegionKind::Library)
      continue;
    for (const Cell &Each : llvm::to_vector(Contents->Cells))
      if (Each.Bytes == PointerType.Bytes &&
          (Each.Content.isPointer() || Each.Content.isZero())) {
        escape(S, Each.Content);
        put(S, edit(S, Id), {Each.Offset, Each.Bytes, opaque()});
      }
  }
}

void Memory::clobberExposed(State &S, bool SeesPrivateGlobals) {
  S.PublicEpoch = opaque().Region + 1;
  if (SeesPrivateGlobals)
    S.PrivateEpoch = S.PublicEpoch;
  RegionSet Untouched;
  for (const RegionId Id : std::exchange(S.Exposed, {})) {
    const Region &Shape = region(Id);
    const bool IsGlobal = Shape.Kind == RegionKind::Global;
    if (IsGlobal && !SeesPrivateGlobals &&
        Code.Globals[Shape.Index].Code->Link == Linkage::Internal &&
        !object(S, Id).HasEscaped)
      Untouched.insert(Id);
    else
      clobber(S, Value::pointer(Id), {});
  }
  S.Exposed = std::move(Untouched);
}

} // namespace cublas_lint::flow
