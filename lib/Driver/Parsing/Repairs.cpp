#include "Driver/Parsing/Repairs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cublas_lint::driver {
namespace {

struct KnownHeader {
  StringLiteral Name;
  StringLiteral Guard;    ///< A macro that it defines.
  StringLiteral Declares; ///< A regular expression.
};

constexpr KnownHeader KnownHeaders[] = {
    {"cuda_runtime.h", "__CUDA_RUNTIME_H__",
     "^cuda(Malloc|Free|Mem|Stream|Event|Device|Error_t|Success|[GS]etDevice)"},
    {"cuda_fp16.h", "__CUDA_FP16_H__", "^(__)?half2?$"},
    {"cublas_v2.h", "CUBLAS_API_H_", "^cublas[A-Za-z]*_t$|^cublas[A-Z]"},
    {"cublasLt.h", "CUBLASLT_NUMERICAL_IMPL_FLAGS_FMA", "^cublasLt"},
    {"cublasXt.h", "CUBLAS_XT_H_", "^cublasXt"},
    {"__cublas_lint_standard.h", "__CUBLAS_LINT_STANDARD_H",
     "^(std|vector|string|cout|malloc|calloc|free|exit|memcpy|memset|f?printf|"
     "assert|NULL|size_t|u?int(8|16|32|64)_t)$"},
};

bool isOnlyInLegacyHeader(const ParsedCall &Call) {
  return is_contained({"cublasInit", "cublasShutdown", "cublasAlloc",
                       "cublasFree", "cublasGetError"},
                      Call.Symbol);
}

} // namespace

Repairs extend(const Repairs &Tried, const UnknownNames &Unknown,
               ArrayRef<ParsedCall> Calls,
               function_ref<bool(StringRef)> HasMacro) {
  Repairs Next = Tried;
  for (const KnownHeader &Header : KnownHeaders) {
    Regex Declares(Header.Declares);
    if (HasMacro(Header.Guard) ||
        (none_of(Unknown.Names.keys(),
                 [&](StringRef Name) { return Declares.match(Name); }) &&
         none_of(Calls, [&](const ParsedCall &Call) {
           return Declares.match(Call.Symbol);
         })))
      continue;
    Next.Headers.emplace(Header.Name == "cublas_v2.h" &&
                                 any_of(Calls, isOnlyInLegacyHeader)
                             ? "cublas.h"
                             : Header.Name);
  }
  // The rest is worth a parse only if calls were lost.
  if (Next != Tried || any_of(Calls, [](const ParsedCall &Call) {
        return Call.Outcome == report::Fate::CompileError;
      })) {
    Next.Macros.insert(Unknown.Macros.begin(), Unknown.Macros.end());
    Next.StandInsFromStart = true;
  }
  return Next;
}

} // namespace cublas_lint::driver
