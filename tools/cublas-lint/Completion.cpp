#include "Completion.h"

#include "Options.h"

#include "Checks/Analysis.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cublas_lint::command {
namespace {

enum class Takes : uint8_t { Nothing, Word, WordList, File, Folder };

struct Flag {
  std::string Name; ///< With its dashes.
  std::string Help; ///< Without what any of the shells would need escaped.
  Takes Value = Takes::Word;
  std::vector<StringRef> Words;
};

Flag describeFlag(StringRef Name, const cl::Option &Option) {
  Flag Result{(Name.size() == 1 ? "-" : "--") + Name.str(),
              Option.HelpStr.str()};
  std::erase_if(Result.Help,
                [](char C) { return StringRef("'[]\\").contains(C); });
  StringRef Value = Option.ValueStr;
  if (Option.getValueExpectedFlag() != cl::ValueRequired) {
    Result.Value = Takes::Nothing;
  } else if (auto Known = Choices.find(&Option); Known != Choices.end()) {
    for (unsigned I = 0; I < Known->second->getNumOptions(); ++I)
      Result.Words.push_back(Known->second->getOption(I));
  } else if (Value == "check" || Value == "list") {
    Result.Value = Value == "list" ? Takes::WordList : Takes::Word;
    for (StringRef Check : checks::checkNames())
      Result.Words.push_back(Check.split('-').second);
  } else if (Value == "dir") {
    Result.Value = Takes::Folder;
  } else if (Value.starts_with("file") || Value == "glob") {
    Result.Value = Takes::File;
  }
  return Result;
}

std::vector<Flag> visibleFlags() {
  std::vector<Flag> Flags;
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (Option->getOptionHiddenFlag() == cl::NotHidden)
      Flags.push_back(describeFlag(Name, *Option));
  std::ranges::sort(Flags, {}, &Flag::Name);
  return Flags;
}

void printForBash(ArrayRef<Flag> Flags, raw_ostream &OS) {
  OS << R"sh(_cublas_lint() {
  local word=$2 option=$3 before=
  # Bash makes three words of --option=value.
  [[ $word == = ]] && word=
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == *,* ]] && before=${word%,*},
  COMPREPLY=()
  case $option in
)sh";
  for (const Flag &Each : Flags) {
    if (Each.Value == Takes::Nothing || Each.Value == Takes::File)
      continue;
    OS << "  " << Each.Name << ") ";
    if (Each.Value == Takes::Folder)
      OS << "compopt +o default -o dirnames ;;\n";
    else
      OS << "COMPREPLY=($(compgen -P \"$before\" -W '" << join(Each.Words, " ")
         << "' -- \"${word##*,}\")) ;;\n";
  }
  OS << "  *) [[ $word != -* ]] || COMPREPLY=($(compgen -W '"
     << join(map_range(Flags, std::mem_fn(&Flag::Name)), " ")
     << R"sh(' -- "$word")) ;;
  esac
}
complete -o default -F _cublas_lint cublas-lint
)sh";
}

void printForZsh(ArrayRef<Flag> Flags, raw_ostream &OS) {
  OS << "#compdef cublas-lint\n_cublas-lint() {\n  _arguments -S \\\n";
  for (const Flag &Each : Flags) {
    std::string Words = join(Each.Words, " ");
    OS << "    '*" << Each.Name << (Each.Value == Takes::Nothing ? "" : "=")
       << '[' << Each.Help << ']'
       << std::array<std::string,
                     5>{"", ":value:(" + Words + ")",
                        ":checks:_values -s , check " + Words, ":file:_files",
                        ":folder:_files -/"}[to_underlying(Each.Value)]
       << "' \\\n";
  }
  OS << R"sh(    '*:file:_files'
}
# It works from a folder of $fpath, and when it is sourced.
if [[ $funcstack[1] == _cublas-lint ]]; then _cublas-lint "$@"; else compdef _cublas-lint cublas-lint; fi
)sh";
}

void printForFish(ArrayRef<Flag> Flags, raw_ostream &OS) {
  for (const Flag &Each : Flags) {
    StringRef Name = StringRef(Each.Name).ltrim('-');
    OS << "complete -c cublas-lint " << (Name.size() == 1 ? "-s " : "-l ")
       << Name << " -d '" << Each.Help << '\'';
    if (Each.Value == Takes::File)
      OS << " -r";
    else if (Each.Value == Takes::Folder)
      OS << " -x -a '(__fish_complete_directories)'";
    else if (Each.Value != Takes::Nothing)
      OS << " -x -a '" << join(Each.Words, " ") << '\'';
    OS << '\n';
  }
}

} // namespace

void printCompletion(Shell Kind, raw_ostream &OS) {
  std::array{printForBash, printForZsh,
             printForFish}[to_underlying(Kind)](visibleFlags(), OS);
}

} // namespace cublas_lint::command
