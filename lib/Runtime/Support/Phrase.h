// A part of a message, formatted on the stack.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_PHRASE_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_PHRASE_H

#include <cstdarg>
#include <cstdio>

namespace cublas_lint::runtime {

struct Phrase {
  [[gnu::format(printf, 2, 3)]] explicit Phrase(const char *Format, ...) {
    va_list Arguments;
    va_start(Arguments, Format);
    vsnprintf(Text, sizeof Text, Format, Arguments);
    va_end(Arguments);
  }
  char Text[256];
};

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_PHRASE_H
