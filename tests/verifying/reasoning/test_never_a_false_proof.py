"""A seeded sample of what `python -m fuzz.prover` does at length."""

import re
from random import Random

import pytest

from questml import ReadError, limits
from tests.verifying.reasoning.comparing import compare
from tests.verifying.reasoning.shapes import SHAPES
from tests.verifying.small_long_games import LongGameWriter
from tests.verifying.small_quests import writer_for

_MUTATIONS = {
    ">=": ">",
    "<=": "<",
    ">": ">=",
    "+=": "-=",
    "-=": "+=",
    "not ": "",
    "1": "2",
    "2": "1",
    "0": "1",
    "* ": "+ ",
}


@pytest.fixture(autouse=True)
def few_jumps(monkeypatch):
    monkeypatch.setattr(limits, "JUMPS", limits.JUMPS._replace(most=12))


@pytest.mark.parametrize("make", [writer_for, LongGameWriter])
def test_generated_quests(make):
    true_claims = proofs = 0
    for seed in range(12, 24):
        writer = make(Random(seed))
        proved, true = compare(writer.quest(), [writer.rule()], most_turns=200, effort=40_000)
        true_claims, proofs = true_claims + len(true), proofs + len(true & proved)
    assert proofs > true_claims / 2


def mutants(source, random):
    found = list(re.finditer("|".join(map(re.escape, _MUTATIONS)), source))
    for match in random.sample(found, len(found)):
        yield source[: match.start()] + _MUTATIONS[match[0]] + source[match.end() :]


@pytest.mark.parametrize("make", SHAPES)
def test_a_mutant_with_a_fault_is_not_proved(make):
    source, rules, slips = make(3)
    checks = [rule for rule in rules if rule[0] != "reach"]
    planted = [source.replace(old, new) for old, new, _ in slips]
    for mutant in [*planted, *list(mutants(source, Random(1)))[:1]]:
        try:
            compare(mutant, checks, most_turns=200, effort=40_000)
        except ReadError:
            assert mutant not in planted


@pytest.mark.parametrize(
    ("before", "steps", "rule"),
    [
        ("% x = -0.5", "% y = 1 / ({round [x]} + 1)", ("always", "true")),
        ("% x = 1", "=== last.m ? [x] = 1\n    = m", ("at", "last.m: [x] = 0")),
        ("$ x = \u200f5", "% y = 5\n    % z = 1 / (1 - ([x] = [y]))", ("always", "true")),
    ],
)
def test_a_corner_of_the_language_hides_no_failure(before, steps, rule):
    source = f"start\n    {before}\n    --> last\nlast\n    {steps}\n    === Done\n"
    proved, true = compare(source, [rule])
    assert proved <= true and len(true) < 4
