"""Options, greyed choices, screens, achievements and endings in Chromium."""

import json
from pathlib import Path

import pytest

import questml
from tests.web.publishing.samples import press, text_of

FERRY = Path(__file__).with_name("long") / "ferry.ql"
TO_THE_LAMP = ["Ask about the far bank", "Ask for work", "Bail"]


@pytest.fixture
def ferry(publish, visitor):
    page = visitor.open(publish(FERRY).as_uri() + "#seed=3")
    press(page, "Start")
    return page


def buy_the_lamp(page):
    for label in TO_THE_LAMP:
        press(page, label)
    while page.get_by_role("button", name="Bail").count():
        press(page, "Bail")
    press(page, "Buy the lamp")


def test_a_greyed_choice_stands_in_its_place_and_cannot_be_taken(ferry, axe):
    before = text_of(ferry)
    for key in ("Tab", "Tab", "Enter", "Space"):
        ferry.keyboard.press(key)
    greyed = ferry.get_by_role("button", name="Buy the lamp It costs fourpence, and you have 3.", disabled=True)
    assert greyed.evaluate("(button) => button === document.activeElement")
    assert text_of(ferry) == before
    assert ferry.locator(".scene p").count() == 2
    assert axe(ferry) == []


def test_a_screen_changes_nothing(ferry, axe):
    stored = ferry.evaluate("JSON.stringify(localStorage)")
    press(ferry, "Stats")
    shown = ferry.evaluate("document.activeElement.innerText")
    assert shown.split() == questml.Game(questml.load(FERRY), seed=3).screen("Stats").text.split()
    assert axe(ferry) == []
    ferry.keyboard.press("Escape")
    assert ferry.evaluate("document.activeElement.innerText") == "Stats"
    press(ferry, "Map")
    assert "A river" in ferry.get_by_role("dialog", name="Map").inner_text()
    assert ferry.evaluate("JSON.stringify(localStorage)") == stored


def test_an_achievement_is_announced_once_and_listed_in_later_games(ferry, axe):
    def announced():
        return "".join(ferry.get_by_role("status").all_inner_texts())

    buy_the_lamp(ferry)
    assert announced() == "Achievement: Buy the lamp."
    press(ferry, "Undo")
    press(ferry, "Buy the lamp")
    assert announced() == ""
    press(ferry, "Restart")
    ferry.reload()
    assert ferry.inner_text(".achievements").split("\n") == ["Achievements (1/2)", "Buy the lamp."]
    assert axe(ferry) == []
    stored = ferry.evaluate("({...localStorage})")
    assert [json.loads(stored[key])["version"] for key in stored if key.endswith(":achievement:has lamp")] == [1]


def test_a_stored_achievement_follows_a_rename(publish, visitor, write):
    head = '"Trial", Nobody\n    _ {} = false\n        @ achievement = Win.\n'
    page = visitor.open(publish(write("story.ql", head.format("won") + "start\n    _ won\n    === Won\n")))
    press(page, "Start")
    publish(write("story.ql", head.format("victor") + "        @ was = won\nstart\n    ===\n"))
    page.reload()
    assert page.locator(".achievements li").all_inner_texts() == ["Win."]


def test_a_game_goes_on_inside_a_call_to_a_titled_ending(ferry):
    for label in TO_THE_LAMP[:2]:
        press(ferry, label)
    in_the_call = text_of(ferry)
    ferry.reload()
    press(ferry, "Continue")
    assert text_of(ferry) == in_the_call
    while ferry.get_by_role("button", name="Bail").count():
        press(ferry, "Bail")
    press(ferry, "Step aboard")
    press(ferry, "Row")
    assert ferry.inner_text(".end").split("\n") == ["The End", "The far bank"]


def test_the_variables_show_calls_and_nothing_hidden(publish, visitor, write):
    source = "start\n    <-> shop\n        % n = 2\n    ===\nshop\n    {first a|b}\n    * Buy\n    <-\n"
    page = visitor.open(publish(write("story.ql", f'"Trial", Nobody\n    @ debug = true\n{source}')))
    press(page, "Start")
    press(page, "Variables")
    assert page.inner_text("dialog table").split() == ["n", "2"]
    assert page.inner_text("dialog ol") == "start\nstory.ql:4"


def test_a_choice_in_a_sentence_is_greyed_there_and_is_plain_at_an_ending(publish, visitor, axe):
    door = "<choice station='start' needs='[key]' hint='Locked.'>door</choice>"
    stations = f"<station id='start'><text>A {door} and a <choice station='out'>gate</choice>.</text></station>"
    stations += "<station id='out'><text>A <choice station='start'>way</choice>.</text><end/></station>"
    page = visitor.open(publish(stations))
    press(page, "Start")
    assert text_of(page).split() == ["A", "door", "(Locked.)", "and", "a", "gate."]
    assert page.get_by_role("button", name="door (Locked.)", disabled=True).count() == 1
    assert axe(page) == []
    page.get_by_text("gate").click()
    assert (text_of(page).strip(), page.locator("article button").count()) == ("A way.", 0)
