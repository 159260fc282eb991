from collections import Counter
from itertools import pairwise

import pytest

from questml import MoveError
from questml.engine.dice import SeededDice, SuppliedDice, every_outcome


def test_the_generator_gives_the_published_splitmix64_sequence():
    dice = SeededDice(1234567)
    draws = [dice.roll(0, 2**64 - 1) for _ in range(3)]
    assert draws == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_a_die_that_does_not_divide_the_draws_is_still_fair():
    dice = SeededDice(1)
    thirds = Counter(dice.roll(0, 3 * 2**62 - 1) >> 62 for _ in range(3000))
    assert all(900 < thirds[third] < 1100 for third in range(3))


def test_neighbouring_seeds_are_unrelated():
    firsts = [SeededDice(seed).roll(1, 6) for seed in range(7201)]
    pairs = Counter(pairwise(firsts))
    assert len(pairs) == 36
    assert all(150 < count < 250 for count in pairs.values())


def test_supplied_rolls_must_fit_and_last():
    dice = SuppliedDice([5])
    with pytest.raises(MoveError, match="shows 1 to 4"):
        dice.roll(1, 4)
    assert dice.roll(1, 6) == 5
    with pytest.raises(MoveError, match="run out"):
        dice.roll(1, 6)


def test_every_outcome_follows_dice_that_depend_on_dice():
    outcomes = [
        [roll.result for roll in rolls] for _, rolls in every_outcome(lambda dice: dice.roll(1, dice.roll(1, 2)))
    ]
    assert outcomes == [[1, 1], [2, 1], [2, 2]]
