import pytest

from questml.walks.comparing import Against
from questml.walks.judging import diagnose
from questml.walks.rules import Rules
from questml.walks.witness import Move, Witness
from tests.walks.quests import MARKET, failures_in, ql


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("--> gone", 'no station "gone"'),
        ("% n = 1 / [zero]", "division by zero"),
        ("->> start", "in the loop"),
        ("<--", "no station to go back to"),
    ],
)
def test_each_kind_of_failed_turn_is_found(steps, words):
    (failure,) = failures_in(f"start\n    {steps}\n")
    assert (failure.kind, failure.location.line) == ("error", 2)
    assert words in failure.message


@pytest.mark.parametrize(
    ("steps", "warns"),
    [
        ("--> start ? [key]", True),
        ("? [key]\n        --> start", True),
        ("--- ? [key]\n        Go <choice station='start'>on</choice>.", True),
        ("? [key]\n        --> start\n    ...\n        ---\n            The end.", False),
        ("--- ? [key]\n        The end.", False),
        ("---\n        The end.\nbag\n    +++\n        *\n    --> start ? [key]", False),
    ],
)
def test_an_ending_by_hidden_choices_is_a_warning(steps, warns):
    found = diagnose(ql(f"start\n    {steps}\n"), Witness(), Rules())
    assert [failure.is_warning for failure in found] == [True] * warns


def test_a_listed_ending_is_no_warning():
    assert failures_in("start\n    --> start ? [key]\n", "ending start") == []


@pytest.mark.parametrize(
    ("before", "after", "moves", "words"),
    [
        ("That was", "This was", 1, "the text differs"),
        ("Whisper", "Shout", 1, "the choices differ"),
        ("[coins] > 0", "[coins] > 1", 2, "the choices differ"),
        ("{random 1, 6}", "{random 1, 8}", 1, "the dice differ"),
        ("home\n    ---", "house\n    ---", 1, "this turn fails"),
    ],
)
def test_a_difference_is_found_in_either_direction(before, after, moves, words):
    edited = MARKET.replace(before, after)
    forward, backward = (
        next(each for each in failures_in(new, old=old, stop_at="difference") if each.kind == "difference")
        for new, old in ((edited, MARKET), (MARKET, edited))
    )
    assert words in forward.message
    assert len(forward.witness.moves) == len(backward.witness.moves) == moves


def test_an_edit_that_shows_in_many_scenes_is_one_difference_at_its_line():
    text = MARKET + "bell\n    +++\n        *o*\n    ---\n        Ding.\n"
    found = failures_in(text.replace("Ding", "Dong"), old=text, runs=15)
    assert len(found) > 1
    assert len({failure.cause for failure in found}) == 1
    assert found[0].location.line == 32


def test_other_ids_and_names_are_no_difference():
    assert (
        failures_in(MARKET.replace("fountain", "well").replace("[wish]", "[w]").replace("= wish", "= w"), old=MARKET)
        == []
    )


def test_ignoring_text_compares_stations_and_not_words():
    against, home = Against(ql(MARKET), ignore_text=True), Witness((Move(3),))
    assert diagnose(ql(MARKET.replace("Go home", "Heim").replace("That was", "Das war")), home, Rules(), against) == []
    (failure,) = diagnose(ql(MARKET.replace("--> home", "--> echo")), home, Rules(), against)
    assert failure.details[:2] == ("- (at home)", "- (the end)")
