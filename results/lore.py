"""Counts what the players' lore predicts, in the games of this folder. reproduce.sh runs it."""

import csv
import json
import statistics
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from rules import Position, sow

# The endgame begins when at most a third of the seeds are in the pits.
ENDGAME_SEEDS = 16


class Game(NamedTuple):
    """Every figure is the first seat's lead over the second."""

    margin: int
    longest_turn: int
    # At the start of the endgame: the lead in the rows, and what was then added to the margin.
    endgame: tuple[int, int] | None
    # The seeds that were still in the row at the end.
    swept: int


def replay(moves: list[int]) -> Game:
    position, sign = Position([4] * 6, [4] * 6, 0, 0), 1
    turn, longest, at_endgame, swept = 0, {1: 0, -1: 0}, None, 0
    for pit in moves:
        if at_endgame is None and sum(position.mine + position.theirs) <= ENDGAME_SEEDS:
            in_rows = sum(position.mine) - sum(position.theirs)
            at_endgame = (sign * in_rows, sign * position.margin())
        swept = sign * (sum(position.mine) - sum(position.theirs))
        position, again = sow(position, pit, "kalah")
        turn += 1
        longest[sign] = max(longest[sign], turn)
        if not again:
            position, sign, turn = position.flipped(), -sign, 0
    margin = sign * position.margin()
    endgame = (at_endgame[0], margin - at_endgame[1]) if at_endgame else None
    return Game(margin, longest[1] - longest[-1], endgame, swept)


def self_play(bot: str) -> list[Game]:
    """The distinct games of a robot against itself, from the start position of kalah 6x4."""
    (journal,) = Path("advantage/parts").glob(f"{bot}-????????-kalah-6x4/games.jsonl")
    records = map(json.loads, journal.read_text().splitlines())
    lines = sorted({record["moves"] for record in records if "format" not in record})
    return [replay([int(pit) for pit in line.split()]) for line in lines]


def score(leads_and_margins: list[tuple[int, int]]) -> str:
    """The share of the points that went to whoever had the lead, with its 95% interval."""
    points = [
        0.5 if margin == 0 else float(lead * margin > 0)
        for lead, margin in leads_and_margins
        if lead
    ]
    error = 1.96 * statistics.stdev(points) / len(points) ** 0.5
    return f"{statistics.fmean(points):.0%} ±{error:.0%} of {len(points)} games"


def main() -> None:
    for bot in ("easy", "normal", "search-4", "hard"):
        games = self_play(bot)
        in_rows, gained = zip(*(game.endgame for game in games if game.endgame), strict=True)
        slope = statistics.linear_regression(in_rows, gained).slope
        print(f"{bot} against itself, {len(games)} distinct games")
        print("  the longest turn scores", score([(g.longest_turn, g.margin) for g in games]))
        print(f"  a seed more in the row as the endgame begins adds {slope:.2f} to the margin")
        print(
            "  the fuller row at the last move scores", score([(g.swept, g.margin) for g in games])
        )

    lost: Counter[str] = Counter()
    with open("ladder/moves.csv", newline="") as file:
        for move in csv.DictReader(file):
            lost[move["mistake"] or "none of the five"] += int(move["seeds_lost"])
    print(f"Of the {lost.total()} seeds lost in the ladder")
    for mistake, seeds in lost.most_common():
        print(f"  {mistake}: {seeds / lost.total():.1%}")


if __name__ == "__main__":
    main()
