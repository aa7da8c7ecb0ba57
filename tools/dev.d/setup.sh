# shellcheck shell=bash disable=SC2154
# Finds or installs what tools/dev needs. Sourced by it and by the hook.

store=${CUBLAS_LINT_TOOLS:-${XDG_DATA_HOME:-$HOME/.local/share}/cublas-lint}
conda=$(command -v micromamba mamba conda | head -n 1) || true
python=${PYTHON:-python3}

apt_build=(clang-22 clang-tidy-22 libclang-22-dev libclang-cpp22-dev lld-22
  llvm-22-dev llvm-22-tools zlib1g-dev libzstd-dev ccache cmake ninja-build python3)
conda_build=({clangdev,clangxx,clang-tools,llvmdev,lld,lit}'=22.1'
  ccache cmake ninja gtest gmock python zlib zstd)

say() { echo "${program:-tools/dev}: $*" >&2; }
die() {
  say "$@"
  exit 2
}
have() { command -v "$1" >/dev/null; }

# Fails, having installed nothing, if apt does not offer every package.
apt_install() {
  [[ ${CUBLAS_LINT_APT:-} != no ]] && have apt-get || return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    have sudo || return
    apt=(sudo "${apt[@]}")
  fi
  say "installing with apt: $*"
  # One unreachable source fails the update, though the others may do.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

has_module() { "$python" -c "import $1" 2>/dev/null; }

# pip_install FOLDER ARGUMENTS installs into a folder, and into no environment.
pip_install() {
  local interpreter=$python
  # Debian packages pip apart from venv, and pipx brings only the latter.
  if ! has_module pip; then
    interpreter=$store/pip/bin/python
    [[ -x $store/pip/bin/pip ]] || "$python" -m venv "$store/pip" >&2 ||
      die "install Python 3 with pip"
  fi
  PIP_USER=no PIP_ROOT_USER_ACTION=ignore "$interpreter" -m pip install --quiet \
    --disable-pip-version-check --no-compile --no-warn-conflicts --target "$@" >&2
}

# Whether conda_create can work.
has_conda_client() {
  [[ -n $conda ]] || has_module rattler || has_module pip || has_module ensurepip
}

# Takes the arguments of `conda create`.
conda_create() {
  if [[ -n $conda ]]; then
    "$conda" create -y --override-channels -c conda-forge "$@"
  else
    has_module rattler || [[ -d $store/rattler/rattler ]] ||
      pip_install "$store/rattler" py-rattler || return
    PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}$store/rattler \
      "$python" "$root/tools/dev.d/conda_create.py" "$@"
  fi
}

# conda_install NAME ARGUMENTS makes $store/NAME, unless it was made that way.
conda_install() {
  local prefix=$store/$1
  shift
  [[ -f $prefix/.packages ]] || has_conda_client ||
    die "install pip or micromamba, to get from conda-forge: $*"
  mkdir -p "$store"
  (
    flock 9
    [[ -f $prefix/.packages && $(<"$prefix/.packages") == "$*" ]] && exit
    say "installing from conda-forge into $prefix: $*"
    rm -rf "$prefix"
    if ! log=$(conda_create -p "$prefix" "$@" 2>&1 9>&-); then
      tail -n 20 <<<"$log" >&2
      exit 1
    fi
    echo "$*" >"$prefix/.packages"
  ) 9>"$store/.lock" || die "could not install from conda-forge: $*"
}

# Prints the first thing that the LLVM at a prefix lacks.
llvm_lacks() {
  local part
  if [[ $("$1/bin/llvm-config" --version 2>/dev/null) != 22.* ]]; then
    echo "bin/llvm-config of version 22"
    return
  fi
  for part in bin/clang++ lib/libclang-cpp.so lib/cmake/llvm/LLVMConfig.cmake \
    include/clang/AST/Decl.h include/clang-tidy/ClangTidyCheck.h; do
    if [[ ! -e $1/$part ]]; then
      echo "$part"
      return
    fi
  done
}

find_llvm() {
  for llvm in /usr/lib/llvm-22 "$(llvm-config --prefix 2>/dev/null)" "$store/llvm"; do
    [[ -z $(llvm_lacks "$llvm") ]] && return
  done
  return 1
}

install_conda_llvm() {
  conda_install llvm "${conda_build[@]}"
  llvm=$store/llvm
}

# Sets llvm, and puts its programs, CMake and Ninja on PATH.
setup_llvm() {
  llvm=${CUBLAS_LINT_LLVM:-}
  if [[ $llvm == conda ]]; then
    install_conda_llvm
  elif [[ -z $llvm ]] && ! find_llvm; then
    # Only as a last resort is the user asked for a password.
    if { ((EUID == 0)) || ! has_conda_client; } && apt_install "${apt_build[@]}"; then
      llvm=/usr/lib/llvm-22
    elif has_conda_client; then
      install_conda_llvm
    else
      die "found no LLVM 22 with Clang's libraries and headers. Install pip or micromamba" \
        "and run this again, set CUBLAS_LINT_LLVM, or install: ${apt_build[*]}"
    fi
  fi
  local lacks
  lacks=$(llvm_lacks "$llvm")
  [[ -z $lacks ]] || die "the LLVM in $llvm lacks $lacks"
  PATH=$PATH:$llvm/bin
  if ! { have cmake && have ninja && have python3; }; then
    if has_conda_client; then
      conda_install cmake cmake ninja python
    else
      apt_install cmake ninja-build python3 || die "install CMake, Ninja and Python 3"
    fi
    PATH=$PATH:$store/cmake/bin
  fi
}

# Prints the include folder of conda-forge's headers of a CUDA release.
conda_cuda_headers() {
  local version=$1 platform=linux-64 target=x86_64-linux
  [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64 target=sbsa-linux
  conda_install "cuda-$version" --no-deps "cuda-version=$version" libcublas-dev \
    libcurand-dev cuda-{cudart-dev,crt-dev,cccl}_$platform
  echo "$store/cuda-$version/targets/$target/include"
}

# Sets cuda_include.
setup_cuda() {
  local nvcc prefix
  nvcc=$(command -v nvcc) && nvcc=$(realpath "$nvcc")
  for prefix in "${CUDA_PATH:-}" "${CUDA_HOME:-}" "${nvcc%/bin/nvcc}" \
    "${CONDA_PREFIX:-}" /usr/local/cuda /opt/cuda /usr; do
    for cuda_include in "$prefix"/include "$prefix"/targets/*/include; do
      [[ -f $cuda_include/cublas_v2.h && -f $cuda_include/cuda_runtime.h ]] && return
    done
  done
  [[ -d $store/cuda-12.9 ]] || has_conda_client ||
    die "found no CUDA headers (cublas_v2.h, cuda_runtime.h). Install the CUDA" \
      "toolkit, set CUDA_PATH, or install pip or micromamba and run this again"
  cuda_include=$(conda_cuda_headers 12.9)
}

setup_tests() {
  [[ -d $llvm/include/gmock || -d /usr/include/gmock ]] ||
    apt_install libgtest-dev libgmock-dev || die "install GoogleTest and GoogleMock"
  [[ -x $llvm/bin/clang-tidy ]] && have lit ||
    apt_install clang-tidy-22 llvm-22-tools || die "install clang-tidy 22 and lit"
}

# What the tests of editors, hooks and CI drive. Sets clients and cuda12_include.
# shellcheck disable=SC2034
setup_clients() {
  conda_install clients nvim emacs pre-commit act check-jsonschema
  clients=$store/clients/bin
  cuda12_include=$(conda_cuda_headers 12.9)
}

# Sets linters. They are pinned, because a new release brings new warnings.
# shellcheck disable=SC2034
setup_linters() {
  [[ -x $llvm/bin/clang-format && -x $llvm/bin/clang-tidy ]] ||
    apt_install clang-format-22 clang-tidy-22 || die "install clang-format and clang-tidy 22"
  conda_install linters 'ruff=0.16' 'mypy=2.3' 'shellcheck=0.11' 'yamllint=1.38' \
    'actionlint=1.7'
  linters=$store/linters/bin
}
