"""From a sentence to its line, from a line to a way there, and from coverage to lines."""

import pytest

from questml import load, loads
from questml.diagnostics import QuestError
from questml.web.preview.game import PreviewGame
from questml.web.preview.lines import Unreached, line_of_sentence
from questml.web.preview.way_to_line import way_to
from tests.web.preview.samples import FAIR, line_with
from tests.web.preview.test_game import played


@pytest.mark.parametrize(
    ("moves", "sentence", "words"),
    [
        ((), "The gates are open.", "The gates"),
        ((), "behind the tents.", "somewhere behind"),
        ((1,), "You score 12.", "You score"),
        ((1,), "Canvas flaps.", "Canvas"),
    ],
)
def test_a_sentence_leads_to_its_line(moves, sentence, words):
    assert line_of_sentence(played(FAIR, *moves).game.scene, sentence).line == line_with(words)


def test_of_two_equal_sentences_it_is_the_one_that_ran():
    scene = played("start\n    ? [a]\n        Hello.\n    ...\n        Hello.\n").game.scene
    assert line_of_sentence(scene, "Hello.").line == 5


def test_what_was_missed_is_marked_to_its_last_line_and_listed_once():
    source = "start\n    {first One.|Two.}\n    === Done\nattic\n    Dust\n    and moths.\n\n    // Later\n    + Go\n"
    quest = loads(source)
    missed = [("part", 2), ("station", 4), ("text", 5), ("option", 9)]
    found = Unreached(quest, [(kind, quest.main.source.name, line) for kind, line in missed])
    assert {at.line: is_whole for at, is_whole in found.lines.items()} == {2: False, 4: True, 5: True, 6: True, 9: True}
    assert [words for words, _ in found.outermost] == ["1 of the 2 parts in this line", 'station "attic"']
    assert found.stations == ["attic"]


def scene_at(path, file, line):
    game = PreviewGame()
    game.play(load(path), way_to(path, str(file), line)[0].witness)
    return game.game.scene


def test_the_way_to_a_line_makes_its_check_hold(write):
    source = "start\n    + Work\n        % gold += {random 1, 2}\n    --- ? [gold] = 5\n        Rich.\n    -> start\n"
    path = write("a.ql", source)
    assert "Rich." in scene_at(path, path, 5).text


def test_the_way_to_a_line_of_a_chapter_and_to_an_option(write):
    cellar = write("cellar.ql", "stairs\n    Dark.\n    + Light\n        Bright.\n    + Wait\n        Darker.\n")
    path = write("a.ql", "start\n    + Down\n        -> cellar:stairs\n")
    assert [scene_at(path, cellar, line).text for line in (1, 5)] == ["Dark.", "Darker."]


def test_the_way_to_an_included_line_of_ink_with_several_steps(write):
    lamp = write("lamp.ink", "=== lamp ===\n* [Light]\n    {oil: Bright. -> END | Dark. -> END}\n\n")
    path = write("a.ink", "INCLUDE lamp.ink\nVAR oil = false\n* [Stay] -> END\n* [Go] -> lamp\n")
    assert scene_at(path, lamp, 3).text == "Dark."
    assert way_to(path, str(lamp), 4)[1] == 3


def test_the_way_to_a_mark_that_only_a_jump_leads_to(write):
    path = write("a.ql", "start\n    + Jump\n        -> later\n    === Done\n\n    = later\n    Landed.\n")
    assert scene_at(path, path, 6).text == "Landed."


def test_there_may_be_no_way(write):
    path = write("a.ql", FAIR)
    assert way_to(path, str(path), line_with("It follows"))[0][:2] == (None, True)
    with pytest.raises(QuestError, match="is a screen"):
        way_to(path, str(path), line_with("It holds"))
