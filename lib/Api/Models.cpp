#include "Api/Models.h"

#include <algorithm>
#include <cctype>

namespace cublas_lint::api {
namespace {

struct Signature {
  std::string_view Name;
  size_t Parameters;
  bool IsVariadic;
  const Model *Does;

  bool accepts(const Declaration &Function) const {
    // In C, `void *malloc();` does not say what the parameters are.
    return Function.Parameters == Parameters ||
           (IsVariadic && Function.Parameters > Parameters) ||
           (Function.Parameters == 0 && Function.HasCLinkage);
  }
};

// Signatures, sorted by name, and Prefixes, with the longest first.
#include "Api/Models.inc"

} // namespace

bool usesPerThreadStream(std::string_view Name) {
  return Name.ends_with("_ptds") || Name.ends_with("_ptsz");
}

/// Headers rename functions by their version and by the default stream in use.
static std::string_view documentedName(std::string_view Name) {
  if (constexpr std::string_view Builtin = "__builtin_";
      Name.starts_with(Builtin))
    Name.remove_prefix(Builtin.size());
  for (const std::string_view Suffix : {"_ptds", "_ptsz", "_v2", "_v3", "_v4"})
    if (Name.ends_with(Suffix))
      Name.remove_suffix(Suffix.size());
  return Name;
}

/// "cu" begins cuInit, but not curl_easy_init.
static bool beginsWithWord(std::string_view Name, std::string_view Prefix) {
  return Name.size() > Prefix.size() && Name.starts_with(Prefix) &&
         (!std::isalpha(Prefix.back()) ||
          std::isupper(static_cast<unsigned char>(Name[Prefix.size()])));
}

const Model *findModel(const Declaration &Function) {
  if (!Function.IsSystem && !Function.HasCLinkage)
    return nullptr;
  for (const Signature &Each : std::ranges::equal_range(
           Signatures, documentedName(Function.Name), {}, &Signature::Name))
    if (Each.accepts(Function))
      return Each.Does;
  for (const Signature &Each : Prefixes)
    if (Function.IsSystem && beginsWithWord(Function.Name, Each.Name))
      return Each.Does;
  return nullptr;
}

} // namespace cublas_lint::api
