// A program for cublas-confirm to judge. Comments in capitals name its lines.
#include "scenario.h"

#include <signal.h>
#include <string.h>

static cublasHandle_t h;

namespace solver {
template <class E> [[gnu::noinline]] int scale(E *x) {
  return cublasSscal(h, 4, &one, x, 1); // WRAPPED
}
} // namespace solver

[[gnu::always_inline]] static inline void add(const float *x, float *y) {
  OK(cublasSaxpy(h, 4, &one, x, 1, y, 1)); // INLINED
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  start();
  h = newHandle();
  float *x = device(4), *y = device(4), *onHost = host(4);
  OK(cublasScopy(h, 4, x, 1, y, 1)); // SOUND
  puts("the program's output");
  if (!strcmp(mode, "sound"))
    return argc > 2 ? atoi(argv[2]) : 0;
  if (!strcmp(mode, "never"))
    cublasScopy(h, 4, onHost, 1, y, 1); // UNREACHED
  if (!strcmp(mode, "crash"))
    CublasDoubleHook = [](const char *) { return raise(SIGKILL); };

  for (int turn = 0; turn < 1000; ++turn)
    add(onHost, y); // INLINER
  OK(solver::scale(x));      // GOOD-CALLER
  OK(solver::scale(onHost)); // BAD-CALLER
  OK(
      cublasSswap(h, 5, // IN-MACRO
                  x, 1, device(5), 1)
  );
  cublasSasum(h, 4, x, 1, y); // UNLISTED
}
