import json
import shlex

import pytest

from tests.verifying.ticking import ticking_clock  # noqa: F401

BRIDGE = """\
start
    % coins = {random 1, 3}
    --> bridge
        Cross
    --> home
        Turn back
bridge
    ->> river ? {random 1, 6} = 1
    % coins = [coins] - 2
    --> town
river
town
home
"""
GROWING = "start\n    % n = [n] + {random -1, 1}\n    --> start\n    --> end ? [n] <> 5\nend\n"


def test_a_proof(cli, write):
    write("bridge.ql", BRIDGE)
    assert cli("verify", "bridge.ql") == (
        0,
        """\
Ending  Fewest moves  At random  At best
river              1       8.3%    16.7%
home               1      50.0%     100%
town               2      41.7%    83.3%

Number  Range
coins   -1 to 3

Checked 0 rules and 0 walks.
Proved: no turn can fail and every game can be finished (5 positions).
""",
        "",
    )
    assert 'The shortest way to "town":\n' in cli("verify", "bridge.ql", "--walkthroughs").out


def test_a_fault_comes_with_the_command_that_shows_it(cli, write):
    write("bridge.ql", BRIDGE.replace("--> town", "--> tower"))
    status, out, _ = cli("verify", "bridge.ql", "--endless")
    assert status == 1
    assert out.startswith('bridge.ql:10:5: error: there is no station "tower"')
    assert "(none)" in out and "1 failure. All was covered" in out
    command = shlex.split(out.partition("See it: ")[2].split("\n")[0])
    assert 'no station "tower"' in cli(*command[1:]).err


def test_json(cli, write):
    write("bridge.ql", BRIDGE)
    status, out, _ = cli("verify", "bridge.ql", "--always", "[coins] >= 0", "--json")
    report = json.loads(out)
    assert (status, report["complete"], report["unreachable"]) == (1, True, [])
    assert [(each["kind"], each["moves"], each["rolls"]) for each in report["failures"]] == [("rule", ["1"], [1, 2])]
    assert report["endings"]["home"] == {"moves": ["2"], "rolls": [1], "odds": 0.5, "best_odds": 1, "titles": []}
    assert report["ranges"] == {"coins": {"low": -1, "high": 3, "exact": True}}


def test_faults_are_saved_as_walks_that_test_replays(cli, write, tmp_path):
    write(
        "bridge.ql",
        BRIDGE.replace("home\n", "home\n    --> home\n").replace("    --> home\n    --> home", "    --> home"),
    )
    status, _, err = cli("verify", "bridge.ql", "--always", "[coins] >= 0", "--save")
    walks = sorted((tmp_path / "bridge.walks").iterdir())
    assert (status, len(walks), err.count("Wrote")) == (1, 2, 2)
    assert all(cli("play", "bridge.ql", "--walk", walk).status == 0 for walk in walks)


def test_running_out_is_no_proof(cli, write):
    write("drift.ql", GROWING)
    status, out, _ = cli("verify", "drift.ql", "--max-states", "100", "--time", "2", "--always", "[n] < 9999")
    assert status == 3
    assert out.startswith("drift.ql:2:5: note: [n] took")
    assert "Not proved. No failure within 49 moves." in out and "--max-states" in out
    assert "At random" not in out and "These are estimates" in out


def test_against(cli, write):
    write("old.ql", BRIDGE)
    write("same.ql", BRIDGE.replace("= 1", "< 2"))
    write("new.ql", BRIDGE.replace("= 1", "< 3"))
    assert "it plays as the old version did" in cli("verify", "same.ql", "--against", "old.ql").out
    status, out, _ = cli("verify", "new.ql", "--against", "old.ql")
    assert status == 1
    assert "--moves 1 --rolls=1,2" in out


@pytest.mark.parametrize("flag", ["--max-states=0", "--max-states=1.5", "--time=nan", "--time=-1", "--memory=lots"])
def test_a_budget_must_be_a_number_above_zero(cli, flag):
    status, _, err = cli("verify", "any.ql", flag)
    assert status == 2
    assert "number above 0" in err


def test_no_time_at_all(cli, write):
    write("bridge.ql", BRIDGE)
    assert cli("verify", "bridge.ql", "--time", "1e-9").status == 3


def test_solve(cli, write):
    write("bridge.ql", BRIDGE + "attic\n")
    status, out, _ = cli("solve", "bridge.ql", "Town")
    assert status == 0
    assert out.startswith('The shortest way to "Town" takes 2 moves.')
    way = json.loads(cli("solve", "bridge.ql", "[coins] = 0 and [qmlStation] = 'bridge'", "--json").out)
    assert (way["found"], way["proved"], way["moves"], way["rolls"]) == (True, True, ["1"], [2, 2])
    assert cli("solve", "bridge.ql", "attic")[:2] == (1, 'There is no way to "attic", however the game is played.\n')
    status, _, err = cli("solve", "bridge.ql", "twon")
    assert (status, 'did you mean "town"' in err) == (2, True)


def test_solve_falls_back_on_guessing_and_says_so(cli, write):
    write("drift.ql", GROWING.replace("<> 5", "= 12") + "attic\n")
    status, out, _ = cli("solve", "drift.ql", "end", "--max-states", "5", "--time", "600")
    assert (status, "there may be a shorter one" in out) == (0, True)
    assert cli("solve", "drift.ql", "attic", "--max-states", "5").status == 1
    assert cli("solve", "drift.ql", "[n] = 99999", "--time", "0.05").status == 3
