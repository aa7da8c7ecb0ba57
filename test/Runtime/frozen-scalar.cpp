// A host scalar that changes after its call was captured confirms a finding, and
// is no fault alone: by then the variable may have another purpose.
// RUN: %compile %s -o %t %with_doubles
// RUN: cublas-confirm --save-log %t.log -- %t
// RUN: grep cublas-graph-capture %t.log | FileCheck %s --implicit-check-not=cublasSaxpy
// CHECK: "'alpha' of cublasSscal has changed on the host{{.*}}"record":"evidence"
#include "scenario.h"

int main() {
  start();
  cublasHandle_t h = newHandle();
  CUstream stream = newStream();
  CUgraph graph;
  CUgraphExec runnable;
  float rate = 1, *x = device(4), *y = device(4);
  OK(cublasSetStream(h, stream));
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cublasSscal(h, 4, &rate, x, 1));
  OK(cublasSaxpy(h, 4, &one, x, 1, y, 1));
  OK(cuStreamEndCapture(stream, &graph));
  OK(cuGraphInstantiate(&runnable, graph, 0));
  for (; rate > 0.1; rate /= 2)
    OK(cuGraphLaunch(runnable, stream));
}
