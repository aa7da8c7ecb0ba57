#include "Report/CheckDocs.h"

#include "Report/Print.h"
#include "Report/Suppression.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

using namespace llvm;

namespace cublas_lint::report {

static const CheckDoc Pages[] = {
#include "CheckDocs.inc"
};

// Not a check of code, so it has no page among them.
static const CheckDoc UnusedNolintPage = {
    UnusedNolintCheck,
    "# cublas-unused-nolint\n\n"
    "A NOLINT comment names a cuBLAS check that reports nothing there.\n\n"
    "Remove the name from the comment, or it will hide the next fault on that "
    "line.\n"};

std::string CheckDoc::summary() const {
  std::string Text = Page.split("\n\n").second.split("\n\n").first.trim().str();
  llvm::replace(Text, '\n', ' ');
  return Text;
}

ArrayRef<CheckDoc> checkDocs() { return Pages; }

static StringRef withoutPrefix(StringRef Name) {
  Name.consume_front("cublas-");
  return Name;
}

const CheckDoc *findCheckDoc(StringRef Name) {
  auto IsNamed = [&](const CheckDoc &Doc) {
    return withoutPrefix(Doc.Name) == withoutPrefix(Name);
  };
  if (IsNamed(UnusedNolintPage))
    return &UnusedNolintPage;
  const CheckDoc *Found = find_if(Pages, IsNamed);
  return Found == std::end(Pages) ? nullptr : Found;
}

void listChecks(ArrayRef<StringRef> Names, raw_ostream &OS) {
  size_t Width = 0;
  for (StringRef Name : Names)
    Width = std::max(Width, Name.size());
  for (StringRef Name : Names) {
    OS << Name;
    if (const CheckDoc *Doc = findCheckDoc(Name))
      OS.indent(Width - Name.size() + 2) << Doc->summary();
    OS << '\n';
  }
}

Error explainCheck(StringRef Name, raw_ostream &OS) {
  if (const CheckDoc *Doc = findCheckDoc(Name)) {
    OS << Doc->Page;
    return Error::success();
  }
  const CheckDoc &Nearest =
      std::ranges::min(Pages, {}, [&](const CheckDoc &Doc) {
        return withoutPrefix(Doc.Name).edit_distance(withoutPrefix(Name));
      });
  return createStringError("unknown check '" + printable(Name) +
                           "'; did you mean '" + Nearest.Name + "'?");
}

} // namespace cublas_lint::report
