import json
import os
import shlex
import shutil
import subprocess
import sys
from itertools import count
from multiprocessing.context import SpawnProcess
from pathlib import Path
from signal import SIG_IGN, SIGINT, getsignal

import pytest
from lxml import etree

from questml.cli.progress import Progress
from tests.walks.quests import MARKET

QUICK = ("--seed", 1, "--runs", 20)
NO_DEBT = ("--always", "[coins] >= 0")
ATTIC = "attic\n    ---\n        Dust.\n"


@pytest.fixture
def market(write):
    return write("market.ql", MARKET)


def test_a_sound_quest_passes_and_leaves_nothing_behind(market, tmp_path):
    command = [sys.executable, "-m", "questml", "test", market, "--runs", "20"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert "market.ql: no failure found" in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["market.ql"]


def test_a_failure_is_told_with_its_line_its_way_and_a_command_that_goes_there(cli, write):
    path = write("my market.ql", MARKET)
    status, out, _ = cli("test", path, "--never", """[wish] = "it's $5" and [coins] < 7""", *QUICK)
    assert status == 1
    assert "After these 3 choices and this roll:" in out
    command = shlex.split(next(line for line in out.split("\n") if "See it:" in line).partition("questml ")[2])
    assert json.loads(cli(*command, "--json").out.splitlines()[-1])["text"] == "The water says: it's $5"


def test_the_same_seed_gives_the_same_report(market):
    def report(hash_seed):
        command = [sys.executable, "-m", "questml", "test", market, *NO_DEBT, "--json", *map(str, QUICK)]
        return subprocess.run(
            command, capture_output=True, env={**os.environ, "PYTHONHASHSEED": hash_seed}, check=False
        )

    assert json.loads(report("1").stdout) == json.loads(report("2").stdout)


def test_a_line_that_fails_in_many_ways_is_reported_once(cli, write):
    write("a.ql", "start\n    ==> go\ngo\n    ->> [qmlInput]\n")
    failures = json.loads(cli("test", "a.ql", "--json", *QUICK).out)["failures"]
    assert sorted(failure["message"][:12] for failure in failures) == ["there is no ", "this turn ha"]


def test_the_rules_beside_a_quest_count_and_a_faulty_flag_is_refused(cli, market, write):
    write("market.rules", "\nalways [coins] >= 0\n")
    assert "The rule stands at market.rules:2." in cli("test", market, *QUICK).out
    status, _, err = cli("test", market, "--at", "home: [coin] > 0")
    assert (status, err.split(" ")[0]) == (2, "--at:1:8:")


def test_a_goal_that_is_never_met_fails_and_a_rule_that_is_never_tried_warns(cli, write):
    path = write("market.ql", MARKET + ATTIC)
    report = json.loads(
        cli("test", path, "--reach", "attic", "--reach", "echo", "--at", "start: 1", "--json", *QUICK).out
    )
    assert [each["kind"] for each in report["failures"] + report["warnings"]] == ["unreached", "idle-rule"]


def test_a_saved_failure_fails_until_it_is_mended(cli, market, write):
    assert cli("test", market, *NO_DEBT, "--save", *QUICK).status == 1
    cli("test", market, *NO_DEBT, "--save", *QUICK)
    assert [path.name for path in Path("market.walks").iterdir()] == ["rule-at-stall.walk"]
    assert cli("test", market, "--runs", 0).status == 1
    write("market.ql", MARKET.replace("[coins] > 0", "[coins] >= 3"))
    assert cli("test", market, "--runs", 0).status == 0


@pytest.mark.parametrize("flag", [("--never", "stall"), ("--at", "stall: [coins] < 7"), ("--never", "[coins] = 7")])
def test_a_flag_s_rule_is_saved_although_a_walk_breaks_it_too(cli, market, write, flag):
    write("market.walks/idle.walk", "at stall\n")
    for _ in range(2):
        cli("test", market, *flag, "--save", *QUICK)
    assert len(list(Path("market.walks").iterdir())) == 2
    assert cli("test", market, "--runs", 0).status == 1


def test_a_saved_rule_for_a_station_passes_once_the_way_leads_elsewhere(cli, market, write):
    cli("test", market, "--at", "home: [coins] < 7", "--save", *QUICK)
    write("market.ql", MARKET.replace("--> home", "--> stall"))
    assert cli("test", market, "--runs", 0).status == 0


def test_rules_and_walks_stand_for_their_quest(cli, market, write):
    paths = write("market.rules", "ending home\n"), write("market.walks/home.walk", "choose Go home\n"), "market.walks"
    for given in (*([path] for path in paths), [market, *paths]):
        assert json.loads(cli("test", *given, "--json", "--runs", 0).out)["file"] == "market.ql"
    assert "no quest goes with" in cli("test", write("stray.walk", "choose Go home\n")).err


def test_a_saved_difference_fails_until_it_is_accepted(cli, market, write):
    write("old.ql", MARKET.replace("That was", "So much for"))
    assert "- So much for the market." in cli("test", market, "--against", "old.ql", "--save", *QUICK).out
    assert cli("test", market, "--runs", 0).status == 1
    assert cli("test", market, "--runs", 0, "--update").status == 0


def test_cover_writes_walks_that_show_everything_and_notice_a_change(cli, market, write):
    assert json.loads(cli("test", market, "--cover", "--json", *QUICK).out)["written"]
    assert json.loads(cli("test", market, "--cover", "--json", *QUICK).out)["written"] == []
    assert cli("test", market, "--runs", 0, "--min-coverage", 100).status == 0
    write("market.ql", MARKET.replace("water says", "water sighs"))
    status, out, _ = cli("test", market, "--runs", 0)
    assert (status, "+ | The water sighs:" in out) == (1, True)
    assert "is updated" in cli("test", market, "--runs", 0, "--update").out
    assert cli("test", market, "--runs", 0).status == 0


def test_long_walks_take_nothing_from_the_search(cli, market, write):
    write("market.walks/idle.walk", "choose Make a wish\nroll 1\nchoose Whisper\nchoose Walk back\n" * 400)
    assert cli("test", market, *NO_DEBT, *QUICK).status == 1


def test_coverage_names_what_was_missed_and_can_be_demanded(cli, write):
    path = write("market.ql", MARKET + ATTIC)
    status, out, _ = cli("test", path, "--min-coverage", "90%", "--lcov", "lcov.info", *QUICK)
    assert status == 1
    assert "87.5%: 5 of 6 stations, 4 of 5 texts, 5 of 5 choices" in out
    assert 'Missed    market.ql:29: station "attic"\n  Endings' in out
    lines = Path("lcov.info").read_text().splitlines()
    assert {"SF:market.ql", "FNDA:0,attic", "DA:30,0", "LF:16", "LH:14", "BRF:2", "BRH:2"} <= set(lines)


def test_endings_are_counted_in_fair_play(cli, write):
    write("a.ql", "start\n    ->> rare ? {random 1, 10} = 1\n    ->> usual\nrare\nusual\n")
    report = json.loads(cli("test", "a.ql", "--json", "--seed", 1).out)
    assert report["games"] == 1000
    assert 70 < report["endings"]["rare"]["games"] < 130


def test_junit_has_a_case_for_each_walk_and_rule_and_spares_other_files(cli, market, write):
    write("market.walks/home.walk", "choose Go home\n")
    write("bad.ql", "start\n    % = \n")
    for _ in range(2):
        assert cli("test", ".", *NO_DEBT, "--junit", "out.xml", *QUICK).status == 2
    root = etree.parse("out.xml").getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert root.find(".//failure/..").get("name") == "always [coins] >= 0"
    assert cli("test", market, "--junit", market).status == 2
    assert market.read_text() == MARKET


def test_a_folder_is_tested_without_its_chapters_and_jobs_change_nothing(cli, write):
    write("tales/house.ql", "start\n    --> cellar:stairs\n")
    write("tales/cellar.ql", "stairs\n    --> gone\n")
    write("tales/shed/shed.ql", "start\n")
    alone, together = (cli("test", "tales", "--json", "--jobs", jobs, *QUICK) for jobs in (1, 2))
    assert alone == together
    assert [len(json.loads(line)["failures"]) for line in alone.out.splitlines()] == [1, 0]


@pytest.mark.parametrize(("own_start", "tested"), [("", "house.ql"), ("start\n    --> stairs\n", "cellar.ql")])
def test_a_chapter_stands_for_its_quest_unless_it_has_a_start(cli, write, own_start, tested):
    write("house.ql", "start\n    --> cellar:stairs\n")
    write("cellar.ql", f"{own_start}stairs\n    Dark.\n")
    assert json.loads(cli("test", "cellar.ql", "--json", *QUICK).out)["file"] == tested


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_revision_in_git_is_compared_with_its_own_chapters(cli, write):
    write("tale/house.ql", "start\n    --> cellar:stairs\n")
    write("tale/cellar.ql", "stairs\n    ---\n        Dark.\n")
    for arguments in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit --no-gpg-sign -m first"):
        subprocess.run(["git", *arguments.split()], capture_output=True, check=True)
    assert cli("test", "tale/house.ql", "--against", "git:HEAD", *QUICK).status == 0
    write("tale/cellar.ql", "stairs\n    ---\n        Damp.\n")
    write("tale/new.ql", "start\n")
    status, out, err = cli("test", "tale", "--against", "git:HEAD", *QUICK)
    assert (status, "- Dark.\n  + Damp." in out, "tested alone" in err) == (1, True, True)
    assert "cannot give the revision" in cli("test", "tale/house.ql", "--against", "git:HEAD~9").err
    assert cli("test", "tale/new.ql", "--against", "git:HEAD").status == 2


def test_ctrl_c_prints_what_is_known(cli, market, monkeypatch):
    ticks = count()

    def interrupt(*_):
        if next(ticks) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Progress, "show", interrupt)
    status, out, _ = cli("test", market, *NO_DEBT, "--reach", "[coins] = 99", "--time", 600)
    assert status == 130
    assert "1 failure so far; interrupted" in out


@pytest.mark.parametrize(
    "flags", ["--runs -1", "--time nan", "--runs 1 --time 1", "--ignore-text", "--against none.ql"]
)
def test_a_wrong_call_is_refused(cli, market, flags):
    status, out, err = cli("test", market, *flags.split())
    assert (status, out, "error:" in err) == (2, "", True)


@pytest.mark.skipif(os.name == "nt", reason="a new process inherits no signal handling there")
def test_workers_are_deaf_to_ctrl_c_from_their_start(cli, market, monkeypatch):
    start, handlers = SpawnProcess.start, []
    monkeypatch.setattr(SpawnProcess, "start", lambda self: handlers.append(getsignal(SIGINT)) or start(self))
    before = getsignal(SIGINT)
    assert cli("test", market, "--jobs", 2, *QUICK).status == 0
    assert (set(handlers), getsignal(SIGINT)) == ({SIG_IGN}, before)


def test_progress_shows_on_a_terminal_and_is_wiped(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("questml.cli.progress._SECONDS_BETWEEN", 0)
    with Progress() as progress:
        progress.show("[b]a\x1b.ql", 0.5)
    shown = capsys.readouterr().err
    assert "━" * 10 in shown and "[b]a\ufffd.ql" in shown and shown.endswith("\x1b[2K")


def test_the_bird_s_way_back_is_found_without_any_set_up(cli, shared):
    (failure,) = json.loads(
        cli("test", shared / "corpus/quest/little_bird.xml", "--json", "--seed", 2, "--runs", 100).out
    )["failures"]
    assert len(failure["moves"]) == 7


def test_the_printed_command_replays_a_fault_that_depends_on_the_clock(cli, write):
    write("noon.ql", "start\n    --> square\nsquare\n    ->> nowhere ? [qmlTime] = '12:00:00' and [qmlDay] = 'monday'")
    command = cli("test", "noon.ql", *QUICK).out.partition("See it: ")[2].splitlines()[0]
    assert cli(*shlex.split(command)[1:]).status == 1


def test_a_quest_that_never_ends_is_warned_of(cli, write):
    path = write("loop.ql", "start\n    --> start\n")
    status, out, _ = cli("test", path, *QUICK)
    assert (status, "loop.ql:1:1: warning: no game came to an ending" in out) == (0, True)
    assert "warning" not in cli("test", path, "--endless", *QUICK).out
    assert "warning" not in cli("test", path, "--runs", 0).out


@pytest.mark.parametrize(("opening", "most_moves"), [("", 2), ("    % x = {random 1, 1000}\n", 100)])
def test_one_long_scene_is_not_played_over_and_over(cli, write, opening, most_moves):
    path = write("long.ql", f"start\n{opening}    ---\n" + "        Words *and* more [x] words.\n" * 300)
    assert json.loads(cli("test", path, "--json", *QUICK).out)["moves"] <= most_moves


def test_the_hint_for_a_dangling_link_is_worked_out_once(cli, write, monkeypatch):
    asked = []
    monkeypatch.setattr("questml.diagnostics.nearest", lambda name, _: asked.append(name))
    assert cli("test", write("draft.ql", "start\n    --> start\n    --> gone\n"), *QUICK).status == 1
    assert asked == ["gone"]
