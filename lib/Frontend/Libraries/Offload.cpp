// Lowers a statement together with its pragmas.
#include "Frontend/Libraries/Offload.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

namespace cublas_lint::frontend {
using namespace clang;

/// The copying that an OpenACC data clause or an OpenMP `map` asks for.
static std::optional<DataAction> dataClause(const Clause &Written) {
  llvm::StringRef Name = Written.Name;
  if (Name == "map") {
    const auto Says = [&](llvm::StringRef Word) {
      return llvm::is_contained(Written.Modifiers, Word);
    };
    Name = Says("to")                                           ? "copyin"
           : Says("from")                                       ? "copyout"
           : Says("alloc") || Says("release") || Says("delete") ? "create"
                                                                : "copy";
  }
  if (!Name.consume_front("present_or_") && Name.starts_with("pc"))
    Name = Name.drop_front();
  return llvm::StringSwitch<std::optional<DataAction>>(Name)
      .Case("copy", DataAction{.CopiesIn = true, .CopiesOut = true})
      .Cases({"copyin", "to"}, DataAction{.CopiesIn = true})
      .Cases({"copyout", "from", "self", "host"}, DataAction{.CopiesOut = true})
      .Cases({"create", "delete"}, DataAction{})
      .Default(std::nullopt);
}

/// The words that name a directive of data, and the clauses that move nothing.
static bool isPassiveClause(llvm::StringRef Name) {
  // clang-format off
  static const llvm::StringSet<> Names{
      "async", "attach", "data", "default", "depend", "detach", "device",
      "device_type", "enter", "exit", "finalize", "host_data", "if",
      "if_present", "no_create", "nowait", "present", "target", "update",
      "wait"};
  // clang-format on
  return Names.contains(Name);
}

namespace {

/// One pragma. Its members emit what happens before and after the statement.
class Directive {
public:
  /// Body is null at the end of a block.
  Directive(FunctionBuilder &B, const PlacedPragma &Placed, const Stmt *Body)
      : B(B), Placed(Placed), Family(Placed.Written->Words[0]),
        Clauses(splitClauses(WordList(Placed.Written->Words).drop_front())),
        Queues(B, Placed, Clauses), Body(Body) {}

  void lower(llvm::function_ref<void()> LowerBody) {
    const Kind Is = kind();
    const bool Governs = Is == Kind::Region || Is == Kind::Compute;
    const int32_t Height = B.Registers;
    moveHere();
    if (Is == Kind::Unknown || (Governs && (!Body || isa<DeclStmt>(Body)))) {
      blurAllNamed();
    } else if (Is == Kind::Compute) {
      compute();
      B.Registers = Height;
      return;
    } else if (Is == Kind::Region) {
      begin(DataStep::Enter, /*IsRegion=*/true);
      LowerBody();
      moveHere();
      end();
      B.Registers = Height;
      return;
    } else {
      begin(has("enter")  ? DataStep::Enter
            : has("exit") ? DataStep::Exit
                          : DataStep::Update,
            /*IsRegion=*/false);
    }
    B.Registers = Height;
    LowerBody();
  }

private:
  enum class Kind : uint8_t {
    Unknown,
    Standalone, ///< Such as `enter data`, `update` and `wait`.
    Region,     ///< Its statement runs on the host.
    Compute,    ///< Its statement runs on the GPU.
  };
  /// What the end of a region undoes.
  struct Mapping {
    ClauseItem Item;
    DataAction Action;
    Operand IsNew;
  };

  const Clause *find(llvm::StringRef Name) const {
    const Clause *Found = llvm::find_if(
        Clauses, [&](const Clause &Each) { return Each.Name == Name; });
    return Found == Clauses.end() ? nullptr : Found;
  }
  bool has(llvm::StringRef Name) const { return find(Name) != nullptr; }
  void moveHere() { B.Here = B.Module.place(Placed.Written->Where); }

  Kind kind() const {
    if (Clauses.empty() ||
        (Family != "acc" && (Family != "omp" || Clauses[0].Name != "target")))
      return Kind::Unknown;
    const size_t Position = Family == "omp" && Clauses.size() > 1;
    return llvm::StringSwitch<Kind>(Clauses[Position].Name)
        .Cases({"enter", "exit", "update", "wait"}, Kind::Standalone)
        .Cases({"data", "host_data"}, Kind::Region)
        .Cases({"parallel", "kernels", "serial"}, Kind::Compute)
        .Default(Family == "omp" ? Kind::Compute : Kind::Unknown);
  }

  void blur(const ClauseItem &Item) {
    omitPragma(B, {Item.Start});
    if (!Item.Path.empty() && Item.Place.IsRegister &&
        !Item.Type->isPointerType() && !Item.Type.isConstQualified())
      B.write(Item.Place, {}, Item.Type);
  }

  /// In the statement, the name may stand for anything.
  void hide(const ClauseItem &Item) {
    if (!Body || Item.Path.empty() ||
        !(Item.Type->isPointerType() || isAggregate(Item.Type)))
      return;
    // A store to the name is hidden too, so the old value must not outlive it.
    if (Item.Type->isPointerType() && mayAssign(*Body, Item))
      B.write(Item.Place, {}, Item.Type);
    substituteIn(B, *Body, Item, {});
  }

  void blurNamed(WordList Words) {
    for (const llvm::StringRef &Word : Words)
      if (const ClauseItem Item = lowerClauseItem(B, Placed, Word);
          !Item.Path.empty()) {
        blur(Item);
        hide(Item);
      }
  }

  void blurAllNamed() {
    omitPragma(B, {});
    blurNamed(Placed.Written->Words);
  }

  void compute() {
    Queues.wait();
    for (const Clause &Each : Clauses) {
      const std::optional<DataAction> Action =
          Each.Name == "self" ? std::nullopt : dataClause(Each);
      const bool Declares =
          Each.Name == "deviceptr" || Each.Name == "is_device_ptr";
      if (!Declares && !(Action && Action->CopiesOut))
        continue;
      for (const WordList Words : Each.Items)
        if (const ClauseItem Item = lowerClauseItem(B, Placed, Words); Declares)
          assumeOnGpu(Item);
        else
          B.callIntrinsic(flow::intrinsic::Forget, {Item.Start});
    }
    forgetWritesOf(B, *Body);
    Queues.queueWritesOf(*Body);
  }

  /// Managed memory is allowed there too, so the host may still read it.
  void assumeOnGpu(const ClauseItem &Item) {
    if (Item.IsExact)
      B.compute({.Op = Opcode::AssumeSpace,
                 .A = Item.Start,
                 .Immediate = llvm::to_underlying(flow::Space::Shared)});
  }

  void useDevice(const ClauseItem &Item) {
    if (Item.Path.empty())
      return blur(Item);
    const bool IsPointer = Item.Type->isPointerType();
    const QualType Element = B.Context.getBaseElementType(
        IsPointer ? Item.Type->getPointeeType() : Item.Type);
    // Compilers disagree on what the pointers inside such memory stand for.
    const bool HoldsPointers =
        Element->isPointerType() ||
        (Element->isRecordType() &&
         elementType(B.Context, Element) == api::Untyped);
    if (HoldsPointers || !Item.IsExact || has("if_present")) {
      blur(Item);
      return hide(Item);
    }
    if (!IsPointer && Item.Place.IsRegister)
      return;
    const flow::Type Ty =
        IsPointer ? B.typeOf(Item.Type) : pointerTo(B.Context, Element);
    const Operand Address = B.declare(Ty);
    const Operand Host =
        IsPointer ? B.read(Item.Place, Item.Type) : Item.Place.Where;
    B.move(Address, Host, Ty);
    B.when(Condition, [&] { B.move(Address, deviceAddress(B, Host, Ty), Ty); });
    FunctionBuilder::LValue Instead{Address};
    // In memory, because the statement may take the pointer's address.
    if (IsPointer) {
      Instead = {B.slotFor(Item.Type, simpleName(Item.Path.back()))};
      B.write(Instead, Address, Item.Type);
    }
    substituteIn(B, *Body, Item, Instead);
  }

  Operand transfer(const ClauseItem &Item, DataAction Action, Operand Frees) {
    const Operand IsNew = B.declare(flow::BoolType);
    B.move(IsNew, Null);
    B.when(Condition, [&] {
      if (Item.Place.IsRegister && !Item.Type->isPointerType()) {
        if (Action.CopiesOut && Action.Step != DataStep::Enter)
          B.write(Item.Place, {}, Item.Type);
      } else {
        B.move(IsNew,
               lowerDataAction(B, Action, Item.Start, Item.Bytes, Frees));
      }
    });
    return IsNew;
  }

  void beginData(const Clause &Written, DataAction Action, bool IsRegion) {
    // Others, such as `always`, `zero` and `mapper`, change what is copied.
    const bool IsPlain =
        llvm::all_of(Written.Modifiers, [](llvm::StringRef Word) {
          return llvm::is_contained({"to", "from", "tofrom", "alloc", "release",
                                     "delete", "readonly", "close", "present",
                                     ","},
                                    Word);
        });
    for (const WordList Words : Written.Items) {
      // The object is copied for the sake of its members, which are named too.
      if (!Words.empty() && Words[0] == "this" &&
          (Words.size() == 1 || Words[1] == "[")) {
        if (Action.CopiesOut)
          B.callIntrinsic(flow::intrinsic::Forget, {B.This});
        continue;
      }
      const ClauseItem Item = lowerClauseItem(B, Placed, Words);
      if (!Item.IsExact || !IsPlain) {
        blur(Item);
        continue;
      }
      const Operand IsNew =
          transfer(Item, Action,
                   Operand::integer(IsRegion || Action.Step == DataStep::Exit));
      if (Action.Step == DataStep::Update && Action.CopiesIn)
        Queues.queueUpload(Item.Start);
      if (IsRegion)
        Mappings.push_back(
            {Item, {DataStep::Exit, false, Action.CopiesOut}, IsNew});
    }
  }

  void begin(DataStep Step, bool IsRegion) {
    if (const Clause *If = find("if"))
      Condition = If->Items.size() == 1
                      ? lowerClauseNumber(B, Placed, If->Items[0])
                      : Operand();
    // One value, so that the start and the end of a region agree.
    Condition = B.apply(Opcode::NotEqual, Condition, Null);
    if (!has("host_data"))
      Queues.wait();
    llvm::SmallVector<const Clause *> Substitutions;
    for (const Clause &Each : Clauses) {
      std::optional<DataAction> Action =
          Family == "acc" && Each.Name == "device"
              ? DataAction{.CopiesIn = true}
              : dataClause(Each);
      if (Action) {
        Action->Step = Step;
        beginData(Each, *Action, IsRegion);
      } else if (IsRegion && Each.Name.starts_with("use_device")) {
        Substitutions.push_back(&Each);
      } else if (Each.Name == "deviceptr") {
        for (const WordList Words : Each.Items)
          assumeOnGpu(lowerClauseItem(B, Placed, Words));
      } else if (!isPassiveClause(Each.Name)) {
        omitPragma(B, {});
        blurNamed(Each.Modifiers);
        for (const WordList Words : Each.Items)
          blurNamed(Words);
      }
    }
    for (const Clause *Each : Substitutions)
      for (const WordList Words : Each->Items)
        useDevice(lowerClauseItem(B, Placed, Words));
  }

  void end() {
    if (!Mappings.empty())
      B.callIntrinsic(flow::intrinsic::Wait, {});
    for (const Mapping &Each : llvm::reverse(Mappings))
      transfer(Each.Item, Each.Action, Each.IsNew);
  }

  FunctionBuilder &B;
  const PlacedPragma &Placed;
  llvm::StringRef Family;
  llvm::SmallVector<Clause> Clauses;
  QueueClauses Queues;
  const Stmt *Body;
  Operand Condition = Operand::integer(1);
  llvm::SmallVector<Mapping> Mappings;
};

} // namespace

static void lowerUnder(FunctionBuilder &B, llvm::ArrayRef<PlacedPragma> Pragmas,
                       const Stmt *Body) {
  const auto LowerRest = [&] { lowerUnder(B, Pragmas.drop_front(), Body); };
  if (Pragmas.empty()) {
    if (Body)
      B.plainStatement(Body);
  } else if (sharesAmongThreads(Pragmas.front().Written->Words)) {
    lowerOnThreads(B, Pragmas.front().Written->Words, LowerRest);
  } else {
    Directive(B, Pragmas.front(), Body).lower(LowerRest);
  }
}

void lowerWithPragmas(FunctionBuilder &B, const Stmt &Node) {
  const Stmt *Plain = withoutDirectives(&Node);
  const auto Around = B.Pragmas.find(Plain);
  if (Around == B.Pragmas.end())
    return lowerUnder(B, {}, Plain);
  lowerUnder(B, Around->second.Before, Plain);
  lowerUnder(B, Around->second.After, nullptr);
}

} // namespace cublas_lint::frontend
