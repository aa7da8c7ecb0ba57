# shellcheck shell=bash disable=SC2154
# The real headers of the libraries that have models. Sourced by tools/dev.

# Prints the folder that test/Libraries/lit.local.cfg expects. It takes 1.3 GB.
setup_library_headers() {
  local top=$store/library-headers
  mkdir -p "$top"
  if [[ ! -d $top/site/torch || ! -d $top/site/librmm ]]; then
    say "installing PyTorch and RMM from PyPI into $top"
    python3 -m pip install --quiet --no-deps --upgrade --target "$top/site" \
      torch librmm-cu13 rapids-logger >&2 || die "could not install them"
  fi
  if [[ ! -d $top/usr/include/trilinos ]]; then
    say "unpacking Debian's Eigen and Kokkos into $top"
    (
      cd "$top" && apt-get download -qq libeigen3-dev libtrilinos-kokkos-dev &&
        for package in ./*.deb; do dpkg -x "$package" . && rm "$package"; done
    ) >&2 || die "could not download them"
  fi
  echo "$top"
}
