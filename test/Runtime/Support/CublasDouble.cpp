// A test double of libcublas and libcublasLt. It exports every routine of the
// table, creates and destroys objects, and computes nothing.
#include "Api/Abi.h"
#include "Api/Api.h"

#include <cstdlib>
#include <tuple>
#include <type_traits>

using namespace cublas_lint::api;

extern "C" {
/// Runs inside each routine, and gives its status.
int (*CublasDoubleHook)(const char *Symbol);
}

static int behave(unsigned Index, void *First) {
  const Routine &Called = routines()[Index];
  const int Status = CublasDoubleHook ? CublasDoubleHook(Called.Symbol) : 0;
  for (const Effect &Each : Called.Effects)
    if (Each.Kind == EffectKind::Create && Status == 0)
      *static_cast<void **>(First) = new int(RELEASE);
    else if (Each.Kind == EffectKind::Destroy)
      delete static_cast<int *>(First);
  return Status;
}

static void *firstPointer(void *First, ...) { return First; }
static void *firstPointer(...) { return nullptr; }

template <class Result> static Result resultFor(int Status) {
  if constexpr (std::is_same_v<Result, int>)
    return Status;
  else
    return Result();
}

// NOLINTBEGIN(readability-identifier-naming)
#define CUBLAS_ROUTINE(Index, Symbol, Result, Parameters, Arguments)           \
  extern "C" Result Symbol Parameters {                                        \
    return resultFor<Result>(behave(Index, firstPointer Arguments));           \
  }
#include "Api/Routines.inc"
// NOLINTEND(readability-identifier-naming)
