"""Greyed choices, screens, achievements, titled endings and calls, in each player and in the library."""

import io
import json
import sys

import pytest

from questml import Game, MoveError, load, loads
from questml.cli import main
from questml.debugging import inspecting
from questml.terminal.session import Session, Settings
from questml.terminal.watching import Watcher

POST = """\
"The Post", A. Writer
    % coins = 3
    _ knows sender = false
        @ achievement = Learn who wrote.
    _ has lamp = false
        @ label = a Brass Lamp

start
    She looks up.
    = topics
    * Who sent it?
        "Her son."
        _ knows sender
        -> topics
    * Buy the lamp
        @ needs = [coins] >= 4
        @ hint = It costs fourpence.
        _ has lamp
        -> topics
    * Why? ? [knows sender]
        -> topics
    + Leave
    <-> fen:fight
        $ foe = goose
    === Delivered

stats
    @ screen = Stats
    % coins += 100
    Purse [coins], with {list 'has', 'nothing'}.
"""
FEN = """\
fight
    A [foe] comes.
    + Stand
        It rolls {random 1, 6}.
    <-

omen
    @ screen = Omen
    The die says {random 1, 6}.
"""


@pytest.fixture
def post(write):
    write("fen.ql", FEN)
    return write("post.ql", POST)


@pytest.fixture
def piped(monkeypatch, capsys):
    def piped(*arguments, lines):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        assert main(["play", *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return piped


def begun(path, **settings):
    session = Session(load(path), Settings(debug=True, **settings), watcher=Watcher(path))
    session.begin()
    return session


def panel(session, heading):
    return [f"{fact.text}: {fact.remark}" for fact in inspecting.report(session.game).get(heading, ())]


def test_a_screen_changes_nothing(post):
    game = Game(load(post), rolls=[5])
    before = game.save()
    assert game.screens == ("Stats", "Omen")
    assert [game.screen("stats").text for _ in "12"] == ["Purse 103, with nothing."] * 2
    assert game.screen("Omen").text == "The die says 5."
    assert game.save() == before and game.variables == {"coins": 3}
    game.choose(2)
    assert game.choose(1).text == "It rolls 5."
    assert game.screen("Omen").text.startswith("The die says")  # The rolls are used up.
    with pytest.raises(MoveError, match='did you mean "Stats"'):
        game.screen("Stat")


def test_other_chapters_are_read_only_when_a_screen_needs_them(post, write):
    game = Game(load(post))
    game.screen("Stats")
    write("fen.ql", FEN.replace("Omen", "Sign"))
    assert game.screens == ("Stats", "Sign")


def test_a_broken_chapter_does_not_hide_the_other_screens(post, write):
    write("fen.ql", "fight\n    ->door\n")
    assert Game(load(post)).screens == ("Stats",)


def test_a_choice_inside_text_is_plain_text_where_nothing_is_offered():
    text = '<text>Go <choice station="start">on</choice></text>'
    game = Game(
        loads(f'<quest><about><title/><author/></about><station id="start" screen="S">{text}</station></quest>')
    )
    assert [(span.text, span.choice) for span in game.screen("S").blocks[0].spans] == [("Go ", None), ("on", None)]


def test_achievements_and_labels_in_the_library(post):
    game = Game(load(post))
    assert game.achievements == ()
    game.choose(1)
    assert game.achievements == ("Learn who wrote.",)
    assert game.variables == {"coins": 3, "knows sender": True}
    german = loads("\"T\", A\n    @ language = german\nstart\n    _ hat a\n    _ hat b\n    {list 'hat'}\n")
    assert Game(german).scene.text == "a und b"


@pytest.mark.parametrize("flags", [(), ("--debug",)])
def test_json(post, piped, flags):
    out = piped(post, "--json", *flags, lines=["screen Stats", "2", "1"])
    first, stats, fight, last = map(json.loads, out.splitlines())
    assert [choice["label"] for choice in first["choices"]] == ["Who sent it?", "Leave"]
    assert first["disabled"] == [{"label": "Buy the lamp", "hint": "It costs fourpence."}] and "ending" not in first
    assert (stats["text"], stats["choices"], stats["ended"]) == ("Purse 103, with nothing.", [], False)
    assert (fight["station"], last["ending"], last["disabled"]) == ("fen:fight", "Delivered", [])


def test_piped_text(post, piped):
    out = piped(post, lines=["screen Stats", "2", "1"])
    assert "1. Who sent it?\n-  Buy the lamp (not available: It costs fourpence.)\n2. Leave" in out
    assert "Purse 103" in out and out.count("The End") == 1 and "The End: Delivered" in out


def test_an_achievement_is_announced_once_and_listed_in_later_games(plain, post, write):
    out = plain(post, lines=["1", "undo", "1", "save a", "restart", "load a", "stats", "screen omen", "2", "1"])
    assert out.count("Achievement: Learn who wrote.") == 1 and "Achievements" not in out
    assert "Purse 103" in out and "The die says" in out
    write(
        "post.ql", POST.replace("knows sender", "knows all").replace("@ achi", "@ was = knows sender\n        @ achi")
    )
    out = plain(post, lines=["no", "1"])
    assert "Achievements, 1 of 1: Learn who wrote. Endings found: Delivered" in out and "Achievement:" not in out
    assert "Achievement" not in plain(post, "--no-save", "--load", "a")


def test_the_full_screen(screen, post):
    shown = screen(post).shows("Begin").press("\r")
    shown.shows("1 Who sent it? - Buy the lamp (It costs fourpence.) 2 Leave", "i Stats, Omen")
    shown.press("i").shows("Look at which?").press("1").shows("Purse 103").press("i").shows("She looks up.")
    shown.press("1").shows("Achievement: Learn who wrote.")
    shown.press("2").shows("A goose comes.").press("1").shows("The End ── Delivered").press("q").ended()
    screen(post).shows("Achievements, 1 of 1 · Learn who wrote.", "Endings found · Delivered")


def test_the_panel_says_why_and_shows_the_calls(post):
    session = begun(post)
    greyed = "Buy the lamp: greyed, needs [coins] >= 4 (line 15)"
    assert panel(session, "Hidden choices") == [greyed, "Why?: needs [knows sender] (line 20)"]
    assert panel(session, "Variables") == ["coins = 3: "]
    session.move(1)
    assert panel(session, "Hidden choices") == ["Who sent it?: used up", greyed]
    assert inspecting.evaluate("[visits(topics)]", session.quest, session.game.scene.position).endswith("is 2")
    session.move(2)
    assert panel(session, "Calls in progress") == ["<-> from start: post.ql:23"]
    assert panel(session, "Variables") == ['foe = "goose": (new)', "coins = 3: ", "knows sender: "]


def test_an_argument_is_not_set_after_the_return(write):
    session = begun(write("a.ql", "start\n    <-> b\n        $ foe = goose\n    + End\nb\n    + Run\n    <-\n"))
    session.move(1)
    assert panel(session, "Variables") == ['foe is not set: (was "goose")']


def test_a_used_up_choice_outside_a_menu(write):
    session = begun(write("a.ql", "start\n    --> start\n        @ once = true\n        Knock\n    --> start\n"))
    session.move(1)
    assert panel(session, "Hidden choices") == ["Knock: used up"]


def test_setting_and_going_keep_declared_values_and_calls(post):
    session = begun(post, start="start.topics", assignments=["coins = [coins] + 1"])
    assert session.game.scene.text == "" and session.game.value("coins") == 4
    session.move(2)
    assert "a Brass Lamp" in session.game.screen("Stats").text
    session.move(2)
    session.assign("foe = swan")
    assert "A swan comes." in session.game.scene.text
    session.move(1)
    assert session.game.scene.ending == "Delivered"


def test_setting_at_the_first_scene_keeps_the_other_declared_values(post):
    session = begun(post)
    session.assign("has lamp")
    assert session.game.variables == {"coins": 3, "has lamp": True}


def test_the_panel_names_the_marks_that_were_passed(write):
    session = begun(write("a.ql", "start\n    = talk\n    + Go\n"))
    assert panel(session, "Station")[1].startswith("passed the mark talk: ")


def test_replay_follows_reworded_options_and_marks(post, write):
    session = begun(post)
    session.move(1)
    session.go_to("topics")
    session.move(2)
    write("post.ql", POST.replace("Who sent it?", "Who wrote?").replace("She looks up.", "She sighs.\n    % x = 1"))
    session.reload()
    assert session.game.scene.station == "fen:fight" and session.game.value("knows sender")
    write("post.ql", POST.replace("* Who sent it?", "* Rain?\n    * Snow?"))
    session.reload()
    assert '"Who sent it?" is no longer on offer' in session.notices[0].message
