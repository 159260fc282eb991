import json
import shutil
import subprocess
from pathlib import Path

import polib
import pytest

from tests.translating.catalogs import fill, write_quest

CAVE = """
    "The Cave", Anonymous

    // It is night.
    start
        // A cave, not a cellar.
        You stand before the "dark" cave.

        It rains, 100% of the time.
        ==> deep:door
            Say the word
"""
DEEP = """
    door
        ? [qmlInput] = 'open'
            === Inside
        ? [qmlInput] = 'shut'
            === Outside
        You are refused {random 1, 6} times.
        <--
"""
FRENCH = {"The Cave": "La grotte", 'You stand before the "dark" cave.': 'Voici la grotte « noire », "là".'}
FRENCH |= {"It rains, 100% of the time.": "Il pleut. " * 12 + "Été\u2028\x85.", "Say the word": "Parlez"}
FRENCH |= {"open": "ouvre", "shut": "ferme", "Inside": "Dedans", "Outside": "Dehors"}
FRENCH |= {"You are refused {random 1, 6} times.": "Refusé {random 1, 6} fois."}
PO = Path("cave.fr.po")


@pytest.fixture
def cave(cli):
    write_quest(CAVE), write_quest(DEEP, "deep.ql")
    fill(FRENCH)
    assert "100% translated (9 of 9)" in cli("translate", "cave.ql", "fr").out


@pytest.fixture
def gettext():
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed")
    return lambda command: subprocess.run(command.split(), check=True, capture_output=True)


def entries():
    return polib.pofile(str(PO))


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), encoding="utf-8")


def test_a_new_catalog_is_in_reading_order_over_all_chapters(cli):
    write_quest(CAVE), write_quest(DEEP, "deep.ql")
    assert cli("translate", "deep.ql", "FR").out == "Wrote cave.fr.po: 0% translated (0 of 9, 9 to do).\n"
    assert [(each.msgctxt, each.msgid, ":".join(each.occurrences[0])) for each in entries()][:6] == [
        (None, "The Cave", "cave.ql:1"),
        ("start", 'You stand before the "dark" cave.', "cave.ql:6"),
        ("start", "It rains, 100% of the time.", "cave.ql:8"),
        ("start", "Say the word", "cave.ql:9"),
        ("deep:door", "open", "deep.ql:2"),
        ("deep:door", "Inside", "deep.ql:3"),
    ]
    assert entries()[1].comment == "It is night.\nA cave, not a cellar."
    assert "is up to date" in cli("translate", "cave.ql").out


def test_after_an_edit_the_translation_stays_as_fuzzy_and_is_not_shown(cli, cave):
    edit("cave.ql", "You stand", "You wait")
    assert "[translation]" in cli("check", "cave.ql").out
    assert "(8 of 9, 1 fuzzy)" in cli("translate", "cave.ql", "fr").out
    entry = entries()[1]
    assert (entry.fuzzy, entry.previous_msgid, entry.msgstr) == (True, *list(FRENCH.items())[1])
    assert "You wait" in cli("play", "cave.ql", "--language", "fr").out
    assert "fr: 88% translated (8 of 9, 1 fuzzy), in cave.fr.po" in cli("info", "cave.ql").out


def test_what_is_gone_is_kept_and_comes_back(cli, cave, gettext):
    edit(PO, "#: cave.ql:6", "# Ask the author.\n#: cave.ql:6")
    edit("cave.ql", 'You stand before the "dark" cave.', "")
    assert "It keeps 1 translation" in cli("translate", "cave.ql").out
    gettext("msgfmt --check cave.fr.po")
    write_quest(CAVE)
    assert "100% translated" in cli("translate", "cave.ql").out
    assert (entries()[1].tcomment, entries().obsolete_entries()) == ("Ask the author.", [])


def test_a_renamed_station_keeps_its_translations(cli, cave):
    edit("deep.ql", "door", "gate"), edit("cave.ql", "door", "gate")
    assert "(4 of 9, 5 fuzzy)" in cli("translate", "cave.ql").out


def test_no_second_entry_or_last_remark_is_dropped(cli, cave, gettext):
    with PO.open("a", encoding="utf-8") as file:
        file.write('\n#Mine.\nmsgctxt "start"\nmsgid "Say the word"\nmsgstr "Dites"\n\nmsgid "a"\nmsgid_plural "b"\n')
        file.write('msgstr[0] "Un"\nmsgstr[1] "Deux"\n# Last.\n')
    assert "is also translated on line" in cli("check", "cave.ql").out
    cli("translate", "cave.ql")
    assert all(word in PO.read_text(encoding="utf-8") for word in ("Parlez", "Dites", "Mine.", "Un", "Deux", "Last."))
    gettext("msgfmt --check cave.fr.po")


@pytest.mark.parametrize(
    "command",
    [
        "msgcat --width=20 cave.fr.po",
        "msgcat --no-wrap --sort-output --no-location --indent cave.fr.po",
        "msgcat --strict --escape cave.fr.po",
        "msgcat --to-code=GB18030 cave.fr.po",
        "msgmerge --previous cave.fr.po cave.de.po",
    ],
)
def test_a_file_that_gettext_has_rewritten_reads_the_same(cli, cave, gettext, command):
    play = "play", "cave.ql", "--language", "fr", "--rolls", "4"
    before = cli(*play, stdin="1 non\n1\n1 ouvre\n")
    assert "Refusé 4 fois." in before.out and "Dedans" in before.out
    cli("translate", "cave.ql", "de")
    assert gettext("msgfmt --check cave.fr.po").stderr == gettext("msgfmt --check cave.de.po").stderr == b""
    PO.write_bytes(gettext(command).stdout)
    assert cli(*play, stdin="1 non\n1\n1 ouvre\n") == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Parlez"', '"Parlez', "straight quotes"),
        ('"Parlez"', "“Parlez”", "quotes"),
        ('msgid "Say the word"', "", "order"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(cli, cave, old, new, cause):
    edit(PO, old, new)
    text = PO.read_text(encoding="utf-8")
    line = text[: text.index("Parlez")].count("\n") + 1
    for command in (["translate", "cave.ql"], ["play", "cave.ql", "--language", "fr"]):
        result = cli(*command)
        assert (result.status, f"cave.fr.po:{line}:" in result.err, cause in result.err) == (2, True, True)
    assert f"cave.fr.po:{line}:" in cli("check", "cave.ql").out
    assert PO.read_text(encoding="utf-8") == text


def test_the_numbered_forms_of_gettext_are_reported_and_kept(cli):
    write_quest("start\n  A coin")
    PO.write_text('msgid "A coin"\nmsgid_plural "Coins"\nmsgstr[0] "Un sou"\nmsgstr[1] "Des sous"\n')
    assert "cave.fr.po:3:1: warning: numbered forms are not read" in cli("check", "cave.ql").out
    assert "1 fuzzy" in cli("translate", "cave.ql").out
    assert all(each in PO.read_text(encoding="utf-8") for each in ("Un sou", "Des sous"))


def test_a_transcript_has_the_moves_in_the_language_of_its_scenes(cli):
    fill({"Run": "Courir", "Hide": "Se cacher"}, write_quest("start\n  + Run\n    Far.\n  + Hide\n    Dark."))
    cli("play", "cave.ql", "--language", "fr", "--save-to", "fr.json", stdin="2\n")
    cli("play", "cave.ql", "--load", "fr.json", "--transcript", "en.txt")
    assert "> Hide\n\nDark." in Path("en.txt").read_text(encoding="utf-8")


def test_a_language_that_is_not_there(cli, cave):
    assert "only into fr; start" in cli("play", "cave.ql", "--language", "de").err
    assert 'write "fr"' in cli("translate", "cave.ql", "french").err
    assert "You stand" in cli("play", "cave.ql", "--language", "en").out


def test_a_walk_and_a_save_hold_in_every_language(cli, cave):
    keep = "--record", "cave.walks/a.walk", "--save", "a.json"
    assert cli("play", "cave.ql", "--language", "fr", *keep, stdin="1 non\n1\n1 ouvre\n").status == 0
    assert "type open" in Path("cave.walks/a.walk").read_text(encoding="utf-8")
    cli("play", "cave.ql", "--language", "fr", "--load", "a.json", "--record", "cave.walks/b.walk")
    assert Path("cave.walks/b.walk").read_bytes() == Path("cave.walks/a.walk").read_bytes()
    for flags, ending in (([], "Inside"), (["--language", "fr"], "Dedans")):
        assert cli("test", "cave.ql", "--runs", "0", *flags).status == 0
        for way in (["--load", "a.json"], ["--walk", "cave.walks/a.walk"]):
            assert ending in cli("play", "cave.ql", *way, *flags).out


@pytest.mark.parametrize("command", [["test", "--runs", "2", "--seed", "1", "--reach", "Inside"], ["verify"]])
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({}, None),
        ({"open": ""}, 'nobody can answer "open" at "start": the riddle is translated, and this word is not'),
        ({"shut": "Ouvre"}, 'nobody can answer "shut" at "start": "Ouvre" is taken for "open"'),
        ({"Say the word": "[mot]"}, "no variable [mot]"),
    ],
)
def test_a_riddle_that_has_become_unanswerable(cli, cave, command, words, message):
    fill(FRENCH | words)
    result = cli(*command, "cave.ql", "--language", "fr", "--json")
    failures = json.loads(result.out)["failures"]
    assert [(each["kind"], each["file"], message in each["message"]) for each in failures] == [
        ("translation", "cave.fr.po", True)
    ] * bool(message)
    assert result.status == bool(message)


def test_test_finds_the_way_to_a_translation_that_fails(cli):
    fill(
        {"[n] left": "{= 6 / [n]}"},
        write_quest("start\n  % n = 2\n  = m\n  [n] left\n  + Use\n    % n -= 1\n    -> m\n  + Stop"),
    )
    result = cli("test", "cave.ql", "--language", "fr", "--runs", "2", "--seed", "1")
    assert "division by zero" in result.out
    assert "questml play cave.ql --language fr --moves 1,1\n" in result.out


@pytest.mark.parametrize(("old", "new"), [("gold", "coins"), ("inn", "old tavern"), ("talk", "chat")])
def test_translations_follow_a_new_name(cli, old, new):
    text = '[gold format 00] after [qmlVisits(inn)], <choice station="inn.talk">go</choice>'
    source = f"start\n  % gold = 2\n  -> inn\ninn\n  = talk\n  {text}\n\n  Plain"
    fill({text: f"Or : {text}", "Plain": "{plural [ Gold ]: one: un|other: des} \\[gold]"}, write_quest(source))
    before = cli("play", "cave.ql", "--language", "fr", "--json").out
    assert "Or : 02 after 0, go\\n\\ndes [gold]" in before
    assert cli("rename", "cave.ql", old, new).err == ""
    assert cli("play", "cave.ql", "--language", "fr", "--json").out == before.replace(f'"{old}"', f'"{new}"')
    assert "100% translated" in cli("translate", "cave.ql").out


def test_rename_warns_of_what_it_cannot_follow(cli):
    fill({"Hello": "{if [visits(inn)]: Re}bonjour"}, write_quest("start\n  Hello\n  --> inn\ninn"))
    assert "the new name breaks 1 translation" in cli("rename", "cave.ql", "inn", "pub").err
    assert 'no station "inn"' in cli("check", "cave.ql").out


def test_a_translation_that_is_named_in_place_of_a_quest(cli, cave):
    assert cli("check", "cave.fr.po").out == "No mistakes found in 2 files.\n"
    assert "is a translation, not a quest" in cli("play", "cave.fr.po").err
    assert "is a translation" in cli("publish", "cave.ql", "--to", "cave.fr.po", "--force").err
    PO.rename("cave.french.po")
    assert "name it with a language tag" in cli("info", "cave.ql").err
