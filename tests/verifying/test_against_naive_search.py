"""Whatever `verify` says of a small quest, a search without reductions must find too, as far as that gets."""

import re
from collections import Counter

import pytest
from hypothesis import given, note, settings

from questml import Game, ReadError, TurnError, limits, loads
from questml.analysis import survey
from questml.model.steps import Alternative, Branch, Choice, Mark, Option, Variation, walk
from questml.verifying.budget import ProofBudget
from questml.verifying.proving import verify
from questml.verifying.solving import solve
from questml.walks.comparing import Against
from questml.walks.coverage import items_of
from questml.walks.rules import Rules, parse_rule
from tests.verifying.naive import Naive, cause_of
from tests.verifying.small_long_games import long_game_writers
from tests.verifying.small_quests import writers
from tests.verifying.ticking import ticking_clock  # noqa: F401

BUDGET = ProofBudget(positions=250, seconds=5)
each_kind_of_quest = pytest.mark.parametrize("writers", [writers, long_game_writers], ids=["stations", "long games"])


@pytest.fixture(autouse=True, scope="module")
def few_jumps():
    """So that naive search can go through every way for dice to fall in a loop of jumps."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "JUMPS", limits.JUMPS._replace(most=5))
        patch.setattr("questml.verifying.details._FEWEST_POSITIONS", 100)
        patch.setattr("questml.verifying.details._POSITIONS_A_BLOCK", 0)
        yield


def played(quest, witness):
    """The last scene or error, through the library that `play` uses."""
    try:
        game = Game(quest, rolls=witness.rolls)
        for number, typed in witness.moves:
            game.answer(number, typed) if typed else game.choose(number)
        return game.screen(witness.screen) if witness.screen else game.scene
    except TurnError as error:
        return error


def things_in(report):
    things = {("ending", station): len(ending.witness.moves) for station, ending in report.endings.items()}
    for station, titles in report.titles.items():
        things |= {("title", (station, title)): len(ending.witness.moves) for title, ending in titles.items()}
    for kind, message, witness, location, *_ in report.failures:
        if kind == "dead-end":
            things.setdefault((kind, (message.split('"')[1], "inside a call" in message)), len(witness.moves))
        cause = {"error": location and cause_of(message, location), "rule": message}.get(kind)
        if kind in ("error", "rule", "difference"):
            things.setdefault((kind, cause), len(witness.moves))
    return things


def check_witnesses(quest, report):
    for station, titles in report.titles.items():
        for title, ending in titles.items():
            scene = played(quest, ending.witness)
            assert (scene.station, scene.ended, scene.ending or "") == (station, True, title)
    for failure in report.failures:
        if failure.kind == "error":
            assert played(quest, failure.witness).message == failure.message
        elif failure.kind in ("rule", "trap", "dead-end"):
            assert not isinstance(played(quest, failure.witness), TurnError)


def check_unseen(quest, report, naive):
    sites = survey(quest).stations
    nodes = list(walk(site.authored for site in sites))
    triggers = {id(item.node): item.trigger for item in items_of(quest)}
    unrun = [node for node in nodes if id(triggers.get(id(node)) or node) not in naive.ran]
    fallbacks = [node for node in unrun if isinstance(node, Option) and not node.label]
    offers = [node for node in nodes if isinstance(node, Choice) or (isinstance(node, Option) and node.label)]
    variations = [it for it in nodes if isinstance(it, Variation) and naive.ran.isdisjoint(map(id, it.parts))]
    by_kind = {
        "unreachable-station": [site.authored for site in sites if id(site.authored) not in naive.ran],
        "unseen-branch": [node for node in unrun if isinstance(node, Branch)],
        "unseen-mark": [node for node in unrun if isinstance(node, Mark) and node.id],
        "unseen-part": [node for node in unrun if isinstance(node, Alternative)] + variations,
        "unseen-choice": [node for node in offers if id(node) not in naive.offered] + fallbacks,
    }
    for finding in report.unseen:
        assert finding.location in [node.location for node in by_kind[finding.code]]
    # Naive search is not told what ran in a turn that failed.
    if naive.is_complete and not any(kind == "error" for kind, _ in naive.first):
        assert report.unreachable == [station.id for station in by_kind["unreachable-station"]]
        assert report.notes or bool(report.unseen) == any(by_kind.values())


def check_odds(report, naive):
    for station, ending in report.endings.items():
        for odds, best in ((ending.odds, False), (ending.best_odds, True)):
            low, high = (naive.odds(station, best=best, unexplored=chance) for chance in (0, 1))
            assert odds is not None
            assert low is None or odds >= low - 1e-7
            assert high is None or odds <= high + 1e-7


def check_ranges(report, naive):
    for name, (low, high, exact) in report.ranges.items():
        seen = naive.ranges.get(name.lower())
        if exact and seen:
            assert low <= seen[0] and seen[1] <= high, name
        if naive.is_complete:
            assert (low, high) == seen if exact else seen[0] <= low and high <= seen[1], name


def check_traps(quest, report, naive):
    found = [failure.witness for failure in report.failures if failure.kind == "trap"]
    traps, expected = {played(quest, each).station: len(each.moves) for each in found}, naive.traps()
    if not report.complete:
        assert not found or expected
    elif report.endings:
        assert traps == expected
    else:
        assert list(traps.values()) == ([0] if expected else [])


def check_solution(quest, rules, naive):
    witness, is_proved, _ = solve(quest, rules.goals[0], budget=BUDGET)
    assert is_proved
    assert (witness and len(witness.moves)) == naive.first.get(("goal", None))
    assert witness is None or not isinstance(played(quest, witness), TurnError)


def kinds_that_ran(quest, naive):
    nodes = [node for node in walk(site.authored for site in survey(quest).stations) if id(node) in naive.ran]
    return {"screen" if getattr(node, "screen", "") else type(node).__name__ for node in nodes}


def compare(source, rule, kinds_run=None):
    """Where both searches are complete, `kinds_run` counts the quest once for each kind of node that ran in it."""
    quest = loads(source, "ql")
    try:
        rules = Rules([parse_rule(quest, *rule)])
    except ReadError:
        rules = Rules()
    report, naive = verify(quest, rules, budget=BUDGET, reasons=False), Naive(quest, rules)
    check_witnesses(quest, report)
    assert not any(re.search(r"\[(own|picked|min|max)\b|remembers \"", each.message) for each in report.notes)
    assert all(re.fullmatch(r"\w[\w ]*| count", name) for name in report.ranges)
    assert not any("bear out" in each.message or "cannot be followed" in each.message for each in report.notes)
    if any(each.code == "not-covered" for each in report.notes):
        assert not report.complete
        return "typed text is not covered"
    depth = min(naive.depth, float("inf") if report.complete else report.depth)
    expected = {thing: moves for thing, moves in naive.first.items() if moves <= depth and thing[0] != "goal"}
    assert {thing: moves for thing, moves in things_in(report).items() if moves <= depth} == expected
    if naive.is_complete:
        check_traps(quest, report, naive)
    if report.complete:
        is_unreached = any(failure.kind == "unreached" for failure in report.failures)
        if rules.goals and (naive.is_complete or is_unreached):
            assert is_unreached == (("goal", None) not in naive.first)
        if rules.goals and naive.is_complete:
            check_solution(quest, rules, naive)
        check_unseen(quest, report, naive)
        check_odds(report, naive)
        check_ranges(report, naive)
        if naive.is_complete and kinds_run is not None:
            kinds_run.update(kinds_that_ran(quest, naive))
    return f"verify complete: {report.complete}, naive complete: {naive.is_complete}"


def compare_versions(new, old, ignore_text):
    quest, against = loads(new, "ql"), Against(loads(old, "ql"), ignore_text=ignore_text)
    report, naive = verify(quest, against=against, budget=BUDGET, reasons=False), Naive(quest, Rules(), against)
    found, expected = (things.get(("difference", None)) for things in (things_in(report), naive.first))
    if report.same:
        assert expected is None
    elif found is not None and "==>" not in new and (found <= naive.depth or expected is not None):
        assert found == expected
    elif found is None and expected is not None and "==>" not in new:
        assert expected > report.depth
    return f"same: {report.same}"


def shares_of(comparison, writers, examples):
    """The share of generated cases for each outcome. One that is cut short compares little, and passes all the same."""
    outcomes = []

    @settings(max_examples=examples)
    @given(writers)
    def run(writer):
        outcomes.append(comparison(writer))

    run()
    return Counter({outcome: count / len(outcomes) for outcome, count in Counter(outcomes).items()})


@pytest.mark.parametrize(
    ("writers", "least_share", "kinds"),
    [
        (writers, 0.25, ["Choice", "Setter"]),
        (long_game_writers, 0.7, ["Menu", "CallStep", "ReturnStep", "SharedMenu", "Mark", "EndStep", "screen"]),
    ],
    ids=["stations", "long games"],
)
def test_verify_agrees_with_naive_search(writers, least_share, kinds):
    kinds_run = Counter()

    def comparison(writer):
        source, rule = writer.quest(), writer.rule()
        note(f"{source}\n{rule}")
        return compare(source, rule, kinds_run)

    shares = shares_of(comparison, writers, settings().max_examples)
    assert shares["verify complete: True, naive complete: True"] >= least_share
    assert [kind for kind in kinds if kinds_run[kind] < 0.05 * settings().max_examples] == []
    assert shares["typed text is not covered"] <= 0.1


@each_kind_of_quest
def test_two_versions_differ_where_naive_search_finds_that_they_do(writers):
    def comparison(writer):
        old = writer.quest()
        new = writer.changed(old)
        note(f"{old}\n{new}")
        return compare_versions(new, old, ignore_text=writer.random.random() < 0.3)

    shares = shares_of(comparison, writers, settings().max_examples // 3)
    assert shares["same: True"] >= 0.4 and shares["same: False"] > 0
