#include "Driver/Project/Command.h"

#include "Driver/Project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/Triple.h"

#include <optional>

using namespace llvm;

namespace cublas_lint::driver {
namespace {

enum class Meaning : std::uint8_t {
  Ignored,
  Define,
  Undefine,
  Folder,
  QuoteFolder,
  SystemFolder,
  LastFolder,
  Include,
  Standard,
  Language,
  Sysroot,
  Toolchain,
  Target,
  CudaPath,
  Output,
  HostOptions,
  OptionFile,
  DefaultStream,
};

/// An option whose value follows it, as the next word or after '='.
struct ValueOption {
  StringLiteral Name;
  Meaning Means;
  bool MayJoin = false; ///< As in -Ifolder.
  bool IsList = false;  ///< nvcc splits it at commas.
};

constexpr ValueOption ValueOptions[] = {
    {"-D", Meaning::Define, true, true},
    {"--define-macro", Meaning::Define, false, true},
    {"-U", Meaning::Undefine, true, true},
    {"--undefine-macro", Meaning::Undefine, false, true},
    {"-I", Meaning::Folder, true, true},
    {"--include-path", Meaning::Folder, false, true},
    {"--include-directory", Meaning::Folder},
    {"-iquote", Meaning::QuoteFolder, true},
    {"-isystem", Meaning::SystemFolder, true, true},
    {"--system-include", Meaning::SystemFolder, false, true},
    {"-idirafter", Meaning::LastFolder, true},
    {"-include-pch", Meaning::Ignored},
    {"-include", Meaning::Include, true, true},
    {"--include", Meaning::Include},
    {"--pre-include", Meaning::Include, false, true},
    {"-imacros", Meaning::Include, true},
    {"-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"-x", Meaning::Language, true},
    {"--x", Meaning::Language},
    {"--sysroot", Meaning::Sysroot},
    {"-isysroot", Meaning::Sysroot, true},
    {"--gcc-toolchain", Meaning::Toolchain},
    {"-target", Meaning::Target},
    {"--target", Meaning::Target},
    {"--cuda-path", Meaning::CudaPath},
    {"-o", Meaning::Output},
    {"--output-file", Meaning::Output},
    {"-Xcompiler", Meaning::HostOptions, false, true},
    {"--compiler-options", Meaning::HostOptions, false, true},
    {"-optf", Meaning::OptionFile, false, true},
    {"--options-file", Meaning::OptionFile, false, true},
    {"-default-stream", Meaning::DefaultStream},
    {"--default-stream", Meaning::DefaultStream},
    // Their values are options of other programs.
    {"-Xptxas", Meaning::Ignored},
    {"--ptxas-options", Meaning::Ignored},
    {"-Xlinker", Meaning::Ignored},
    {"--linker-options", Meaning::Ignored},
    {"-Xnvlink", Meaning::Ignored},
    {"--nvlink-options", Meaning::Ignored},
    {"-Xarchive", Meaning::Ignored},
    {"--archive-options", Meaning::Ignored},
    {"-Xcudafe", Meaning::Ignored},
    {"-Xcicc", Meaning::Ignored},
    {"-Xfatbin", Meaning::Ignored},
    {"-Xassembler", Meaning::Ignored},
    {"-Xarch_device", Meaning::Ignored},
    {"-Xcuda-ptxas", Meaning::Ignored},
    {"-mllvm", Meaning::Ignored},
};

constexpr StringLiteral DialectFlags[] = {"-ansi",
                                          "-fchar8_t",
                                          "-fno-char8_t",
                                          "-fexceptions",
                                          "-fno-exceptions",
                                          "-frtti",
                                          "-fno-rtti",
                                          "-fsigned-char",
                                          "-funsigned-char",
                                          "-fshort-enums",
                                          "-fshort-wchar",
                                          "-fms-extensions",
                                          "-fgnu89-inline",
                                          "-fno-operator-names",
                                          "-fno-access-control",
                                          "-nostdinc",
                                          "-nostdinc++",
                                          "-stdlib=libc++",
                                          "-pthread",
                                          "-march=native",
                                          "-msse3",
                                          "-mssse3",
                                          "-msse4.1",
                                          "-msse4.2",
                                          "-mavx",
                                          "-mavx2",
                                          "-mavx512f",
                                          "-mfma",
                                          "-mf16c"};

/// Option files may name each other.
constexpr unsigned MaxOptionFiles = 64;

std::vector<std::string> splitWords(StringRef Text) {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

/// Splits at the commas that are neither escaped nor quoted.
std::vector<std::string> splitList(StringRef Text) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  while (!Text.empty()) {
    if (Text.consume_front("\\,")) {
      Items.back() += ',';
      continue;
    }
    Quoted ^= Text.front() == '"';
    if (Text.front() == ',' && !Quoted)
      Items.emplace_back();
    else
      Items.back() += Text.front();
    Text = Text.drop_front();
  }
  return Items;
}

/// Takes the value from Word, or else from the front of Rest.
std::optional<StringRef> takeValue(const ValueOption &Option, StringRef Word,
                                   ArrayRef<std::string> &Rest) {
  if (!Word.consume_front(Option.Name))
    return std::nullopt;
  if (Word.empty())
    return Rest.empty() ? StringRef() : StringRef(Rest.consume_front());
  if (Word.consume_front("=") || Option.MayJoin)
    return Word;
  return std::nullopt;
}

class OptionReader {
public:
  OptionReader(Command &Result, StringRef Directory)
      : Result(Result), Directory(Directory) {}

  void read(ArrayRef<std::string> Words, bool ForNvcc) {
    // What -Xclang forwards is judged like any other option.
    std::vector<std::string> Plain(Words);
    erase_if(Plain, [](StringRef Word) {
      return Word == "-Xclang" || Word == "-Xpreprocessor";
    });
    for (ArrayRef<std::string> Rest = Plain; !Rest.empty();) {
      StringRef Word = Rest.consume_front();
      if (!readValueOption(Word, Rest, ForNvcc))
        readFlag(Word, ForNvcc);
    }
  }

private:
  bool readValueOption(StringRef Word, ArrayRef<std::string> &Rest,
                       bool ForNvcc) {
    for (const ValueOption &Option : ValueOptions) {
      std::optional<StringRef> Value = takeValue(Option, Word, Rest);
      if (!Value)
        continue;
      if (Option.IsList && (ForNvcc || Option.Means == Meaning::HostOptions))
        for (const std::string &Item : splitList(*Value))
          apply(Option.Means, Item);
      else
        apply(Option.Means, *Value);
      return true;
    }
    return false;
  }

  /// -arch, -gencode and their kin all name a GPU as sm_90a or compute_90.
  void readArchitectures(StringRef Word) {
    static const Regex Name(
        "(^|[=,\"[])(sm|compute)_([0-9]+)[af]?([],\"].*|$)");
    for (SmallVector<StringRef> Parts; Name.match(Word, &Parts);
         Word = Parts[4])
      if (unsigned Number = 0; !Parts[3].getAsInteger(10, Number))
        Result.Architectures.push_back(Number);
  }

  void readFlag(StringRef Word, bool ForNvcc) {
    readArchitectures(Word);
    if (Word.consume_front("@"))
      readFile(Word, ForNvcc);
    else if (Word.consume_front("-Wp,"))
      read(splitList(Word), /*ForNvcc=*/false);
    else if (is_contained({"-c", "--compile", "-dc", "--device-c"}, Word))
      Result.Links = false;
    else if (makesHeapManaged(Word))
      Result.ManagesHeap = true;
    else if (Word == "-cuda" || Word.starts_with("-Mcuda"))
      Result.Lang = Result.Lang == Language::Cxx ? Language::Cuda : Result.Lang;
    else if (Word.starts_with("--c++"))
      apply(Meaning::Standard, Word.drop_front(2));
    else if (is_contained({"-acc", "-fopenacc"}, Word.split('=').first))
      apply(Meaning::Define, "_OPENACC=201711");
    else if (is_contained({"-mp", "-fopenmp"}, Word.split('=').first))
      // Without the pragmas, a parallel region is analysed as plain code.
      apply(Meaning::Define, "_OPENMP=201511");
    else if (Word.starts_with("-") && Word.ends_with("-extended-lambda"))
      apply(Meaning::Define, "__CUDACC_EXTENDED_LAMBDA__");
    else if (is_contained(DialectFlags, Word) ||
             Word.starts_with("-ftemplate-depth=") ||
             Word.starts_with("-fconstexpr-depth="))
      Result.Flags.push_back(Word.str());
  }

  void readFile(StringRef Name, bool ForNvcc) {
    std::string Path = canonicalFile(Name, Directory);
    if (++OptionFiles <= MaxOptionFiles && sys::fs::is_regular_file(Path))
      if (auto Text = MemoryBuffer::getFile(Path)) {
        read(splitWords((*Text)->getBuffer()), ForNvcc);
        return;
      }
    Result.UnreadOptionFiles.push_back(Path);
  }

  void apply(Meaning Means, StringRef Value) {
    if (Value.empty())
      return;
    switch (Means) {
    case Meaning::Ignored:
      break;
    case Meaning::Define:
      Result.Flags.push_back("-D" + Value.str());
      break;
    case Meaning::Undefine:
      Result.Flags.push_back("-U" + Value.str());
      break;
    case Meaning::Folder:
      Result.Folders.push_back(folder(Value));
      break;
    case Meaning::QuoteFolder:
      Result.QuoteFolders.push_back(folder(Value));
      break;
    case Meaning::SystemFolder:
      Result.SystemFolders.push_back(folder(Value));
      break;
    case Meaning::LastFolder:
      Result.Flags.push_back("-idirafter" + folder(Value));
      break;
    case Meaning::Include: {
      std::string Near = canonicalFile(Value, Directory);
      Result.ForcedIncludes.push_back(sys::fs::exists(Near) ? Near
                                                            : Value.str());
      break;
    }
    case Meaning::Standard:
      Result.Standard = Value;
      break;
    case Meaning::Language:
      Result.Lang = StringSwitch<Language>(Value)
                        .Cases({"c", "c-header"}, Language::C)
                        .Cases({"c++", "c++-header"}, Language::Cxx)
                        .Cases({"cu", "cuda"}, Language::Cuda)
                        .Default(Result.Lang);
      break;
    case Meaning::Sysroot:
      Result.Flags.push_back("--sysroot=" + folder(Value));
      break;
    case Meaning::Toolchain:
      Result.Flags.push_back("--gcc-toolchain=" + folder(Value));
      break;
    case Meaning::Target:
      // For a GPU target, Clang's driver may run a program to find the GPU.
      if (!Triple(Value).isGPU())
        Result.Flags.push_back("--target=" + Value.str());
      break;
    case Meaning::CudaPath:
      Result.CudaPath = folder(Value);
      break;
    case Meaning::Output:
      Result.Output = canonicalFile(Value, Directory);
      break;
    case Meaning::HostOptions:
      // A shell splits them for the host compiler, even inside quotes.
      read(splitWords(Value.starts_with("\"") ? Value.trim('"') : Value),
           /*ForNvcc=*/false);
      break;
    case Meaning::OptionFile:
      readFile(Value, /*ForNvcc=*/true);
      break;
    case Meaning::DefaultStream:
      if (Value == "per-thread")
        apply(Meaning::Define, "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      break;
    }
  }

  std::string folder(StringRef Path) const {
    return canonicalFolder(Path, Directory);
  }

  Command &Result;
  StringRef Directory;
  unsigned OptionFiles = 0;
};

/// The compiler, behind launchers such as ccache.
StringRef compilerOf(ArrayRef<std::string> CommandLine) {
  for (StringRef Word : CommandLine)
    if (!is_contained({"ccache", "sccache", "distcc", "icecc", "env"},
                      sys::path::filename(Word)) &&
        !Word.contains('='))
      return Word;
  return "";
}

bool isMsvc(StringRef Compiler) {
  return is_contained(
      {"cl", "clang-cl"},
      sys::path::stem(Compiler, sys::path::Style::windows).lower());
}

/// The options of cl.exe that affect a parse, as gcc spells them.
std::vector<std::string> fromMsvc(ArrayRef<std::string> Words) {
  static constexpr std::pair<StringLiteral, StringLiteral> Prefixes[] = {
      {"D", "-D"},           {"U", "-U"},
      {"I", "-I"},           {"external:I", "-isystem"},
      {"FI", "-include"},    {"std:c++latest", "-std=c++23"},
      {"std:", "-std="},     {"TP", "-xc++"},
      {"TC", "-xc"},         {"Fo", "-o="},
      {"openmp", "-fopenmp"}};
  std::vector<std::string> Translated{"-c"};
  for (ArrayRef<std::string> Rest = Words.drop_front(); !Rest.empty();) {
    StringRef Word = Rest.consume_front();
    if (!Word.consume_front("/") && !Word.consume_front("-"))
      continue;
    for (auto [Theirs, Ours] : Prefixes)
      if (Word.consume_front(Theirs)) {
        bool TakesNext =
            Word.empty() && !Rest.empty() &&
            is_contained({"D", "U", "I", "external:I", "FI"}, Theirs);
        Translated.push_back(
            (Ours + (TakesNext ? StringRef(Rest.consume_front()) : Word))
                .str());
        break;
      }
  }
  return Translated;
}

} // namespace

Language languageOf(StringRef File) {
  StringRef Extension = sys::path::extension(File);
  if (Extension == ".c")
    return Language::C;
  return StringSwitch<Language>(Extension.lower())
      .Cases({".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".cppm", ".cxxm",
              ".ccm", ".ixx", ".mm", ".ino"},
             Language::Cxx)
      .Cases({".cu", ".cuh", ".cuda", ".hip"}, Language::Cuda)
      .Default(isHeader(File) ? Language::Cxx : Language::Other);
}

bool isCudaCompilerMacro(StringRef Macro) {
  return is_contained({"__CUDACC__", "__NVCC__"}, Macro);
}

bool makesHeapManaged(StringRef Option) {
  auto [Name, Values] = Option.split('=');
  if (Name == "-stdpar")
    return Values != "multicore";
  SmallVector<StringRef> Settings;
  SplitString(Values, Settings, ",:");
  return (Name == "-gpu" || Name == "-ta") &&
         (is_contained(Settings, "managed") ||
          is_contained(Settings, "unified"));
}

bool isHeader(StringRef File) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inc",
                       ".inl", ".ipp", ".tcc", ".tpp", ".txx"},
                      sys::path::extension(File).lower());
}

bool isNvcc(ArrayRef<std::string> CommandLine) {
  return sys::path::filename(compilerOf(CommandLine)).starts_with("nvcc");
}

void Command::append(ArrayRef<std::string> Options, StringRef Directory) {
  OptionReader(*this, Directory).read(Options, /*ForNvcc=*/false);
}

Command readCommand(ArrayRef<std::string> CommandLine, StringRef Directory,
                    StringRef File) {
  Command Result;
  Result.File = canonicalFile(File, Directory);
  Result.Compiler = compilerOf(CommandLine);
  Result.Lang = languageOf(File);
  if (Result.Lang == Language::C &&
      sys::path::filename(Result.Compiler).contains("++"))
    Result.Lang = Language::Cxx;
  // Kokkos's wrapper gives nvcc every C++ file as CUDA.
  if (Result.Lang == Language::Cxx &&
      sys::path::filename(Result.Compiler) == "nvcc_wrapper" &&
      !is_contained(CommandLine, "--host-only"))
    Result.Lang = Language::Cuda;
  Result.Words = CommandLine;
  Result.Directory = Directory;
  OptionReader(Result, Directory)
      .read(isMsvc(Result.Compiler) ? fromMsvc(CommandLine) : Result.Words,
            isNvcc(CommandLine));
  return Result;
}

} // namespace cublas_lint::driver
