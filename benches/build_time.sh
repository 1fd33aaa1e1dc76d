#!/usr/bin/env bash
# Times a cold release build of a git revision and of the working tree, one after the other.
#
#   benches/build_time.sh REVISION [FOLDER]
#
# Both builds start from an empty target folder, with their crates already downloaded. If FOLDER is
# given, the two binaries are left there, for the `--against` option of the other benchmarks.
set -euo pipefail

if [[ $# -lt 1 || $# -gt 2 ]]; then
  echo "usage: $0 REVISION [FOLDER]" >&2
  exit 2
fi
revision=$1
binaries=${2:-}
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A compiler cache would make the builds warm.
export RUSTC_WRAPPER=
export LC_ALL=C
TIMEFORMAT='%R %U %S'

# build NAME SOURCE: writes the wall, user and system seconds to $scratch/NAME.time.
build() {
  local name=$1 source=$2
  local target=$scratch/$name.target log=$scratch/$name.log
  (cd "$source" && cargo fetch --locked --quiet)
  if ! { time (cd "$source" && cargo build --release --frozen --target-dir "$target" &> "$log"); } \
    2> "$scratch/$name.time"; then
    cat "$log" >&2
    exit 1
  fi
  if [[ -n $binaries ]]; then
    mkdir -p "$binaries"
    cp "$target/release/arena" "$binaries/arena-$name"
  fi
  rm -rf "$target"
}

mkdir "$scratch/source"
git -C "$root" archive "$revision" | tar -x -C "$scratch/source"
build old "$scratch/source"
build new "$root"

paste -d ' ' "$scratch/old.time" "$scratch/new.time" | awk -v revision="$revision" '{
  old_wall = $1; old_cpu = $2 + $3
  new_wall = $4; new_cpu = $5 + $6
  printf "%-14s %6.1f s, with %6.1f s of CPU time\n", revision, old_wall, old_cpu
  printf "%-14s %6.1f s, with %6.1f s of CPU time\n", "working tree", new_wall, new_cpu
  printf "%-14s %6.2f,   and  %6.2f\n", "ratio", new_wall / old_wall, new_cpu / old_cpu
}'
