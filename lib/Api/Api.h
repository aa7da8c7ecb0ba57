// The contract: what each cuBLAS routine demands, as constant data.
//
// A routine has parameters (what the header declares), operands (the memory it
// touches), constraints (what must hold) and effects (what it does to handles
// and descriptors). Handles and descriptors are both objects with attributes,
// so a pointer mode, a layout's row count and a bias pointer are all read by
// the same kind of formula. Nothing here needs the C++ runtime library.
#ifndef CUBLAS_LINT_API_API_H
#define CUBLAS_LINT_API_API_H

#include "Api/Formula.h"

#include <cstdint>
#include <span>
#include <string_view>

namespace cublas_lint::api {

/// The newest release of cuBLAS whose functions are all in the table.
inline constexpr const char *DescribedRelease = "13.11";

inline constexpr int NoParameter = -1;

/// Element types: cudaDataType's own values, and a few more for what it lacks.
enum DataType : int16_t {
  Real32F = 0,
  Real64F = 1,
  Real16F = 2,
  Real8I = 3,
  Complex32F = 4,
  Complex64F = 5,
  Complex16F = 6,
  Complex8I = 7,
  Real8U = 8,
  Real32I = 10,
  Real32U = 12,
  Real16BF = 14,
  Complex16BF = 15,
  Real16I = 20,
  Real16U = 22,
  Real64I = 24,
  Real64U = 26,
  Real8FE4M3 = 28,
  Real8FE5M2 = 29,
  Untyped = 100, ///< Bytes, or a structure: no element type is demanded.
  Address = 101,
};

/// Bytes in one element; 0 for an unknown type or one smaller than a byte.
int64_t typeSize(int64_t Type);
/// The C spelling, such as "float" or "__half"; empty for an unknown type.
std::string_view typeName(int64_t Type);

enum class Space : uint8_t { Device = 0, Host = 1, Either = 2 };

enum class ObjectKind : uint8_t {
  None,
  Handle, ///< Also valid where an LtHandle is wanted.
  LtHandle,
  XtHandle,
  MatmulDesc,
  MatrixLayout,
  Preference,
  TransformDesc,
  OtherDescriptor,
};

struct Enumerator {
  const char *Name; ///< "CUBLAS_OP_T".
  int64_t Value;
  char Letter; ///< The legacy interface's upper-case letter for it, or 0.
};

struct Enumeration {
  const char *Name; ///< "cublasOperation_t".
  std::span<const Enumerator> Values;
};

enum class Role : uint8_t {
  Object,    ///< A handle or descriptor that must be alive.
  NewObject, ///< Where a handle or descriptor is created.
  Stream,
  MathMode, ///< A cublasMath_t.
  Enum,
  Letter, ///< A legacy character that stands for a value of an enumeration.
  Size,
  LeadingDimension,
  Increment,
  Stride,
  ElementSize,
  Scalar, ///< A floating-point value, passed by value.
  Buffer, ///< A pointer that an Operand describes.
  Other,
};

struct Parameter {
  const char *Name;
  Role Kind;
  ObjectKind Object;         ///< For Object and NewObject.
  const Enumeration *Values; ///< For Enum and Letter.
  bool MayBeNull;            ///< For Object.
};

enum class OperandKind : uint8_t {
  Data,      ///< A vector or matrix.
  Scalar,    ///< alpha, beta or a result.
  Workspace, ///< Scratch bytes.
  Setting,   ///< Host memory for a setting, an attribute or a query's answer.
};

/// Memory that a routine touches. A null formula does not apply. Sizes are in
/// elements of ElementSize bytes.
struct Operand {
  const char *Name; ///< "A", or "bias" for a pointer held by a descriptor.
  int Parameter;    ///< The pointer, or the descriptor that holds it.
  OperandKind Kind;
  const Formula *Address;
  const Formula *Used;  ///< False: the pointer is ignored, and may be null.
  const Formula *Where; ///< A Space.
  /// The attribute read by Where, for an operand that follows a pointer mode.
  const Formula *PointerMode;
  const Formula *Reads;  ///< Whether the old contents matter; never null.
  const Formula *Writes; ///< Never null.
  const Formula *Type;   ///< A DataType; never null.
  const Formula *ElementSize;
  /// One more than the last element touched, in one matrix or vector of a
  /// batch, given that Used and the constraints hold.
  const Formula *Extent;
  /// Columns runs of Rows elements, Leading apart, cover what is touched. A
  /// vector is one row whose Leading is the size of its increment.
  const Formula *Rows, *Columns, *Leading;
  int LeadingParameter; ///< The leading dimension or increment, if one is
                        ///< given.
  bool IsMatrix;
  bool IsDense; ///< Every element of those runs is touched.
  const Formula *BatchCount, *BatchStride;
  /// Address is a device table of BatchCount pointers, and the other members
  /// describe each entry. With a GroupCount, each group takes the next
  /// BatchCount entries.
  bool IsTable;
  const Formula *Alignment; ///< In bytes.
  bool IsOneBasedIndex;     ///< The result of amax or amin.
  /// The host may return before this host operand is written.
  bool IsAsynchronous;
};

enum class Fault : uint8_t {
  Rejected,   ///< cuBLAS returns an error.
  Ignored,    ///< cuBLAS returns success and does nothing.
  Misaligned, ///< A size, not an address, lacks the multiple it needs.
  TypeMismatch,
  Undefined, ///< cuBLAS returns success, and a wrong or unpredictable result.
};

/// Enum and Letter parameters need no constraint to be limited to their values.
struct Constraint {
  int Parameter; ///< The one to blame.
  const Formula *When;
  const Formula *Holds;
  /// The value blamed, and for a lower bound (Subject >= Minimum) that bound.
  const Formula *Subject, *Minimum;
  const char *SubjectName; ///< "lda", or "the leading dimension of 'Adesc'".
  const char *Demand;      ///< Follows "must": "be at least the rows of A".
  Fault Kind;
};

/// Two operands, by index, of which the first is written. They must not share
/// an element, unless AllowedInPlace holds and they start at the same address.
struct Disjoint {
  int Output, Other;
  const Formula *AllowedInPlace;
};

/// Attributes of a cuBLAS handle. A descriptor's have the header's numbers.
enum HandleAttribute : uint8_t {
  HandlePointerMode = 0,
  HandleStream = 1,
  HandleWorkspace = 2,
  HandleWorkspaceSize = 3,
};

/// Of cublasMath_t, whose higher bits are flags.
inline constexpr int64_t MathModeMask = 15, TF32Math = 3;
/// A product descriptor's attribute, and two of its values.
inline constexpr int64_t MatmulComputeType = 0, Compute16F = 64,
                         ComputeFastTF32 = 77;

struct Attribute {
  ObjectKind Object;
  int64_t Id;
  const char *Name;
  int64_t Size; ///< In bytes; 0 if it varies.
  DataType Type;
  const Enumeration *Values;
  const Formula *Default; ///< A constant; null if creation sets it.
};

/// cublasLtMatmulHeuristicResult_t is an algorithm, the workspace that it
/// needs, and then its state.
inline constexpr int64_t HeuristicResultBytes = 96;
inline constexpr int64_t HeuristicWorkspaceOffset = 64;

enum class EffectKind : uint8_t {
  Create, ///< *Object = a new object with default attributes.
  /// The caller's own memory at Object, of Value bytes if that is given,
  /// becomes a descriptor.
  Initialize,
  Destroy,
  Set,      ///< Attribute Id of Object (*Object after Create) = Value.
  Get,      ///< *Pointer = attribute Id of Object.
  SetFrom,  ///< Attribute Id of Object = the Value bytes at Pointer.
  GetInto,  ///< The Value bytes at Pointer = attribute Id of Object.
  Allocate, ///< *Pointer = Value bytes of device memory.
  Free,     ///< Frees Pointer.
  /// Fills Pointer with algorithms that need at most Value bytes of workspace,
  /// and *Object with how many there are.
  Heuristic,
  FetchError, ///< Returns and clears the legacy interface's last status.
  Start,      ///< cublasInit.
  Shutdown,
};

struct Effect {
  EffectKind Kind;
  int Object, Pointer; ///< Parameter numbers.
  const Formula *Id, *Value;
};

enum class Interface : uint8_t { V2, Legacy, Lt, Xt };

enum class Result : uint8_t {
  Status,
  DeferredStatus, ///< Legacy: a failure shows only in cublasGetError.
  NoStatus,
};

struct Routine {
  const char *Symbol; ///< As exported: "cublasSgemm_v2".
  const char *Name;   ///< As the manual has it: "cublasSgemm".
  Interface Family;
  Result Returns;
  bool ReturnsOneBasedIndex; ///< Legacy amax and amin.
  bool IsCleanup;            ///< Destroys, frees or shuts down.
  bool IsCompute;            ///< Queues work on Stream.
  bool IsTransfer;           ///< Copies operand 0 to operand 1.
  bool IsBlocking;           ///< Returns once Stream has finished its work.
  bool UsesTensorCores;      ///< A general product, which math modes apply to.
  const char *Computes;      ///< "y = alpha * x + y", or null.
  const Formula *Stream;     ///< Null: the default stream, or no work at all.
  const Formula *GroupCount; ///< Operands and constraints hold for each group.
  std::span<const Parameter> Parameters;
  std::span<const Operand> Operands;
  std::span<const Constraint> Constraints;
  std::span<const Disjoint> Disjoints;
  std::span<const Effect> Effects; ///< In order.
};

/// Every routine, sorted by symbol; also those that demand nothing.
std::span<const Routine> routines();
const Routine *findRoutine(std::string_view Symbol);
std::span<const Attribute> attributes();
const Attribute *findAttribute(ObjectKind Object, int64_t Id);
/// The values of cublasStatus_t.
const Enumeration &statuses();

} // namespace cublas_lint::api

#endif
