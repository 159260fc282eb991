"""The page's engine against Python's, on saves that are old, damaged or of another edition of the quest."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

import questml
from questml.engine.clock import stopped_clock
from tests.web.publishing.twins import Twins, quest_of

SAMPLES = Path(__file__).parents[2] / "engine" / "samples"
INN = (SAMPLES / "inn.ql").read_text(encoding="utf-8")
INN_SAVE = (SAMPLES / "inn-version-2.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(("states", "text"), [("persist", "9 Jo 0 true 10"), ("reset", "1 Al true 0 2")])
def test_setters_leave_alone_what_a_save_holds(runtime, states, text):
    steps = "<number name='n' value='1'/><string name='s' value='Al'/><state name='a'/><state name='b' value='false'/>"
    steps += "<number name='m' value='[n] + 1'/><text>[n] [s] [a] [b] [m]</text><choice station='room'/>"
    twins = Twins(runtime, quest_of("", f"<station id='room' states='{states}'>{steps}</station>"))
    twins.start()
    turn = {"to": ["", "room"], "set": [["n", 9], ["s", "Jo"], ["b", True]], "hold": ["N", "s", "a", "b"], "dice": "0"}
    loads_alike(twins, json.dumps({"format": "questml save", "version": 1, "turns": [turn]}))
    assert (twins.game.scene.text, twins.game.variables["n"]) == (text, 9)
    assert twins.move(1) and twins.swap_saves() and twins.undo()


@pytest.fixture
def well(runtime):
    twins = Twins(runtime, questml.load(SAMPLES / "well.ql"))
    twins.start()
    return twins


def loads_alike(twins, text):
    assert twins.both(lambda: twins.game.load(text), "load", text)
    return twins.game.scene.station


def test_a_save_of_version_1_loads(well):
    text = (SAMPLES / "well-version-1.json").read_text(encoding="utf-8")
    assert loads_alike(well, text) == "echo"
    assert loads_alike(well, "\ufeff\r\n" + json.dumps(json.loads(text), indent=2).replace("\n", "\r\n")) == "echo"
    journal = '{"keep": 2, "turns": [], "seconds": 50}\n'
    assert loads_alike(well, text + journal) == loads_alike(well, text + journal + '{"keep": 1, "tur') == "well"
    assert loads_alike(well, text + '{"ke') == loads_alike(well, text + '{"keep": 1, "turns": [{}') == "echo"


@pytest.mark.parametrize(("gone", "station"), [("echo", "well"), ("well", "echo")])
def test_a_save_outlasts_a_station(well, gone, station):
    text = (SAMPLES / "well-version-1.json").read_text(encoding="utf-8").replace(f'"{gone}"', '"gone"')
    assert loads_alike(well, text) == station
    assert well.move(1) and well.undo() and well.undo()


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"version": 1', '"version": 3', "newer"),
        ('"questml save"', '"other"', "damaged"),
        ('"dice": "7"', '"dice": 7', "damaged"),
        ("[[1, 6, 4]]", "[[1, 6, 7]]", "damaged"),
        ('["rope", true]', '["rope", {}]', "damaged"),
        ('"turns": [', '"turns": [null,', "damaged"),
        ("\n]}", "", "damaged"),
        ('"to": [""', '"to": ["elsewhere"', "unplayable"),
    ],
)
def test_a_bad_save_is_refused_by_both(well, old, new, reason):
    text = (SAMPLES / "well-version-1.json").read_text(encoding="utf-8").replace(old, new)
    assert well.runtime.ask("load", text) == {"refused": reason}
    with pytest.raises(questml.QuestError):
        well.game.load(text)


def test_a_save_of_version_2_loads(runtime):
    twins = Twins(runtime, questml.loads(INN, "ql"))
    twins.start()
    assert loads_alike(twins, INN_SAVE) == "gossip"
    assert twins.swap_saves() and twins.move(1) and twins.undo() and twins.undo()


@pytest.mark.parametrize(
    "fault",
    [{"stop": None}, {"stop": {}}, {"calls": [3]}, {"own": [["", "a", "b"]]}, {"menu": "a"}, {"shown": 1}, {"was": 1}],
)
def test_a_bad_save_of_version_2_is_refused_by_both(well, fault):
    save = json.loads(INN_SAVE)
    save["turns"][1] |= fault
    assert well.runtime.ask("load", json.dumps(save)) == {"refused": "damaged"}
    with pytest.raises(questml.ReadError):
        well.game.load(json.dumps(save))


EDITS = [
    [("* Rain\n", "* Weather\n        @ was = Rain\n")],
    [("* Rain\n", "* Rain\n        @ id = rain\n")],
    [("* Rain\n", "* Weather\n")],
    [("* Tea for", "* Coffee for")],
    [("pence", "coins"), ("@ max", "@ was = pence\n        @ max")],
    [("<-> talk", "<-> chat"), ("\ntalk\n", "\nchat\n    @ was = talk\n")],
    [("<-> gossip", "<-> news"), ("\ngossip\n", "\nnews\n")],
    [("-> topics", "-> again"), ("= topics\n", "= again\n        @ was = topics\n")],
    [("+ Listen", "+ Hark")],
    [("gossip\n    + Listen", "gossip\n    + A new menu\n    =\n    + Listen")],
    [("<-> gossip", "Yes.")],
    [("\nstart\n", "\nstart\n    + Knock\n    =\n")],
    [("\nstart\n", "\nclock\n    +++\n        *\n    % hour += 1\nstart\n")],
]


def edition(chance):
    source = INN
    for old, new in (pair for edit in chance.sample(EDITS, chance.randint(0, 4)) for pair in edit):
        source = source.replace(old, new)
    return questml.loads(source, "ql")


def test_a_save_of_another_edition_loads_alike(runtime):
    assert all(old in INN for edit in EDITS for old, _ in edit)
    chance, notes = random.Random(1), set()
    for seed in range(60):
        game = questml.Game(edition(chance), seed=seed, clock=stopped_clock)
        with suppress(questml.TurnError):
            for _ in range(chance.randint(0, 7)):
                if choices := game.scene.choices:
                    game.choose(chance.randint(1, len(choices)))
        twins = Twins(runtime, edition(chance))
        twins.start()
        loads_alike(twins, game.save())
        notes.add(twins.game.load(game.save()) is None)
        if twins.game.scene.choices:
            twins.move(1)
        assert twins.swap_saves()
        while twins.game.can_undo:
            twins.undo()
    assert notes == {True, False}
