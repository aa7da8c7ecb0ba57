#include "Flow/Engine/Merge.h"

namespace cublas_lint::flow {

/// Changes Mine to cover Theirs too.
class Merger {
public:
  Merger(Memory &Heap, State &Mine, const State &Theirs, Widening *Loop)
      : Heap(Heap), Math(Heap.Math), Mine(Mine), Theirs(Theirs), Loop(Loop) {}

  bool run() {
    const auto Blame = Math.losing(Loop ? LossKind::Loop : LossKind::Join);
    Mine.Registers.resize(
        std::min(Mine.Registers.size(), Theirs.Registers.size()));
    for (auto [A, B] : llvm::zip(Mine.Registers, Theirs.Registers))
      A = combine(A, B);
    if (!Loop)
      Mine.Result = combine(Mine.Result, Theirs.Result);
    llvm::SmallVector<RegionId> Different;
    Mine.Objects.differences(
        Theirs.Objects, [&](RegionId Id, const Object *A, const Object *B) {
          if (!A || !B || *A != *B)
            Different.push_back(Id);
          return true;
        });
    for (const RegionId Id : Different)
      mergeObject(Id);
    for (const auto List : {&State::PublicEpoch, &State::PrivateEpoch})
      if (Mine.*List != Theirs.*List &&
          !(Loop && Loop->WideSources.contains(Mine.*List - 1)))
        Mine.*List = blurredRun().Region + 1;
    Mine.Exposed.unite(Theirs.Exposed);
    Mine.Handles.unite(Theirs.Handles);
    for (const Value &Each : Lost)
      Heap.escape(Mine, Each);
    Mine.Work.intersect(Theirs.Work);
    Mine.Locks = std::max(Mine.Locks, Theirs.Locks);
    mergeGpuContexts();
    HasChanged |= Mine.Libraries.intersect(Theirs.Libraries, Heap.nextRegion());
    const PathNotes Before = Mine.Notes;
    Mine.Notes.join(Theirs.Notes);
    HasChanged |= Mine.Notes.differsFrom(Before);
    if (!Loop) {
      if (Mine.Doubts != Theirs.Doubts)
        Mine.Path.distrustDifferences(Math, Theirs.Path);
      Mine.Path.join(Math, Theirs.Path);
      llvm::erase_if(Mine.Doubts, [&](Loss Each) {
        return !llvm::is_contained(Theirs.Doubts, Each);
      });
      Mine.HasSkippedLoop &= Theirs.HasSkippedLoop;

      if (Mine.Thrower != Theirs.Thrower || Mine.Exception != Theirs.Exception)
        Mine.Thrower = nullptr;
    }
    return HasChanged;
  }

private:
  /// A loop over the GPUs leaves the last one current.
  void mergeGpuContexts() {
    std::optional<Polynomial> &Device = Mine.Gpu.Device;
    if (!Loop || !Device || !Theirs.Gpu.Device) {
      HasChanged |= Mine.Gpu.intersect(Theirs.Gpu);
      return;
    }
    const Polynomial Widened = combine(*Device, *Theirs.Gpu.Device);
    Device = Theirs.Gpu.Device;
    HasChanged |= Mine.Gpu.intersect(Theirs.Gpu);
    Device = Widened;
  }

  Value blurredRun() {
    const Value Run = Heap.opaque();
    if (Loop)
      Loop->WideSources.insert(Run.Region);
    HasChanged = true;
    return Run;
  }

  Polynomial combine(Polynomial A, Polynomial B) {
    if (Loop) {
      if (Loop->WideSymbols.contains(Algebra::asSymbol(A)) ||
          B == Math.substitute(A, Loop->Turn,
                               Math.add(Algebra::of(Loop->Turn), {1})))
        return A;
      HasChanged = true;
      const Polynomial Step = Math.sub(B, A);
      if (Loop->IsFirst &&
          !Math.mentions(Step, [&](Symbol S) { return S >= Loop->Turn; }))
        return Math.add(A, Math.mul(Step, Algebra::of(Loop->Turn)));
    } else if (A == B) {
      return A;
    }
    // Values that were equal on both paths stay equal.
    const auto [Entry, IsNew] = Numbers.try_emplace({A, B});
    if (IsNew)
      Entry->second = Math.fresh(SymbolKind::Blurred);
    if (Loop)
      Loop->WideSymbols.insert(Algebra::asSymbol(Entry->second));
    return Entry->second;
  }

  Value combinePointers(Value A, Value B) {
    const bool IsWide =
        Loop && A.isPointer() && Loop->WideRegions.contains(A.Region);
    const Space Where = Heap.space(Mine, A);
    if (IsWide && (Where == Space::Unknown || !B.isPointer() ||
                   Where == Heap.space(Theirs, B))) {
      Lost.push_back(B);
      return A;
    }
    Value Either = Heap.choice(Mine, A, Theirs, B);
    if (Loop) {
      Loop->WideRegions.insert(Either.Region);
      Heap.region(Either.Region).Address = Math.fresh(SymbolKind::Blurred);
    }
    Lost.append({A, B});
    HasChanged = true;
    return Either;
  }

  Value combine(Value A, Value B) {
    if ((A == B && (!Loop || A.Number.isConstant())) || B.isUndefined())
      return A;
    if (A.isUndefined()) {
      // Its number would be that of one turn only.
      if (Loop && B.Kind != ValueKind::Opaque && !B.Number.isConstant())
        B.Number = Math.fresh(SymbolKind::Blurred);
      HasChanged = true;
      return Loop && B.Kind == ValueKind::Opaque ? blurredRun() : B;
    }
    if (A.Kind == ValueKind::Opaque || B.Kind == ValueKind::Opaque) {
      if (A == B)
        return A;
      Lost.append({A, B});
      if (Loop && A.Kind == ValueKind::Opaque &&
          Loop->WideSources.contains(A.Region))
        return A;
      Value Run = blurredRun();
      Run.Element =
          A.Kind == B.Kind && A.Element == B.Element ? A.Element : api::Untyped;
      return Run;
    }
    if (A.Kind == B.Kind && A.Region == B.Region &&
        A.Kind <= ValueKind::Pointer) {
      if (A.Kind != ValueKind::Real)
        A.Number = combine(A.Number, B.Number);
      else if (A.Number != B.Number &&
               !(Loop &&
                 Loop->WideSymbols.contains(Algebra::asSymbol(A.Number))))
        A.Number = combine(Math.fresh(SymbolKind::Blurred),
                           Math.fresh(SymbolKind::Blurred));
      A.From = A.From == B.From ? A.From : Origin::Plain;
      A.Element = A.Element == B.Element ? A.Element : api::Untyped;
      if (A.Block != B.Block)
        HasChanged |= std::exchange(A.Block, 0) != 0;
      return A;
    }
    if ((A.isPointer() || A.isZero()) && (B.isPointer() || B.isZero()))
      return A.isZero() && B.isZero() ? A : combinePointers(A, B);
    Lost.append({A, B});
    return blurredRun();
  }

  void mergeCells(Object &Result, const Object &A, const Object &B) {
    llvm::SmallVector<int64_t, 16> Cuts;
    for (const Cell &Each : llvm::concat<const Cell>(A.Cells, B.Cells))
      Cuts.append({Each.Offset, Each.end()});
    llvm::sort(Cuts);
    Cuts.erase(llvm::unique(Cuts), Cuts.end());
    Heap.Effort += Cuts.size() / 2;
    Result.Fill = combine(A.Fill, B.Fill);
    Result.Cells.clear();
    const Cell *NextOfA = A.Cells.begin();
    const Cell *NextOfB = B.Cells.begin();
    const auto Covers = [](const Cell *&Next, const Object &In,
                           int64_t Offset) {
      while (Next != In.Cells.end() && Next->end() <= Offset)
        ++Next;
      return Next != In.Cells.end() && Next->Offset <= Offset;
    };
    for (size_t Index = 1; Index < Cuts.size(); ++Index) {
      const int64_t Offset = Cuts[Index - 1];
      const int64_t Bytes = Cuts[Index] - Offset;
      if (!Covers(NextOfA, A, Offset) && !Covers(NextOfB, B, Offset))
        continue;
      Value Left = Heap.peek(A, Offset, Bytes);
      Value Right = Heap.peek(B, Offset, Bytes);
      if (Left.Kind != Right.Kind &&
          !(Loop && Left.Kind == ValueKind::Opaque &&
            Loop->WideSources.contains(Left.Region))) {
        Left = Heap.revealed(Left, Bytes);
        Right = Heap.revealed(Right, Bytes);
      }
      Result.Cells.push_back({Offset, Bytes, combine(Left, Right)});
    }
  }

  void mergeSpreads(Object &Result, const Object &Other) {
    for (Spread &Each : Result.Spreads)
      Each.IsLatest &= !Loop && llvm::is_contained(Other.Spreads, Each);
    for (Spread Each : Other.Spreads) {
      Spread *Same = llvm::find_if(Result.Spreads, [&](const Spread &Kept) {
        return Kept.Offset == Each.Offset && Kept.Bytes == Each.Bytes &&
               (Loop || Kept.Content == Each.Content);
      });
      Each.IsLatest = false;
      // An inner loop has a new counter each time, which is no change.
      HasChanged |= llvm::none_of(Result.Spreads, [&](const Spread &Kept) {
        return Kept.Bytes == Each.Bytes &&
               Math.stride(Kept.Offset) == Math.stride(Each.Offset) &&
               Kept.Content.Kind == Each.Content.Kind;
      });
      if (Same == Result.Spreads.end())
        Result.Spreads.push_back(Each);
      else if (Loop) {
        // Turns that go different ways store different kinds of thing.
        const Value Old = Same->Content;
        if (Old.Kind != Each.Content.Kind ||
            Heap.space(Mine, Old) != Heap.space(Theirs, Each.Content) ||
            (Old.constant() && Old != Each.Content)) {
          Lost.append({Old, Each.Content});
          Each.Content = Old.isZero() && Each.Content.isPointer() ? Each.Content
                         : Old.isPointer() && Each.Content.isZero()
                             ? Old
                             : Heap.opaque();
        }
        *Same = Each;
      }
    }
    if (Result.Spreads.size() <= Limit.IndexedStores)
      return;
    Memory::forEachValue(Result,
                         [&](const Value &Held) { Lost.push_back(Held); });
    Result.Cells.clear();
    Result.Spreads.clear();
    Result.Fill = blurredRun();
  }

  void mergeObject(RegionId Id) {
    Heap.Effort += 2;
    const RegionKind Kind = Heap.region(Id).Kind;
    const bool ExistsUntouched = Kind == RegionKind::Global ||
                                 Kind == RegionKind::Foreign ||
                                 Kind == RegionKind::Choice;
    if (!ExistsUntouched &&
        (!Mine.Objects.find(Id) || !Theirs.Objects.find(Id))) {
      if (const Object *Only = Theirs.Objects.find(Id);
          Only && !(Loop && (Only->Freed || Kind == RegionKind::Slot)))
        Mine.Objects[Id] = *Only;
      if (Kind == RegionKind::Library && !Loop)
        Lost.push_back(Value::pointer(Id));
      return;
    }
    const Object A = Heap.object(Mine, Id);
    const Object &B = Heap.object(Theirs, Id);
    Object Result = A;
    mergeCells(Result, A, B);
    mergeSpreads(Result, B);
    Result.Bytes = A.Bytes && B.Bytes
                       ? std::optional(combine(*A.Bytes, *B.Bytes))
                       : std::nullopt;
    Result.Where = A.Where == B.Where ? A.Where : Space::Unknown;
    Result.HasEscaped |= B.HasEscaped || (A.Freed == 0) != (B.Freed == 0);
    Result.IsMany |= B.IsMany;
    Result.Freed = B.Freed ? A.Freed : 0;
    Result.DeviceCopy = combine(A.DeviceCopy, B.DeviceCopy);

    HasChanged |= Result.Where != A.Where || Result.Freed != A.Freed ||
                  Result.Bytes.has_value() != A.Bytes.has_value();
    Mine.Objects[Id] = std::move(Result);
  }

  Memory &Heap;
  Algebra &Math;
  State &Mine;
  const State &Theirs;
  Widening *Loop;
  bool HasChanged = false;
  std::map<std::pair<Polynomial, Polynomial>, Polynomial> Numbers;
  llvm::SmallVector<Value> Lost; ///< Pointers that are no longer followed.
};

void join(Memory &Heap, State &Mine, const State &Theirs) {
  Merger(Heap, Mine, Theirs, nullptr).run();
}

bool Widening::cover(State &Head, const State &Next) {
  const bool HasChanged = Merger(Heap, Head, Next, this).run();
  IsFirst = false;
  return HasChanged;
}

/// Whether nothing is known of V that a merge with another such value loses.
static bool isVague(Memory &Heap, const State &In, const Value &V) {
  if (V.isPointer())
    return llvm::is_contained({RegionKind::Foreign, RegionKind::Choice},
                              Heap.region(V.Region).Kind) &&
           !In.Handles.contains(V.Region) && !Heap.object(In, V.Region).Freed;
  return V.Kind == ValueKind::Opaque ||
         (V.Kind == ValueKind::Real && !V.Number.isConstant()) ||
         (V.isInteger() && Heap.Math.isBlurred(V.Number));
}

/// How much merging would lose, counted no further than Most.
static unsigned distance(Memory &Heap, const State &A, const State &B,
                         unsigned Most) {
  constexpr unsigned OfPointers = 16;
  unsigned Sum = ((A.Work != B.Work || A.Gpu != B.Gpu)) +
                 (A.Notes.differsFrom(B.Notes) ? OfPointers : 0);
  const auto Count = [&](const Value &X, const Value &Y) {
    if (X == Y || (X.isPointer() == Y.isPointer() && isVague(Heap, A, X) &&
                   isVague(Heap, B, Y) && Heap.space(A, X) == Heap.space(B, Y)))
      return;
    Sum += X.Kind >= ValueKind::Pointer || Y.Kind >= ValueKind::Pointer
               ? OfPointers
           : X.constant() && Y.constant() ? 2
                                          : 1;
  };
  Sum += A.Thrower != B.Thrower || A.Exception != B.Exception ? OfPointers : 0;
  Count(A.Result, B.Result);
  for (size_t Index = std::min(A.Registers.size(), B.Registers.size());
       Index-- != 0 && Sum < Most;)
    Count(A.Registers[Index], B.Registers[Index]);
  A.Objects.differences(B.Objects, [&](RegionId Id, const Object *Mine,
                                       const Object *Theirs) {
    ++Heap.Effort;
    const RegionKind Kind = Heap.region(Id).Kind;
    // What one path alone allocated counts through the pointers to it.
    if (Sum >= Most || ((!Mine || !Theirs) && Kind != RegionKind::Global &&
                        Kind != RegionKind::Foreign))
      return Sum < Most;
    const Object &X = Heap.object(A, Id);
    const Object &Y = Heap.object(B, Id);
    const unsigned Before = Sum;
    const auto IsData = [](const Value &V) {
      return V.Kind == ValueKind::Opaque || V.isUndefined();
    };
    const auto Compare = [&](const Value &Left, const Value &Right) {
      if (!IsData(Left) || !IsData(Right))
        Count(Left, Right);
    };
    Heap.Effort += X.Cells.size() / 4;
    Compare(X.Fill, Y.Fill);
    if (llvm::equal(X.Cells, Y.Cells, [](const Cell &Left, const Cell &Right) {
          return Left.Offset == Right.Offset && Left.Bytes == Right.Bytes;
        })) {
      for (const auto [Left, Right] : llvm::zip(X.Cells, Y.Cells))
        Compare(Left.Content, Right.Content);
    } else {
      for (const Cell &Each : llvm::concat<const Cell>(X.Cells, Y.Cells))
        if (!IsData(Each.Content) && Sum < Most)
          Compare(
              Heap.revealed(Heap.peek(X, Each.Offset, Each.Bytes), Each.Bytes),
              Heap.revealed(Heap.peek(Y, Each.Offset, Each.Bytes), Each.Bytes));
    }
    Sum += X.Bytes != Y.Bytes;
    if ((X.Freed == 0) != (Y.Freed == 0) || X.Where != Y.Where ||
        (Sum != Before && Kind == RegionKind::Library))
      Sum += OfPointers;
    return Sum < Most;
  });
  return Sum;
}

static void mergeClosest(Memory &Heap, Batch &States, size_t Most) {
  constexpr unsigned Far = 128;
  if (States.size() < 2)
    return;
  const size_t Room = Most + 1;
  Batch Kept;
  std::vector<unsigned> Distances(Room * Room);
  const auto Between = [&](size_t A, size_t B) -> unsigned & {
    return Distances[(std::max(A, B) * Room) + std::min(A, B)];
  };
  const auto Measure = [&](size_t Changed) {
    for (size_t Other = 0; Other != Kept.size(); ++Other)
      if (Other != Changed)
        Between(Changed, Other) = distance(Heap, Kept[Changed], Kept[Other],
                                           States.size() > Most ? Far : 1);
  };
  for (State &Next : States) {
    Kept.push_back(std::move(Next));
    const size_t Last = Kept.size() - 1;
    Measure(Last);
    std::tuple<unsigned, size_t, size_t> Closest(UINT_MAX, 0, 0);
    for (size_t B = Last; B != 0; --B)
      for (size_t A = 0; A != B; ++A)
        if (Between(A, B) < std::get<0>(Closest))
          Closest = {Between(A, B), A, B};
    const auto [Loss, A, B] = Closest;
    if (Loss != 0 && Kept.size() <= Most)
      continue;
    join(Heap, Kept[A], Kept[B]);
    if (B != Last)
      Kept[B] = std::move(Kept[Last]);
    for (size_t Other = 0; Other != Last; ++Other)
      Between(B, Other) = Between(Last, Other);
    Kept.pop_back();
    if (Loss != 0)
      Measure(A);
  }
  States = std::move(Kept);
}

void reduce(Memory &Heap, Batch &States, size_t Most) {

  if (States.size() < 2)
    return;
  // The unlikely states must not blur the others, so they give way first.
  Batch Likely;
  Batch Unlikely;
  for (State &Each : States)
    (Each.HasSkippedLoop ? Unlikely : Likely).push_back(std::move(Each));
  mergeClosest(Heap, Likely, Most);
  mergeClosest(Heap, Unlikely, Limit.UnlikelyPaths);
  States = std::move(Likely);
  for (State &Each : Unlikely)
    if (States.size() < Most)
      States.push_back(std::move(Each));
  if (!Unlikely.empty())
    mergeClosest(Heap, States, Most);
}

} // namespace cublas_lint::flow
