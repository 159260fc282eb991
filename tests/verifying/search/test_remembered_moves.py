"""A move is played once for each content of what it reads. What it is spared from reading must not hide a fault."""

import re

import pytest

from questml import loads
from questml.verifying.budget import Meter, ProofBudget
from questml.verifying.proving import verify
from questml.verifying.reduction.liveness import Focus
from questml.verifying.search.breadth_first import BreadthFirstSearch
from questml.verifying.search.stepping import Stepper
from questml.walks.rules import Rules, parse_rule
from tests.verifying.test_against_naive_search import compare

BOUNDED = '"T", W\n' + "".join(f" % {name} = 0\n  @ min = 0\n  @ max = 3\n" for name in "abc")
TRAINING = f"""{BOUNDED}start
 --> start
  % a += 1
  % b += 1
 --> start
  % b -= 1
  % c += 1
 --> start
  % a -= 1
 --> yard
yard
 --> start
  % c -= 1
 --> end
end
"""
WITH_OPTIONS = re.sub(r" --> (\w+)\n((?:  .*\n)*)", r" + Go\n  You go, with [a].\n\2  -> \1\n", TRAINING)
each_spelling = pytest.mark.parametrize("training", [TRAINING, WITH_OPTIONS], ids=["choices", "options"])
WELL = "verify complete: True, naive complete: True"


@pytest.mark.parametrize(
    "rule",
    [
        ("never", "[a] = 3 and [b] = 0 and [c] = 3"),
        ("never", "[a] = 3 and [qmlStation] = 'yard'"),
        ("never", "[a] = 2 and {contains [qmlStation], 'ya'}"),
        ("never", "[b] = 2 and [qmlLastStation] = 'yard'"),
        ("reach", "[a] = 0 and [b] = 3 and [c] = 3"),
    ],
)
def test_a_rule_is_checked_again_when_its_answer_may_change(rule):
    assert compare(TRAINING, rule) == WELL


@pytest.mark.parametrize("divisor", ["[a] - [b] - 2", "{if [qmlStation] = 'yard', [a] - 2, 1}"])
def test_a_screen_is_tried_again_when_it_may_fail(divisor):
    source = f"{TRAINING}stats\n @ screen = Stats\n {{= 1 / ({divisor})}}\n".replace("max = 3", "max = 2")
    assert compare(source, ("reach", "end")) == WELL


@each_spelling
@pytest.mark.parametrize(
    "setters",
    [
        "% a += 1\n  % b = [a]",
        "% b = [a]\n  % a += 1",
        "% a += 1\n  % a += 1",
        "% a += 1\n   @ max = 2",
        "% b = {min [a], 2}\n  % a += 1",
    ],
)
def test_a_count_keeps_its_place_among_the_setters_that_have_a_part_in_it(training, setters):
    source = training.replace("% a += 1\n  % b += 1", setters).replace("max = 3", "max = 2")
    assert compare(source, ("never", "[a] = 2 and [b] = 2 and [c] = 1")) == WELL


@each_spelling
def test_counting_and_rules_do_not_make_a_move_new_at_each_position(monkeypatch, training):
    plays, play = [], Stepper.play
    monkeypatch.setattr(Stepper, "play", lambda *arguments: plays.append(arguments) or play(*arguments))
    quest = loads(training.replace("max = 3", "max = 15") + " -> gone ? [b] + [c] > 40\n", "ql")
    search = BreadthFirstSearch(quest, Focus(Rules([parse_rule(quest, "always", "[a] >= 0")])), Meter(ProofBudget()))
    search.run("searching")
    assert search.explored > 8000 and len(plays) < search.explored / 10


def test_a_number_that_one_option_counts_twice_moves_by_both_steps():
    dice = " % b = {random 0, 1}\n % a = {random 0, 6}\n"
    twice = " + Twice\n  % a += 1\n  % a += 1\n"
    source = f"start\n{dice}{twice} -> won ? [a] = 4 and [b] = 1\n === Lost\nwon\n === Won\n"
    assert compare(source, ("reach", "won")) == WELL


def test_a_way_is_found_again_through_a_move_that_was_first_played_whole():
    """Counted ahead, [a] stands for all above 1, and so its copy is another number than the search once saw."""
    source = """start
 % a = 0
 --> hub
hub
 --> hub
  % a += 1
 --> copy ? [a] > 1
  % a += 5
 --> other
copy
 % b = [a]
 --> late
late
 --> won ? [b] > 1
other
 % b = 9
 --> end ? [b] = 9
end
won
"""
    assert len(verify(loads(source, "ql")).endings["won"].witness.moves) == 6


def test_a_computed_jump_after_a_count_in_a_shared_option_is_followed():
    pack = "pack\n + Eat\n  % a += 1\n  $ to = start\n  -> [to]\n"
    source = f"{BOUNDED}start\n + Leave ? [a] = 3\n  ===\n + Fast\n  % a -= 1\n  -> start\n +> pack\n{pack}"
    assert compare(source, ("reach", "[a] = 3")) == WELL
