// A child can walk its modules, although it was forked while the shim was
// walking them in another thread.
// RUN: %compile %s -o %t %with_doubles -ldl -rdynamic
// RUN: %expect %s -- %t
#include "scenario.h"

#include <atomic>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

using Visit = int (*)(dl_phdr_info *, size_t, void *);

static decltype(&dl_iterate_phdr) walk;
static thread_local bool lingers;
static std::atomic<bool> isWalking;

extern "C" int dl_iterate_phdr(Visit visit, void *state) {
  const Visit linger = [](dl_phdr_info *, size_t, void *) {
    isWalking = true;
    usleep(200000);
    return 1;
  };
  if (lingers)
    walk(linger, nullptr);
  lingers = false;
  return walk(visit, state);
}

static void *callCublas(void *) {
  lingers = true;
  return newHandle();
}

int main() {
  walk = (decltype(walk))dlsym(RTLD_NEXT, "dl_iterate_phdr");
  alarm(60);
  start();
  pthread_t thread;
  OK(pthread_create(&thread, nullptr, callCublas, nullptr));
  while (!isWalking)
    usleep(100);
  if (fork() == 0) {
    alarm(10);
    OK(cublasDestroy(newHandle()));
    _exit(0);
  }
  int status;
  REQUIRE(wait(&status) > 0 && status == 0);
  OK(pthread_join(thread, nullptr));
}
