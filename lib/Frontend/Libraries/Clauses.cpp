#include "Frontend/Libraries/Clauses.h"

#include "llvm/ADT/StringSwitch.h"

namespace cublas_lint::frontend {
using namespace clang;

/// The position of the first Wanted outside brackets, or the size of Words.
static size_t findOutsideBrackets(WordList Words, llvm::StringRef Wanted) {
  int Depth = 0;
  for (const auto [Index, Word] : llvm::enumerate(Words)) {
    if (Depth == 0 && Word == Wanted)
      return Index;
    Depth += (Word == "(" || Word == "[") - (Word == ")" || Word == "]");
  }
  return Words.size();
}

/// Takes the words before Stop, and Stop itself, off Words.
static WordList takeUntil(WordList &Words, llvm::StringRef Stop) {
  const WordList Taken = Words.take_front(findOutsideBrackets(Words, Stop));
  Words = Words.drop_front(std::min(Taken.size() + 1, Words.size()));
  return Taken;
}

static bool takeWord(WordList &Words, llvm::StringRef Wanted) {
  const bool IsNext = !Words.empty() && Words.front() == Wanted;
  Words = Words.drop_front(IsNext);
  return IsNext;
}

static bool hasColon(WordList Words) {
  return findOutsideBrackets(Words, ":") < findOutsideBrackets(Words, "?");
}

llvm::SmallVector<Clause> splitClauses(WordList Words) {
  llvm::SmallVector<Clause> Clauses;
  while (!Words.empty()) {
    if (takeWord(Words, ","))
      continue;
    Clause &Next = Clauses.emplace_back(Clause{Words.consume_front()});
    WordList Inside = takeWord(Words, "(") ? takeUntil(Words, ")") : WordList();
    if (hasColon(Inside))
      Next.Modifiers = takeUntil(Inside, ":");
    while (!Inside.empty())
      Next.Items.push_back(takeUntil(Inside, ","));
  }
  return Clauses;
}

/// Null if a base class has it, since that would need the base's address.
static const ValueDecl *findMember(const DeclContext &Scope,
                                   llvm::StringRef Name) {
  return Scope.lookup(&Scope.getParentASTContext().Idents.get(Name))
      .find_first<ValueDecl>();
}

/// A variable or a member of `this` that the body uses. Only so are a lambda's
/// captures found, and in C the globals of a precompiled header.
static const Expr *findUse(const Stmt *Body, llvm::StringRef Name) {
  for (llvm::SmallVector<const Stmt *> Work{Body}; !Work.empty();) {
    const Stmt *Node = withoutDirectives(Work.pop_back_val());
    if (const auto *Reference = dyn_cast_or_null<DeclRefExpr>(Node);
        Reference && simpleName(Reference->getDecl()) == Name &&
        (Reference->refersToEnclosingVariableOrCapture() ||
         !Reference->getDecl()->getDeclContext()->isFunctionOrMethod()))
      return Reference;
    if (const auto *Member = dyn_cast_or_null<MemberExpr>(Node);
        Member && simpleName(Member->getMemberDecl()) == Name &&
        isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      return Member;
    if (Node)
      llvm::append_range(Work, Node->children());
  }
  return nullptr;
}

namespace {

class ClauseReader {
public:
  ClauseReader(FunctionBuilder &B, const PlacedPragma &In, WordList Words)
      : B(B), In(In), Rest(Words) {}

  Operand wholeNumber() {
    const Operand Value = number(0);
    return Rest.empty() ? Value : Operand();
  }

  ClauseItem wholeItem() {
    ClauseItem Item;
    Term Named = name(Item);
    if (Item.Path.empty())
      return Item;
    while (takeMember(Named, &Item)) {
    }
    Item.Place = Named.Place;
    Item.Type = Named.Type;
    Item.Start = start(Named);
    if (Rest.empty()) {
      if (!Named.Type->isPointerType())
        Item.Bytes = sizeOperand(Named.Type);
      Item.IsExact = true;
      return Item;
    }
    while (takeWord(Rest, "[")) {
      WordList Inside = takeUntil(Rest, "]");
      const QualType Element = elementOf(Named.Type);
      if (Element.isNull())
        break;
      if (hasColon(Inside) || (Rest.empty() && !Element->isPointerType())) {
        section(Item, Named, Inside);
        break;
      }
      Named = subscript(Named, Inside);
      while (takeMember(Named, nullptr)) {
      }
    }
    return Item;
  }

private:
  /// Part of an expression that stands for an object. With no Type it is
  /// unknown.
  struct Term {
    FunctionBuilder::LValue Place;
    QualType Type;
  };

  QualType elementOf(QualType T) const {
    const ArrayType *Array = B.Context.getAsArrayType(T);
    return Array ? Array->getElementType() : T->getPointeeType();
  }
  Operand sizeOperand(QualType T) const {
    return B.bytes(T) == None ? Operand() : Operand::integer(B.bytes(T));
  }
  Operand start(const Term &Of) {
    if (Of.Type->isPointerType())
      return B.read(Of.Place, Of.Type);
    return Of.Place.IsRegister ? Operand() : Of.Place.Where;
  }
  Term subscript(const Term &Base, WordList Index) {
    const QualType Element = elementOf(Base.Type);
    const Operand First = start(Base);
    return {
        {B.offset(First, lowerClauseNumber(B, In, Index), B.bytes(Element))},
        Element};
  }

  /// Inside is `first:count`. NVIDIA's compilers also take `a[n]` for `a[0:n]`,
  /// so with no colon the extent is unknown.
  void section(ClauseItem &Item, const Term &Base, WordList Inside) {
    const QualType Element = elementOf(Base.Type);
    // Later sections are whole rows, unless each row is a pointer.
    if (!Rest.empty() && !Element->isArrayType())
      return;
    Item.IsExact = true;
    Item.Start = start(Base);
    if (!hasColon(Inside))
      return;
    if (const WordList First = takeUntil(Inside, ":"); !First.empty())
      Item.Start = subscript(Base, First).Place.Where;
    else if (Inside.empty() && Base.Type->isArrayType())
      Item.Bytes = sizeOperand(Base.Type);
    if (!Inside.empty())
      Item.Bytes = B.apply(Opcode::Mul, lowerClauseNumber(B, In, Inside),
                           sizeOperand(Element));
  }

  Term declared(const ValueDecl &Named, Operand Owner, ClauseItem *Item) {
    if (Item)
      Item->Path.push_back(&Named);
    const QualType T = Named.getType();
    const auto *Field = dyn_cast<FieldDecl>(&Named);
    if (!Field)
      return {B.variable(Named), T.getNonReferenceType()};
    const FunctionBuilder::LValue Place = B.member(Owner, *Field);
    return {T->isReferenceType() ? FunctionBuilder::LValue{B.read(Place, T)}
                                 : Place,
            T.getNonReferenceType()};
  }

  const ValueDecl *lookUp(llvm::StringRef Name, const Expr *&Use) const {
    for (const ValueDecl *Each : llvm::reverse(In.Visible))
      if (simpleName(Each) == Name)
        return Each;
    Use = findUse(In.Function->getBody(), Name);
    if (Use)
      return isa<MemberExpr>(Use) ? cast<MemberExpr>(Use)->getMemberDecl()
                                  : cast<DeclRefExpr>(Use)->getDecl();
    for (const DeclContext *Scope = In.Function->getParent(); Scope;
         Scope = Scope->getParent())
      if (Scope->isRecord() || Scope->isFileContext())
        if (const ValueDecl *Found = findMember(*Scope, Name))
          return Found;
    return nullptr;
  }

  Term name(ClauseItem &Item) {
    if (takeWord(Rest, "this") && !takeWord(Rest, "->"))
      return {};
    const Expr *Use = nullptr;
    const ValueDecl *Found =
        Rest.empty() ? nullptr : lookUp(Rest.consume_front(), Use);
    if (!isa_and_nonnull<VarDecl, FieldDecl, BindingDecl, EnumConstantDecl>(
            Found))
      return {};
    const auto *Member = dyn_cast_or_null<MemberExpr>(Use);
    return declared(*Found, Member ? B.evaluate(Member->getBase()) : B.This,
                    &Item);
  }

  bool takeMember(Term &Owner, ClauseItem *Item) {
    if (Rest.size() < 2 || (Rest[0] != "." && Rest[0] != "->"))
      return false;
    const QualType T =
        Rest[0] == "." ? Owner.Type : Owner.Type->getPointeeType();
    const RecordDecl *Record =
        T.isNull() || T->isIncompleteType() ? nullptr : T->getAsRecordDecl();
    const auto *Field =
        Record ? dyn_cast_or_null<FieldDecl>(findMember(*Record, Rest[1]))
               : nullptr;
    if (!Field)
      return false;
    Rest = Rest.drop_front(2);
    Owner = declared(*Field, start(Owner), Item);
    return true;
  }

  Operand variableValue() {
    ClauseItem Item;
    Term Named = name(Item);
    if (Item.Path.empty())
      return {};
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Item.Path[0]))
      return B.enumerator(*Enumerator);
    // A constant need not be defined anywhere, nor captured.
    if (const auto *Variable = dyn_cast<VarDecl>(Item.Path[0]);
        Variable && Variable->getType()->isIntegerType() &&
        Variable->isUsableInConstantExpressions(B.Context))
      return B.literal(Variable->getAnyInitializer());
    do {
      while (!elementOf(Named.Type).isNull() && takeWord(Rest, "["))
        Named = subscript(Named, takeUntil(Rest, "]"));
    } while (takeMember(Named, nullptr));
    return Named.Type->isIntegralOrEnumerationType()
               ? B.read(Named.Place, Named.Type)
               : Operand();
  }

  Operand primary() {
    if (takeWord(Rest, "!"))
      return B.apply(Opcode::Equal, primary(), Null);
    if (takeWord(Rest, "(")) {
      const WordList Inside = takeUntil(Rest, ")");
      const bool IsCast =
          !Inside.empty() && llvm::all_of(Inside, [](llvm::StringRef Word) {
            return llvm::is_contained(
                {"int", "long", "unsigned", "std", "::", "size_t", "int64_t"},
                Word);
          });
      return IsCast ? primary() : lowerClauseNumber(B, In, Inside);
    }
    if (int64_t Literal = 0;
        !Rest.empty() && !Rest[0].rtrim("uUlL").getAsInteger(0, Literal)) {
      Rest.consume_front();
      return Operand::integer(Literal);
    }
    return variableValue();
  }

  /// Reads operators that bind more tightly than Floor.
  Operand number(int Floor) {
    using Operator = std::pair<int, BinaryOperatorKind>;
    Operand Value = primary();
    while (!Rest.empty()) {
      const auto [Level, Kind] = llvm::StringSwitch<Operator>(Rest[0])
                                     .Case("==", {1, BO_EQ})
                                     .Case("!=", {1, BO_NE})
                                     .Case("<", {2, BO_LT})
                                     .Case("<=", {2, BO_LE})
                                     .Case(">", {2, BO_GT})
                                     .Case(">=", {2, BO_GE})
                                     .Case("<<", {3, BO_Shl})
                                     .Case(">>", {3, BO_Shr})
                                     .Case("+", {4, BO_Add})
                                     .Case("-", {4, BO_Sub})
                                     .Case("*", {5, BO_Mul})
                                     .Case("/", {5, BO_Div})
                                     .Case("%", {5, BO_Rem})
                                     .Default({0, BO_Comma});
      if (Level <= Floor)
        break;
      Rest.consume_front();
      const QualType Wide = B.Context.LongTy;
      Value = B.arithmetic(Kind, Value, Wide, number(Level), Wide, Wide);
    }
    return Value;
  }

  FunctionBuilder &B;
  const PlacedPragma &In;
  WordList Rest;
};

} // namespace

ClauseItem lowerClauseItem(FunctionBuilder &B, const PlacedPragma &In,
                           WordList Words) {
  return ClauseReader(B, In, Words).wholeItem();
}

Operand lowerClauseNumber(FunctionBuilder &B, const PlacedPragma &In,
                          WordList Words) {
  return ClauseReader(B, In, Words).wholeNumber();
}

} // namespace cublas_lint::frontend
