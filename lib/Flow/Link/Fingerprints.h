// Hashes that tell whether a part of a program is as it was in an earlier run.
// They hold no number of a function or a site, since any edit shifts those.

#ifndef CUBLAS_LINT_FLOW_LINK_FINGERPRINTS_H
#define CUBLAS_LINT_FLOW_LINK_FINGERPRINTS_H

#include "Flow/Link/Classes.h"
#include "Flow/Link/Facts.h"

namespace cublas_lint::flow {

class Fingerprints {
public:
  Fingerprints(const Program &Code, const Facts &Known);

  /// What any function's analysis may depend on.
  uint64_t ofProgram() const;
  /// Which function it is, whatever it does. No two have the same.
  uint64_t nameOf(FunctionId Id) const { return Names[Id]; }
  /// The function's instructions, and what they name.
  uint64_t ofCode(const LinkedFunction &Function);
  /// Its whole module, and its place there. This is quicker than ofCode(), and
  /// while it stays the same, so does that.
  uint64_t ofPlace(const LinkedFunction &Function);
  /// All else that running the function shows without entering another: the
  /// declarations of what it names, and the facts about its pointers.
  uint64_t ofSurroundings(FunctionId Id);
  uint64_t ofClass(const Class &Of) const;

private:
  class Digest;

  uint64_t ofUnit(const Unit &File);
  uint64_t ofDeclaration(FunctionId Id);
  void takeOperand(const Unit &Home, Operand &Used, Digest &Into);
  void takeIndex(const Unit &Home, Instruction &Next, Digest &Into) const;
  void addGlobal(const LinkedGlobal &Variable, Digest &Into) const;
  void addFact(const Fact &Holds, Digest &Into) const;

  const Program &Code;
  const Facts &Known;
  std::vector<uint64_t> Names;
  /// 0 until it is asked for.
  std::vector<uint64_t> Units, Surroundings, Declarations;
};

} // namespace cublas_lint::flow

#endif // CUBLAS_LINT_FLOW_LINK_FINGERPRINTS_H
