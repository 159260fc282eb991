"""A published page in Chromium: no game is lost."""

import json
import re
from pathlib import Path

import pytest

import questml
from questml.files.folders import bundled
from tests.web.publishing.samples import LOOP, press, text_of

# Two quests, and what their pages of release 4a45153 stored for a named save, a restart and a game in progress.
RELEASE = Path(__file__).parent / "release"
BLOCKED = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('no', 'SecurityError'); }})"
FULL = "for (let n = 1 << 22; n; ) try { localStorage[localStorage.length] = 'x'.repeat(n); } catch { n >>= 1; }"


def listed(page):
    """The names of the saves in the dialog, which is left as it was."""
    press(page, "Saves")
    names = [row.partition("\n")[0] for row in page.locator("dialog li span").all_inner_texts()]
    press(page, "Close")
    return names


def quickly(page, *names):
    click = "(name) => [...document.querySelectorAll('button')].find((each) => each.textContent === name).click()"
    page.evaluate(f"(names) => names.forEach({click})", names)


def test_undo_restart_and_named_saves(publish, visitor, axe):
    page = visitor.open(publish(LOOP))
    press(page, "Start")
    assert page.get_by_role("button", name="Undo").is_disabled()
    press(page, "Again", "Again", "Undo", "Saves")
    page.get_by_label("Name of a new save").fill("<b>one</b>")
    press(page, "Save", "Save", "Close", "Again", "Again", "Restart")
    assert text_of(page) == "Visit 0"
    page.reload()
    press(page, "Restart", "Saves")
    assert axe(page) == []
    press(page, "Load: Visit 3")
    assert text_of(page) == "Visit 3"
    press(page, "Saves", "Delete: <b>one</b>", "Delete for good?: <b>one</b>", "Load: <b>one</b> (2)")
    assert (text_of(page), page.evaluate("document.activeElement.tagName")) == ("Visit 1", "ARTICLE")
    assert listed(page) == ["<b>one</b> (2)", "Visit 3"]


def test_the_last_ten_games_are_kept_with_date_and_scene(publish, visitor):
    page = visitor.open(publish(LOOP), before="let now = 1e12; Date.now = () => now += 1", timezone_id="UTC")
    press(page, "Start")
    for moves in range(1, 13):
        quickly(page, *["Again"] * moves, "Restart", "Restart")
    page.reload()
    assert listed(page) == [f"Visit {moves}" for moves in range(12, 2, -1)]
    press(page, "Saves")
    assert re.fullmatch(r"move 12 · Sep 9, 2001, 1:46\sAM", page.locator("li small").first.inner_text())


def test_loading_saves_again_and_again_keeps_the_game_in_progress(publish, visitor):
    page = visitor.open(publish(LOOP))
    press(page, "Start", "Again", "Saves")
    page.get_by_label("Name of a new save").fill("one")
    press(page, "Save", "Close", "Again", "Restart", "Again", "Again", "Again")
    for name in ("one", "Visit 2") * 2:
        press(page, "Saves", f"Load: {name}")
    assert sorted(listed(page)) == ["Visit 2", "Visit 3", "one"]


@pytest.mark.parametrize("way", ["double click", "two clicks", "held Enter", "Enter twice"])
def test_pressing_twice_deletes_nothing(publish, visitor, way):
    page = visitor.open(publish(LOOP))
    press(page, "Start", "Again", "Restart", "Saves")
    delete = page.get_by_role("button", name="Delete: Visit 1")
    box = delete.bounding_box()
    delete.focus()
    for count in (1, 2):
        if way == "held Enter":
            page.keyboard.down("Enter")
        elif way == "Enter twice":
            page.keyboard.press("Enter")
        else:
            page.mouse.move(box["x"] + box["width"] - 3, box["y"] + 9)
            page.mouse.down(click_count=count if way == "double click" else 1)
            page.mouse.up(click_count=count if way == "double click" else 1)
    still_asks = way in ("double click", "held Enter")
    assert (page.locator("dialog li").count(), page.get_by_text("Delete for good?").count()) == (1, still_asks)


def test_two_tabs_keep_a_game_each(publish, visitor, site):
    publish(LOOP)
    older = visitor.open(f"{site}/story.html")
    press(older, "Start", "Again")
    newer = older.context.new_page()
    newer.goto(older.url)
    quickly(older, "Again")
    press(newer, "Continue")
    quickly(newer, "Again", "Again", "Again")
    assert (text_of(newer), newer.inner_text("[role=alert]")) == ("Visit 5", "")
    # Tabs learn of each other's writing a moment later.
    sees = "(scene) => Object.entries(localStorage).some(([key, save]) => key.endsWith('auto') && save.includes(scene))"
    for tab, other, left, reached in ((older, newer, 5, 3), (newer, older, 3, 6), (older, newer, 6, 4)):
        tab.bring_to_front()
        tab.wait_for_function(sees, arg=text_of(other))
        press(tab, "Again")
        assert "kept under Saves" in tab.inner_text("[role=alert]")
        assert (text_of(tab), listed(tab)) == (f"Visit {reached}", [f"Visit {left}"])


@pytest.mark.parametrize(("quest", "is_shared"), [("untitled.ql", False), ("titled.qml", True)])
def test_saves_follow_a_quest_to_another_address_only_if_it_has_a_title(cli, visitor, site, quest, is_shared):
    for folder in ("one", "two"):
        cli("publish", RELEASE / quest, "--to", f"{folder}/index.html")
    page = visitor.open(f"{site}/one/index.html")
    press(page, "Start", "Again")
    page.goto(f"{site}/two/index.html")
    assert page.get_by_role("button", name="Continue").count() == is_shared
    page.goto(f"{site}/one/")
    press(page, "Continue")
    assert text_of(page) == "Visit 1"


@pytest.mark.parametrize("quest", ["untitled.ql", "titled.qml"])
def test_what_the_first_release_stored_opens(publish, visitor, quest):
    page = visitor.open(publish(RELEASE / quest))
    stored = json.loads((RELEASE / "storage.json").read_text(encoding="utf-8"))
    page.evaluate("(stored) => void Object.assign(localStorage, stored)", stored)
    page.reload()
    press(page, "Continue")
    assert (text_of(page), listed(page)) == ("Visit 2", ["one", "start"])
    press(page, "Saves", "Load: start")
    assert text_of(page) == "Visit 3"
    press(page, "Saves", "Load: one")
    assert text_of(page) == "Visit 1"
    press(page, "Saves", "Delete: one", "Delete for good?: one")
    page.reload()
    assert listed(page) == ["Visit 3", "Visit 2"]
    if quest == "untitled.ql":
        assert page.evaluate("({...localStorage})").items() >= stored.items()


def test_a_damaged_autosave_is_kept_when_a_new_game_starts(publish, visitor):
    page = visitor.open(publish(LOOP))
    press(page, "Start")
    page.evaluate("localStorage[localStorage.key(0)] = '{cut off'")
    page.reload()
    press(page, "Continue")
    assert "damaged" in page.inner_text("[role=alert]")
    press(page, "Restart")
    assert len(listed(page)) == 1
    assert "{cut off" in page.evaluate("Object.values(localStorage)")


@pytest.mark.parametrize("moves", [0, 1])
def test_a_save_of_another_story_is_loaded_only_if_the_reader_insists(publish, visitor, write, moves):
    other = questml.Game(quest := questml.load(bundled("quests") / "halt.qml"))
    for _ in range(moves):
        other.choose(1)
    page = visitor.open(publish(LOOP))
    press(page, "Start", "Again", "Saves")
    page.set_input_files("[type=file]", write("other.json", other.save()))
    page.get_by_text(f"does not fit this story. This game was saved in “{quest.title}”.").wait_for()
    assert text_of(page) == "Visit 1"
    press(page, "Load it anyway")
    assert (text_of(page), listed(page)) == ("Visit 0", ["Visit 1"])


def test_its_own_save_goes_where_it_does_in_the_terminal_after_a_new_title_and_station(publish, visitor, write):
    stations = "<station id='start'><choice station='hall'/></station>"
    stations += "<station id='hall'><text>Hall</text><choice station='old'/></station><station id='old'/>"
    game = questml.Game(
        questml.load(write("draft.qml", f"<quest><about><title>Draft</title></about>{stations}</quest>"))
    )
    game.choose(1)
    game.choose(1)
    page = visitor.open(publish(stations.replace("old", "new")))
    terminal = questml.Game(questml.load("story.qml"))
    terminal.load(game.save())
    press(page, "Saves")
    page.set_input_files("[type=file]", write("save.json", game.save()))
    assert text_of(page) == terminal.scene.text == "Hall"
    assert "saved in “Draft”. The story has changed" in page.inner_text("[role=alert]")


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


@pytest.mark.parametrize("before", [BLOCKED, FULL], ids=["blocked", "full"])
def test_it_plays_without_storage_and_says_so(publish, visitor, before):
    page = visitor.open(publish(LOOP), before=before)
    press(page, "Start", "Again", "Again", "Undo")
    assert text_of(page) == "Visit 1"
    assert "cannot save" in page.inner_text("header")
    press(page, "Saves", "Save")
    assert "cannot save" in page.inner_text("dialog")
