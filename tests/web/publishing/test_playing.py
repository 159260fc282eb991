"""A published page in Chromium: moves, saves and the keyboard."""

import functools
import http.server
import random
import threading

import pytest

import questml
from questml.files.folders import bundled
from tests.web.publishing.samples import LOOP, bitmap

BLOCKED = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('no', 'SecurityError'); }})"
FULL = "for (let n = 1 << 22; n; ) try { localStorage[localStorage.length] = 'x'.repeat(n); } catch { n >>= 1; }"


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def text_of(page):
    return page.locator(".scene").inner_text()


def a_way_to_an_ending(quest, seed):
    for attempt in range(200):
        game, chance, moves = questml.Game(quest, seed=seed), random.Random(attempt), []
        while not game.scene.ended and len(moves) < 40:
            moves.append(chance.choice([at for at, offer in enumerate(game.scene.choices) if not offer.input]))
            game.choose(moves[-1] + 1)
        if game.scene.ended and len(moves) > 15:
            return moves
    raise AssertionError("no walk came to an ending")


def test_the_large_quest_is_played_to_an_ending_across_a_reload(publish, visitor, axe):
    path = bundled("quests") / "ebb.ql"
    quest = questml.load(path)
    game, moves = questml.Game(quest, seed=5), a_way_to_an_ending(quest, 5)
    page = visitor.open(publish(path).as_uri() + "#seed=5")
    press(page, "Start")
    for count, move in enumerate(moves):
        if count == len(moves) // 2:
            page.reload()
            press(page, "Continue")
            assert axe(page) == []
        assert text_of(page).split() == game.scene.text.split()
        page.locator("article button").nth(move).dispatch_event("click")
        game.choose(move + 1)
    assert page.inner_text("article").split() == [*game.scene.text.split(), "The", "End"]
    assert all(url.startswith("file:") for url in visitor.requests)


def test_undo_restart_and_named_saves(publish, visitor, axe):
    page = visitor.open(publish(LOOP))
    press(page, "Start")
    assert page.get_by_role("button", name="Undo").is_disabled()
    press(page, "Again", "Again", "Undo", "Saves")
    page.get_by_label("Name of a new save").fill("<b>one</b>")
    press(page, "Save", "Save")
    assert axe(page) == []
    press(page, "Close", "Again", "Again", "Restart")
    assert text_of(page) == "Visit 0"
    page.reload()
    press(page, "Restart", "Saves", "Load: The game before this one")
    assert text_of(page) == "Visit 3"
    press(page, "Saves", "Delete: <b>one</b>", "Delete for good?: <b>one</b>")
    assert page.locator("dialog li span").all_inner_texts() == ["The game before this one", "<b>one</b> (2)"]
    press(page, "Load: <b>one</b> (2)")
    assert (text_of(page), page.evaluate("document.activeElement.tagName")) == ("Visit 1", "ARTICLE")


def test_a_save_goes_to_the_terminal_and_back(publish, visitor, write):
    page = visitor.open(publish(LOOP))
    press(page, "Start", "Again", "Saves")
    with page.expect_download() as download:
        press(page, "Save to a file")
    game = questml.Game(questml.load("story.qml"))
    game.load(download.value.path().read_text(encoding="utf-8"))
    assert game.choose(1).text == "Visit 2"
    page.set_input_files("[type=file]", write("other.json", "[]"))
    page.get_by_text("That save is damaged").wait_for()
    page.set_input_files("[type=file]", write("save.json", game.save().encode("utf-16")))
    page.get_by_text("Visit 2").wait_for()


def test_an_autosave_outlasts_an_edit(publish, visitor):
    page = visitor.open(publish("<station id='start'><choice station='old'>On</choice></station><station id='old'/>"))
    press(page, "Start", "On")
    publish(LOOP)
    page.reload()
    press(page, "Continue")
    assert text_of(page) == "Visit 0"
    assert "has changed" in page.inner_text("[role=alert]")


def test_a_save_of_another_story_leaves_the_game_as_it_is(publish, visitor, write):
    other = questml.Game(questml.load(bundled("quests") / "halt.qml"))
    other.choose(1)
    page = visitor.open(publish(LOOP))
    press(page, "Start", "Again", "Saves")
    page.set_input_files("[type=file]", write("other.json", other.save()))
    page.get_by_text("does not fit this story").wait_for()
    assert text_of(page) == "Visit 1"


@pytest.mark.parametrize("before", [BLOCKED, FULL], ids=["blocked", "full"])
def test_it_plays_without_storage_and_says_so(publish, visitor, before):
    page = visitor.open(publish(LOOP), before=before)
    press(page, "Start", "Again", "Again", "Undo")
    assert text_of(page) == "Visit 1"
    assert "cannot save" in page.inner_text("header")
    press(page, "Saves", "Save")
    assert "cannot save" in page.inner_text("dialog")


def test_it_plays_in_a_sandboxed_frame_on_a_static_host(publish, visitor, write, tmp_path):
    write("large.bmp", bitmap())
    steps = "<image source='large.bmp' text='Teal'/><text>I am [qmlInput]</text><input station='start'>Who?</input>"
    publish(f"<station id='start'>{steps}</station>", "--media-folder", "my media")
    write("host.html", "<link rel=icon href=data:,><iframe sandbox=allow-scripts src=story.html height=600></iframe>")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            visitor.origins.append(f"http://127.0.0.1:{server.server_port}")
            frame = visitor.open(f"{visitor.origins[0]}/host.html").frames[1]
            press(frame, "Start")
            frame.get_by_label("Who?").fill("framed")
            frame.get_by_label("Who?").press("Enter")
            assert text_of(frame).strip() == "I am framed"
            assert frame.evaluate("document.images[0].decode().then(() => document.images[0].naturalWidth)") == 800
        finally:
            server.shutdown()


def test_the_keyboard_is_enough_in_german(publish, visitor, axe):
    stations = "<station id='start'><text>Eine <choice station='tür'>Tür</choice>.</text></station>"
    stations += "<station id='tür'><input station='ende' name='n'>Name?</input></station>"
    stations += "<station id='ende'><text>Hallo [n]</text></station>"
    page = visitor.open(publish(stations, attributes="language='german' debug='true'"), color_scheme="dark")
    assert axe(page) == []
    for key in ("Tab", "Enter", "Tab", "Space", "Tab", "J", "o"):
        page.keyboard.press(key)
    assert axe(page) == []
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.innerText").split() == ["Hallo", "Jo", "Ende"]
    assert page.get_attribute("html", "lang") == "de"
    press(page, "Variablen")
    assert page.inner_text("dialog table").split() == ["n", "Jo"]


def test_long_german_words_leave_room_for_the_title_and_a_saves_name(publish, visitor):
    page = visitor.open(
        publish(LOOP, attributes="language='german' debug='true'"), viewport={"width": 360, "height": 640}
    )
    press(page, "Beginnen", "Spielstände", "Speichern")
    page.get_by_text("Löschen").click()
    assert all(page.locator(each).bounding_box()["width"] > 80 for each in ("h1", "dialog li span"))


def test_a_failed_turn_changes_nothing(publish, visitor):
    steps = "<text>[n]</text><choice station='start'>Bad<number name='n' value='1'/>\n"
    steps += "<number name='m' value='1 / [z]'/></choice>"
    page = visitor.open(publish(f"<station id='start'>{steps}<choice station='start'>Good</choice></station>"))
    press(page, "Start", "Bad")
    assert "story.qml:2: division by zero" in page.inner_text("[role=alert]")
    press(page, "Good")
    assert (text_of(page), page.inner_text("[role=alert]")) == ("0", "")


def test_a_double_click_makes_one_move(publish, visitor):
    page = visitor.open(publish(LOOP), before="performance.now = () => 1000")
    press(page, "Start")
    page.get_by_role("button", name="Again").dblclick()
    assert text_of(page) == "Visit 1"
