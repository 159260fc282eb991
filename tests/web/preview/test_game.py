"""The game outlasts edits."""

from questml import loads
from questml.walks.witness import Move, Witness
from questml.web.preview.game import PreviewGame
from tests.web.preview.samples import FAIR

DICE = "start\n    + Roll\n        Got {random 1, 6}.\n    + Draw\n        Drew {random 10, 20}.\n    -> start\n"


def played(text, *numbers, rolls=()):
    game = PreviewGame()
    game.play(loads(text), Witness(tuple(map(Move, numbers)), rolls))
    return game


def text(game):
    return game.game.scene.text


def test_an_edit_keeps_the_moves_and_the_dice_though_it_adds_a_choice_and_a_die():
    game = played(FAIR, 1)
    score = game.game.variables["score"]
    edited = FAIR.replace("    * Throw", "    % luck = {random 1, 6}\n    + Wait\n    * Throw")
    game.follow(loads(edited.replace("You score", "You win")))
    assert (game.note, game.at) == (None, 1)
    assert f"You win {score:.0f}." in text(game)


def test_moves_that_a_half_written_save_loses_come_back_with_the_next():
    game = played(FAIR, 1, 1)
    score = game.game.variables["score"]
    game.follow(loads(FAIR[: FAIR.index("    + Have")]))
    assert "replayed 1 of 2 moves" in game.note.message
    game.follow(loads("start\n    -> nowhere\n"))
    assert "turns" not in game.as_message()
    game.follow(loads(FAIR))
    assert (game.note, game.game.scene.station, game.game.variables["score"]) == (None, "fortune", score)


def test_later_moves_stay_until_another_is_made():
    game = played(FAIR, 1, 1)
    game.step_to(0)
    game.follow(loads(FAIR))
    game.choose(Move(1))
    assert (game.at, len(game.history)) == (1, 3)
    game.choose(Move(2))
    assert [each.label for each in game.history] == ["", "Throw a ball", "Go back"]


def test_the_rolls_of_a_way_do_not_fall_on_other_moves():
    game = played(DICE, 1, 1, rolls=(3, 4))
    assert "Got 4." in text(game)
    game.step_to(0)
    game.choose(Move(2))
    assert game.note is None and "Drew" in text(game)


def test_a_move_that_failed_is_tried_after_each_edit_with_its_rolls():
    source = "start\n    + Go\n        -> prize ? {random 1, 1000000} = 77\n        Missed.\n"
    game = played(source, 1, rolls=(77,))
    game.choose(Move(1))
    game.follow(loads(source))
    assert 'no station "prize"' in game.note.message and game.as_message()["failed"] == "Go"
    game.follow(loads(f"{source}prize\n    Won.\n"))
    assert (game.note, text(game)) == (None, "Won.")


def test_a_way_to_a_failure_at_the_start_keeps_its_rolls():
    source = "start\n    -> prize ? {random 1, 1000000} = 77\n"
    game = played(source, rolls=(77,))
    assert game.game is None and game.note.location.line == 2
    game.follow(loads(f"{source}prize\n    Won.\n"))
    assert text(game) == "Won."


def test_a_hidden_choice_of_ink_shows_its_check_as_written():
    game = PreviewGame()
    source = "VAR gold = 1\n* (buy) {gold > 2} {not buy} [Buy {gold}]\n* [Go]\n- -> END\n"
    game.play(loads(source, "ink"), Witness())
    assert game.as_message()["facts"]["Hidden choices"][0]["remark"] == "needs {gold > 2} {not buy} (line 2); gold is 1"
