"""A published page in Chromium: styles, media, and text that must stay text."""

from itertools import pairwise
from xml.sax.saxutils import escape

import pytest

import questml
from questml.files.folders import bundled
from tests.web.publishing.samples import bitmap, picture, silence

PHONE, DESKTOP = {"width": 375, "height": 667}, {"width": 1200, "height": 800}
MARKUP = "</script><img src=x onerror=document.title=1>"


@pytest.fixture
def started(publish, visitor):
    def started(steps, *flags, more="", viewport=DESKTOP, color_scheme="light", **parts):
        path = publish(f"<station id='start'>{steps}</station>{more}", *flags, **parts)
        page = visitor.open(path, viewport=viewport, color_scheme=color_scheme)
        page.get_by_role("button", name="Start").click()
        page.evaluate("Promise.all([...document.images].map((image) => image.src && image.decode()))")
        return page

    return started


def css(locator, *names):
    return locator.evaluate("(node, names) => names.map((name) => getComputedStyle(node)[name])", names)


@pytest.mark.parametrize(
    ("viewport", "style"),
    [(DESKTOP, ""), (PHONE, ""), (PHONE, "position: absolute; left: 100px"), (DESKTOP, "width: 90px; height: 300px")],
)
def test_areas_scale_with_the_image(started, write, viewport, style):
    write("map.svg", picture(800, 400))
    steps = "<image source='map.svg' text='Map' class='map'/>"
    steps += "<choice station='east' area='600,300,800,300,800,400,600,400'/>"
    head = f"<style><class name='map' style='{style}'/></style>"
    page = started(steps, more="<station id='east'><text>East</text></station>", head=head, viewport=viewport)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box = page.locator("img").bounding_box()
    assert box["x"] + box["width"] <= viewport["width"]
    for across, expected in ((0.72, ""), (0.78, "East")):
        page.mouse.click(box["x"] + across * box["width"], box["y"] + 0.9 * box["height"])
        assert page.inner_text(".scene") == expected


def test_areas_count_in_the_view_box_of_a_drawing_without_a_size(started, write):
    write("map.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="100%" viewBox="0 0 900 300"/>')
    page = started("<image source='map.svg'/><choice station='start' area='0,0,9,9'/>")
    assert page.evaluate("[document.images[0].naturalWidth, document.images[0].naturalHeight]") == [900, 300]


def test_a_choice_in_a_sentence_breaks_across_lines_with_it(started, axe):
    label = "the low green door at the end of the <link to='https://own.test/'>long</link> corridor"
    steps = f"<text>You could try <choice station='in'>{label}</choice>, or wait.</text>"
    page = started(steps, more="<station id='in'><text>Inside</text></station>", viewport=PHONE)
    assert page.locator(".choice").evaluate("(words) => words.getClientRects().length") > 1
    assert (page.get_by_role("button", name="the low green door").count(), axe(page)) == (1, [])
    page.keyboard.press("Tab")
    assert css(page.locator(".choice"), "outlineStyle") == ["solid"]
    page.get_by_text("long", exact=True).click()
    assert (page.inner_text(".scene"), len(page.context.pages)) == ("Inside", 1)


def test_a_phone_has_room_for_a_tall_cover_a_padded_class_and_a_status_line(publish, visitor, write):
    write("cover.svg", picture(600, 2000))
    head = "<style><class name='wide' style='width: 500px; padding: 30px'/></style>"
    stations = "<station id='start'><text>Room</text><text class='wide'>Sign</text></station>"
    stations += "<station id='bar'><include process='before'><in station='*'/></include><text>Gold</text></station>"
    path = publish(stations, head=head, about="<cover source='cover.svg'/>")
    page = visitor.open(path, viewport=PHONE, color_scheme="dark")
    start = page.get_by_role("button", name="Start")
    assert css(page.locator("img"), "backgroundColor") == ["rgb(228, 221, 209)"]
    assert start.bounding_box()["y"] < PHONE["height"] - 50
    start.click()
    status, room = (page.get_by_text(text).bounding_box() for text in ("Gold", "Room"))
    assert room["y"] - status["y"] - status["height"] > 10
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_drawing_runs_and_fetches_nothing(started, visitor, write):
    inside = "<script>parent.document.title = 1</script><image href='https://own.test/a.png' width='9' height='9'/>"
    write("map.svg", picture(note="x" * 100_000).replace("<rect", inside + "<rect"))
    page = started("<image source='map.svg'/><embed source='map.svg'/>", "--media-folder")
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth)") == [800, 800]
    assert (page.title(), len(visitor.requests)) == ("Trial", 1)


def test_an_image_map_a_table_and_a_poem_are_accessible(publish, visitor, axe):
    page = visitor.open(publish(bundled("quests") / "halt.qml"), viewport=PHONE)
    for name in ("Start", "Go into the waiting room"):
        page.get_by_role("button", name=name).click()
        assert axe(page) == []
    assert page.locator("th").all_inner_texts() == ["Due", "Engine", "Goes to"]
    assert len(page.inner_text(".poem").split("\n")) == 4


def test_the_style_and_inheriting_classes(started, write):
    write("media/wall.svg", picture())
    head = """<style><background color='#102030' image='media/wall.svg' repeat='repeat-x'/>
        <font family='monospace' size='21' links='normal'/><content width='300px' left='40px'/>
        <class name='base' inherits='loud' style='color: rgb(1, 2, 3); font-weight: 700'/>
        <class name='Loud' inherits='base' style='color: rgb([red], 0, 0); background: url( "MEDIA/wall.svg" )'/>
        <class name='broken' style='width: {random 1, 1 / 0}px'/>
        <class name='qmlEmphasis' style='font-size: 30px'/><class name='qmlLink' style='font-size: 31px'/></style>"""
    steps = (
        "<number name='red' value='200'/><text class='loud broken'>Loud</text><text><emphasis>Soft</emphasis></text>"
    )
    page = started(steps + "<choice station='start'>On</choice>", head=head)
    colours = css(page.locator("html"), "backgroundColor", "color", "backgroundRepeat", "backgroundImage")
    assert colours[:3] == ["rgb(16, 32, 48)", "rgb(255, 255, 255)", "repeat-x"]
    assert colours[3].startswith('url("data:image/svg')
    loud = css(page.get_by_text("Loud"), "color", "fontWeight", "fontFamily", "fontSize", "backgroundImage")
    assert loud == ["rgb(200, 0, 0)", "700", "monospace", "21px", colours[3]]
    assert css(page.get_by_text("Soft"), "fontSize") == ["30px"]
    assert css(page.locator(".choice"), "fontSize", "textDecorationLine") == ["31px", "none"]
    box = page.locator("main").bounding_box()
    assert (box["x"], box["width"]) == (40, 300)


@pytest.mark.parametrize(("style", "is_dark"), [("font-size: 120%", True), ("color: maroon", False)])
def test_a_dark_screen_gets_a_dark_page_unless_classes_have_colours(started, style, is_dark):
    page = started("<text>A</text>", head=f"<style><class name='a' style='{style}'/></style>", color_scheme="dark")
    assert (css(page.locator("html"), "backgroundColor") == ["rgb(27, 25, 23)"]) is is_dark


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP])
def test_what_is_placed_by_position_does_not_overlap(started, viewport):
    places = "".join(f"<class name='at{top}' style='position: absolute; left: 10; top: {top}'/>" for top in (0, 75))
    steps = f"<text class='at0'>{'Some words. ' * 12}</text><choice station='start' class='at75'>On</choice>"
    page = started(steps, head=f"<style><font size='19px'/>{places}</style>", viewport=viewport)
    boxes = [page.locator(selector).bounding_box() for selector in (".bar", ".text", "li")]
    assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(boxes)), boxes
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]


def test_lines_end_where_they_do_in_the_terminal(started):
    steps = "<text>a</text><text class='x'>b<break/><strong>c<break type='strong'/>d</strong></text>"
    steps += "<text><poem>e\nf</poem><break/>g</text>"
    more = "<station id='bar'><include><in station='*'/></include><text>h</text></station>"
    page = started(steps + "<text>,<break type='strong'/>i</text>", more=more)
    assert questml.Game(questml.load("story.qml")).scene.text == "a b\nc\n\nd\ne\nf\ng ,\n\ni\nh"
    assert page.locator(".scene > *").all_inner_texts() == ["a b\nc\n\nd", "e\nf", "g ,", "i", "h"]


def test_default_media_carry_on_until_they_are_ended(started, write):
    write("hall.svg", picture())
    write("hum.wav", silence(30))
    steps = "<image source='hall.svg' text='Hall' default='true'/><music source='hum.wav' default='true' loop='true'/>"
    more = "<station id='b'><choice station='c'/></station>"
    more += "<station id='c'><image source='none'/><music source='none'/></station>"
    page = started(steps + "<choice station='b'/>", "--media-folder", more=more)
    audio = page.query_selector("audio")
    page.wait_for_function("(audio) => audio.readyState > 1 && !audio.paused", arg=audio)
    page.click(".choice")
    page.get_by_role("button", name="Sound").click()
    assert audio.evaluate("(audio) => [audio.paused, audio.loop, audio.muted]") == [False, True, True]
    assert page.get_attribute("img", "alt") == "Hall"
    page.click(".choice")
    assert (audio.evaluate("(audio) => audio.paused"), page.locator("img").count()) == (True, 0)


def test_embeds_show_their_content_and_run_nothing(started, write):
    write("parts/a dot.svg", picture(8, 8))
    write(
        "parts/table.xml",
        "<?xml version='1.0' encoding='latin1'?><table><tr><td>Öl<break/>2</td></tr></table>".encode("latin1"),
    )
    write(
        "parts/page.html",
        "<script>document.title = 1</script><p onclick='document.title = 1' style='color: teal'>Hi&nbsp;"
        "<img src=a%20dot.svg><a href=' javascript:document.title = 1'>there</a><form><input></form>",
    )
    write("empty.html", "")
    page = started(
        "<embed source='parts/table.xml' merge='true'/><embed source='parts/page.html'/><embed source='empty.html'/>"
    )
    page.get_by_text("there").click()
    assert page.inner_text("td") == "Öl\n2"
    assert css(page.locator(".framed p"), "color") == ["rgb(0, 128, 128)"]
    assert page.evaluate("document.images[0].naturalWidth") == 8
    assert (page.title(), page.locator("main :is(script, input, [onclick], [href])").count()) == ("Trial", 0)


def test_the_bar_stays_in_reach_under_a_class_that_fills_the_screen(started):
    head = "<style><class name='fog' style='position: fixed; inset: 0; z-index: 9'/></style>"
    page = started("<text class='fog'>Fog</text>", head=head)
    page.get_by_role("button", name="Saves").click()
    assert page.locator("dialog").is_visible()


def test_a_written_url_is_fetched_and_a_page_there_is_sandboxed(publish, visitor):
    path = publish("<station id='start'><embed source='https://own.test/page'/></station>")
    page = visitor.open(path)
    page.route("https://own.test/page", lambda route: route.fulfill(content_type="text/html", body="<p>Away"))
    page.get_by_role("button", name="Start").click()
    assert page.frame_locator("iframe").locator("p").inner_text() == "Away"
    assert page.get_attribute("iframe", "sandbox") == ""


def test_quest_text_and_typed_text_stay_text(started, visitor, write):
    write("large.bmp", bitmap())
    write("unpublished.png", picture())
    head = "<style><class name='typed' style='color: [t]'/></style>"
    steps = f"<text>{escape(MARKUP)} <link to='javascript:document.title=1'>link</link></text>"
    steps += "<text class='typed'>[t]</text>"
    steps += "<image source='[t].svg' text='[t]'/><input station='start' name='t'>Say</input>"
    steps += "<image source='large.bmp' check='[t] = 1'/><image source='https://own.test/art/[t]' check='[t] = 1'/>"
    page = started(steps, "--media-folder", head=head, about=f"<intro>{escape(MARKUP)}</intro>")
    fetches = [
        "url(unpublished.png)",
        "image-set('unpublished.png' 1x)",
        "\\75 rl(unpublished.png)",
        "url(unpublished.png",
        '"url("https://own.test/art/);background:url(unpublished.png);")',
    ]
    for typed in (MARKUP, "https://own.test/a", *(f"red; background: {each}" for each in fetches)):
        page.get_by_label("Say").fill(typed)
        page.keyboard.press("Enter")
        assert page.inner_text(".scene") == f"{MARKUP} link {typed}\n\n{typed}"
        assert css(page.locator(".text"), "backgroundImage") == ["none"]
    assert (page.title(), page.locator("main a").count(), len(visitor.requests)) == ("Trial", 0, 1)
