// Stream captures, and the graphs that they make. A captured cuBLAS call does
// not run until its graph is launched, perhaps long after. So the memory that
// it uses is recorded with the graph, and looked at again at each launch.
//
// The driver's hooks call the functions here. A graph and an executable graph
// are both just a handle with a recording.

#ifndef CUBLAS_LINT_RUNTIME_CHECKS_GRAPHS_H
#define CUBLAS_LINT_RUNTIME_CHECKS_GRAPHS_H

#include "Runtime/Checks/Call.h"

namespace cublas_lint::runtime {

void beginCapture(uint64_t Stream);
/// \p HasGraph is false if the capture failed, or its stream was destroyed.
void endCapture(uint64_t Stream, bool HasGraph);
/// Their streams may be gone.
void forgetCaptures();

/// Adds the operands and the workspace of a captured call to \p Graph.
void recordCall(Call &Now, uint64_t Graph);
/// A call recorded in \p Graph that writes some of \p Bytes, or null.
const Site *findRecordedWriter(uint64_t Graph, const Footprint &Bytes);

/// An executable graph was made from, or updated to, another.
void copyRecording(uint64_t To, uint64_t From);
/// The graph is gone, or the program has changed its nodes.
void forgetRecording(uint64_t Graph);
void forgetAllRecordings();
/// Stops recording, because the program can change graphs unseen.
void closeRecordings();

/// The program is about to free the driver's allocation at \p Base.
void noteFreeForGraphs(uint64_t Base);

/// Runs before the launch, which the code at \p Caller asked for.
void checkLaunch(uint64_t Executable, uintptr_t Caller);

} // namespace cublas_lint::runtime

#endif // CUBLAS_LINT_RUNTIME_CHECKS_GRAPHS_H
