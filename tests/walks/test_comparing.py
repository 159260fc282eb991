"""`test` and `verify` notice all that a player would, and nothing else."""

import pytest

import questml
from questml.verifying.proving import verify
from questml.walks.comparing import Against
from questml.walks.notation.appearance import appearance
from tests.walks.quests import differences_in

# Both ways to the hall leave the same variables, except where a case says otherwise.
FRAME = """<quest><about><title>{title}</title><author>A</author></about>{head}
<station id="start"><choice station="hall">Left</choice><choice station="side">Right</choice></station>
<station id="side">{side}<choice station="hall">On</choice></station>
<station id="hall">{hall}</station>
</quest>"""
SET_X = '<string name="x" value="a"/>'
TABLE = "<table><tr><td>a</td></tr></table>"


def style(css):
    return f'<style><class name="c" style="{css}"/></style>'


def quest_with(value="", *, title="T", head="", side="", hall="<text>Hall.</text>"):
    return questml.loads(FRAME.format(title=title, head=head, side=side, hall=hall).replace("@@", value), "qml")


@pytest.mark.parametrize(
    ("parts", "old", "new", "moves"),
    [
        ({"hall": '<text><link to="https://@@.example">Here</link></text>'}, "a", "b", 1),
        ({"hall": "<text>a @@</text>"}, "b", "<emphasis>b</emphasis>", 1),
        ({"hall": "<text><@@>b</@@></text>"}, "strong", "emphasis", 1),
        ({"hall": '<text class="@@">b</text>'}, "a", "b", 1),
        ({"hall": '<image source="@@.png"/>'}, "cat", "dog", 1),
        ({"hall": '<image source="cat.png" text="@@"/>'}, "A cat", "A dog", 1),
        ({"hall": '<music source="a.mp3" loop="@@"/>'}, "true", "false", 1),
        ({"hall": '<embed source="@@.html"/>'}, "a", "b", 1),
        ({"hall": "<table><tr><@@>a</@@></tr></table>"}, "td", "th", 1),
        ({"hall": '<table><tr><td colspan="@@">a</td></tr></table>'}, "1", "2", 1),
        ({"hall": "@@"}, TABLE, "<text>a</text>", 1),
        ({"hall": '<choice station="start">@@</choice>'}, "Go", "<strong>Go</strong>", 1),
        ({"hall": '<choice station="start" class="@@">Go</choice>'}, "a", "b", 1),
        ({"hall": '<choice station="start">Go<image source="@@.png"/></choice>'}, "a", "b", 1),
        ({"head": style("color: @@"), "hall": '<text class="c">b</text>'}, "red", "blue", 1),
        ({"head": '<style><background color="@@"/></style>'}, "red", "blue", 0),
        ({"title": "@@"}, "One", "Two", 0),
        ({"side": SET_X, "hall": '<image source="pic@@.png"/>'}, "0", "[x]", 2),
        ({"side": SET_X, "hall": '<image source="a.png" check="@@"/>'}, "1 = 2", "[x] = 'a'", 2),
        ({"side": SET_X, "hall": '<text class="c@@">b</text>'}, "0", "[x]", 2),
        ({"side": SET_X, "head": style("color: red@@"), "hall": '<text class="c">b</text>'}, "0", "[x]", 2),
        ({"side": '<music source="a.mp3" default="@@"/>'}, "false", "true", 2),
        ({"side": '<image source="a.png" default="true"/>', "hall": "@@"}, "", '<image source="none"/>', 2),
    ],
)
def test_a_change_of_look_is_a_difference_unless_text_is_ignored(parts, old, new, moves):
    old, new = quest_with(old, **parts), quest_with(new, **parts)
    for found in (differences_in(new, old), verify(new, against=Against(old), endless=True).failures):
        assert (found[0].kind, len(found[0].witness.moves)) == ("difference", moves)
        assert any(line.startswith(("+", "-")) for line in found[0].details)
    assert verify(new, against=Against(old, ignore_text=True), endless=True).same


@pytest.mark.parametrize(
    ("parts", "old", "new"),
    [
        ({"hall": "@@"}, "<text>a b</text>", "<text>a</text><text>b</text>"),
        ({"hall": "<text><emphasis>a@@b</emphasis></text>"}, "", "</emphasis><emphasis>"),
        ({"hall": '<image source="@@cat.png"/>'}, "", "./"),
        ({"head": style("color: @@")}, "red", "blue"),
    ],
)
def test_what_no_player_sees_is_no_difference(parts, old, new):
    old, new = quest_with(old, **parts), quest_with(new, **parts)
    assert differences_in(new, old) == []
    assert verify(new, against=Against(old)).same


def test_appearance_in_words():
    hall = f"""<image source="a.png" text="A cat"/><text>See <link to="b.html"><strong>this</strong></link>.</text>
    <text class="c">Red.</text>{TABLE}<input station="start">Say</input>"""
    assert appearance(questml.Game(quest_with(head=style("color: red"), hall=hall)).choose(1)) == [
        "(class c: color: red)",
        '(image a.png, "A cat")',
        "See [this](strong, link to b.html). [Red.](class c)",
        "(table)",
        "(row) a",
        "1. Say (typed)",
    ]


def test_a_first_title_page_is_no_difference_but_its_loss_is():
    bare, titled = questml.loads("start\n"), questml.loads('"Cave", Ann\n\nstart\n')
    assert verify(titled, against=Against(bare)).same
    [failure] = verify(bare, against=Against(titled)).failures
    assert "the title page differs" in failure.message
