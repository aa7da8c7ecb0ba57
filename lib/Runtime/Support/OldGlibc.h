// Included first in every file of the shim, so that a shim built on a new
// system loads on one with glibc 2.28.
//
// glibc 2.32 and 2.34 moved these functions from libdl and libpthread into
// libc, under new symbol versions. The old versions name the same code.

#ifndef CUBLAS_LINT_RUNTIME_SUPPORT_OLDGLIBC_H
#define CUBLAS_LINT_RUNTIME_SUPPORT_OLDGLIBC_H

#if defined(__x86_64__)
#define FIRST_GLIBC "GLIBC_2.2.5"
#elif defined(__aarch64__)
#define FIRST_GLIBC "GLIBC_2.17"
#else
#error "CUDA runs on x86-64 and on 64-bit Arm only"
#endif

#define BIND_TO_FIRST_GLIBC(Function)                                          \
  __asm__(".symver " #Function "," #Function "@" FIRST_GLIBC)

BIND_TO_FIRST_GLIBC(dladdr);
BIND_TO_FIRST_GLIBC(dlclose);
BIND_TO_FIRST_GLIBC(dlerror);
BIND_TO_FIRST_GLIBC(dlopen);
BIND_TO_FIRST_GLIBC(dlvsym);
BIND_TO_FIRST_GLIBC(pthread_attr_getstack);
BIND_TO_FIRST_GLIBC(pthread_create);
BIND_TO_FIRST_GLIBC(pthread_detach);
BIND_TO_FIRST_GLIBC(pthread_getattr_np);
BIND_TO_FIRST_GLIBC(pthread_once);
BIND_TO_FIRST_GLIBC(pthread_rwlock_init);
BIND_TO_FIRST_GLIBC(pthread_rwlock_rdlock);
BIND_TO_FIRST_GLIBC(pthread_rwlock_timedwrlock);
BIND_TO_FIRST_GLIBC(pthread_rwlock_unlock);

#endif // CUBLAS_LINT_RUNTIME_SUPPORT_OLDGLIBC_H
