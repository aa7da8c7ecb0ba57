#include "Flow/Serialize.h"

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"

#include <type_traits>

namespace cublas_lint::flow {
namespace {

/// Lists the members of each record once, for writing and for reading.
template <class Archive, class T> void members(Archive &Visit, T &X) {
  using Record = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Record, Place> ||
                std::is_same_v<Record, report::Location>)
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
          X.IsByValue, X.IsCharacter, X.IsEditable, X.IsWritten, X.Text);
  else if constexpr (std::is_same_v<Record, Call>)
    Visit(X.Callee, X.Arguments, X.Spelling, X.VirtualKey, X.Stream, X.LastLine,
          X.IsLaunch, X.HasStatusType, X.PassesCallback);
  else if constexpr (std::is_same_v<Record, Parameter>)
    Visit(X.Name, X.Ty, X.Annotated);
  else if constexpr (std::is_same_v<Record, Slot>)
    Visit(X.Name, X.Bytes, X.Element, X.Where);
  else if constexpr (std::is_same_v<Record, Function>)
    Visit(X.Symbol, X.Name, X.Where, X.Link, X.Annotated, X.IsSystem,
          X.IsNoReturn, X.IsDeviceOnly, X.IsBroken, X.RunsAtStart, X.Parameters,
          X.Slots, X.Calls, X.Code);
  else if constexpr (std::is_same_v<Record, Global>)
    Visit(X.Symbol, X.Name, X.Where, X.Link, X.Location, X.Annotated, X.Element,
          X.Bytes, X.Initializer, X.IsDefined, X.IsConstant);
  else if constexpr (std::is_same_v<Record, Field>)
    Visit(X.Name, X.Key, X.Annotated, X.IsFileLocal);
  else if constexpr (std::is_same_v<Record, Override>)
    Visit(X.Key, X.Function);
  else if constexpr (std::is_same_v<Record, DeviceCall>)
    Visit(X.Where, X.Spelling, X.Symbol, X.Function);
  else if constexpr (std::is_same_v<Record, report::Gap>)
    Visit(X.Where, X.Function, X.Reason, X.IsFailure);
  else
    Visit(X.MainFile, X.Files, X.Functions, X.Globals, X.Fields, X.Classes,
          X.TypeNames, X.Exceptions, X.DeviceCalls, X.Gaps);
}

class Writer {
public:
  explicit Writer(std::string &Bytes) : Out(Bytes) { Out.SetBuffered(); }
  template <class... T> void operator()(const T &...Xs) { (write(Xs), ...); }

private:
  template <class T> void write(const T &X) {
    if constexpr (std::is_scalar_v<T>)
      llvm::encodeSLEB128(static_cast<int64_t>(X), Out);
    else
      members(*this, X);
  }
  template <class T> void write(const std::vector<T> &Items) {
    write(Items.size());
    for (const T &Item : Items)
      write(Item);
  }
  void write(const std::string &Text) {
    write(Text.size());
    Out << Text;
  }

  llvm::raw_string_ostream Out;
};

class Reader {
public:
  explicit Reader(llvm::StringRef Bytes) : In(Bytes, true, 8) {}
  template <class... T> void operator()(T &...Xs) { (read(Xs), ...); }
  llvm::Error takeError() { return At.takeError(); }

private:
  template <class T> void read(T &X) {
    if constexpr (std::is_scalar_v<T>)
      X = static_cast<T>(In.getSLEB128(At));
    else
      members(*this, X);
  }
  template <class T> void read(std::vector<T> &Items) {
    for (int64_t Left = In.getSLEB128(At); Left > 0 && At; --Left)
      read(Items.emplace_back());
  }
  void read(std::string &Text) { Text = In.getBytes(At, In.getSLEB128(At)); }

  llvm::DataExtractor In;
  llvm::DataExtractor::Cursor At{0};
};

} // namespace

std::string serialize(const Module &Code) {
  std::string Bytes;
  Writer{Bytes}(Code);
  return Bytes;
}

llvm::Expected<Module> deserialize(llvm::StringRef Bytes) {
  Module Code;
  Reader In(Bytes);
  In(Code);
  if (llvm::Error Failure = In.takeError())
    return Failure;
  return Code;
}

} // namespace cublas_lint::flow
