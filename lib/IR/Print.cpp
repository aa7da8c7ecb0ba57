#include "IR/Print.h"

#include "IR/Serialize.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>

namespace cublas_lint::flow {

/// The word for Value, from a list that has one for each enumerator, in order.
template <auto Last, size_t Count>
static const char *wordFor(int64_t Value, const char *const (&Words)[Count]) {
  static_assert(Count == llvm::to_underlying(Last) + 1, "a word is missing");
  return Words[Value];
}

static const char *nameOf(Opcode Op) {
  return wordFor<Opcode::Stop>(llvm::to_underlying(Op),
                               {"declare",  "move",
                                "mark",     "convert",
                                "add",      "sub",
                                "mul",      "div",
                                "rem",      "shl",
                                "shr",      "and",
                                "or",       "xor",
                                "min",      "max",
                                "eq",       "ne",
                                "lt",       "le",
                                "offset",   "field",
                                "global",   "assume-space",
                                "load",     "store",
                                "copy",     "zero",
                                "start",    "end",
                                "is-alive", "discard",
                                "assume",   "as-cuda-error",
                                "call",     "label",
                                "jump",     "branch",
                                "return",   "throw",
                                "catches",  "stop"});
}

static const char *nameOf(Space Where) {
  return wordFor<Space::Symbol>(
      llvm::to_underlying(Where),
      {"unknown", "host", "device", "shared", "symbol"});
}

static const char *nameOf(Origin From) {
  return wordFor<Origin::Vector>(llvm::to_underlying(From),
                                 {"plain", "character", "library-enum",
                                  "wrapped", "one-based", "decremented",
                                  "discarded", "in-bytes", "vector"});
}

static const char *nameOf(Omission Reason) {
  return wordFor<Omission::Unsupported>(
      llvm::to_underlying(Reason),
      {"nothing", "compile-error", "assembly", "pragma", "unsupported"});
}

static std::string nameOf(api::DataType Element) {
  return Element == api::Address ? "ptr" : std::string(api::typeName(Element));
}

static std::string nameOf(Type Ty) {
  switch (Ty.Kind) {
  case TypeKind::Void:
    return "void";
  case TypeKind::Bool:
    return "bool";
  case TypeKind::Signed:
    return llvm::formatv("i{0}", Ty.Bytes * CHAR_BIT);
  case TypeKind::Unsigned:
    return llvm::formatv("u{0}", Ty.Bytes * CHAR_BIT);
  case TypeKind::Real:
    return llvm::formatv("f{0}", Ty.Bytes * CHAR_BIT);
  case TypeKind::Pointer:
    break;
  }
  return Ty.Element == api::Untyped ? "ptr" : "ptr<" + nameOf(Ty.Element) + ">";
}

namespace {

class Printer {
public:
  Printer(const Module &Code, llvm::raw_ostream &OS) : Code(Code), OS(OS) {}

  void printModule() {
    OS << "module " << Code.MainFile << '\n';
    for (const Global &Each : Code.Globals)
      printGlobal(Each);
    for (const Function &Each : Code.Functions)
      if (Each.size() != 0 || Each.IsBroken)
        printFunction(Each);
    if (!Code.Matched.empty())
      OS << '\n';
    for (const MatchedCall &Each : Code.Matched)
      printMatch(Each);
  }

private:
  void flag(bool IsSet, llvm::StringRef Word) {
    if (IsSet)
      OS << ' ' << Word;
  }

  void printPlace(Place Where) { OS << Where.Line << ':' << Where.Column; }

  void printStorage(int64_t Bytes, api::DataType Element) {
    OS << ": " << (Bytes == None ? "?" : std::to_string(Bytes)) << " bytes";
    if (Element != api::Untyped)
      OS << " of " << nameOf(Element);
  }

  void printGlobal(const Global &Variable) {
    OS << "global @"
       << (Variable.Name.empty() ? Variable.Symbol : Variable.Name);
    printStorage(Variable.Bytes, Variable.Element);
    OS << ", " << nameOf(Variable.Location);
    flag(!Variable.IsDefined, "undefined");
    flag(Variable.IsConstant, "constant");
    OS << '\n';
  }

  void printFunction(const Function &Printed) {
    OS << "\nfunction @" << Printed.Name << '(';
    llvm::ListSeparator Comma;
    for (const auto [Index, Each] : llvm::enumerate(Printed.Parameters))
      OS << Comma << '%' << Index << (Each.Name.empty() ? "" : " ") << Each.Name
         << ": " << nameOf(Each.Ty);
    OS << ')';
    flag(Printed.Link == Linkage::Internal, "internal");
    flag(Printed.Link == Linkage::Inline, "inline");
    flag(Printed.IsSystem, "system");
    flag(Printed.IsDeviceOnly, "device");
    flag(Printed.IsBroken, "broken");
    flag(Printed.RunsAtStart, "runs-at-start");
    OS << '\n';
    In = Printed.Packed.empty() ? Printed.Lowered : unpack(Printed.Packed);
    for (const auto [Index, Each] : llvm::enumerate(In.Slots)) {
      OS << "  slot " << text({OperandKind::Slot, static_cast<int64_t>(Index)});
      printStorage(Each.Bytes, Each.Element);
      OS << '\n';
    }
    for (const auto [At, Each] : llvm::enumerate(In.Code)) {
      if (Each.Op == Opcode::Label) {
        OS << "  L" << At << ':';
        flag(Each.Target != None, "loop");
      } else {
        printInstruction(Each);
      }
      OS << '\n';
    }
  }

  std::string text(Operand Used) const {
    switch (Used.Kind) {
    case OperandKind::Register:
      return llvm::formatv("%{0}", Used.Value);
    case OperandKind::Integer:
      return std::to_string(Used.Value);
    case OperandKind::Real:
      return llvm::formatv("{0:e}", std::bit_cast<double>(Used.Value));
    case OperandKind::Slot:
      return llvm::formatv("${0}.{1}", In.Slots[Used.Value].Name, Used.Value);
    case OperandKind::Function:
      return "@" + Code.Functions[Used.Value].Name;
    case OperandKind::Class:
      return llvm::formatv("vtable.{0}", Used.Value);
    case OperandKind::Unknown:
      break;
    }
    return "?";
  }

  void printInstruction(const Instruction &Next) {
    OS << "    ";
    if (Next.Dest != None)
      OS << '%' << Next.Dest << " = ";
    OS << nameOf(Next.Op);
    flag(Next.Ty.Kind != TypeKind::Void, nameOf(Next.Ty));
    if (Next.Op == Opcode::Call)
      return printCall(Next);
    llvm::ListSeparator Comma(",");
    for (const std::string &Each : operandsOf(Next))
      OS << Comma << ' ' << Each;
  }

  llvm::SmallVector<std::string> operandsOf(const Instruction &Next) const {
    const std::string A = text(Next.A);
    const std::string Immediate = std::to_string(Next.Immediate);
    const auto Label = [](int32_t At) { return "L" + std::to_string(At); };
    switch (Next.Op) {
    case Opcode::Declare:
    case Opcode::Stop:
      return {};
    case Opcode::Mark:
      if (Next.Immediate == None)
        return {A};
      return {A, nameOf(static_cast<Origin>(Next.Immediate))};
    case Opcode::Return:
      if (Next.Ty.Kind == TypeKind::Void)
        return {};
      [[fallthrough]];
    case Opcode::Move:
    case Opcode::Convert:
    case Opcode::Load:
    case Opcode::StartLifetime:
    case Opcode::EndLifetime:
    case Opcode::IsAlive:
    case Opcode::Discard:
    case Opcode::Assume:
    case Opcode::AsCudaError:
      return {A};
    case Opcode::Offset:
    case Opcode::Copy:
      return {A, text(Next.B), Immediate};
    case Opcode::FieldAddress:
      return {A, Code.Fields[Next.Index].Name, Immediate};
    case Opcode::GlobalAddress:
      return {"@" + Code.Globals[Next.Index].Name};
    case Opcode::AssumeSpace:
      return {A, nameOf(static_cast<Space>(Next.Immediate))};
    case Opcode::Jump:
      return {Label(Next.Target)};
    case Opcode::Branch:
      if (Next.isImplicitBranch())
        return {A, Label(Next.Target), Label(Next.Index), "implicit"};
      return {A, Label(Next.Target), Label(Next.Index)};
    case Opcode::Throw:
      return {Next.Index == None
                  ? "current"
                  : Code.TypeNames[Code.Exceptions[Next.Index].front()],
              Next.Target == None ? "caller" : Label(Next.Target)};
    case Opcode::Catches:
      return {Code.TypeNames[Next.Index]};
    default:
      return {A, text(Next.B)};
    }
  }

  void printCall(const Instruction &Next) {
    const Call &Made = In.Calls[Next.Index];
    flag(!Made.VirtualKey.empty(), "virtual");
    flag(Made.IsLaunch, "launch");
    flag(Made.IsMeantToFail, "meant-to-fail");
    flag(Made.KeepsStream, "keeps-stream");
    flag(Made.RunsOn == Thread::New, "thread");
    flag(Made.RunsOn == Thread::Awaited, "awaited-thread");
    if (Made.StandsFor == Omission::Nothing)
      OS << ' ' << text(Made.Callee);
    else
      OS << " stand-in " << nameOf(Made.StandsFor);
    OS << '(';
    llvm::ListSeparator Comma;
    for (const Argument &Each : Made.Arguments) {
      OS << Comma << text(Each.Value);
      flag(Each.IsWritten, "written");
      flag(Each.IsBroken, "broken");
    }
    OS << ')';
    if (Made.Stream != Operand())
      OS << " stream " << text(Made.Stream);
    if (Next.Target != None)
      OS << " unwind L" << Next.Target;
    OS << " at ";
    printPlace(Next.Where);
  }

  void printMatch(const MatchedCall &Found) {
    OS << "match @" << Found.Symbol << " in @" << Found.Function << " at ";
    printPlace(Found.Where);
    flag(Found.IsResultDropped, "dropped");
    flag(Found.UsedAsCudaError.has_value(), "as-cuda-error");
    OS << '\n';
    for (const MatchedArgument &Each : Found.Arguments)
      OS << "  argument " << Each.Position << ": "
         << (Each.Character ? "character " + std::to_string(*Each.Character)
                            : "local " + Each.Local)
         << '\n';
  }

  const Module &Code;
  llvm::raw_ostream &OS;
  Body In; ///< Of the function being printed.
};

} // namespace

void print(const Module &Code, llvm::raw_ostream &OS) {
  Printer(Code, OS).printModule();
}

} // namespace cublas_lint::flow
