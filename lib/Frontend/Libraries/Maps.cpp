// std::map and std::unordered_map.
//
// A map points to a zeroed table, in which a key picks an entry: a word that
// says whether the key is present, then the pair. A key that is not a known
// number, text or pointer makes the other entries unknown, and a call without a
// model makes all of them so. An iterator points to a pair, and end() is null.
#include "Frontend/Libraries/Models.h"

namespace cublas_lint::frontend {
using namespace clang;

/// Enough for the flag, and for the alignment of any pair.
constexpr int64_t PairOffset = 16;

static bool isStandardString(QualType T) {
  return isStandardClass(T, {"basic_string"});
}

/// The address of a constant that stands for this text in the whole program.
static Operand identityOf(FunctionBuilder &B, llvm::StringRef Text) {
  std::vector<flow::Global> &Globals = B.Module.Out.Globals;
  const std::string Symbol = ("<text " + Text + ">").str();
  auto Found = llvm::find_if(
      Globals, [&](const flow::Global &Each) { return Each.Symbol == Symbol; });
  if (Found == Globals.end())
    Found = Globals.insert(Found, {.Symbol = Symbol,
                                   .Link = flow::Linkage::Inline,
                                   .IsDefined = true,
                                   .IsConstant = true});
  return B.compute({.Op = Opcode::GlobalAddress,
                    .Index = static_cast<int32_t>(Found - Globals.begin())});
}

/// Null unless E is a literal that is short enough to be a name.
static const StringLiteral *literalName(const Expr *E) {
  constexpr unsigned MaxLength = 64;
  const auto *Text = dyn_cast<StringLiteral>(E->IgnoreUnlessSpelledInSource());
  return Text && Text->isOrdinary() && Text->getLength() <= MaxLength &&
                 !Text->getString().contains('\0')
             ? Text
             : nullptr;
}

/// A string that is made from a literal carries its identity, so that it can be
/// a key after it has been passed on. Any change to the string forgets that.
std::optional<Operand> modelString(FunctionBuilder &B,
                                   const LibraryCall &Call) {
  const StringLiteral *Text =
      Call.Object || Call.Arguments.empty() ||
              !llvm::all_of(Call.Arguments.drop_front(),
                            llvm::IsaPred<CXXDefaultArgExpr>)
          ? nullptr
          : literalName(Call.Arguments[0]);
  if (!Text)
    return std::nullopt;
  B.copy(Call.Result, {}, B.bytes(classOf(Call)));
  B.store(Call.Result, identityOf(B, Text->getString()), flow::PointerType);
  return Call.Result;
}

static bool isThreadId(QualType T) {
  return isStandardClass(T, {"id", "__thread_id"});
}

/// `std::this_thread::get_id()` gives a number, which can be a key.
std::optional<Operand> modelThreadId(FunctionBuilder &B,
                                     const LibraryCall &Call) {
  const QualType Id = Call.Callee.getReturnType();
  if (!isThreadId(Id) || B.bytes(Id) != WordBytes)
    return std::nullopt;
  storeWord(B, Call.Result, 0,
            B.callIntrinsic(flow::intrinsic::ThreadId, {}, flow::SizeType));
  return Call.Result;
}

namespace {

class MapEntry {
public:
  MapEntry(FunctionBuilder &B, const LibraryCall &Call, QualType Key,
           QualType Mapped)
      : B(B), Key(Key), Table(B.load(self(B, Call), flow::PointerType)),
        ValueOffset(static_cast<int64_t>(llvm::alignTo(
            B.bytes(Key),
            B.Context.getTypeAlignInChars(Mapped).getQuantity()))) {
    const Expr *Given = Call.Arguments[0];
    if (const StringLiteral *Text = literalName(Given))
      KeyValue = identityOf(B, Text->getString());
    else if (isStandardString(Given->getType()))
      KeyValue = B.load(B.evaluate(Given), flow::PointerType);
    else if (isThreadId(Given->getType()) && B.bytes(Key) == WordBytes)
      KeyValue = loadWord(B, B.evaluate(Given), 0);
    else if (!B.Context.hasSameUnqualifiedType(Given->getType(), Key) ||
             isAggregate(Key))
      B.callIntrinsic(flow::intrinsic::Escape, {B.evaluate(Given)});
    else
      KeyValue = B.value(Given);
    Bytes = static_cast<int64_t>(
        llvm::alignTo(PairOffset + ValueOffset + B.bytes(Mapped), PairOffset));
    Entry = B.callIntrinsic(flow::intrinsic::Entry,
                            {Table, KeyValue, Operand::integer(Bytes)},
                            flow::PointerType);
  }

  Operand isPresent() const { return B.load(Entry, flow::SizeType); }
  Operand pair() const { return B.offset(Entry, Operand::integer(PairOffset)); }
  Operand mapped() const {
    return B.offset(Entry, Operand::integer(PairOffset + ValueOffset));
  }
  void forgetTable() const {
    B.callIntrinsic(flow::intrinsic::Forget, {Table});
  }
  void clear() const {
    B.emit({.Op = Opcode::Zero, .A = Entry, .B = Operand::integer(Bytes)});
  }
  void markPresent() const {
    B.store(Entry, True, flow::SizeType);
    if (isAggregate(Key))
      B.copy(pair(), {}, B.bytes(Key));
    else
      B.store(pair(), KeyValue, B.typeOf(Key));
  }

private:
  FunctionBuilder &B;
  QualType Key;
  Operand Table, KeyValue, Entry;
  int64_t ValueOffset, Bytes = 0;
};

} // namespace

static Operand findInMap(FunctionBuilder &B, const LibraryCall &Call,
                         const MapEntry &Entry) {
  B.store(Call.Result, select(B, Entry.isPresent(), Entry.pair(), Null),
          flow::PointerType);
  return Call.Result;
}

/// `emplace(key, value)` of a value that is copied as bytes.
static Operand insertInMap(FunctionBuilder &B, const LibraryCall &Call,
                           const MapEntry &Entry, QualType Mapped) {
  const Operand Source = B.evaluate(Call.Arguments[1]);
  const Operand IsNew = certainlyEqual(B, Entry.isPresent(), Null);
  either(
      B, simpleName(&Call.Callee) == "insert_or_assign" ? True : IsNew,
      [&] {
        B.copy(Entry.mapped(), Source, B.bytes(Mapped));
        Entry.markPresent();
      },
      [&] {
        Entry.forgetTable();
        B.callIntrinsic(flow::intrinsic::Escape, {Source});
      });
  B.store(Call.Result, Entry.pair(), flow::PointerType);
  storeWord(B, Call.Result, 1, select(B, IsNew, True, {}), flow::BoolType);
  return Call.Result;
}

/// `erase(key)`.
static Operand eraseFromMap(FunctionBuilder &B, const MapEntry &Entry,
                            QualType Mapped) {
  const Operand WasPresent = B.apply(Opcode::NotEqual, Entry.isPresent(), Null);
  either(
      B, certainly(B, WasPresent),
      [&] {
        B.destroy(Entry.mapped(), Mapped);
        Entry.clear();
      },
      [&] { Entry.forgetTable(); });
  return WasPresent;
}

std::optional<Operand> modelMap(FunctionBuilder &B, const LibraryCall &Call) {
  const CXXRecordDecl *Class = classOf(Call)->getAsCXXRecordDecl();
  const QualType Key = templateArgument(Class, 0);
  const QualType Mapped = templateArgument(Class, 1);
  const QualType Comparison =
      templateArgument(Class, simpleName(Class) == "map" ? 2 : 3);
  // The program's own comparison may make different keys the same.
  if (Mapped.isNull() || B.bytes(Mapped) <= 0 ||
      !isStandardClass(Comparison, {"less", "greater", "equal_to"}))
    return std::nullopt;
  if (!Call.Object && Call.Arguments.empty()) {
    const Operand Table = allocateRecord(B, None);
    B.emit({.Op = Opcode::Zero, .A = Table});
    B.copy(Call.Result, {}, B.bytes(classOf(Call)));
    B.store(Call.Result, Table, flow::PointerType);
    return Call.Result;
  }
  const llvm::StringRef Name = simpleName(&Call.Callee);
  if ((Name == "end" || Name == "cend") && Call.Arguments.empty()) {
    self(B, Call);
    return givePointer(B, Call, Null);
  }
  const bool Subscripts = Call.Callee.getOverloadedOperator() == OO_Subscript;
  const bool Inserts =
      llvm::is_contained({"emplace", "try_emplace", "insert_or_assign"},
                         Name) &&
      Call.Arguments.size() == 2 && Mapped.isTriviallyCopyableType(B.Context) &&
      B.Context.hasSameUnqualifiedType(Call.Arguments[1]->getType(), Mapped);
  // The overloads that take iterators give one back.
  const bool Erases =
      Name == "erase" && Call.Callee.getReturnType()->isIntegerType();
  const bool Asks =
      llvm::is_contained({"at", "find", "count", "contains"}, Name);
  if (!Subscripts && !Inserts &&
      (Call.Arguments.size() != 1 || !(Erases || Asks)))
    return std::nullopt;
  const MapEntry Entry(B, Call, Key, Mapped);
  if (Erases)
    return eraseFromMap(B, Entry, Mapped);
  if (Inserts)
    return insertInMap(B, Call, Entry, Mapped);
  if (Name == "find")
    return findInMap(B, Call, Entry);
  if (Name == "count" || Name == "contains")
    return B.apply(Opcode::NotEqual, Entry.isPresent(), Null);
  if (Subscripts) {
    if (!Mapped.isTrivialType(B.Context))
      either(
          B, certainlyEqual(B, Entry.isPresent(), Null),
          [&] { constructDefault(B, Entry.mapped(), Mapped); },
          [&] {
            B.when(
                B.apply(Opcode::Equal, certainly(B, Entry.isPresent()), Null),
                [&] { Entry.forgetTable(); });
          });
    Entry.markPresent();
  }
  return B.compute({.Op = Opcode::Convert,
                    .Ty = pointerTo(B.Context, Mapped),
                    .A = Entry.mapped()});
}

} // namespace cublas_lint::frontend
