#!/usr/bin/env bash
# Installs a group of packages into weft's cache, unless it is there already, and prints its prefix.
# They come from npm if the name of PINS ends in .npm, and else from conda-forge.
#
# Usage: install.sh PINS
#
# PINS is a file of arguments for the installer: package pins, and perhaps --no-deps. The prefix is
# named after its contents, so a changed pin never disturbs a build that uses the old one.
set -euo pipefail

pins=$1
mapfile -t arguments < <(grep -v -e '^#' -e '^$' "$pins")
digest=$(printf '%s\n' "${arguments[@]}" | sha256sum)
packages=${WEFT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/weft}/packages
group=$(basename "$pins")
prefix=$packages/${group%.*}-${digest:0:12}

# Conda prefixes cannot be moved into place, so a file written last marks one as whole.
marker=$prefix/.installed

# shellcheck disable=SC2329  # Called through $create, as the next is.
create_with_conda() {
  local installer
  if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
    cat >&2 <<'MESSAGE'
weft installs its tools and libraries with micromamba, mamba or conda, and none is on the PATH.
Get micromamba, a single file, from
  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
MESSAGE
    exit 1
  fi
  "$installer" create --yes --prefix "$prefix" --override-channels --channel conda-forge \
    "${arguments[@]}" && keep_licences
}

# Conda leaves them in its own cache, which may be cleaned.
# shellcheck disable=SC2329
keep_licences() {
  local package kept part
  while IFS='"' read -r _ _ _ package _; do
    kept=$prefix/licences/${package##*/}
    mkdir -p "$kept"
    for part in "$package"/info/{about.json,licenses}; do
      [[ ! -e $part ]] || cp -r "$part" "$kept" || return
    done
  done < <(grep -hs '"extracted_package_dir"' "$prefix"/conda-meta/*.json)
}

# shellcheck disable=SC2329
create_with_npm() {
  PATH=$node/bin:$PATH npm install --prefix "$prefix" --save-exact --no-package-lock \
    --ignore-scripts --no-audit --no-fund "${arguments[@]}"
}

install_prefix() {
  local log
  echo "Installing ${arguments[*]} into $prefix" >&2
  rm -rf "$prefix"
  if ! log=$("$create" 2>&1); then
    echo "$log" >&2
    exit 1
  fi
  touch "$marker"
}

if [[ ! -e $marker ]]; then
  create=create_with_conda
  if [[ $pins == *.npm ]]; then
    create=create_with_npm
    node=$("$0" "${pins%"$group"}node.txt")
  fi
  mkdir -p "$packages"
  # One lock for all groups, because they share the installer's download cache.
  exec 9>"$packages/.lock"
  flock 9
  [[ -e $marker ]] || install_prefix
fi
echo "$prefix"
