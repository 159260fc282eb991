"""With a search of one position, all is left to reasoning."""

import json
import shlex
import subprocess
import sys

import pytest

from questml import loads
from questml.verifying.budget import ProofBudget
from questml.verifying.proving import verify
from questml.verifying.solving import solve
from questml.verifying.ways import find_ways
from questml.walks.judging import diagnose
from questml.walks.rules import Rules, parse_rule
from questml.walks.witness import Move, Witness, play_witness
from tests.verifying.reasoning.shapes import SHAPES, castle, market
from tests.verifying.ticking import ticking_clock  # noqa: F401

ONE = ProofBudget(positions=1, seconds=10)
SUM = """\
start
    ==> count
        @ name = guess
count
    % n = [n] + 1
    % share = 10 \\ ([guess] * [guess] - 7 * [n] * [n] * [n] - 5)
    --> count
    --> end
end
"""


def verdict_on(source, written=(), **options):
    quest = loads(source, "ql")
    rules = Rules(parse_rule(quest, *each) for each in written)
    return quest, rules, verify(quest, rules, **{"budget": ONE} | options)


@pytest.mark.parametrize("make", SHAPES)
def test_a_right_game_is_proved(make):
    *_, verdict = verdict_on(*make(6)[:2])
    assert ([each.text for each in verdict.claims if each.status != "proved"], verdict.complete) == ([], False)
    assert verdict.proved and verdict.endings


@pytest.mark.parametrize("slip", market(4).slips, ids=lambda slip: slip[2])
def test_a_slip_is_found_with_a_way(slip):
    (source, written, _), (old, new, kind) = market(4), slip
    quest, rules, verdict = verdict_on(source.replace(old, new), written)
    [failure] = verdict.failures
    assert [each.kind for each in verdict.claims if each.status != "proved"] == [failure.kind] == [kind]
    assert [each.kind for each in diagnose(quest, failure.witness, rules)] == [kind] * (kind != "trap")
    assert verdict.as_json() == verdict_on(source.replace(old, new), written)[2].as_json()


def test_one_doubt_leaves_the_other_claims_proved():
    *_, verdict = verdict_on(SUM, [("always", "[n] >= 0")], budget=ProofBudget(positions=1, seconds=2))
    statuses = {each.kind: each.status for each in verdict.claims}
    assert statuses.pop("error") != "proved" and set(statuses.values()) == {"proved"}


def test_an_open_claim_names_its_line_and_a_rule(cli, write):
    write("far.ql", "start\n    % n += 1\n    % x = 1 / ([n] - 900000)\n    --> start\n    --> end\nend\n")
    status, out, _ = cli("verify", "far.ql", "--max-states", "5", "--time", "2", "--games", "0", "--json")
    report = json.loads(out)
    claim = report["claims"][0]
    assert (status, report["proved"], claim["status"], claim["line"]) == (3, False, "open", 3)
    assert claim["rule"] == "at start: [n] <> 899999"


def test_what_cannot_be_seen_is_a_warning_unless_a_rule_asks_for_it():
    source = (
        market(3).source.replace("    --> docks\ndocks", "    --> bank ? [gold] > 15\n    --> docks\ndocks") + "bank\n"
    )
    *_, verdict = verdict_on(source)
    assert verdict.proved and [each.code for each in verdict.unseen] == ["unreachable-station", "unseen-choice"]
    assert [each.kind for each in verdict_on(source, [("reach", "bank")])[2].failures] == ["unreached"]


def test_solve_goes_on_from_walks_and_does_not_call_its_way_shortest():
    quest = loads("start\n    % n += 1\n    --> start\n    --> end ? [n] = 9\nend\n", "ql")
    goal, walk = parse_rule(quest, "reach", "end"), Witness((Move(1),) * 8 + (Move(2),))
    assert solve(quest, goal, budget=ProofBudget(seconds=0), walks=[walk])[:2] == (walk, False)
    assert solve(quest, goal, budget=ONE)[:2] == (walk, False)


def test_a_watcher_can_cancel():
    def watcher(*_):
        raise KeyboardInterrupt

    quest = loads(castle(4).source, "ql")
    with pytest.raises(KeyboardInterrupt):
        list(find_ways(quest, Rules(), ["error"], seconds=9, watcher=watcher))
    assert list(find_ways(quest, Rules(), ["error"], seconds=9)) == [("error", None)]


@pytest.mark.parametrize("flags", [(), ("--max-states", "1")], ids=["by search", "by reasoning"])
def test_from_a_station_on(cli, write, flags):
    source = "start\n    % gold = 3\n        @ max = 6\n    --> mine\nmine\n    % gold += 1\n    --> pit\n    --> end\n"
    write("mine.ql", f"{source}pit\n    % x = 1 / ([gold] - 6)\nend\n")
    assert cli("verify", "mine.ql", "--start", "mine", *flags).status == 0
    status, out, _ = cli("verify", "mine.ql", "--start", "mine", "--set", "gold=5.5", *flags)
    command = shlex.split(out.partition("See it: ")[2].split("\n")[0])
    assert status == 1 and "division by zero" in cli(*command[1:]).err


@pytest.mark.parametrize("flags", [("--set", "a=1"), ("--start", "nowhere"), ("--start", "start", "--save")])
def test_a_wrong_beginning(cli, write, flags):
    write("mine.ql", "start\n")
    assert cli("verify", "mine.ql", *flags).status == 2


def test_a_small_quest_needs_no_solver():
    code = "import sys, questml, questml.verifying.proving as p; p.verify(questml.loads('start', 'ql'))"
    code += "; print('z3' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"


def test_a_way_that_gathers_every_clue_is_found():
    talks = (
        f"talk {n}\n    = ask\n    * Be kind\n        % trust += 1\n        -> ask\n"
        f"    * Threaten\n        % trust -= 1\n        -> ask\n"
        f"    * Joke\n        % wit += {{random -1, 1}}\n        -> ask\n"
        f"    * Ask ? [trust] > {n}\n        % clues += 1\n        -> ask\n    + Leave\n        -> talk {n + 1}\n"
        for n in range(25)
    )
    last = "talk 25\n    === Solved ? [clues] >= 25 and [wit] > 3\n    === Cold\n"
    quest = loads("start\n    -> talk 0\n" + "".join(talks) + last, "ql")
    goal = parse_rule(quest, "reach", "Solved")
    [(_, way)] = find_ways(quest, Rules([goal]), [goal], seconds=60, rounds=2)
    assert play_witness(quest, way)[-1].outcome.ending == "Solved"
