"""Saves and testers' files as walks, transcripts and journeys on the map."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questml import Game, TurnError, loads
from questml.engine.clock import stopped_clock
from questml.engine.saves.feedback import read_feedback
from questml.engine.turn import Engine
from questml.terminal.loaded_games import replayed
from tests.generated import long_quests, quests

# A quest, and the file that a tester downloads from its page, in version 1 of that format.
SAMPLES = Path(__file__).parent / "beta"
FILE = "sent/gate-Ann-notes.json"


@pytest.fixture
def gate(write):
    write(FILE, (SAMPLES / Path(FILE).name).read_bytes())
    return write("gate.ql", (SAMPLES / "gate.ql").read_bytes())


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


def lines_of(path, *starts):
    return [line.strip() for line in Path(path).read_text("utf-8").splitlines() if line.strip().startswith(starts)]


def readers(cli, *flags):
    result = cli("map", "gate.ql", "--paths", "sent", "--json", *flags)
    assert result.status == 0, result.err
    readers.messages, readers.whole = result.err, json.loads(result.out)
    return {each["name"]: each for each in readers.whole["readers"]}


@pytest.mark.parametrize("dice", [("--seed", "3"), ("--rolls", "777,12")])
def test_a_save_becomes_the_walk_and_the_transcript_of_its_game(cli, gate, dice):
    cli("play", gate, *dice, "--save", "s.json", "--record", "a.walk", "--transcript", "a.txt", stdin="1\n1\n2 open\n")
    assert cli("play", gate, "--load", "s.json", "--record", "b.walk", "--transcript", "b.txt").status == 0
    assert lines_of("b.walk", "choose", "type") == ["choose Climb", "choose Wait", "choose Say", "type open"]
    assert Path("a.walk").read_text("utf-8") == Path("b.walk").read_text("utf-8")
    assert Path("a.txt").read_text("utf-8") == Path("b.txt").read_text("utf-8")


def test_a_loaded_game_goes_on_while_it_is_recorded(cli, gate):
    cli("play", gate, "--seed", "3", "--record", "a.walk", stdin="1\n1\n1\n")
    cli("play", gate, "--seed", "3", "--save", "s.json", stdin="1\n")
    cli("play", gate, "--load", "s.json", "--record", "b.walk", stdin="1\n1\n")
    assert Path("a.walk").read_text("utf-8") == Path("b.walk").read_text("utf-8")


@settings(max_examples=settings().max_examples // 2)
@given(quests() | long_quests(), st.integers(0, 99))
def test_any_save_gives_its_scenes_and_rolls_again(source, seed):
    quest, chance = loads(source, "qml"), random.Random(seed)
    try:
        game = Game(quest, seed=seed, clock=stopped_clock)
    except TurnError:
        return
    try:
        while not game.scene.ended and len(game.snapshot().history()) < 12:
            number = chance.randrange(len(game.scene.choices))
            game.answer(number + 1, "7") if game.scene.choices[number].input else game.choose(number + 1)
    except TurnError:
        pass
    again = replayed(read_feedback(game.save(), "it"), Engine.of(quest))
    assert again.warning == ""
    for one, other in zip(game.snapshot().history(), again.now.history(), strict=True):
        assert (one.label, one.scene.text, one.scene.rolls) == (other.label, other.scene.text, other.scene.rolls)


def test_choices_with_one_label_are_told_apart_by_what_they_do(cli, write):
    write(
        "a.ql", "start\n    --> end\n        _ rich\n    --> end\n    --> end\n        _ poor\nend\n    [rich] [poor]\n"
    )
    for move in "123":
        cli("play", "a.ql", "--save", "s.json", "--force", stdin=f"{move}\n")
        cli("play", "a.ql", "--load", "s.json", "--record", "a.walk", "--force")
        assert lines_of("a.walk", "choose") == [f"choose Continue --> end ({move})"]


def test_a_transcript_has_every_game_and_note_of_a_tester(cli, gate):
    assert "3 games and 3 notes" in cli("play", gate, "--load", FILE, "--transcript", "t.txt").err
    assert [line[:45] for line in lines_of("t.txt", ">", "#", "===")] == [
        *("> Climb", "# Note 1 by Ann: Too many <b>dogs</b>.", "# Really.", "> Run"),
        *("=== Game 2, from move 1 of an earlier one ===", "> Wait", "> Say: sesame"),
        "# Note 2 by Ann: A move failed here: gate.ql:",
        *("=== Game 3, from the start ===", "> Say: open", "# Note 3 by Ann: Easy!"),
    ]


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ((), ["// Note 3 by Ann: Easy!", "choose Say"]),
        (("--game", "1"), ["// Note 1 by Ann: Too many <b>dogs</b>. Really.", "choose Climb", "choose Run"]),
        (("--note", "1"), ["// Note 1 by Ann: Too many <b>dogs</b>. Really.", "choose Climb"]),
    ],
)
def test_each_game_or_note_of_a_tester_becomes_a_walk(cli, gate, flags, lines):
    assert cli("play", gate, "--load", FILE, *flags, "--record", "a.walk").status == 0
    assert lines_of("a.walk", "choose", "//") == lines
    assert cli("play", gate, "--walk", "a.walk").status == 0


def test_a_walk_follows_a_new_label_and_stops_where_the_quest_has_changed(cli, gate):
    edit(gate, "Climb", "Scale it")
    edit(gate, "==> word\n        Say", "--> yard\n        Sing")
    result = cli("play", gate, "--load", FILE, "--game", "2", "--record", "a.walk")
    assert "the walk has 2 of the save's 3 moves" in result.err
    assert lines_of("a.walk", "choose") == ["choose Scale it", "choose Wait"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--note", "1"), "name that with --load"),
        (("--load", FILE, "--note", "4"), "holds 3 notes"),
        (("--load", FILE, "--save", FILE), "would lose the tester's notes"),
        (("--load", "set.json", "--record", "a.walk"), "must begin at the start"),
    ],
)
def test_what_cannot_be_done_is_refused(cli, gate, flags, message):
    cli("play", gate, "--set", "bruises=1", "--save", "set.json")
    result = cli("play", gate, *flags)
    assert (result.status, message in result.err) == (2, True), result.err
    assert Path(FILE).read_bytes() == (SAMPLES / Path(FILE).name).read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"beta":{"version":1', '"beta":{"version":2', "update questml"),
        ('"after":0', '"after":9', "a turn of its log is missing"),
        ('"note":"Easy!"', '"note":3', "is damaged"),
        ('"turn":{"to"', '"turn":{"ot"', '"to" in turn 1 is missing'),
    ],
)
def test_a_damaged_file_is_refused(cli, gate, old, new, message):
    edit(FILE, old, new)
    result = cli("map", gate, "--paths", FILE)
    assert (result.status, message in result.err) == (2, True), result.err


def test_the_map_takes_a_folder_of_files_saves_and_walks(cli, gate, write):
    cli("play", gate, "--save", "sent/Bo.txt", "--record", "sent/more/Cy.walk", stdin="2 open\n")
    write("sent/gate-Ann-notes (1).json", Path(FILE).read_text("utf-8").encode("utf-16"))
    write("sent/cut.json", Path(FILE).read_bytes()[:99])
    write("sent/letter.doc", "Dear author")
    found = readers(cli, "--path", "Di: AB")
    assert {name: each["stations"] for name, each in found.items()} == {
        "Ann": ["start", "yard", "yard", "start", "word", "start", "word"],
        "Bo": ["start", "word"],
        "Cy": ["start", "word"],
        "Di": ["start", "yard"],
    }
    assert readers.whole["endings"] == {"yard": 2, "word": 3}
    assert [each["station"] for each in found["Ann"]["notes"]] == ["yard", "word", "word"]
    assert [line.count("left out") for line in readers.messages.splitlines()] == [1, 1, 1]
    assert 'gate.ql:19: Ann, note 3, at "word":\n    Easy!' in cli("map", gate, "--paths", "sent", "--table").out


def test_a_game_in_another_language_is_followed_by_what_its_choices_do(cli, gate, write):
    entries = [("", "Content-Type: text/plain; charset=UTF-8\\n"), ("Climb", "Say"), ("Say", "Dire")]
    units = (f'msgid "{source}"\nmsgstr "{words}"\n' for source, words in entries)
    write("gate.fr.po", '\nmsgctxt "start"\n'.join(units))
    assert "> Say" in cli("play", gate, "--language", "fr", "--save", "s.json", stdin="1\n").out
    cli("play", gate, "--load", "s.json", "--record", "a.walk")
    assert lines_of("a.walk", "choose") == ["choose Climb"]


def test_the_map_keeps_notes_through_edits(cli, gate):
    edit(gate, "\nword\n", "\nportal\n    @ was = word\n")
    edit(gate, "==> word", "==> portal")
    edit(gate, "yard", "court")
    ann = readers(cli)["Ann"]
    assert [each["station"] for each in ann["notes"]] == ["yard", "portal", "portal"]
    assert (ann["stations"][-2:], ann["ended"]) == (["start", "portal"], True)
    assert 'the first at "yard"' in ann["problem"]
