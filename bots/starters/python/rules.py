"""The rules of Kalah. Pit 1 is next to its owner's store, and is first in their row."""

from __future__ import annotations

from typing import NamedTuple


class Position(NamedTuple):
    """The board as one player sees it."""

    mine: list[int]
    theirs: list[int]
    my_store: int
    their_store: int

    def legal(self) -> list[int]:
        """The pits that I may sow. There are none once the game is over."""
        return [pit for pit, seeds in enumerate(self.mine, 1) if seeds]

    def margin(self) -> int:
        return self.my_store - self.their_store

    def flipped(self) -> Position:
        """The same board as the opponent sees it."""
        return Position(self.theirs, self.mine, self.their_store, self.my_store)


def sow(position: Position, pit: int, rules: str) -> tuple[Position, bool]:
    """The position after I sow a pit, still from my side, and whether I move again."""
    pits = len(position.mine)
    # The holes in the order of sowing: my row from its far end, my store, then their row.
    holes = [*reversed(position.mine), position.my_store, *reversed(position.theirs)]
    hole = pits - pit
    seeds, holes[hole] = holes[hole], 0
    for _ in range(seeds):
        hole = (hole + 1) % len(holes)
        holes[hole] += 1

    opposite = 2 * pits - hole
    if hole < pits and holes[hole] == 1 and (holes[opposite] or rules == "bantumi"):
        holes[pits] += 1 + holes[opposite]
        holes[hole] = holes[opposite] = 0

    mine, my_store, theirs = holes[pits - 1 :: -1], holes[pits], holes[:pits:-1]
    if any(mine) and any(theirs):
        return Position(mine, theirs, my_store, position.their_store), hole == pits
    their_store = position.their_store + sum(theirs)
    return Position([0] * pits, [0] * pits, my_store + sum(mine), their_store), False
