"""Dead ends, screens, marks, titles and options, as `test` meets them."""

import json
import shlex

import pytest

from questml.diagnostics import ReadError
from questml.walks.judging import diagnose
from questml.walks.rules import Rules
from questml.walks.witness import Move, Witness
from tests.walks.quests import failures_in, ql, rules_of

INN = """\
start
    % coins = 1
    = bar
    {first Hello.|Again?}
    * Drink
        @ id = drink
        % coins -= 1
        -> bar
    + Rent a room
        @ needs = [coins] > 5
        @ hint = Too dear.
    + Fight
        === Thrown out
    + Leave
    = door
    === Home
stats
    @ screen = Stats
    You have [coins].
"""
SHOP = "start\n    <-> shop\n    Home.\nshop\n    + Buy\n        <-\n    + Look\n        Nothing.\n"


def report(cli, *flags):
    return json.loads(cli("test", "story.ql", "--json", "--seed", "1", "--runs", "5", *flags).out)


@pytest.mark.parametrize(
    ("text", "line", "cure"),
    [(SHOP, 8, "return with <-"), ("start\n    + Win\n        ===\n    + Stay\n        Well.\n", 5, "add a way on")],
)
def test_a_dead_end_is_told_where_play_stops(text, line, cure):
    (failure,) = failures_in(text, runs=5)
    assert (failure.kind, failure.location.line, failure.witness.moves) == ("dead-end", line, (Move(2),))
    assert cure in failure.message


@pytest.mark.parametrize(
    ("steps", "warns"),
    [
        ("+ Open ? [key]", True),
        ("+ Open ? [key]\n    The end.", False),
        ("+ Open ? [key]\n    ===", False),
        ("--> start ? [key]\n    ===", False),
        ("--> start\n        @ needs = [key]", True),
    ],
)
def test_a_menu_that_ends_the_game_by_accident_is_a_warning(steps, warns):
    found = diagnose(ql(f"start\n    {steps}\n"), Witness(), Rules())
    assert [failure.kind for failure in found] == ["hidden-choices"] * warns


def test_a_hub_that_runs_out_is_a_warning():
    (failure,) = failures_in("start\n    * A\n        -> start\n    * B\n        -> start\n", runs=5)
    assert (failure.kind, len(failure.witness.moves)) == ("hidden-choices", 2)


@pytest.mark.parametrize(
    ("rule", "moves"),
    [
        ("never thrown out", (2,)),
        ("never start.door", (3,)),
        ("never start.drink", (1,)),
        ("at start.bar: [coins] > 0", (1,)),
        ("at Home: [coins] > 0", (1, 2)),
        ("ending Home", (2,)),
        ("ending Thrown*", (3,)),
        ("ending start.door", (2,)),
        ("ending start", None),
        ("at start.drink: [coins] = 0", None),
    ],
)
def test_rules_name_marks_and_titles_for_test_and_verify(cli, write, rule, moves):
    write("story.ql", INN)
    write("story.rules", rule)
    wanted = [list(map(str, moves))] if moves else []
    for found in (report(cli), json.loads(cli("verify", "story.ql", "--json").out)):
        assert [failure["moves"] for failure in found["failures"]] == wanted


def test_verify_sees_a_mark_in_a_branch_that_changes_nothing(cli, write):
    write("story.ql", "start\n    + A\n        _ a\n    + B\n    ? [a]\n        = here\n    ===\n")
    assert cli("verify", "story.ql", "--reach", "start.here").status == 0
    assert cli("verify", "story.ql", "--never", "start.here").status == 1


@pytest.mark.parametrize(("rule", "cure"), [("reach bar", '"start.bar"'), ("ending Throne out", '"Thrown out"')])
def test_a_rule_that_names_nothing_is_told_what_it_may_mean(rule, cure):
    with pytest.raises(ReadError, match=cure):
        rules_of(ql(INN), rule)


def test_a_screen_that_fails_is_shown_saved_and_seen(cli, write):
    write("story.ql", INN.replace("[coins].", "{= 1 / ([coins] * 9 + {random 1, 6} - 4)}."))
    found = report(cli, "--save")
    (failure,) = found["failures"]
    assert (failure["moves"], failure["rolls"], failure["screen"], failure["line"]) == (["1"], [4], "Stats", 19)
    with open(found["written"][0], encoding="utf-8") as walk:  # noqa: PTH123
        assert "screen Stats (rolls 4)" in walk.read()
    told = cli("test", "story.ql", "--runs", "0").out
    assert 'open the screen "Stats" (rolls 4)' in told
    seen = cli(*shlex.split(told.partition("See it: questml")[2].splitlines()[0]))
    assert "division by zero" in seen.err


def test_endings_go_by_title_and_coverage_counts_options_and_parts(cli, write):
    write("story.ql", INN)
    found = report(cli)
    assert found["endings"]["start"]["titles"] == ["Home", "Thrown out"]
    assert found["coverage"]["options"] == {"covered": 3, "total": 4}
    assert found["coverage"]["parts"] == found["coverage"]["stations"] == {"covered": 2, "total": 2}
    told = cli("test", "story.ql", "--runs", "5").out
    assert "%  Thrown out" in told
    assert 'option "Rent a room"' in told


def test_a_fallback_is_covered_when_it_is_taken(cli, write):
    write("story.ql", "start\n    * A\n        -> start\n    +\n        ===\n")
    assert report(cli)["coverage"]["percent"] == 100


@pytest.mark.parametrize(
    ("before", "after", "words", "line"),
    [
        ("Too dear", "Too much", "the choices differ", 9),
        ("=== Home", "=== Away", "title differs", 16),
        ("You have", "You own", "screens differ", 19),
    ],
)
def test_hints_titles_and_screens_are_compared(before, after, words, line):
    failure = failures_in(INN.replace(before, after), old=INN, runs=5)[0]
    assert words in failure.message
    assert failure.location.line == line
    assert any(after.removeprefix("=== ") in each for each in failure.details)


def test_walks_outlast_reordering_and_notice_hints_and_titles(cli, write):
    write("story.ql", INN)
    assert report(cli, "--cover")["written"]
    fight = "    + Fight\n        === Thrown out\n"
    for text, passes in [
        (INN.replace(fight, "").replace("    * Drink", f"{fight}    * Drink"), True),
        (INN.replace("Too dear", "Too much"), False),
        (INN.replace("=== Home", "=== Away"), False),
    ]:
        write("story.ql", text)
        assert (cli("test", "story.ql", "--runs", "0").status == 0) == passes


@pytest.mark.parametrize(
    ("edit", "failures", "warnings"),
    [
        ("Look round", ["dead-end"], ["stale-walk"]),
        ("Sniff", [], ["stale-walk"]),
        ("Look ? [never]", [], []),
    ],
)
def test_a_tried_choice_that_was_reworded_does_not_pass_in_silence(cli, write, edit, failures, warnings):
    write("story.ql", SHOP)
    assert report(cli, "--save")["written"]
    write("story.ql", SHOP.replace("Look", edit))
    found = report(cli, "--runs", "0")
    assert [[each["kind"] for each in found[key]] for key in ("failures", "warnings")] == [failures, warnings]
