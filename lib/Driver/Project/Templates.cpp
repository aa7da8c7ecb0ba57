#include "Driver/Project/Templates.h"

#include "Driver/Project/Command.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cublas_lint::driver {

std::string generatedFrom(StringRef Path) {
  for (StringRef Suffix : {".cmake.in", ".cmakein", ".cmake", ".in", ".meson"})
    if (StringRef Header = Path; Header.consume_back(Suffix))
      return isHeader(Header) ? Header.str() : "";
  auto [Stem, Extension] = Path.rsplit(".in.");
  return !Extension.empty() && !Extension.contains('/') && isHeader(Path)
             ? (Stem + "." + Extension).str()
             : "";
}

std::string fillTemplate(StringRef Text) {
  // CMake's, Meson's and Autoconf's ways to say that the build may define it.
  static const Regex Option("^[ \t]*#[ \t]*(cmakedefine|mesondefine|undef)");
  static const Regex Directive("^[ \t]*#[ \t]*(if|elif)");
  static const Regex Value("^([^\"/]*(\"[^\"]*\")?)*(@[A-Za-z_0-9]+@|\\$\\{)");
  std::string Header;
  for (StringRef Line : split(Text, '\n')) {
    if (Value.match(Line) && Directive.match(Line))
      Header += Line.contains("elif") ? "#elif 0" : "#if 0";
    else if (!Option.match(Line) && !Value.match(Line))
      Header += Line;
    Header += '\n';
  }
  return Header;
}

} // namespace cublas_lint::driver
