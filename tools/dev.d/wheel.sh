# shellcheck shell=bash disable=SC2154
# The wheels and the standalone tarball. Sourced by tools/dev, which sets their variables.

# Sets toolchain, the prefix of what the wheels are built with.
setup_toolchain() {
  [[ $(uname -m) == x86_64 ]] ||
    die "the wheels are for x86-64; on this machine use: tools/dev install PREFIX"
  conda_install toolchain {clangdev,clangxx,llvmdev,lld}'=22.1' 'sysroot_linux-64=2.28' \
    'libstdcxx-devel_linux-64=16' zlib zstd zstd-static ccache cmake ninja \
    python python-build 'scikit-build-core>=1.0' auditwheel patchelf
  toolchain=$store/toolchain
}

build_wheels() {
  setup_toolchain
  local PATH=$toolchain/bin:$PATH objects=$build/wheel project
  local raw=$objects/raw wheels=$build/wheels
  rm -rf "$raw" "$wheels"/cublas_lint*.whl
  # Both wheels come from one build folder, which later runs reuse.
  for project in "$root" "$root/tools/packaging/clangd"; do
    CMAKE_BUILD_PARALLEL_LEVEL=$jobs python -m build --wheel --no-isolation \
      --skip-dependency-check -Cbuild-dir="$objects" --outdir "$raw" "$project"
  done
  # auditwheel refuses a wheel that needs more than the platform has.
  auditwheel repair --only-plat --plat manylinux_2_28_x86_64 \
    --wheel-dir "$wheels" "$raw"/*.whl
  cpack --config "$objects/CPackConfig.cmake" -B "$build/packages"
  ls -sh "$wheels"/*.whl "$build"/packages/cublas-lint-standalone-*.tar.gz
}

# Sets old_root, a Debian 11 with Python, git and g++, and no LLVM or CUDA. Making
# it takes root; the tests that use it do not.
setup_old_root() {
  old_root=$store/bullseye
  have bwrap || apt_install bubblewrap || die "install bubblewrap"
  [[ -f $old_root.made ]] && return
  [[ -x /usr/sbin/debootstrap ]] || apt_install debootstrap debian-archive-keyring ||
    die "install debootstrap"
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" /usr/sbin/debootstrap --variant=minbase \
    --include=python3-venv,python3-pip,git,g++,ca-certificates bullseye "$old_root" >/dev/null
  # The tests mount this machine's over it.
  "${as_root[@]}" touch "$old_root/etc/hosts"
  touch "$old_root.made"
}

test_wheels() {
  setup_toolchain
  setup_old_root
  conda_install lit 'lit=22.1'
  "$store/lit/bin/lit" -v -j 1 "-Dbuild=$build/wheel" "-Dllvm_bin=$toolchain/bin" \
    "-Dwheels=$build/wheels" "-Dold_root=$old_root" "$@" "$root/test/Wheel"
}
