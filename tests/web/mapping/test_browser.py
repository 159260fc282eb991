import json
import re
from pathlib import Path

import pytest
from lxml import etree

from tests.web.mapping.samples import BOOK, CLUB, EVERYTHING, LONG, PATHS_FILES

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}
# No variables, but all else that a path can meet: going back, jumps, an include's choice, and a missing station.
ROUNDABOUT = """start
    --> hall
    --> well
    --> lost
hall
    --> well
    --> chute
well
    --> back
chute
    ->> yard
yard
echo
    +++
        well
    --> chute
"""


@pytest.fixture
def open_map(cli, write, visitor):
    def open_map(text, *flags, name="orchard.gamebook", **device):
        assert cli("map", write(name, text), "--to", "map.html", *flags).status == 0
        return visitor.open(Path("map.html"), **device)

    return open_map


def type_paths(page, text):
    page.click("#club-tab")
    page.fill("#paths", text)


def rows(page, table):
    return [row.split("\t") for row in page.locator(f"{table} tbody tr").all_inner_texts()]


def titles(page, selector):
    return set(page.locator(f"#stations > {selector} > text:first-of-type").all_text_contents())


def counts_on_stations(page):
    return page.evaluate(
        """Object.fromEntries([...document.querySelectorAll(".count")].map((each) => [
            document.querySelectorAll("#stations > g")[each.dataset.at].querySelector("text").textContent,
            Number(each.textContent),
        ]))"""
    )


def view(page):
    """Left, top and scale."""
    page.evaluate("new Promise(requestAnimationFrame)")
    return [float(each) for each in re.findall(r"-?[\d.]+", page.get_attribute("#world", "transform"))]


def save(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path().read_bytes()


@pytest.mark.parametrize(
    ("name", "quest", "paths"),
    [
        ("orchard.gamebook", BOOK, CLUB),
        ("round.ql", ROUNDABOUT, "AAAB\nBAAAA\nBBA\nBB7\nAAAAB\nBAC\nABAA\nAZ"),
    ],
    ids=["gamebook", "roundabout"],
)
def test_typed_paths_give_the_numbers_of_the_command(open_map, cli, write, visitor, name, quest, paths):
    page = open_map(quest, name=name)
    type_paths(page, paths)
    found = json.loads(cli("map", name, "--paths", write("club.txt", paths), "--json").out)
    assert counts_on_stations(page) == found["stations"]
    assert {ending: int(count) for ending, count, _ in rows(page, "#endings")} == found["endings"]
    assert {letter: who.split(", ") for letter, _, who in rows(page, "#parting")} == found["parted"]["letters"]
    assert page.inner_text("#parted button") == found["parted"]["station"]
    for reader, row in zip(found["readers"], page.locator("#readers li").all_inner_texts(), strict=True):
        state = "ended" if reader["ended"] else "stuck" if reader["problem"] else "under way"
        expected = [reader["name"], f"{state} at {reader['stations'][-1]}", reader["problem"]]
        assert row.strip().split("\n") == [each for each in expected if each]
    assert visitor.requests == [Path("map.html").resolve().as_uri()]


def test_the_page_reads_paths_as_the_command_does(open_map):
    # In this book, each path of up to three letters leads to a station of its own.
    events = "".join(f"{n}.\nA({3 * n - 1}).\nB({3 * n}).\nC({3 * n + 1}).\n" for n in range(1, 14))
    page = open_map(events, "--plain-layout")
    page.click("#club-tab")
    for text, readers in PATHS_FILES:
        page.fill("#paths", text)
        expected = []
        for name, letters in readers:
            event = 1
            for letter in letters.rstrip("3"):
                event = 3 * event - 1 + "ABC".index(letter)
            expected += [name, str(event)]
        assert page.locator("#readers :is(bdi, button)").all_text_contents() == expected, text


def test_the_address_shares_paths_switches_and_the_station(open_map, visitor):
    page = open_map(BOOK, "--path", "Given: C")
    type_paths(page, "Zoë & Al: AA\nBen: CB")
    page.get_by_label("Ben").uncheck()
    assert counts_on_stations(page) == {"1": 1, "2": 1, "4": 1}
    page.click("#endings button")
    shared = visitor.open(page.url)
    assert shared.input_value("#paths") == "Zoë & Al: AA\nBen: CB"
    assert counts_on_stations(shared) == {"1": 1, "2": 1, "4": 1}
    assert "1 reader came by: Zoë & Al." in shared.inner_text("#story")


def switched_off(page):
    return page.locator("#readers li:has(input:not(:checked)) bdi").all_text_contents()


@pytest.mark.parametrize(
    ("before", "after", "off"),
    [
        ("Ann: A\nBen: C", "Zed: C\nAnn: A\nBen: CB", ["Ben"]),
        ("Ann: A\nBen: C\nCy: C", "Ann: A\nCy: C", []),
        ("A\nC", "AA\nA\nC", ["Reader 3"]),
        ("Jo: A\nJo: C", "Al: A\nJo: AB\nJo: C", ["Jo"]),
        ("A\nA", "C\nA\nA", ["Reader 3"]),
    ],
)
def test_a_reader_stays_switched_off_when_the_list_is_edited(open_map, before, after, off):
    page = open_map(BOOK, "--plain-layout")
    type_paths(page, before)
    page.locator("#readers input").nth(1).uncheck()
    page.fill("#paths", after)
    assert switched_off(page) == off
    page.reload()
    assert switched_off(page) == off


def test_an_address_may_switch_readers_off_by_their_places(open_map):
    page = open_map(BOOK, "--plain-layout")
    page.goto(f"{page.url}#paths=Ann%3A+A%0ABen%3A+C%0ACy%3A+AB&off=1-3")
    page.wait_for_url("**hide=Ann&hide=Cy")
    page.fill("#paths", "Ben: C\nCy: AB\nAnn: A")
    assert switched_off(page) == ["Cy", "Ann"]


def test_back_returns_to_the_station_before_and_keeps_what_was_typed(open_map):
    page = open_map(BOOK, "--plain-layout")
    page.click("#stations > .start")
    page.click("#story button:text-is('2')")
    type_paths(page, "Ann: AA")
    page.go_back()
    page.wait_for_url("**paths=Ann*station=1")
    assert titles(page, ".chosen") == {"1"}
    page.go_back()
    page.wait_for_url("**paths=Ann%3A+AA")
    assert (titles(page, ".chosen"), page.input_value("#paths")) == (set(), "Ann: AA")
    page.go_forward()
    page.wait_for_selector("#story h2 :text-is('1')")


def test_search_finds_words_in_any_order_and_spelling(open_map):
    page = open_map("1. The gull’s got your purse.\nA(2). Café-bar\n2. A gull. Don't shout, “Straße”!\n")
    for words, found in [
        ("purse gull", {"1"}),
        ("gull's", {"1"}),
        ("don’t", {"2"}),
        ("cafe bar", {"1"}),
        ('"strasse"', {"2"}),
        ("2 gull", {"2"}),
        ("purse shout", set()),
        ("gull", {"1", "2"}),
    ]:
        page.fill("#search", words)
        assert titles(page, ".match") == found, words
    marks = page.eval_on_selector_all("#found button", "(all) => all.map((each) => getComputedStyle(each).boxShadow)")
    assert [mark != "none" for mark in marks] == [True, False]
    row = page.locator("#found li").last
    row.click(position={"x": row.bounding_box()["width"] - 5, "y": 15})
    assert titles(page, ".chosen") == {"2"}
    page.keyboard.type("/purse")
    assert page.input_value("#search") == "purse"


def test_a_phone_has_room_for_the_panel_and_the_key_to_the_shades(open_map):
    page = open_map(EVERYTHING, "--coverage", name="cellar.ql", **PHONE)
    boxes = [each.bounding_box() for each in page.locator("#shades li:has(svg)").all()]
    assert [box["x"] + box["width"] <= 360 for box in boxes] == [True] * 6
    assert page.locator("aside").bounding_box()["height"] > 300
    page.click("#enlarge")
    assert page.locator("aside").bounding_box()["height"] > 580


def test_a_large_map_shows_its_shades_from_afar_and_lists_all_that_play_misses(open_map):
    page = open_map(
        "1.\nA(2).\n2.\n" + "".join(f"{n}.\nA({n + 1}).\n" for n in range(3, 300)), "--coverage", "--plain-layout"
    )
    page.click("#fit")
    look = page.eval_on_selector(".distant .shade-0 > rect", "(box) => ({ ...getComputedStyle(box) })")
    assert look["stroke"] == look["fill"]
    missed = page.locator("h3:text-is('In no random game') + .chips")
    for label in ("Show 120 of 178 more", "Show 58 more"):
        missed.get_by_text(label).click()
    assert missed.locator("button").all_text_contents() == [str(n) for n in range(3, 301)]


def test_a_quest_with_dice_shows_the_given_paths_and_takes_no_others(open_map, visitor):
    page = open_map(EVERYTHING, "--path", "Ann: BB", "--seed", "7", name="cellar.ql")
    page = visitor.open(f"{page.url}#paths=Bo:A&off=x&station=nowhere")
    assert not page.is_visible("#paths")
    assert re.search("cannot take new paths.*seed 7", page.inner_text("#closed"))
    assert counts_on_stations(page) == {"start": 1, "well": 1, "yard": 1}


def test_a_click_shows_a_station_and_lights_up_its_links(open_map):
    page = open_map(EVERYTHING, name="cellar.ql")
    page.click("#stations > g:has(text:text-is('vault'))")
    assert titles(page, ".near-in") == {"start"}
    assert titles(page, ".near-out") == {"yard", "street"}
    assert titles(page, ".dim") == {"well", "attic", "echo", "atic"}
    page.click("#story button:text-is('start')")
    details = page.inner_text("#story")
    for part in (
        "You have [coins] coins.",
        "Pay the keeper",
        "if [coins] > 2 and not ([tired] or [wet])",
        "cellar.ql:3",
    ):
        assert part in details


def test_the_keyboard_is_enough(open_map):
    page = open_map(BOOK)
    page.keyboard.type("/PEAR")
    assert titles(page, ".match") == {"3", "5"}
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("h2:focus") == "5"
    page.keyboard.press("Escape")
    assert titles(page, ".chosen") == set()
    left, top, scale = view(page)
    page.keyboard.press("ArrowRight")
    assert view(page) == pytest.approx([left - 80, top, scale])
    page.keyboard.press("+")
    assert view(page)[2] > scale
    page.keyboard.press("0")
    assert view(page) == pytest.approx([left, top, scale])
    marked = titles(page, "[data-middle]")
    assert page.eval_on_selector("[data-middle] > rect", "(box) => getComputedStyle(box).strokeWidth") == "5px"
    page.keyboard.press("Enter")
    assert titles(page, ".chosen") == marked


def test_dragging_moves_the_map_and_pinching_zooms_it(open_map):
    page = open_map(BOOK, **PHONE)
    left, top, scale = view(page)
    session = page.context.new_cdp_session(page)

    def touch(*steps):
        for index, xs in enumerate([*steps, []]):
            kind = "touchEnd" if not xs else "touchMove" if index else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 250} for x in xs]})

    touch([150], [170], [190])
    assert view(page) == pytest.approx([left + 40, top, scale], abs=1)
    touch([150, 200], [140, 210], [125, 225])
    assert view(page)[2] == pytest.approx(2 * scale, rel=0.05)
    assert titles(page, ".chosen") == set()


def test_a_large_map_draws_only_what_is_in_sight(open_map):
    events = "".join(f"{n}.\nA({2 * n}).\nB({2 * n + 1}).\n" for n in range(1, 520))
    page = open_map(events, "--plain-layout")
    far_away = page.locator("#stations > g").nth(999)
    assert page.is_visible("#stations > .start")
    assert not far_away.is_visible()
    page.fill("#search", "1000")
    page.keyboard.press("Enter")
    far_away.wait_for()
    assert titles(page, ".chosen") == {"1000"}


def test_text_stays_text(open_map):
    nasty = "</script><img src=x onerror=alert(1)><!--"
    page = open_map(f"{nasty}\n1. {nasty}\nA(2). {nasty}\n2. {{{{head}}}}\n", "--path", f"{nasty}: A")
    assert page.inner_text("h1") == page.inner_text("#readers bdi") == nasty
    page.click("#stations > .start")
    assert page.inner_text("#story").count(nasty) == 4
    assert page.locator("img").count() == 0
    assert nasty in [each.text for each in etree.fromstring(save(page, "#save-svg")).iter("{*}text")]


def test_exports_show_what_the_command_draws(open_map, cli, write):
    def drawn(svg):
        """The class, text and numbers of each shape."""
        for each in etree.fromstring(svg).iter("{*}g", "{*}polyline", "{*}path", "{*}polygon", "{*}text"):
            numbers = re.findall(r"-?[\d.]+", f"{each.get('points')} {each.get('transform')}")
            if each.get("class") or numbers or (each.text or "").strip():
                yield each.get("class"), (each.text or "").strip(), [float(number) for number in numbers]

    paths = "Ann: AAAB\nBo: BB\nCy: AB"
    page = open_map(ROUNDABOUT, name="round.ql", color_scheme="dark")
    type_paths(page, paths)
    cli("map", "round.ql", "--paths", write("club.txt", paths), "--to", "map.svg")
    exported = save(page, "#save-svg")
    for ours, theirs in zip(drawn(exported), drawn(Path("map.svg").read_bytes()), strict=True):
        assert ours[:2] == theirs[:2]
        assert ours[2] == pytest.approx(theirs[2], abs=1)
    png = save(page, "#save-png")
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) == 2 * int(etree.fromstring(exported).get("width"))


@pytest.mark.parametrize("device", [{}, {**PHONE, "color_scheme": "dark"}], ids=["desktop", "dark phone"])
def test_the_page_is_accessible(open_map, axe, write, device):
    page = open_map(BOOK, "--paths", write("club.txt", CLUB), **device)
    assert axe(page) == []
    page.click("#parted button")
    assert axe(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_follows_options_as_the_engine_does_and_shows_them_nested(open_map, axe):
    paths = ["AB", "AAA", "AAB", "BAB", "CCB", "BAA"]
    page = open_map(LONG, *(f"--path={each}" for each in paths), name="long.ql")
    by_engine = page.inner_html("#reader-lines"), page.inner_text("#results"), counts_on_stations(page)
    assert by_engine[2] == {"start": 6, "shop": 4, "pack": 2, "road": 2, "inn": 1, "late": 1}
    type_paths(page, "\n".join(paths))
    assert (page.inner_html("#reader-lines"), page.inner_text("#results"), counts_on_stations(page)) == by_engine
    page.click("#stations > .start")
    assert "The end: “Unanswered”" in page.inner_text("details details:has-text('Give up')")
    assert axe(page) == []
