from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import questml
from questml.files.source import source_from_text
from questml.testing import playthroughs
from questml.walks.replaying import check_walk, follow, replay, updated
from questml.walks.rules import Rules
from questml.walks.walk_format import load_walk, read_walk, walk_of_game, walk_of_witness, write_walk
from questml.walks.witness import Move, Witness
from tests.walks.quests import MARKET, ql

SAMPLE = Path(__file__).parent / "samples" / "market-version-1.walk"
WISH = Witness((Move(1), Move(2), Move(1, "rain")), (4,))
TWINS = "start\n    --> left\n    --> right\n    --> right\n        _ second\nleft\nright\n"


def read(text):
    return read_walk(source_from_text(text, "a.walk"))


def recorded(witness=WISH, quest=MARKET):
    return read(write_walk(walk_of_witness(ql(quest), witness)))


def failures(walk, text):
    quest = ql(text)
    return list(check_walk(quest, walk, follow(quest, walk), Rules()))


def test_the_sample_of_version_1_passes_and_is_written_back_as_it_is():
    walk = load_walk(SAMPLE)
    assert replay(ql(MARKET), walk).as_json() == {"moves": ["1", "2", "1 a\tpony", "1", "3"], "rolls": [5]}
    assert failures(walk, MARKET) == []
    assert write_walk(walk) == SAMPLE.read_text("utf-8")


def test_the_sample_of_version_2_passes_and_is_written_back_as_it_is():
    sample = SAMPLE.with_name("market-version-2.walk")
    walk = load_walk(sample)
    assert failures(walk, MARKET) == []
    assert write_walk(walk) == sample.read_text("utf-8")
    assert walk[1].can_end.line == 16


@pytest.mark.parametrize("line", ["dice 6", "choices 2", "can go", "rule reach home", "rule"])
def test_a_wrong_line_of_version_2_is_refused(line):
    with pytest.raises(questml.ReadError) as raised:
        read(f"questml walk 2\n{line}\n")
    assert raised.value.location.line == 2


@settings(max_examples=40)
@given(playthroughs(ql(MARKET), max_moves=12))
def test_any_game_comes_back_from_its_walk(game):
    walk = read(game.walk())
    assert replay(game.quest, walk).as_json() == {"moves": list(game.moves), "rolls": list(game.rolls)}
    assert failures(walk, MARKET) == []


@settings(max_examples=60)
@given(st.text(max_size=8).map(str.strip))
def test_any_typed_text_comes_back(typed):
    witness = Witness((Move(2), Move(1, typed)), (1,))
    assert replay(ql(MARKET), recorded(witness)) == witness
    assert failures(recorded(witness), MARKET) == []


def test_a_game_is_recorded_without_the_moves_that_were_undone():
    game = questml.Game(ql(MARKET), rolls=[4])
    game.choose(3)
    game.undo()
    game.choose(1), game.choose(2), game.answer(1, " rain ")
    assert walk_of_game(game.snapshot()) == walk_of_witness(game.quest, WISH)


def test_what_a_running_clock_showed_is_not_recorded():
    game = questml.Game(ql("start\n    ---\n        [qmlSeconds]\n"), clock=lambda: questml.Moment(5))
    assert walk_of_game(game.snapshot())[0].text is None


def test_choices_with_one_label_are_told_apart():
    names = [recorded(Witness((Move(number),)), TWINS)[1].choice for number in (1, 2, 3)]
    assert names == ["Continue --> left", "Continue --> right (1)", "Continue --> right (2)"]
    assert [replay(ql(TWINS), read(f"choose {name}")).moves[0].number for name in names] == [1, 2, 3]
    with pytest.raises(questml.MoveError, match='say which, as in "Continue --> left"'):
        replay(ql(TWINS), read("choose Continue"))


def test_reordering_choices_breaks_nothing():
    home = "    --> home\n        Go home\n"
    reordered = MARKET.replace(home, "").replace("    --> stall ?", f"{home}    --> stall ?")
    assert failures(recorded(), reordered) == []
    assert [move.number for move in replay(ql(reordered), recorded()).moves] == [2, 3, 1]


def test_changed_text_is_shown_as_a_diff_at_its_line():
    (failure,) = failures(recorded(), MARKET.replace("Your luck is", "Luck:"))
    assert failure.location.source.line(failure.location.line) == "choose Make a wish"
    assert failure.details[1:3] == ("- | Your luck is 4.", "+ | Luck: 4.")


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("Make a wish", "Toss a coin in", 'no choice "Make a wish" at "stall", only "Buy a pear", "Toss'),
        ("{random 1, 6}", "{random 1, 3}", '"roll 4" does not fit the dice of this turn, which show 1 to 3'),
        ("= [coins] - 3", "= [coins] - {random 2, 3}", 'a line "roll" is missing'),
        ("==> echo\n        @ name = wish", "--> echo", "takes no typed text"),
    ],
)
def test_a_walk_that_no_longer_fits_says_why_and_can_be_updated(before, after, words):
    edited, walk = MARKET.replace(before, after), recorded()
    assert words in failures(walk, edited)[-1].message
    fitted = read(write_walk(updated(walk, follow(ql(edited), walk))))
    assert (len(fitted), failures(fitted, edited)) == (4, [])


@pytest.mark.parametrize("target", ["vault", "Vault", "cellar:vault"])
def test_a_reworded_choice_is_followed_by_its_target_in_any_chapter(write, target):
    write("cellar.ql", f"stairs\n    --> stairs\n        Wait\n    --> {target}\n        Descend\nvault\n")
    quest = questml.load(write("house.ql", "start\n    ->> cellar:stairs\n"))
    walk = read("choose Go down\nat cellar:vault\n")
    assert [entry.choice for entry in updated(walk, follow(quest, walk))] == [None, "Descend"]


def test_an_update_keeps_comments_and_expectations_and_adds_no_text():
    walk = read("// Pears.\nchoose Buy a pear\n| Old.\nexpect [coins] = 5\n// Leave.\nchoose Go home\n")
    lines = write_walk(updated(walk, follow(ql(MARKET), walk))).split("\n")
    assert [line.strip() for line in lines[1:] if line] == [
        *("// Pears.", "choose Buy a pear", "| You have 4 coins.", "expect [coins] = 5", "// Leave.", "choose Go home")
    ]


def test_an_update_does_not_accept_a_failed_turn():
    broken, walk = MARKET.replace("fountain\n    %", "well\n    %"), recorded()
    assert updated(walk, follow(ql(broken), walk)) == walk
    assert [failure.kind for failure in failures(walk, broken)] == ["error"]


def test_a_false_expectation_shows_the_value():
    (failure,) = failures(read("choose Buy a pear\n  expect [coins] = 5\n"), MARKET)
    assert (failure.location.line, failure.details) == (2, ("[coins] is 4",))


def test_a_move_that_is_only_tried_may_be_gone():
    assert failures(read("try Buy a pear\n" * 5), MARKET) == []
    assert failures(read("choose Buy a pear\n" * 5), MARKET)[0].location.line == 4


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("chose Go", 'did you mean "choose"'),
        ("roll six", "whole numbers"),
        ("type hi", "below the"),
        ("at", "missing"),
        ("end home", "stands alone"),
        ("at stall\nat home", "one station"),
        ("offer Go home\nend", 'is no "end"'),
        ("end\noffer Go home", "nothing is on offer"),
    ],
)
def test_a_faulty_line_is_refused(line, words):
    with pytest.raises(questml.ReadError, match=words) as refusal:
        read(f"questml walk 1\n{line}\n")
    assert refusal.value.line == 2 + line.count("\n")
