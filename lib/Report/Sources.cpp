#include "Report/Sources.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cublas_lint::report {

Sources::Entry::Entry(std::unique_ptr<MemoryBuffer> Contents)
    : Buffer(std::move(Contents)) {
  if (!Buffer)
    return;
  StringRef Text = Buffer->getBuffer();
  LineStarts.push_back(0);
  for (size_t I = 0; I < Text.size(); ++I)
    if (Text[I] == '\n' || (Text[I] == '\r' && Text.substr(I + 1, 1) != "\n"))
      LineStarts.push_back(I + 1);
}

void Sources::add(StringRef File, StringRef Text) {
  Files.insert_or_assign(File, Entry(MemoryBuffer::getMemBufferCopy(Text)));
}

const Sources::Entry &Sources::get(StringRef File) {
  if (auto Known = Files.find(File); Known != Files.end())
    return Known->second;
  std::unique_ptr<MemoryBuffer> Buffer;
  if (Read) {
    if (ErrorOr<StringRef> Text = Read(File))
      Buffer = MemoryBuffer::getMemBufferCopy(*Text);
  } else if (auto OnDisk = MemoryBuffer::getFile(
                 File, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                 /*IsVolatile=*/true)) {
    // Volatile, so that it is copied and not mapped: the file may change.
    Buffer = std::move(*OnDisk);
  }
  return Files.try_emplace(File, std::move(Buffer)).first->second;
}

std::optional<StringRef> Sources::text(StringRef File) {
  if (const Entry &Source = get(File); Source.Buffer)
    return Source.Buffer->getBuffer();
  return std::nullopt;
}

StringRef Sources::line(const Location &Where) {
  const Entry &Source = get(Where.File);
  if (Where.Line == 0 || Where.Line > Source.LineStarts.size())
    return "";
  return Source.Buffer->getBuffer()
      .drop_front(Source.LineStarts[Where.Line - 1])
      .take_until([](char C) { return C == '\n' || C == '\r'; });
}

std::optional<size_t> Sources::offset(const Location &Where) {
  const Entry &Source = get(Where.File);
  if (Where.Line == 0 || Where.Line > Source.LineStarts.size() ||
      Where.Column == 0 || Where.Column > line(Where).size() + 1)
    return std::nullopt;
  return Source.LineStarts[Where.Line - 1] + Where.Column - 1;
}

unsigned Sources::characterColumn(const Location &Where) {
  if (!offset(Where))
    return std::max(Where.Column, 1U);
  StringRef Before = line(Where).take_front(Where.Column - 1);
  Before.consume_front("\xEF\xBB\xBF");
  if (!json::isUTF8(Before))
    return Before.size() + 1;
  return count_if(Before, [](char C) { return (C & 0xC0) != 0x80; }) + 1;
}

Location Sources::location(StringRef File, size_t Offset) {
  const std::vector<size_t> &Starts = get(File).LineStarts;
  unsigned Line = upper_bound(Starts, Offset) - Starts.begin();
  return {File.str(), Line, unsigned(Offset - Starts[Line - 1] + 1)};
}

std::string withoutLayout(StringRef Line) {
  std::string Tokens = Line.split("//").first.str();
  std::erase_if(Tokens, isSpace);
  return Tokens;
}

std::string realPath(StringRef Path) {
  SmallString<256> Real;
  if (sys::fs::real_path(Path, Real)) {
    Real = Path;
    // Without a working directory, the path can only stay as it is.
    std::ignore = sys::fs::make_absolute(Real);
    sys::path::remove_dots(Real, /*remove_dot_dot=*/true);
  }
  return Real.str().str();
}

static std::optional<std::string> below(StringRef File, StringRef Root) {
  if (File.consume_front(Root.rtrim('/')) && File.consume_front("/"))
    return File.str();
  return std::nullopt;
}

std::string relativePath(StringRef File, StringRef Root) {
  if (Root.empty() || File.empty())
    return File.str();
  if (auto Relative = below(File, Root))
    return *Relative;
  return below(realPath(File), realPath(Root)).value_or(File.str());
}

std::optional<std::string> workTree(StringRef Folder) {
  std::string Real = realPath(Folder);
  for (StringRef Up = Real; !Up.empty(); Up = sys::path::parent_path(Up))
    if (sys::fs::exists(Up + "/.git"))
      return Up.str();
  return std::nullopt;
}

std::string projectRoot(StringRef Folder) {
  return workTree(Folder).value_or(Folder.str());
}

} // namespace cublas_lint::report
