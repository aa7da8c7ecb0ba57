#include "Checks/Layout/Remedy.h"

#include "Api/Evaluate.h"

#include "llvm/ADT/StringExtras.h"

namespace cublas_lint::checks {
namespace {

/// The first parameter that the formula reads, or NoParameter.
int firstParameter(const api::Formula *Node) {
  if (!Node || Node->Kind == api::Op::Argument)
    return Node ? static_cast<int>(Node->Value) : api::NoParameter;
  const int InLeft = firstParameter(Node->A);
  return InLeft != api::NoParameter ? InLeft : firstParameter(Node->B);
}

/// The operation on which the operand's shape depends, or NoParameter.
int transposeOf(const api::Operand &Matrix) {
  return Matrix.Rows->Kind == api::Op::Select ? firstParameter(Matrix.Rows->A)
                                              : api::NoParameter;
}

/// The arguments of a call as text, on their way to the right call.
class Rewrite {
public:
  Rewrite(const api::Routine &Routine, const flow::Call &Written,
          llvm::ArrayRef<Value> Arguments)
      : Routine(Routine), Written(Written), Arguments(Arguments) {
    for (const auto [Passed, Wanted] :
         llvm::zip(Written.Arguments, Routine.Parameters))
      Words.push_back(Passed.Text.empty() ? Wanted.Name : Passed.Text);
  }

  /// The leading dimension becomes the length of a row.
  void stepByRows(const api::Operand &Matrix) {
    const api::Formula &Columns = *Matrix.Columns;
    std::string Length = Words[firstParameter(&Columns)];
    if (Columns.Kind == api::Op::Select) {
      // The table writes `k if op == N else m`.
      const std::optional<bool> Plain = isPlain(transposeOf(Matrix));
      const bool TestsPlain = Columns.A->Kind == api::Op::Equal;
      const std::string &IfPlain =
          Words[firstParameter(TestsPlain ? Columns.B : Columns.C)];
      const std::string &IfNot =
          Words[firstParameter(TestsPlain ? Columns.C : Columns.B)];
      Length = Plain
                   ? *Plain ? IfPlain : IfNot
                   : formatv("{0} == {1} ? {2} : {3}",
                             Written.Arguments[transposeOf(Matrix)].Text,
                             operation(transposeOf(Matrix), 0), IfPlain, IfNot)
                         .str();
    }
    Words[Matrix.LeadingParameter] = std::move(Length);
  }

  void flip(int Operation) {
    const std::optional<bool> Plain = isPlain(Operation);
    Words[Operation] =
        Plain ? operation(Operation, *Plain)
              : formatv("{0} == {1} ? {2} : {1}", Words[Operation],
                        operation(Operation, 0), operation(Operation, 1))
                    .str();
  }

  void swap(int A, int B, int Count = 1) {
    std::swap_ranges(Words.begin() + A, Words.begin() + A + Count,
                     Words.begin() + B);
  }

  std::string text() const {
    return formatv("{0}({1})", Routine.Name, llvm::join(Words, ", "));
  }

private:
  /// Operation 0 leaves a matrix as it is, and 1 transposes it.
  std::string operation(int Parameter, int64_t Number) const {
    const api::Parameter &Wanted = Routine.Parameters[Parameter];
    return Wanted.Kind == api::Role::Letter
               ? formatv("'{0}'", Wanted.Values->Values[Number].Letter).str()
               : enumeratorName(Wanted.Values, Number);
  }

  /// Empty unless the argument is a constant.
  std::optional<bool> isPlain(int Parameter) const {
    const api::Parameter &Wanted = Routine.Parameters[Parameter];
    api::Number Given = Arguments[Parameter].constant();
    if (Given && Wanted.Kind == api::Role::Letter)
      Given = api::letterValue(*Wanted.Values, *Given);
    return Given ? std::optional(Given == 0) : std::nullopt;
  }

  const api::Routine &Routine;
  const flow::Call &Written;
  llvm::ArrayRef<Value> Arguments;
  llvm::SmallVector<std::string> Words;
};

bool isOperation(const api::Parameter &Wanted) {
  return Wanted.Values &&
         llvm::StringRef(Wanted.Values->Name) == "cublasOperation_t";
}

} // namespace

std::string remedyForRows(const api::Routine &Routine,
                          const flow::Call &Written,
                          llvm::ArrayRef<Value> Arguments,
                          llvm::ArrayRef<const api::Operand *> RowMajor,
                          bool ResultIsKnown) {
  if (RowMajor.front()->LeadingParameter == api::NoParameter)
    return "give its layout the other order, with the length of a row as its "
           "leading dimension";
  llvm::SmallVector<const api::Operand *> All;
  for (const api::Operand &Each : Routine.Operands)
    if (Each.IsMatrix)
      All.push_back(&Each);
  const auto CanFlip = [&](const api::Operand *Each) {
    return transposeOf(*Each) != api::NoParameter &&
           isOperation(Routine.Parameters[transposeOf(*Each)]);
  };
  const auto IsRowMajor = [&](const api::Operand *Each) {
    return llvm::is_contained(RowMajor, Each);
  };
  const auto Operation = llvm::find_if(Routine.Parameters, isOperation);
  // A sum has two sizes, and a product a third.
  const auto Sizes =
      llvm::count_if(Routine.Parameters, [](const api::Parameter &Each) {
        return Each.Kind == api::Role::Size;
      });
  const bool IsProduct =
      All.size() == 3 && CanFlip(All[0]) && CanFlip(All[1]) &&
      transposeOf(*All[0]) != transposeOf(*All[1]) && Sizes >= 3;
  Rewrite Right(Routine, Written, Arguments);
  for (const api::Operand *Each : RowMajor)
    Right.stepByRows(*Each);
  if (IsProduct &&
      (IsRowMajor(All[2]) ||
       (!ResultIsKnown && IsRowMajor(All[0]) && IsRowMajor(All[1])))) {
    // Read by columns a row-major matrix is its transpose, and (AB)' = B'A'.
    Right.stepByRows(*All[2]);
    for (const api::Operand *Each : {All[0], All[1]})
      if (!IsRowMajor(Each))
        Right.flip(transposeOf(*Each));
    Right.swap(transposeOf(*All[0]), transposeOf(*All[1]));
    Right.swap(firstParameter(All[2]->Rows), firstParameter(All[2]->Columns));
    Right.swap(All[0]->Parameter, All[1]->Parameter,
               All[1]->Parameter - All[0]->Parameter);
  } else if (llvm::all_of(RowMajor, CanFlip) &&
             (IsProduct || All.size() == 2)) {
    for (const api::Operand *Each : RowMajor)
      Right.flip(transposeOf(*Each));
  } else if (All.size() == 1 && Operation != Routine.Parameters.end()) {
    Right.flip(static_cast<int>(Operation - Routine.Parameters.begin()));
    Right.swap(firstParameter(All[0]->Rows), firstParameter(All[0]->Columns));
  } else {
    return "read by columns it is its own transpose, with the length of a row "
           "as its leading dimension";
  }
  return "for the data as it is stored, the call is " + Right.text();
}

} // namespace cublas_lint::checks
