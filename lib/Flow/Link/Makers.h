// C has no classes, so a library builds a struct and stores in it the functions
// that work on it:
//
//   layer make_dense(int n) { layer l; l.w = ...; l.forward = forward_dense; }
//
// make_dense is then a maker of forward_dense: it shows what the struct holds
// when that function is given it.

#ifndef CUBLAS_LINT_FLOW_LINK_MAKERS_H
#define CUBLAS_LINT_FLOW_LINK_MAKERS_H

#include "Flow/Link/Classes.h"

namespace cublas_lint::flow {

/// How a function is tied to the struct that holds its address.
struct Binding {
  const Class *Of = nullptr;
  int64_t Offset = 0;   ///< Of the field that the address is stored in.
  size_t Parameter = 0; ///< That takes the struct.
};

/// Empty unless Maker stores the address of Stored in a struct, and exactly one
/// parameter of Stored is such a struct.
std::optional<Binding> bindingOf(Classes &Layouts, const LinkedFunction &Maker,
                                 FunctionId Stored, const Program &Code);

/// For each function that computes, its makers.
std::map<FunctionId, std::vector<FunctionId>> findMakers(const Program &Code,
                                                         Classes &Layouts);

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_MAKERS_H
