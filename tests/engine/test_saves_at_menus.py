import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import questml
from questml.core.point_names import PointNames
from questml.core.program import Program
from questml.debugging.playthrough import Playthrough
from questml.engine.dice import SeededDice
from questml.model.quest import Place
from questml.terminal.autosave import Autosave
from tests.playing import labels, ql

SAMPLES = Path(__file__).parent / "samples"
INN = (SAMPLES / "inn.ql").read_text(encoding="utf-8")
SAMPLE = (SAMPLES / "inn-version-2.json").read_text(encoding="utf-8")  # Tea, Rain, Heavy?


def loaded(source, text=SAMPLE):
    game = ql(source)
    return game, game.load(text)


def edited(source, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


def test_version_2_loads_and_is_still_what_we_write():
    game, note = loaded(INN)
    assert note is None and labels(game) == ["Listen"]
    assert json.loads(game.save())["turns"] == json.loads(SAMPLE)["turns"]
    assert json.loads(ql(INN, 1, 1, 1, seed=7).save()) | {"seconds": 0} == json.loads(SAMPLE)


def test_a_game_that_uses_nothing_new_is_saved_as_version_1():
    assert json.loads(ql("start\n --> hall\nhall\n + Wait\n").save())["version"] == 1


def test_stable_names_are_part_of_the_format():
    quest = ql(INN).quest
    names = PointNames(quest, Program.of(quest).at(Place("", "talk")))
    assert list(names.calls.values()) == ["call 12301779"]
    assert [menu.names for menu in names.menus.values()] == [
        ["option ec3a3350", "option 91f58da8", "shared 7f6b2754", "option 09003804"],
        ["option 06b5ce3b", "mark light"],
    ]


@pytest.mark.parametrize(
    "pairs",
    [
        ("* Rain\n", "* Weather\n        @ was = Rain\n"),
        ("* Rain\n", "* Rain\n        @ id = rain\n"),
        ("* Tea for [pence]\n", "* Tea for [pence]\n        @ id = tea\n"),
        ("* Tea for [pence]\n", "* Coffee\n        @ was = Tea for [pence]\n"),
        ("pence", "coins", "@ max", "@ was = pence\n        @ max"),
        ("<-> talk", "<-> chat", "\ntalk\n", "\nchat\n    @ was = talk\n"),
        ("<-> gossip", "<-> news", "\ngossip\n", "\nnews\n    @ was = gossip\n"),
        ("-> topics", "-> again", "= topics\n", "= again\n        @ was = topics\n"),
        ("+ Listen\n", "+ Hark\n        @ was = Listen\n"),
        ("gossip\n    + Listen", "gossip\n    + A new menu\n    =\n    + Listen"),
    ],
)
def test_a_save_follows_an_edit(pairs):
    game, note = loaded(edited(INN, *pairs))
    assert note is None and game.scene.station in ("gossip", "news")
    again = questml.Game(game.quest)
    assert again.load(game.save()) is None and again.scene.position == game.scene.position
    assert game.choose(1).text.startswith("And?") and labels(game) == ["Eat", "Bye"]
    assert game.choose(2).text.startswith("You leave with 5 ")


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        (("+ Listen", "+ Hark"), 'the saved menu in "gossip" is gone. You are 1 move back, at "talk"'),
        (("<-> gossip", "Yes."), 'the saved call in "talk" is gone. You are 1 move back, at "talk"'),
        (("<-> talk\n        % pence = 1\n        $ host = Ada", "+ Wait"), 'You are 3 moves back, at "start"'),
    ],
)
def test_a_menu_or_a_call_that_is_gone_goes_back_and_says_so(pairs, cause):
    assert cause in loaded(edited(INN, *pairs))[1]


HOURS = "start\n = top\n + Dig\n  % gold += 5\n + Rest\n -> top\n"
HOURS += "clock\n <include><in station='start'/></include>\n % hour += 1\n"


def test_without_the_option_just_taken_the_menu_comes_back_and_nothing_is_counted_twice():
    source = edited(HOURS, "Dig", "Delve")
    game, note = loaded(source, ql(HOURS, 1, 1).save())
    for each in (game, loaded(source, game.save())[0]):
        assert note is None and each.variables == {"gold": 10, "hour": 3}
        each.choose(1)
        assert each.variables == {"gold": 15, "hour": 4}


def test_without_the_option_just_taken_a_plain_station_comes_back():
    source = "start\n + Go nroth\n  -> hall\nhall\n % n += 1\n --> start\n"
    game, note = loaded(edited(source, "nroth", "north"), ql(source, 1).save())
    assert (note, game.scene.station, game.variables) == (None, "hall", {"n": 1})


def test_a_rename_does_not_shift_an_equal_option():
    source = "start\n = top\n * Yes\n  _ one\n * Yes\n  _ two\n + No\n -> top\n"
    game, _ = loaded(source.replace("Yes\n", "Aye\n  @ was = Yes\n", 1), ql(source, 1, 2).save())
    assert labels(game) == ["Yes", "No"]


def test_a_declared_value_holds_until_play_changes_it():
    source = '"T", A\n % a = 1\n % b = 1\nstart\n % b += 1\n --> start\n'
    assert loaded(source.replace(" = 1", " = 7"), ql(source, 1).save())[0].variables == {"a": 7, "b": 3}


def test_a_number_that_a_reset_has_unset_gets_its_new_declaration():
    source = "start\n % n = 5\n  @ max = 5\n --> reset\nreset\n @ states = reset\n --> hall\nhall\n % n += 6\n"
    assert loaded('"T", A\n % n = 2\n  @ max = 7\n' + source, ql(source, 1, 1).save())[0].value("n") == 7


def test_a_former_name_may_be_used_anew_and_a_declared_one_be_unset():
    source = '"T", A\n % a = 1\n  @ was = b\n % c = 1\nstart\n % b = 9\n _ c = false\n --> hall\nhall\n Hi.\n'
    assert loaded(source, ql(source, 1).save())[0].variables == {"a": 1, "b": 9}


def test_stations_that_become_one_add_up_their_visits():
    text = ql("start\n --> a\na\n --> b\nb\n --> end\nend\n Bye.\n", 1, 1, 1).save()
    game, _ = loaded("start\n --> c\nc\n @ was = a | b\nend\n [visits(c)] of [visits(*)]\n", text)
    assert game.scene.text == "2 of 3"


NAMES = st.sampled_from([name for turn in json.loads(SAMPLE)["turns"] for name in turn["stop"]["menu"]])
NAMES |= st.sampled_from(["mark topics", "", *(call["at"] for call in json.loads(SAMPLE)["turns"][3]["stop"]["calls"])])
TO = st.sampled_from([["", "talk"], ["", "start"], ["no", "no"]])
POINTS = st.fixed_dictionaries({"to": TO}, optional={"at": NAMES, "menu": st.lists(NAMES), "within": st.booleans()})


@settings(max_examples=50)
@given(POINTS, st.lists(POINTS, max_size=2), st.booleans())
def test_a_save_with_muddled_points_loads_and_is_saved_again(point, calls, at_stop):
    save = json.loads(SAMPLE)
    (save["turns"][2]["stop"] if at_stop else save["turns"][2]).update(point, calls=calls)
    game, _ = loaded(INN, json.dumps(save))
    assert loaded(INN, game.save())[0].scene.station == game.scene.station


PLAIN = ["% n += {random 1, 6}", "_ s a", "_ s a = false", "_ s b", "{cycle a|b|c}", "{shuffle x|y|z} [n] [arg]"]


@st.composite
def steps(draw, later, depth=0):
    """Each is a line, or a menu as a list of options with their steps. Calls lead only to later stations."""
    lines = st.sampled_from([*PLAIN, *(f"<-> {each}\n  % arg = [n]" for each in later)])
    found = draw(st.lists(lines, max_size=2))
    if depth == 0 or (depth == 1 and draw(st.booleans())):
        words = draw(st.lists(st.sampled_from("ABCD"), min_size=1, max_size=3, unique=True))
        menu = [(f"{draw(st.sampled_from('+*'))} {word}{depth}", draw(steps(later, depth + 1))) for word in words]
        found += [
            [*menu, ("+ Pass", []), *[("+> shared", [])] * draw(st.booleans())],
            *draw(st.lists(lines, max_size=1)),
        ]
    return found


QUESTS = st.fixed_dictionaries({"start": steps(["a", "b"]), "a": steps(["b"]), "b": steps([])})


def lines_of(body, chance, indent=" "):
    for step in body:
        if isinstance(step, str):
            yield from (indent + line for line in step.split("\n"))
            continue
        if chance:
            step = chance.sample([*step, ("+ New", ["_ new"])], len(step) + 1)
            yield f"{indent}New words."
        for head, inner in step:
            yield indent + head
            yield from lines_of(inner, chance, indent + " ")


def source_of(quest, chance=None):
    """With `chance`, it has more options, text and stations, in another order."""
    ends = {"start": " -> top", "a": " <-", "b": " <-"}
    stations = ["\n".join([name, " = top", *lines_of(body, chance), ends[name]]) for name, body in quest.items()]
    stations += ["shared\n * Eat\n  + Chew\n  + Gulp\n + Sip\n  % n += 1"]
    if chance:
        stations = chance.sample([*stations, "new\n Nothing."], len(stations) + 1)
    return '"T", A\n % n = 1\n  @ max = 40\n' + "\n".join(stations) + "\n"


def walked(quest, picks):
    game = ql(source_of(quest), seed=len(picks))
    for pick in picks:
        game.choose(pick % len(game.scene.choices) + 1)
    return game


PICKS = st.lists(st.integers(0, 11), max_size=25)


@settings(max_examples=40)
@given(QUESTS, PICKS)
def test_a_loaded_game_is_the_same_game_all_the_way_back(quest, picks):
    game = walked(quest, picks)
    again = questml.Game(game.quest)
    assert again.load(game.save()) is None
    for _ in picks:
        assert again.choose(1).position == game.choose(1).position
        assert again.undo().position == game.undo().position
        assert again.undo().text == game.undo().text
    assert not again.can_undo


@settings(max_examples=40)
@given(QUESTS, PICKS, PICKS, st.randoms(use_true_random=False))
def test_adding_and_reordering_changes_nothing_for_a_save(quest, picks, more, chance):
    game = walked(quest, picks)
    again, note = loaded(source_of(quest, chance), game.save())
    assert note is None
    for pick in [*more, 0]:
        assert again.scene.position.memory() == game.scene.position.memory()
        assert again.scene.station == game.scene.station and set(labels(again)) - {"New"} == set(labels(game))
        label = sorted(labels(game))[pick % len(game.scene.choices)]
        for each in (game, again):
            each.choose(labels(each).index(label) + 1)


def test_a_late_move_saves_no_more_than_an_early_one():
    source = "start\n = top\n % n += 1\n _ v[n]\n + On\n -> top\n"
    turns = json.loads(ql(source, *[1] * 500).save())["turns"]
    assert len(json.dumps(turns[-1])) < len(json.dumps(turns[10])) + 10


def test_an_autosave_is_written_anew_when_its_version_rises(tmp_path):
    game = Playthrough(ql("start\n --> hall\nhall\n + Wait\n").quest, traced=False, keeps_time=False)
    game.begin(SeededDice(1), {}, None)
    (autosave := Autosave(tmp_path / "game.save")).update(game)
    game.choose(1)
    autosave.update(game)
    assert json.loads(autosave.path.read_text(encoding="utf-8"))["version"] == 2
