import codecs
import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

import questml
from questml.diagnostics import QuestError, WriteError
from questml.editing import renaming
from questml.editing.renaming import KINDS, Renamer
from questml.files.folders import bundled
from questml.files.source import source_from_text
from questml.formats import read_document, write_document
from tests import generated

CAVE = """\
"Cave", A. Writer

start
    % gold = 2
    --> hall
        Pay [gold] gold
    --> deep:pit.ledge

hall
    = topics
    * Ask about [gold] gold
        @ id = asked
        % gold += 1
        -> topics
    + Leave ? [visits(asked)] > 0
        -> deep:pit
"""
DEEP = """\
pit
    It is dark, and you have [gold format 00].
    = ledge
    --> cave:hall.topics ? [qmlLastStation] <> 'cave:hall'
    --> hall

hall
    === Another hall
"""
RULES = "always [gold] >= 0\nat hall: [GOLD] > 0 and [visits(hall.topics)] > 0\nreach deep:pit\nending deep:hall\n"
WALK = "choose Pay 2 gold --> hall\n    at hall\n    expect [gold] = 2\n    rule never [gold] > 9\n"


@pytest.fixture
def cave(write):
    for name, text in {"cave.ql": CAVE, "deep.ql": DEEP, "cave.rules": RULES, "cave.walks/a.walk": WALK}.items():
        write(name, text)


def files():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def text(name):
    return Path(name).read_text()


def differences(cli, new, old):
    result = cli("verify", new, "--against", old, "--max-states", "30", "--games", "0", "--json")
    return [each for each in json.loads(result.out)["failures"] if each["kind"] == "difference"]


def test_a_variable_is_renamed_in_every_file_and_declared(cave, cli):
    result = cli("rename", "deep.ql", "Gold", "old coins")
    assert result == (0, 'Renamed the variable "Gold" to "old coins": 9 places in 4 files.\n', "")
    renamed = CAVE.replace("[gold]", "[old coins]").replace("% gold", "% old coins")
    assert text("cave.ql") == renamed.replace("Writer\n", "Writer\n    % old coins = 0\n        @ was = gold\n")
    assert text("deep.ql") == DEEP.replace("[gold", "[old coins")
    assert text("cave.rules") == RULES.replace("gold", "old coins").replace("GOLD", "old coins")
    assert text("cave.walks/a.walk") == WALK.replace("[gold]", "[old coins]")


def test_a_station_is_told_from_one_of_its_name_in_another_chapter(cave, cli):
    assert '"cave:hall" or "deep:hall"' in cli("rename", "cave.ql", "hall", "inn").err
    assert cli("rename", "cave.ql", "cave:hall", "inn").err == ""
    assert text("cave.ql") == CAVE.replace("hall", "inn").replace("\ninn\n", "\ninn\n    @ was = hall\n")
    assert text("deep.ql") == DEEP.replace("cave:hall", "cave:inn")
    assert text("cave.rules") == RULES.replace("at hall", "at inn").replace("hall.", "inn.")
    assert text("cave.walks/a.walk") == WALK.replace("hall", "inn")


def test_marks_and_option_ids(cave, cli):
    for old, new in [("deep:pit.ledge", "shelf"), ("topics", "talk"), ("hall.asked", "told")]:
        assert cli("rename", "cave.ql", old, new).err == ""
    expected = CAVE.replace("ledge", "shelf").replace("topics", "talk").replace("asked", "told")
    expected = expected.replace("= talk\n", "= talk\n        @ was = topics\n")
    assert text("cave.ql") == expected.replace("        @ id", "        @ was = asked\n        @ id")
    assert "= shelf\n        @ was = ledge\n    --> cave:hall.talk" in text("deep.ql")
    assert "visits(hall.talk)" in text("cave.rules")


def test_a_name_of_two_kinds_needs_the_kind(write, cli):
    write("a.ql", "start\n    _ lamp\n    --> lamp ? [lamp]\nlamp\n")
    assert "--kind station or --kind variable" in cli("rename", "a.ql", "lamp", "light").err
    cli("rename", "a.ql", "lamp", "light", "--kind", "station")
    assert text("a.ql") == "start\n    _ lamp\n    --> light ? [lamp]\nlight\n    @ was = lamp\n"


def test_former_names_add_up_and_can_be_taken_back(cave, cli):
    for old, new in [("gold", "pence"), ("pence", "coins"), ("coins", "gold")]:
        assert cli("rename", "cave.ql", old, new).status == 0
    assert "% gold = 0\n        @ was = coins | pence\n" in text("cave.ql")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("deep:pit", "Hall", 'deep.ql:7:1: error: the name "hall" is taken'),
        ("topics", "asked", "is taken"),
        ("start", "begin", "play begins"),
        ("pit", "back", "leads to the station before"),
        ("pit", "pit", "already"),
        ("gold", "a[b]", "cannot be a name"),
        ("gold", " ", "cannot be a name"),
        ("gold", "qmlStation", "would mean something else"),
        ("ledge", "hall", "would mean something else"),
        ("pit", "who ? me", "could not be read"),
        ("gold", "qmlInput", "what is typed"),
        ("glod", "coins", 'did you mean "gold"'),
    ],
)
def test_refusals_change_nothing(cave, cli, old, new, message):
    before = files()
    result = cli("rename", "cave.ql", old, new)
    assert (result.status, files()) == (2, before)
    assert message in result.err


def test_a_name_that_old_saves_hold_is_refused(write, cli):
    write("a.ql", "start\n    --> b\n    --> c\nb\n    @ was = d\nc\n")
    assert "old saves know another station" in cli("rename", "a.ql", "c", "d").err


@pytest.mark.parametrize(
    ("source", "old", "message"),
    [
        ("start\n    ==> start\n    [qmlInput]\n", "qmlInput", "@ name"),
        ("start\n    --> hall\nHall\n    A\nhall\n    B\n", "hall", "a.ql:5:1: error"),
    ],
)
def test_a_name_that_means_more_than_its_mentions_is_refused(write, cli, source, old, message):
    write("a.ql", source)
    assert (message in cli("rename", "a.ql", old, "other").err, text("a.ql")) == (True, source)


def test_rules_of_a_later_version_stop_it(cave, write, cli):
    write("cave.rules", f"questml rules 99\n{RULES}")
    assert cli("rename", "cave.ql", "gold", "coins").err.startswith("cave.rules:1")


def test_a_walk_names_an_option_by_its_id(write, cli):
    options = "".join(f"    + Go\n        @ id = {each}\n        -> end\n" for each in ("left", "right"))
    write("a.ql", f"start\n{options}right\nend\n    --> right\n")
    write("a.walks/a.walk", "at start\nchoose Go --> right\n    at end\nchoose Continue --> right\n")
    assert cli("rename", "a.ql", "start.right", "east").err == ""
    assert text("a.walks/a.walk") == "at start\nchoose Go --> east\n    at end\nchoose Continue --> right\n"


def test_a_walk_that_comes_to_fail_is_named(write, cli):
    write("a.ql", "start\n    --> hall\nhall\n    In the [qmlStation].\n")
    write("a.walks/a.walk", "choose Continue\n    | In the hall.\n")
    assert "a.walk:1:1: warning: this walk fails after the rename" in cli("rename", "a.ql", "hall", "inn").err


def test_a_broken_chapter_stops_it(cave, write, cli):
    write("deep.ql", DEEP + "    % gold\n")
    assert cli("rename", "cave.ql", "gold", "coins").err.startswith("deep.ql:9:5: error")


def test_dry_run(cave, cli):
    before = files()
    result = cli("rename", "cave.ql", "pit", "well", "--dry-run")
    assert "-reach deep:pit\n+reach deep:well\n" in result.out
    assert files() == before


def test_a_failed_write_undoes_the_others(cave, cli, monkeypatch):
    def write_atomically(path, content, replace):
        if path.name == "cave.rules":
            raise WriteError("the disk is full")
        path.write_bytes(content)

    before = files()
    monkeypatch.setattr(renaming, "write_atomically", write_atomically)
    assert (cli("rename", "cave.ql", "gold", "coins").status, files()) == (2, before)


@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
        (b"", "cp1252", "\r"),
    ],
)
def test_no_other_byte_changes(write, cli, mark, encoding, line_end):
    def saved(source):
        return mark + source.replace("\n", line_end).encode(encoding)

    path = write("a.ql", saved("start\n\tÇa “va”.  \n\t-->  café\ncafé  \n\t% n = 1\n\t[n]"))
    assert cli("rename", path, "café", "thé").status == cli("rename", path, "n", "m").status == 0
    head = '"Untitled", Anonymous\n\t% m = 0\n\t\t@ was = n\n\n'
    assert path.read_bytes() == saved(f"{head}start\n\tÇa “va”.  \n\t-->  thé\nthé  \n\t@ was = café\n\t% m = 1\n\t[m]")


def test_a_name_that_the_encoding_lacks(write, cli):
    write("a.ql", "start\n    --> café\ncafé\n".encode("cp1252"))
    assert "save it as UTF-8" in cli("rename", "a.ql", "café", "森").err


def test_qml(write, cli):
    source = """<quest>
  <about><title>T</title></about>{}
  <station id='start'>
    <state name="{a}"/><string name="{s}" value="x"/><choice station="{b}" check="[{a}]">[{s}]</choice>
  </station>
  <station id="{b}"{}/>
</quest>"""
    write("a.qml", source.format("", "", a="a", s="s", b="b"))
    for old, new in [("b", "R&D"), ("a", "c"), ("s", "t")]:
        assert cli("rename", "a.qml", old, new).err == ""
    declared = """
  <declarations>
    <state name="c" value="false" was="a"/>
    <string name="t" value="0" was="s"/>
  </declarations>"""
    assert text("a.qml") == source.format(declared, ' was="b"', a="c", s="t", b="R&amp;D")


def test_a_format_without_was_says_so(write, cli):
    write("a.gamebook", "1. A gate.\nA (2) Knock.\n\n2. It opens.\n")
    result = cli("rename", "a.gamebook", "2", "7")
    assert "saved games lose" in result.err
    assert text("a.gamebook") == "1. A gate.\nA (7) Knock.\n\n7. It opens.\n"


@pytest.mark.parametrize(
    ("steps", "old", "warning"),
    [
        ("$ k = a\n    % key a = 1\n    [key [k]]", "key a", "a name is computed here"),
        ("_ has a\n    {states 'has'}", "has a", "states are listed"),
        ("? [name] = ''\n        $ name = Jo", "name", "while it is unset"),
        ("[ghost]", "ghost", "nothing sets it"),
        ("$ next = hall\n    --> [next]", "hall", "a target is computed here"),
        ("You are at [qmlStation].", "hall", "the id of a station is shown"),
        ("--> hall\nvoice\n    +++\n        ha*\n    Hi.", "hall", 'no longer fits "other"'),
    ],
)
def test_warnings(write, cli, steps, old, warning):
    write("a.ql", f"start\n    {steps}\nhall\n")
    result = cli("rename", "a.ql", old, "other")
    assert result.status == 0
    assert warning in result.err


def test_a_warning_is_earned(write, cli):
    for name in ("a.ql", "old.ql"):
        write(name, "start\n    _ has a\n    {states 'has'}\n")
    cli("rename", "a.ql", "has a", "has b")
    assert differences(cli, "a.ql", "old.ql")


def test_a_declaration_does_not_change_what_an_unset_name_does(write, cli):
    write("a.ql", "start\n    {if [name] = '': Who?} [name]\n    ==> start\n        @ name = name\n")
    cli("rename", "a.ql", "name", "hero")
    assert questml.Game(questml.load("a.ql")).scene.text == "Who? 0"


def test_an_old_save_follows(cave, cli):
    game = questml.Game(questml.load("cave.ql"))
    game.choose(1)
    game.choose(1)
    for old, new in [("gold", "coins"), ("cave:hall", "inn"), ("asked", "told"), ("topics", "talk")]:
        assert cli("rename", "cave.ql", old, new).status == 0
    later = questml.Game(questml.load("cave.ql"))
    assert later.load(game.save()) is None
    assert (later.scene.station, later.value("coins")) == ("inn", 3)
    assert [each.label for each in later.scene.choices] == ["Leave"]


def test_the_walks_of_a_bundled_game_still_pass(cli, tmp_path):
    shutil.copytree(bundled("quests") / "dead-letters", tmp_path, dirs_exist_ok=True)
    for old, new in [("day", "date"), ("common:fight", "brawl")]:
        assert cli("rename", "dead-letters.ql", old, new).status == 0
    assert cli("test", "dead-letters.ql", "--runs", "0").status == 0


@settings(max_examples=settings().max_examples // 5)
@given(st.one_of(generated.quests(), generated.long_quests()), st.sampled_from(["ql", "qml"]), st.data())
def test_a_rename_without_a_warning_changes_no_game(cli, source, format, data):
    source = write_document(read_document(source_from_text(source), "qml"), format).text
    with tempfile.TemporaryDirectory() as folder:
        old, new = Path(folder, f"old.{format}"), Path(folder, f"new.{format}")
        for path in (old, new):
            path.write_text(source, "utf-8")
        renamer = Renamer(new)
        symbols = list(dict.fromkeys(each.symbol for each in renamer.index if each.symbol.kind in KINDS))
        for symbol in data.draw(st.permutations(symbols))[:6]:
            try:
                plan = renamer.plan(symbol, data.draw(st.sampled_from(["fresh", "has torch", "hall 2", "Ünï & co"])))
            except QuestError:
                continue
            if not plan.warnings:
                event(f"compared after renaming a {symbol.kind}")
                plan.write()
                assert not differences(cli, new, old)
                break
