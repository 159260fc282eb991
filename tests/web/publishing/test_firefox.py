"""A published page in Firefox: playing, saving and a frame. One test starts it once, however tests are shared out."""

import shutil

import pytest

import questml
from questml.files.folders import bundled
from tests.web.conftest import need
from tests.web.publishing.firefox import ENTER, eventually, running_firefox
from tests.web.publishing.samples import LOOP, a_way_to_an_ending


@pytest.fixture
def firefox(tmp_path_factory):
    program = need(shutil.which("firefox-esr") or shutil.which("firefox"), "firefox is not on PATH")
    with running_firefox(program, tmp_path_factory.mktemp("profile")) as firefox:
        yield firefox


def test_it_plays_saves_and_scrolls(firefox, publish, write, host):
    publish(path := bundled("quests") / "ebb.ql")
    play_to_an_ending(firefox, questml.load(path), f"{host}/story.html#seed=5")
    write("host.html", "<iframe scrolling=no src=story.html width=640 height=360></iframe>")
    scroll_in_a_frame(firefox, f"{host}/host.html")
    save_and_load(firefox, publish(LOOP).as_uri())
    assert firefox.errors == []


def play_to_an_ending(firefox, quest, url):
    game, moves = questml.Game(quest, seed=5), a_way_to_an_ending(quest, 5)
    firefox.open(url)
    firefox.press("Start")
    for count, move in enumerate(moves):
        if count == len(moves) // 2:
            firefox.open(url)
            firefox.press("Continue")
        assert firefox.text().split() == game.scene.text.split()
        firefox.evaluate(f"document.querySelectorAll('article button')[{move}].click()")
        game.choose(move + 1)
    assert firefox.text(".end") == "The End"


def scroll_in_a_frame(firefox, url):
    firefox.open(url)
    firefox.evaluate("document.querySelectorAll('.title-page button')[1].click()")
    in_sight = "document.querySelector('.choices').getBoundingClientRect().bottom <= 360"
    assert not firefox.evaluate(in_sight)
    eventually(lambda: firefox.turn_wheel() or firefox.evaluate(in_sight))


def save_and_load(firefox, url):
    firefox.open(url)
    firefox.press("Start", "Again", "Again", "Undo", "Saves")
    firefox.type(f"one{ENTER}")
    firefox.press("Close")
    firefox.press("Again", clicks=2)
    assert firefox.text() == "Visit 2"
    firefox.press("Restart")
    firefox.open(url)
    for name, scene in (("one", "Visit 1"), ("Visit 2", "Visit 2")):
        firefox.press("Saves", f"Load: {name}")
        assert firefox.text() == scene
