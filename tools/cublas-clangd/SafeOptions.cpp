#include "SafeOptions.h"

#include "clang/Driver/Driver.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace clang::options;

namespace cublas_lint::clangd {
namespace {

using Words = std::vector<const char *>;

/// Modules are compiled into a folder, and the others write files of their own.
constexpr ID Unsafe[] = {
    OPT_fmodules,      OPT_fimplicit_modules, OPT_M_Group,     OPT_ftime_trace,
    OPT_save_stats_EQ, OPT_save_temps_EQ,     OPT__SLASH_clang};

constexpr ID SafeWithValue[] = {
    OPT_INPUT, OPT__DASH_DASH, OPT_driver_mode, OPT_cl_Group,
    // Headers and macros.
    OPT_D, OPT_U, OPT_I_Group, OPT_clang_i_Group, OPT_F, OPT_embed_dir_EQ,
    OPT_vfsoverlay, OPT__sysroot_EQ, OPT_resource_dir, OPT_stdlib_EQ,
    OPT_gcc_toolchain, OPT_gcc_install_dir_EQ, OPT_gcc_triple_EQ,
    OPT_cuda_path_EQ, OPT_rocm_path_EQ, OPT_hip_path_EQ, OPT_working_directory,
    OPT_fmodule_file, OPT_fprebuilt_module_path, OPT_fmodule_map_file,
    OPT_fmodule_name_EQ,
    // The language and its target.
    OPT_x, OPT_std_EQ, OPT_O_Group, OPT_m_Group, OPT_arch,
    OPT_target_sdk_version_EQ, OPT_fopenmp_EQ, OPT_fopenmp_version_EQ,
    OPT_fsanitize_EQ, OPT_fno_sanitize_EQ, OPT_fgnuc_version_EQ,
    OPT_fms_compatibility_version, OPT_fmsc_version, OPT_fpack_struct_EQ,
    OPT_fobjc_runtime_EQ, OPT_fclang_abi_compat_EQ, OPT_fcf_protection_EQ,
    OPT_ftemplate_depth_EQ, OPT_fconstexpr_depth_EQ, OPT_fconstexpr_steps_EQ,
    OPT_fbracket_depth_EQ, OPT_fstrict_flex_arrays_EQ,
    // Diagnostics.
    OPT_Diag_Group, OPT_ferror_limit_EQ, OPT_fcomment_block_commands};

bool isSafe(const opt::Arg &Given) {
  auto Is = [&](ID Option) { return Given.getOption().matches(Option); };
  if (any_of(Unsafe, Is))
    return false;
  if (Is(OPT_INPUT) && Given.getValue()[0] == '@')
    return false;
  // For a GPU, -march=native too has a program look at the hardware.
  if (Is(OPT_target))
    return !Triple(Given.getValue()).isGPU();
  if (Is(OPT_offload_arch_EQ))
    return !Given.containsValue("native");
  return Given.getNumValues() == 0 || any_of(SafeWithValue, Is);
}

/// Visible says whose options they are: a driver's, or the front end's.
Words safeOptions(const Words &Given, unsigned Visible) {
  unsigned MissingIndex = 0, MissingCount = 0;
  opt::InputArgList Options = clang::getDriverOptTable().ParseArgs(
      Given, MissingIndex, MissingCount, opt::Visibility(Visible));
  std::vector<const opt::Arg *> All(Options.begin(), Options.end());
  Words Kept, Forwarded;
  for (auto [Position, Each] : enumerate(All)) {
    size_t End = Position + 1 < All.size() ? All[Position + 1]->getIndex()
                 : MissingCount            ? MissingIndex
                                           : Given.size();
    if (Each->getOption().matches(OPT_Xclang) ||
        Each->getOption().matches(OPT_Xpreprocessor))
      Forwarded.push_back(Each->getValue());
    else if (Each->getOption().matches(OPT_Wp_COMMA)
                 ? all_of(Each->getValues(),
                          [](StringRef Word) {
                            return Word.starts_with("-D") ||
                                   Word.starts_with("-U");
                          })
                 : isSafe(*Each))
      Kept.insert(Kept.end(), Given.begin() + Each->getIndex(),
                  Given.begin() + End);
  }
  if (Forwarded.empty())
    return Kept;
  auto At = find(Kept, StringRef("--"));
  for (const char *Word : safeOptions(Forwarded, CC1Option))
    At = Kept.insert(At, {"-Xclang", Word}) + 2;
  return Kept;
}

} // namespace

void keepSafeOptions(std::vector<std::string> &CommandLine) {
  Words Given;
  for (const std::string &Word : drop_begin(CommandLine))
    Given.push_back(Word.c_str());
  bool IsCl = clang::driver::IsClangCL(
      clang::driver::getDriverMode(CommandLine.front(), Given));
  std::vector<std::string> Kept{CommandLine.front()};
  append_range(Kept, safeOptions(Given, IsCl ? CLOption : ClangOption));
  CommandLine = std::move(Kept);
}

} // namespace cublas_lint::clangd
