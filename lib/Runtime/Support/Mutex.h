// A mutex for short updates of the shim's own data, which a forked child never
// inherits locked. Nothing that can block, or call the program, runs under it.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_MUTEX_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_MUTEX_H

#include <pthread.h>

namespace cublas_lint::runtime {

/// Holds, while it lives, the one mutex that belongs to the type \p Data.
template <class Data> class Locked {
public:
  Locked() {
    (void)ForkHandlers;
    lock();
  }
  ~Locked() { unlock(); }
  Locked(const Locked &) = delete;

  Data &operator*() const { return Guarded; }
  Data *operator->() const { return &Guarded; }

private:
  static void lock() { pthread_mutex_lock(&Mutex); }
  static void unlock() { pthread_mutex_unlock(&Mutex); }

  static inline pthread_mutex_t Mutex = PTHREAD_MUTEX_INITIALIZER;
  static inline constinit Data Guarded{};
  static inline const int ForkHandlers = pthread_atfork(lock, unlock, unlock);
};

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_MUTEX_H
