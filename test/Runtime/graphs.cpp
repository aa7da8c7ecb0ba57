// Calls that a capture forbids or misses, and graphs that outlive their memory.
// RUN: %compile %s -o %t %with_doubles
// RUN: %expect %s --on-fault=skip -- %t
#include "scenario.h"

#include <initializer_list>

static cublasHandle_t h, other;
static CUstream stream;
static float *x, *y;

static void begin(CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL) { OK(cuStreamBeginCapture(stream, mode)); }

static CUgraph end() {
  CUgraph graph;
  OK(cuStreamEndCapture(stream, &graph));
  return graph;
}

static CUgraphExec instantiate(CUgraph graph) {
  CUgraphExec runnable;
  OK(cuGraphInstantiate(&runnable, graph, 0));
  OK(cuGraphDestroy(graph));
  return runnable;
}

static void aResultForTheHost() {
  float result;
  begin();
  cublasSdot(h, 4, x, 1, x, 1, &result); // fault: graph-capture: must wait to give 'result' to the host
  OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasSdot(h, 4, x, 1, x, 1, y));
  OK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
  end();
}

static void callsThatRuinTheCapture() {
#ifndef ON_GPU
  CublasDoubleHook = [](const char *) { return cuStreamSynchronize(stream) ? 1 : 0; };
#endif
  cublasHandle_t late;
  CUgraph none;
  begin();
  cublasCreate(&late); // fault: graph-capture: cublasCreate allocates memory while stream
  cuStreamEndCapture(stream, &none);
  begin();
  cublasSetVector(4, 4, host(4), 1, x, 1); // fault: graph-capture: cublasSetVector waits for the GPU
  cuStreamEndCapture(stream, &none);
#ifndef ON_GPU
  CublasDoubleHook = nullptr;
#endif
}

static void workOutsideTheCapture() {
  begin();
  OK(cublasSscal(other, 4, &one, x, 1)); // fault: graph-capture: the graph holds no cuBLAS call
  end();

  begin();
  OK(cublasSscal(h, 4, &one, x, 1));
  OK(cublasSscal(other, 4, &one, y, 1));  // It may be meant to run now.
  cublasSaxpy(other, 4, &one, x, 1, y, 1); // fault: graph-capture: reads 'x', which a captured call has yet to write
  end();

  CUstream chosen = newStream();
  begin();
  OK(cublasSetStream(other, chosen));
  OK(cublasSscal(other, 4, &one, y, 1));
  end();
}

static CUgraph captureScaling(float *scaled) {
  begin();
  OK(cublasSscal(h, 4, &one, scaled, 1));
  return end();
}

// On a GPU, running the graph would end the program.
static void launchFaulty(CUgraphExec runnable) {
#ifdef ON_GPU
  begin();
#endif
  // fault: use-after-free: runs cublasSscal with 'x' .* freed after the call was captured
  // fault: use-after-free: runs cublasSgemv with 'workspace'
  cuGraphLaunch(runnable, stream);
#ifdef ON_GPU
  CUgraph unused;
  cuStreamEndCapture(stream, &unused);
#endif
}

static void memoryThatEnds() {
  float *first = device(4 << 20), *second = device(4 << 20), *workspace = device(4 << 20);
  CUgraphExec runnable = instantiate(captureScaling(first));
  OK(cuGraphLaunch(runnable, stream));
  CUgraphExecUpdateResultInfo outcome;
  OK(cuGraphExecUpdate(runnable, captureScaling(second), &outcome));
  OK(cublasSetWorkspace(h, workspace, 16 << 20));
  begin();
  OK(cublasSgemv(h, N, 2, 2, &one, x, 2, x, 1, &zero, y, 1));
  CUgraphExec product = instantiate(end());

  OK(cuCtxSynchronize() + cuMemFree((CUdeviceptr)first));
  OK(cuGraphLaunch(runnable, stream));
  OK(cuGraphLaunch(product, stream));
  OK(cuCtxSynchronize() + cuMemFree((CUdeviceptr)second) + cuMemFree((CUdeviceptr)workspace));
  launchFaulty(runnable);
  launchFaulty(product);
}

int main() {
  start();
  h = newHandle(), other = newHandle(), stream = newStream(0), x = device(4), y = device(4);
  OK(cublasSetStream(h, stream));
  OK(cublasSetStream(other, newStream()));
  OK(cublasSscal(other, 4, &one, x, 1));
  for (auto *scenario : {aResultForTheHost, workOutsideTheCapture, memoryThatEnds, callsThatRuinTheCapture})
    scenario();
}
