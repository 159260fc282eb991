"""Hidden choices, and replaying after an edit."""

import pytest

import questml
from questml.debugging import inspecting
from questml.terminal.keeping import Keeper
from questml.terminal.session import Session, Settings
from questml.terminal.watching import Watcher
from tests.playing import ABOUT


def watched(path, *moves, **settings):
    session = Session(questml.load(path), Settings(**settings), Keeper(path), Watcher(path))
    session.begin()
    for move in moves:
        session.move(move)
    return session


def edited(session, path, *replacements):
    text = path.read_text()
    for old, new in replacements:
        text = text.replace(old, new)
    path.write_text(text)
    session.reload()
    return session.game.scene.text


def test_each_hidden_choice_names_its_check_as_written(write):
    stations = """<station id="start"><choice station="a" check="false">Dropped</choice><choose station="a"/></station>
        <station id="a"><choice station="a"
            check="[n] &gt; 1">Own</choice>
        <text check='[lit]'><choice station="a">In <emphasis>text</emphasis></choice></text>
        <if check="[x]"><choice station="a">First</choice></if>
        <if check="true"><choice station="a">Shown</choice></if>
        <else><choice station="a"/></else></station>"""
    game = watched(write("a.qml", f"<quest>{ABOUT}{stations}</quest>")).game
    assert [fact[:2] for fact in inspecting.report(game)["Hidden choices"]] == [
        ("Own", "needs [n] > 1 (line 2)"),
        ("In text", "needs [lit] (line 4)"),
        ("First", "needs [x] (line 5)"),
        ("--> a", "only without true (line 6)"),
    ]


@pytest.mark.parametrize(
    "replacement",
    [
        ("Go in", "Enter"),
        ("hall", "lobby"),
        ("    --> hall\n        Go in", "    --> home\n    --> hall\n        Go in"),
    ],
)
def test_replay_follows_a_choice_that_is_reworded_renamed_or_moved(cave, replacement):
    session = watched(cave, 1, 1)
    before = session.game.scene.text
    assert edited(session, cave, replacement) == before.replace(*replacement)


def test_replay_stops_where_a_choice_is_gone(cave):
    session = watched(cave, 1, 1)
    assert "Gold: 4" in edited(session, cave, ("    --> hall\n        Walk on\n", ""))
    assert session.notices[0].message == '"Walk on" is no longer on offer (replayed 1 of 2 moves)'


def test_replay_repeats_what_the_author_did_and_a_loaded_game(cave):
    session = watched(cave, assignments=["gold=20"], start="hall")
    session.assign("lamp")
    session.move(1)
    session.save("here")
    session.load_named("here")
    assert "Gold: 24" in edited(session, cave, ("[gold] + 1", "[gold] + 2"))
    assert session.game.value("lamp") is True


def test_a_chapter_is_watched_once_it_is_played(write):
    main, chapter = write("a.ql", "start\n --> b:x\n"), write("b.ql", "x\n ---\n  Old\n")
    session = watched(main, 1)
    assert edited(session, chapter, ("Old", "Newer")) == "Newer"
    assert [session.watcher.changed() for _ in range(3)] == [False, True, False]


def test_the_choices_of_an_include_that_a_check_keeps_out_are_hidden(write):
    includes = "dog\n +++ ? [dog]\n  *\n --> start\n  Pat\ncat\n +++\n  st* ? [cat]\n --> start\n  Feed\n"
    game = watched(write("a.ql", f"start\n --> start\n{includes}")).game
    assert [fact[:2] for fact in inspecting.report(game)["Hidden choices"]] == [
        ("Pat", "needs [dog] (line 4)"),
        ("Feed", "needs [cat] (line 10)"),
    ]


def noticed(watcher):
    return [watcher.changed() for _ in range(3)] == [False, True, False]


def test_a_chapter_that_is_written_during_play_is_noticed(write):
    session = watched(write("a.ql", "start\n --> b:x\n"))
    assert not session.attempt(session.move, 1)
    write("b.ql", "x\n ---\n  New\n")
    assert noticed(session.watcher)
    session.reload()
    assert session.attempt(session.move, 1)


def test_the_earlier_chapters_of_a_loaded_game_are_watched(write):
    main, chapter = write("a.ql", "start\n --> b:x\n"), write("b.ql", "x\n --> a:start\n")
    watched(main, 1, 1).save("back")
    session = watched(main)
    session.load_named("back")
    chapter.write_text("x\n _ lit\n --> a:start\n")
    assert noticed(session.watcher)


def test_a_file_that_an_editor_replaces_is_noticed_and_a_fault_ends_the_good_news(cave, write):
    session = watched(cave, 1)
    session.reload()
    write("draft", "start\n % x = (\n").replace(cave)
    assert noticed(session.watcher)
    session.reload()
    assert session.file_faults and not session.notices
