#!/bin/sh
# Fuzzes each parser for some seconds: tests/fuzz.sh 180 [TARGET...]. It needs a C++ compiler.
set -eu
cd "$(dirname "$0")/.."
seconds=$1
shift
[ $# -gt 0 ] || set -- protocol journal tournament openings tables
host=$(rustc --print host-tuple)
coverage="-Cllvm-args=-sanitizer-coverage"
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module $coverage-level=4 $coverage-inline-8bit-counters \
  $coverage-pc-table $coverage-trace-compares" cargo build --bin arena --target "$host" --target-dir target/fuzz

for target in "$@"; do
  corpus=target/fuzz/corpus/$target
  mkdir -p "$corpus"
  case $target in
    protocol)
      printf '{"type":"info","id":1,"comment":"x","score":1.5}\n{"type":"move","id":1,"pit":4}' > "$corpus/arena"
      printf '1 set info:comment "x"\n3@2 move 1\n5@2 yield\nMOVE;3\nSWAP' > "$corpus/foreign"
      ;;
    journal) cp tests/data/release-1/results/games.jsonl "$corpus" ;;
    tournament) cp tests/data/release-1/tournament.toml arena/src/storage/course/course.toml "$corpus" ;;
    openings)
      head arena/data/balanced-kalah.txt > "$corpus/openings"
      head -n 2 tests/data/solved_positions_kalah.jsonl > "$corpus/positions"
      ;;
    tables)
      head -n 30 tests/data/ratings-balanced4.csv > "$corpus/games"
      printf 'Identifier,Name,Group,Grade\n"Participant 1","A, B",g,\n' > "$corpus/sheet"
      ;;
  esac
  FUZZ_TARGET=$target "target/fuzz/$host/debug/arena" "$corpus" -max_total_time="$seconds" \
    -timeout=20 -max_len=8000 -artifact_prefix="target/fuzz/$target-" -verbosity=0 -print_final_stats=1
done
