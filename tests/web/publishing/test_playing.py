"""A published page in Chromium: moves, frames, the pointer and the keyboard."""

import pytest

import questml
from questml.files.folders import bundled
from tests.web.publishing.samples import LOOP, a_way_to_an_ending, bitmap, press, silence, text_of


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


def test_it_plays_in_a_sandboxed_frame_on_a_static_host(publish, visitor, write, site):
    write("large.bmp", bitmap())
    steps = "<image source='large.bmp' text='Teal'/><text>I am [qmlInput]</text><input station='start'>Who?</input>"
    publish(f"<station id='start'>{steps}</station>", "--media-folder", "my media")
    write("host.html", "<link rel=icon href=data:,><iframe sandbox=allow-scripts src=story.html height=600></iframe>")
    frame = visitor.open(f"{site}/host.html").frames[1]
    press(frame, "Start")
    frame.get_by_label("Who?").fill("framed")
    frame.get_by_label("Who?").press("Enter")
    assert text_of(frame).strip() == "I am framed"
    assert frame.evaluate("document.images[0].decode().then(() => document.images[0].naturalWidth)") == 800


def test_it_scrolls_in_a_small_frame_that_may_not(publish, visitor, write, site):
    publish(f"<station id='start'><text>{'Many words. ' * 200}</text><choice station='start'>On</choice></station>")
    write("host.html", "<link rel=icon href=data:,><iframe scrolling=no src=story.html width=640 height=360></iframe>")
    page = visitor.open(f"{site}/host.html")
    frame = page.frames[1]
    press(frame, "Start")
    in_sight = (
        "(part) => (({top, bottom}) => top >= 0 && bottom <= 360)(document.querySelector(part).getBoundingClientRect())"
    )
    assert not frame.evaluate(in_sight, ".choice")
    page.mouse.move(300, 200)
    for _ in range(5):
        page.mouse.wheel(0, 300)
    frame.wait_for_function(in_sight, arg=".choice")
    frame.wait_for_function("() => document.body.scrollTop + 361 >= document.body.scrollHeight")
    press(frame, "On")
    assert frame.evaluate(in_sight, ".bar")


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


def test_a_double_click_makes_one_move_however_slow_but_undoes_two(publish, visitor):
    page = visitor.open(publish(LOOP))
    press(page, "Start", "Again")
    page.get_by_role("button", name="Again").dblclick()
    assert text_of(page) == "Visit 2"
    page.get_by_role("button", name="Undo").dblclick()
    assert text_of(page) == "Visit 0"


@pytest.mark.parametrize(("touch", "pause", "moves"), [(False, 0.7, 1), (True, 0.3, 1), (True, 0.7, 2)])
def test_the_second_of_two_presses_takes_no_unseen_choice(publish, visitor, touch, pause, moves):
    page = visitor.open(publish(LOOP))
    press(page, "Start")
    # A touch screen may count each tap as the first.
    pressing = """([pointerType, detail, timeStamp]) => {
        const choice = document.querySelector(".choice");
        choice.dispatchEvent(new PointerEvent("pointerdown", {bubbles: true, pointerType}));
        const click = new MouseEvent("click", {bubbles: true, detail});
        choice.dispatchEvent(Object.defineProperty(click, "timeStamp", {value: timeStamp}));
    }"""
    for detail, seconds in ((1, 1000), (1 if touch else 2, 1000 + pause)):
        page.evaluate(pressing, ["touch" if touch else "mouse", detail, seconds * 1000])
    assert text_of(page) == f"Visit {moves}"


@pytest.mark.parametrize("key", [{"isComposing": True}, {"keyCode": 229}], ids=["most", "safari"])
def test_the_enter_that_confirms_japanese_input_sends_nothing(publish, visitor, key):
    page = visitor.open(
        publish("<station id='start'><text>([qmlInput])</text><input station='start'>Who?</input></station>")
    )
    press(page, "Start")
    page.get_by_label("Who?").fill("猫")
    page.get_by_label("Who?").dispatch_event("keydown", {"key": "Enter", **key})
    assert "猫" not in text_of(page)
    page.get_by_label("Who?").press("Enter")
    assert text_of(page) == "(猫)"


def test_muting_outlasts_a_reload(publish, visitor, write):
    write("hum.wav", silence())
    page = visitor.open(publish("<station id='start'><music source='hum.wav'/></station>"))
    press(page, "Start")
    for muted in (True, False):
        press(page, "Sound")
        page.reload()
        press(page, "Continue")
        assert page.evaluate("document.querySelector('audio').muted") is muted
        assert page.get_by_role("button", name="Sound", pressed=not muted).count() == 1
