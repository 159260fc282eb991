import json
import os
from pathlib import Path

import pytest

from questml import Game, load
from questml.terminal.storage import SaveFolder

POOR = "start\n    % gold = -1\n"
RULE = "always [gold] >= 0\n"
WALK = "expect [gold] = 2\n"
DOWN = "start\n    --> cellar:stairs\n        Down\n"


@pytest.mark.parametrize("quest", ["story.ql", "Story.QL.txt"])
@pytest.mark.parametrize("rules", ["story.rules.txt", "STORY.Rules"])
def test_rules_are_found_however_they_were_saved(cli, write, quest, rules):
    write(quest, POOR)
    write(rules, RULE)
    assert cli("verify", quest).status == cli("test", rules, "--runs", 1).status == 1


@pytest.mark.parametrize("quest", ["story.ql", "story.ql.txt"])
def test_rules_may_be_named_after_the_quest_with_its_extension(cli, write, quest):
    write("story.ql.rules", RULE)
    assert cli("verify", write(quest, POOR)).status == 1


@pytest.mark.parametrize("walk", ["story.walks/a.walk.txt", "Story.WALKS/deep/A.WALK"])
def test_walks_are_found_however_they_were_saved(cli, write, walk):
    write("story.ql.txt", POOR)
    write(walk, WALK)
    assert cli("test", "story.ql.txt", "--runs", 0).status == cli("test", walk, "--runs", 0).status == 1


@pytest.mark.parametrize("link", ["story.rules", "story.walks", "story.walks/a.walk", "cellar.ql", "other.ql"])
def test_a_broken_link_is_reported(cli, write, link):
    write("story.ql", DOWN if link == "cellar.ql" else POOR)
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to("gone")
    status, out, err = cli("test", ".", "--runs", 1)
    assert status in (1, 2)
    assert 'is a link to "gone", which is not there' in out + err


def test_two_files_of_rules_are_ambiguous(cli, write):
    write("story.rules", "")
    write("story.rules.txt", RULE)
    status, _, err = cli("verify", write("story.ql", POOR))
    assert (status, "ambiguous" in err, 'story.rules" and' in err, "story.rules.txt" in err) == (2, True, True, True)


@pytest.mark.parametrize(
    "name", ["story.rule", "story.rules.rtf", "stroy.rules", "story - Copy.rules", "story.walk", "story.walks/a.txt"]
)
@pytest.mark.parametrize("command", ["test", "verify"])
def test_a_near_miss_is_named_once(cli, write, command, name):
    write(name, RULE)
    status, _, err = cli(command, write("story.ql", POOR))
    assert (status, err.count("warning"), Path(name).name in err) == (0, 1, True)


def test_ordinary_neighbours_are_no_near_misses(cli, write):
    for name in ("story.html", "story-map.html", "story.rules.bak", "story.rules~", "story2.ql", "story2.rules"):
        write(name, "")
    write("story.walks/README.md", "")
    assert cli("verify", write("story.ql", POOR)).err == ""


@pytest.mark.parametrize("command", ["test", "verify"])
def test_a_verdict_counts_rules_and_walks_even_if_there_are_none(cli, write, command):
    out = cli(command, write("story.ql", POOR)).out
    assert ("0 rules" in out, "0 walks" in out) == (True, True)
    write("story.rules", "always [gold] < 0")
    write("story.walks/a.walk", "at start")
    checked = json.loads(cli(command, "story.ql", "--json").out)["checked"]
    assert checked == {"rules": 1, "walks": int(command == "test")}


def test_chapters_with_an_added_extension_lead_to_each_other(cli, write):
    write("Cellar.QL.txt", "stairs\n    --> story:start\n        Up\n")
    game = Game(load(write("story.ql.txt", DOWN)))
    assert [game.choose(1).station, game.choose(1).station] == ["Cellar:stairs", "start"]
    assert cli("check", ".").out == "No mistakes found in 2 files.\n"


def test_two_files_for_a_chapter_are_named_in_play(cli, write):
    write("cellar.ql", "stairs")
    write("cellar.ql.txt", "stairs")
    assert '"cellar.ql.txt" is not' in cli("play", write("story.ql", DOWN), "--moves", 1).err


def test_a_lock_file_is_no_quest(cli, write):
    write("cave.ql", "start")
    write("~$ve.ql", b"\x05Admin\0\0")
    assert cli("check", ".").out == "No mistakes found in 1 file.\n"
    assert "lock file" in cli("play", "~$ve.ql").err


def test_a_chapter_is_one_in_any_spelling_where_case_is_ignored(write):
    write("coast.ql", "pier\n    --> Story:start\n        Back\n")
    story = write("story.ql", "start\n    --> Coast:pier\n        One\n    --> coast:pier\n        Two\n")
    for name in ("Coast.ql", "Story.ql"):
        if not Path(name).exists():
            os.link(name.lower(), name)
    game = Game(load(story))
    assert [game.choose(number).station for number in (1, 1, 2)] == ["coast:pier", "start", "coast:pier"]
    assert SaveFolder(Path("Story.ql")).path == SaveFolder(story).path


@pytest.mark.parametrize(
    ("name", "command"),
    [
        *(("cellar.ql", command) for command in ("test", "verify", "solve", "play", "info", "map", "publish")),
        ("story.ql", "convert"),
        ("story.rules", "verify"),
        ("story.walks/a.walk", "test"),
    ],
)
def test_every_command_warns_once_of_an_encoding(cli, write, name, command):
    files = {"story.ql": DOWN, "cellar.ql": "stairs\n", "story.rules": "", "story.walks/a.walk": ""}
    for each, text in files.items():
        write(each, f"{text}{'// é' * (each == name)}\n".encode("cp1252"))
    status, _, err = cli(command, "story.ql", *["cellar:stairs"] * (command == "solve"), stdin="1\n")
    assert (status, err.count("Windows-1252 is assumed"), Path(name).name in err) == (0, 1, True)


def test_game_master_warns_of_an_encoding(cli, write):
    assert "save it as UTF-8" in cli("game-master", write("a.gm", b"\xe9")).err


def test_a_walk_may_quote_a_line_separator(cli, write):
    write("story.ql", "start\n    ==> end\n        @ name = word\nend\n    ---\n        [word]\n")
    cli("play", "story.ql", "--record", "story.walks/a.walk", "--move", "1 a\u2028b")
    assert "a\u2028b" in Path("story.walks/a.walk").read_text(encoding="utf-8")
    assert cli("test", "story.ql", "--runs", 0).status == 0
