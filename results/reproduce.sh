#!/bin/sh
# Makes every figure in README.md, with `arena` on the PATH. A run that is already here is only
# reported again; delete its games.jsonl, or the folder `advantage`, to play it afresh.
set -eu
cd "$(dirname "$0")"

arena run ladder/tournament.toml
arena analyze ladder
arena advantage --pairs 100 --rng-seed 1 --out advantage
PYTHONPATH=../bots/starters/python python3 lore.py > lore.txt
