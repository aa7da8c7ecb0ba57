#include "IR/Serialize.h"

#include "IR/Archive.h"

#include "llvm/Support/xxhash.h"

#include <deque>
#include <type_traits>

namespace cublas_lint::flow {
namespace {

/// Lists the members of each record once, for writing and for reading.
struct Schema {
  template <class Archive, class T> static void members(Archive &Visit, T &X) {
    using Record = std::remove_const_t<T>;
    if constexpr (std::is_same_v<Record, Place>)
      Visit(X.File, X.Line, X.Column, X.InMacro);
    else if constexpr (std::is_same_v<Record, report::Location>)
      Visit(X.File, X.Line, X.Column);
    else if constexpr (std::is_same_v<Record, Type>)
      Visit(X.Kind, X.Bytes, X.Element);
    else if constexpr (std::is_same_v<Record, Operand>)
      Visit(X.Kind, X.Value);
    else if constexpr (std::is_same_v<Record, Instruction>)
      Visit(X.Op, X.Ty, X.Dest, X.Index, X.Target, X.A, X.B, X.Immediate,
            X.Where);
    else if constexpr (std::is_same_v<Record, Argument>)
      Visit(X.Value, X.Where, X.Ty, X.InnerElement, X.ObjectBytes, X.IsReadOnly,
            X.IsByValue, X.IsCharacter, X.IsEditable, X.IsWritten, X.IsBroken,
            X.Text);
    else if constexpr (std::is_same_v<Record, Call>)
      Visit(X.Callee, X.Arguments, X.Spelling, X.VirtualKey, X.Stream,
            X.LastLine, X.IsLaunch, X.HasStatusType, X.PassesCallback,
            X.IsMeantToFail, X.KeepsStream, X.StandsFor, X.RunsOn);
    else if constexpr (std::is_same_v<Record, Parameter>)
      Visit(X.Name, X.Ty, X.Annotated, X.ResultBytes);
    else if constexpr (std::is_same_v<Record, Slot>)
      Visit(X.Name, X.Bytes, X.Element, X.Where);
    else if constexpr (std::is_same_v<Record, Function>)
      Visit(X.Symbol, X.Name, X.Where, X.Link, X.Annotated, X.IsSystem,
            X.IsNoReturn, X.IsDeviceOnly, X.IsBroken, X.RunsAtStart,
            X.Parameters, X.PackedSize, X.Packed);
    else if constexpr (std::is_same_v<Record, Body>)
      Visit(X.Code, X.Slots, X.Calls);
    else if constexpr (std::is_same_v<Record, Global>)
      Visit(X.Symbol, X.Name, X.Where, X.Link, X.Location, X.Annotated,
            X.Element, X.Bytes, X.Initializer, X.IsDefined, X.IsConstant,
            X.IsThreadLocal, X.IsHook, X.IsGuard, X.MayHaveDeviceCopy);
    else if constexpr (std::is_same_v<Record, Field>)
      Visit(X.Name, X.Key, X.Annotated, X.IsFileLocal, X.IsSystem, X.ToUsers);
    else if constexpr (std::is_same_v<Record, Override>)
      Visit(X.Key, X.Function);
    else if constexpr (std::is_same_v<Record, DeviceCall>)
      Visit(X.Where, X.Spelling, X.Symbol, X.Function);
    else if constexpr (std::is_same_v<Record, MatchedArgument>)
      Visit(X.Position, X.Where, X.Text, X.IsEditable, X.Character, X.Local,
            X.Declared);
    else if constexpr (std::is_same_v<Record, MatchedCall>)
      Visit(X.Where, X.LastLine, X.Spelling, X.Symbol, X.Function,
            X.IsResultDropped, X.UsedAsCudaError, X.Arguments);
    else if constexpr (std::is_same_v<Record, WrappedCall>)
      Visit(X.Where, X.Name, X.Macro, X.IsReusable, X.NeedsBlock, X.Returns);
    else if constexpr (std::is_same_v<Record, BareCall>)
      Visit(X.Where, X.Begin, X.End, X.IsInBlock, X.Returns, X.Macros);
    else if constexpr (std::is_same_v<Record, report::Gap>)
      Visit(X.Where, X.Function, X.Reason, X.IsFailure);
    else
      Visit(X.MainFile, X.Files, X.Functions, X.Globals, X.Fields, X.Classes,
            X.TypeNames, X.Exceptions, X.DeviceCalls, X.Matched, X.Gaps,
            X.MacroPlaces, X.Checking.Wrapped, X.Checking.Bare, X.LostNames,
            X.LostDefinitions, X.RequiresUnifiedMemory);
  }
};

uint64_t hashOfRecord(const auto &Record) {
  std::string Bytes;
  ArchiveWriter<Schema>{Bytes}(Record);
  return llvm::xxh3_64bits(Bytes);
}

} // namespace

uint64_t hashOfDeclaration(const Function &Code) {
  Function Declared = Code;
  Declared.Where = {};
  Declared.Packed = {};
  Declared.PackedSize = 0;
  return hashOfRecord(Declared);
}

uint64_t hashOf(const Body &Code) { return hashOfRecord(Code); }

uint64_t hashOf(const Global &Variable) {
  Global Declared = Variable;
  Declared.Where = {};
  Declared.Initializer = None;
  return hashOfRecord(Declared);
}

uint64_t hashOf(const Field &Member) { return hashOfRecord(Member); }

std::string serialize(Module Code) {
  std::deque<std::string> Bodies;
  for (Function &Each : Code.Functions)
    if (Each.Packed.empty()) {
      ArchiveWriter<Schema>{Bodies.emplace_back()}(Each.Lowered);
      Each.PackedSize = Each.size();
      Each.Packed = Bodies.back();
    }
  std::string Bytes;
  ArchiveWriter<Schema>{Bytes}(Code);
  return Bytes;
}

llvm::Expected<Module> deserialize(llvm::StringRef Bytes) {
  Module Code;
  ArchiveReader<Schema> In(Bytes);
  In(Code);
  if (llvm::Error Failure = In.takeError())
    return Failure;
  return Code;
}

template <class T> static T readStart(llvm::StringRef Packed) {
  T Unpacked;
  ArchiveReader<Schema> In(Packed);
  In(Unpacked);
  llvm::cantFail(In.takeError());
  return Unpacked;
}

Body unpack(llvm::StringRef Packed) { return readStart<Body>(Packed); }

std::vector<Instruction> unpackInstructions(llvm::StringRef Packed) {
  return readStart<std::vector<Instruction>>(Packed);
}

} // namespace cublas_lint::flow
