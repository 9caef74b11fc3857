# shellcheck shell=bash
# Sourced by tools/format and tools/lint. Moves to the root, puts the pinned linters on the PATH,
# and sorts the files given as arguments, by default all that git does not ignore, by language.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
files=()
for file in "$@"; do
  if [[ ! -f $file ]]; then
    echo "$file is not a file" >&2
    exit 2
  fi
  files+=("$(realpath --relative-to="$root" "$file")")
done
cd "$root" || exit
if (($# == 0)); then
  mapfile -d '' files < <(git ls-files -z --cached --others --exclude-standard)
  wait $!
fi

cpp=() python=() scripts=() shell=() starlark=() typescript=()
for file in "${files[@]}"; do
  [[ -f $file ]] || continue
  case ${file##*/} in
    *.cc | *.h) cpp+=("$file") ;;
    *.css | *.html | *.js) scripts+=("$file") ;;
    *.ts) scripts+=("$file") typescript+=("$file") ;;
    *.py) python+=("$file") ;;
    *.sh) shell+=("$file") ;;
    *.bazel | *.bzl | BUILD | WORKSPACE) starlark+=("$file") ;;
    *.*) ;;
    *) if [[ $(head -n 1 "$file") == '#!'*sh ]]; then shell+=("$file"); fi ;;
  esac
done

PATH=$(tools/build/install.sh third_party/packages/lint.txt)/bin:$PATH

# Biome, which is installed only once there is JavaScript or TypeScript to look at.
# shellcheck disable=SC2329  # Called by the scripts that source this.
biome() {
  local node tools
  node=$(tools/build/install.sh third_party/packages/node.txt) || return
  tools=$(tools/build/install.sh third_party/packages/biome.npm) || return
  "$node/bin/node" "$tools/node_modules/.bin/biome" "$@"
}
