import unittest

from rules import Position, sow


class Rules(unittest.TestCase):
    def test_a_last_seed_in_my_store_earns_a_free_turn(self):
        after = Position([2, 0, 1], [1, 1, 1], 1, 0)
        self.assertEqual(sow(Position([1, 2, 1], [1, 1, 1], 0, 0), 2, "kalah"), (after, True))

    def test_a_whole_lap_skips_their_store_and_captures(self):
        after = Position([0, 1, 2], [2, 1, 0], 5, 0)
        self.assertEqual(sow(Position([7, 0, 1], [1, 0, 2], 0, 0), 1, "kalah"), (after, False))

    def test_only_bantumi_captures_opposite_an_empty_pit(self):
        position = Position([0, 1, 3], [5, 0, 0], 0, 0)
        self.assertEqual(sow(position, 2, "kalah")[0].my_store, 0)
        self.assertEqual(sow(position, 2, "bantumi")[0].my_store, 1)

    def test_an_empty_row_ends_the_game(self):
        after = Position([0, 0, 0], [0, 0, 0], 1, 6)
        self.assertEqual(sow(Position([1, 0, 0], [1, 2, 3], 0, 0), 1, "kalah"), (after, False))
