#include "Driver/Project/Respelling.h"

#include "Driver/Project/RawTokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cublas_lint::driver {
namespace {

constexpr StringLiteral Blanks = " \t\r\n";

/// The length of the three Brackets at the start of Text, with the blanks
/// between them; 0 if they are not there.
size_t lengthOfThree(StringRef Text, char Bracket) {
  StringRef Rest = Text;
  for (int Count = 0; Count < 3; ++Count) {
    Rest = Rest.ltrim(Count == 0 ? "" : Blanks);
    if (!Rest.consume_front(StringRef(&Bracket, 1)))
      return 0;
  }
  return Text.size() - Rest.size();
}

bool mayHaveLaunch(StringRef Text) {
  for (size_t At = Text.find('<'); At != StringRef::npos;
       At = Text.find('<', At + 1))
    if (lengthOfThree(Text.substr(At), '<') != 0)
      return true;
  return false;
}

/// Returns whether it changed anything.
bool closeUpLaunches(std::string &Text) {
  bool IsChanged = false, IsInLaunch = false;
  StringRef Previous;
  for (RawTokens Next(Text); !Next.is(tok::eof); Next.advance()) {
    char Bracket = IsInLaunch ? '>' : '<';
    size_t Start = Next.text().data() - Text.data();
    StringRef Rest = StringRef(Text).substr(Start);
    size_t Length = lengthOfThree(Rest, Bracket);
    // "operator<< <T>" names a template.
    if (Length != 0 && Previous != "operator" &&
        (!IsInLaunch || Rest.substr(Length).ltrim(Blanks).starts_with("("))) {
      IsInLaunch = !IsInLaunch;
      IsChanged |= Length > 3;
      std::string Spaces = Text.substr(Start, Length);
      std::erase(Spaces, Bracket);
      copy(std::string(3, Bracket) + Spaces, &Text[Start]);
    }
    IsInLaunch &= !Next.is(tok::semi);
    Previous = Next.word();
  }
  return IsChanged;
}

} // namespace

bool isUtf16(StringRef Bytes) {
  return hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()});
}

std::optional<std::string> respell(StringRef Bytes) {
  std::string Text;
  if (isUtf16(Bytes) && Bytes.size() % 2 == 0 &&
      convertUTF16ToUTF8String(ArrayRef(Bytes.data(), Bytes.size()), Text)) {
    closeUpLaunches(Text);
    return Text;
  }
  if (!mayHaveLaunch(Bytes))
    return std::nullopt;
  Text = Bytes;
  return closeUpLaunches(Text) ? std::optional(Text) : std::nullopt;
}

} // namespace cublas_lint::driver
