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

# Installs the packages named in scripts/packages/NAME.txt.
need_list() {
  local packages
  mapfile -t packages < <(grep -hv -e '^#' -e '^$' "$root/scripts/packages/$1.txt")
  need_packages "${packages[@]}"
}

# Installs PyPI packages into the build folder's own environment.
need_python() {
  need_packages python3-venv
  [[ -x $build/venv/bin/pip ]] || /usr/bin/python3 -m venv "$build/venv"
  "$build/venv/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: "$@" >&2
}

# build_target TARGET [CMAKE OPTION...]. Configuring every time picks up newly installed engines.
build_target() {
  local target=$1
  shift
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "$@" >/dev/null
  cmake --build "$build" --target "$target" | sed -u '/^ninja: no work\|Re-checking globbed/d' >&2
}
