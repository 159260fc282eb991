"""The page in Chromium."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from questml.cli import main
from tests.web.preview.samples import FAIR, line_with


@pytest.fixture
def open_tab(visitor):
    def open_at(url, **options):
        visitor.origins.append(f"http://{urlsplit(url).netloc}")
        return visitor.open(url, **options)

    return open_at


def shows(where, selector, text):
    where.locator(selector).filter(has_text=text).first.wait_for()


def game_in(page):
    return page.frame_locator("#game")


def map_in(page):
    return page.frame_locator("#map-holder iframe:not(.loading)")


def choose(page, label):
    game_in(page).get_by_role("button", name=label).click()
    shows(page, "#moves [aria-current=true]", label)


def click_words(frame, words):
    frame.get_by_text(words).click(position={"x": 15, "y": 10})


def test_writing_beside_two_tabs(preview, open_tab, write):
    path = write("a.ql", FAIR)
    page = open_tab(url := preview(path))
    other = open_tab(url)
    shows(page, "#facts li", f"Buy the pig needs [pennies] > 50 (line {line_with('pig')}); pennies is 3")
    choose(page, "Throw a ball")
    shows(page, "#facts .changed", "pennies = 1 (was 3)")
    score = re.search(r"\d+", game_in(page).locator("article").inner_text())[0]
    shows(map_in(page), ".here", "tents")
    shows(map_in(page), ".been", "start")

    write("a.ql", FAIR.replace("pennies -= 2", "pennies -= (2"))
    shows(page, "#fault", f"a.ql:{line_with('pennies -= 2')}")
    shows(game_in(page), "article", f"You score {score}.")
    message = page.locator("#fault").bounding_box()
    assert message["y"] + message["height"] <= page.locator("#game").bounding_box()["y"] + 1
    write("a.ql", FAIR.replace("You score", "You win").replace("gates", "doors"))
    shows(game_in(page), "article", f"You win {score}.")
    shows(game_in(other), "article", "The doors are open")
    assert page.locator("#fault").inner_text() == ""

    click_words(game_in(page), "Canvas flaps.")
    shows(page, "#picked", "Canvas flaps.")
    page.reload()
    shows(game_in(page), "article", f"You win {score}.")
    page.get_by_text("Keep as a walk").click()
    shows(page, "#status", "Kept as a.walks/game-to-tents.walk")
    assert f"roll {score}" in (path.parent / "a.walks/game-to-tents.walk").read_text()
    assert main(["test", str(path), "--runs", "0"]) == 0

    game_in(page).get_by_role("button", name="Transcript").click()
    shows(game_in(page), "dialog", f"You win {score}.")
    game_in(page).get_by_role("button", name="Close").click()
    game_in(page).get_by_role("button", name="Purse").click()
    click_words(game_in(page), "It holds 1 pennies.")
    shows(page, "#picked", "It holds")
    write("a.ql", FAIR.replace("It holds", "It hides"))
    shows(game_in(page), "dialog", "It hides 1 pennies.")
    game_in(page).get_by_role("button", name="Close").click()
    page.get_by_text("Title page").click()
    game_in(page).get_by_role("button", name="Start").click()
    shows(game_in(page), "article", "The gates are open")


def test_by_keyboard_and_without_faults_of_accessibility(preview, open_tab, write, axe):
    page = open_tab(preview(write("a.ql", FAIR)))
    shows(map_in(page), ".here", "start")

    def tab_to(words, key="Tab"):
        focused = "(document.activeElement.contentDocument ?? document).activeElement"
        for _ in range(40):
            page.keyboard.press(key)
            if page.evaluate(f"{focused}.matches('button') && {focused}.textContent.includes('{words}')"):
                return page.keyboard.press("Enter")
        pytest.fail(f"the keyboard does not come to {words}")

    page.keyboard.type("/she says\n")
    page.locator("#play-from:focus").wait_for()
    page.keyboard.press("Enter")
    shows(page, "#status", f"This is the shortest way to line {line_with('she says')} of a.ql.")
    shows(game_in(page), "article", "pennies, she says.")
    tab_to("First scene")
    shows(game_in(page), "article", "The gates")
    tab_to("Walk on", "Shift+Tab")
    shows(page, "#moves [aria-current=true]", "Walk on")
    tab_to("Go back")
    shows(page, "#moves [aria-current=true]", "Go back")
    tab_to("The gates")
    shows(page, "#picked", "The gates")
    assert [axe(frame) for frame in page.frames] == [[], [], []]


def test_problems_in_a_narrow_dark_panel(preview, open_tab, write, axe):
    write("a.rules", "always [pennies] >= 2\nnever [pennies] > 3\n")
    path = write("a.ql", FAIR.replace("Canvas flaps.", "Canvas flaps in the [wind]."))
    page = open_tab(preview(path, searches=True), viewport={"width": 360, "height": 700}, color_scheme="dark")
    page.get_by_role("button", name="Problems").click()
    shows(page, "#problems", "wind")
    page.get_by_text("verify done").wait_for(timeout=120_000)
    page.locator("#problems li", has_text="`[pennies] >= 2` is false").get_by_text("Play its way (1 move)").click()
    shows(game_in(page), "article", "You score")
    shows(page, "#problems li", re.compile(r"broken\s*always \[pennies\] >= 2"))
    shows(page, "#problems li", re.compile(r"proved\s*never \[pennies\] > 3"))
    assert axe(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#problems li", has_text='option "Buy the pig"').get_by_role("button").last.click()
    assert page.locator("#source .unreached").all_text_contents() == [
        "+ Buy the pig ? [pennies] > 50",
        "It follows you home.",
    ]
    assert sorted(each.name for each in path.parent.iterdir()) == ["a.ql", "a.rules"]

    write("a.ql", f"// One more line.\n{FAIR}(")
    page.get_by_role("button", name="Problems").click()
    shows(page, "h3:text('Found before this save') + ul", f"is false a.ql:{line_with('pennies -= 2') + 1}")


def test_chapters_fold_and_a_station_is_picked_on_the_map(preview, open_tab, write):
    write("cellar.ql", "stairs\n    -> vault\nvault\n    <script>alert(1)</script>\n".replace("<", "\\<"))
    page = open_tab(preview(write("a.ql", "start\n    + Down\n        -> cellar:stairs\n")))
    shows(map_in(page), ".station", "vault")
    page.locator("#chapters").get_by_text("cellar").click()
    map_in(page).locator(".chapter", has_text="2 stations").click()
    map_in(page).locator(".station", has_text="cellar:vault").click()
    shows(page, "#play-from", "Play from “cellar:vault”")
    shows(page, "#source", "<script>alert(1)")
    choose(page, "Down")
    write("a.ql", "start\n    + Down\n        Creak.\n        -> cellar:stairs\n")
    shows(game_in(page), "article", re.compile(r"Creak\.\s*<script>"))


def test_of_a_long_file_only_what_is_in_sight_is_drawn(preview, open_tab, write):
    page = open_tab(preview(write("a.ql", FAIR + "".join(f"// Note {number}.\n" for number in range(5000)))))
    shows(page, "#picked", "The gates")
    page.locator("#source").evaluate("(pane) => pane.scrollTop = pane.scrollHeight")
    page.get_by_role("option", name="Note 4999.").click()
    shows(page, "#play-from", f"line {len(FAIR.splitlines()) + 5000}")
    page.keyboard.press("Home")
    shows(page, "#picked", "The Fair")
    assert page.locator("#source [role=option]").count() < 300


def test_translating(preview, open_tab, write):
    path = write("a.ql", FAIR)
    catalog = 'msgctxt "tents"\nmsgid "Canvas flaps."\nmsgstr ""\n"La toile claque."\n'
    page = open_tab(preview(path, language="fr"))
    shows(page, "#fault", "questml translate a.ql fr")
    write("a.fr.po", catalog)
    choose(page, "Walk on")
    write("a.fr.po", catalog.replace("claque", "flotte"))
    click_words(game_in(page), "La toile flotte.")
    shows(page, "#picked", '"La toile flotte."')
    assert game_in(page).locator("html").get_attribute("lang") == "fr"
    page.get_by_text("Keep as a walk").click()
    shows(page, "#status", "Kept as")
    assert main(["test", str(path), "--runs", "0"]) == 0

    page.get_by_text("First scene").click()
    shows(page, "#picked", "The gates")
    page.keyboard.type("/flotte\n")
    page.get_by_text("Play from line 4").click()
    shows(game_in(page), "article", "La toile flotte.")


def test_in_the_frame_of_an_editor(preview, open_tab, visitor, write, tmp_path):
    path = write("a.ql", FAIR).resolve()
    visitor.origins.append(f"http://{urlsplit(url := preview(path, embed=True)).netloc}")
    script = "heard = []; onmessage = ({data}) => heard.push(data)"
    write("editor.html", f'<link rel="icon" href="data:,"><input><iframe src="{url}" width=500 height=600></iframe>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        editor = open_tab(f"http://127.0.0.1:{server.server_port}/editor.html", before=script)
        server.shutdown()
    page = editor.frame_locator("iframe")

    def post(kind, words):
        message = {"type": kind, "file": str(path), "line": line_with(words)}
        editor.evaluate("(message) => frames[0].postMessage(message, '*')", message)

    editor.locator("input").focus()
    post("cursor", "Canvas")
    shows(page, "#play-from", f"line {line_with('Canvas')}")
    # An editor saves first, and the preview may hear of that later.
    post("playFrom", "she says")
    write("a.ql", FAIR.replace("she says", "he says"))
    shows(game_in(page), "article", "pennies, he says.")
    assert editor.evaluate("[document.activeElement.tagName, heard]") == ["INPUT", []]
    click_words(game_in(page), "he says")
    editor.wait_for_function("heard.length")
    assert editor.evaluate("heard") == [{"type": "open", "file": str(path), "line": line_with("she says")}]
