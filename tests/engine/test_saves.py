import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import questml
from questml.cli import main
from tests.playing import labels, played, ql

SAMPLES = Path(__file__).parent / "samples"
WELL = (SAMPLES / "well.ql").read_text(encoding="utf-8")
SAMPLE = (SAMPLES / "well-version-1.json").read_text(encoding="utf-8")


def loaded(source, text=SAMPLE):
    game = ql(source)
    return game, game.load(text)


def test_version_1_loads_and_is_still_what_we_write():
    game, note = loaded(WELL)
    assert note is None and game.scene.text == '"Hé", says the well. You have 7 coins, after 2 visits.'
    assert json.loads(game.save())["turns"] == json.loads(SAMPLE)["turns"]
    assert json.loads(ql(WELL, 1, (1, "Hé"), seed=7).save())["turns"] == json.loads(SAMPLE)["turns"]


def test_an_edited_setter_runs_once_and_a_new_die_leaves_the_old_roll():
    game, _ = loaded(WELL.replace("% coins = [coins] + {random 1, 6}", "% coins = {random 0, 0} + {random 1, 6} + 1"))
    assert game.value("coins") == 7
    assert "have 5 coins" in game.undo().text


def test_a_missing_station_goes_back_and_says_so():
    game, note = loaded(WELL.replace("echo", "reply"))
    assert note == 'The quest has changed, and the station "echo" is gone. You are 1 move back, at "well".'
    assert game.answer(1, "Ho").station == "reply"


def test_a_station_that_now_fails_goes_back_and_says_why():
    assert "fails (" in loaded(WELL.replace("echo\n    ---", "echo\n    % x = 1 / 0\n    ---"))[1]


def test_a_turn_whose_jumping_station_is_gone_goes_back_one_move():
    text = ql("start\n --> gate\ngate\n ->> yard\nyard\n --> start\n", 1).save()
    game, note = loaded("start\n --> yard\nyard\n --> start\n", text)
    assert '"gate" is gone. You are 1 move back' in note and game.choose(1).station == "yard"


def test_undo_and_back_step_over_an_earlier_station_that_is_gone():
    game, note = loaded(WELL.replace("well\n", "shaft\n"))
    assert note is None and game.choose(1).station == "start"
    game.undo()
    assert game.undo().station == "start"


def test_visits_follow_a_station_into_another_letter_case():
    assert "after 1 visits" in loaded(WELL.replace("well\n", "Well\n").replace("(*)", "(Well)"))[0].scene.text


def test_the_clock_goes_on_and_a_scene_keeps_its_time():
    source = "start\n ---\n  [qmlSeconds] [qmlDay]\n --> start\n"
    game, _ = loaded(source, ql(source, clock=lambda: questml.Moment(500, "01:02:03", 4)).save())
    assert game.scene.text == "500 friday"
    assert 500 <= int(game.choose(1).text.split()[0]) < 600


def test_chapters_default_media_and_conversion(write):
    image = '<image source="sky.gif" default="true"/>'
    write("a.ql", f"start\n {image}\n _ lit\n --> b:one\nhome\n ---\n  {{visits(b:one)}} [lit]\n")
    write("b.ql", "one\n --> a:home\n")
    game = played(questml.load("a.ql"), 1, 1)
    assert main(["convert", "a.ql", "--to", "a.qml"]) == 0
    Path("a.ql").unlink()
    again = questml.Game(questml.load("a.qml"))
    assert again.load(game.save()) is None
    assert again.scene.blocks == game.scene.blocks and again.scene.text == "1 true"


def test_a_chapter_that_cannot_be_read_is_named(write):
    write("a.ql", "start\n --> b:one\n")
    write("b.ql", "one\n --> one\n")
    text = played(questml.load("a.ql"), 1).save()
    write("b.ql", "one\n % x = (\n")
    assert "cannot be read (b.ql:2" in questml.Game(questml.load("a.ql")).load(text)


def test_a_turn_among_many_variables_saves_only_its_own():
    source = "start\n % n = [n] + 1\n _ v[n]\n ->> start ? [n] < 3000\n --> start\n"
    game = ql(source, *[1] * 200)
    assert max(len(json.dumps(turn)) for turn in json.loads(game.save())["turns"][2:]) < 200
    assert loaded(source, game.save())[0].scene.position == game.scene.position


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3),
)


@given(st.sampled_from(["to", "from", "set", "min", "visits", "media", "rolls", "dice", "clock", "hold"]), JSON)
def test_a_damaged_save_loads_or_is_refused_and_changes_nothing(key, value):
    save, game = json.loads(SAMPLE), ql(WELL)
    save["turns"][1][key] = value
    try:
        game.load(json.dumps(save))
    except questml.ReadError as error:
        assert f'"{key}" in turn 2' in error.message and game.scene.station == "start"
    else:
        assert game.scene.station == "echo"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAMPLE[:200], "not complete JSON"),
        ("[" * 100_000, "not complete JSON"),
        ("[]", "not a saved game"),
        (SAMPLE.replace('"version": 1', '"version": 3'), "update questml"),
        (SAMPLE + '{"keep": 9, "turns": [], "seconds": 1}\n', "journal is missing"),
        (SAMPLE + '{"keep": 1, "turns": []}\n', '"seconds" in a line of its journal is missing'),
        (SAMPLE + '{"keep": 1, "turns": [3], "seconds": 1}\n', "turn 2 is not an object"),
        (SAMPLE + '{"keep": 1, "turns": [], "seconds": NaN}\n', '"seconds" in a line of its journal is wrong'),
        (SAMPLE.replace('"dice"', '"die"'), '"dice" in turn 1 is missing'),
    ],
    ids=range(9),
)
def test_refusals(text, message):
    with pytest.raises(questml.ReadError, match=message):
        loaded(WELL, text)


SETTERS = st.sampled_from(
    [
        *(f"_ s {name}{value}" for name in "ab1" for value in ("", " = false")),
        *("% s a = 1", "$ s b = 1", "% n = [n] + {random 1, 6}", "% n = [n] / 3", "_ v{random 1, 200}"),
    ]
)


@st.composite
def stations(draw):
    """By id: its setters, its text, and its choices as a target and a setter each."""
    ids = ["start", "a", "b", "c", "d"]
    choices = st.lists(st.tuples(st.sampled_from(ids), SETTERS), min_size=1, max_size=3)
    return {each: [draw(st.lists(SETTERS, max_size=4)), "Old", draw(choices)] for each in ids}


def source_of(quest):
    lines = []
    for name, (setters, text, choices) in quest.items():
        lines += [name, *([" @ states = reset"] if name == "d" else []), " % runs = [runs] + 1", "  @ max = 30"]
        lines += [*(f" {setter}" for setter in setters), " ---", f"  {text} {{states 's'}} [n] {{visits(*)}}"]
        lines += [f" --> {target}\n  {text} to {target}\n  {setter}" for target, setter in choices]
    return "\n".join(lines)


def walked(quest, picks):
    game = ql(source_of(quest), seed=len(picks))
    for pick in picks:
        game.choose(pick % len(game.scene.choices) + 1)
    return game


PICKS = st.lists(st.integers(0, 5), max_size=60)


@given(stations(), PICKS)
def test_a_loaded_game_is_the_same_game_all_the_way_back(quest, picks):
    game = walked(quest, picks)
    again, note = loaded(source_of(quest), game.save())
    assert note is None
    for _ in picks:
        assert again.choose(1).position == game.choose(1).position
        assert again.undo().position == game.undo().position
        assert again.undo().text == game.undo().text
    assert not again.can_undo


@given(stations(), PICKS, st.randoms(use_true_random=False))
def test_after_any_edit_a_save_loads_or_falls_back_with_its_message(quest, picks, chance):
    game = walked(quest, picks)
    text, edited = game.save(), {"new": [[], "New", []]}
    for name, (setters, words, choices) in chance.sample(list(quest.items()), len(quest)):
        if name == "start" or chance.random() < 0.7:
            choices = [*chance.sample(choices, chance.randint(0, len(choices))), ("new", "_ fresh")]
            edited[name] = [setters, chance.choice([words, "Reworded"]), choices]
    again, note = loaded(source_of(edited), text)
    assert (note is None) == (game.scene.station in edited)
    while game.scene.station not in edited:
        game.undo()
        assert "is gone" in note
    assert again.scene.station == game.scene.station and again.variables == game.variables
    _, words, choices = edited[game.scene.station]
    assert again.scene.text == game.scene.text.replace("Old", words)
    assert labels(again) == [f"{words} to {target}" for target, _ in choices]
