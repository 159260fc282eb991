"""Menus, marks, calls, shared menus and variations, held against naive search."""

import json
import re
from textwrap import dedent

import pytest

from questml import loads
from questml.verifying.budget import ProofBudget
from questml.verifying.proving import verify
from questml.walks.comparing import Against
from tests.verifying.test_against_naive_search import compare

QUESTS = {
    "a value outlives a call with a menu": """
        start
            % n = {random 1, 2}
            <-> talk
                % n = 5
            -> nowhere ? [n] = 2
            === Out
        talk
            + Yes
                -> lost ? [n] <> 5
            + No
            <-
    """,
    "a choice is carried through a jump and a call": """
        start
            % n = {random 1, 2}
            --> check
            <-> aside
            -> hall ? {random 1, 2} = 1
        aside
            Aside.
            <-
        hall
            --> end
        check
            ->> nowhere ? [n] = 2
        end
    """,
    "back after a call": """
        start
            --> a
            --> b
        a
            % n = 1
            --> bag
        b
            % n = 2
            -> nowhere ? [seen] and [n] = 2
            --> bag
            --> end
        bag
            _ seen
            <-> look
            <--
        look
            + Look
            <-
        end
    """,
    "a shared menu": """
        start
            % food = 2
            +> pack
            + Wait
            -> nowhere ? [food] = 0
            +> pack
            + Go
            -> lost ? [food] = 0
            === Done
        pack
            + Eat ? [food] > 0
                % food -= 1
            + Flee
                -> away
        away
            === Fled
    """,
    "once-only options and a fallback": """
        start
            = hub
            * A
                _ a
                -> start.hub
            * B
                -> hub
            +
                -> nowhere ? [a] and [visits(hub)] = 3
    """,
    "an include ends the game at a menu": """
        "T", W
            % day = 0
        start
            % day += 1
            + Rest
            % day += 1
            + Again
                -> start
        deadline
            +++ ? [day] > 3
                *
            === Late
    """,
    "a return with a target, from nested calls": """
        start
            <-> one
                $ to = end
            <-> one
                $ to = nowhere
        one
            <-> two
            <- [to] ? {random 0, 1}
            <-
        two
            + On
            <-
        end
    """,
}


@pytest.mark.parametrize("name", QUESTS)
def test_verify_agrees_with_naive_search(name):
    assert compare(dedent(QUESTS[name]), ("reach", "start")) == "verify complete: True, naive complete: True"


def verdict_on(source):
    verdict = verify(loads(dedent(source), "ql"))
    assert verdict.complete and not verdict.failures
    return verdict


def test_variations_that_only_change_text_add_no_positions():
    source = """
        start
            {first a|b|c} {cycle a|b|c} {any a|b} {shuffle a|b|c|d}
            + Again
                -> start
            + Stop
            === The end
    """
    verdict = verdict_on(source)
    assert (verdict.states, verdict.as_json()["endings"]["start"]["titles"]) == (2, ["The end"])


def test_what_is_dead_is_dropped_between_the_menus_of_a_station():
    menu = "    + Left\n        _ left {0}\n    + Right\n    + On\n    + Wave ? [left {0}]\n    =\n"
    steps = "".join(menu.format(n).replace("    + On\n", "    =\n    + On\n") for n in range(12))
    assert verdict_on(f"start\n{steps}").states == 12 * 3 + 1


def test_dead_arguments_are_dropped_and_callers_are_kept_apart():
    source = """
        start
            % n = {random 1, 3}
            + Odd ? [n] = 1
            + Even ? [n] = 2
            + Any ? [n] = 3
            <-> talk
                % n = 0
            <-> talk
        talk
            + On
            <-
    """
    assert verdict_on(source).states == 3 + 2 + 1


def test_a_deadline_is_one_ending_and_each_title_has_its_odds():
    source = """
        start
            % late = {random 0, 1}
            + Left
                -> inn
            + Right
            === Won ? {random 1, 4} = 1
            === Lost
        inn
            % late = 1
            + Sit
        deadline
            +++ ? [late] = 1
                *
            === Late
    """
    verdict = verdict_on(source)
    odds = {(at, title): each.odds for at, titles in verdict.titles.items() for title, each in titles.items()}
    assert odds == {("deadline", "Late"): 0.75, ("start", "Won"): 0.0625, ("start", "Lost"): 0.1875}
    assert (verdict.endings["start"].odds, verdict.endings["start"].best_odds) == (0.25, 0.5)


def test_what_no_player_sees_is_named_at_its_line():
    source = """\
        start
            {first Once|Twice}
            ? [never]
                = inside
                Entered by its mark.
                === Out
            + Hidden ? [never]
                + Goes without saying
            + Greyed
                @ needs = [never]
            + Open
                -> inside
            +
                Never taken.
            = after
    """
    assert [(each.code, each.location.line) for each in verdict_on(source).unseen] == [
        ("unseen-part", 2),
        *(("unseen-choice", line) for line in (7, 9, 13)),
        ("unseen-mark", 15),
    ]


def test_a_screen_is_tried_with_every_roll():
    source = "start\n % n = 7\n + Go\n  % n = 70\nstats\n @ screen = Stats\n {= 1 / ([n] - {random 8, 99})}\n"
    [failure] = verify(loads(source, "ql")).failures
    assert failure.witness.as_json() == {"moves": ["1"], "rolls": [70], "screen": "Stats"}


def test_screens_that_differ_by_their_dice_are_not_called_the_same():
    new, old = (loads(f"start\nstats\n    @ screen = Stats\n    {{any a|{word}}}\n", "ql") for word in "bc")
    verdict = verify(new, against=Against(old))
    assert (verdict.same, verdict.complete, [note.location.line for note in verdict.notes]) == (None, False, [2])


def test_a_search_that_gives_up_names_a_mark_as_the_writer_does():
    source = "start\n = hub\n + Again\n  % n = [visits(hub)] * [visits(hub)]\n  -> hub\n + Stop ? [n] = 7\n"
    [note] = verify(loads(source, "ql"), budget=ProofBudget(positions=50), reasons=False).notes[:1]
    assert note.message.startswith("[visits(start.hub)] took")


BOOKKEEPING = """\
start
    % coins = 3
        @ max = 40
    = hub
    {first a|b} {cycle c|d} {shuffle e|f|g} {any h|i}
    * Once
        -> hub
    + Haggle ? [visits(hub)] < 30 and [visits(*)] < 90
        <-> stall
            % price = 2
        -> hub
    + Leave
        -> gone ? [coins] = 5
        === Out
stall
    --> paid
        @ once = true
        % coins += [price]
    + Look
    <-
paid
    <-
"""


@pytest.mark.parametrize("flags", [(), ("--max-states", "200", "--games", "20")], ids=["complete", "cut short"])
def test_bookkeeping_shows_in_no_report(cli, write, flags):
    write("market.ql", BOOKKEEPING)
    report = json.loads(cli("verify", "market.ql", "--json", *flags).out)
    assert report["complete"] == (not flags) and report["failures"]
    assert list(report["ranges"]) == ([] if flags else ["coins", "price"])
    text = cli("verify", "market.ql", "--walkthroughs", *flags).out
    names = set(re.findall(r"\[(.*?)\]", text + "".join(note["message"] for note in report["notes"])))
    assert names <= {"coins", "price", "visits(hub)", "visits(start.hub)", "visits(*)", "qmlVisits(*)"}
    assert ("visits(start.hub)" in names) == bool(flags)
    assert not re.search(r"\b(own|picked|variation|mark hub|option once)\b", text + json.dumps(report), re.IGNORECASE)


def test_a_long_story_with_few_positions_gets_the_ranges_of_numbers_that_are_only_shown():
    dilemma = " + Push\n  % bold += 1\n + Dodge\n  % sly += 1\n + Wait\n =\n"
    verdict = verify(loads(f"start\n{dilemma * 20} [bold] and [sly]\n ===\n", "ql"))
    assert verdict.states == 21
    assert verdict.ranges == {"bold": (1, 20, True), "sly": (1, 20, True)}


def test_a_dead_branch_is_found_among_more_branches_than_one_search_can_follow():
    deeds = "".join(f" + Do\n  _ deed {at}\n + Leave\n =\n" for at in range(16))
    recalled = "".join(f" ? [deed {at}] and not [deed {(at + 1) % 16}]\n  You did.\n" + " =\n" for at in range(16))
    verdict = verify(loads(f"start\n{deeds}{recalled} ? [deed 3] and not [deed 3]\n  Never.\n ===\n", "ql"))
    assert ([each.location.line for each in verdict.unseen], verdict.notes) == ([114], [])
