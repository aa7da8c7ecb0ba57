#include "IR/Limits.h"

#include "llvm/ADT/StringSwitch.h"

namespace cublas_lint::flow {

llvm::Error Limits::set(llvm::StringRef Assignment) {
  const auto [Key, Text] = Assignment.split('=');
  unsigned *Chosen = llvm::StringSwitch<unsigned *>(Key)
#define LIMIT(Name, Value) .Case(#Name, &Name)
#include "IR/Limits.def"
                         .Default(nullptr);
  if (!Chosen)
    return llvm::createStringError("there is no limit named '" + Key + "'");
  uint32_t Number = 0;
  if (Text.getAsInteger(10, Number) || Number == 0 || Number > INT32_MAX)
    return llvm::createStringError("the limit " + Key +
                                   " must be a positive number");
  *Chosen = Number;
  return llvm::Error::success();
}

} // namespace cublas_lint::flow
