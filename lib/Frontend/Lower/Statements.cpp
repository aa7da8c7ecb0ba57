#include "Frontend/Lower/FunctionBuilder.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cublas_lint::frontend {
using namespace clang;

// Every fork of a path copies the registers; slots are shared.
constexpr int32_t MaxRegisterVariables = 256;

void FunctionBuilder::findAddressed(const Stmt *Node, bool IsRead) {
  if (!Node)
    return;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Node); Reference && !IsRead)
    Addressed.insert(Reference->getDecl());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
    for (const Expr *Captured : Lambda->capture_inits())
      findAddressed(Captured, false);
    return;
  }
  if (const auto *Captured = dyn_cast<CapturedStmt>(Node))
    return findAddressed(Captured->getCapturedStmt(), false);
  const auto *Cast = dyn_cast<CastExpr>(Node);
  const auto *Unary = dyn_cast<UnaryOperator>(Node);
  const auto *Binary = dyn_cast<BinaryOperator>(Node);
  const bool ReadsChild =
      (Cast && llvm::is_contained({CK_LValueToRValue, CK_ToVoid},
                                  Cast->getCastKind())) ||
      (Unary && Unary->isIncrementDecrementOp()) ||
      (Binary && Binary->isAssignmentOp()) ||
      isa<UnaryExprOrTypeTraitExpr>(Node) ||
      (IsRead && (isa<ParenExpr, ConditionalOperator>(Node) ||
                  (Cast && Cast->getCastKind() == CK_NoOp)));
  for (const Stmt *Child : Node->children())
    findAddressed(Child, ReadsChild);
}

void FunctionBuilder::bindParameters(const FunctionDecl &Function) {
  const auto Register = [](int64_t Number) {
    return Operand{flow::OperandKind::Register, Number};
  };
  Registers = static_cast<int32_t>(Out.Parameters.size());
  int64_t Next = 0;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Method && Method->isImplicitObjectMemberFunction())
    This = Register(Next++);
  for (const ParmVarDecl *Parameter : Function.parameters()) {
    const QualType T = Parameter->getType();
    LValue Home{Register(Next++), None,
                !T->isReferenceType() && !isAggregate(T)};
    if (Home.IsRegister && Addressed.contains(Parameter)) {
      const Operand Given = Home.Where;
      Home = {slotFor(T, simpleName(Parameter))};
      write(Home, Given, T);
    }
    Variables[Parameter] = Home;
  }
  ResultType = Function.getReturnType();
  if (isAggregate(ResultType))
    ResultAddress = Register(Next);
  if (Method && Method->getParent()->isLambda()) {
    FieldDecl *CapturedThis = nullptr;
    Method->getParent()->getCaptureFields(Captures, CapturedThis);
    Closure = std::exchange(This, {});
    if (CapturedThis) {
      const LValue Field = member(Closure, *CapturedThis);
      This = CapturedThis->getType()->isPointerType()
                 ? read(Field, CapturedThis->getType())
                 : Field.Where;
    }
  }
}

void FunctionBuilder::lowerFunction(const FunctionDecl &Function) {
  Here = Out.Where;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
  findAddressed(Function.getBody(), false);
  if (Constructor)
    for (const CXXCtorInitializer *Init : Constructor->inits())
      findAddressed(Init->getInit(), false);
  bindParameters(Function);
  if (Constructor)
    initializeMembers(*Constructor);
  if (isa<CXXDestructorDecl>(Function))
    Epilogue.To = newLabel();
  if (Method && Method->isLambdaStaticInvoker()) {
    llvm::SmallVector<Operand> Arguments(1);
    for (size_t Number = 0; Number != Out.Parameters.size(); ++Number)
      Arguments.push_back(
          {flow::OperandKind::Register, static_cast<int64_t>(Number)});
    const CXXMethodDecl *Body = Method->getParent()->getLambdaCallOperator();
    emit(
        {.Op = Opcode::Return,
         .Ty = typeOf(ResultType),
         .A = callWith(functionOperand(*Body), Arguments, typeOf(ResultType))});
  }
  statement(Function.getBody());
  if (Epilogue.To != None) {
    bind(Epilogue.To);
    destroyMembers(*Method->getParent());
  }
  finish();
}

void FunctionBuilder::lowerInitializer(const VarDecl &Variable) {
  Here = Out.Where;
  Registers = 1;
  initialize({{flow::OperandKind::Register, 0}}, Variable.getType(),
             Variable.getInit());
  finish();
}

void FunctionBuilder::scoped(const Stmt *Node,
                             llvm::function_ref<void()> Body) {
  const llvm::SaveAndRestore Scope(CurrentScope, Node);
  const llvm::SaveAndRestore Height(Registers);
  const size_t Depth = Cleanups.size();
  Body();
  popCleanups(Depth);
}

void FunctionBuilder::staticLocal(const VarDecl &Variable) {
  if (!Variable.getInit() || Variable.hasConstantInitialization())
    return;
  const llvm::SaveAndRestore Height(Registers);
  const Operand Guard =
      compute({.Op = Opcode::GlobalAddress, .Index = Module.guard(Variable)});
  when(apply(Opcode::Equal, load(Guard, flow::BoolType), Operand::integer(0)),
       [&] {
         store(Guard, Operand::integer(1), flow::BoolType);
         initialize({compute({.Op = Opcode::GlobalAddress,
                              .Index = Module.global(Variable)})},
                    Variable.getType(), Variable.getInit());
       });
  Extended.clear();
}

void FunctionBuilder::local(const VarDecl &Variable) {
  Here = Module.place(Variable.getLocation());
  if (Variable.isStaticLocal())
    return staticLocal(Variable);
  if (!Variable.hasLocalStorage())
    return;
  const QualType T = Variable.getType();
  const bool IsReturned =
      Variable.isNRVOVariable() && ResultAddress.isRegister();
  const bool InRegister = T->isReferenceType() ||
                          (!isAggregate(T) && !Addressed.contains(&Variable) &&
                           Registers < MaxRegisterVariables &&
                           annotatedSpace(Variable) == flow::Space::Unknown);
  const LValue Home =
      InRegister ? LValue{declare(typeOf(T)), None, true}
                 : LValue{IsReturned ? ResultAddress
                                     : slotFor(T, simpleName(&Variable))};
  Variables[&Variable] = {Home.Where, None,
                          InRegister && !T->isReferenceType()};
  if (Variable.getInit()) {
    const llvm::SaveAndRestore Height(Registers);
    initialize(Home, T, Variable.getInit());
  }
  llvm::append_range(Cleanups, std::exchange(Extended, {}));
  if (!InRegister && !IsReturned)
    pushCleanup(Home.Where, T);
  if (const auto *Decomposed = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Binding : Decomposed->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        local(*Holder);
}

void FunctionBuilder::condition(const Expr *Test, Label IfTrue, Label IfFalse,
                                bool IsLoopTest) {
  const llvm::SaveAndRestore Height(Registers);
  Test = Test->IgnoreParens();
  if (const auto *Not = dyn_cast<UnaryOperator>(Test);
      Not && Not->getOpcode() == UO_LNot)
    return condition(Not->getSubExpr(), IfFalse, IfTrue, IsLoopTest);
  const auto *Logical = dyn_cast<BinaryOperator>(Test);
  if (!Logical || !Logical->isLogicalOp())
    return branch(value(Test), IfTrue, IfFalse, IsLoopTest);
  const Label Second = newLabel();
  const bool IsAnd = Logical->getOpcode() == BO_LAnd;
  condition(Logical->getLHS(), IsAnd ? Second : IfTrue,
            IsAnd ? IfFalse : Second, IsLoopTest);
  bind(Second);
  const llvm::SaveAndRestore Conditional(ConditionalDepth,
                                         ConditionalDepth + 1);
  condition(Logical->getRHS(), IfTrue, IfFalse, IsLoopTest);
}

void FunctionBuilder::ifStatement(const IfStmt &If) {
  statement(If.getInit());
  statement(If.getConditionVariableDeclStmt());
  const Label Then = newLabel();
  const Label Else = newLabel();
  const Label End = If.getElse() ? newLabel() : Else;
  if (If.isConsteval())
    jump(If.isNegatedConsteval() ? Then : Else);
  else
    condition(If.getCond(), Then, Else);
  bind(Then);
  scoped(If.getThen(), [&] { statement(If.getThen()); });
  if (If.getElse()) {
    jump(End);
    bind(Else);
    scoped(If.getElse(), [&] { statement(If.getElse()); });
  }
  bind(End);
}

void FunctionBuilder::loop(const Stmt *Declaration, const Expr *Test,
                           llvm::ArrayRef<const Stmt *> Body, const Expr *Step,
                           bool TestsFirst) {
  const Label Head = newLabel();
  const llvm::SaveAndRestore Leaving(Break, {newLabel(), Cleanups.size()});
  const llvm::SaveAndRestore Repeating(Continue, {newLabel(), Cleanups.size()});
  bind(Head, IsReachable);
  if (Declaration)
    for (const Decl *Declared : cast<DeclStmt>(Declaration)->decls())
      local(*cast<VarDecl>(Declared));
  // A variable declared by the test is destroyed once, after the last turn.
  Break.Depth = Continue.Depth = Cleanups.size();
  if (Test && TestsFirst) {
    const Label Turn = newLabel();
    condition(Test, Turn, Break.To, true);
    bind(Turn);
  }
  scoped(Body.back(), [&] {
    for (const Stmt *Part : Body)
      statement(Part);
  });
  bind(Continue.To);
  statement(Step);
  if (TestsFirst)
    jump(Head);
  else
    condition(Test, Head, Break.To, true);
  bind(Break.To);
}

Label FunctionBuilder::labelOf(const Stmt *Target) {
  const auto [Entry, IsNew] = Targets.try_emplace(Target);
  if (IsNew)
    Entry->second = newLabel();
  return Entry->second;
}

void FunctionBuilder::switchStatement(const SwitchStmt &Switch) {
  statement(Switch.getInit());
  statement(Switch.getConditionVariableDeclStmt());
  const llvm::SaveAndRestore Leaving(Break, {newLabel(), Cleanups.size()});
  const Operand Chosen = value(Switch.getCond());
  Label Default = None;
  for (const SwitchCase *Each = Switch.getSwitchCaseList(); Each;
       Each = Each->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Each);
    if (!Case) {
      Default = labelOf(Each);
      continue;
    }
    const llvm::SaveAndRestore Height(Registers);
    const Label Next = newLabel();
    const Operand Low = literal(Case->getLHS());
    branch(
        Case->getRHS()
            ? apply(Opcode::And, apply(Opcode::LessEqual, Low, Chosen),
                    apply(Opcode::LessEqual, Chosen, literal(Case->getRHS())))
            : apply(Opcode::Equal, Chosen, Low),
        labelOf(Case), Next);
    bind(Next);
  }
  // A value that is none of an enumeration's own is not a path to report on.
  if (Default == None && Switch.isAllEnumCasesCovered())
    emit({.Op = Opcode::Stop});
  jump(Default == None ? Break.To : Default);
  statement(Switch.getBody());
  bind(Break.To);
}

void FunctionBuilder::returnStatement(const ReturnStmt &Return) {
  const Expr *Returned = Return.getRetValue();
  const VarDecl *Candidate = Return.getNRVOCandidate();
  Operand Result;
  if (Returned && !ResultAddress.isRegister())
    Result = evaluate(Returned);
  else if (Returned && !(Candidate && Candidate->isNRVOVariable()))
    construct(Returned, ResultAddress);
  leave(Epilogue);
  emit({.Op = Opcode::Return,
        .Ty = typeOf(ResultType),
        .A = Result,
        .Where = Module.place(Return.getBeginLoc())});
}

void FunctionBuilder::tryStatement(const CXXTryStmt &Try) {
  const Label End = newLabel();
  const Label Dispatch = newLabel();
  Cleanups.push_back({.IsHandler = true, .Landing = Dispatch, .Scope = &Try});
  statement(Try.getTryBlock());
  Cleanups.pop_back();
  jump(End);
  bind(Dispatch);
  for (unsigned Index = 0; Index != Try.getNumHandlers(); ++Index) {
    const CXXCatchStmt *Handler = Try.getHandler(Index);
    const VarDecl *Caught = Handler->getExceptionDecl();
    const Operand Matches =
        Caught ? compute({.Op = Opcode::Catches,
                          .Index = Module.typeName(Caught->getType())})
               : Operand::integer(1);
    when(Matches, [&] {
      statement(Handler->getHandlerBlock());
      jump(End);
    });
  }
  emit({.Op = Opcode::Throw, .Target = landing(Cleanups.size())});
  bind(End);
}

static bool encloses(const Stmt *Outer, const Stmt *Inner) {
  return Outer == Inner ||
         (Outer && !isa<Expr>(Outer) &&
          llvm::any_of(Outer->children(), [&](const Stmt *Child) {
            return encloses(Child, Inner);
          }));
}

void FunctionBuilder::gotoStatement(const GotoStmt &Goto) {
  const LabelStmt *Target = Goto.getLabel()->getStmt();
  size_t Depth = Cleanups.size();
  while (Depth != 0 && !encloses(Cleanups[Depth - 1].Scope, Target))
    --Depth;
  leave({labelOf(Target), Depth});
}

void FunctionBuilder::statement(const Stmt *Node) {
  if (Node)
    lowerWithPragmas(*this, *Node);
}

void FunctionBuilder::plainStatement(const Stmt *Node) {
  if (const auto *Declaration = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Declared : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        local(*Variable);
  } else if (const auto *Case = dyn_cast<SwitchCase>(Node)) {
    bind(labelOf(Case));
    statement(Case->getSubStmt());
  } else if (const auto *Labelled = dyn_cast<LabelStmt>(Node)) {
    bind(labelOf(Labelled), true);
    statement(Labelled->getSubStmt());
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(Node)) {
    statement(Attributed->getSubStmt());
  } else if (const auto *E = dyn_cast<Expr>(Node)) {
    const llvm::SaveAndRestore Height(Registers);
    Here = Module.place(E->getExprLoc());
    evaluate(E);
  } else {
    Here = Module.place(Node->getBeginLoc());
    scoped(Node, [&] {
      if (const auto *Block = dyn_cast<CompoundStmt>(Node)) {
        for (const Stmt *Part : Block->body())
          statement(Part);
        Here = Module.place(Block->getRBracLoc());
      } else if (const auto *If = dyn_cast<IfStmt>(Node)) {
        ifStatement(*If);
      } else if (const auto *For = dyn_cast<ForStmt>(Node)) {
        statement(For->getInit());
        loop(For->getConditionVariableDeclStmt(), For->getCond(),
             For->getBody(), For->getInc(), true);
      } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(Node)) {
        for (const Stmt *Part : std::initializer_list<const Stmt *>{
                 Range->getInit(), Range->getRangeStmt(), Range->getBeginStmt(),
                 Range->getEndStmt()})
          statement(Part);
        loop(nullptr, Range->getCond(),
             {Range->getLoopVarStmt(), Range->getBody()}, Range->getInc(),
             true);
      } else if (const auto *While = dyn_cast<WhileStmt>(Node)) {
        loop(While->getConditionVariableDeclStmt(), While->getCond(),
             While->getBody(), nullptr, true);
      } else if (const auto *Do = dyn_cast<DoStmt>(Node)) {
        loop(nullptr, Do->getCond(), Do->getBody(), nullptr, false);
      } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
        switchStatement(*Switch);
      } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
        returnStatement(*Return);
      } else if (const auto *Try = dyn_cast<CXXTryStmt>(Node)) {
        tryStatement(*Try);
      } else if (const auto *Goto = dyn_cast<GotoStmt>(Node)) {
        gotoStatement(*Goto);
      } else if (isa<BreakStmt, ContinueStmt>(Node)) {
        leave(isa<BreakStmt>(Node) ? Break : Continue);
      } else if (isa<IndirectGotoStmt, CoroutineBodyStmt>(Node)) {
        emit({.Op = Opcode::Stop});
      }
    });
  }
}

} // namespace cublas_lint::frontend
