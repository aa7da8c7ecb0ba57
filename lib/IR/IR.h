// The flow IR: one translation unit, with no pointer into its AST.
//
// A function is a flat list of instructions over mutable registers and stack
// slots. Only a loop jumps backwards, and loops nest, so running the lowest
// pending instruction first brings paths together where they meet. Aggregates
// live in memory: they are passed by address, and returned through a last,
// hidden parameter. Destructors and unwinding are explicit.
#ifndef CUBLAS_LINT_IR_IR_H
#define CUBLAS_LINT_IR_IR_H

#include "Api/Api.h"
#include "IR/StatusMacros.h"
#include "Report/Finding.h"

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cublas_lint::flow {

inline constexpr int32_t None = -1;

struct Place {
  uint32_t File = 0, Line = 0, Column = 0;
  int32_t InMacro = None; ///< The first of a chain in Module::MacroPlaces.
};

/// Where memory is. Shared is pinned, registered or managed: valid on both
/// sides. A Symbol is the host's stand-in for a __device__ variable.
enum class Space : uint8_t { Unknown, Host, Device, Shared, Symbol };

enum class TypeKind : uint8_t { Void, Bool, Signed, Unsigned, Real, Pointer };

struct Type {
  TypeKind Kind = TypeKind::Void;
  uint8_t Bytes = 0;
  /// What a pointer points to.
  api::DataType Element = api::Untyped;

  bool isPointer() const { return Kind == TypeKind::Pointer; }
  /// Not counting bool.
  bool isInteger() const {
    return Kind == TypeKind::Signed || Kind == TypeKind::Unsigned;
  }
};

inline constexpr Type SizeType{TypeKind::Signed, 8};
inline constexpr Type PointerType{TypeKind::Pointer, 8};
inline constexpr Type BoolType{TypeKind::Bool, 1};

enum class OperandKind : uint8_t {
  Unknown,
  Register,
  Integer,
  Real, ///< The bits of a double.
  Slot, ///< Its address.
  Function,
  Class, ///< A virtual table.
};

struct Operand {
  OperandKind Kind = OperandKind::Unknown;
  int64_t Value = 0;

  static Operand integer(int64_t Value) {
    return {OperandKind::Integer, Value};
  }
  bool isRegister() const { return Kind == OperandKind::Register; }
  bool operator==(const Operand &) const = default;
};

/// How a value came about, where that can make it a fault.
enum class Origin : uint8_t {
  Plain,
  Character,
  LibraryEnum,
  Wrapped,
  OneBased,
  Decremented, ///< Adding this to a 1-based index corrects it.
  Discarded,   ///< The null that replaced a handle's workspace.
  InBytes,     ///< A product with the sizeof of a floating-point type.
  Vector,      ///< The pointer that a view of one dimension gives.
};

enum class Opcode : uint8_t {
  Declare, ///< Dest is a variable that has no value yet.
  Move,    ///< The declared Dest = A.
  Mark,    ///< Dest = A, with the Origin Immediate unless that is None.
  Convert, ///< Dest = A as Ty. Immediate is 1 if A is floating-point.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max,
  Equal, ///< In comparisons, Ty is the type of A and B.
  NotEqual,
  Less,
  LessEqual,
  Offset,        ///< Dest = A + B * Immediate bytes.
  FieldAddress,  ///< Dest = A + Immediate bytes, which is field Index.
  GlobalAddress, ///< Dest = the address of global Index.
  AssumeSpace,   ///< Dest = A, which is known to be in the Space Immediate.
  Load,          ///< Dest = *A; Index is the field, if it is one.
  Store,         ///< *A = B.
  Copy,          ///< Immediate bytes from B to A.
  Zero,          ///< B bytes at A, or all the rest.
  StartLifetime, ///< Of the slot A.
  EndLifetime,
  IsAlive,     ///< Dest = whether the slot A has started and not ended.
  Discard,     ///< A is cast to void.
  Assume,      ///< A is taken to be true, unless it is known to be false.
  AsCudaError, ///< A is used as a cudaError_t; Immediate is 1 if it is typed as
               ///< a cuBLAS status.
  Call,        ///< Dest = call Index, with Immediate registers in use. Target
               ///< is where an exception goes.
  Label,       ///< Immediate registers are in use. A loop's head has its last
               ///< instruction as Target.
  Jump,
  /// To Target if A, else to Index. Immediate is 1 in a loop's test. B is 1 if
  /// the source has no such test, as in a library's model.
  Branch,
  Return,
  Throw,   ///< Exception Index, or the current one if None, to Target.
  Catches, ///< Dest = whether the current exception is a TypeNames[Index].
  Stop,    ///< The path ends.
};

struct Instruction {
  Opcode Op = Opcode::Stop;
  Type Ty;
  int32_t Dest = None;
  int32_t Index = None;
  int32_t Target = None; ///< None, for an exception, is the caller.
  Operand A, B;
  int64_t Immediate = 0;
  Place Where;

  bool isImplicitBranch() const {
    return Op == Opcode::Branch && B == Operand::integer(1);
  }
};

struct Argument {
  Operand Value;
  Place Where;
  Type Ty;
  /// For the address of a T*, as cudaMalloc takes it: T.
  api::DataType InnerElement = api::Untyped;
  /// The size of the one object that a reference, or `&x.field`, points to.
  int64_t ObjectBytes = None;
  bool IsReadOnly = false;  ///< The callee sees a pointer to const.
  bool IsByValue = false;   ///< The address of the callee's own copy.
  bool IsCharacter = false; ///< Has type char before conversions.
  bool IsEditable = false;  ///< Text is what stands at Where, outside macros.
  bool IsWritten = false;   ///< A kernel certainly writes through it.
  bool IsBroken = false;    ///< It does not compile, so its value is unknown.
  std::string Text;
};

/// Why some code was not lowered. A call with no callee stands in for it, and
/// is given the address of all that the code may touch.
enum class Omission : uint8_t {
  Nothing,
  CompileError,
  Assembly,
  Pragma,
  Unsupported,
};

/// Where a call's function runs.
enum class Thread : uint8_t {
  Same,
  New,     ///< The caller goes on, and cannot know how far that has come.
  Awaited, ///< A new one, which the caller joins at once.
};

struct Call {
  Operand Callee;
  std::vector<Argument> Arguments;
  std::string Spelling;
  std::string VirtualKey; ///< Dispatches on the first argument, if not empty.
  Operand Stream;         ///< Of a kernel launch.
  uint32_t LastLine = 0;
  bool IsLaunch = false;
  bool HasStatusType = false;
  bool PassesCallback = false; ///< The callee may run the program's own code.
  bool IsMeantToFail = false;  ///< A test expects cuBLAS to refuse it.
  /// It works on its library's current stream, and leaves that current.
  bool KeepsStream = false;
  Omission StandsFor = Omission::Nothing;
  Thread RunsOn = Thread::Same;
};

struct Parameter {
  std::string Name;
  Type Ty;
  Space Annotated = Space::Unknown;
  /// Of the hidden parameter that an aggregate is returned through.
  std::optional<int64_t> ResultBytes;
};

struct Slot {
  std::string Name; ///< Empty for a temporary.
  int64_t Bytes = None;
  api::DataType Element = api::Untyped;
  Place Where;
};

struct Body {
  std::vector<Slot> Slots;
  std::vector<Call> Calls;
  std::vector<Instruction> Code;
};

enum class Linkage : uint8_t { Internal, External, Inline };

struct Function {
  std::string Symbol; ///< As the linker sees it.
  std::string Name;   ///< Qualified, without template arguments.
  Place Where;
  Linkage Link = Linkage::External;
  Space Annotated = Space::Unknown; ///< Of the result.
  bool IsSystem = false;
  bool IsNoReturn = false;
  bool IsDeviceOnly = false;
  bool IsBroken = false; ///< Compile errors left it with no code at all.
  bool RunsAtStart = false;
  std::vector<Parameter> Parameters; ///< They arrive in the first registers.
  /// The front end fills Lowered. A module that was read back has Packed, since
  /// a large program's bodies are many times the size of their bytes.
  Body Lowered;
  llvm::StringRef Packed;
  size_t PackedSize = 0;

  /// In instructions; 0 for a declaration.
  size_t size() const {
    return Packed.empty() ? Lowered.Code.size() : PackedSize;
  }
};

struct Global {
  std::string Symbol, Name;
  Place Where;
  Linkage Link = Linkage::External;
  Space Location = Space::Host;     ///< Of the variable itself.
  Space Annotated = Space::Unknown; ///< Of what it points to.
  api::DataType Element = api::Untyped;
  int64_t Bytes = None;
  int32_t Initializer = None; ///< A function that is given its address.
  bool IsDefined = false;
  bool IsConstant = false;
  bool IsThreadLocal = false;
  bool IsHook = false;  ///< It is a pointer to a function.
  bool IsGuard = false; ///< It says whether a static local is initialised.
  /// Its file has a `declare` pragma, which may give it a device copy.
  bool MayHaveDeviceCopy = false;
};

/// What a library's users can do to a field: by themselves, or through inline
/// functions and templates that the file has but does not use.
enum class Exposure : uint8_t { Nothing, Read, Write };

struct Field {
  std::string Name; ///< "tensor::data".
  std::string Key;  ///< The same in every file that sees this record.
  Space Annotated = Space::Unknown;
  bool IsFileLocal = false; ///< No other file can name it.
  bool IsSystem = false;
  Exposure ToUsers = Exposure::Nothing;
};

struct Override {
  std::string Key;
  int32_t Function = None;
};

/// A cuBLAS call in device code.
struct DeviceCall {
  Place Where;
  std::string Spelling, Symbol, Function;
};

/// An argument that is written as a character, or as host memory.
struct MatchedArgument {
  uint32_t Position = 0;
  Place Where;
  std::string Text;
  bool IsEditable = false; ///< Text is what stands at Where, outside macros.
  std::optional<int64_t> Character;
  /// The local array that it names, or the local whose address it takes.
  std::string Local;
  Place Declared; ///< Of Local.
};

/// A cuBLAS call in host code, and what its syntax alone shows. These are also
/// found where there is no IR, as in a template that is never instantiated.
struct MatchedCall {
  Place Where;
  uint32_t LastLine = 0;
  std::string Spelling, Symbol, Function;
  bool IsResultDropped = false;
  /// Where its result is compared with a cudaError_t.
  std::optional<Place> UsedAsCudaError;
  std::vector<MatchedArgument> Arguments;
};

struct Module {
  std::string MainFile;
  std::vector<std::string> Files;
  std::vector<Function> Functions;
  std::vector<Global> Globals;
  std::vector<Field> Fields;
  std::vector<std::vector<Override>> Classes;
  std::vector<std::string> TypeNames;
  /// For each thrown type, the TypeNames that catch it.
  std::vector<std::vector<int32_t>> Exceptions;
  std::vector<DeviceCall> DeviceCalls;
  std::vector<MatchedCall> Matched;
  std::vector<report::Gap> Gaps;
  std::vector<Place> MacroPlaces; ///< For report::Location::InMacros.
  StatusMacros Checking;
  /// The identifiers in code that compile errors kept from being lowered, and
  /// the functions that such code may define. Both are unqualified and sorted.
  std::vector<std::string> LostNames, LostDefinitions;
  /// It runs only where the GPU can use all host memory.
  bool RequiresUnifiedMemory = false;

  report::Location locate(Place Where) const {
    report::Location Found{Files[Where.File], Where.Line, Where.Column};
    while (Where.InMacro != None) {
      Where = MacroPlaces[Where.InMacro];
      Found.InMacros.push_back({Files[Where.File], Where.Line, Where.Column});
    }
    return Found;
  }
};

/// Names of the functions that the front end's models of containers call.
namespace intrinsic {
/// (bytes, Space): written memory.
inline constexpr const char *Allocate = "<allocate>";
/// (bytes, Space): memory that nothing has written to.
inline constexpr const char *AllocateUnwritten = "<allocateUnwritten>";
/// (value, otherwise): the constant that the path proves the value to be.
inline constexpr const char *Known = "<known>";
/// (Sharing): says which threads run the code up to the matching EndThreads.
inline constexpr const char *BeginThreads = "<beginThreads>";
inline constexpr const char *EndThreads = "<endThreads>";
enum class Sharing : uint8_t {
  NewThread, ///< One new thread runs it.
  Team,      ///< Each thread of a new team runs it.
  Turns,     ///< It is a loop, whose turns the team divides.
  OneOfTeam, ///< Some thread of the team runs it. A barrier is an empty one.
};
/// (): takes a lock, and gives it back.
inline constexpr const char *Lock = "<lock>";
inline constexpr const char *Unlock = "<unlock>";
/// (memory, bytes): the same memory, with a new size.
inline constexpr const char *Resize = "<resize>";
/// (memory): what is in it has the type that this pointer has.
inline constexpr const char *Holds = "<holds>";
/// (memory): it is freed.
inline constexpr const char *Release = "<release>";
/// (memory, value, element bytes): every element from there on becomes the
/// value.
inline constexpr const char *Fill = "<fill>";
/// (destination, source, bytes), on whichever sides they are.
inline constexpr const char *Copy = "<copy>";
/// (table, key, entry bytes): the key's entry. Unless the key is a constant or
/// a known address, the other entries become unknown.
inline constexpr const char *Entry = "<entry>";
/// (count): takes one off it, and tells whether it is now certainly zero.
inline constexpr const char *Unshare = "<unshare>";
/// (memory): its contents become unknown.
inline constexpr const char *Forget = "<forget>";
/// (host, bytes, copies in, is a region's start, copies in or out): gives the
/// memory a device copy, and tells whether that is new.
inline constexpr const char *Map = "<map>";
/// (host, bytes, copies out, frees the copy).
inline constexpr const char *Unmap = "<unmap>";
/// (host): the same place in the device copy.
inline constexpr const char *DeviceAddress = "<deviceAddress>";
/// (): waits for all work on the GPU.
inline constexpr const char *Wait = "<wait>";
/// (stream or event): waits for the work that it follows.
inline constexpr const char *WaitFor = "<waitFor>";
/// (where it goes): makes an event.
inline constexpr const char *NewEvent = "<newEvent>";
/// (event, stream), as cudaEventRecord.
inline constexpr const char *Record = "<record>";
/// (stream, event), as cudaStreamWaitEvent.
inline constexpr const char *Block = "<block>";
/// (memory, stream): work that reads there is queued.
inline constexpr const char *QueueRead = "<queueRead>";
/// (memory, stream): work that writes there, or somewhere behind it, is queued.
inline constexpr const char *QueueWrite = "<queueWrite>";
/// (device): a library's current stream there. -1 is the current device.
inline constexpr const char *CurrentStream = "<currentStream>";
/// (stream, selects its device): it becomes the current stream of its device.
inline constexpr const char *SelectStream = "<selectStream>";
/// (device): a non-blocking stream that a library keeps.
inline constexpr const char *PoolStream = "<poolStream>";
/// (number): the stream of an OpenACC queue.
inline constexpr const char *QueueStream = "<queueStream>";
/// (): an unknown number that stays the same within a thread.
inline constexpr const char *ThreadId = "<threadId>";
/// (memory, device): its space is unknown for the reason that the device is.
inline constexpr const char *PlacedBy = "<placedBy>";
/// (pointer): it is kept where the analysis does not follow.
inline constexpr const char *Escape = "<escape>";
/// (memory, bytes, count, run bytes): its type says that it holds this many
/// rows, or columns, which lie these bytes apart and have that length.
inline constexpr const char *Rows = "<rows>";
/// (memory, elements, count): a view has this many elements there, that far
/// apart.
inline constexpr const char *Step = "<step>";
/// (axis), in a kernel: threadIdx, blockIdx, blockDim and gridDim. The axes x,
/// y and z are 0, 1 and 2.
inline constexpr const char *ThreadIndex = "<threadIdx>";
inline constexpr const char *BlockIndex = "<blockIdx>";
inline constexpr const char *BlockSize = "<blockDim>";
inline constexpr const char *GridSize = "<gridDim>";
} // namespace intrinsic

} // namespace cublas_lint::flow

#endif
