# shellcheck shell=bash
# What the other scripts share. Everything here writes to stderr, since stdout is for results.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${HARNESS_BUILD:-$root/build}

# Installs those of the named Debian packages that are missing.
need_packages() {
  local missing=() package sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so see that these are installed: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_list NAME... installs the packages named in each scripts/packages/NAME.txt.
need_list() {
  local packages
  mapfile -t packages < <(cd "$root/scripts/packages" && grep -hv -e '^#' -e '^$' "${@/%/.txt}")
  need_packages "${packages[@]}"
}

# Installs PyPI packages into the build folder's own environment. Scripts that run at once take turns.
need_python() (
  mkdir -p "$build"
  exec 9>"$build/venv.lock"
  flock 9
  version=$(<"$root/.python-version")
  if [[ ! -x $build/venv/bin/pip || ! -d $build/venv/lib/python$version ]]; then
    if ! command -v "python$version" >/dev/null; then
      echo "This needs Python $version, and python$version is not on PATH." >&2
      exit 2
    fi
    "python$version" -m venv --clear "$build/venv"
  fi
  "$build/venv/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: "$@" >&2
)

# at_least MINIMUM VERSION
at_least() { printf '%s\n' "$1" "$2" | sort --check=quiet --version-sort; }

has_toolchain() {
  at_least 16 "$(g++ -dumpversion 2>/dev/null)" &&
    at_least 4.4 "$(cmake --version 2>/dev/null | awk 'NR == 1 { print $3 }')"
}

# Puts conda-forge's GCC 16 and CMake 4.4 on PATH, unless they are there already or CXX names a compiler.
need_toolchain() {
  if [[ -n ${CXX:-} ]] || has_toolchain; then return; fi
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/harness/gcc-16-cmake-4.4 tool
  if [[ ! -d $prefix/tools ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "harness needs GCC 16 and CMake 4.4, or micromamba to install them. See docs/install.md." >&2
      exit 2
    fi
    echo "Installing GCC 16 and CMake 4.4 in $prefix" >&2
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
      gxx_impl_linux-64=16 cmake=4.4 >&2
    # Only GCC's own libraries are taken from there. The C library and the engines are the system's.
    mkdir "$prefix/runtime" "$prefix/tools.part"
    ln -s "$prefix"/lib/lib{stdc++,gcc_s,asan,ubsan}.so* "$prefix/runtime"
    for tool in cc c++ gcc g++; do
      printf '#!/usr/bin/env bash\nLD_RUN_PATH=%q exec %q --sysroot=/ -B%q "$@"\n' "$prefix/runtime" \
        "$prefix/bin/x86_64-conda-linux-gnu-$tool" "$prefix/runtime/" >"$prefix/tools.part/$tool"
    done
    chmod +x "$prefix"/tools.part/*
    ln -s "$prefix"/bin/{cmake,cpack,ctest} "$prefix/tools.part"
    mv "$prefix/tools.part" "$prefix/tools"
  fi
  PATH=$prefix/tools:$PATH
}

# The option that makes a clang tool use GCC 16's standard library, and not the system's older one.
gcc_for_clang() { echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"; }

# configure [CMAKE OPTION...]. HARNESS_BATCH sets how many files are compiled together, and the build
# folder remembers it.
configure() {
  need_toolchain
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING \
    ${HARNESS_BATCH:+"-DCMAKE_UNITY_BUILD_BATCH_SIZE=$HARNESS_BATCH"} "$@" >/dev/null
}

compile() { cmake --build "$build" --target "$@" | sed -u '/^ninja: no work\|Re-checking globbed/d' >&2; }

# build_target TARGET [CMAKE OPTION...]. Configuring every time picks up newly installed engines.
build_target() {
  configure "${@:2}"
  compile "$1"
}
