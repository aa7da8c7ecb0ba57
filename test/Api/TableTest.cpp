#include "Api/Abi.h"
#include "Api/Evaluate.h"

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

namespace cublas_lint::api {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A call, by the header's names. What is not listed is unknown. "*beta" is a
/// scalar's value, and "Adesc.LD" an attribute.
class Call {
public:
  Call(const char *Symbol, std::map<std::string, int64_t> Values)
      : Described(*findRoutine(Symbol)), Values(std::move(Values)) {}

  Number argument(int Index) const {
    const Parameter &Each = Described.Parameters[Index];
    return Each.Kind == Role::Object ? Index : find(Each.Name);
  }
  Number groupElement(int Index) const { return argument(Index); }
  Number scalarIsZero(int Index) const {
    const Number Value =
        find(std::string("*") + Described.Parameters[Index].Name);
    return Value ? Number(*Value == 0) : std::nullopt;
  }
  Number attribute(int64_t Index, int64_t Id) const {
    const Parameter &Owner = Described.Parameters[Index];
    const Attribute &Wanted = *findAttribute(Owner.Object, Id);
    for (const auto &[Key, Value] : Values) {
      const size_t Dot = Key.find('.');
      if (Dot != Key.npos && Key.substr(0, Dot) == Owner.Name &&
          ("_" + std::string(Wanted.Name)).ends_with("_" + Key.substr(Dot + 1)))
        return Value;
    }
    return Wanted.Default ? Number(Wanted.Default->Value) : std::nullopt;
  }

  Call with(const std::map<std::string, int64_t> &Changes) const {
    Call Changed = *this;
    for (const auto &[Key, Value] : Changes)
      Changed.Values[Key] = Value;
    return Changed;
  }

  Number get(std::string_view Name, const Formula *Operand::*Member) const {
    for (const Operand &Each : Described.Operands)
      if (Each.Name == Name)
        return evaluate(*(Each.*Member), *this);
    ADD_FAILURE() << "no operand " << Name;
    return std::nullopt;
  }
  Number extent(std::string_view Name) const {
    return get(Name, &Operand::Extent);
  }

  std::vector<std::string> blamed() const {
    std::vector<std::string> Names;
    for (const Constraint &Rule : Described.Constraints)
      if (isViolated(Rule, *this))
        Names.emplace_back(Rule.SubjectName);
    return Names;
  }

  bool worksInPlace(std::string_view Output, std::string_view Other) const {
    for (const Disjoint &Pair : Described.Disjoints)
      if (Described.Operands[Pair.Output].Name == Output &&
          Described.Operands[Pair.Other].Name == Other)
        return evaluateOr(Pair.AllowedInPlace, 0, *this) == 1;
    ADD_FAILURE() << "no rule for " << Output << " and " << Other;
    return false;
  }

private:
  Number find(const std::string &Key) const {
    const auto Found = Values.find(Key);
    return Found == Values.end() ? std::nullopt : Number(Found->second);
  }

  const Routine &Described;
  std::map<std::string, int64_t> Values;
};

constexpr int Transposed = 1, Upper = 1, Unit = 1, Compute16F = 64,
              Compute32F = 68, Compute32I = 72, EpilogueBias = 4;
constexpr int64_t OnHost = static_cast<int64_t>(Space::Host),
                  OnDevice = static_cast<int64_t>(Space::Device);

Call gemm(const char *Symbol = "cublasSgemm_v2") {
  return {Symbol,
          {{"transa", 0},
           {"transb", 0},
           {"m", 7},
           {"n", 5},
           {"k", 3},
           {"lda", 8},
           {"ldb", 4},
           {"ldc", 7}}};
}

Call gemmEx(int Input, int Output, int Compute) {
  return gemm("cublasGemmEx")
      .with({{"Atype", Input},
             {"Btype", Input},
             {"Ctype", Output},
             {"computeType", Compute}});
}

std::map<std::string, int64_t> layout(const std::string &Name, int Rows,
                                      int Columns) {
  return {{Name + ".TYPE", Real16F},
          {Name + ".ROWS", Rows},
          {Name + ".COLS", Columns},
          {Name + ".LD", 10}};
}

Call matmul() {
  return Call("cublasLtMatmul", {{"computeDesc.COMPUTE_TYPE", Compute32F},
                                 {"computeDesc.SCALE_TYPE", Real32F}})
      .with(layout("Adesc", 7, 3))
      .with(layout("Bdesc", 3, 5))
      .with(layout("Cdesc", 7, 5))
      .with(layout("Ddesc", 7, 5));
}

TEST(Table, FindsEveryRoutineAndNoOther) {
  for (const Routine &Each : routines())
    EXPECT_EQ(findRoutine(Each.Symbol), &Each);
  for (const char *Absent : {"", "cublas", "cublasSgemm_v3", "zzz"})
    EXPECT_EQ(findRoutine(Absent), nullptr);
  EXPECT_STREQ(findRoutine("cublasSgemm_v2_64")->Name, "cublasSgemm_64");
  EXPECT_EQ(findRoutine("cublasSgemm")->Family, Interface::Legacy);
}

template <class... Types> constexpr size_t arity(void (*)(Types...)) {
  return sizeof...(Types);
}

TEST(Table, ListsPrototypesByTheirPlace) {
  struct Prototype {
    size_t Index;
    const char *Symbol;
    size_t Arity;
  };
  const Prototype Prototypes[] = {
#define CUBLAS_ROUTINE(Index, Symbol, Result, Parameters, Arguments)           \
  {Index, #Symbol, arity(static_cast<void(*) Parameters>(nullptr))},
#include "Api/Routines.inc"
  };
  for (const Prototype &Each : Prototypes) {
    EXPECT_STREQ(routines()[Each.Index].Symbol, Each.Symbol);
    EXPECT_EQ(routines()[Each.Index].Parameters.size(), Each.Arity);
  }
}

TEST(Table, GivesEveryBufferACompleteOperand) {
  for (const Routine &Each : routines()) {
    SCOPED_TRACE(Each.Symbol);
    std::vector<bool> IsDescribed(Each.Parameters.size());
    for (const Operand &Memory : Each.Operands) {
      IsDescribed.at(Memory.Parameter) = true;
      EXPECT_TRUE(Memory.Address && Memory.Used && Memory.Where &&
                  Memory.Reads && Memory.Writes && Memory.Type &&
                  Memory.ElementSize && Memory.Extent);
      EXPECT_TRUE(!Memory.IsTable || Memory.BatchCount);
    }
    for (size_t Index = 0; Index < IsDescribed.size(); ++Index)
      EXPECT_TRUE(IsDescribed[Index] ||
                  Each.Parameters[Index].Kind != Role::Buffer);
  }
}

TEST(Table, NamesTypesAndStatuses) {
  EXPECT_EQ(typeSize(Complex64F), 16);
  EXPECT_EQ(typeName(Real16F), "__half");
  EXPECT_EQ(typeSize(-5), 0);
  EXPECT_STREQ(statuses().Values.front().Name, "CUBLAS_STATUS_SUCCESS");
}

TEST(Extent, FollowsTransposes) {
  EXPECT_EQ(gemm().extent("A"), 8 * 2 + 7);
  EXPECT_EQ(gemm().with({{"transa", Transposed}}).extent("A"), 8 * 6 + 3);
}

TEST(Extent, IgnoresTheSignOfAnIncrement) {
  EXPECT_EQ(Call("cublasSaxpy_v2", {{"n", 16}, {"incx", -16}}).extent("x"),
            241);
}

TEST(Extent, EndsWithTheBandOrTriangle) {
  const Call Banded("cublasSsbmv_v2",
                    {{"uplo", 0}, {"n", 5}, {"k", 2}, {"lda", 4}});
  EXPECT_EQ(Banded.extent("A"), 17);
  EXPECT_EQ(Banded.with({{"uplo", Upper}}).extent("A"), 19);
  const Call Packed("cublasStpmv_v2", {{"diag", 0}, {"n", 5}});
  EXPECT_EQ(Packed.extent("AP"), 15);
  EXPECT_EQ(Packed.with({{"diag", Unit}}).extent("AP"), 14);
}

TEST(Operand, IsUnusedInAnEmptyProblem) {
  EXPECT_EQ(gemm().with({{"n", 0}}).get("A", &Operand::Used), 0);
  EXPECT_EQ(gemm().with({{"k", 0}}).get("A", &Operand::Used), 0);
  EXPECT_EQ(gemm().with({{"k", 0}}).get("C", &Operand::Used), 1);
}

TEST(Operand, IsReadUnlessBetaIsZero) {
  EXPECT_EQ(gemm().with({{"*beta", 0}}).get("C", &Operand::Reads), 0);
  EXPECT_EQ(gemm().with({{"*beta", 1}}).get("C", &Operand::Reads), 1);
  EXPECT_EQ(gemm().get("C", &Operand::Reads), std::nullopt);
}

TEST(Operand, FollowsThePointerMode) {
  EXPECT_EQ(gemm().get("alpha", &Operand::Where), OnHost);
  EXPECT_EQ(
      gemm().with({{"handle.POINTER_MODE", 1}}).get("alpha", &Operand::Where),
      OnDevice);
  const Call Mixed = matmul().with({{"computeDesc.POINTER_MODE", 4}});
  EXPECT_EQ(Mixed.get("alpha", &Operand::Where), OnDevice);
  EXPECT_EQ(Mixed.extent("alpha"), 7);
  EXPECT_EQ(Mixed.get("beta", &Operand::Where), OnHost);
}

TEST(Operand, PutsInfoWhereEachRoutineWantsIt) {
  EXPECT_EQ(Call("cublasSgetrsBatched", {}).get("info", &Operand::Where),
            OnHost);
  EXPECT_EQ(Call("cublasSgetrfBatched", {}).get("info", &Operand::Where),
            OnDevice);
}

TEST(Operand, ScalarsHaveTheScaleType) {
  EXPECT_EQ(gemmEx(Real16F, Real16F, Compute16F).get("alpha", &Operand::Type),
            Real16F);
  EXPECT_EQ(gemmEx(Real16F, Real16F, Compute32F).get("alpha", &Operand::Type),
            Real32F);
  EXPECT_EQ(gemmEx(Real8I, Real32I, Compute32I).get("beta", &Operand::Type),
            Real32I);
}

TEST(Constraint, BoundsLeadingDimensions) {
  EXPECT_THAT(gemm().with({{"lda", 7}}).blamed(), IsEmpty());
  EXPECT_THAT(gemm().with({{"lda", 6}}).blamed(), ElementsAre("lda"));
  EXPECT_THAT(gemm().with({{"transb", Transposed}}).blamed(),
              ElementsAre("ldb"));
  EXPECT_THAT(gemm().with({{"k", 0}, {"ldb", 0}}).blamed(), ElementsAre("ldb"));
}

TEST(Constraint, SparesWhatGemvLetsPass) {
  const Call Dot(
      "cublasSgemv_v2",
      {{"trans", Transposed}, {"m", 7}, {"n", 1}, {"lda", 1}, {"incx", 0}});
  EXPECT_THAT(Dot.blamed(), IsEmpty());
  EXPECT_THAT(Dot.with({{"n", 2}}).blamed(), ElementsAre("lda"));
}

TEST(Constraint, KeepsTheResultsOfABatchApart) {
  const Call Batch =
      gemm("cublasSgemmStridedBatched")
          .with({{"batchCount", 2}, {"strideA", 0}, {"strideC", 35}});
  EXPECT_THAT(Batch.blamed(), IsEmpty());
  EXPECT_THAT(Batch.with({{"strideC", 34}}).blamed(), ElementsAre("strideC"));
  EXPECT_THAT(Batch.with({{"strideC", 7}, {"ldc", 14}}).blamed(), IsEmpty());
  EXPECT_THAT(Batch.with({{"strideC", 0}, {"batchCount", 1}}).blamed(),
              IsEmpty());
}

TEST(Constraint, KnowsTypeCombinations) {
  EXPECT_THAT(gemmEx(Real16BF, Real32F, Compute32F).blamed(), IsEmpty());
  EXPECT_THAT(gemmEx(Real32F, Real16F, Compute32F).blamed(),
              ElementsAre("Ctype"));
  EXPECT_THAT(gemmEx(Real64F, Real64F, Compute32F).blamed(),
              ElementsAre("computeType"));
  EXPECT_THAT(gemmEx(Real8I, Real32I, Compute32I).with({{"lda", 9}}).blamed(),
              ElementsAre("lda"));
}

TEST(Constraint, FollowsLtDescriptors) {
  EXPECT_THAT(matmul().blamed(), IsEmpty());
  EXPECT_THAT(matmul().with({{"Adesc.LD", 6}}).blamed(),
              ElementsAre("the leading dimension of 'Adesc'"));
  EXPECT_THAT(matmul().with({{"Cdesc.LD", 0}}).blamed(), IsEmpty());
  EXPECT_THAT(matmul().with({{"computeDesc.SCALE_TYPE", Real16F}}).blamed(),
              ElementsAre("the scale type of 'computeDesc'"));
  const Call Biased = matmul().with({{"computeDesc.EPILOGUE", EpilogueBias}});
  EXPECT_THAT(Biased.blamed(),
              ElementsAre("the bias pointer of 'computeDesc'"));
  EXPECT_EQ(Biased.extent("bias"), 7);
  EXPECT_EQ(Biased.get("bias", &Operand::Type), Real16F);
}

TEST(Constraint, IsSilentOnUnknownArguments) {
  for (const Routine &Each : routines())
    EXPECT_THAT(Call(Each.Symbol, {}).blamed(), IsEmpty()) << Each.Symbol;
}

TEST(Disjoint, AllowsOnlyTheInPlaceFormsThatWork) {
  EXPECT_FALSE(gemm().worksInPlace("C", "A"));
  const Call Sum("cublasSgeam", {{"transa", 0}, {"lda", 8}, {"ldc", 8}});
  EXPECT_TRUE(Sum.worksInPlace("C", "A"));
  EXPECT_FALSE(Sum.with({{"transa", Transposed}}).worksInPlace("C", "A"));
  EXPECT_FALSE(Sum.with({{"lda", 9}}).worksInPlace("C", "A"));
}

TEST(Effect, SettingAStreamDiscardsTheWorkspace) {
  std::vector<int64_t> Changed;
  for (const Effect &Each : findRoutine("cublasSetStream_v2")->Effects)
    Changed.push_back(Each.Id->Value);
  EXPECT_THAT(Changed,
              ElementsAre(HandleStream, HandleWorkspace, HandleWorkspaceSize));
}

TEST(Evaluate, TranslatesLettersInEitherCase) {
  const Enumeration &Operations =
      *findRoutine("cublasSgemm")->Parameters[0].Values;
  EXPECT_EQ(letterValue(Operations, 't'), Transposed);
  EXPECT_EQ(letterValue(Operations, 'T'), Transposed);
  EXPECT_EQ(letterValue(Operations, 0), std::nullopt);
}

TEST(Evaluate, GivesNoValueOnOverflowOrDivisionByZero) {
  const Call Huge("cublasSaxpy_v2_64", {{"n", INT64_MAX}, {"incx", 2}});
  EXPECT_EQ(Huge.extent("x"), std::nullopt);
  EXPECT_EQ(Huge.with({{"n", 1}, {"incx", INT64_MIN}}).extent("x"),
            std::nullopt);
  const Formula Zero{Op::Constant, 0}, Quotient{Op::Div, 0, &Zero, &Zero};
  EXPECT_EQ(evaluate(Quotient, Huge), std::nullopt);
}

TEST(Evaluate, LetsOneSideDecideALogicalOperator) {
  const Call Unknown("cublasSaxpy_v2", {{"n", 0}});
  const Formula False{Op::Argument, 1}, Open{Op::Argument, 4};
  EXPECT_EQ(evaluate({Op::And, 0, &Open, &False}, Unknown), 0);
  EXPECT_EQ(evaluate({Op::Or, 0, &Open, &False}, Unknown), std::nullopt);
}

} // namespace
} // namespace cublas_lint::api
