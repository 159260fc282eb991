import pytest

from questml.analysis.values.shapes import ANYTHING, NUMBER
from questml.web.publishing.css import keywords_in, urls_in


@pytest.mark.parametrize(
    ("css", "urls"),
    [
        ("background: URL( a.png ), url('b (1).png'); cursor: cross-fade(url(c.png))", ["a.png", "b (1).png", "c.png"]),
        ("/* background: url(draft.png) */ content: 'url(text.png)'", []),
        ("color: red;\r\nbackground: url(media\\bad wall.png) top", ["media\\bad wall.png"]),
        (f"background: url({ANYTHING}{NUMBER}.png), url('{ANYTHING}')", [f"{ANYTHING}{NUMBER}.png", ANYTHING]),
    ],
)
def test_urls(css, urls):
    assert urls_in(css) == urls


def test_comments_and_strings_have_no_keywords():
    assert keywords_in("Position: ABSOLUTE; /* color: red */ content: 'color'") == {"position", "absolute", "content"}
