#!/bin/sh
# Makes every figure in README.md, with `arena` on the PATH, in some minutes. The ladder's games are
# already here, so that run only resumes; give it another --out to play it afresh.
set -eu
cd "$(dirname "$0")"

arena run ladder/tournament.toml
arena analyze ladder
arena advantage --pairs 100 --rng-seed 1 --out advantage
arena advantage --bot search:4 --section first-turns --section variants --pairs 100 --rng-seed 1 \
  --out advantage-search-4
PYTHONPATH=../bots/starters/python python3 lore.py > lore.txt
