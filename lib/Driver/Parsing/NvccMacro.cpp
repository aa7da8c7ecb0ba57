#include "Driver/Parsing/NvccMacro.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cublas_lint::driver {
namespace {

class Hiding : public PPCallbacks {
public:
  explicit Hiding(Preprocessor &Source) : Source(Source) {}

  void LexedFileChanged(FileID, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation Where) override {
    IdentifierInfo *Name = Source.getIdentifierInfo("__NVCC__");
    if (!SrcMgr::isSystem(Kind)) {
      if (Hidden)
        Source.appendDefMacroDirective(Name, std::exchange(Hidden, nullptr));
    } else if (MacroInfo *Defined = Source.getMacroInfo(Name)) {
      Hidden = Defined;
      Source.appendMacroDirective(
          Name, new (Source.getPreprocessorAllocator()) UndefMacroDirective(
                    Where.isValid() ? Where : Defined->getDefinitionLoc()));
    }
  }

private:
  Preprocessor &Source;
  MacroInfo *Hidden = nullptr;
};

} // namespace

void hideNvccFromSystemHeaders(Preprocessor &Source) {
  Source.addPPCallbacks(std::make_unique<Hiding>(Source));
}

} // namespace cublas_lint::driver
