"""How many games random and balanced openings need to separate two close bots.

python3 benches/openings.py, with `arena` on the PATH. The figures do not depend on the machine.
"""

import json
import statistics
import subprocess
import tempfile

PAIRS = 2500
MATCHES = [(f"search:{depth + 1}", f"search:{depth}") for depth in range(1, 8)] + [
    ("search:2", "normal"),
    ("normal", "priorities"),
]


def games_needed(bots: tuple[str, str], openings: str) -> float:
    """The games after which the 95% interval of this match's score would just leave out a half."""
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--openings {openings} --pairs {PAIRS} --rng-seed 1 --json".split()
        command = ["arena", "match", *bots, *flags, "--out", folder]
        summary = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    counts: list[int] = summary["match"]["pairs"]
    scores = [points / 4 for points, count in enumerate(counts) for _ in range(count)]
    return 2 * 1.96**2 * statistics.pvariance(scores) / (statistics.fmean(scores) - 0.5) ** 2


def main() -> None:
    ratios = []
    for bots in MATCHES:
        random, balanced = (games_needed(bots, openings) for openings in ("random:4", "balanced"))
        ratios.append(balanced / random)
        print(f"| `{bots[0]}` and `{bots[1]}` | {random:.0f} | {balanced:.0f} |", flush=True)
    print(f"At the median, balanced openings need {statistics.median(ratios):.0%} of the games.")


if __name__ == "__main__":
    main()
