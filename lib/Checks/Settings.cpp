#include "Checks/Analysis.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

namespace cublas_lint::checks {

static constexpr std::array<llvm::StringRef, 6> Options{
    "cublas-host-pointer.DeviceMemory",
    "cublas-host-pointer.HostMemory",
    "cublas-host-pointer.SharedMemory",
    "cublas-host-pointer.PageableMemoryAccess",
    "cublas-unchecked-status.CheckCleanup",
    "cublas-layout-mismatch.Describe"};

llvm::ArrayRef<llvm::StringRef> optionNames() { return Options; }

llvm::Expected<Settings> Settings::read(
    llvm::function_ref<std::optional<std::string>(llvm::StringRef)> Lookup) {
  Settings Read;
  llvm::ArrayRef<llvm::StringRef> Keys = Options;
  for (std::vector<std::string> *List :
       {&Read.DeviceMemory, &Read.HostMemory, &Read.SharedMemory}) {
    const std::string Text = Lookup(Keys.consume_front()).value_or("");
    for (const llvm::StringRef Name : llvm::split(Text, ';'))
      if (!Name.trim().empty())
        List->push_back(Name.trim().ltrim(':').str());
  }
  for (bool *Flag : {&Read.PageableMemoryAccess, &Read.CheckCleanupStatus,
                     &Read.Describes}) {
    const llvm::StringRef Key = Keys.consume_front();
    const std::string Text = Lookup(Key).value_or("false");
    const std::optional<bool> Parsed =
        Text == "0" || Text == "1" ? Text == "1" : llvm::yaml::parseBool(Text);
    if (!Parsed)
      return llvm::createStringError(Key + " must be true or false, not '" +
                                     Text + "'");
    *Flag = *Parsed;
  }
  return Read;
}

} // namespace cublas_lint::checks
